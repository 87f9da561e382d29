# Runs a script's statements one at a time, and says what each did. See in_r.py.
# Its environment hangs from base, so that nothing the script defines can reach into it.

MOST_DEPTH <- 12
HEAVY_FIELDS <- c("qr", "R", "effects", "model", "data")
# Warnings on R's own packages and internals, which say nothing of the analysis.
ABOUT_R <- "was built under R version|after EncodeVars[(][)] -- should no longer happen"
state <- new.env()

# Values, as bare numeric vectors or as list(type, content, class, attributes) ---------------

omitted <- function(why) list("omitted", utf8(why), utf8(character()), list())

# Text crosses over in one piece: its bytes, each item ending in a zero, packed as integers.
utf8 <- function(x) {
  x <- enc2utf8(as.character(x))
  missing <- is.na(x)
  x[missing] <- ""
  bytes <- c(writeBin(x, raw(), useBytes = TRUE), raw(3))
  list(readBin(bytes, "integer", length(bytes) %/% 4), missing)
}

# Row numbers cross over far faster as integers.
as_labels <- function(x) {
  if (!is.character(x)) return(x)
  x[is.na(x)] <- "NA"
  numbers <- suppressWarnings(as.integer(x))
  if (length(x) && !anyNA(numbers) && all(as.character(numbers) == x)) numbers else unname(x)
}

standard_errors <- function(fit) {
  tryCatch(suppressWarnings(unname(sqrt(diag(stats::vcov(fit))))), error = function(e) NULL)
}

describe <- function(x, depth = 1) {
  if (is.null(x)) return(list("null", NULL, utf8(character()), list()))
  held <- attributes(x)
  if (is.null(held) && (is.numeric(x) || is.logical(x))) return(x)
  if (depth > MOST_DEPTH) return(omitted("nested too deeply"))
  if (inherits(x, c("ggplot", "gg", "grob", "trellis", "recordedplot"))) return(omitted("figure"))
  if (inherits(x, "formula")) {
    attributes(x) <- NULL
    return(list("formula", utf8(paste(deparse(x), collapse = " ")), utf8("formula"), list()))
  }
  if (inherits(x, "POSIXlt")) return(describe(as.POSIXct(x), depth))
  type <- if (is.list(x) || typeof(x) == "S4") "list" else typeof(x)
  if (!type %in% c("list", "logical", "integer", "double", "character")) return(omitted(type))

  classes <- as.character(held[["class"]])
  held[c("class", "srcref")] <- NULL
  if (inherits(x, "lm")) held[["standard errors"]] <- standard_errors(x)
  for (name in intersect(names(held), c("names", "row.names", "levels"))) {
    held[[name]] <- as_labels(held[[name]])
  }
  if (!is.null(held[["dimnames"]])) held[["dimnames"]] <- lapply(held[["dimnames"]], as_labels)
  content <- if (typeof(x) == "S4") list() else unclass(x)
  if (type == "list") {
    heavy <- if (inherits(x, "lm")) which(names(content) %in% HEAVY_FIELDS) else integer()
    content <- lapply(seq_along(content), function(i) {
      if (i %in% heavy) omitted("not recorded") else describe(content[[i]], depth + 1)
    })
  }
  if (type == "character") content <- utf8(content)
  list(type, content, utf8(classes), describe_all(held, depth + 1))
}

describe_all <- function(values, depth = 1) {
  if (!length(values)) return(list())
  list(utf8(names(values)), unname(lapply(values, describe, depth)))
}

# What the script prints, reads and draws ----------------------------------------------------

keep <- function(log, value) {
  force(value) # which may fail, or print in its turn
  count <- state$counts[[log]] + 1
  state$counts[[log]] <- count
  assign(as.character(count), value, envir = state$logs[[log]])
}

kept <- function(log) {
  keys <- as.character(as.double(seq_len(state$counts[[log]])))
  unname(mget(keys, envir = state$logs[[log]]))
}

# Methods that the script defines are found only from an environment under the global one.
print_as_script <- local(function(x, ...) base::print(x, ...), new.env(parent = globalenv()))

note_file <- function(path) {
  if (is.character(path) && length(path) == 1 && isTRUE(utils::file_test("-f", path))) {
    state$files <- union(state$files, normalizePath(path, "/"))
  }
}

replace_function <- function(name, package, replacement) {
  for (home in list(asNamespace(package), as.environment(paste0("package:", package)))) {
    unlockBinding(name, home)
    assign(name, replacement, envir = home)
  }
}

