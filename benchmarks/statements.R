# Rscript statements.R PASSES SEED SCRIPT...: writes the least time that each top-level statement
# takes to run and to print, in SCRIPT.times. One that fails or warns has NA.
local({
  arguments <- commandArgs(TRUE)
  clock <- function() .Internal(Sys.time())

  timed <- function(statement) {
    clean <- TRUE
    spoil <- function(condition) clean <<- FALSE
    times <- tryCatch(withCallingHandlers(warning = spoil, {
      start <- clock()
      result <- withVisible(eval(statement, globalenv()))
      middle <- clock()
      if (result$visible) print(result$value)
      c(middle - start, clock() - middle)
    }), error = spoil)
    if (clean) times else c(NA, NA)
  }

  pass <- function(statements) {
    settings <- options()
    attached <- search()
    RNGkind(sample.kind = "default")
    set.seed(as.integer(arguments[2]))
    pdf(NULL)
    times <- vapply(statements, timed, numeric(2))
    graphics.off()
    options(settings)
    for (name in setdiff(search(), attached)) detach(name, character.only = TRUE, force = TRUE)
    rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
    times
  }

  for (script in arguments[-(1:2)]) {
    setwd(dirname(script))
    statements <- parse(script, encoding = "UTF-8")
    least <- do.call(pmin, lapply(seq_len(arguments[1]), function(...) pass(statements)))
    write(least, paste0(script, ".times"), ncolumns = 2)
  }
})
