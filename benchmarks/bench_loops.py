"""Migrated loops beside R running the originals. Each must take at most three times R's time."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Job, in_r
from pyglmr.migrate import migrate

# Each loop has its usual size `n`, and leaves a `result`.
LOOPS = {
    "fill a vector": (
        100_000,
        "x <- numeric(n); for (i in 1:n) x[i] <- i * 2; result <- sum(x)",
    ),
    "fill a vector with text": (
        20_000,
        'x <- character(n); for (i in 1:n) x[i] <- paste0("id", i); result <- sum(nchar(x))',
    ),
    "fill a column": (
        5_000,
        """d <- data.frame(age = (1:n) %% 90, g = "a")
        for (i in 1:nrow(d)) if (d$age[i] > 60) d$g[i] <- "old" else d$g[i] <- "young"
        result <- sum(d$g == "old")""",
    ),
    "arithmetic on single numbers": (
        300_000,
        """result <- 0
        for (i in 1:n) {
          z <- sqrt(i) * 2 + i %% 7
          if (z > 10 && i != 5) result <- result + log(z)
        }""",
    ),
    "an autoregressive series": (
        50_000,
        """set.seed(1); x <- numeric(n)
        for (t in 2:n) x[t] <- 0.8 * x[t - 1] + rnorm(1)
        result <- sd(x)""",
    ),
    "grow a vector from NULL": (
        20_000,
        """set.seed(2); p <- runif(n); guess <- NULL
        for (i in 1:n) guess[i] <- ifelse(p[i] >= 0.5, 1, 0)
        result <- mean(guess)""",
    ),
    "collect with c()": (
        10_000,
        "x <- c(); for (i in 1:n) x <- c(x, i / 3); result <- sum(x)",
    ),
    "bootstrap a mean": (
        2_000,
        """set.seed(3); x <- rexp(200); means <- rep(NA, n)
        for (b in 1:n) means[b] <- mean(sample(x, replace = TRUE))
        result <- sd(means)""",
    ),
    "concordant pairs, in a matrix": (
        300,
        """set.seed(4); ones <- runif(n); zeros <- runif(n); pairs <- matrix(0, n, n)
        for (i in 1:n) for (j in 1:n) if (ones[i] > zeros[j]) pairs[i, j] <- 1
        result <- mean(pairs)""",
    ),
    "try each threshold": (
        1_000,
        """set.seed(5); p <- runif(2000); y <- rbinom(2000, 1, p)
        cuts <- seq(0, 1, length.out = n); accuracy <- numeric(length(cuts))
        for (k in seq_along(cuts)) accuracy[k] <- mean((p > cuts[k]) == y)
        result <- max(accuracy)""",
    ),
    "Metropolis": (
        20_000,
        """set.seed(6); chain <- numeric(n); now <- 0
        for (i in 1:n) {
          step <- rnorm(1, now, 1)
          if (runif(1) < exp((now^2 - step^2) / 2)) now <- step
          chain[i] <- now
        }
        result <- var(chain)""",
    ),
    "impute in a function": (
        20_000,
        """impute <- function(age, class) {
          out <- age
          for (i in 1:length(age)) if (is.na(age[i])) out[i] <- if (class[i] == 1) 37 else 24
          out
        }
        set.seed(7); d <- data.frame(age = runif(n, 1, 80), class = rbinom(n, 2, 0.5))
        d$age[d$age > 60] <- NA
        result <- mean(impute(d$age, d$class))""",
    ),
    "simulate claims": (
        20_000,
        """set.seed(8); cost <- numeric(n)
        for (i in 1:n) {
          claims <- rpois(1, 0.8)
          while (claims > 0) { cost[i] <- cost[i] + rexp(1, 0.01); claims <- claims - 1 }
        }
        result <- mean(cost)""",
    ),
    "fill a list, then sum it": (
        20_000,
        """kept <- list(); for (i in 1:n) kept[[i]] <- i / 2
        result <- 0; for (i in 1:n) result <- result + kept[[i]]""",
    ),
    "read a frame's cells": (
        2_000,
        """set.seed(9); d <- data.frame(p = runif(n), y = rbinom(n, 1, 0.4), g = "a"); result <- 0
        for (i in 1:nrow(d)) if (d[i, "p"] > 0.5 & d[i, 2] == 1) result <- result + 1""",
    ),
    "recode a column of text": (
        2_000,
        """set.seed(10); d <- data.frame(sex = sample(c("F", "M"), n, TRUE), x = runif(n))
        d$code <- NA
        for (i in 1:nrow(d)) if (d$sex[i] == "F") d$code[i] <- 1 else d$code[i] <- 0
        result <- mean(d$code)""",
    ),
    "stack rows with rbind": (
        300,
        """rows <- data.frame()
        for (i in 1:n) rows <- rbind(rows, data.frame(cut = i / n, name = paste("m", i)))
        result <- sum(rows$cut)""",
    ),
    "a confusion table for each threshold": (
        200,
        """set.seed(11); p <- runif(1000); y <- rbinom(1000, 1, p); rates <- matrix(NA, n, 2)
        for (k in 1:n) {
          CM <- table(y, guess = ifelse(p > 0.1 + 0.8 * k / n, 1, 0))
          rates[k, ] <- c(CM[1, 1] / sum(CM[1, ]), CM[2, 2] / sum(CM[2, ]))
        }
        result <- mean(rates)""",
    ),
    "gradient descent": (
        2_000,
        """set.seed(12); X <- cbind(1, matrix(rnorm(600), 200)); y <- rbinom(200, 1, 0.5)
        theta <- rep(0, 4)
        for (i in 1:n) {
          h <- 1 / (1 + exp(-X %*% theta))
          theta <- theta - 0.01 * t(X) %*% (h - y) / length(y)
        }
        result <- sum(theta)""",
    ),
    "leave one row out": (
        100,
        """set.seed(13); d <- data.frame(x = rnorm(100), y = rbinom(100, 1, 0.5)); p <- numeric(n)
        for (i in 1:n) {
          k <- i %% 100 + 1
          m <- glm(y ~ x, binomial, d[-k, ])
          p[i] <- predict(m, d[k, ], type = "response")
        }
        result <- mean(p)""",
    ),
    "summarise each group": (
        200,
        """set.seed(14); d <- data.frame(g = sample(n, 5000, TRUE), x = runif(5000)); means <- c()
        for (g in unique(d$g)) { part <- d[d$g == g, ]; means <- append(means, mean(part$x)) }
        result <- mean(means)""",
    ),
    "sapply over positions": (
        20_000,
        """set.seed(15); x <- runif(n)
        result <- sum(sapply(2:n, function(i) max(x[i], x[i - 1]) - abs(x[i] - 0.5)))""",
    ),
}


def translate(script: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "loop.R")).write_text(script, encoding="utf-8")
        return migrate(path).code


def make_job(name: str, size: int, loop: str) -> Job:
    script = f"n <- {size}\n{loop}"
    twin = compile(translate(script), "twin", "exec")
    return Job(f"{name}, n = {size:,}", lambda: exec(twin, {}), {"R": in_r(script)}, goal=1 / 3)


def jobs() -> Iterator[Job]:
    for name, (size, loop) in LOOPS.items():
        yield make_job(name, size, loop)
    # Ten times the work must take ten times as long.
    for name in ("fill a vector", "fill a column", "grow a vector from NULL"):
        size, loop = LOOPS[name]
        yield make_job(name, 10 * size, loop)
