"""With `--bridge`: the values whose attributes Python would lose, where that would show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyglmr.migrate.bridging_ggplots import list_names
from pyglmr.syntax import Call, Node, Symbol, children, walk
from pyglmr.syntax.queries import function_name, is_call, label, strip_brackets, target_of, words

# They show a value's class or attributes.
_REVEALING = words("str glimpse class mode typeof attributes attr unclass dput")
# Python holds their lists of fields as plain times.
_TIME_LISTS = words("strptime as.POSIXlt")
# They give an array of one dimension, which stays one when it is cut. No column of pandas' is.
_ARRAYS = words("table tapply xtabs prop.table proportions")
_MAKING_COLUMNS = words("lapply across mutate_at mutate_if mutate_all")
# They name their result by the rows of the data, and a tibble's column keeps those names.
_NAMING = words("predict fitted residuals resid rstandard rstudent cooks.distance hatvalues")
_PICKING_ROWS = words(
    "[ subset filter arrange slice slice_head slice_max slice_min na.omit drop_na top_n"
)
_MAKING_TIBBLES = words("tibble as_tibble read_csv read_delim read_tsv read_excel read_xlsx")
_DROPPING_NAMES = words("table sum mean cor min max sd length as.numeric unname plot hist lines")


def find_revealed_losses(statements: Sequence[Node]) -> set[Node]:
    """The assignments of such values, of which a later statement shows what was lost."""
    return _find_lost_structure(statements) | _find_lost_names(statements)


@dataclass(frozen=True)
class _NamedColumn:
    """A column with names, and the assignments that it has been through."""

    steps: tuple[Node, ...]
    # Whether its names may no longer be its frame's row labels, the only ones that pandas keeps.
    is_lost: bool


def _find_lost_names(statements: Sequence[Node]) -> set[Node]:
    named: set[str | None] = set()
    tibbles: set[str | None] = set()
    frames: dict[str | None, dict[str | None, _NamedColumn]] = {}
    revealed: set[Node] = set()

    def has_names(value: Node | None) -> bool:
        return is_call(value, *_NAMING) or (isinstance(value, Symbol) and value.name in named)

    def find_columns(value: Node, step: Node) -> dict[str | None, _NamedColumn]:
        calls = [one for one in walk(value) if isinstance(one, Call)]
        picks_rows = any(is_call(one, *_PICKING_ROWS) for one in calls)
        found = {
            name: _NamedColumn((*held.steps, step), held.is_lost or picks_rows)
            for name, held in frames.get(_find_source(value), {}).items()
        }
        for maker in (one for one in calls if is_call(one, "tibble", "mutate")):
            column = _NamedColumn((step,), picks_rows or is_call(maker, "tibble"))
            given = (one for one in maker.arguments if has_names(one.value))
            found |= {one.name or label(one.value): column for one in given}
        return found

    for statement in statements:
        for frame, name in _list_columns_read(statement):
            if (column := find_columns(frame, statement).get(name)) and column.is_lost:
                revealed.update(column.steps)
        if not (isinstance(statement, Call) and statement.name in ("<-", "=")):
            continue
        place, value = statement.operands[0], statement.operands[-1]
        if target := label(place):
            frames[target] = find_columns(value, statement)
            is_tibble = any(is_call(one, *_MAKING_TIBBLES) for one in walk(value))
            (tibbles.add if is_tibble or _find_source(value) in tibbles else tibbles.discard)(
                target
            )
            (named.add if has_names(value) else named.discard)(target)
        elif isinstance(place, Call) and place.name == "$" and has_names(value):
            owner, name = map(label, place.operands)
            if owner in tibbles:
                frames.setdefault(owner, {})[name] = _NamedColumn((statement,), is_lost=False)
    return revealed


def _find_source(value: Node) -> str | None:
    """The variable at the start of a pipeline, or of calls that pick its rows."""
    while isinstance(value, Call) and value.operands and is_call(value, "%>%", *_PICKING_ROWS):
        value = value.operands[0]
    return value.name if isinstance(value, Symbol) else None


def _list_columns_read(node: Node) -> Iterator[tuple[Node, str | None]]:
    """The frame and the name of each column whose names may reach the statement's result."""
    waiting = [node.operands[-1] if isinstance(node, Call) and node.name in ("<-", "=") else node]
    while waiting:
        part = waiting.pop()
        if not isinstance(part, Call) or is_call(part, *_DROPPING_NAMES):
            continue
        last = part.operands[-1] if part.operands else None
        if (
            part.name == "%>%"
            and isinstance(last, Call)
            and is_call(last, "pull")
            and last.operands
        ):
            yield part.operands[0], label(last.operands[0])
        elif is_call(part, "$", "pull") and len(part.operands) == 2:
            yield part.operands[0], label(last)
        else:
            waiting += children(part)


