# The recorder's devices, and what a script draws with base graphics. See base_graphics.py.

open_device <- function(...) {
  prefix <- file.path(state$folder, sprintf("figure-%04d", length(state$devices) + 1))
  pattern <- paste0(gsub("%", "%%", prefix, fixed = TRUE), "-%04d.png")
  grDevices::png(pattern, width = state$size[1], height = state$size[2], units = "in", res = 100)
  grDevices::dev.control("enable")
  state$devices <- c(state$devices, grDevices::dev.cur())
}

# A chunk with figures of another size starts on a new device. A twin has one device throughout, so
# a page of panels is finished first, and its layout is kept.
resize <- function(size) {
  if (identical(size, state$size)) return()
  is_open <- grDevices::dev.cur() %in% state$devices
  if (is_open && !graphics::par("page")) return()
  state$size <- size
  if (!is_open) return()
  panels <- graphics::par("mfrow")
  grDevices::dev.off()
  if (prod(panels) > 1) {
    open_device()
    graphics::par(mfrow = panels)
  }
}

routine_of <- function(entry) {
  routine <- if (length(entry[[2]])) entry[[2]][[1]]
  if (is.list(routine) && is.character(routine$name)) routine$name else ""
}

# How much has been drawn on the current page. Settings draw nothing.
strokes <- function() {
  if (!grDevices::dev.cur() %in% state$devices) return(0L)
  routines <- vapply(grDevices::recordPlot()[[1]], routine_of, "")
  sum(!routines %in% c("C_par", "C_layout", "palette", "palette2"))
}

# Who drew each primitive ---------------------------------------------------------------------
# R's display list holds the primitives of a page. A note after each one says who called it.

PRIMITIVES <- c(
  "plot.window", "plot.xy", "rect", "segments", "arrows", "polygon", "abline", "text.default",
  "title", "mtext", "axis"
)
# These may be called under another name, as by `do.call`.
KNOWN_BY_BODY <- c("legend", "grid", "rug", "pie", "bxp", "dotchart")
GGPLOT_PACKAGES <- c("ggplot2", "gridExtra", "patchwork", "cowplot", "ggpubr")
LONGEST_CODE <- 2000

drawing <- new.env()

home_of <- function(frame) environmentName(topenv(frame))

function_name <- function(call, definition, home) {
  head <- call[[1]]
  is_own_name <- is.name(head) && exists(as.character(head), asNamespace("graphics"), inherits = FALSE)
  if (home == "graphics" && !is_own_name) {
    for (name in KNOWN_BY_BODY) if (identical(definition, asNamespace(home)[[name]])) return(name)
  }
  if (is.call(head) && deparse(head[[1]])[1] %in% c("::", ":::")) head <- head[[3]]
  if (is.name(head)) as.character(head) else ""
}

# The frames of the packages' functions that are running, by name, and the script's own calls.
running <- function() {
  calls <- sys.calls()
  frames <- sys.frames()
  homes <- vapply(frames, home_of, "")
  packaged <- which(!homes %in% c("base", "R_GlobalEnv"))
  names <- character()
  for (i in packaged) names <- c(names, function_name(calls[[i]], sys.function(i), homes[i]))
  by_script <- c("R_GlobalEnv", homes)[sys.parents() + 1] == "R_GlobalEnv"
  list(
    frames = stats::setNames(frames[packaged], names),
    homes = homes[packaged],
    calls = calls[which(by_script)]
  )
}

# The code that a default label may echo.
echoed_code <- function(stack) {
  arguments <- unlist(lapply(stack$calls, function(call) as.list(call)[-1]), recursive = FALSE)
  code <- vapply(Filter(is.language, arguments), deparse1, "")
  c(unname(code[nzchar(code) & nchar(code) < LONGEST_CODE]), stack$frames[["plot.histogram"]]$x$xname)
}

legend_arguments <- function(frame) {
  names <- c("legend", "title", "fill", "col", "pt.bg", "pch", "lty", "lwd", "density", "angle")
  lapply(stats::setNames(nm = names), function(name) tryCatch(frame[[name]], error = function(e) NULL))
}

