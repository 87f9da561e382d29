"""Seeded random glm problems, each as Python arguments and as R code."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

import pyglmr as r

LINKS = {
    "binomial": ["logit", "logit", "probit", "cloglog", "cauchit", "log"],
    "poisson": ["log", "log", "sqrt", "identity"],
    "gaussian": ["identity", "identity", "log", "inverse"],
    "Gamma": ["inverse", "log", "identity"],
    "inverse.gaussian": ["1/mu^2", "inverse", "log", "identity"],
    "quasibinomial": ["logit", "probit"],
    "quasipoisson": ["log", "sqrt"],
}
TERMS = [
    *("x", "z", "u", "a", "b", "o", "l", "ch", "a * b", "a * x", "a:x", "b / z", "x:z", "l:b"),
    *("poly(x, 2)", "I(z^2)", "log(u)", "scale(z)", "(x + z + b)^2", "factor(k)", "b %in% a"),
    *("splines::ns(u, 3)", "splines::bs(x, df = 4)", "cut(u, c(0, 1, 2, 9))", "I(x > 0)"),
    *("twice", "x + z + total", "relevel(a, 'q')", "`é t`"),
]
# From this seed on, a problem has a calendar year, which the intercept almost explains.
DATED = 1_000_000
YEAR_TERMS = ["year", "year", "year + I(year^2)", "year * b", "year * x"]


def seeds(count):
    """A quarter of them are dated."""
    return [*range(count - count // 4), *range(DATED, DATED + count // 4)]


@dataclass
class RandomProblem:
    seed: int
    data: pd.DataFrame
    formula: str
    family: str
    link: str
    # R code for `weights`, `offset` and `subset`, which Python takes as strings too.
    arguments: dict = field(default_factory=dict)
    contrasts: dict = field(default_factory=dict)
    na_action: str = "na.omit"

    def fit(self):
        family = getattr(r, self.family.replace(".", "_"))(self.link)
        options = {"contrasts": self.contrasts or None, "na_action": self.na_action}
        return r.glm(self.formula, family, self.data, **self.arguments, **options)

    def r_data(self):
        """R code for the frame."""
        columns = ", ".join(f"`{name}` = {r_vector(x)}" for name, x in self.data.items())
        return f"data.frame({columns}, check.names = FALSE)"

    def r_call(self):
        """R code for the fit, on the frame `d`."""
        more = [f"{name} = {code}" for name, code in self.arguments.items()]
        more += [f'contrasts = list({name} = "{kind}")' for name, kind in self.contrasts.items()]
        family = f'{self.family}("{self.link}")'
        return f"glm({', '.join([self.formula, family, 'd', *more])}, na.action = {self.na_action})"


def r_vector(column):
    def item(value):
        if value is pd.NA or value != value:
            return "NA"
        if isinstance(value, bool | np.bool_):
            return str(value).upper()
        return f'"{value}"' if isinstance(value, str) else float(value).hex()

    items = f"c({', '.join(map(item, column))})"
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return items
    levels, ordered = r_vector(column.cat.categories), item(column.cat.ordered)
    return f"factor({items}, levels = {levels}, ordered = {ordered})"


def _predictors(rng, n):
    def levels(labels, **options):
        return pd.Categorical(rng.choice(labels, n), labels, **options)

    x, z = rng.normal(size=(2, n)).round(3)
    columns = {
        "x": x,
        "z": z,
        "u": rng.uniform(0.2, 3, n).round(2),
        "a": levels(["p", "q", "r"]),
        "b": levels(["no", "yes"]),
        "o": levels(["low", "mid", "high", "top"], ordered=True),
        "l": rng.random(n) < 0.5,
        "ch": rng.choice(["Sud", "nord", "Évry", "est"], n),
        "k": rng.choice([1.0, 2, 10], n),
        "é t": rng.normal(50, 10, n).round(1),
        "t": rng.uniform(0.5, 2, n).round(2),
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, n + 1))


def _response(rng, d, family):
    """Adds the response's columns to `d`; gives the left side, and weights if it needs them."""
    n = len(d)
    signal = 0.4 * d["x"] - 0.3 * d["z"] + 0.3 * (d["a"] == "q") + 0.1 * d["u"]
    if "binomial" in family:
        p = 1 / (1 + np.exp(0.6 - signal))
        d["n"] = rng.integers(1, 20, n).astype(float)
        d["s"] = rng.binomial(d["n"].astype(int), p).astype(float)
        d["y"] = rng.binomial(1, p).astype(float)
        sides = ["y", "y", "y == 1", "factor(y)", "cbind(s, n - s)", "s/n"]
        left = sides[rng.integers(len(sides))]
        return left, "n" if left == "s/n" else None
    mean = np.exp(2 + signal / 2)
    if "poisson" in family:
        d["y"] = rng.poisson(mean * rng.choice([1, 1, 0.1, 1000])).astype(float)
    else:
        d["y"] = rng.gamma(12, mean / 12).round(3) * rng.choice([1, 1, 1, 1e-2, 1e4])
    return "y", None


def random_problem(seed, rows=(30, 60, 150, 400)):
    rng = np.random.default_rng(seed)
    n = int(rng.choice(rows))
    d = _predictors(rng, n)
    family = str(rng.choice(list(LINKS)))
    link = str(rng.choice(LINKS[family]))
    left, weights = _response(rng, d, family)
    if rng.random() < 0.25:
        d["z"] *= 10.0 ** rng.integers(-6, 7)
    d["twice"], d["total"] = 2 * d["x"], d["x"] + 0.5 * d["u"]
    right = " + ".join(rng.choice(TERMS, rng.integers(1, 3 if n < 50 else 5), replace=False))
    if seed >= DATED:
        d["year"] = rng.integers(2024 - rng.choice([4, 10, 40]), 2024, n).astype(float)
        right += f" + {rng.choice(YEAR_TERMS)}"
    right += " - 1" * (rng.random() < 0.12)
    problem = RandomProblem(seed, d, f"{left} ~ {right}", family, link)
    kinds = [rng.integers(1, 4, n), rng.integers(0, 4, n), rng.uniform(0.2, 2, n).round(2)]
    d["w"] = kinds[rng.integers(3)].astype(float)
    if weights or rng.random() < 0.3:
        problem.arguments["weights"] = weights or "w"
    if link in ("log", "logit", "probit") and rng.random() < 0.3:
        if rng.random() < 0.5:
            problem.formula += " + offset(log(t))"
        else:
            problem.arguments["offset"] = "log(t)"
    if rng.random() < 0.15:
        problem.arguments["subset"] = str(rng.choice(["u < 2.5", "o != 'low'", "-(1:5)"]))
    if rng.random() < 0.3:
        for name in rng.choice(["z", "u", "b", "y"], 2, replace=False):
            held = d[name] if name == "b" else d[name].astype("Float64")
            d[name] = held.mask(rng.random(n) < 0.06)
        problem.na_action = str(rng.choice(["na.omit", "na.exclude"]))
    if "a" in r.all_vars(problem.formula) and "relevel" not in right and rng.random() < 0.3:
        problem.contrasts["a"] = str(rng.choice(["contr.sum", "contr.helmert", "contr.poly"]))
    return problem