def _find_lost_structure(statements: Sequence[Node]) -> set[Node]:
    arrays: set[str | None] = set()
    # By variable, the assignments whose loss it may hold, each with the functions that show it.
    losses: dict[str, dict[Node, frozenset[str]]] = {}
    revealed: set[Node] = set()

    def held_in(node: Node) -> dict[Node, frozenset[str]]:
        return {key: by for name in list_names(node) for key, by in losses.get(name, {}).items()}

    for node in (part for one in statements for part in walk(one) if isinstance(part, Call)):
        if (shown := _find_shown(node)) is not None:
            revealed.update(key for key, by in held_in(shown[1]).items() if shown[0] in by)
        if node.name not in ("<-", "=") or not (target := target_of(node)):
            continue
        value, is_part = strip_brackets(node.operands[-1]), isinstance(node.operands[0], Call)
        is_array, is_column = _is_array(value, arrays), _is_column(node.operands[0])
        if not is_part:
            (arrays.add if is_array else arrays.discard)(target)
        held = dict(losses.get(target, {})) if is_part else {}
        if is_call(value, *_TIME_LISTS) or (is_array and is_column):
            held[node] = _REVEALING
        elif (is_column and is_call(value, "scale")) or _scales_columns(value):
            # A column keeps what `scale` took away, so `attr` needs no R.
            held[node] = (_REVEALING - {"attr"}) | {"summary"}
        elif isinstance(value, Symbol) or is_call(value, "[", "$", "subset", "na.omit"):
            held |= held_in(value)
        losses[target] = held
    return revealed


def _is_column(place: Node) -> bool:
    """Whether it is `d$x`, `d[["x"]]` or `d[, j]`."""
    if isinstance(place, Call) and place.name == "[":
        return len(place.arguments) == 3 and place.arguments[1].value is None
    return is_call(place, "$", "[[")


def _find_shown(node: Call) -> tuple[str, Node] | None:
    """The function that a call applies, and to what: `str(d)`, `sapply(d, class)`, `d %>% str`."""
    if not node.operands:
        return None
    name: str | None = function_name(node)
    if name in ("sapply", "lapply", "%>%") and len(node.operands) > 1:
        applied = node.operands[1]
        name = function_name(applied) if isinstance(applied, Call) else label(applied)
    # The summary of a fit shows nothing of its data's structure.
    is_plain = name != "summary" or not any(is_call(one, "~") for one in walk(node))
    return (name, node.operands[0]) if name and is_plain else None


def _scales_columns(value: Node) -> bool:
    """As `lapply(d, scale)` and `mutate(d, z = scale(x))` do. Each column is then a matrix."""
    for part in (one for one in walk(value) if isinstance(one, Call)):
        if is_call(part, *_MAKING_COLUMNS) and Symbol("scale") in part.operands:
            return True
        if is_call(part, "mutate", "transform") and any(
            is_call(one, "scale") for one in part.operands
        ):
            return True
    return False


def _is_array(value: Node, arrays: set[str | None]) -> bool:
    if isinstance(value, Call) and value.name == "[" and len(value.arguments) == 2:
        return _is_array(value.operands[0], arrays)
    return is_call(value, *_ARRAYS) or (isinstance(value, Symbol) and value.name in arrays)
