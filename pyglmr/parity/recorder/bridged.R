# Makes the recorder watch the R that a twin calls through the bridge. See bridged.py.

watch_bridge <- function(session, read_clock) {
  replay_clocks(read_clock)
  clear_logs()
  rm(list = c("q", "quit"), envir = as.environment("Autoloads"))
  session$state$on_print <- function(value) keep("printed", value)
  session$state$on_note <- on_message
  session$figures$is_own <- FALSE
  session$figures$is_screen <- function() grDevices::dev.cur() %in% state$devices
  # What the bridge does again for R's sake is not the twin's doing.
  quietly <- session$quietly
  session$quietly <- function(...) {
    before <- list(state$counts, drawing$plots, ggplot_log$drawn)
    drawing$plots <- new.env()
    on.exit({
      state$counts <- before[[1]]
      drawing$plots <- before[[2]]
      ggplot_log$drawn <- before[[3]]
    })
    quietly(...)
  }
  NULL
}

# `read_clock` gives the next of the readings that the script took, of a clock or of a stopwatch.
replay_clocks <- function(read_clock) {
  clocks <- environment(base::Sys.time)
  own <- mget(c("read_clock", "read_stopwatch"), clocks)
  clocks$read_clock <- function(frame) {
    if (is_called_by_script(frame)) .POSIXct(read_clock(FALSE)) else own$read_clock(frame)
  }
  clocks$read_stopwatch <- function(frame) {
    times <- own$read_stopwatch(frame)
    if (is_called_by_script(frame)) times[] <- read_clock(TRUE)
    times
  }
}

clear_logs <- function() {
  state$counts <- c(printed = 0, written = 0, warnings = 0, notes = 0, clocks = 0)
  state$logs <- lapply(state$counts, function(count) new.env())
}

take_shown <- function() {
  if (!state$counts[["printed"]] && !state$counts[["written"]]) return(NULL)
  on.exit(clear_logs())
  list(lapply(kept("printed"), describe), lapply(kept("written"), describe))
}

take_drawn <- function() {
  list(lapply(base_graphics_drawn(), describe), lapply(ggplots_drawn(), describe))
}

describe_parcel <- function(parcel) describe(parcel[[1]])

close_all <- function() {
  grDevices::graphics.off()
  closeAllConnections()
  NULL
}
