# The recorder's devices, and what a script draws with base graphics. See base_graphics.py.

open_device <- function(...) {
  prefix <- file.path(state$folder, sprintf("figure-%04d", length(state$devices) + 1))
  pattern <- paste0(gsub("%", "%%", prefix, fixed = TRUE), "-%04d.png")
  grDevices::png(pattern, width = state$size[1], height = state$size[2], units = "in", res = 100)
  grDevices::dev.control("enable")
  state$devices <- c(state$devices, grDevices::dev.cur())
}

# As in knitr, a chunk with figures of another size starts on a new device.
resize <- function(size) {
  if (!identical(size, state$size) && grDevices::dev.cur() %in% state$devices) grDevices::dev.off()
  state$size <- size
}

# How much has been drawn on the current page. Settings draw nothing.
strokes <- function() {
  if (!grDevices::dev.cur() %in% state$devices) return(0L)
  routines <- lapply(grDevices::recordPlot()[[1]], function(entry) {
    routine <- if (length(entry[[2]])) entry[[2]][[1]]
    if (is.list(routine)) routine$name
  })
  sum(!routines %in% c("C_par", "C_layout", "palette", "palette2"))
}

start_base_graphics <- function(folder) {
  state$folder <- folder
  options(device = open_device)
}

base_graphics_drawn <- function() list()
