"""`confusionMatrix`, and the rates that it is made of."""

from __future__ import annotations

import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.tables import table
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg, warn
from pyglmr.core.generics import generic
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.result import Result
from pyglmr.core.values import matrix, pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.items import item_texts
from pyglmr.stats.kappa import cohen_kappa
from pyglmr.stats.tests.checks import check_same_length, levels_of, numbers, quote_labels
from pyglmr.stats.tests.chisq_fisher import mcnemar_test
from pyglmr.stats.tests.prop_test import at_least, exact_lower, exact_upper

MODES = ("sens_spec", "prec_recall", "everything")
# Where these cannot be computed caret gives NA, and for the others NaN.
_NA_WHEN_UNDEFINED = ("Sensitivity", "Specificity", "Precision", "Recall")


@dataclass(repr=False, eq=False)
class ConfusionMatrix(Result):
    r_class = ("confusionMatrix",)
    r_fields = ("positive", "table", "overall", "byClass", "mode")

    positive: str | None
    table: pd.DataFrame
    overall: pd.Series
    by_class: Any
    mode: str


@mirrors("caret", "confusionMatrix")
@generic
def confusion_matrix(
    data: MatrixLike,
    reference: VectorLike = None,
    positive: str | None = None,
    dnn: Sequence[str] = ("Prediction", "Reference"),
    prevalence: VectorLike = None,
    mode: str = "sens_spec",
) -> ConfusionMatrix:
    """Cross predicted classes with true ones, and compute accuracy, kappa and each class's rates.

    Parameters
    ----------
    data
        The predicted classes as a factor, or a square table with the true classes across. The
        result of `train` gives the table of the rows that it held out.
    reference
        The true classes, as a factor. Leave it out with a table.
    positive
        With two classes, the one that counts as positive. By default, the first level.
    dnn
        The titles of the table's rows and columns.
    prevalence
        The share of positives in the population or, with more than two classes, each class's share
        by name. By default, the shares in the data.
    mode
        Which rates are printed: "sens_spec", "prec_recall" or "everything".

    Returns
    -------
    ConfusionMatrix
        `table` has the counts, `overall` accuracy and kappa with their tests, and `by_class`
        sensitivity, specificity and the other rates.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> guess = r.factor(r.as_integer(mtcars["wt"] < 3))
    >>> result = r.confusion_matrix(guess, r.factor(mtcars["am"]), positive="1")
    >>> result.table
    Reference    0   1
    Prediction
    0           18   2
    1            1  11
    >>> result.overall[["Accuracy", "Kappa"]]
    Accuracy    0.906250
    Kappa       0.803279
    dtype: float64
    """
    if unpack(data).dim is not None and isinstance(reference, str):
        reference, positive = None, reference
    crossed = (
        _read_square_table(data) if reference is None else _cross_factors(data, reference, dnn)
    )
    counts, labels = crossed.grid().astype(float), _labels(crossed)
    if positive is not None and not isinstance(positive, str):
        raise PyglmrError(f"positive argument must be character, as in '{labels[-1]}'")
    rates, missing = _rates(counts, _prevalences(prevalence, labels, positive))
    names, values = list(rates), np.column_stack(list(rates.values()))
    if len(labels) == 2:
        at = _position(positive, labels)
        positive, by_class = labels[at], pack(Vector(values[at], missing[at], pd.Index(names)))
    else:
        by_class = matrix(values, [f"Class: {label}" for label in labels], names, missing)
    mode = match_arg(mode, MODES, "mode")
    return ConfusionMatrix(positive, pack(crossed), _overall_statistics(counts), by_class, mode)


def _labels(crossed: Vector, axis: int = 0) -> list[str]:
    return item_texts(unpack((crossed.dimnames or ())[axis])).tolist()


def _position(label: str | None, labels: list[str]) -> int:
    if label is not None and label not in labels:
        raise PyglmrError(f"subscript out of bounds: '{label}' is not among {quote_labels(labels)}")
    return 0 if label is None else labels.index(label)


