# Generators for the property tests: values with awkward numbers, texts, labels and gaps.
pick <- function(...) sample(list(...), 1)[[1]]
gaps <- function(x) {
  if (runif(1) < 0.3 && length(x) > 1) x[sample(length(x), 1 + length(x) %/% 5)] <- NA
  x
}

doubles <- function(n, scale = 10^pick(0, 0, sample(-6:8, 1), sample(-25:25, 1), sample(-9:9, n, TRUE))) {
  x <- rnorm(n) * scale
  pick(x, abs(x), signif(x, sample(6, 1)), round(x, sample(0:3, 1)), (1 - 10^-sample(9, n, TRUE)) * scale)
}
words <- function(n) {
  alphabet <- c(letters, letters, "A", "é", "œ", " ", "-", if (runif(1) < 0.1) c("日", "\"", "\\"))
  replicate(n, paste(sample(alphabet, sample(pick(3, 8, 16), 1), TRUE), collapse = ""))
}
items <- function(n, kind = sample(c("double", "double", "odd", "integer", "logical", "text"), 1)) {
  gaps(switch(kind,
    double = doubles(n),
    odd = replace(doubles(n), sample(n, 1), pick(NaN, Inf, -Inf, 0)),
    integer = sample(-5:10^sample(6, 1), n, TRUE),
    logical = runif(n) < 0.5,
    text = words(n)
  ))
}
groups <- function(n, most = 30) gaps(factor(sample(words(sample(most, 1)), n, TRUE), ordered = runif(1) < 0.2))
column <- function(n) {
  switch(sample(6, 1), groups(n), gaps(as.Date(sample(2e4, n, TRUE))), items(n), items(n), items(n), items(n))
}
labels <- function(n) make.unique(paste0("v", words(n)))

a_vector <- function(n = sample(2:40, 1)) {
  x <- column(n)
  if (runif(1) < 0.3 && !inherits(x, "Date")) names(x) <- labels(n)
  x
}
a_frame <- function(n = sample(25, 1), p = sample(9, 1)) {
  d <- list2DF(setNames(replicate(p, column(n), FALSE), labels(p)))
  if (runif(1) < 0.3) rownames(d) <- labels(n)
  d
}
an_array <- function(extents) {
  axes <- lapply(extents, function(n) if (runif(1) < 0.7) labels(n))
  if (!any(sapply(axes, is.null)) && runif(1) < 0.4) names(axes) <- labels(length(axes))
  array(items(prod(extents)), extents, if (any(lengths(axes) > 0)) axes)
}
a_matrix <- function() an_array(sample(12, 2, TRUE))
a_cube <- function() an_array(sample(3, sample(3:4, 1), TRUE))
a_table <- function() {
  variables <- replicate(sample(3, 1), groups(60, 7), FALSE)
  if (runif(1) < 0.5) names(variables) <- labels(length(variables))
  counts <- do.call(table, c(variables, useNA = pick("no", "ifany")))
  pick(counts, counts * 1000, counts / sum(counts))
}
a_list <- function(depth = 2) {
  parts <- replicate(sample(4, 1), simplify = FALSE, switch(
    sample(4 + (depth > 0), 1), a_vector(), a_frame(3, 2), an_array(2:3), NULL, a_list(depth - 1)
  ))
  if (runif(1) < 0.6) names(parts) <- labels(length(parts))
  parts
}
coefficients <- function(n = sample(6, 1)) {
  estimate <- doubles(n)
  error <- (abs(estimate) + 1e-9) * exp(rnorm(n, -1, 1.5))
  z <- estimate / error
  table <- cbind(Estimate = estimate, `Std. Error` = error, `z value` = z, `Pr(>|z|)` = 2 * pnorm(-abs(z)))
  rownames(table) <- labels(n)
  if (runif(1) < 0.2) table[sample(n, 1), ] <- NA
  table
}
an_anova <- function(n = sample(2:6, 1)) {
  table <- data.frame(
    Df = c(NA, sample(9, n - 1, TRUE)), Deviance = gaps(abs(doubles(n))), AIC = doubles(n, 1000),
    F = gaps(rexp(n)), `Pr(>F)` = gaps(runif(n)^pick(1, 5, 50)), row.names = labels(n), check.names = FALSE
  )
  structure(table, heading = c("Title\n", "Model"), class = c("anova", "data.frame"))
}
a_tibble <- function(n = sample(20, 1), p = sample(10, 1)) {
  # Numbers here are not rounded: see the limit on tibbles in docs/printing.md.
  columns <- replicate(p, simplify = FALSE, {
    x <- column(n)
    if (is.numeric(x) && is.double(x)) x * ifelse(x == round(x) & abs(x) < 1e4, 1, runif(n)) else x
  })
  tibble::as_tibble(setNames(columns, make.unique(strrep(sample(letters, p), sample(9, p, TRUE)))))
}
