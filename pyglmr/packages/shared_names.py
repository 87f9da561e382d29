"""Names that several packages use. Each function tells them apart by its arguments."""

from __future__ import annotations

from typing import Any

from pyglmr.core.catalogue import mirrors
from pyglmr.core.lists import List
from pyglmr.core.values import is_atomic, is_frame, unpack
from pyglmr.packages.caret.confusion_matrix import class_rate
from pyglmr.packages.presence_absence.accuracy import measure, survey_auc
from pyglmr.packages.proc.curve import Roc, curve_area, is_absent
from pyglmr.packages.proc.roc import build


@mirrors("PresenceAbsence", "auc", hints=("formula text",))
@mirrors("pROC", "auc", hints=("formula text",))
def auc(*arguments: Any, **options: Any) -> Any:
    """The area under a ROC curve.

    - pROC: `auc(roc, partial_auc=...)`, `auc(response, predictor)` or `auc("y ~ x", data)`.
    - PresenceAbsence: `auc(DATA, st_dev=True, which_model=1, na_rm=False)`.
    """
    first = arguments[0] if arguments else options.get("roc", options.get("DATA"))
    if isinstance(first, Roc):
        return curve_area(*arguments, **options)
    columns = any(isinstance(one, str) for one in (*arguments[1:2], options.get("response")))
    if is_frame(first) and not columns:
        return survey_auc(*arguments, **options)
    if is_atomic(first) and len(shape := unpack(first).dim or ()) == 2 and shape[1] > 2:
        return survey_auc(*arguments, **options)
    curve = build(*arguments, **options)
    if isinstance(curve, List):
        return List({name: one.auc for name, one in curve.items()})
    return curve if is_absent(curve) else curve.auc


def _rate(name: str, data: Any, second: Any, label: Any, st_dev: bool | None) -> Any:
    if isinstance(second, bool):
        second, st_dev = None, second
    if second is None and label is None:
        return measure(name, data, st_dev is None or st_dev)
    return class_rate(name.capitalize(), data, second, label)


@mirrors("caret", "sensitivity")
@mirrors("PresenceAbsence", "sensitivity")
def sensitivity(
    data: Any = None,
    reference: Any = None,
    positive: str | None = None,
    *,
    CMX: Any = None,
    st_dev: bool | None = None,
) -> Any:
    """The share of true positives that are found.

    PresenceAbsence's for a table alone or with `st_dev`; caret's for two factors, or for a table
    and its `positive` class.
    """
    return _rate("sensitivity", data if CMX is None else CMX, reference, positive, st_dev)


@mirrors("caret", "specificity")
@mirrors("PresenceAbsence", "specificity")
def specificity(
    data: Any = None,
    reference: Any = None,
    negative: Any = None,
    *,
    CMX: Any = None,
    st_dev: bool | None = None,
) -> Any:
    """The share of true negatives that are found. It dispatches as `sensitivity` does."""
    return _rate("specificity", data if CMX is None else CMX, reference, negative, st_dev)
