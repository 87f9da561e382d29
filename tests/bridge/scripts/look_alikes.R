# Calls that look like pyglmr's, and that only R can make faithfully.
library(car)
library(pROC)

m <- glm(carb ~ wt + factor(cyl), poisson, mtcars)
vif(m)

# A package that comes later takes the name.
library(faraway)
vif(m)

# Finite differences magnify the last bit of a function.
design <- cbind(1, mtcars$wt, mtcars$hp)
mean_of <- function(b) exp(design %*% b)
loss <- function(b) -sum(dpois(mtcars$carb, mean_of(b), log = TRUE))
optim(c(0, 0, 0), loss, method = "BFGS", hessian = TRUE)
nlm(loss, c(1, 0, 0.001), hessian = TRUE)
body(loss)
loss(c(1, 0, 0)) / 2

# R draws these when it prints them.
means <- emmeans::emmeans(m, pairwise ~ cyl)
plot(means$emmeans)

mosaicplot(table(mtcars$am, mtcars$cyl), shade = TRUE)
ci.auc(roc(mtcars$am, mtcars$wt))

# Only R can tell that a package is absent.
halve <- function(x) {
  require(notInstalled)
  x / 2
}
halve(3)
