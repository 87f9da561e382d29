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

scaled <- mtcars[1:3]
scaled$z <- scale(scaled$disp)
summary(scaled)
scaled[1:2] <- lapply(scaled[1:2], scale)
str(scaled)
library(dplyr)
scaled %>% group_by(large = disp > 200) %>% summarise(n = n())

cars <- as_tibble(mtcars)
cars$fit <- predict(m, cars)
heavy <- cars[cars$wt > 4, ]
heavy$fit
ranked <- mtcars %>% mutate(fit = fitted(m))
ranked %>% arrange(fit) %>% pull(fit)

head(as.matrix(MASS::Boston[, 1:3]), 2)

str(logLik(m))
str(anova(m))
names(pROC::roc(mtcars$am, mtcars$wt, quiet = TRUE))
summary(ROCR::prediction(mtcars$wt, mtcars$am))
summary(lm(mpg ~ I(mpg / 3), mtcars))

separated <- glm(am ~ factor(carb) + qsec, binomial, mtcars)
car::vif(separated)
vcov(separated)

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

terms(am ~ wt * hp)
