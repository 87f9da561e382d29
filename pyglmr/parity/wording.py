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
    "design": "{subject} was fitted on other predictors in R than in Python",
    "no field": "{subject} exists in R and not in Python",
    "fingerprint": "{subject} differs within its items {r} to {python}; --live shows the values",
    "fingerprint whole": "{subject} differs from its fingerprint; --live shows the values",
    "message": "the messages differ. R: {r!r}. Python: {python!r}",
    "file missing": "R writes or removes {subject}, and the twin does not",
    "file extra": "the twin writes or removes {subject}, and R does not",
    "file state": "{subject} is left as a {r} by R, and as a {python} by the twin",
    "R fails": "R fails, and the script does not expect it: {r}",
    "departure": "a departure from R changes the result",
    "refused": "the twin stops here, unless strict_r is set: {python}",
    "not the translation": "{subject} is neither R's result nor that of pyglmr's own translation",
    "variable": "the twin has no variable for {subject}",
    "changed": "the twin changed {subject} after the last cell in which R assigns it",
    "unshown": "R printed {r} value(s) and the twin {python}; print values with r.show",
    "text": "the printed text differs",
    "layout": "a printed digit or the layout differs",
    "decimals": "{subject} holds numbers as text, whose last digits differ",
    "figure warning": "a warning that R gives as it draws: {r}",
    "crash": "the twin fails, and R does not: {python}",
    "lost error": "R fails, and the twin does not: {r}",
    "other error": "the errors differ. R: {r}. Python: {python}",
    "lost warning": "R warns, and the twin does not: {r}",
    "extra warning": "the twin warns, and R does not: {python}",
    "gap": "{python}",
    "no cell": "no cell of the twin names this statement",
    "depends": "it depends on line {subject}, which is not migrated",
    "figure": "a figure, of which the recording holds only a picture",
    "figure count": "{subject}: R draws {r} and the twin {python}",
    "figure unchecked": "{subject}, which is drawn",
    "function": "a function, which each language shows in its own way",
    "call": "a call, which echoes code",
    "machine": "a description of R's installation, or a page of its viewer",
    "our own": "a table, for which the twin shows one of pyglmr's own",
    "unrecorded": "a result that a recording of format 1 does not hold",
    "format 1": (
        "written files, figures, messages, inline code and all of a long vector, which a recording "
        "of format 1 does not hold; record it again"
    ),
    "file unchecked": "what pyglmr cannot read of {subject}",
    "no function": "the function {subject}, which the script never calls and the twin lacks",
    "function never ran": "the function {subject}, which never ran (twin line {python})",
    "branch never ran": "the branch at twin line {python}, which never ran",
    "no translation": "the result without strict_r, as pyglmr has no translation to check it with",
    "in R": "it runs in R, whose results were compared too: {r}",
    "lapsed": "the acceptance of {subject} has lapsed: the result has changed in {python}",
    # Of a port, and of a twin's cell that holds another library's values.
    "no counterpart": "{subject} has no counterpart in Python{python}",
    "no fit": "{subject} has no counterpart in Python: no fit, and no vector, has its coefficients",
    "R misleads": "R is the one at fault: without R's faults, pyglmr too gives Python's numbers",
    "R stops early": (
        "R stops iterating short of the optimum: with epsilon = 1e-14 in glm.control, its "
        "analysis gives Python's numbers"
    ),
    "not printed": "R shows {r} as {subject}, and Python prints no such number{python}",
    "other heading": "{subject} is {r} in R, which Python prints under another of R's headings",
    "misprinted": "Python holds this result, but prints {python}, which is not R's",
    "no label": "{subject} has {r} in R, and not in Python",
    "extra label": "{subject} has {python} in Python, and not in R",
    "order": "{subject} holds the same values as in R, in another order",
    "reordered": "the rows of {subject} are in another order",
    "reordered by key": "the rows of {subject} are in another order, and were paired by {r}",
    "rounded": "{subject} is rounded on one side, and agrees to the digits kept",
    "paired": "{subject} agrees with {python}",
    "printed": "{subject} agrees with Python's output, to the digits printed",
    "concealed": "the recording holds only a fingerprint of {subject}; use --live or --keep-data",
    "upstream": "on the way there, {subject} already differs",
    "namesake": "{subject}, which differs in Python, though no result that follows from it does",
    "detail": "{subject}, which Python does not give",
    "no adapter": "{subject}, an object that no adapter reads",
    "wording": "text that R writes in words, with no number: {r}",
    "clock": "the date or the time of R's run",
    "R's object": "the type or the fields of an object of R's",
    "port figure": "a figure, since a port draws in its own way",
    "extra number": "what Python prints and R does not: {python}",
    "extra fit": "the fit {subject}, which is none of those that R keeps",
    "removed file": "the removal of {subject}, which R leaves in place",
    "extra column": "the column {subject}, which R does not write",
    "extra file": "the file {subject}, which R does not write",
}
# The slips that `verify` can prove, by making them in R's analysis.
CAUSES = {
    "penalty": "the Python fit is penalised, and R's is not",
    "reference-level": "a factor has another reference level",
    "response-flipped": "Python models the other outcome of the response",
    "rows-dropped": "Python leaves out rows that R keeps",
    "no-intercept": "the Python model has no intercept",
    "offset": "the offset is missing, or on another scale",
    "weights": "the weights are missing, or have another meaning",
    "link": "the link function differs",
    "family": "the family differs",
    "dispersion": "the dispersion is fixed on one side, and estimated on the other",
    "scale-of-prediction": "one side predicts the mean, and the other the linear predictor",
    "ddof": "Python divides a variance by n, and R by n - 1",
    "continuity-correction": "only one side corrects for continuity",
    "variance-assumption": "only one side assumes equal variances",
}


def sentence(finding: Finding, sentences: dict[str, str] = FINDINGS) -> str:
    pattern = sentences[finding.kind]
    return pattern.format(subject=finding.subject, r=finding.r, python=finding.python)


def whole_digits(digits: float | None) -> int | None:
    """Digits of agreement as they are shown: never rounded up."""
    return None if digits is None else math.floor(digits)
