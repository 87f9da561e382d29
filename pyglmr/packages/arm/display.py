"""arm's `display` and `se.coef`."""

from __future__ import annotations

import pandas as pd

from pyglmr.base.strings.characters import objects
from pyglmr.base.summary import summary
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.lists import List
from pyglmr.core.result import lines
from pyglmr.core.values import matrix, named
from pyglmr.core.vector import Integer
from pyglmr.printing.console import write
from pyglmr.printing.text import align_texts
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Glm, Model


@mirrors("arm", "se.coef")
def se_coef(object: Model) -> pd.Series:
    """The standard errors of a fit's coefficients, less any that are aliased."""
    table = summary(fitted_model(object, "se_coef")).coefficients
    return named(table.iloc[:, 1].to_numpy(), table.index)


def _round(x: float, digits: int) -> str:
    return f"{round(float(x), digits) + 0.0:.{digits}f}"


def _glm_footer(model: Glm, sizes: str, digits: int) -> list[str]:
    own, null = model.deviance, model.null_deviance
    text = [
        sizes,
        f"residual deviance = {_round(own, 1)}, null deviance = {_round(null, 1)} "
        f"(difference = {_round(null - own, 1)})",
    ]
    if model.dispersion != 1:
        text.append(f"overdispersion parameter = {_round(model.dispersion, 1)}")
    if model.family.family == "gaussian":
        text.append(
            f"residual sd is sqrt(overdispersion) = {_round(model.dispersion**0.5, digits)}"
        )
    return [f"  {line}" for line in text]


@mirrors("arm", "display", invisible=True, effect="console")
def display(object: Model, digits: int = 2, detail: bool = False) -> List:
    """Print a fit in short: its estimates and standard errors to `digits` decimals, and its size.

    `detail` adds the tests. The result lists what was printed, as `coef`, `se`, `n` and `k`.
    """
    model, digits = fitted_model(object, "display"), int(digits)
    if model.r_class[0] not in ("glm", "lm"):
        raise Unsupported(f"display of a {model.r_class[0]} model")
    summarised = summary(model)
    table = summarised.coefficients
    coef, se, statistic, p = (named(column.to_numpy(), table.index) for _, column in table.items())
    titles = ["coef.est", "coef.se", *table.columns[2:]][: 4 if detail else 2]
    cells = table.to_numpy(float)[:, : len(titles)]
    texts = align_texts([_round(x, digits) for x in cells.ravel()], "right")
    shown = matrix(objects(texts).reshape(cells.shape), table.index, titles)
    counts = {"n": Integer(model.rank + model.df_residual), "k": Integer(model.rank)}
    sizes = "n = {n}, k = {k}".format(**counts)
    tests = {table.columns[2].replace(" ", "."): statistic, "p.value": p}
    if isinstance(model, Glm):
        footer = _glm_footer(model, sizes, digits)
        parts = {**(tests if detail else {}), **counts, "coef": coef, "se": se}
        parts |= {"deviance": model.deviance, "null.deviance": model.null_deviance}
        parts["dispersion"] = model.dispersion
    else:
        sigma, r_squared = summarised.sigma, summarised.r_squared
        footer = [sizes, f"residual sd = {_round(sigma, digits)}, R-Squared = {r_squared:.2f}"]
        parts = {"sigma.hat": sigma, "r.squared": r_squared, "coef": coef, "se": se}
        parts |= tests | counts
    write([*model.call.as_r(), *lines(shown, quote=False), "---", *footer])
    return List({"call": model.call, **parts})
