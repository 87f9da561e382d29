# Writes the saved fits of fixtures/saved. Run it from the project's root.
set.seed(19)
n <- 80
policies <- data.frame(
  age = round(runif(n, 18, 80)), power = round(runif(n, 4, 12), 1), years = round(runif(n, 0.2, 1), 2),
  zone = factor(sample(c("Nord", "Évry", "sud"), n, TRUE), c("sud", "Nord", "Évry")),
  fuel = sample(c("diesel", "petrol"), n, TRUE), young = runif(n) < 0.3,
  band = ordered(sample(1:3, n, TRUE)), since = as.Date("2020-01-01") + sample(900, n),
  holder = paste("Confidential", seq_len(n))
)
policies$claims <- rnbinom(n, 3, mu = policies$years * exp(0.5 + 0.08 * policies$power))
policies$cost <- round(policies$claims * rgamma(n, 4, 0.01), 2)
policies$claimed <- policies$claims > 1
policies$power[c(4, 9)] <- NA

frequency <- glm(claims ~ splines::ns(age, 3) + zone * fuel + power + offset(log(years)), poisson,
                 policies, na.action = na.exclude)
frequency$threshold <- 0.3
saveRDS(frequency, "fixtures/saved/frequency.rds", compress = "xz")

strip <- function(fit, ...) {
  fit[c("model", "data", "y", "fitted.values", "linear.predictors", "effects", ...)] <- NULL
  fit
}
severity <- glm(cost / claims ~ poly(age, 2) + band + scale(years), Gamma(power(1 / 3)), policies,
                weights = claims, subset = claims > 0, contrasts = list(band = "contr.sum"))
counts <- MASS::glm.nb(claims ~ young + since + splines::bs(age, 4), policies)
premium <- glm(cost ~ zone + age, statmod::tweedie(1.5, 0), policies, offset = log(years))
linear <- lm(cost ~ age + I(2 * age) + relevel(zone, "Nord"), policies, weights = years)
frameless <- lm(cost ~ power + zone, policies, model = FALSE, na.action = na.exclude)
centred <- glm(claims ~ I(age - mean(age)), quasipoisson, policies, model = FALSE)
stripped <- strip(glm(claimed ~ cut(age, c(-Inf, 30, 60, Inf)) + fuel, binomial("probit"), policies),
                  "residuals", "weights", "prior.weights")
above <- function(limit) {
  force(limit)
  lm(cost ~ I(age > limit), policies)
}
older <- above(50)
save(policies, severity, counts, premium, linear, frameless, centred, stripped, older,
     file = "fixtures/saved/fits.RData", compress = "xz")

# Fits that pyglmr refuses, whole or in part.
double <- function(x) 2 * x
own_link <- modifyList(make.link("logit"), list(name = "halved"))
disguised <- binomial()
disguised[c("linkfun", "linkinv", "mu.eta")] <- binomial("probit")[c("linkfun", "linkinv", "mu.eta")]
shuffled <- glm(claims ~ age, poisson, policies, model = FALSE)
shuffled$data$age <- rev(shuffled$data$age)
rowless <- strip(lm(cost ~ age, policies), "residuals")
rowless$qr$qr <- NULL
faults <- list(
  own_function = lm(cost ~ double(age), policies),
  own_link = glm(claimed ~ age, binomial(own_link), policies),
  disguised = glm(claimed ~ age, disguised, policies),
  own_contrasts = local({
    assign("contr.mine", contr.sum, globalenv())
    fit <- lm(cost ~ zone, policies, contrasts = list(zone = "contr.mine"))
    environment(fit$terms) <- environment(attr(fit$model, "terms")) <- globalenv()
    fit
  }),
  several = lm(cbind(cost, claims) ~ age, policies),
  multinomial = nnet::multinom(zone ~ age, policies, trace = FALSE),
  unlearned = lm(cost ~ I(age - mean(age)), policies),
  shuffled = shuffled, rowless = rowless
)
save(list = names(faults), envir = list2env(faults), file = "tests/models/saved/faults.RData",
     compress = "xz")