note_callers <- function(primitive) {
  stack <- running()
  note <- list(by = as.character(names(stack$frames)))
  if (primitive %in% c("plot.window", "title", "mtext")) {
    note$given <- as.character(unlist(lapply(stack$calls, names)))
  }
  if (primitive %in% c("title", "mtext") && length(note$by) > 1) note$echoes <- echoed_code(stack)
  if (primitive == "plot.window" && !is.null(boxes <- stack$frames[["bxp"]])) {
    note$horizontal <- boxes$horizontal
  }
  if (primitive == "plot.window" && !is.null(bars <- stack$frames[["barplot.default"]])) {
    note$horizontal <- bars$horiz
  }
  if (primitive == "text.default" && !is.null(key <- stack$frames[["legend"]])) {
    note$key <- legend_arguments(key)
  }
  # A model's panels lower the names of negative residuals by a share of the text's height.
  if (primitive == "text.default" && "plot.lm" %in% note$by) note$lowered <- graphics::strheight(" ") / 3
  if (primitive == "axis") note$styles <- unlist(graphics::par("xaxt", "yaxt"))
  if (primitive == "polygon" && !is.null((shape <- stack$frames[["polygon"]])$density)) {
    note[c("density", "angle", "fill")] <- list(shape$density, shape$angle, shape$col)
  }
  if (primitive == "plot.new") {
    note$serial <- drawing$serial <- drawing$serial + 1
    note$cell <- graphics::par("mfg")
    note$page <- drawing$pages[[as.character(grDevices::dev.cur())]]
  }
  if (grDevices::dev.cur() > 1) grDevices::recordGraphics(NULL, list(pyglmr = note), baseenv())
}

# The primitives, as plain lists ---------------------------------------------------------------

LINE <- c("col", "lty", "lwd")
ENDS <- c("x0", "y0", "x1", "y1")
# The names of each routine's first arguments. Those named "" are not kept.
ARGUMENTS <- list(
  C_plot_window = c("xlim", "ylim", "log"),
  C_plotXY = c("xy", "type", "pch", "lty", "col", "bg", "cex", "lwd"),
  C_rect = c(ENDS, "col", "border", "lty"),
  C_segments = c(ENDS, LINE),
  C_arrows = c(ENDS, "length", "angle", "code", LINE),
  C_polygon = c("x", "y", "col", "border", "lty"),
  C_abline = c("a", "b", "h", "v", "untf", LINE),
  C_text = c("xy", "labels", "", "", "", "", "cex", "col"),
  C_title = c("main", "sub", "xlab", "ylab", "", "outer"),
  C_mtext = c("labels", "side", "", "outer", "at"),
  C_axis = c("side", "at", "labels"),
  C_image = c("x", "y", "z", "col"),
  C_contour = c("x", "y", "z", "levels", "", "", "", "", "", LINE)
)
NO_CONTENT <- c("", "C_layout", "C_box", "C_clip")
# These may come between a primitive and its note.
UNNOTED <- c("palette", "palette2", "C_strWidth", "C_strHeight")
COLOURS <- c("col", "bg", "border", "fill", "pt.bg")

# Each colour as one number, whose last byte is its opacity.
colour_numbers <- function(colours) {
  if (is.factor(colours)) colours <- as.integer(colours)
  distinct <- unique(as.vector(colours))
  number <- function(colour) {
    if (is.na(colour) || colour %in% c("0", "FALSE")) return(0)
    if (is.logical(colour)) colour <- 1
    tryCatch(sum(grDevices::col2rgb(colour, alpha = TRUE) * 256^(3:0)), error = function(e) 255)
  }
  vapply(distinct, number, 0, USE.NAMES = FALSE)[match(colours, distinct)]
}

LABELS <- c("main", "sub", "xlab", "ylab", "labels", "legend", "title")

