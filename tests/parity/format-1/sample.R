# One statement for each thing that a recording holds. The comparer's tests alter its twin.
library(stats)
d <- read.csv("doses.csv")
hidden <- c(low = 1.234567891, high = 98765.4321)
gaps <- c(1.5, NA, 3)
f <- factor(c("b", "a", NA, "b"))
m <- glm(alive ~ dose, family = binomial, data = d)
summary(m)
coef(m)
as.numeric("seven")
total <- 0
for (i in 1:3) {
  total <- total + i / 7
  print(total / 3)
}
cat("mean:", mean(d$dose) / 7, "\n")
grid <- matrix((1:60000) / 7, 300)
counts <- table(group = d$group, alive = d$alive)
tails <- c(0.5, 1e-20)
parts <- list(name = "x", rows = 1:3)
copy <- d
hist(d$dose)
stop("the end is near")
set.seed(1)
draw <- runif(1)
print("done")
