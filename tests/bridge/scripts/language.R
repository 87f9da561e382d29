# What R's language does, and a twin cannot.
library(dplyr)

label_of <- function(x) deparse(substitute(x))
label_of(mtcars$wt + 1)

area <- function(shape) UseMethod("area")
area.square <- function(shape) shape$side^2
print.square <- function(x, ...) cat("A square of side", x$side, "\n")
tile <- structure(list(side = 3), class = "square")
tile
area(tile)

for (k in 1:2) assign(paste0("level.", k), k * 2)
level.1 + eval(parse(text = "level.2 * 10"))

counter <- new.env()
counter$n <- 1
get("n", envir = counter)

sales <- ts(1:8, frequency = 4, start = 2000)
sales * 2
mean(sales)

fit_on <- function(d, w) dummy.coef(lm(mpg ~ factor(cyl), data = d, weights = w))
w <- mtcars$wt
fit_on(mtcars, w)

mtcars %>%
  filter(wt > 2) %>%
  rowwise() %>%
  mutate(total = sum(c_across(c(hp, disp)))) %>%
  ungroup() %>%
  summarise(total = mean(total))
mtcars %>% group_by(cyl) %>% summarise(top = mahalanobis(max(hp), 0, matrix(2)), n = n())

tryCatch(mahalanobis(1), error = function(e) conditionMessage(e))
tryCatch(bitwAnd(1L, as.integer("x")), warning = function(w) "warned")
if (!requireNamespace("notInstalled", quietly = TRUE)) print("absent")

attach(mtcars)
mood.test(mpg, wt)
detach(mtcars)

test <- t.test(mpg ~ am, mtcars)
rapply(unclass(test)[c("statistic", "p.value")], signif, digits = 3)
stats:::format_perc(test$p.value, 2)

RNGkind("Wichmann-Hill")
set.seed(3)
runif(2)
