"""Compare the errors, warnings and messages of a cell."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator

from pyglmr.parity.compare.text import Printout, holds_words, same_text, same_words
from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.recording import CellStep, Step
from pyglmr.syntax import variable_name

# The tidyverse and S4 say where an error arose before they give its cause.
_CONTEXT = re.compile(r"(?s)\A.*(?:Caused by error.*\n! |\n✖ |method for function '[^']*': )")
# The rows that a ggplot does draw are compared.
_ROWS_NOT_DRAWN = re.compile(r"Removed \d+ rows? containing ")
# `attach` tells where a frame stands on R's search path, which each package shifts.
_POSITION = re.compile(r" \(pos = \d+\)")
# The tidyverse words these notes otherwise from one release to the next.
_ADVICE = re.compile(r"`summarise\(\)` has |Joining with ")


def compare_errors(r: Step, python: Step) -> Iterator[Finding]:
    if python.error is None and r.error is not None:
        yield Finding(Verdict.DIFFERENT, "lost error", r=r.error)
    elif python.error is not None and r.error is None:
        yield Finding(Verdict.DIFFERENT, "crash", python=python.error)
    elif python.error is not None and not _is_same_error(r.error or "", python.error):
        yield Finding(Verdict.DIFFERENT, "other error", r=r.error or "", python=python.error)
    else:
        for text in r.later_errors:
            if not any(_is_same_error(text, one) for one in python.later_errors):
                yield Finding(Verdict.DIFFERENT, "lost error", r=text)
        for text in python.later_errors[len(r.later_errors) :]:
            yield Finding(Verdict.DIFFERENT, "crash", python=text)


def _is_same_error(r: str, python: str) -> bool:
    cause = _CONTEXT.sub("", r)
    if absent := re.fullmatch(r"object '(.*)' not found", cause):
        unnamed = f"NameError: name '{variable_name(absent[1])}' is not defined"
        if python.endswith((unnamed, f"KeyError: {absent[1]!r}")):
            return True
    return holds_words(python, cause.removesuffix("."))


def compare_warnings(r: Step, python: CellStep, of_figures: Collection[str]) -> Iterator[Finding]:
    theirs, ours = dict.fromkeys(r.warnings), dict.fromkeys(python.warnings)
    for text in _shown_by_r(theirs):
        if r.ggplots and _ROWS_NOT_DRAWN.match(text):
            continue
        if text not in ours and not any(holds_words(one, text) for one in ours):
            if text in of_figures:
                yield Finding(Verdict.NOT_COMPARED, "figure warning", r=text)
            else:
                yield Finding(Verdict.DIFFERENT, "lost warning", r=text)
    for text in dict.fromkeys(python.r_warnings):
        if text not in theirs and not any(holds_words(text, one) for one in theirs):
            yield Finding(Verdict.DIFFERENT, "extra warning", python=text)


def _shown_by_r(warnings: Iterable[str]) -> Iterator[str]:
    """A Poisson fit warns of each fractional count, and a console keeps only the first."""
    fractional = 0
    for text in warnings:
        is_fractional = text.startswith("non-integer x = ")
        fractional += is_fractional
        if not is_fractional or fractional == 1:
            yield text


def compare_messages(r: Step, python: Step) -> Iterator[Finding]:
    """Standard error. A package's notes on itself may be repeated by the twin, or not."""
    notes = {_POSITION.sub("", line).strip() for note in r.notes for line in note.split("\n")}
    lines = python.messages.splitlines(keepends=True)
    own = set(r.messages.splitlines(keepends=True))
    kept = [line for line in lines if line in own or not _is_note(line.strip(), notes)]
    theirs, ours = Printout(r.messages), Printout("".join(kept))
    if not (same_text(theirs, ours) or same_words(theirs, ours, [])):
        yield Finding(Verdict.DIFFERENT, "message", r=theirs.text.strip(), python=ours.text.strip())
    if len(r.tried) != len(python.tried) or not all(map(_is_same_try, r.tried, python.tried)):
        first, second = ("".join(side.tried).strip() for side in (r, python))
        yield Finding(Verdict.DIFFERENT, "message", r=first, python=second)


def _is_note(line: str, notes: set[str]) -> bool:
    return _POSITION.sub("", line) in notes or bool(notes and _ADVICE.match(line))


def _is_same_try(r: str, python: str) -> bool:
    """`try` writes "Error in CALL : CAUSE", where the call is code."""
    return _is_same_error(r.partition(" : ")[2].strip(), python.strip())
