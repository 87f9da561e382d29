"""`bestglm`: fit every subset of the predictors, and choose one by a criterion."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.strings.make_names import make_names
from pyglmr.core.argument_types import FrameLike, ListLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, collect_warnings, inform
from pyglmr.core.lists import List
from pyglmr.core.result import Result
from pyglmr.core.values import as_frame, frame, is_frame, named, unpack
from pyglmr.core.vector import Array, Mask
from pyglmr.fitting.families import Family, to_family
from pyglmr.fitting.likelihood import log_likelihood
from pyglmr.packages.bestglm.criteria import PENALTIES, Penalty, Validation, tabulate_q
from pyglmr.packages.leaps.search import find_subsets, fit_subset, reduce_rows
from pyglmr.printing.numbers import format_each
from pyglmr.stats.anova.refits import Refits
from pyglmr.stats.glm import GlmSpecification, LmSpecification
from pyglmr.stats.model.call import FamilyLike
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.model.internal_fits import fit_internally

# The most predictors of which every subset is fitted.
_MOST_FOR_GLM, _MOST_FOR_LM = 15, 20


@dataclass(repr=False, eq=False)
class BestGlm(Result):
    """The result of `bestglm`."""

    best_model: Model
    best_models: Any
    bestq: Any
    q_table: Any
    subsets: pd.DataFrame
    title: str
    model_report: List

    r_class = ("bestglm",)
    r_fields = ("BestModel", "BestModels", "Bestq", "qTable", "Subsets", "Title", "ModelReport")


@dataclass
class _Candidates:
    """The predictors and the response, and the ways to fit subsets of them."""

    x: pd.DataFrame
    y: Any
    family: Family | None  # None for least squares.
    weights: Any

    def __post_init__(self) -> None:
        levels = [unpack(column.array).levels for _, column in self.x.items()]
        self.has_factors = any(held is not None for held in levels)
        with collect_warnings():
            self.full = self.fit(np.ones(len(levels), bool))
        self.df = np.bincount(self.full.assign)[1:].astype(float)

    def fit(self, chosen: Mask) -> Model:
        data = self.x.loc[:, chosen]
        data = data.set_axis(unpack(make_names(list(data), unique=True)).data, axis=1)
        given = {"data": data.assign(y=self.y), "weights": self.weights}
        formula, code = f"y ~ {'.' if chosen.any() else '1'}", {"data": "Xi"}
        if self.family is None:
            return fit_internally(LmSpecification, formula, code, **given)
        return fit_internally(GlmSpecification, formula, code, family=self.family, **given)

    def _convert_squares(self, squares: Any) -> Array:
        return -len(self.x) / 2 * np.log(np.array(squares) / len(self.x))

    def search(self, method: str, largest: int, count: int) -> tuple[Mask, Array]:
        """The best subsets of each size by least squares, and their log-likelihoods."""
        x = self.full.layout.design(self.full.frame).expanded()[:, 1:]
        triangle = reduce_rows(x, unpack(self.y).floats(), list(self.x))
        found = find_subsets(triangle[1:, 1:], method, largest, count)
        members = np.array([np.zeros(len(self.df), bool), *found])
        return members, self._convert_squares([fit_subset(triangle, one)[1] for one in members])

    def enumerate(self, largest: int) -> tuple[Mask, Array]:
        """Every subset, and its log-likelihood."""
        full, count = self.full, len(self.df)
        members = (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(bool)
        members = members[members.sum(axis=1) <= largest]
        choices = [np.r_[True, chosen][full.assign] for chosen in members]
        if not isinstance(full, Glm):
            fits = Refits.quadratic(full).fits(choices)
            return members, self._convert_squares([full.deviance + fit.deviance for fit in fits])
        likelihoods = [
            log_likelihood(
                full.problem.select(np.flatnonzero(columns)),
                *(fit.beta, fit.deviance, full.census, full.r_likelihood),
            )
            for columns, fit in zip(choices, Refits.of(full).fits(choices), strict=True)
        ]
        return members, np.array(likelihoods)


def _read_candidates(Xy: FrameLike, family: FamilyLike | None, weights: VectorLike) -> _Candidates:
    if not is_frame(Xy) or (table := as_frame(Xy)).shape[1] < 2:
        raise PyglmrError("'Xy' must be a data frame of predictors, with the response last")
    x, y = table.iloc[:, :-1], table.iloc[:, -1].array
    for name, column in table.items():
        if column.isna().any():
            raise PyglmrError(f"'{name}' has missing values: use na_omit(Xy)")
        if unpack(column.array).kind == "character":
            raise PyglmrError(f"'{name}' holds text: make it a factor")
    if "y" in x:
        raise PyglmrError("bestglm calls the response 'y': rename the predictor of that name")
    chosen = to_family("gaussian" if family is None else family)
    if chosen.distribution.saturated is None:
        raise PyglmrError("bestglm needs a likelihood, which a quasi family lacks")
    if chosen.is_binomial and len(pd.unique(y)) != 2:
        raise Unsupported("bestglm takes a binomial response of two values, and no counts")
    is_linear = (chosen.family, chosen.link) == ("gaussian", "identity")
    if is_linear and weights is not None:
        raise Unsupported("bestglm takes no weights for a linear model")
    if len(x.columns) > _MOST_FOR_GLM and not is_linear:
        raise PyglmrError(f"p = {len(x.columns)}. must be <= {_MOST_FOR_GLM} for GLM.")
    return _Candidates(x, y, None if is_linear else chosen, weights)


def _require_exhaustive(method: str) -> None:
    if method != "exhaustive":
        raise Unsupported(f'bestglm searches a linear model exhaustively, not by "{method}"')


def _list_models(
    candidates: _Candidates, method: str, largest: int, count: int, is_whole: bool
) -> tuple[Mask, Array, bool]:
    """The subsets to choose among, their log-likelihoods, and whether a search spared the rest."""
    has_wide_factors = (candidates.df > 1).any()
    if candidates.family is not None:
        inform("Morgan-Tatar search since family is non-gaussian.")
        if has_wide_factors:
            inform("Note: factors present with more than 2 levels.")
    elif has_wide_factors:
        inform("Morgan-Tatar search since factors present with more than 2 levels.")
    elif is_whole:
        inform("Morgan-Tatar search RequireFullEnumerationQ=TRUE")
    else:
        if candidates.has_factors:
            inform("binary categorical variables converted to 0-1 so 'leaps' could be used.")
        _require_exhaustive(method)
        return *candidates.search(method, largest, count), True
    if len(candidates.df) > _MOST_FOR_LM:
        raise Unsupported(f"fitting every subset of more than {_MOST_FOR_LM} predictors")
    return *candidates.enumerate(largest), False


def _validate(candidates: _Candidates, best: Mask, plan: Validation) -> dict[str, Array]:
    if candidates.family is not None:
        raise Unsupported("bestglm cross-validates linear models only")
    if candidates.has_factors:
        raise PyglmrError("Cross-validation not available when there are categorical variables")
    x = candidates.full.layout.design(candidates.full.frame).expanded()
    y = unpack(candidates.y).floats()
    scores = [plan.score(x[:, np.r_[True, chosen]], y) for chosen in best]
    return {name: np.array([row[name] for row in scores]) for name in scores[0]}


def _choose_size(scores: dict[str, Array]) -> int:
    """With a standard error, the smallest model that is within one of the best."""
    values = next(iter(scores.values()))
    size = int(values.argmin())
    return (
        int((values <= values[size] + scores["sdCV"][size]).argmax()) if "sdCV" in scores else size
    )


def _describe_equivalent(table: pd.DataFrame, size: int) -> str:
    if not len(limits := table[table["k"] == size][["q1", "q2"]].to_numpy().ravel()):
        return "No BICq equivalent"
    return f"BICq equivalent for q in ({', '.join(format_each(limits, digits=15))})"


def _report_search(candidates: _Candidates, is_searched: bool, size: int) -> List:
    with collect_warnings():
        null = candidates.fit(np.zeros(len(candidates.df), bool))
    report = {
        "NullModel": named(np.array([null.deviance, null.df_residual]), ["Deviance", "DF"]),
        "LEAPSQ": is_searched,
        "glmQ": candidates.family is not None,
        "gaussianQ": candidates.family is None,
        "NumDF": candidates.df,
        "CategoricalQ": candidates.has_factors,
        "IncludeInterceptQ": True,
        "Bestk": size,
    }
    return List(report)


@mirrors("bestglm", "bestglm", effect="random")
def bestglm(
    Xy: FrameLike,
    family: FamilyLike | None = None,
    IC: str = "BIC",
    t: float | str = "default",
    CVArgs: ListLike | str = "default",
    qLevel: float = 0.99,
    TopModels: int = 5,
    method: str = "exhaustive",
    intercept: bool = True,
    weights: VectorLike = None,
    nvmax: int | str = "default",
    RequireFullEnumerationQ: bool = False,
) -> BestGlm:
    """Choose the subset of the predictors that is best by a criterion, among them all.

    Parameters
    ----------
    Xy
        The predictors, with the response last. A glm takes at most 15, and fits every subset.
    family, weights
        As for `glm`.
    IC
        "AIC", "BIC", "BICg" or "BICq". For a linear model, also "LOOCV" or "CV", which compare the
        likeliest model of each size.
    t
        The g of "BICg" (1), the q of "BICq" (0.25), or the repeats of "CV" (1000).
    CVArgs
        `{"Method": "HTF", "K": 10, "REP": 1}` for K folds, or the method "d" to leave K rows out.
    qLevel
        The level at which `bestq` chooses its ranges of q.
    TopModels, nvmax
        How many of the best models to list, and the most predictors in a model.
    method, intercept
        A linear model needs "exhaustive", and every model has an intercept.
    RequireFullEnumerationQ
        Whether to fit every subset of a linear model too, and not only those that could win.

    Returns
    -------
    BestGlm
        `best_model` is the chosen fit, `best_models` lists the best, and `subsets` has the best of
        each size.

    Examples
    --------
    >>> found = r.bestglm(r.data("mtcars")[["wt", "hp", "drat", "mpg"]])
    >>> found.best_model.terms.term_labels
    ('wt', 'hp')
    """
    if IC not in (*PENALTIES, "CV", "LOOCV"):
        raise PyglmrError(f"IC = {IC} invalid.")
    if not intercept:
        raise Unsupported("bestglm with no intercept")
    if family is None:
        _require_exhaustive(method)
    if IC not in PENALTIES and nvmax != "default":
        raise PyglmrError("cross-validation compares models of every size: leave out 'nvmax'")
    candidates = _read_candidates(Xy, family, weights)
    names, rows = list(candidates.x), len(candidates.x)
    largest = len(names) if nvmax == "default" else min(int(nvmax), len(names))
    count, tuning = min(int(TopModels), 2 ** len(names) - 1), None if t == "default" else float(t)
    if min(largest, count) < 1:
        raise PyglmrError("'nvmax' and 'TopModels' must be 1 or more")
    members, likelihoods, is_searched = _list_models(
        candidates, method, largest, count, RequireFullEnumerationQ
    )
    penalty, df = Penalty(IC if IC in PENALTIES else "AIC", tuning), candidates.df
    criteria = penalty.charge(members @ df, rows, int(df.sum())) - 2 * likelihoods
    rule: Penalty | Validation = penalty
    order = np.argsort(criteria, kind="stable")
    best = order[np.unique(members[order].sum(axis=1), return_index=True)[1]]
    top = dict(zip(names, members[order[:count]].T, strict=True))
    leaders, scores = frame(top | {"Criterion": criteria[order[:count]]}), {IC: criteria[best]}
    if IC not in PENALTIES:
        rule = Validation.read(IC, tuning, None if isinstance(CVArgs, str) else CVArgs, rows)
        leaders, scores = pd.NA, _validate(candidates, members[best], rule)
    size, title, ranges = _choose_size(scores), rule.title, (pd.NA, pd.NA)
    if (df == 1).all() and nvmax == "default":
        ranges = tabulate_q(likelihoods[best], rows, qLevel)
        title += f"\n{_describe_equivalent(ranges[0], size)}"
    columns = {"(Intercept)" if is_searched else "Intercept": np.ones(len(best), bool)}
    columns |= dict(zip(names, members[best].T, strict=True))
    labels = [f"{k}*" if k == size else f"{k} " for k in range(len(best))]
    subsets = frame(columns | {"logLikelihood": likelihoods[best]} | scores, labels)
    model, report = (
        candidates.fit(members[best[size]]),
        _report_search(candidates, is_searched, size),
    )
    return BestGlm(model, leaders, ranges[1], ranges[0], subsets, title, report)
