# What the statements of a notebook need from R. See statements.py, which writes the calls.

# Autoloads lies under the global environment: the script finds these, and `ls` and `rm` do not.
start_notebook <- function() {
  hidden <- as.environment("Autoloads")
  hidden$.folder <- getwd()
  hidden$.hide <- function(name, value) assign(name, value, envir = hidden)
  hidden$.unsettled <- function(reason) stop(reason, call. = FALSE)
  hidden$.chunk_eval <- chunk_eval
  hidden$.inline <- write_inline
  invisible()
}

chunk_eval <- function(value) {
  if (is.numeric(value)) {
    stop("a chunk's computed `eval` is a number, which picks some of its lines", call. = FALSE)
  }
  !isFALSE(value)
}

write_inline <- function(code) {
  result <- withVisible(code)
  if (!result$visible) return(invisible())
  if (is.numeric(result$value)) keep("written", as.vector(result$value))
  text <- trimws(inline_text(result$value), whitespace = "\n")
  if (nzchar(text)) writeLines(text)
  invisible()
}

# knitr's own text for a value, under R Markdown and Quarto.
inline_text <- function(value) {
  settings <- knitr::opts_knit
  before <- settings$get("rmarkdown.pandoc.to")
  on.exit(settings$set(rmarkdown.pandoc.to = before))
  settings$set(rmarkdown.pandoc.to = "html")
  # Some methods print to the console too, which knitr leaves out of the document.
  utils::capture.output(shown <- knitr::knit_print(value, inline = TRUE))
  if (length(shown)) paste(knitr::hooks_markdown()$inline(shown), collapse = "") else ""
}