plain <- function(value, name) {
  if (is.list(value) && length(value) && name %in% LABELS) value <- value[[1]]
  if (is.language(value)) {
    spelled <- function(part) if (is.character(part)) part else deparse1(part)
    return(list(math = vapply(as.expression(value), spelled, "", USE.NAMES = FALSE)))
  }
  if (is.list(value)) value <- unlist(value)
  if (!length(value) || !is.atomic(value)) return(NULL)
  if (name %in% COLOURS) value <- colour_numbers(value)
  if (name %in% LABELS && !is.logical(value)) value <- as.character(value)
  as.vector(unclass(value))
}

all_plain <- function(values) Filter(Negate(is.null), Map(plain, values, names(values)))

# NULL for an entry that shows nothing.
primitive_of <- function(entry, routine, note) {
  given <- as.list(entry[[2]])[-1]
  if (routine == "C_par") {
    usr <- if (is.list(given[[1]])) given[[1]][["usr"]]
    return(if (length(usr) == 4) list(routine = "usr", usr = as.double(usr)))
  }
  if (routine %in% NO_CONTENT) return(NULL)
  if (routine == "C_axis") {
    style <- if (given[[1]] %% 2) "xaxt" else "yaxt"
    if (identical(c(given[[style]], note$styles[[style]])[1], "n")) return(NULL)
    note$styles <- NULL
  }
  names <- as.character(ARGUMENTS[[routine]])
  arguments <- stats::setNames(given[seq_along(names)], names)[nzchar(names)]
  if ("xy" %in% names) arguments <- c(arguments[["xy"]][c("x", "y")], arguments[-1])
  if (!is.null(note[["key"]])) {
    # A legend writes its title and its labels, and is kept with the latter.
    if (!identical(arguments[["labels"]], note$key[["legend"]])) return(NULL)
    return(c(list(routine = "legend"), all_plain(note$key)))
  }
  # The rest of a legend only lays it out, and an empty plot shows none of its points.
  if ("legend" %in% note[["by"]] || identical(arguments[["type"]], "n")) return(NULL)
  # The strokes of hatching, which the polygon's note describes.
  if ("polygon.onehatch" %in% note[["by"]]) return(NULL)
  c(list(routine = sub("^C_", "", routine)), all_plain(c(arguments, note)))
}

# ROCR draws a curve in colours as thousands of lines of two points, which are kept as one primitive.
joined_steps <- function(primitives) {
  is_step <- vapply(primitives, function(one) {
    identical(one[["type"]], "l") && ".plot.performance" %in% one$by &&
      all(lengths(one[c("x", "y", LINE)]) == c(2, 2, 1, 1, 1))
  }, NA)
  steps <- primitives[is_step]
  styles <- unique(lapply(steps, `[[`, "lty"))
  if (length(styles) != 1) return(primitives)
  each <- function(name, at = 1) vapply(steps, function(one) as.double(one[[name]][at]), 0)
  segments <- list(
    routine = "segments", x0 = each("x"), y0 = each("y"), x1 = each("x", 2), y1 = each("y", 2),
    col = each("col"), lwd = each("lwd"), lty = styles[[1]]
  )
  c(primitives[!is_step], list(segments))
}

note_of <- function(entry) {
  held <- if (length(entry[[2]]) == 3) entry[[2]][[2]]
  if (is.list(held)) held[["pyglmr"]]
}

# Gathering a statement's plots ----------------------------------------------------------------

device_file <- function() {
  number <- grDevices::dev.cur()
  if (number %in% state$devices) return(list(kind = "screen"))
  path <- as.character(attr(.Devices[[number]], "filepath"))
  is_temporary <- any(startsWith(path, tempdir()))
  list(kind = names(number), name = if (!is_temporary) basename(path))
}

