# What each ggplot that a script draws or saves shows. See ggplots.py for the form of an entry.
# Nothing is built twice: the entry is read from what ggplot2 itself is about to draw.

ggplot_log <- new.env()

# The columns that place each geom's marks. A geom that is not here is reported as unchecked.
GEOM_COLUMNS <- local({
  ranges <- c("xmin", "xmax", "ymin", "ymax")
  boxes <- c("lower", "middle", "upper", "notchlower", "notchupper")
  kinds <- list(
    point = list("Point", c("x", "y")),
    text = list(c("Text", "Label"), c("x", "y")),
    line = list(c("Line", "Path", "Function"), c("x", "y")),
    step = list("Step", c("x", "y")),
    polygon = list("Polygon", c("x", "y")),
    smooth = list("Smooth", c("x", "y", ranges)),
    ribbon = list(c("Ribbon", "Area", "Density"), c("x", "y", ranges)),
    rect = list(c("Rect", "Bar", "Col", "Tile", "Raster", "Bin2d"), ranges),
    segment = list("Segment", c("x", "y", "xend", "yend")),
    errorbar = list(c("Errorbar", "Errorbarh"), c("x", "y", ranges)),
    linerange = list("Linerange", c("x", "y", ranges)),
    pointrange = list("Pointrange", c("x", "y", ranges)),
    crossbar = list("Crossbar", c("x", "y", ranges)),
    boxplot = list("Boxplot", c(ranges, boxes, paste0("x", boxes), "ynotchlower", "ynotchupper")),
    violin = list("Violin", c("x", "y", ranges, "violinwidth")),
    rug = list("Rug", c("x", "y")),
    hline = list("Hline", "yintercept"),
    vline = list("Vline", "xintercept"),
    abline = list("Abline", c("intercept", "slope")),
    blank = list("Blank", c("x", "y"))
  )
  found <- list()
  for (kind in names(kinds)) {
    for (geom in kinds[[kind]][[1]]) {
      found[[paste0("Geom", geom)]] <- list(kind = kind, columns = kinds[[kind]][[2]])
    }
  }
  found
})
SCALED_AESTHETICS <- c("colour", "fill", "shape", "linetype", "size", "linewidth", "alpha")
SECONDS_PER_DAY <- 86400

start_ggplots <- function() {
  ggplot_log$drawn <- list()
  if (isNamespaceLoaded("ggplot2")) watch_ggplot2()
  setHook(packageEvent("ggplot2", "onLoad"), function(...) watch_ggplot2())
}

ggplots_drawn <- function() {
  on.exit(ggplot_log$drawn <- list())
  ggplot_log$drawn
}

watch_ggplot2 <- function() {
  home <- asNamespace("ggplot2")
  # A built layer holds colours and sizes. Each scale is made to remember what they stand for.
  scale <- home$Scale
  map_columns <- get("map_df", scale)
  scale$map_df <- function(self, df, ...) {
    self$unmapped <- c(self$unmapped, list(as.list(df)[intersect(self$aesthetics, names(df))]))
    map_columns(self, df, ...)
  }
  # A plot may be laid out long before it is drawn, and be drawn twice or never. So its entry
  # travels in an invisible part of its table, which is run whenever the table is drawn.
  lay_out <- home$ggplot_gtable
  watched <- function(data) {
    table <- lay_out(data)
    if (is_mere_frame(data$plot)) return(table)
    entry <- tryCatch(
      suppressMessages(suppressWarnings(read_ggplot(data, table))),
      error = function(condition) list(unchecked = "plot")
    )
    witness <- grid::recordGrob(note(entry), list(note = note_ggplot, entry = entry))
    gtable::gtable_add_grob(table, witness, 1, 1, name = "witness")
  }
  for (place in c(home, lapply(intersect("package:ggplot2", search()), as.environment))) {
    unlockBinding("ggplot_gtable", place)
    assign("ggplot_gtable", watched, envir = place)
  }
}

