"""broom's `tidy`, `glance` and `augment`: a model as tibbles."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import FrameLike, Scalar
from pyglmr.core.attributes import marked_classes
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg, warn
from pyglmr.core.generics import generic
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import as_frame, frame, is_frame, nullable, unpack
from pyglmr.core.vector import Integer, is_unlabelled, row_numbers
from pyglmr.formula.data import Table
from pyglmr.formula.evaluator import Evaluator
from pyglmr.formula.labelled import variables_frame
from pyglmr.formula.notation import symbols
from pyglmr.formula.scope import Scope
from pyglmr.printing.items import label_texts
from pyglmr.printing.style import marked
from pyglmr.stats.accessors import fitted_model, residuals
from pyglmr.stats.aic import aic, bic
from pyglmr.stats.anova.tables import f_tail
from pyglmr.stats.confint.confint import coefficient_table, usual_bounds
from pyglmr.stats.influence.cases import Cases
from pyglmr.stats.model.classes import Glm, Lm, Model
from pyglmr.stats.predict import predict
from pyglmr.stats.summary_glm import estimated_dispersion, summary_lm
from pyglmr.stats.tests.htest import HTest
from pyglmr.stats.wald import wald_quantiles

_COEFFICIENT_COLUMNS = ("estimate", "std.error", "statistic", "p.value")
_TIDY_NAMES = {
    "df": ("Df",),
    "deviance": ("Deviance",),
    "df.residual": ("Resid. Df", "Res.Df"),
    "residual.deviance": ("Resid. Dev",),
    "sumsq": ("Sum Sq", "Sum of Sq"),
    "meansq": ("Mean Sq",),
    "rss": ("RSS",),
    "AIC": ("AIC",),
    "statistic": ("F", "F value", "Chisq", "LR Chisq"),
    "p.value": ("Pr(>F)", "Pr(>Chi)", "Pr(>Chisq)"),
}
_RENAMED = {old: new for new, olds in _TIDY_NAMES.items() for old in olds}


def build_tibble(columns: Mapping[str, Any]) -> pd.DataFrame:
    return marked(frame(columns), r_class="tbl_df")


@mirrors("broom", "tidy", in_formula=True, returns="frame", also_in=("generics",))
@generic
def tidy(
    x: Model | HTest | pd.DataFrame, *args: bool | float, **options: bool | float
) -> pd.DataFrame:
    """Turn a model's coefficients, or a test, into a tibble with standard column names.

    Parameters
    ----------
    x
        A fitted model, a test such as `t_test` gives, or a table from `anova`, `drop1` or
        `coeftest`.
    *args, **options
        For a model, `conf_int=True` adds the intervals of `confint` at `conf_level`, and
        `exponentiate=True` takes the exponential of the estimates and limits, but not of the
        errors.

    Returns
    -------
    DataFrame
        A row for each coefficient or term. A model's columns are `term`, `estimate`, `std.error`,
        `statistic` and `p.value`.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> r.tidy(r.glm("am ~ wt", family="binomial", data=mtcars), exponentiate=True)
    # A tibble: 2 × 5
      term           estimate std.error statistic p.value
      <chr>             <dbl>     <dbl>     <dbl>   <dbl>
    1 (Intercept) 169460.          4.51      2.67 0.00759
    2 wt               0.0179      1.44     -2.80 0.00509
    """
    raise PyglmrError(f"No `tidy()` method for objects of class {type(x).__name__}")


@tidy.register
def tidy_model(
    x: Model, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> pd.DataFrame:
    """The intervals are those of `confint`. `exponentiate` leaves the standard errors alone."""
    return build_tibble(tidy_columns(x, conf_int, conf_level, exponentiate))


def tidy_columns(x: Model, conf_int: bool, conf_level: float, exponentiate: bool) -> dict[str, Any]:
    """The columns of `tidy`, with a row for every coefficient, aliased or not."""
    names = _COEFFICIENT_COLUMNS
    columns = dict(zip(names, coefficient_table(x).T, strict=True))
    if conf_int:
        bounds = usual_bounds(x, np.arange(x.problem.width), conf_level)
        columns["conf.low"], columns["conf.high"] = bounds.T
    if exponentiate:
        with np.errstate(over="ignore"):
            for name in columns.keys() - names[1:]:
                columns[name] = np.exp(columns[name])
    numbers = {name: nullable(values) for name, values in columns.items()}
    return {"term": x.column_names.to_numpy()} | numbers


@tidy.register
def _tidy_table(x: pd.DataFrame, **options: Any) -> pd.DataFrame:
    return (_tidy_coeftest if "coeftest" in marked_classes(x) else _tidy_tests)(x, **options)


def _tidy_coeftest(
    x: pd.DataFrame, conf_int: bool = False, conf_level: float = 0.95
) -> pd.DataFrame:
    values = unpack(x).grid()
    columns = dict(zip(_COEFFICIENT_COLUMNS, values.T, strict=True))
    if conf_int:
        reach = values[:, 1:2] * wald_quantiles(x.attrs["df"], conf_level)
        columns["conf.low"], columns["conf.high"] = (values[:, :1] + reach).T
    return build_tibble({"term": x.index.to_numpy()} | {k: nullable(v) for k, v in columns.items()})


def _tidy_tests(x: pd.DataFrame) -> pd.DataFrame:
    if "anova" not in marked_classes(x):
        raise PyglmrError("tidy takes a model or a table of tests, not a plain data frame")
    for name in x.columns.difference(list(_RENAMED)):
        warn(f"The column name {name} in ANOVA output was not recognized or transformed.")
    heading = "\n".join(x.attrs["heading"])
    formulas = heading.split("\nModel ")[1:] if "Model 1:" in heading else []
    terms = [text.split(": ", 1)[1] for text in formulas] or label_texts(x.index)
    return build_tibble(
        {"term": terms} | {_RENAMED.get(name, name): held for name, held in x.items()}
    )


@mirrors("broom", "glance", in_formula=True, returns="frame")
@generic
def glance(x: Model | HTest) -> pd.DataFrame:
    """Sum up a model's fit, or a test, in a tibble of one row.

    Parameters
    ----------
    x
        A fitted model, or a test such as `t_test` gives.

    Returns
    -------
    DataFrame
        The log-likelihood, AIC, BIC, deviance and counts. A glm also has its null deviance, and a
        linear model its R-squared and F test.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> r.glance(r.glm("am ~ wt", family="binomial", data=mtcars))
    # A tibble: 1 × 8
      null.deviance df.null logLik   AIC   BIC deviance df.residual  nobs
              <dbl>   <int>  <dbl> <dbl> <dbl>    <dbl>       <int> <int>
    1          43.2      31  -9.59  23.2  26.1     19.2          30    32
    """
    model = fitted_model(x, "glance")
    row: dict[str, Any]
    if isinstance(model, Glm):
        row = {"null.deviance": model.null_deviance, "df.null": Integer(model.df_null)}
    else:
        assert isinstance(model, Lm)
        fit = summary_lm(model)
        f, df, _ = (np.nan,) * 3 if fit.fstatistic is None else fit.fstatistic
        row = {"r.squared": fit.r_squared, "adj.r.squared": fit.adj_r_squared, "sigma": fit.sigma}
        row |= {"statistic": f, "p.value": float(f_tail(f, df, model.df_residual)), "df": df}
    row |= {"logLik": model.log_likelihood, "AIC": aic(model), "BIC": bic(model)}
    row |= {"deviance": model.deviance, "df.residual": Integer(model.df_residual)}
    row["nobs"] = Integer(model.census.used)
    return build_tibble(
        {
            name: value if isinstance(value, Integer) else nullable(unpack(value).floats())
            for name, value in row.items()
        }
    )


@mirrors("broom", "augment", in_formula=True, returns="frame")
@generic
def augment(
    x: Model, *args: FrameLike | Scalar | None, **options: FrameLike | Scalar | None
) -> pd.DataFrame:
    """Put a model's fitted values, residuals and measures of influence beside its rows.

    Parameters
    ----------
    x
        A fitted model.
    *args, **options
        `data` is the frame to add them to: by default, the model's own variables. With `newdata`,
        its rows get predictions instead. `se_fit=True` adds standard errors. A glm takes
        `type_predict` ("link" or "response") and `type_residuals` ("deviance" or "pearson"). A
        linear model takes `interval` ("none", "confidence" or "prediction") and `conf_level`.

    Returns
    -------
    DataFrame
        The rows, with `.fitted`, `.resid`, `.hat`, `.sigma`, `.cooksd` and `.std.resid`.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> r.augment(m, newdata=r.data_frame(wt=[2.5, 3.5]), type_predict="response")
    # A tibble: 2 × 2
         wt .fitted
      <dbl>   <dbl>
    1   2.5   0.879
    2   3.5   0.115
    """
    raise PyglmrError(f"No `augment()` method for objects of class {type(x).__name__}")


@augment.register(Glm)
def augment_glm(
    x: Glm,
    data: FrameLike | None = None,
    newdata: FrameLike | None = None,
    type_predict: str = "link",
    type_residuals: str = "deviance",
    se_fit: bool = False,
) -> pd.DataFrame:
    """`data` is the model's frame by default; give your own to keep its other columns."""
    scale = match_arg(type_predict, ("link", "response"), "type_predict")
    kind = match_arg(type_residuals, ("deviance", "pearson"), "type_residuals")
    fit = predict(x, newdata, scale, se_fit)
    added = {".fitted": fit["fit"], ".se.fit": fit["se.fit"]} if se_fit else {".fitted": fit}
    if newdata is not None:
        return _append_columns(as_frame(newdata, "newdata"), added)
    return _append_influence(x, data, added | {".resid": residuals(x, kind)}, kind == "pearson")


