"""Each idiom against a running R, on random data, and the cases just outside its condition."""

import contextlib
import random
import re
import warnings

import numpy as np
import pytest

import pyglmr as r
from pyglmr.core.values import unpack
from pyglmr.migrate import migrate
from pyglmr.migrate.idioms.matching import Site
from pyglmr.migrate.idioms.table import CHANGES, VALUES
from pyglmr.migrate.inference.columns import COLUMN_FUNCTIONS
from pyglmr.migrate.library import mirrored
from pyglmr.migrate.rules.ownership import COPYING
from pyglmr.parity import Case, Verdict, verify

COLUMNS = {
    "n": "0 1 2 100000",
    "ngap": "0 1 NA 100000",
    "x": "0.5 -1 2 0",
    "xgap": "0.5 NA -1.5 3",
    "s": "a b",
    "sgap": "a b NA",
    "y": "0 1",
}
# By idiom, or nearly: R in which each <word> is drawn from CHOICES.
CASES = """
d[!duplicated(d), ]
e <- d[, <columns>]; e[!duplicated(e), ]
d[order(d$<column>), ]
d[order(d$<column>, decreasing = TRUE), ]
d[which(<test>), ]
d[<test>, ]
d[complete.cases(d), ]
summary(m <- lm(x ~ n + I(2 * n), d))$sigma; print(b <- coef(m)); b[[<i>]] * 2; b[[3]] > 0
m <- step(lm(x ~ n + y, d), trace = 0); d$x - fitted(m)
k <- caret::createDataPartition(d$s, p = 0.6, list = FALSE); d[k, ]; d[-k, ]
e <- data.frame(d, k = 1); e[<rows>, ]; e$k <- e$x - d$n; e
d[<whole>, ]; d[<whole>, <columns>]; v <- d$<column>[<whole>]; v; is.na(v); d$n[<whole>] + 1L
m <- lm(x ~ n, d); q <- predict(m, d); p <- rep("no", 12); p[q > 0.5] <- "yes"; p
m <- lm(x ~ <numbers>, d); q <- predict(m, d); p <- rep(0, nrow(d)); p[q > 0.5] <- 1; p; d[q > 0, ]
q <- fitted(lm(x ~ n, d)); for (i in 1:3) if (q[i] > 0.3) print(ifelse(i > 1, <number>, "a"))
names(d)[<one>] <- "k"; colnames(d)[<one>] <- "<column>"; colnames(d)[3] <- "z"; d
names(d)[names(d) == "<column>"] <- "k"; colnames(d)[colnames(d) == "y"] <- "z"; d; d$k
2 ^ d$<numbers>; 1.5 ^ (0:3); 0.2 / (1 - 0.2)
d[<rows>, ]
d[<rows>, <columns>]
v <- d[<rows>, <one>]; v; v == v[1]
k <- sample(nrow(d), <size>); d[k, ]; d[-k, ]; d$<column>[-k]; d$<column>[k]
k <- sort(sample(1:nrow(d), <size>)); d[k, ]; d[-k, ]
k <- sample(nrow(d), 5, replace = TRUE); d[k, ]; d[-k, ]
d[, "<column>"]
d[, <one>]
d[, <columns>]
d[<columns>]
d[, -<columns>]; d[, -<one>]
d[-<columns>]
sapply(d, function(v) sum(is.na(v)))
sapply(d, function(x) { length(unique(x)) })
t <- table(d$s, d$y); t[<i>, <i>]; t[<i>, <i>] * <number>; t[1, 1] / t[2, <i>]; t[2, 2] + TRUE
t <- table(d$s, d$y); k <- 1e5; t[1, 2] * k; t[1, 2] * 50000L * 50000L; (t[1, 1] > 0) * 100000
t <- table(d$s, d$y); t["a", "1"]; t[<i>, "0"]; sum(t[<i>, ]); sum(t[, <i>])
t <- table(d$s, d$y); t[1, 1] / sum(t[1:2, 1]); sum(t[2, c(2, 1)])
m <- lm(x ~ n + y, d); coef(summary(m))[<i>, 4] * 2; summary(m)$coefficients[1, <i>]
m <- lm(x ~ n, d); p <- rep(<item>, nrow(d)); p[m$fitted.values < 0.5] <- <item>; p
m <- lm(x ~ n, d); p <- rep("no", nrow(d)); p[fitted(m) > 0] <- "yes"; p; d$x - fitted(m)
m <- lm(x ~ n, d); d$p <- fitted(m); d$p; mean((predict(m) > 0.5) == d$y)
v <- numeric(4); for (i in 2:4) v[i] <- v[i - 1] + sqrt(i) * log(i + 1) + i %% 2; v; v[<i>] * 2
v <- rep(<item>, 3); w <- v; for (i in 1:3) v[i] <- <item>; v; w; v[3]
v <- <start>; w <- list(v); for (i in <turns>) v[i] <- <value>; v; w
v <- <start>; for (i in <turns>) v[[i]] <- <value>; v
v <- list(1, "a"); w <- v; for (i in 1:3) v[[i]] <- <value>; v[[<i>]]; w
v <- matrix(<item>, 2, 3); for (i in 1:2) for (j in 1:3) v[i, j] <- i / j; v; v[2, 3]
v <- matrix(0, 2, 2); w <- v; for (i in 1:2) v[i, ] <- c(i, <number>); v; w
v <- matrix(<item>, 2, 2); for (i in 1:2) v[i, 3 - i] <- <value>; v
e <- d; for (i in 1:3) e$<column>[i] <- <value>; e; d
e <- d; for (i in 1:3) { e$<column>[i] <- <value>; print(e[i, ]) }; d
d$f <- factor(d$s); e <- d; for (i in 2:nrow(d)) if (d$x[i] > 0) d$f[i] <- d$f[i - 1]; d; e
for (i in 2:nrow(d)) d$<numbers>[i] <- d$<same numbers>[i - 1] + mean(d$<numbers>); d
for (i in 1:3) { d$x[i] <- i; d$n[i] <- nrow(d[d$x > 1, ]) }; d
v <- d$x; w <- v; for (k in v) v[3] <- v[3] + k; v; w; d$x; e <- d; for (e in list(d)) w <- e$n[2]
f <- function(a) { for (i in 1:length(a)) if (is.na(a[i])) a[i] <- <value>; a }; f(d$<numbers>)
v <- d$xgap / 2; for (i in 1:nrow(d)) if (is.na(v[i]) || d$y[i] > 0) v[i] <- <value>; v; v > 0; d
e <- d; for (i in 1:3) e[i, "<column>"] <- <value>; e
for (i in 1:nrow(d)) if (i < 4) print(d$<column>[i])
d$<numbers>[is.na(d$<same numbers>)] <- <number>; d$<same numbers>
d$<numbers>[d$<same numbers> > <number>] <- <same number>; d
d$<numbers>[d$<same numbers> < <number>] <- <same number>; d
d$xgap[is.na(d$xgap)] <- mean(d$<numbers>, na.rm = TRUE); d$xgap[d$xgap > 1] <- 1; d$xgap > 0
d$n <- d$n / 2; d$n[d$n > <number>] <- <same number>; d$n[d$n < 0.5] <- 0.5; d$n[<test>] <- 7; d
v <- as.numeric(d$x); w <- d$x; m <- lm(x ~ n, d); d$x[<test>] <- 9; v; w; m$model$x; d$x
d$<column>[<test>] <- <item>; d
d$sgap[<test>] <- "z"; d$ngap[<test>] <- 0.5; d
d$xgap <- d$xgap / 2; d$xgap[is.na(d$xgap)] <- <number>; d$xgap
d[, "new"] <- <item>; d
d[order(-d$<numbers>), ]; d[<one>, ]; d[<columns>, ]; d[-<columns>, ]; d[-<one>, ]; d[13, ]
d[<whole>, "<column>"]; d[<whole>, c("s", "xgap")]; d$<column>[<one>]; d[<one>, "<column>"]
k <- c("y", "<column>"); d[, k]; d[k]; d[, !(names(d) %in% k)]; d[!names(d) %in% c("n", "z")]$x
d$<column>[which.max(d$<numbers>)]; d[which.min(d$<numbers>), ]; d$s[3] == "a"; d$n[4] * 50000L
k <- sample(12, 5); d[k, ]; d[-k, ]; d$k <- 12:1; d$j <- rep(c("a", "b"), each = 6); d$i <- 1:2; d
v <- d$<column>; v[<whole>]; v <- d$x * 2; v[<whole>]; v <- seq(0.1, 1.2, 0.1); v[<whole>] > 1
b <- coef(<fit>); <b>; <b> <op> <b>; <number> <op> <b>; exp(<b>) / (1 + exp(<b>)); -<b> <op> 2
b <- coef(<fit>); u <- <b>; w <- <b>; u <op> w; u > w; u > 0 & w < 1; c(u, w); paste(u); -u; u / 0
b <- coef(<fit>); v <- <b> + <b> * <along>; v; exp(v) / (1 + exp(v)); v > 0; 1 - v; v / <b>
b <- coef(<fit>); unname(<b>) <op> 2; as.numeric(<b> + 1) * 2; b[["n"]]; b[-1]; b[2:3]; b[c(3, 1)]
b <- coef(<fit>); b[9]; b["s"]; b["z"]; as.numeric(b)[2] * 2; exp(b)[2]; b[[2]] / b[[3]]
b <- coef(<fit>); if (b[1] > 0 || b[2] > 0) 1 else 2; sapply(1:2, function(i) b[i] * 2)
s <- coef(summary(<fit>)); s[, <i>]; s[, "Estimate"] / s[, 2]; s[2, ]; s["n", ]; s["n", <i>] < 1
m <- <fit>; s <- sqrt(diag(vcov(m))); coef(m) / s; coef(m) + qnorm(0.975) * s; s[2]; vcov(m)[1, ]
k <- confint.default(<fit>); k[2, 1] < 0; k["n", "2.5 %"]; exp(k)[2, ]; k[, 1]; k[3, 2] * 2
m <- <fit>; p <- fitted(m); p[<one>]; p[<rows>]; p[p > 0.5]; p - d$y[1]; hatvalues(m) > 1
m <- lm(x ~ n + I(y^2) + s, d, weights = y + 1); d$y - fitted(m); d$p <- c(fitted(m)); d
e <- d[, 1:3]; row.names(e) <- 12:1; e$p <- fitted(lm(x ~ n, d)); e
m <- <fit>; deviance(m) / summary(m)$sigma; sum(resid(m)^2) / (nrow(d) - 2); 1 / sd(d$<numbers>)
a <- anova(lm(x ~ n, d), lm(x ~ n + y, d)); a$RSS; a$Pr; a$Df[1]; a[2, "Pr(>F)"]; a$F; a$RSS[2] / 2
u <- c(1, 3, 2, 5); w <- c(2, 1, 4, 4); m <- lm(u ~ w); u - fitted(m); (u - mean(u))^2 / var(u)
p <- ifelse(predict(<fit>, d) > 0.5, "a", "b"); d$f <- factor(d$<column>); p == d$f; d$f != d$s
p <- rep(c("a", "b"), 6); f <- factor(d$s); p == f; f != p; p == d$sgap; (1:12) * d$<numbers>
d$<numbers> <op> d$<numbers>; d$y * d$y + d$y; (d$x - mean(d$<numbers>)) / sd(d$x); sqrt(d$x^2) > 1
o <- optim(c(0, 0), function(b) sum((d$x - b[1] - b[2] * d$y)^2)); round(o$par[2], 2) * 2
e <- expand.grid(a = 1:2, b = c("u", "v")); e$k <- c(3, 1, 2, 5); e$k[e$b == "u"]; e$a * e$k
e <- d[d$x > 0 | d$y > 0, ]; k <- sample(nrow(e), 0.7 * nrow(e)); e[k, ]; e[-k, ]; d[sample(12), ]
k <- sample(2, nrow(d), TRUE); d[k == 1, ]; k <- sample(rep(1:3, length.out = nrow(d))); d[k != 2, ]
k <- sample(12, 4); v <- d$<column>; v[k]; predict(lm(x ~ n, d), d)[k]
for (v in c("<column>", "y")) { print(d[[v]]); print(d[, v] == 1) }; names(d)[<one>]; colnames(d)[2]
d[, ncol(d)]; d[, -ncol(d)]; d[, 2:ncol(d)]; d[, sapply(d, is.numeric)]; d[sapply(d, is.numeric)]
e <- as.data.frame(coef(summary(<fit>))); e[, <i>]; coef(summary(lm(x ~ n + y, d)))[-1, <i>]
e <- as.data.frame(coef(summary(<fit>))); e$k <- rownames(e); e[e$`Pr(>|t|)` < 0.7, ]; e$Pr > 0.5
k <- mtcars$am < 1; e <- mtcars[!k, ]; e$k <- 1:13; e; w <- mtcars$wt; w <- w[k]; rep(2, 19) * w
e <- mtcars[mtcars$cyl > 4, ]; p <- rep(0, 21); p[predict(lm(wt ~ hp, e, am > 0), e) > 3] <- 1; p
k <- 2:6; d[k, ]; d[-k, ]; d$<column>[k]; d$<column>[<rows>]; d$<column>[<columns>]
f <- function(u, w) (u - w)^2; do.call(f, list(d$<numbers>, d$n)); do.call(f, list(50000L, 1L))
e <- d[, c("xgap", "n")]; e <- (e - e) / e; e$k <- 1; e$xg
b <- c(n = <number>, k = 0); b["n"] <op> b[2]; b["z"]; b[3]; b[["k"]]; b["n"] * d$<numbers>
b <- c(0.5, <number>); names(b) <- c("n", "k"); exp(b["k"]) <op> b[1]; b[1] <- 7; b["n"] / b["k"]
m <- lm(x ~ log(n + 1), d); d$y - fitted(m); resid(m) * d$<numbers>; d$p <- fitted(m); d
d$<numbers> > mean(d$<numbers>); d$k <- d$<numbers> < quantile(d$n, 0.3); d$k; d$x > median(d$x)
t <- matrix(c(3, 0, 0, <number>), 2); t[1, 1] / t[1, 2]; u <- as.table(t); u[2, 1] / u[1, 2]; u[4]
t <- prop.table(table(d$s, d$y), 1); t[1, 2] / t[2, <i>]; xtabs(n ~ s + y, d)[1, 2] * 2; t * 100
t <- table(d$s, d$y); addmargins(t)[3, 3] + 1; (t[1, 1] - t[1, 1]) / (t[1, 2] / t[2, 1] * 0)
k <- caret::confusionMatrix(factor(d$y), factor(d$n %% 2)); k$overall["Kappa"]
k <- caret::confusionMatrix(table(d$y, d$n %% 2)); v <- as.numeric(k$table); v[4] / v[2]
e <- cbind(d, predict(lm(y ~ ngap, d), d, se.fit = TRUE)); e$fit - 1.96 * e$se.fit
v <- sqrt(d$xgap); v * 2; 1 - v; 2 / v; v^2; exp(v) / (1 + exp(v)); d$v <- v; d[d$y > 0, ]$v + 1
d$k <- paste0("a", d$<column>); d$j <- pmin(d$<numbers>, 1); d$i <- rank(d$x); d; d$j * 2
f <- function(a) a * 2; f(d$x); f <- function(a) a + a; f(d$y > 0); 1 - tapply(d$xgap, d$s, mean)
v <- <rows>; v; v / 2; sum(<rows>); c(1, <rows>); paste(c(<rows>, 99999:100000))
""".strip().split("\n")
CHOICES = {
    "column": list(COLUMNS),
    "numbers": ["n", "ngap", "x", "xgap"],
    "columns": ["c(2:4)", "c(6, 1)", "(1:2)", "c(2, 4, 6)"],
    "one": ["1", "2", "4", "6"],
    "rows": ["1:3", "2:12", "5:6", "4:2", "11:14", "3:3"],
    "test": [
        *("d$xgap > 0", "d$sgap == 'a'", "d$ngap != 1", "!is.na(d$xgap)", "d$n > 1e6"),
        *("is.na(d$sgap) | d$y == 1", "d$x > 0 & d$sgap == 'b'", "c(TRUE, FALSE)"),
    ],
    "whole": ["d$x > 0", "d$s == 'a' & d$n < 2", "factor(d$s) != 'b'", "d$y == 1 | d$xgap > 0"],
    "size": ["0.7 * nrow(d)", "floor(nrow(d) / 2)", "3", "1", "nrow(d) / 20"],
    "i": ["1", "2"],
    "number": ["0", "0.5", "100000", "2"],
    "item": ["0", "1.5", "2L", "TRUE", "'a'", "NA", "NaN"],
    "start": ["NULL", "c()", "numeric(2)", "rep(NA, 3)", "character(3)", "1:3", "c(a = 1)", "d$x"],
    "fit": [
        *("lm(x ~ n + y, d)", "lm(x ~ n + I(2 * n) + y, d)", "lm(x ~ n + s, d)"),
        *("lm(x ~ n + xgap, d)", "lm(y ~ n + I(x^2), d, weights = y + 1)", "lm(x ~ n * y, d)"),
    ],
    "b": ["b[1]", "b[2]", "b[3]", "b['n']", "b['(Intercept)']"],
    "op": list("+-*/"),
    "along": ["d$x", "d$xgap", "c(1, 2)", "3", "d$x[d$x > 9]", "c(k = 1)", "seq(0, 1, 0.5)"],
    "turns": ["1:3", "c(1, 4)", "3:1", "seq_len(2)"],
    "value": ["i", "i / 2", "paste0('a', i)", "NA", "i > 1", "c(k = 2)", "0 / 0"],
}


