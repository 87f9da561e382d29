"""What a formula's terms learn from the training rows, which a prediction must not learn again."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from pyglmr.base.factors import make_factor
from pyglmr.core.catalogue import argument_name, find_mirror
from pyglmr.core.values import is_atomic, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.formula.scope import Home
from pyglmr.syntax import Call, Node

# What a transform learned from the data: the attribute that holds it, and the argument for it.
LEARNS = {
    "poly": {"coefs": "coefs"},
    "scale": {"scaled:center": "center", "scaled:scale": "scale"},
    "bs": {name: name for name in ("degree", "knots", "Boundary.knots", "intercept")},
    "ns": {name: name for name in ("knots", "Boundary.knots", "intercept")},
}

# A call's arguments, by position or by name.
Operands = dict[int | str, Any]


class Example(NamedTuple):
    """A call on the training rows."""

    operands: Operands
    value: Any


# The example of a call whose training rows, and what it learned from them, were not saved.
UNLEARNED = Example({}, None)


@dataclass
class Learned:
    """What evaluating a formula on the training rows fixed, for predictions to reuse."""

    # The arguments that rebuild each transform, such as the knots of a spline.
    arguments: dict[Node, dict[str, Any]] = field(default_factory=dict)
    # Summaries inside a variable, such as the mean in `I(x - mean(x))`.
    constants: dict[Node, Any] = field(default_factory=dict)
    # Each `d` of a `d$x`, and whether it was the data.
    frames: dict[str, bool] = field(default_factory=dict)
    # Each argument without its items: its type, its levels and its unit of time.
    kinds: dict[Node, Vector] = field(default_factory=dict)
    # The values that set a call's levels: the range in `cut(x, 3)`, or what `labels` stand for.
    anchors: dict[Node, Vector] = field(default_factory=dict)
    # Calls that are not known to treat each row on its own.
    examples: dict[Node, Example] = field(default_factory=dict)
    # Where each of the caller's variables was found: see `Scope.homes`.
    homes: dict[str, Home] = field(default_factory=dict)

    def note_operand(self, node: Node, value: Any) -> None:
        if is_atomic(value):
            vector = unpack(value)
            self.kinds[node] = Vector(
                np.empty(0, vector.data.dtype),
                levels=vector.levels,
                ordered=vector.ordered,
                attributes=vector.attributes,
            )

    def note_call(
        self, node: Call, name: str, operands: Operands, value: Any, rows: int | None
    ) -> None:
        """`rows` is the number of training rows, if it is known yet."""
        if not is_atomic(value):
            return
        if name in LEARNS:
            attributes = unpack(value).attributes
            self.arguments[node] = {
                argument_name(argument): attributes[attribute]
                for attribute, argument in LEARNS[name].items()
                if attribute in attributes
            }
        elif makes_levels(name):
            if (anchors := _find_anchors(name, operands)) is not None:
                self.anchors[node] = anchors
        elif (size := height(value)) != rows and any(
            height(given) > size for given in operands.values() if is_atomic(given)
        ):
            self.constants[node] = value
        elif not is_rowwise(name):
            vectors = {key: given for key, given in operands.items() if is_atomic(given)}
            self.examples[node] = Example(vectors, value)

    def __getstate__(self) -> dict[str, Any]:
        # Addresses mean nothing in another process.
        return vars(self) | {"homes": {}}


def is_rowwise(name: str | None) -> bool:
    """Whether each row of this R function's result depends on that row of its arguments alone."""
    mirror = find_mirror(name or "")
    return name in ("(", "I", "offset") or (mirror is not None and mirror.in_formula == "rowwise")


def makes_levels(name: str | None) -> bool:
    """Whether this R function takes a factor's levels from the values of its first argument."""
    mirror = find_mirror(name or "")
    return mirror is not None and mirror.in_formula == "levels"


def height(value: Any) -> int:
    """The number of rows of a vector or of a matrix."""
    vector = unpack(value)
    return vector.dim[0] if vector.dim else len(vector)


def first_key(operands: Operands) -> int | str:
    return 0 if 0 in operands else "x"


def _find_anchors(name: str, operands: Operands) -> Vector | None:
    second = operands.get(1, operands.get("breaks", operands.get("levels")))
    rows: Array
    if name == "cut" and len(count := unpack(second)) == 1 and count.kind != "character":
        vector = unpack(operands[first_key(operands)])
        rows = np.array([np.nanargmin(vector.floats()), np.nanargmax(vector.floats())])
    elif (name in ("factor", "ordered") and "labels" in operands and second is None) or (
        name == "C" and 0 in operands and unpack(operands[0]).levels is None
    ):
        vector = unpack(operands[first_key(operands)])
        codes, rows = np.unique(make_factor(vector).data, return_index=True)
        rows = rows[codes >= 0]
    else:
        return None
    return replace(vector.take(rows), index=None)