# cowplot arranges plots inside a ggplot of its own.
is_mere_frame <- function(plot) {
  is_plot <- function(layer) {
    inherits(layer$geom, "GeomDrawGrob") && gtable::is.gtable(layer$geom_params$grob)
  }
  length(plot$layers) > 0 && all(vapply(plot$layers, is_plot, NA))
}

note_ggplot <- function(entry) {
  entry$file <- ggplot_file()
  ggplot_log$drawn <- c(ggplot_log$drawn, list(entry))
}

# The name of the file being drawn, "" on screen, and "*.png" for one that `tempfile` named.
ggplot_file <- function() {
  path <- attr(.Device, "filepath")
  for (depth in seq_len(sys.nframe())) {
    if (identical(sys.function(depth), ggplot2::ggsave)) path <- sys.frame(depth)$filename
  }
  if (!is.character(path) || !length(path)) return("")
  is_in <- function(folder) {
    startsWith(normalizePath(dirname(path), "/", FALSE), normalizePath(folder, "/", FALSE))
  }
  name <- basename(path)
  if (grDevices::dev.cur() %in% state$devices && grepl("^figure-[0-9]{4}-", name)) return("")
  if (is_in(tempdir())) sub("^.*[0-9a-f]{8,}", "*", name) else name
}

read_ggplot <- function(built, table) {
  plot <- built$plot
  layout <- built$layout
  coord <- class(plot$coordinates)[1]
  if (!coord %in% c("CoordCartesian", "CoordFlip", "CoordFixed")) return(list(unchecked = "coord"))
  is_flipped <- coord == "CoordFlip"
  is_shown <- function(pattern) {
    !all(vapply(table$grobs[grepl(pattern, table$layout$name)], inherits, NA, "zeroGrob"))
  }
  labels <- ggplot2::get_labs(built)
  places <- c(title = "^title", subtitle = "^subtitle", caption = "^caption", tag = "^tag")
  places[if (is_flipped) c("y", "x") else c("x", "y")] <- c("^xlab", "^ylab")
  titles <- lapply(stats::setNames(nm = names(places)), function(name) {
    label_text(if (is_shown(places[[name]])) labels[[name]])
  })
  theme <- ggplot2::complete_theme(plot$theme)
  is_blank <- function(element) {
    ggplot2::is_theme_element(ggplot2::calc_element(element, theme), "blank")
  }
  sides <- if (is_flipped) c(x = "y", y = "x") else c(x = "x", y = "y")
  filled <- cumsum(vapply(built$data, NROW, 0L) > 0)
  list(
    labels = titles,
    flipped = is_flipped,
    panels = lapply(seq_len(nrow(layout$layout)), function(panel) {
      axes <- lapply(sides, function(side) {
        read_axis(layout$panel_params[[panel]], side, is_blank(paste0("axis.text.", side)))
      })
      c(list(strip = if (is_blank("strip.text")) character() else read_strip(layout, panel)), axes)
    }),
    scales = lapply(c(x = "x", y = "y"), read_position_scale, layout, plot$coordinates),
    legends = if (is_shown("^guide-box")) read_legends(plot, is_blank("legend.title")) else list(),
    layers = lapply(seq_along(plot$layers), function(at) {
      read_layer(plot$layers[[at]], built$data[[at]], filled[[at]], plot$scales)
    })
  )
}

spell_label <- function(code) if (is.character(code)) code else paste(deparse(code), collapse = " ")

# Text as it is shown. Mathematical annotation is kept as its code, and marked as such.
label_text <- function(label) {
  if (is.list(label)) return(vapply(label, function(one) label_text(one)[1], "", USE.NAMES = FALSE))
  if (is.language(label)) {
    code <- vapply(as.expression(label), spell_label, "")
    return(paste0("expression(", unname(code), ")"))
  }
  text <- as.character(label)
  text[is.na(text)] <- "NA"
  if (length(text)) as.vector(text) else ""
}

