"""R's text for pROC's curves, areas and intervals."""

from __future__ import annotations

from pyglmr.core.options import SETTINGS
from pyglmr.core.result import lines
from pyglmr.core.values import unpack
from pyglmr.packages.proc.curve import Auc, CiAuc, Roc
from pyglmr.printing.items import item_texts
from pyglmr.printing.numbers import format_number
from pyglmr.printing.rounding import to_significant


def _format_figure(value: float, percent: bool, digits: int | None) -> str:
    if value != value:
        return "NA"
    digits = max(3, SETTINGS.digits - 3) if digits is None else digits
    return format_number(float(to_significant(float(value), digits))) + ("%" if percent else "")


@lines.register
def _auc_lines(value: Auc, digits: int | None = None) -> list[str]:
    roc, span, title = value.roc, value.span, "Area under the curve"
    if span.bounds is not None:
        high, low = (_format_figure(bound * roc.scale, roc.percent, 15) for bound in span.bounds)
        title = "Corrected partial" if span.correct else "Partial"
        title += f" area under the curve ({span.focus} {high}-{low})"
    return [f"{title}: {_format_figure(value, roc.percent, digits)}"]


@lines.register
def _ci_lines(value: CiAuc, digits: int | None = None) -> list[str]:
    lower, _, upper = (_format_figure(bound, value.percent, digits) for bound in value)
    level = _format_figure(100 * value.conf_level, True, digits)
    return [f"{level} CI: {lower}-{upper} ({value.method})"]


@lines.register
def _roc_lines(roc: Roc, digits: int | None = None, call: bool = True) -> list[str]:
    arguments = ", ".join(f"{name}={source}" for name, source in roc.site.arguments.items())
    text = ["", "Call:", f"roc({arguments})", ""] if call else []
    controls, cases = f"{roc.ranking.n_neg} controls", f"{roc.ranking.n_pos} cases"
    if roc.variables != ():
        y, x = roc.variables or (roc.site.source("response"), roc.site.source("predictor"))
        low, high = item_texts(unpack(roc.levels))
        controls, cases = f"{x} in {controls} ({y} {low})", f"{cases} ({y} {high})"
    text.append(f"Data: {controls} {roc.direction} {cases}.")
    text += (
        ["Area under the curve not computed."] if roc.auc is None else _auc_lines(roc.auc, digits)
    )
    return text if roc.ci is None else text + _ci_lines(roc.ci, digits)
