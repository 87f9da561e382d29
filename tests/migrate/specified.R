# Keeps the statements of a program whose results R specifies. Arithmetic between NA and NaN may give
# either (see ?NaN), and which one depends on how R was compiled.
path <- commandArgs(TRUE)[1]
setwd(dirname(path))
is_unspecified <- FALSE
is_na <- function(x) is.na(x) & !is.nan(x)
watching <- function(operator) function(e1, e2) {
  result <- if (missing(e2)) operator(e1) else operator(e1, e2)
  if (!missing(e2) && is.atomic(e1) && is.atomic(e2)) {
    a <- rep_len(unclass(e1), length(result))
    b <- rep_len(unclass(e2), length(result))
    if (any(is_na(a) & is.nan(b), is.nan(a) & is_na(b))) is_unspecified <<- TRUE
  }
  result
}
operators <- list2env(lapply(list("+" = `+`, "-" = `-`, "*" = `*`, "/" = `/`), watching))
variables <- new.env(parent = operators)
gone <- character()

is_kept <- function(text) {
  code <- parse(text = text)
  before <- as.list(variables)
  is_unspecified <<- any(all.names(code) %in% gone)
  if (!is_unspecified) for (part in code) try(capture.output(eval(part, variables)), silent = TRUE)
  if (is_unspecified) {
    gone <<- c(gone, grep("^v[0-9]+$", setdiff(all.names(code), known), value = TRUE))
    list2env(before, variables)
  } else {
    known <<- union(known, all.names(code))
  }
  !is_unspecified
}
known <- character()
paragraphs <- strsplit(paste(readLines(path), collapse = "\n"), "\n\n\n")[[1]]
writeLines(Filter(is_kept, paragraphs), path, sep = "\n\n")
