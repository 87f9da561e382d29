# Knits each notebook named on the command line, as R Markdown does, into NAME.knit.md.
local(for (notebook in commandArgs(TRUE)) {
  before <- options()
  rmarkdown::render(notebook, "md_document", envir = globalenv(), run_pandoc = FALSE, quiet = TRUE)
  options(before)
  rm(list = ls(globalenv()), envir = globalenv())
})
