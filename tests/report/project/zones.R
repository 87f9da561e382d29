source("R/rates.R")
d <- read.csv("claims.csv")
rate(d)

knitr::kable(d[, 1:2], caption = "Claims & zones")

knitr::kable(d[1:2, 1:2], format = "simple")

m <- glm(claims ~ years, family = poisson, data = d)
