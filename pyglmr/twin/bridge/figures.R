# R's screen, whose pages go to Python as pictures. See figures.py.

figures <- new.env()

start_figures <- function() {
  figures$screens <- integer()
  figures$page <- figures$shown <- 0L
  figures$muted <- figures$drew <- FALSE
  figures$panels <- c(1L, 1L)
  # `verify` brings a screen of its own, which it reads.
  figures$is_own <- TRUE
  figures$is_screen <- function() is.null(attr(.Device, "filepath")) && grDevices::dev.cur() %in% figures$screens
  options(device = open_screen)
  setHook("before.plot.new", function() turn_page(graphics::par("page")))
  setHook("before.grid.newpage", function() turn_page(TRUE))
  NULL
}

open_screen <- function(...) {
  grDevices::pdf(NULL, width = 7, height = 5)
  grDevices::dev.control("enable")
  figures$screens <- c(figures$screens, grDevices::dev.cur())
}

is_on_screen <- function() grDevices::dev.cur() > 1 && figures$is_screen()

turn_page <- function(is_new) {
  if (figures$muted) return()
  figures$drew <- TRUE
  if (!is_new) return()
  finish_figure()
  figures$page <- figures$page + 1L
  figures$shown <- 0L
}

# Send the page, if it has changed since it was last sent.
finish_figure <- function() {
  if (!figures$page || figures$muted || !figures$is_own || !is_on_screen()) return()
  page <- grDevices::recordPlot()
  if (length(page[[1]]) <= figures$shown) return()
  figures$shown <- length(page[[1]])
  screen <- grDevices::dev.cur()
  path <- tempfile(fileext = ".png")
  figures$muted <- TRUE
  on.exit({
    figures$muted <- FALSE
    grDevices::dev.set(screen)
    unlink(path)
  })
  grDevices::png(path, width = 7, height = 5, units = "in", res = 150)
  tryCatch(suppressWarnings(grDevices::replayPlot(page)), finally = grDevices::dev.off())
  state$python("figure", path, figures$page)
}

set_panels <- function(panels) {
  if (grDevices::dev.cur() == 1 || is_on_screen()) graphics::par(mfrow = figures$panels <- panels)
  NULL
}

# `dev.off` tells whether a screen is open.
open_if_none <- function() {
  if (grDevices::dev.cur() == 1) grDevices::dev.new()
  NULL
}

has_file_open <- function() grDevices::dev.cur() > 1 && !is_on_screen()

figure_news <- function() {
  if (.Device == "null device" && !figures$drew) return(NULL)
  found <- if (figures$drew) list(drew = is_on_screen())
  figures$drew <- FALSE
  if (is_on_screen() && !identical(panels <- graphics::par("mfrow"), figures$panels)) {
    found$panels <- figures$panels <- panels
  }
  found
}
