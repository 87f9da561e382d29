source("R/rounding.R")
rate <- function(d) tidy(sum(d$claims) / sum(d$years))