@augment.register(Lm)
def augment_lm(
    x: Lm,
    data: FrameLike | None = None,
    newdata: FrameLike | None = None,
    se_fit: bool = False,
    interval: str = "none",
    conf_level: float = 0.95,
) -> pd.DataFrame:
    """`interval` is "none", "confidence" or "prediction"."""
    fit = predict(x, newdata, True, interval=interval, level=conf_level)
    values = fit["fit"]
    added = {".fitted": values}
    if isinstance(values, pd.DataFrame) or is_frame(values):
        added = {".fitted": values["fit"], ".lower": values["lwr"], ".upper": values["upr"]}
    if se_fit:
        added[".se.fit"] = fit["se.fit"]
    if newdata is None:
        return _append_influence(x, data, added | {".resid": residuals(x, "response")}, True)
    rows, response = as_frame(newdata, "newdata"), x.terms.variables[0]
    if set(symbols(response)) <= set(rows.columns):
        observed = Evaluator(Table(rows), Scope(x.call.remembered)).value(response)
        added[".resid"] = nullable(unpack(observed).floats() - unpack(added[".fitted"]).floats())
    return _append_columns(rows, added)


def _append_influence(
    model: Model, data: Any, added: dict[str, Any], pearson: bool
) -> pd.DataFrame:
    cases, rows = (
        Cases(model, "augment"),
        variables_frame(model.frame) if data is None else as_frame(data),
    )
    refuse_reordered({"the model": added[".fitted"], "data": rows})
    if len(rows) != len(added[".fitted"]):
        raise PyglmrError(
            f"the data have {len(rows)} rows and the model {len(added['.fitted'])}: with missing "
            'values, fit with na_action="exclude" and pass the whole frame as data'
        )
    errors = cases.pearson if pearson else cases.residuals
    measures: dict[str, Any] = {
        ".hat": cases.series(cases.hat, blank=False),
        ".sigma": cases.series(cases.sigma, blank=False),
        ".cooksd": cases.series(cases.cooks_distances()),
        ".std.resid": cases.series(cases.standardised(errors, estimated_dispersion(model))),
    }
    if cases.shown is not None:
        # A row of weight zero has no influence, and no standardised residual.
        places = np.where(cases.shown, cases.shown.cumsum() - 1, -1)
        for name, held in measures.items():
            filler = pd.NA if name == ".std.resid" else 0.0
            measures[name] = held.astype("Float64").array.take(
                places, allow_fill=True, fill_value=filler
            )
    return _append_columns(rows, added | measures)


def _append_columns(rows: pd.DataFrame, added: Mapping[str, Any]) -> pd.DataFrame:
    automatic = is_unlabelled(rows.index) or rows.index.equals(row_numbers(len(rows)))
    labels = {} if automatic else {".rownames": np.array(label_texts(rows.index), object)}
    return build_tibble(labels | dict(rows.items()) | dict(added))
