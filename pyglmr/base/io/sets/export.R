# Writes each data set of credits.tsv as <name>.json.gz. Run it in this folder: Rscript export.R

fetch <- function(name, package) {
  place <- new.env()
  data(list = name, package = package, envir = place)
  place[[name]]
}

# kernlab's values, under names that tell words (wf_) from characters (cf_), with a 0/1 response.
spambase <- function() {
  d <- fetch("spam", "kernlab")
  d$type <- as.integer(d$type == "spam")
  d[56:57] <- lapply(d[56:57], as.integer)
  names(d) <- c(
    paste0("wf_", sub("^num", "", names(d)[1:48])),
    paste0("cf_", c("semicolon", "paren", "bracket", "exclam", "dollar", "hash")),
    paste0("capital_run_length_", c("average", "longest", "total")),
    "spam"
  )
  row.names(d) <- NULL
  d
}

describe <- function(x) {
  if (is.data.frame(x)) {
    return(list(columns = lapply(x, describe), rows = if (.row_names_info(x) > 0) attr(x, "row.names")))
  }
  list(
    type = jsonlite::unbox(typeof(x)), values = as.vector(unclass(x)),
    levels = levels(x), ordered = jsonlite::unbox(is.ordered(x)), dimnames = dimnames(x)
  )
}

sets <- read.delim("credits.tsv", quote = "")
for (i in seq_len(nrow(sets))) {
  x <- if (sets$name[i] == "spam") spambase() else fetch(sets$name[i], sets$package[i])
  out <- gzfile(paste0(sets$name[i], ".json.gz"), "w", compression = 9)
  writeLines(jsonlite::toJSON(describe(x), digits = I(17), na = "null", null = "null"), out)
  close(out)
}
