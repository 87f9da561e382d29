"""What the formula of a stored model may call, and what it needs besides the new rows."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from pyglmr.core.conditions import Unsupported
from pyglmr.core.values import is_atomic
from pyglmr.formula.learning import LEARNS, UNLEARNED, Learned, height, is_rowwise, makes_levels
from pyglmr.formula.terms import Terms
from pyglmr.stats.model.classes import Model
from pyglmr.stats.saved.rowless import RowlessFrame
from pyglmr.syntax import Call, Constant, Function, Node, Symbol, deparse, parse_expression

# Besides those that the catalogue calls "rowwise", these treat each row on its own.
_ROW_BY_ROW = frozenset(
    """$ ~ xor is.nan is.finite is.infinite asin acos atan tanh atanh gamma lgamma factorial
    lfactorial findInterval interaction droplevels reorder nchar substring trimws startsWith
    endsWith grepl sub gsub sprintf as.Date weekdays months quarters difftime format strftime
    if_else coalesce between recode fct_relevel fct_rev fct_recode fct_collapse fct_reorder
    fct_infreq str_sub str_detect str_to_lower str_to_upper""".split()  # noqa: SIM905
)
# These are right on constants, or where the model kept the value that they had in training.
_ACROSS_ROWS = frozenset(
    """c : seq list %in% mean median sd var min max range sum quantile IQR mad weighted.mean
    contr.treatment contr.sum contr.helmert contr.poly""".split()  # noqa: SIM905
)


def find_offset(model: Model) -> Any:
    """The call's offset, as code or as values; None if it had none, or code that gave NULL."""
    return model.call.spec.offset if "offset" in model.frame.extras else None


def list_inputs(terms: Terms, offset: str | None) -> list[Node]:
    """The code that a prediction evaluates: the predictors, the offsets and the call's offset."""
    nodes = [terms.variables[i] for i in (*terms.predictors, *terms.offsets)]
    return nodes if offset is None else [*nodes, parse_expression(offset)]


def name_function(node: Call) -> str:
    """The name that a call's function has, without its package."""
    head = node.function
    if isinstance(head, Call) and head.name in ("::", ":::") and len(head.operands) == 2:
        head = head.operands[1]
    return deparse(head)


def walk_evaluated(nodes: Iterable[Node], constants: Collection[Node] = ()) -> Iterator[Node]:
    """The parts of the code that are evaluated. What lies inside one of `constants` is not."""
    waiting = list(nodes)[::-1]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, Call) and node not in constants:
            waiting += (node.operands[:1] if node.name == "$" else node.operands)[::-1]


def require_known_functions(nodes: Iterable[Node]) -> None:
    """Refuse, by its name, a function that a model from a file may not call."""
    for node in walk_evaluated(nodes):
        if isinstance(node, Function):
            raise Unsupported("a formula that defines a function")
        if isinstance(node, Call) and not _is_known(name := name_function(node)):
            raise Unsupported(
                f"a formula that calls {name}(), which a saved model cannot: compute that term "
                "as a column before fitting"
            )


def _is_known(name: str) -> bool:
    listed = name in _ROW_BY_ROW or name in _ACROSS_ROWS or name in LEARNS
    return listed or is_rowwise(name) or makes_levels(name)


def mark_unlearned(learned: Learned, nodes: Iterable[Node]) -> None:
    """Make predictions refuse each call that would learn again from the new rows."""
    kept = {*learned.constants, *learned.anchors}
    kept |= {node for node, arguments in learned.arguments.items() if arguments}
    for node in walk_evaluated(nodes, learned.constants):
        if isinstance(node, Call) and node not in kept and _learns(node):
            learned.examples[node] = UNLEARNED


def _learns(node: Call) -> bool:
    name, given = name_function(node), {one.name: one.value for one in node.arguments}
    placed = [one.value for one in node.arguments if one.name is None]
    second = given.get("breaks") or given.get("levels") or next(iter(placed[1:]), None)
    if name == "cut":
        return isinstance(second, Constant)
    if name in ("factor", "ordered"):
        return "labels" in given and second is None
    if name == "poly":
        return deparse(given.get("raw") or Symbol("F")) not in ("TRUE", "T")
    if name in ("ns", "bs"):
        return not {"knots", "Boundary.knots"} <= given.keys()
    return name in LEARNS or name in _ACROSS_ROWS


def pick_settings(variables: Mapping[str, Any], rows: int) -> dict[str, Any]:
    """Those of the caller's variables that are settings, such as breaks, and not columns."""
    return {
        name: value
        for name, value in variables.items()
        if is_atomic(value) and height(value) < rows
    }


def list_settings(model: Model) -> dict[str, Any]:
    """The settings that a model remembers. One without its rows remembers nothing else."""
    if isinstance(model.frame, RowlessFrame):
        return dict(model.call.remembered)
    # A `subset` may have left fewer rows than the columns have, or repeated them.
    rows = min(model.frame.held[0].height, model.census.rows)
    return pick_settings(model.call.remembered, max(rows, 2))