def write_table(path, draw):
    columns = [draw.sample(values.split() * 12, 12) for values in COLUMNS.values()]
    for column, values in zip(columns, COLUMNS.values(), strict=True):
        column[: len(values.split())] = values.split()
    rows = list(zip(*columns, strict=True))
    rows[-2:] = rows[1:3]
    path.write_text("\n".join(map(",".join, [COLUMNS, *rows])) + "\n")


def fill(case, draw):
    drawn = {}

    def choose(found):
        if not found[1]:
            drawn[found[2]] = draw.choice(CHOICES[found[2]])
        return drawn[found[2]]

    return re.sub(r"<(same )?(\w+)>", choose, case)


@pytest.mark.live
def test_each_idiom_means_what_r_means(tmp_path, monkeypatch):
    used, find = set(), Site.find
    monkeypatch.setattr(Site, "find", lambda *given: (one := find(*given), used.add(one))[0])
    for seed in range(2):
        draw = random.Random(seed)
        write_table(tmp_path / "d.csv", draw)
        cases = [fill(case, draw) for case in CASES for _ in range(3)]
        text = "\n\n".join(f'd <- read.csv("d.csv"); {case}' for case in cases)
        (script := tmp_path / "idioms.R").write_text(f"set.seed({seed})\n\n{text}\n")
        assert migrate(script).gaps == []
        comparison = verify(Case(script), live=True)
        assert [one.cell.code for one in comparison.outcomes if one.verdict.fails] == []
        assert comparison.counts[Verdict.IDENTICAL] > len(CASES)
    assert [(one.r, one.python) for one in VALUES + CHANGES if one not in used] == []


