"""Stepwise searches, cross-validation and resampling, beside R."""

import contextlib
import io

import numpy as np
import pandas as pd

import pyglmr as r
from benchmarks.harness import Job, in_r


def simulated(rows, numbers, factors, family, seed=1):
    """Half of the columns have no effect."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(numbers, rows)) + 0.5 * rng.normal(size=rows)
    codes = rng.integers(5, size=(factors, rows))
    eta = rng.normal(0, 0.2, numbers // 2) @ x[: numbers // 2]
    eta += sum(rng.normal(0, 0.15, 5)[column] for column in codes[: factors // 2])
    responses = {
        "binomial": lambda: rng.random(rows) < 1 / (1 + np.exp(-eta)),
        "poisson": lambda: rng.poisson(np.exp(eta)),
        "gaussian": lambda: rng.normal(eta),
    }
    columns = {f"x{j}": column for j, column in enumerate(x)}
    columns |= {f"f{j}": pd.Categorical.from_codes(c, list("abcde")) for j, c in enumerate(codes)}
    return pd.DataFrame(columns | {"y": responses[family]().astype(float)})


def quietly(run):
    with contextlib.redirect_stdout(io.StringIO()):
        return run()


def search(name, d, model, r_model, scope=None, direction="backward", trace=0, goal=1):
    arguments = f"scope = {scope}, " * bool(scope) + f"direction = '{direction}', trace = {trace}"
    peer = in_r(
        f"capture.output(MASS::stepAIC(m, {arguments}))", f"m <- suppressWarnings({r_model})", d=d
    )
    return Job(
        name,
        lambda: quietly(lambda: r.step_aic(model, scope, direction=direction, trace=trace)),
        {"R": peer},
        goal,
    )


def searches(spam):
    full, in_r_too = r.glm("y ~ .", "binomial", spam), "glm(y ~ ., binomial, d)"
    yield search("stepAIC, spam", spam, full, in_r_too, goal=100)
    yield search("stepAIC, spam, with its trace", spam, full, in_r_too, trace=1, goal=20)
    d = simulated(10_000, 4, 12, "poisson")
    model = r.glm("y ~ .", "poisson", d)
    yield search("stepAIC, 12 factors, 10,000 rows", d, model, "glm(y ~ ., poisson, d)")
    d = simulated(5000, 40, 0, "binomial")
    model, scope = r.glm("y ~ 1", "binomial", d), "~" + " + ".join(d.columns[:-1])
    yield search(
        "stepAIC forward, 5000 x 40", d, model, "glm(y ~ 1, binomial, d)", scope, "forward"
    )
    model, r_model = r.glm("y ~ .", r.binomial("probit"), d), "glm(y ~ ., binomial('probit'), d)"
    yield search("stepAIC, probit, 5000 x 40", d, model, r_model)
    d = simulated(3000, 8, 3, "binomial")
    model = r.glm("y ~ .", "binomial", d)
    yield search("stepAIC, 55 interactions, 3000 rows", d, model, in_r_too, "~ .^2", "both")
    d = simulated(5000, 60, 0, "gaussian")
    yield search("stepAIC, lm, 5000 x 60", d, r.lm("y ~ .", d), "lm(y ~ ., d)", None, "both")
    d = simulated(200, 8, 1, "binomial")
    model = r.glm("y ~ .", "binomial", d)
    yield search("stepAIC, 200 rows, with its trace", d, model, in_r_too, None, "both", 1)


def splits_with_refits(spam):
    """The loop as a user writes it."""
    errors = []
    for i in range(1, 101):
        r.set_seed(1423 + i, sample_kind="Rounding")
        rows = r.sample(len(spam), 3067)
        train, test = spam.iloc[rows - 1], r.drop_rows(spam, rows)
        first = r.glm("y ~ .", "binomial", train)
        second = r.glm("y ~ .", "binomial", train[r.cooks_distance(first) <= 4 / first.df_residual])
        for model in (first, second):
            wrong = (r.predict(model, test, type="response") > 0.5) != test["y"]
            errors.append(wrong.mean())
    r.rngkind(sample_kind="Rejection")
    return errors


SPLITS_IN_R = """
for (i in 1:100) {
  set.seed(1423 + i, sample.kind = "Rounding")
  rows <- sample(nrow(d), 3067)
  train <- d[rows, ]
  test <- d[-rows, ]
  first <- glm(y ~ ., binomial, train)
  second <- glm(y ~ ., binomial, train[cooks.distance(first) <= 4 / first$df.residual, ])
  for (m in list(first, second)) mean((predict(m, test, type = "response") > 0.5) != test$y)
}
RNGkind(sample.kind = "Rejection")
"""


def resampling(spam):
    logistic = "m <- suppressWarnings(glm(y ~ ., binomial, d))"
    d = simulated(400, 2, 1, "binomial")
    small, full = r.glm("y ~ .", "binomial", d), r.glm("y ~ .", "binomial", spam)
    peer = in_r("boot::cv.glm(d, m)", logistic, d=d)
    yield Job("cv.glm, leave-one-out, 400 rows", lambda: r.cv_glm(d, small), {"R": peer}, 50)
    peer = in_r("boot::cv.glm(d, m, K = 10)", logistic, d=spam)
    yield Job("cv.glm, 10 folds, spam", lambda: r.cv_glm(spam, full, K=10), {"R": peer}, 8)
    peer = in_r(SPLITS_IN_R, d=spam)
    yield Job("100 splits with Cook refits", lambda: splits_with_refits(spam), {"R": peer}, 8)

    def slopes(data, rows):
        return r.glm("y ~ .", "binomial", data.iloc[rows - 1]).coefficients

    statistic = "slopes <- function(data, rows) coef(glm(y ~ ., binomial, data[rows, ]))"
    peer = in_r("boot::boot(d, slopes, 200)", statistic, d=d)
    yield Job("boot, 200 fits of 400 rows", lambda: r.boot(d, slopes, 200), {"R": peer})
    x = np.random.default_rng(1).gamma(2, size=200)
    replicates = r.boot(x, lambda x, rows: x[rows - 1].mean(), 2000)
    peer = in_r("boot::boot.ci(b)", "b <- boot::boot(c(x), function(x, i) mean(x[i]), 2000)", x=x)
    yield Job("boot.ci, 2000 resamples", lambda: r.boot_ci(replicates), {"R": peer})


def jobs():
    spam = r.data("spam")
    spam = spam.rename(columns={spam.columns[-1]: "y"})
    yield from searches(spam)
    yield from resampling(spam)
