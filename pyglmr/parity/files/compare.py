"""Compare the files that the two sides wrote."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from pyglmr.parity.compare.values import ValueComparer, agree
from pyglmr.parity.files.contents import BYTES, PARTLY_READ, PICTURE
from pyglmr.parity.files.view import FILE
from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.values import Value

_UNTOUCHED = "untouched"


def compare_files(
    r: Mapping[str, Value], python: Mapping[str, Value], values: ValueComparer, has_drawn: bool
) -> Iterator[Finding]:
    """A picture is compared by what was plotted in it, so only if the script `has_drawn`."""
    for name in {**r, **python}:
        theirs, ours = _state(r.get(name)), _state(python.get(name))
        if theirs != ours:
            kind = {ours: "file missing", theirs: "file extra"}.get(_UNTOUCHED, "file state")
            yield Finding(Verdict.DIFFERENT, kind, name, theirs, ours)
        elif theirs == PICTURE and not has_drawn:
            yield Finding(Verdict.NOT_COMPARED, "file unchecked", name)
        elif BYTES in r[name].classes and BYTES in python[name].classes:
            if not agree(r[name], python[name], values.memory):
                yield Finding(Verdict.NOT_COMPARED, "file unchecked", name)
        elif theirs == FILE:
            if PARTLY_READ in (r[name].text, python[name].text):
                yield Finding(Verdict.NOT_COMPARED, "file unchecked", name)
            count = len(values.findings)
            values.compare(r[name], python[name], name)
            # Both files were read in the same way, so an attribute that one lacks was not saved.
            values.findings[count:] = [
                replace(one, verdict=Verdict.DIFFERENT) if one.kind == "no field" else one
                for one in values.findings[count:]
            ]


def _state(content: Value | None) -> str:
    if content is None:
        return _UNTOUCHED
    return content.text if content.kind == "omitted" else FILE