start <- function(folder, sample_kind, seed) {
  state$variables <- list()
  if (capabilities("ICU")) icuSetCollate(locale = "root")
  options(width = 80, useFancyQuotes = TRUE, OutDec = ".", keep.source = FALSE)
  options(cli.num_colors = 1, crayon.enabled = FALSE)
  if (nzchar(sample_kind)) suppressWarnings(RNGkind(sample.kind = sample_kind))
  set.seed(as.integer(seed))
  state$seed <- globalenv()$.Random.seed
  for (name in c("install.packages", "update.packages", "View")) {
    replace_function(name, "utils", function(...) invisible())
  }
  for (name in c("file", "gzfile", "bzfile", "xzfile")) {
    tracer <- as.call(list(note_file, quote(description)))
    suppressMessages(trace(name, tracer, print = FALSE, where = baseenv()))
  }
  # Autoloads lies just above base: the script finds these, and packages find base's own.
  hooks <- as.environment("Autoloads")
  hooks$print <- function(x, ...) {
    keep("printed", x)
    print_as_script(x, ...)
  }
  hooks$cat <- function(..., file = "", sep = " ", fill = FALSE, labels = NULL, append = FALSE) {
    for (x in list(...)) if (is.numeric(x)) keep("written", as.vector(x))
    base::cat(..., file = file, sep = sep, fill = fill, labels = labels, append = append)
  }
  hooks$q <- hooks$quit <- function(...) invokeRestart("quit")
  start_base_graphics(folder)
  start_ggplots()
  start_notebook()
  invisible()
}

# One statement -------------------------------------------------------------------------------

evaluate <- function(code) {
  result <- withVisible(eval(parse(text = code, encoding = "UTF-8")[[1]], globalenv()))
  if (result$visible) {
    keep("printed", result$value)
    if (isS4(result$value)) methods::show(result$value) else print_as_script(result$value)
  }
}

on_warning <- function(condition) {
  if (getOption("warn") >= 2) return()
  about_r <- inherits(condition, "lifecycle_warning_deprecated") ||
    grepl(ABOUT_R, conditionMessage(condition))
  if (getOption("warn") >= 0 && !about_r) keep("warnings", conditionMessage(condition))
  tryInvokeRestart("muffleWarning")
}

# The variables that changed, and those that the statement names as its targets.
assigned <- function(targets) {
  before <- state$variables
  names <- setdiff(ls(globalenv(), all.names = TRUE), ".Random.seed")
  state$variables <- now <- mget(names[!startsWith(names, ".__")], envir = globalenv())
  changed <- vapply(names(now), function(name) {
    name %in% targets || !name %in% names(before) || !identical(before[[name]], now[[name]])
  }, NA)
  now[changed]
}

run <- function(code, targets, strings) {
  state$counts <- c(printed = 0, written = 0, warnings = 0)
  state$logs <- lapply(state$counts, function(count) new.env())
  for (string in strings) suppressWarnings(try(note_file(string), silent = TRUE))
  failure <- absent <- character()
  if (is.null(state$ended)) withRestarts(
    tryCatch(
      withCallingHandlers(
        evaluate(code),
        warning = on_warning,
        packageStartupMessage = function(condition) tryInvokeRestart("muffleMessage")
      ),
      error = function(condition) {
        failure <<- conditionMessage(condition)
        if (inherits(condition, "packageNotFoundError")) absent <<- condition$package
      }
    ),
    quit = function() state$ended <- TRUE
  )
  seed <- state$seed
  state$seed <- globalenv()$.Random.seed
  list(
    error = utf8(failure),
    absent = utf8(absent),
    warnings = utf8(unlist(kept("warnings"))),
    printed = lapply(kept("printed"), describe),
    written = lapply(kept("written"), describe),
    assigned = describe_all(assigned(if (length(failure)) character() else targets)),
    random = !identical(seed, state$seed),
    base_graphics = lapply(base_graphics_drawn(), describe),
    ggplots = lapply(ggplots_drawn(), describe),
    strokes = strokes()
  )
}

# Code in prose, as knitr writes it. It leaves no trace in the variables or the random stream.
inline <- function(code) {
  on.exit(if (!is.null(state$seed)) assign(".Random.seed", state$seed, envir = globalenv()))
  shown <- function() {
    value <- eval(parse(text = code, encoding = "UTF-8"), new.env(parent = globalenv()))
    paste(if (is.numeric(value)) vapply(value, format, "", scientific = 4) else value, collapse = ", ")
  }
  text <- character()
  try(utils::capture.output(text <- suppressMessages(suppressWarnings(shown()))), silent = TRUE)
  utf8(text)
}

finish <- function(symbols) {
  grDevices::graphics.off()
  used <- intersect(loadedNamespaces(), c(.packages(), symbols))
  versions <- vapply(sort(used), function(name) unname(getNamespaceVersion(name)), "")
  r_version <- as.character(getRversion())
  versions <- c(R = r_version, versions[versions != r_version])
  homes <- normalizePath(c(R.home(), .libPaths()), "/")
  lapply(list(names(versions), versions, state$files, homes), utf8)
}
