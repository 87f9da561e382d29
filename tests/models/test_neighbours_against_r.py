"""The models next to glm, on seeded random problems: each script must migrate and verify whole."""

import shutil
import subprocess

import pytest
from typer.testing import CliRunner

from pyglmr.cli import app

pytestmark = pytest.mark.live

DRAW = """
draw <- function(seed) {
  set.seed(seed)
  n <- sample(50:120, 1)
  d <- data.frame(a = rnorm(n, 50, 10), b = runif(n), c = rexp(n), e = rbinom(n, 1, 0.4))
  d$g <- factor(sample(c("u", "v w", "x"), n, replace = TRUE))
  d$w <- rpois(n, 1) + 1
  d$y <- d$a / 10 + d$b + d$e + rnorm(n)
  d$z <- as.integer(d$y + rlogis(n) > 6)
  d$two <- factor(d$z, labels = c("yes", "no"))
  d$four <- cut(rank(d$y + rlogis(n)), 4, labels = c("A", "B", "C", "D"))
  d
}
"""
SCRIPTS = {
    "caret": """
        for (method in c("boot", "cv", "LGOCV", "none")) {
          plan <- trainControl(method, 3, classProbs = TRUE, savePredictions = "final")
          print(train(two ~ a + g, d, method = "glm", weights = w, trControl = plan))
          print(runif(1))
        }
        print(train(y ~ a + b + g, d, method = "lm", subset = c < 2, preProcess = "scale",
                    trControl = trainControl(index = createFolds(d$y[1:40], 2))))
        print(train(d[1:4], d$two, method = "glmStepAIC", trControl = trainControl("cv", 2)))
        print(train(y ~ a + b + c + g, d, method = "leapForward",
                    trControl = trainControl("repeatedcv", 2, 2, savePredictions = TRUE)))
    """,
    "nnet": """
        m <- multinom(four ~ a * e + g, d, weights = w, Hess = TRUE)
        small <- multinom(four ~ a, d, weights = w, trace = FALSE)
        print(summary(m))
        print(anova(small, m))
        print(predict(m, d))
        print(summary(multinom(z ~ a + b, d, decay = 0.01)))
        many <- d[rep(seq_len(nrow(d)), 45), ]
        many$a <- 100 * many$a + rnorm(nrow(many))
        print(multinom(four ~ a * g + c, many))
        d$a[2] <- NA
        print(predict(multinom(four ~ a, d, na.action = na.exclude)))
    """,
    "leaps": """
        f <- y ~ a + b + c + g + w + e + a:b + I(c^2) + b:e
        print(summary(regsubsets(f, d, nbest = 3, nvmax = 6)))
        print(summary(regsubsets(f, d, nvmax = NULL, weights = d$w)))
        print(summary(regsubsets(f, d, nvmax = 5, method = "forward")))
        print(summary(regsubsets(f, d, nvmax = 5, method = "backward", force.in = "c")))
        print(summary(regsubsets(f, d, nvmax = 4, force.in = 2:3, force.out = 1)))
    """,
    "bestglm": """
        for (criterion in c("AIC", "BIC", "BICg", "BICq")) {
          print(bestglm(d[c("a", "b", "c", "e", "w", "y")], IC = criterion))
          print(bestglm(d[c("a", "g", "e", "y")], IC = criterion))
          print(bestglm(d[c("a", "b", "e", "z")], family = binomial, IC = criterion))
        }
        folds <- list(Method = "HTF", K = 5, REP = 2)
        print(bestglm(data.frame(a = d$a, high = d$b > 0.5, c = d$c, y = d$y)))
        print(bestglm(d[c("a", "b", "c", "y")], IC = "CV", CVArgs = folds))
        print(bestglm(d[c("a", "b", "c", "y")], nvmax = 2, RequireFullEnumerationQ = TRUE))
        print(bestglm(d[c("a", "two", "b", "w")], family = poisson, weights = d$e + 1))
        print(bestglm(d[c("a", "b", "c")], family = Gamma(link = "log")))
    """,
    "logistf": """
        m <- logistf(z ~ a + g + e, d)
        summary(m)
        print(drop1(m))
        print(logistf(two ~ g + e, d))
        print(logistf(z ~ b + offset(e / 2), d, weights = w))
    """,
    "MASS": """
        print(boxcox(lm(exp(y / 4) ~ a + g, d), lambda = seq(-1, 1, 0.25)))
        print(boxcox(c ~ b, data = d, lambda = c(-0.02, 0, 0.01, 3), plotit = FALSE))
    """,
}


def require_package(name):
    """conda-forge lacks bestglm, so the recorded case is all that some machines can check."""
    asked = subprocess.run([shutil.which("Rscript"), "-e", f"find.package('{name}')"], check=False)
    if asked.returncode and name == "bestglm":
        pytest.skip("bestglm is not installed")


@pytest.mark.parametrize("package", SCRIPTS)
def test_random_problems_verify(package, tmp_path):
    require_package(package)
    script = tmp_path / "problems.R"
    loop = f"for (seed in 1:2) {{\n  d <- draw(seed)\n{SCRIPTS[package]}\n}}\n"
    script.write_text(f"library({package})\n{DRAW}{loop}")
    for command in ("migrate", "verify"):
        result = CliRunner().invoke(app, [command, str(script)])
        assert result.exit_code == 0, result.output
    assert "partial" not in result.output, result.output
