# Shared by both analyses.
CUT <- 0.5

error_rate <- function(m, y) mean((fitted(m) > CUT) != y)

odds <- function(m) round(exp(coef(m)), 3)