read_strip <- function(layout, panel) {
  settings <- layout$facet$params
  sides <- list(names(settings$facets), names(settings$rows), names(settings$cols))
  texts <- lapply(Filter(length, sides), function(variables) {
    labels <- match.fun(settings$labeller)(layout$layout[variables])
    vapply(labels, function(lines) label_text(lines[panel]), "", USE.NAMES = FALSE)
  })
  as.character(unlist(texts))
}

# The labels of a discrete axis, or those that the script wrote out for a continuous one.
# Otherwise its `ticks`, which ggplot2 chose, and which a function of the script may have formatted.
read_axis <- function(panel, side, is_hidden) {
  view <- panel[[side]]
  is_written <- is.atomic(view$scale$labels) && !is.null(view$scale$labels) &&
    is.numeric(view$scale$breaks)
  if (is_hidden) return(list())
  breaks <- view$get_breaks()
  at <- as.numeric(if (view$is_discrete()) view$map(breaks) else breaks)
  labels <- view$get_labels()
  if (!length(labels) || all(is.na(at))) return(list())
  shown <- list(breaks = at[!is.na(at)], labels = label_text(labels)[!is.na(at)])
  if (view$is_discrete() || is_written) return(shown)
  is_formatted <- is.function(view$scale$labels) || is.character(view$scale$labels)
  shown$breaks <- shown$breaks / scale_unit(view$scale)
  list(ticks = c(shown, formatted = is_formatted))
}

# Times are counted in days, as dates are.
scale_unit <- function(scale) {
  is_time <- !is.null(scale) && !scale$is_discrete() && scale$get_transformation()$name == "time"
  if (is_time) SECONDS_PER_DAY else 1
}

read_position_scale <- function(axis, layout, coord) {
  scales <- layout[[paste0("panel_scales_", axis)]]
  scale <- scales[[1]]
  zoom <- coord$limits[[axis]]
  shown <- list(type = "discrete", free = length(scales) > 1, zoom = as.numeric(zoom))
  if (scale$is_discrete()) return(shown)
  transformation <- scale$get_transformation()
  shown$type <- if (transformation$name %in% c("date", "time")) "date" else "continuous"
  # Two values tell one transformation from another, whatever their names.
  if (shown$type == "continuous") shown$transform <- transformation$transform(c(0.25, 0.75))
  limits <- if (!is.null(scale$limits)) scale$get_limits()
  shown$limits <- as.numeric(limits) / scale_unit(scale)
  shown$zoom <- shown$zoom / scale_unit(scale)
  if (inherits(scale$secondary.axis, "AxisSecondary")) shown$unchecked <- "sec.axis"
  shown
}

read_legends <- function(plot, is_untitled) {
  legends <- list()
  for (guide in plot$guides$params) {
    for (aesthetic in intersect(SCALED_AESTHETICS, c(guide$aesthetic, names(guide$key)))) {
      legend <- list(title = label_text(if (!is_untitled) guide$title))
      scale <- plot$scales$get_scales(aesthetic)
      if (scale$is_discrete()) {
        breaks <- scale$get_breaks()
        legend$breaks <- as.numeric(match(as.character(breaks), scale$get_limits()))
        legend$labels <- label_text(scale$get_labels(breaks))
      } else if (!is.null(scale$limits)) {
        legend$limits <- as.numeric(scale$get_limits()) / scale_unit(scale)
      }
      legends[[aesthetic]] <- legend
    }
  }
  legends
}