# Each plot of the current page that has changed is kept whole, with the count of its primitives
# that an earlier statement drew.
gather_page <- function() {
  device <- as.character(grDevices::dev.cur())
  seen <- drawing$seen[[device]]
  if (is.null(seen)) return()
  entries <- grDevices::recordPlot()[[1]]
  entries <- entries[!vapply(entries, routine_of, "") %in% UNNOTED]
  drawing$seen[[device]] <- length(entries)
  if (length(entries) <= seen) return()
  routines <- vapply(entries, routine_of, "")
  notes <- c(lapply(entries, note_of)[-1], list(NULL))
  plots <- cumsum(routines == "C_plot_new")
  for (plot in setdiff(plots[seq_along(entries) > seen], 0)) {
    held <- which(plots == plot)
    serial <- notes[[held[1]]][["serial"]]
    new <- held[held > seen]
    added <- Filter(length, Map(primitive_of, entries[new], routines[new], notes[new]))
    if (is.null(serial) || !length(added)) next
    key <- sprintf("%09d", serial)
    before <- if (held[1] <= seen) drawing$unfinished[[device]]
    earlier <- min(drawing$plots[[key]]$earlier, length(before))
    drawing$unfinished[[device]] <- primitives <- c(before, joined_steps(added))
    drawing$plots[[key]] <- c(device_file(), list(earlier = earlier, primitives = primitives))
  }
}

on_device <- function(number, action) {
  current <- grDevices::dev.cur()
  if (!number %in% grDevices::dev.list()) return()
  grDevices::dev.set(number)
  on.exit(grDevices::dev.set(current))
  action()
}

before_closing <- function(number) {
  on_device(number, gather_page)
  drawing$seen[[as.character(number)]] <- NULL
  state$devices[state$devices == number] <- 0
}

turn_page <- function() {
  gather_page()
  device <- as.character(grDevices::dev.cur())
  drawing$seen[[device]] <- 0
  drawing$pages[[device]] <- drawing$serial
}

# Tracing takes a moment, which a script that draws nothing is spared.
trace_primitives <- function() {
  drawing$traced <- TRUE
  for (name in PRIMITIVES) {
    tracer <- as.call(list(note_callers, name))
    suppressMessages(trace(name, exit = tracer, print = FALSE, where = asNamespace("graphics")))
    traced <- asNamespace("graphics")[[name]]
    set_function(name, "graphics", traced)
    if (name == "text.default") registerS3method("text", "default", traced, asNamespace("graphics"))
  }
}

before_plot <- function() {
  if (is.null(drawing$traced)) trace_primitives()
  is_new_page <- graphics::par("page")
  is_watched <- !is.null(drawing$seen[[as.character(grDevices::dev.cur())]])
  if (is_new_page || !is_watched) turn_page()
  if (!is_watched && !grDevices::dev.cur() %in% state$devices) grDevices::dev.control("enable")
}

# Of the pages that the grid package draws, only ggplot2's can be read.
before_grid_page <- function() {
  if (!is.null(drawing$seen[[as.character(grDevices::dev.cur())]])) turn_page()
  if (any(running()$homes %in% GGPLOT_PACKAGES)) return()
  drawing$serial <- drawing$serial + 1
  drawing$plots[[sprintf("%09d", drawing$serial)]] <- list(kind = "grid")
}

start_base_graphics <- function(folder) {
  state$folder <- folder
  options(device = open_device)
  drawing$serial <- 0
  drawing$seen <- drawing$pages <- drawing$unfinished <- list()
  drawing$plots <- new.env()
  setHook("before.plot.new", before_plot)
  setHook("plot.new", function() note_callers("plot.new"))
  setHook("before.grid.newpage", before_grid_page)
  close_device <- grDevices::dev.off
  set_function("dev.off", "grDevices", function(which = grDevices::dev.cur()) {
    before_closing(which)
    close_device(which)
  })
}

# The plots that were begun or added to since the last call, in the order of their beginning.
base_graphics_drawn <- function() {
  for (number in as.integer(names(drawing$seen))) on_device(number, gather_page)
  plots <- mget(sort(ls(drawing$plots), method = "radix"), drawing$plots)
  drawing$plots <- new.env()
  unname(plots)
}
