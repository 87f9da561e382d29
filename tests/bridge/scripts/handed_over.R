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

oldClass(methods::as(summary(aov(mpg ~ wt, mtcars)), "summary.aov"))
tools::assertError(glm(y ~ absent, data = d))
car::Anova(lm(mpg ~ 1, mtcars), lm(mpg ~ wt, mtcars), type = "III")
wanted <- utils::head(methods::as(c("wt", "hp"), "character"))
names(select(as_tibble(stats::ts(mtcars)), wanted))

set.seed(1)
kept <- .Random.seed
runif(2)
.Random.seed <- kept
runif(1)

plot(mtcars$wt, mtcars$am)
points(mtcars$wt, I(mtcars$am > 0) / 10, pch = "|")

library(MASS)
nrow(Boston)
loaded <- data(list = "Boston")
loaded
Boston[1:2, 1:3]

series <- stats::ts(1:2)
names(series) <- c("a", "b")
names(series)

attach(as.data.frame(stats::ts(cbind(hits = c(0, 1, 0, 1, 1), dose = 1:5))))
coef(glm(hits ~ dose, family = binomial))
