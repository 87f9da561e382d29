"""`drop1` and `add1`: the model with each term less, or more."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import FormulaLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg, suggestion, warn
from pyglmr.core.departures import SCORE_CENTRING
from pyglmr.core.generics import generic
from pyglmr.core.values import is_atomic, unpack
from pyglmr.core.vector import Array, Mask
from pyglmr.fitting.irls import Fit
from pyglmr.formula.notation import to_formula
from pyglmr.formula.terms import Terms, expand, update_formula
from pyglmr.printing.numbers import format_number
from pyglmr.stats.anova.penalised import drop_penalised, require_ratio_test
from pyglmr.stats.anova.refits import Refits, is_exact, is_firth
from pyglmr.stats.anova.refitted_terms import refitted_columns
from pyglmr.stats.anova.scopes import find_addable, find_droppable
from pyglmr.stats.anova.tables import after_blank, chisq_tail, f_tail, tests_table
from pyglmr.stats.generics import FittedModel, ModelLike, require_model
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.summary_glm import estimated_dispersion


@dataclass
class Variants:
    """A model, first, and then each of its variants."""

    model: Model
    labels: list[str]
    # 1 where a variant has a term more, and -1 where it has one less.
    sign: int
    rows: int
    ranks: Array
    deviances: Array
    # Rao's statistics, for the variants alone.
    scores: list[float] | None = None

    @property
    def df(self) -> Array:
        return self.gains(-self.ranks)

    def gains(self, misfits: Array) -> Array:
        """How much lower each misfit is with the term than without."""
        return after_blank(self.sign * (misfits[0] - misfits[1:]))


@mirrors("stats", "drop1", in_formula=True, hints=("short names",))
@generic
def drop1(
    object: ModelLike,
    scope: FormulaLike | VectorLike = None,
    scale: float = 0,
    test: str = "none",
    k: float = 2,
    *,
    all_cols: bool = True,
) -> pd.DataFrame:
    """Fit the model without each of its terms, one at a time.

    Parameters
    ----------
    object
        A fitted model of any kind.
    scope
        The terms to try, as a formula or as labels. By default, those that no other term contains.
    scale
        A known dispersion. For a linear model, it replaces the AIC by Mallows' Cp.
    test
        "none" or "Chisq"; also "F" for a linear model, and "F", "LRT" or "Rao" for a glm.
    k
        The penalty for each degree of freedom: 2 for the AIC, and log(n) for the BIC.
    all_cols
        If False, an aliased column of a linear model cannot stand in for a dropped one.

    Returns
    -------
    DataFrame
        A row `<none>` for the model, and one for each term.

    Examples
    --------
    >>> m = r.glm("low ~ age + smoke", "binomial", r.data("birthwt"))
    >>> r.drop1(m)["AIC"].round(2).to_dict()
    {'<none>': 233.28, 'age': 233.8, 'smoke': 235.91}
    """
    model = require_model(object, "drop1")
    test = _match_test(model, test)
    labels = find_droppable(model.terms) if scope is None else labels_in(model, scope)
    if not isinstance(model, Model):
        return _tabulate_refits(model, labels, -1, scale, test, k)
    if is_firth(model):
        require_ratio_test(test, scale)
        return drop_penalised(model, labels)
    return variants_table(fit_deletions(model, labels, test == "Rao", all_cols), scale, test, k)


@mirrors("stats", "add1", in_formula=True, hints=("short names",))
def add1(
    object: ModelLike,
    scope: FormulaLike | VectorLike = None,
    scale: float = 0,
    test: str = "none",
    *,
    k: float = 2,
) -> pd.DataFrame:
    """Fit the model with each of some further terms, one at a time.

    Parameters
    ----------
    object
        A fitted model of any kind.
    scope
        The terms to try, as labels or as a formula such as "~ . + x". Of a formula's terms, only
        those whose margins are in the model are tried.
    scale
        A known dispersion. For a linear model, it replaces the AIC by Mallows' Cp.
    test
        "none" or "Chisq"; also "F" for a linear model, and "F", "LRT" or "Rao" for a glm.
    k
        The penalty for each degree of freedom: 2 for the AIC, and log(n) for the BIC.

    Returns
    -------
    DataFrame
        A row `<none>` for the model, and one for each term.

    Examples
    --------
    >>> m = r.glm("low ~ age + smoke", "binomial", r.data("birthwt"))
    >>> r.add1(m, "~ . + lwt + ht")["AIC"].round(2).to_dict()
    {'<none>': 233.28, 'lwt': 230.88, 'ht': 231.28}
    """
    model = require_model(object, "add1")
    test = _match_test(model, test)
    if scope is None:
        raise PyglmrError(
            'argument "scope" is missing, with no default: give the terms to try, as in "~ . + x"'
        )
    labels = given_labels(scope)
    if labels is None:
        labels = find_addable(model.terms, scope_terms(model, scope))
    if not labels:
        raise PyglmrError("no terms in scope for adding to object: the model has them all")
    if not isinstance(model, Model):
        return _tabulate_refits(model, labels, 1, scale, test, k)
    return variants_table(fit_additions(model, labels, test == "Rao"), scale, test, k)


def _tabulate_refits(
    model: FittedModel, labels: list[str], sign: int, scale: float, test: str, k: float
) -> pd.DataFrame:
    columns = refitted_columns(model, labels, sign, k, test, False, None)
    return tests_table(columns, ["<none>", *labels], build_heading(model, sign, scale))


def _match_test(model: FittedModel, test: str) -> str:
    if isinstance(model, Glm):
        return match_arg(test, ("none", "Rao", "LRT", "Chisq", "F"), "test")
    tests = ("none", "Chisq", "F") if isinstance(model, Model) else ("none", "Chisq")
    return match_arg(test, tests, "test")


def given_labels(scope: Any) -> list[str] | None:
    """None for a formula."""
    if not is_atomic(scope) or (isinstance(scope, str) and "~" in scope):
        return None
    return [str(label) for label in unpack(scope).data]


def scope_terms(model: FittedModel, scope: Any) -> Terms:
    return expand(update_formula(model.terms.formula, to_formula(scope)))


def labels_in(model: FittedModel, scope: Any) -> list[str]:
    labels, known = given_labels(scope), model.terms.term_labels
    if labels is None:
        labels = list(scope_terms(model, scope).term_labels)
    if strays := [label for label in labels if label not in known]:
        raise PyglmrError(
            f"scope is not a subset of term labels: the model has no term '{strays[0]}'"
            + suggestion(strays[0], known)
        )
    return labels


def fit_deletions(
    model: Model, labels: list[str], rao: bool = False, all_cols: bool = True
) -> Variants:
    """The model without each of these terms."""
    refits, least = Refits.of(model), 0.0
    choices = [~refits.columns_of(label) for label in labels]
    if not isinstance(model, Glm):
        refits, least = refits.compressed(model.fit), model.deviance
        choices = choices if all_cols else [columns & ~model.aliased for columns in choices]
    elif not all_cols:
        raise Unsupported("'all_cols' is for linear models")
    fits = refits.fits(choices)
    variants = _collect_variants(refits, labels, -1, [model.fit, *fits], least)
    variants.deviances[0] = model.deviance
    if rao:
        pairs = zip(choices, fits, strict=True)
        variants.scores = _compute_scores(refits, [(columns, fit, None) for columns, fit in pairs])
    return variants


def fit_additions(model: Model, labels: list[str], rao: bool = False) -> Variants:
    """The model with each of these terms, all on the rows where every one is known."""
    refits, least = Refits.widened(model, labels), 0.0
    own = refits.columns_in(model.terms)
    choices = [own | refits.columns_of(label) for label in labels]
    if not isinstance(model, Glm):
        whole = refits.fit(np.ones_like(own)).fit
        refits, least = refits.compressed(whole), whole.deviance
    fits = refits.fits([own, *choices])
    variants = _collect_variants(refits, labels, 1, fits, least)
    if rao:
        variants.scores = _compute_scores(refits, [(own, fits[0], columns) for columns in choices])
    return variants


def _compute_scores(refits: Refits, steps: list[tuple[Mask, Fit, Mask | None]]) -> list[float]:
    intercept, adding = bool(refits.terms.intercept), any(large is not None for *_, large in steps)
    offset = adding and bool(refits.terms.offsets or "offset" in refits.model.call.given)
    as_in_r = [refits.score(*step, centred=True, offset=offset) for step in steps]
    if (intercept and not offset) or not SCORE_CENTRING.active:
        return as_in_r
    scores = [refits.score(*step, centred=intercept) for step in steps]
    if not np.allclose(scores, as_in_r, rtol=1e-9, atol=1e-12):
        cause = "take the offset once" if offset else "are not centred, as there is no intercept"
        SCORE_CENTRING.announce(f"Rao's statistics {cause}")
    return scores


def _collect_variants(
    refits: Refits, labels: list[str], sign: int, fits: list[Fit], least: float
) -> Variants:
    ranks, deviances = np.array([(fit.rank, least + fit.deviance) for fit in fits]).T
    # Equal ranks span one space, so in least squares any difference is rounding.
    if not isinstance(refits.model, Glm):
        deviances[ranks == ranks[0]] = refits.model.deviance if sign < 0 else deviances[0]
    return Variants(refits.model, labels, sign, refits.census.rows, ranks, deviances)


@np.errstate(all="ignore")
def variants_columns(variants: Variants, scale: float, test: str, k: float) -> dict[str, Array]:
    if variants.rows < (rows := variants.model.census.rows):
        warn(f"using the {variants.rows}/{rows} rows from a combined fit")
    columns = _glm_columns if isinstance(variants.model, Glm) else _lm_columns
    return {"Df": variants.df} | columns(variants, scale, test, k)


def variants_table(variants: Variants, scale: float, test: str, k: float) -> pd.DataFrame:
    columns = variants_columns(variants, scale, test, k)
    heading = build_heading(variants.model, variants.sign, scale)
    return tests_table(columns, ["<none>", *variants.labels], heading)


def build_heading(model: FittedModel, sign: int, scale: float) -> list[str]:
    title = "Single term deletions" if sign < 0 else "Single term additions"
    heading = [title, "\nModel:", *model.terms.formula.deparsed()]
    if scale > 0:
        heading.append(f"\nscale:  {format_number(scale)} \n")
    return heading


def gaussian_misfits(variants: Variants, scale: float) -> Array:
    """Minus twice the log-likelihood, up to a constant."""
    n, squares = variants.rows, variants.deviances
    return squares / scale - n if scale > 0 else n * np.log(squares / n)


def _compute_misfits(variants: Variants, scale: float) -> Array:
    if variants.model.family.family == "gaussian":
        return gaussian_misfits(variants, scale)
    return variants.deviances / (scale or variants.model.dispersion)


@np.errstate(all="ignore")
def criteria(variants: Variants, scale: float, k: float) -> Array:
    """The AIC, or Mallows' Cp, of each; a glm's are shifted to agree with its `extract_aic`."""
    values = _compute_misfits(variants, scale) + k * variants.ranks
    if isinstance(variants.model, Glm):
        values += variants.model.step_criterion(0, k) - values[0]
    return values


def _glm_columns(variants: Variants, scale: float, test: str, k: float) -> dict[str, Array]:
    model, family = variants.model, variants.model.family.family
    dispersion = scale or estimated_dispersion(model)
    columns = {"Deviance": variants.deviances}
    if not np.isnan(values := criteria(variants, scale, k)).all():
        columns["AIC"] = values
    if test == "F" and family in ("binomial", "poisson"):
        quasi = f"quasi{family}" if variants.sign > 0 else f"'quasi{family}'"
        warn(f"F test assumes {quasi} family")
    if test in ("none", "F"):
        return columns | (_f_test(variants) if test == "F" else {})
    if variants.scores is None:
        name = "LRT" if dispersion == 1 else "scaled dev."
        statistics = variants.gains(_compute_misfits(variants, scale))
    else:
        name = "Rao score" if dispersion == 1 else "scaled Rao sc."
        statistics = after_blank(variants.scores) / dispersion
    statistics = np.maximum(statistics, 0)
    return columns | {name: statistics, "Pr(>Chi)": chisq_tail(statistics, variants.df)}


def _lm_columns(variants: Variants, scale: float, test: str, k: float) -> dict[str, Array]:
    if is_exact(variants.model):
        warn("attempting model selection on an essentially perfect fit is nonsense")
    columns = {
        "Sum of Sq": variants.gains(variants.deviances),
        "RSS": variants.deviances,
        "Cp" if scale > 0 else "AIC": criteria(variants, scale, k),
    }
    if test == "Chisq":
        columns["Pr(>Chi)"] = chisq_tail(
            variants.gains(_compute_misfits(variants, scale)), variants.df
        )
    return columns | (_f_test(variants) if test == "F" else {})


def _f_test(variants: Variants) -> dict[str, Array]:
    """The denominator is the larger model's mean deviance."""
    df, deviances, freedom = variants.df, variants.deviances, variants.model.df_residual
    left, left_df = (deviances, freedom - df) if variants.sign > 0 else (deviances[0], freedom)
    f = np.where(df > 0, np.maximum(variants.gains(deviances), 0) / df / (left / left_df), np.nan)
    return {"F value": f, "Pr(>F)": f_tail(f, df, left_df)}
