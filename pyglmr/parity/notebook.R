# What the statements of a notebook need from R. See statements.py, which writes the calls.

start_notebook <- function() {
  invisible()
}
