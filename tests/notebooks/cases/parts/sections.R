stop("before the first label")

## ---- fit ----
m <- glm(am ~ wt, binomial, mtcars)

# ---- show, eval=FALSE
coef(m)
# Not a label ----
deviance(m)

## @knitr old-style
"old style"
