source("R/helpers.R")
m <- glm(am ~ wt, binomial, mtcars)
error_rate(m, mtcars$am)
odds(m)