@pytest.fixture
def code_of(migrated, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(tmp_path / "d.csv", random.Random(0))

    def translate(text):
        lines = migrated(f'd <- read.csv("d.csv")\n{text}').code.split("\n")
        return "\n".join(line for line in lines if line and not line.startswith("#"))

    return translate


@pytest.mark.parametrize(
    ("text", "python"),
    [
        (
            "m <- lm(y ~ x, d); p <- rep(1, nrow(d)); p[m$fitted.values < 0.5] <- 0",
            "p[m.fitted_values < 0.5] = 0",
        ),
        (
            "CM <- table(d$s, d$y); CM[1, 1] / sum(CM[1:2, 1])",
            "r.show(CM.iloc[0, 0] / CM.iloc[[0, 1], 0].sum())",
        ),
        ("sapply(d, function(x) sum(is.na(x)))", "r.show(d.isna().sum())"),
        ("d <- d[!duplicated(d), ]", "d = d.drop_duplicates()"),
        ("summary(m <- lm(y ~ x, d))", 'm = r.lm("y ~ x", d)\nr.show(r.summary(m))'),
        ("chisq.test(d$s, d$y)", 'r.show(r.chisq_test(d["s"], d["y"]))'),
        ("f <- function(e) chisq.test(e$s, e$y)", 'r.chisq_test(r.field(e, "s"), r.field(e, "y"))'),
        # The rows of this frame would have names in R, and none in pandas.
        ("e <- d[1:3, ]; as.matrix(e)", "r.rows(d, range(1, 4))"),
        ("e <- d[1:30, ]", "r.rows(d, range(1, 31))"),
        ("range <- 1; for (i in 1:3) print(i / 2)", "r.from_to(1, 3)"),
        ("math <- 1; for (i in 1:3) print(sqrt(i))", "r.sqrt(i)"),
    ],
)
def test_what_is_written(code_of, text, python):
    assert python in code_of(text)


def test_a_frame_is_copied_only_where_two_names_may_share_it(code_of):
    changes = "d$a <- 1; f(); m <- lm(y ~ x, d); d$b <- 2; d <- na.omit(d); d$c <- 3"
    assert "copy" not in code_of(f"f <- function() nrow(d); {changes}")
    assert code_of("f <- function() d; e <- f(); d$a <- 1; d$b <- 2").count("copy") == 1


@pytest.mark.parametrize(
    ("text", "change", "complaint"),
    [
        ("d[1:12, ]", lambda d: d.iloc[:11], "12 rows or more.* now has 11"),
        ("d[d$x > 0, ]", lambda d: d.assign(x=d["xgap"]), "'x' had no NA"),
        ("d$y * d$y", lambda d: d.assign(y=d["n"]), "'y' had no integer beyond 46340"),
        ("d[, 5:7]", lambda d: d.iloc[:, :6], "7 columns or more.* now has 6"),
        ("d$p <- fitted(lm(y ~ x, d))", lambda d: d.assign(x=d["xgap"]), "'x' had no NA.* row 2"),
        ("sapply(d, function(x) sum(is.na(x)))", lambda d: d.assign(x=np.inf), "'x'.* NaN or Inf"),
    ],
)
def test_what_an_idiom_takes_from_a_file_is_checked(code_of, text, change, complaint):
    code = code_of(text)
    exec(code, {})
    r.write_csv(change(r.read_csv("d.csv")), "d.csv", row_names=False)
    with pytest.raises(r.Unsupported, match=complaint):
        exec(code, {})


OTHER_ARGUMENTS = {
    **dict.fromkeys(["pmin", "pmax", "na_if", "coalesce", "replace_na", "ntile", "str_pad"], (2,)),
    **dict.fromkeys(["between", "substring", "str_sub"], (1, 2)),
    **dict.fromkeys(["str_replace", "str_replace_all"], ("1", "b")),
    **dict.fromkeys(["startsWith", "endsWith", "str_count", "str_detect", "str_extract"], ("1",)),
    **dict.fromkeys(["str_remove", "str_remove_all", "paste", "paste0", "str_c"], ("1",)),
}


@pytest.mark.parametrize("name", " ".join(COLUMN_FUNCTIONS.values()).split())
def test_what_is_taken_to_give_a_column_keeps_its_labels(name):
    d = r.data_frame(x=[1.5, r.NA, 3], s=["1", "b", r.NA], t=r.as_date(["2020-01-02"] * 3))
    d.index, results = [7, 3, 9], []
    for _, column in d.items():
        with (
            contextlib.suppress(r.PyglmrError, r.Unsupported),
            warnings.catch_warnings(action="ignore"),
        ):
            results.append(mirrored()[name].function(column, *OTHER_ARGUMENTS.get(name, ())))
    assert results
    assert all(one.index.equals(d.index) and one.name is not None for one in results)


def test_the_result_of_a_gap_is_indexed_as_whoever_fills_it_would(code_of):
    code = code_of(
        "e <- d; e$k <- unknown(1); e$y <- factor(e$y); f <- forest(d); f$votes;"
        " m <- glm(y ~ x, unknown(), d); m$deviance"
    )
    assert 'e["y"] = r.factor(e["y"])' in code
    assert 'f["votes"]' in code
    assert 'r.field(m, "deviance")' in code


def test_a_coefficient_that_is_gone_stops_the_twin(code_of):
    code = code_of('coef(lm(x ~ s, d))["sb"]')
    exec(code, {})
    d = r.read_csv("d.csv")
    r.write_csv(d.assign(s=r.toupper(d["s"])), "d.csv", row_names=False)
    with pytest.raises(KeyError, match="sb"):
        exec(code, {})


def arrays_of(value):
    if r.is_data_frame(value):
        return [array for _, column in value.items() for array in arrays_of(column)]
    held = getattr(value, "array", value)
    masked = [getattr(held, name) for name in ("_data", "_mask") if hasattr(held, "_mask")]
    return masked or [unpack(value).data]


@pytest.mark.parametrize("name", sorted(COPYING))
def test_what_is_taken_to_copy_shares_no_memory(name):
    vectors = [r.c(1, 2), r.c(1, r.NA), r.as_integer(r.c(1, r.NA)), r.c(True, r.NA), r.c(a=1, b=2)]
    vectors += [r.c("a", "b"), r.data_frame(x=[1, r.NA])["x"], np.ones(1), r.data_frame(x=[1, 2])]
    results = 0
    for x in vectors:
        for arguments in [(x,), (x, 1), (1, x), (2, x, x), ("list", x)]:
            if name == "+" and len(arguments) == 1:
                continue
            try:
                with warnings.catch_warnings(action="ignore"):
                    result = mirrored()[name].function(*arguments)
            except (r.PyglmrError, r.Unsupported, TypeError, ValueError):
                continue
            results += 1
            ours = [] if isinstance(result, r.List) else arrays_of(result)
            assert not any(np.shares_memory(a, b) for a in ours for b in arrays_of(x)), arguments
    assert results
