source("R/helpers.R")
fit <- glm(vs ~ hp, binomial, mtcars)
odds(fit)
