"""Findings in words."""

from __future__ import annotations

import math

from pyglmr.parity.outcomes import Finding

FINDINGS = {
    "number": "{subject} is {r} in R and {python} in Python",
    "value": "{subject} is {r} in R and {python} in Python",
    "type": "{subject} is of type {r} in R and {python} in Python",
    "shape": "{subject} has size {r} in R and {python} in Python",
    "unsampled": "{subject} differs outside its recorded sample",
    "field": "{subject} exists in Python and not in R",
    "unreadable": "{subject} cannot be read in Python: {python}",
    "no fields": "{subject} declares no field to compare",
    "variable": "the twin has no variable for {subject}",
    "changed": "the twin changed {subject} after the last cell in which R assigns it",
    "unshown": "R printed {r} value(s) and the twin {python}; print values with r.show",
    "text": "the printed text differs",
    "layout": "a printed digit or the layout differs",
    "decimals": "{subject} holds numbers as text, whose last digits differ",
    "figure warning": "R warns as it draws, and figures are not compared: {r}",
    "crash": "the twin fails, and R does not: {python}",
    "lost error": "R fails, and the twin does not: {r}",
    "other error": "the errors differ. R: {r}. Python: {python}",
    "lost warning": "R warns, and the twin does not: {r}",
    "extra warning": "the twin warns, and R does not: {python}",
    "gap": "{python}",
    "no cell": "no cell of the twin names this statement",
    "depends": "it depends on line {subject}, which is not migrated",
    "figure": "figures are shown, and not compared",
    "figure count": "{subject}: R draws {r} and the twin {python}",
    "figure unchecked": "{subject} is drawn, and not compared",
    "function": "a function is shown in each language's own way, and not compared",
    "our own": "this result belongs to the machine, the hour or pyglmr, and cannot be R's",
}


def sentence(finding: Finding, sentences: dict[str, str] = FINDINGS) -> str:
    pattern = sentences[finding.kind]
    return pattern.format(subject=finding.subject, r=finding.r, python=finding.python)


def whole_digits(digits: float | None) -> int | None:
    """Digits of agreement as they are shown: never rounded up."""
    return None if digits is None else math.floor(digits)
