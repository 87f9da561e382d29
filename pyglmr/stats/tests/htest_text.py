"""R's text for a test."""

from __future__ import annotations

from pyglmr.core.result import lines
from pyglmr.core.values import unpack
from pyglmr.printing.numbers import check_digits, format_number, format_numbers, format_p_values
from pyglmr.printing.text import wrap
from pyglmr.stats.tests.htest import HTest

_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


@lines.register
def _htest(test: HTest, digits: int | None = None) -> list[str]:
    digits = check_digits(digits)
    figures = [
        *_format_equations(test, "statistic", digits),
        *_format_equations(test, "parameter", digits),
    ]
    p = format_p_values(unpack(test.p_value).floats(), max(1, digits - 3))[0]
    figures.append(f"p-value {p}" if p.startswith("<") else f"p-value = {p}")
    text = ["", *(f"\t{line}" for line in wrap(test.method)), "", f"data:  {test.data_name}"]
    text += wrap(", ".join(figures)) + _format_hypothesis(test, digits)
    if test.conf_int is not None:
        level = format_number(100 * test.conf_int.attrs["conf.level"])
        bounds = " ".join(format_numbers(test.conf_int, digits=digits))
        text += [f"{level} percent confidence interval:", f" {bounds}"]
    if test.estimate is not None:
        text += ["sample estimates:", *lines(test.estimate, digits=digits)]
    return [*text, ""]


def _format_equations(test: HTest, field: str, digits: int) -> list[str]:
    vector = test.written(field)
    if vector.index is None:
        return []
    # Counts are written in full, where a double as large would take an exponent.
    scipen = 100 if vector.kind == "integer" else None
    texts = format_numbers(vector.floats(), vector.na, max(1, digits - 2), scipen=scipen)
    return [f"{name} = {text}" for name, text in zip(vector.index, texts, strict=True)]


def _format_hypothesis(test: HTest, digits: int) -> list[str]:
    null = test.null_value
    if test.alternative is None:
        return []
    if null is not None and len(null) == 1:
        claim = f"{null.index[0]} is {_RELATIONS[test.alternative]} {format_number(null.iloc[0])}"
        return [f"alternative hypothesis: true {claim}"]
    text = [f"alternative hypothesis: {test.alternative}"]
    return text if null is None else [*text, "null values:", *lines(null, digits=digits)]
