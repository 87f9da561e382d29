# A tree beside a logistic fit. Only what pyglmr lacks stays in R.
library(MASS)
library(rpart)

cars.data <- mtcars
cars.data$cyl <- factor(cars.data$cyl)
m <- glm(am ~ wt + cyl, family = binomial, data = cars.data)

# One random stream runs through both sides.
set.seed(1)
before <- runif(1)
tree <- rpart(am ~ wt + hp, data = cars.data, minsplit = 10)
after <- runif(1)
c(before, after)

tree
tree$cptable
cor(predict(tree, cars.data), fitted(m))

plot(tree)
text(tree)

# Our fit is a glm in R, and the script's function a function.
dummy.coef(m)
risk <- function(w) predict(m, data.frame(wt = w, cyl = "4"), type = "response") - 0.5
uniroot(risk, c(1, 5))$root

detach("package:rpart")
summary(rlm(mpg ~ wt, data = subset(cars.data, hp > 60)))
