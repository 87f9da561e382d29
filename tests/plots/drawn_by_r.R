# Stores the numbers that R draws, read from its display list. From this folder:
#   Rscript drawn_by_r.R
suppressMessages({
  library(PresenceAbsence)
  library(ROCR)
})

drawn <- function(expression) {
  pdf(NULL)
  dev.control("enable")
  capture.output(suppressMessages(suppressWarnings(expression)))
  entries <- lapply(recordPlot()[[1]], function(entry) as.list(entry[[2]]))
  dev.off()
  of <- function(routine) Filter(function(a) identical(a[[1]]$name, routine), entries)
  marks <- Filter(function(a) a[[3]] != "n", of("C_plotXY"))
  ends <- function(a) list(x = a[[2]], y = a[[3]])
  list(
    series = lapply(marks, function(a) lapply(a[[2]][c("x", "y")], unname)),
    bars = lapply(of("C_rect"), function(a) unname(a[[5]])),
    spreads = lapply(of("C_arrows"), ends),
    slopes = Filter(length, lapply(of("C_abline"), function(a) unname(c(a[[2]], a[[3]])))),
    words = as.character(unlist(lapply(of("C_text"), function(a) as.character(a[[3]]))))
  )
}

m <- glm(am ~ wt, binomial, mtcars, weights = rep(1:2, 16))
holes <- transform(mtcars, wt = replace(wt, 3, NA), w = replace(rep(1:2, 16), 5, 0))
linear <- lm(mpg ~ wt + hp, holes, weights = w, na.action = na.exclude)
balanced <- lm(breaks ~ wool + tension, warpbreaks)
y <- mtcars$am
a <- round(fitted(m), 2)
b <- round(fitted(glm(am ~ drat, binomial, mtcars)), 2)
d <- data.frame(id = 1:32, y, a, b)
fold <- rep(1:3, length.out = 32)
one <- prediction(b, y)
runs <- performance(prediction(split(b, fold), split(y, fold)), "tpr", "fpr")
wide <- performance(prediction(split(3 * b - 0.63, fold), split(y, fold)), "tpr", "fpr")
needs <- list(opt.methods = 1:12, req.sens = 0.8, req.spec = 0.9, FPC = 1, FNC = 2)
bare <- list(add.legend = FALSE, add.opt.legend = FALSE)

plots <- list(
  cutoffs = drawn(plot(performance(one, "tpr", "fpr"), print.cutoffs.at = c(0.2, 0.5, 1))),
  precision = drawn(plot(performance(one, "prec", "rec"))),
  accuracy = drawn(plot(performance(one, "acc"))),
  thinned = drawn(plot(performance(one, "tpr", "fpr"), downsampling = 0.3)),
  runs = drawn(plot(runs)),
  vertical = drawn(plot(runs, avg = "vertical", spread.estimate = "stderror", spread.scale = 2)),
  horizontal = drawn(plot(runs, avg = "horizontal", spread.estimate = "stddev")),
  threshold = drawn(plot(runs, avg = "threshold", spread.estimate = "stddev")),
  rescaled = drawn(plot(wide, avg = "threshold", spread.estimate = "stderror")),
  roc_marks = drawn(auc.roc.plot(d, mark = c(0.2, 0.5))),
  roc_optimal = drawn(do.call(auc.roc.plot, c(list(d, cost.line = TRUE), needs, bare))),
  errors = drawn(do.call(error.threshold.plot, c(list(d, which.model = 2), needs, bare))),
  calibration = drawn(calibration.plot(d, which.model = 2)),
  histogram = drawn(presence.absence.hist(d, which.model = 2, N.bars = 7, add.legend = FALSE)),
  truncated = drawn(presence.absence.hist(d, N.bars = 8, truncate.tallest = TRUE, add.legend = FALSE)),
  proc = drawn(pROC::plot.roc(y, b, print.auc = TRUE, print.thres = "local maximas")),
  percent = drawn(pROC::plot.roc(y, b, percent = TRUE, print.auc = TRUE, print.thres = TRUE)),
  balanced = drawn(plot(balanced, 5))
)
for (which in 1:6) {
  plots[[paste0("glm", which)]] <- drawn(plot(m, which))
  plots[[paste0("lm", which)]] <- drawn(plot(linear, which))
}

cook <- cooks.distance(m)
bins <- cut(b, 0:5 / 5, include.lowest = TRUE)
numbers <- list(
  fitted = fitted(m),
  pearson = residuals(m, "pearson"),
  cook = cook,
  above = sum(cook > 4 / 30),
  counts = table(y, bins),
  mean_scores = tapply(b, bins, mean),
  shares = tapply(y, bins, mean),
  odds = suppressMessages(exp(cbind(coef(m), confint(m))))["wt", ]
)
numbers <- lapply(numbers, function(x) as.vector(x))
json <- jsonlite::toJSON(list(plots = plots, numbers = numbers), digits = I(12), na = "null")
writeLines(json, "drawn_by_r.json")
