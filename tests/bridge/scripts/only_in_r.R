# Results that turn on what only R has: its rounding, and attributes that pandas lacks.
d <- mtcars
sizes <- table(d$cyl)
d$size <- sizes[as.character(d$cyl)]
str(subset(d, am == 1))

days <- data.frame(at = c("2014-09-01 22:00:09", "2016-02-29 03:15:00"))
days$at <- strptime(days$at, "%Y-%m-%d %H:%M:%S")
days$weekday <- days$at$wday
str(days)

m <- glm(carb ~ wt, poisson, mtcars)
update(m, control = glm.control(epsilon = 1e-16, trace = TRUE))$iter

by_group <- lm(mpg ~ factor(cyl), mtcars)
TukeyHSD(aov(by_group))

scores <- predict(m, mtcars[5:1, ])
scored <- tibble::tibble(scores, row = 5:1)
scored$scores

data(spam, package = "kernlab")
set.seed(3)
mail <- spam[sample(4601, 800), c(1:20, 52:58)]
diverged <- glm(type ~ ., binomial("cloglog"), mail, control = list(maxit = 25))
boot::cv.glm(mail, diverged, K = 2)$delta
table(fitted(diverged) > 0.5)
anova(diverged)

Sys.setlocale("LC_COLLATE", "C")

xtfrm(c("b", "A", "a", "B"))
