"""Which fields and attributes of R's objects are compared. The recording decides, not the twin."""

from __future__ import annotations

from collections.abc import Iterable

from pyglmr.parity.recording import Step
from pyglmr.parity.values import INDEX, Value

# They echo source code.
_ECHO_FIELDS = frozenset(
    {"call", "formula", "data.name", "data.names", "predictor.name", "response.name", "dots"}
    | {"xname"}
)
# What R's packages keep for their own methods, whose results are compared. A twin need not have it.
_BOOKKEEPING = frozenset(
    {"heading", "terms", "na.action", "out.attrs", "seed", "fracs", "groups", "spec", "problems"}
    | {"roc", "auc", "percent", "partial.auc", "partial.auc.focus", "partial.auc.correct"}
    | {"conf.level", "method", "boot.n", "boot.stratified", "logLik", "nobs", "value", "vcov"}
    | {"has.na", "old.coords", "symbolic.cor", "varfun", "weights", "r_class", INDEX}
)
# The shape and the labels, which are compared apart.
_LAYOUT = frozenset({"names", "row.names", "levels", "dimnames", "dim"})


def is_echo(field: str) -> bool:
    return field in _ECHO_FIELDS


def is_bookkeeping(name: str) -> bool:
    return name in _BOOKKEEPING


def compared_fields(r: Value) -> list[str]:
    """The fields of R's object that the twin's must have. `value` stands for the object itself."""
    if r.kind not in ("list", "formula") or "data.frame" in r.classes:
        return ["value"]
    # An S4 object has slots, which are attributes.
    held = dict(zip(r.names, r.parts, strict=False)) if r.parts else r.attributes
    return [
        name
        for name, part in held.items()
        if part.kind not in ("omitted", "null") and not is_echo(name) and name not in _LAYOUT
    ]


def fields_by_class(steps: Iterable[Step]) -> dict[str, list[str]]:
    """The fields that the recorded objects of each class have."""
    found: dict[str, dict[str, None]] = {}
    for step in steps:
        for value in (*step.printed, *step.assigned.values()):
            for part in value.walk():
                if part.classes:
                    found.setdefault(part.classes[0], {}).update(
                        dict.fromkeys(compared_fields(part))
                    )
    return {r_class: list(names) for r_class, names in found.items()}


def _is_same_clock(r: Value, python: Value) -> bool:
    """R is recorded in UTC, which is therefore the zone of a time that names none."""
    zones = (side.attributes["tzone"].texts() for side in (r, python) if side.has("tzone"))
    return all(zone in ([""], ["UTC"]) for zone in zones)


def compared_attributes(r: Value, python: Value) -> list[str]:
    """R's attributes beyond the shape and the labels. Contrasts count on either side."""
    names = [*r.attributes, *python.attributes.keys() & {"contrasts"}]
    return [
        name
        for name in dict.fromkeys(names)
        if name not in _LAYOUT and not (name == "tzone" and _is_same_clock(r, python))
        if not is_bookkeeping(name) or (python.has(name) and python.attributes[name].is_numeric)
    ]