# `turn` counts the layers with rows up to this one: each scale has mapped those, in order.
read_layer <- function(layer, data, turn, scales) {
  known <- GEOM_COLUMNS[[class(layer$geom)[1]]]
  if (is.null(known)) return(list(unchecked = class(layer$geom)[1]))
  if (!NROW(data)) return(list(geom = known$kind))
  settings <- layer$computed_geom_params
  columns <- intersect(shown_columns(known, settings, isTRUE(data$flipped_aes[1])), names(data))
  unit <- function(column) scale_unit(scales$get_scales(if (grepl("^x", column)) "x" else "y"))
  marks <- Map(function(name) as.numeric(data[[name]]) / unit(name), columns)
  if (known$kind == "blank") {
    # It draws nothing, and only stretches the axes.
    return(list(geom = "blank", marks = lapply(marks, range, na.rm = TRUE)))
  }
  marks$PANEL <- as.numeric(data$PANEL)
  if (known$kind %in% c("line", "step", "polygon", "smooth", "ribbon")) {
    marks$group <- as.numeric(data$group)
  }
  if (known$kind == "text") {
    is_absent <- is.na(data$label) | is.na(marks$x) | is.na(marks$y)
    marks$label <- ifelse(is_absent, "", label_text(data$label))
  }
  drawable <- layer$geom$aesthetics()
  if ("linewidth" %in% drawable) drawable <- c(drawable, "size")
  for (aesthetic in intersect(SCALED_AESTHETICS, drawable)) {
    marks[[aesthetic]] <- read_aesthetic(aesthetic, layer, data, turn, scales)
  }
  kept <- TRUE
  # A violin's outline also holds the points at which its quantiles cross it.
  if (known$kind == "violin" && !is.null(data[["quantile"]])) kept <- is.na(data$quantile)
  if (known$kind == "point") kept <- stats::complete.cases(data[c("shape", "size", "colour")])
  shown <- list(geom = known$kind, marks = lapply(marks, `[`, kept))
  if (known$kind == "step") shown$direction <- c(settings$direction, "hv")[1]
  if (isTRUE(settings$parse)) shown$unchecked <- "parse"
  if (known$kind == "boxplot" && !anyNA(c(settings$outlier_gp$shape, settings$outlier.shape))) {
    boxes <- rep(seq_len(nrow(data)), lengths(data$outliers))
    is_flipped <- isTRUE(data$flipped_aes[1])
    across <- if (is_flipped) "y" else "x"
    along <- if (is_flipped) "x" else "y"
    shown$outliers <- list(PANEL = marks$PANEL[boxes])
    shown$outliers[[across]] <- as.numeric(data[[across]])[boxes] / unit(across)
    shown$outliers[[along]] <- as.numeric(unlist(data$outliers)) / unit(along)
  }
  shown
}

# A layer may inherit, or compute, columns that it does not draw.
shown_columns <- function(known, settings, is_flipped) {
  across <- if (is_flipped) "y" else "x"
  along <- if (is_flipped) "x" else "y"
  ends <- function(axis) paste0(axis, c("min", "max"))
  hidden <- switch(
    known$kind,
    smooth = c(ends(across), if (!isTRUE(settings$se)) ends(along)),
    ribbon = ,
    errorbar = ,
    linerange = c(along, ends(across)),
    pointrange = ,
    crossbar = ends(across),
    violin = c(across, ends(along)),
    boxplot = if (!isTRUE(settings$notch)) grep("notch", known$columns, value = TRUE),
    rug = c("x", "y")[!c(grepl("[bt]", settings$sides), grepl("[lr]", settings$sides))]
  )
  setdiff(known$columns, hidden)
}

# What an aesthetic stands for in each row: a number, or the rank of a level. NULL for plain style.
read_aesthetic <- function(aesthetic, layer, data, turn, scales) {
  if (!is.null(given <- unique(layer$aes_params[[aesthetic]]))) {
    return(if (length(given) > 1) as.numeric(match(data[[aesthetic]], given)))
  }
  scale <- scales$get_scales(aesthetic)
  values <- if (!is.null(scale)) scale$unmapped[[turn]][[aesthetic]]
  if (is.null(values)) return(NULL)
  stopifnot(length(values) == nrow(data))
  if (!scale$is_discrete()) return(as.numeric(values) / scale_unit(scale))
  values <- as.character(values)
  is_identity <- inherits(scale, "ScaleDiscreteIdentity")
  levels <- if (is_identity) sort(unique(values), method = "radix") else scale$get_limits()
  as.numeric(match(values, levels))
}
