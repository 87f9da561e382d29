# What R is handed reads there as it does in the script, and what it gives back lines up.
c <- function(x) "mine"
m <- glm(am ~ wt, binomial, mtcars)
class(methods::is(m))
rm(c)

d <- data.frame(x = 1:6, y = 2 * (1:6), g = c(0, 1, 0, 1, 1, 1))
held <- d[c(5, 2), ]
perfect <- lm(y ~ x, d)
mean((predict(perfect, held) > 5) != held$g)
round(fitted(perfect) - d$g)

for (j in 1:2) d[, j] <- scale(d[, j])
attr(d$y, "scaled:center")

counts <- data.frame(x = 1:4)
counts$y <- cbind(c(1, 3, 4, 7), c(7, 5, 4, 2))
deparse(getCall(glm(y ~ x, family = binomial, data = counts)))

library(knitr)
library(dplyr)
mtcars[1:2, 1:2] %>% kable("latex", booktabs = TRUE) %>% rev() %>% strtrim(40) %>% cat()
