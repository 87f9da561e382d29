# Figures that both sides have a part in.
library(ggplot2)
library(survival)

plot(mpg ~ wt, mtcars)
lines(smooth.spline(mtcars$wt, mtcars$mpg, df = 3))
hist(mtcars$hp)

km <- survfit(Surv(time, status) ~ sex, data = lung)
plot(km)
abline(v = 100)

par(mfrow = c(1, 2))
boxplot(mpg ~ cyl, mtcars)
sunflowerplot(mtcars$cyl, mtcars$gear)
par(mfrow = c(1, 1))
barplot(table(mtcars$cyl))

png("curves.png")
plot(km)
title("Survival")
dev.off()

base <- ggplot(mtcars, aes(wt, mpg)) + geom_point()
level <- function(y) geom_hline(yintercept = y)
dressed <- base + scale_y_continuous(labels = scales::label_comma(0.1))
dressed + level(20) + level(25)

panels <- lapply(c(5, 10), function(bins) ggplot(mtcars, aes(hp)) + geom_histogram(bins = bins))
cowplot::plot_grid(plotlist = panels)

ggplot(mtcars, aes(qsec, hp)) + geom_point()
