"""pyglmr's GLMs as scikit-learn estimators, with a formula for their terms."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
except ImportError as error:
    raise ImportError("pyglmr.sklearn needs scikit-learn: install pyglmr[sklearn]") from error
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pyglmr.core.argument_types import FrameLike, ListLike
from pyglmr.core.conditions import PyglmrError, handle_warnings
from pyglmr.core.departures import WEIGHTED_LIKELIHOOD
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import as_frame, is_frame, unpack
from pyglmr.core.vector import Array
from pyglmr.fitting.families import Family, binomial, to_family
from pyglmr.formula.notation import Formula, code, join_sides, symbols
from pyglmr.formula.scope import Scope, index_names, seal_scopes
from pyglmr.stats.glm import GlmSpecification
from pyglmr.stats.model.call import FamilyLike, ModelCall, recorded_site
from pyglmr.stats.predict import predict
from pyglmr.syntax import Symbol, deparse

__all__ = ["GLMClassifier", "GLMRegressor"]


class _GLM(BaseEstimator):
    """What the two estimators share: from `X`, `y` and weights to a fit, and on to predictions."""

    formula: str
    contrasts: ListLike | None
    control: ListLike | None
    env: Mapping[str, Any] | None

    def _read_rows(self, X: FrameLike | ArrayLike, reset: bool) -> pd.DataFrame:
        """A frame keeps its columns' types. Those of an array are named x0, x1 and so on."""
        if is_frame(X) or (isinstance(X, Mapping) and not issparse(X)):
            rows = validate_data(self, as_frame(X), reset=reset, skip_check_array=True)
        else:
            rows = pd.DataFrame(validate_data(self, X, reset=reset, dtype=np.float64))
        numbered = [f"x{j}" for j in range(self.n_features_in_)]
        names = list(getattr(self, "feature_names_in_", numbered))
        return rows if rows.columns.tolist() == names else rows.set_axis(names, axis=1)

    def _read_training_rows(
        self, X: FrameLike | ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[pd.DataFrame, Array, Array | None]:
        """The rows, responses and weights. A row of weight zero is as if it were absent."""
        if y is None:
            raise PyglmrError("the estimator requires y to be passed, but the target y is None")
        rows = self._read_rows(X, reset=True)
        refuse_reordered({"X": X, "y": y, "sample_weight": sample_weight})
        response = column_or_1d(
            check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True
        )
        check_consistent_length(rows, response)
        if sample_weight is None:
            return rows, response, None
        weights = check_array(sample_weight, ensure_2d=False, input_name="sample_weight")
        if weights.shape != response.shape:
            raise PyglmrError(
                f"sample_weight has the shape {weights.shape}, and y {response.shape}"
            )
        if not (used := weights != 0).any():
            raise PyglmrError("every sample weight is zero")
        return (
            (rows, response, weights) if used.all() else (rows[used], response[used], weights[used])
        )

    def _read_formula(self, rows: pd.DataFrame) -> tuple[Formula, str]:
        """The whole formula, and a name for its response that means nothing else in it."""
        if not isinstance(self.formula, str):
            raise PyglmrError(
                "'formula' must be text, such as '~ age + sex'. Functions go in 'env'"
            )
        given = Formula(self.formula)
        if (left := given.left) is not None:
            raise PyglmrError(
                f"the response is the y given to fit: remove '{deparse(left)}' from the formula"
            )
        response = "y"
        while response in rows or response in symbols(given.right):
            response += "_"
        return join_sides(Symbol(response), code(given.right)), response

    def _fit_model(
        self, rows: pd.DataFrame, y: Array, weights: Array | None, family: Family, **options: str
    ) -> None:
        formula, response = self._read_formula(rows)
        arguments: dict[str, Any] = {
            "formula": formula,
            "family": family,
            "data": rows.assign(**{response: y}),
            "weights": weights,
            "na_action": "fail",
            "contrasts": self.contrasts,
            "control": self.control,
            **options,
        }
        given = tuple(name for name, value in arguments.items() if value is not None)
        call = ModelCall(GlmSpecification(**arguments), given, recorded_site({}))
        # In a search or a pipeline the caller is scikit-learn, and a fit must not depend on that.
        with seal_scopes(), handle_warnings(_concerns_counts):
            self.model_ = model = call.fit(Scope(index_names(self.env)))
        first = int(model.terms.intercept)
        self.intercept_ = float(model.fit.beta[0]) if first else 0.0
        self.coef_ = model.fit.beta[first:].copy()
        self.coef_names_ = np.array(model.layout.names[first:], object)
        self.n_iter_ = model.iter

    def _predict(self, X: FrameLike | ArrayLike, scale: str) -> Array:
        check_is_fitted(self, "model_")
        rows = self._read_rows(X, reset=False)
        with seal_scopes():
            values = unpack(predict(self.model_, rows, type=scale)).floats()
        if (lost := ~np.isfinite(values)).any():
            raise PyglmrError(
                f"{lost.sum()} of the rows have no prediction, the first being "
                f"{rows.index[lost.argmax()]}: a term is NaN or infinite there"
            )
        return np.array(values)


def _concerns_counts(warning: Warning) -> bool:
    """Whether it is about the likelihood of counts. Sample weights and rates are not counts."""
    departure = getattr(warning, "departure", None)
    return departure == WEIGHTED_LIKELIHOOD.name or str(warning).startswith("non-integer ")


class GLMRegressor(RegressorMixin, _GLM):
    """A generalized linear model of an amount or a count, with no penalty.

    Parameters
    ----------
    formula
        The right side of R's formula, such as "~ age + ns(bmi, 3) + offset(log(years))". The
        default takes every column. Those of an array are named x0, x1 and so on.
    family
        A name such as "poisson", or a family such as `r.tweedie(1.5, 0)`.
    contrasts, control
        As for `glm`.
    env
        Your own functions and values that the formula uses, by name.

    Attributes
    ----------
    model_
        The `Glm`, for `summary`, `anova`, `confint` and the like.
    coef_, coef_names_, intercept_
        The coefficients of the design's columns, with 0 for an aliased one, and their names.

    Examples
    --------
    >>> d = r.data("warpbreaks")
    >>> fit = GLMRegressor("~ tension", "poisson").fit(d[["tension"]], d["breaks"])
    >>> fit.predict(d[["tension"]][:1]).round(2).tolist()
    [36.39]
    """

    def __init__(
        self,
        formula: str = "~ .",
        family: FamilyLike = "gaussian",
        *,
        contrasts: ListLike | None = None,
        control: ListLike | None = None,
        env: Mapping[str, Any] | None = None,
    ) -> None:
        self.formula, self.family = formula, family
        self.contrasts, self.control, self.env = contrasts, control, env

    def fit(
        self, X: FrameLike | ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit the model. `sample_weight` holds R's prior weights, such as exposures."""
        rows, response, weights = self._read_training_rows(X, y, sample_weight)
        self._fit_model(rows, response.astype(np.float64), weights, to_family(self.family))
        return self

    def predict(self, X: FrameLike | ArrayLike) -> Array:
        """Give each row's mean, on the scale of the response."""
        return self._predict(X, "response")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = to_family(self.family).distribution.refuses is not None
        return tags


class GLMClassifier(ClassifierMixin, _GLM):
    """A binomial model of two classes, with no penalty: by default, logistic regression.

    Parameters
    ----------
    formula
        The right side of R's formula, such as "~ age + ns(bmi, 3)". The default takes every column.
        Those of an array are named x0, x1 and so on.
    link
        "logit", "probit", "cloglog", "cauchit" or "log".
    method
        "glm.fit", or "firth" for estimates that stay finite when the classes are separated.
    contrasts, control
        As for `glm`.
    env
        Your own functions and values that the formula uses, by name.

    Attributes
    ----------
    classes_
        The two labels, sorted. The model is that of the second's probability.
    model_
        The `Glm`, for `summary`, `anova`, `confint` and the like.
    coef_, coef_names_, intercept_
        The coefficients of the design's columns, with 0 for an aliased one, and their names. As in
        `LogisticRegression`, `coef_` is one row and `intercept_` one item.

    Examples
    --------
    >>> d = r.data("mtcars")
    >>> GLMClassifier("~ wt").fit(d[["wt"]], d["am"]).predict_proba(d[["wt"]][:1]).round(3)
    array([[0.183, 0.817]])
    """

    def __init__(
        self,
        formula: str = "~ .",
        link: str = "logit",
        *,
        method: str = "glm.fit",
        contrasts: ListLike | None = None,
        control: ListLike | None = None,
        env: Mapping[str, Any] | None = None,
    ) -> None:
        self.formula, self.link, self.method = formula, link, method
        self.contrasts, self.control, self.env = contrasts, control, env

    def fit(
        self, X: FrameLike | ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit the model. A row of weight 2 counts as two such rows."""
        rows, labels, weights = self._read_training_rows(X, y, sample_weight)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        if len(classes) != 2:
            found = "one class" if len(classes) == 1 else f"{len(classes)} classes"
            raise PyglmrError(f"Only binary classification is supported. y has {found}")
        self._fit_model(rows, codes, weights, binomial(self.link), method=self.method)
        self.classes_ = classes
        self.coef_, self.intercept_ = self.coef_[None], np.array([self.intercept_])  # type: ignore[assignment]
        return self

    def decision_function(self, X: FrameLike | ArrayLike) -> Array:
        """Give the linear predictor, less its value at a probability of one half."""
        return self._predict(X, "link") - self.model_.family.linkfun(0.5)

    def predict_proba(self, X: FrameLike | ArrayLike) -> Array:
        """Give each row's probabilities, with a column for each of `classes_`."""
        second = self._predict(X, "response")
        if ((second < 0) | (second > 1)).any():
            raise PyglmrError(f"under the {self.link} link, some means are outside 0 to 1")
        return np.column_stack([1 - second, second])

    def predict_log_proba(self, X: FrameLike | ArrayLike) -> Array:
        """Give the logarithms of `predict_proba`."""
        return np.log(self.predict_proba(X))

    def predict(self, X: FrameLike | ArrayLike) -> Array:
        """Give each row's likelier class."""
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