def _read_square_table(value: Any) -> Vector:
    given = unpack(value)
    if given.dim is None or len(given.dim) != 2:
        raise PyglmrError("the table must have two dimensions; with a factor, give 'reference' too")
    if given.dim[0] != given.dim[1]:
        raise PyglmrError("the table must nrow = ncol, but is {} x {}".format(*given.dim))
    letters = pd.Index(list(string.ascii_uppercase[: given.dim[0]]))
    axes = tuple(letters if axis is None else axis for axis in given.dimnames or (None, None))
    crossed = replace(given, dimnames=axes, attributes=given.attributes or {"class": "table"})
    if (rows := _labels(crossed)) != (columns := _labels(crossed, 1)):
        raise PyglmrError(
            "the table must the same classes in the same order, "
            f"but has {quote_labels(rows)} down and {quote_labels(columns)} across"
        )
    if len(rows) < 2:
        raise PyglmrError("there must be at least 2 factors levels in the data")
    return crossed


def _cross_factors(data: Any, reference: Any, dnn: Any, quiet: bool = False) -> Vector:
    refuse_reordered({"data": data, "reference": reference})
    guess, truth = unpack(data), unpack(reference)
    if guess.kind != "factor" or truth.kind != "factor":
        raise PyglmrError("`data` and `reference` should be factors with the same levels.")
    guessed, levels = levels_of(guess), levels_of(truth)
    both = f"They are {quote_labels(guessed)}, and in the reference {quote_labels(levels)}."
    if len(guessed) > len(levels):
        raise PyglmrError(f"the data cannot have more levels than the reference. {both}")
    if not set(guessed) & set(levels):
        raise PyglmrError(f"The data must contain some levels that overlap the reference. {both}")
    check_same_length(
        "all arguments must have the same length", data=len(guess), reference=len(truth)
    )
    if guessed != levels:
        codes = np.append(pd.Index(levels).get_indexer(guessed), -1)[guess.data]
        if ((codes < 0) & ~guess.missing).any():
            raise PyglmrError(f"The data contain levels not found in the data. {both}")
        if not quiet:
            warn(
                "Levels are not in the same order for reference and data. "
                "Refactoring data to match."
            )
        guess = Vector(codes, guess.na, levels=truth.levels)
    return _read_square_table(table(guess, truth, dnn=list(dnn)))


def _prevalences(prevalence: Any, labels: list[str], positive: str | None) -> Array | None:
    if prevalence is None:
        return None
    shares, names = numbers(prevalence, "prevalence"), unpack(prevalence).names
    if len(labels) == 2:
        if len(shares) != 1:
            raise PyglmrError("with two levels, one prevalence probability must be specified")
        return np.where(np.arange(2) == _position(positive, labels), shares, 1 - shares)
    if names is None or sorted(map(str, names)) != sorted(labels):
        raise PyglmrError("with >2 classes, the prevalence vector must have names, one per class")
    return shares[[list(map(str, names)).index(label) for label in labels]]


def _rates(counts: Array, prevalence: Array | None) -> tuple[dict[str, Array], Array]:
    """Each class against the others, and a mask of the rates that R gives as NA."""
    n, hits, guessed, true = counts.sum(), counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = true / n if prevalence is None else prevalence
        se, sp, precision = hits / true, (n - true - guessed + hits) / (n - true), hits / guessed
        rates = {
            "Sensitivity": se,
            "Specificity": sp,
            "Pos Pred Value": se * share / (se * share + (1 - sp) * (1 - share)),
            "Neg Pred Value": sp * (1 - share) / ((1 - se) * share + sp * (1 - share)),
            "Precision": precision,
            "Recall": se,
            "F1": 2 * precision * se / (precision + se),
            "Prevalence": share,
            "Detection Rate": hits / n,
            "Detection Prevalence": guessed / n,
            "Balanced Accuracy": (se + sp) / 2,
        }
    missing = {name: np.isnan(rates[name]) & (name in _NA_WHEN_UNDEFINED) for name in rates}
    missing["F1"] = np.isnan(precision + se)
    for name in ("Pos Pred Value", "Neg Pred Value", "Balanced Accuracy"):
        missing[name] = np.isnan(se + sp)
    return rates, np.column_stack(list(missing.values()))


def _overall_statistics(counts: Array) -> pd.Series:
    n, right = float(counts.sum()), float(counts.trace())
    if not n:
        raise PyglmrError("the table is empty: no row has both a prediction and a reference")
    commonest = float(counts.sum(axis=0).max() / n)
    figures = {
        "Accuracy": right / n,
        "Kappa": cohen_kappa(counts),
        "AccuracyLower": exact_lower(right, n, 0.025),
        "AccuracyUpper": exact_upper(right, n, 0.025),
        "AccuracyNull": commonest,
        "AccuracyPValue": at_least(right, n, commonest),
        "McnemarPValue": mcnemar_test(counts).p_value,
    }
    return pd.Series({name: float(value) for name, value in figures.items()})


