"""With `--bridge`: the values whose attributes Python would lose, where that would show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pyglmr.migrate.bridging_ggplots import list_names
from pyglmr.syntax import Call, Node, Symbol, children, walk
from pyglmr.syntax.queries import is_call, label, strip_brackets, target_of, words

# They show a value's class or attributes.
_REVEALING = words("str glimpse class mode typeof attributes unclass dput")
# Python holds their lists of fields as plain times.
_TIME_LISTS = words("strptime as.POSIXlt")
# They give an array of one dimension, which stays one when it is cut. No column of pandas' is.
_ARRAYS = words("table tapply xtabs prop.table proportions")
# They name their result by the rows of the data, and a tibble's column keeps those names.
_NAMING = words("predict fitted residuals resid rstandard rstudent cooks.distance hatvalues")
_PICKING_ROWS = words("filter arrange slice slice_head slice_max slice_min na.omit drop_na top_n")
_DROPPING_NAMES = words("table sum mean cor min max sd length as.numeric unname plot hist lines")


def find_revealed_losses(statements: Sequence[Node]) -> set[Node]:
    """The assignments of such values, of which a later statement shows what was lost."""
    return _find_lost_structure(statements) | _find_lost_names(statements)


def _find_lost_names(statements: Sequence[Node]) -> set[Node]:
    """A column of pandas' can have no other names than its frame's row labels."""
    named: set[str | None] = set()
    # By variable and column, the assignment that gave it names.
    columns: dict[tuple[str | None, str | None], Node] = {}
    revealed: set[Node] = set()

    def has_names(value: Node | None) -> bool:
        return is_call(value, *_NAMING) or (isinstance(value, Symbol) and value.name in named)

    for statement in statements:
        revealed.update(columns[read] for read in _list_columns_read(statement) if read in columns)
        if not (isinstance(statement, Call) and statement.name in ("<-", "=")):
            continue
        if (target := label(statement.operands[0])) is None:
            continue
        value = statement.operands[-1]
        calls = [one for one in walk(value) if isinstance(one, Call)]
        picks_rows = any(is_call(one, *_PICKING_ROWS) for one in calls)
        columns = {key: held for key, held in columns.items() if key[0] != target}
        for maker in calls:
            if is_call(maker, "tibble") or (picks_rows and is_call(maker, "mutate")):
                given = (one for one in maker.arguments if has_names(one.value))
                columns |= {(target, one.name or label(one.value)): statement for one in given}
        (named.add if has_names(value) else named.discard)(target)
    return revealed


def _list_columns_read(node: Node) -> Iterator[tuple[str | None, str | None]]:
    """Each `d$x` whose names may reach the statement's result."""
    waiting = [node]
    while waiting:
        part = waiting.pop()
        if isinstance(part, Call) and part.name == "$":
            yield label(part.operands[0]), label(part.operands[-1])
        elif not is_call(part, *_DROPPING_NAMES):
            waiting += children(part)


def _find_lost_structure(statements: Sequence[Node]) -> set[Node]:
    arrays: set[str | None] = set()
    # By variable, the assignments whose loss it may hold.
    losses: dict[str, set[Node]] = {}
    revealed: set[Node] = set()
    for statement in statements:
        for node in (one for one in walk(statement) if isinstance(one, Call)):
            if is_call(node, *_REVEALING) or _hands_on_revealing(node):
                revealed.update(*(losses.get(name, ()) for name in list_names(node)))
            if node.name not in ("<-", "=") or not (target := target_of(node)):
                continue
            value, is_part = strip_brackets(node.operands[-1]), isinstance(node.operands[0], Call)
            is_array = _is_array(value, arrays)
            if not is_part:
                (arrays.add if is_array else arrays.discard)(target)
            held = losses.get(target, set()) if is_part else set()
            if is_call(value, *_TIME_LISTS) or (is_array and is_call(node.operands[0], "$")):
                held = held | {node}
            elif isinstance(value, Symbol) or is_call(value, "[", "$", "subset", "na.omit"):
                held = held.union(*(losses.get(name, ()) for name in list_names(value)))
            losses[target] = held
    return revealed


def _hands_on_revealing(node: Call) -> bool:
    """As in `sapply(d, class)` and `d %>% str`."""
    if not is_call(node, "sapply", "lapply", "%>%") or len(node.operands) < 2:
        return False
    function = node.operands[1]
    return is_call(function, *_REVEALING) or getattr(function, "name", "") in _REVEALING


def _is_array(value: Node, arrays: set[str | None]) -> bool:
    if isinstance(value, Call) and value.name == "[" and len(value.arguments) == 2:
        return _is_array(value.operands[0], arrays)
    return is_call(value, *_ARRAYS) or (isinstance(value, Symbol) and value.name in arrays)
