# What R must be given as the script wrote it.
link <- expression(log(m / (1 - m)))
D(link, "m")

by.name <- glm(am ~ wt, family = "binomial", data = mtcars)
by.function <- glm(am ~ wt, family = binomial, data = mtcars)
by.call <- glm(am ~ wt, family = binomial(), data = mtcars)
show.call <- function(fit) cat(deparse(eval(quote(fit$call))), "\n")
for (fit in list(by.name, by.function, by.call)) show.call(fit)

glm <- glm(am ~ wt, binomial, mtcars)
dummy.coef(glm)

drawer <- local({
  quiet <- function() invisible(sys.nframe() > 0)
  environment()
})
drawer$quiet()

library(ggplot2)
set.seed(1)
many <- data.frame(x = runif(1200), y = rnorm(1200))
points <- ggplot(many, aes(x, y)) + geom_point()
points + geom_smooth()

scale_colour_gradient(low = "red")

small.cars <- mtcars[mtcars$wt < 4, ]
small.fit <- glm(am ~ wt, binomial, small.cars)
show.call(small.fit)

curve.1 <- nls(mpg ~ a + b / wt, mtcars, list(a = 1, b = 10))
curve.2 <- nls(mpg ~ a + b / hp, mtcars, list(a = 1, b = 10))
AIC(curve.1, curve.2)