def class_rate(name: str, data: Any, reference: Any, label: Any, prevalence: Any = None) -> Any:
    """One of the rates of `confusion_matrix`, by its name.

    `label` is the negative class for "Specificity" and "Neg Pred Value", and else the positive.
    """
    if reference is None or isinstance(reference, str):
        crossed, label = _read_square_table(data), reference or label
    elif {unpack(data).kind, unpack(reference).kind} != {"factor"}:
        raise PyglmrError("inputs must be factors")
    elif len({*levels_of(unpack(data)), *levels_of(unpack(reference))}) != 2:
        raise PyglmrError("input data must have the same two levels")
    else:
        crossed = _cross_factors(data, reference, ("", ""), quiet=True)
    labels = _labels(crossed)
    if name in ("Specificity", "Neg Pred Value") and label is not None:
        positive = np.ones(len(labels), bool)
        positive[[_position(one, labels) for one in unpack(label).data]] = False
    else:
        positive = np.arange(len(labels)) == _position(label, labels)
    sides = np.array([positive, ~positive], float)
    shares = _prevalences(prevalence, ["positive", "negative"], None)
    rates, missing = _rates(sides @ crossed.grid() @ sides.T, shares)
    return pd.NA if missing[0, list(rates).index(name)] else float(rates[name][0])


@mirrors("caret", "posPredValue")
def pos_pred_value(
    data: MatrixLike,
    reference: VectorLike = None,
    positive: str | None = None,
    prevalence: VectorLike = None,
) -> Any:
    """Compute the chance that a row predicted positive is truly positive.

    Parameters
    ----------
    data
        The predicted classes as a factor, or a square table with the true classes across.
    reference
        The true classes, as a factor. Leave it out with a table.
    positive
        The positive class. By default, the first level.
    prevalence
        The share of positives in the population. By default, their share in the data.

    Returns
    -------
    float
        The positive predictive value, or NA if a class is absent.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> guess = r.factor(r.as_integer(mtcars["wt"] < 3))
    >>> print(round(r.pos_pred_value(guess, r.factor(mtcars["am"]), positive="1"), 4))
    0.9167
    """
    return class_rate("Pos Pred Value", data, reference, positive, prevalence)


@mirrors("caret", "negPredValue")
def neg_pred_value(
    data: MatrixLike,
    reference: VectorLike = None,
    negative: str | None = None,
    prevalence: VectorLike = None,
) -> Any:
    """Compute the chance that a row predicted negative is truly negative.

    Parameters
    ----------
    data
        The predicted classes as a factor, or a square table with the true classes across.
    reference
        The true classes, as a factor. Leave it out with a table.
    negative
        The negative class. By default, the second level.
    prevalence
        The share of positives in the population. By default, their share in the data.

    Returns
    -------
    float
        The negative predictive value, or NA if a class is absent.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> guess = r.factor(r.as_integer(mtcars["wt"] < 3))
    >>> print(round(r.neg_pred_value(guess, r.factor(mtcars["am"]), negative="0"), 4))
    0.9
    """
    return class_rate("Neg Pred Value", data, reference, negative, prevalence)


@mirrors("caret", "precision")
def precision(data: MatrixLike, reference: VectorLike = None, relevant: str | None = None) -> Any:
    """Compute the share of the rows predicted `relevant`, by default the first class, that are."""
    return class_rate("Precision", data, reference, relevant)


@mirrors("caret", "recall")
def recall(data: MatrixLike, reference: VectorLike = None, relevant: str | None = None) -> Any:
    """Compute the share of the `relevant` rows, by default the first class, predicted as such."""
    return class_rate("Recall", data, reference, relevant)


@mirrors("caret", "F_meas")
def f_meas(
    data: MatrixLike, reference: VectorLike = None, relevant: str | None = None, beta: float = 1
) -> Any:
    """Compute the harmonic mean of `precision` and `recall`, which weighs `beta` times as much."""
    exact, found = precision(data, reference, relevant), recall(data, reference, relevant)
    if exact is pd.NA or found is pd.NA:
        return pd.NA
    return (1 + beta**2) * exact * found / (beta**2 * exact + found) if exact or found else np.nan
