"""The words of the idioms. Each is a condition on the code in its place, and gives its Python."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from dataclasses import replace

from pyglmr.migrate.code import Binding, Code, string
from pyglmr.migrate.idioms.matching import WORDS, Site
from pyglmr.migrate.inference.indexing import is_inside, written_positions
from pyglmr.migrate.rules import ownership
from pyglmr.migrate.rules.conditions import row_filter
from pyglmr.migrate.rules.sequences import is_whole, literal_vector, range_bounds, shifted
from pyglmr.migrate.rules.values import column
from pyglmr.migrate.static_types import NUMERIC, STRING, Kind, Mode, Shape, Sign
from pyglmr.migrate.translator import Translator, rule
from pyglmr.syntax import Call, Constant, Node, Symbol
from pyglmr.syntax.queries import label, strip_brackets, text_of

_DOUBLES = (Mode.DOUBLE, Mode.WHOLE)


def _variable(site: Site, node: Node, test: Callable[[Kind], object]) -> Code | None:
    """A plain variable, which Python may read twice, whose kind passes the test."""
    if not isinstance(node, Symbol) or (not site.t.kind_of(node.name) and site.t.scope.mask):
        return None
    code = site.translate(node)
    return code if code.text == site.t.names.spelling(node.name) and test(code.kind) else None


def _trust(site: Site, *codes: Code) -> None:
    site.checks.append(lambda: site.t.readings.rely_on(codes))


def _has_rows(site: Site, rows: Hashable, count: int) -> bool:
    site.checks.append(lambda: site.t.readings.has_rows(rows, count))
    return site.t.readings.has_rows(rows, count, only_asking=True)


@rule(WORDS, "ANY_FRAME")
def _any_frame(site: Site, node: Node) -> Code | None:
    return _variable(site, node, lambda kind: kind.shape is Shape.FRAME)


@rule(WORDS, "FRAME")
def _frame(site: Site, node: Node) -> Code | None:
    """No tibble, and no frame of one column, whose rows are a vector. Its rows may be picked."""

    def is_ordinary(kind: Kind) -> bool:
        is_wide = len(kind.columns.keys() - kind.doubtful) > 1
        return kind.shape is Shape.FRAME and not kind.tibble and is_wide

    return None if site.t.names.sharing.sees_picked_rows else _variable(site, node, is_ordinary)


@rule(WORDS, "KNOWN_FRAME")
def _known_frame(site: Site, node: Node) -> Code | None:
    """A frame whose columns are all known."""
    return _variable(site, node, lambda kind: kind.shape is Shape.FRAME and kind.complete)


@rule(WORDS, "COLUMN", "NEW_COLUMN")
def _column(site: Site, node: Node) -> Code | None:
    """The name of a column that the frame has. That column becomes the subject."""
    frame, name = next(iter(site.codes.values())), label(node)
    if name is None or ("COLUMN" in site.nodes and not frame.kind.has(name)):
        return None
    site.subject = column(frame, name).kind
    return Code(string(name), replace(STRING, text=name))


@rule(WORDS, "COLUMN_NAME")
def _column_name(site: Site, node: Node) -> Code | None:
    """The same, as a string."""
    return _column(site, node) if site.subject.has(text_of(node) or "") else None


def _as_index(positions: list[int], as_slice: bool = True) -> str:
    first, last = positions[0], positions[-1]
    if len(positions) == 1:
        return str(first - 1)
    if as_slice and positions == list(range(first, last + 1)):
        return f"{first - 1 or ''}:{last}"
    return str([position - 1 for position in positions])


def _distinct_positions(node: Node) -> list[int]:
    positions = written_positions(node) or []
    return positions if len(set(positions)) == len(positions) else []


def _column_positions(site: Site, node: Node) -> list[int]:
    frame = next(iter(site.codes.values())).kind
    match strip_brackets(node):
        case Call(Symbol("c"), (only,)) if only.value:
            return _column_positions(site, only.value)
    positions = _distinct_positions(node)
    is_inside = frame.complete and positions and max(positions) <= len(frame.columns)
    return positions if is_inside else []


@rule(WORDS, "COLUMNS")
def _columns(site: Site, node: Node) -> Code | None:
    """Several positions of columns that the frame has, written out."""
    positions = _column_positions(site, node)
    if len(positions) < 2:
        return None
    if ":" in (index := _as_index(positions)):
        # A slice would not fail on a frame that is too narrow, as R does.
        site.checks.append(lambda: site.t.readings.rely_on_width(site.subject, positions[-1]))
    return Code(index)


@rule(WORDS, "ONE_COLUMN")
def _one_column(site: Site, node: Node) -> Code | None:
    """One such position, in a frame that is no tibble."""
    positions = _column_positions(site, node)
    return Code(_as_index(positions)) if len(positions) == 1 and not site.subject.tibble else None


@rule(WORDS, "LEFT_OUT")
def _left_out(site: Site, node: Node) -> Code | None:
    """Such positions, which leave two columns at least."""
    positions = _column_positions(site, node)
    is_wide = positions and len(site.subject.columns) - len(positions) > 1
    return Code(_as_index(positions, as_slice=False)) if is_wide else None


@rule(WORDS, "ROWS")
def _rows(site: Site, node: Node) -> Code | None:
    """`a:b`, written out, for a frame that surely has `b` rows."""
    match node:
        case Call(Symbol(":"), _):
            ends = [site.translate(one).kind.bounds for one in node.operands]
        case _:
            return None
    if not all(end and end[0] == end[1] for end in ends):
        return None
    first, last = (end[0] for end in ends if end)
    if not (0 < first < last and _has_rows(site, site.subject.rows, last)):
        return None
    start = shifted(site.translate(node.operands[0]), node.operands[0], site.t, -1)
    is_plain = all(is_whole(site.translate(one).kind) for one in node.operands)
    return (
        Code(f"{start.removeprefix('0')}:{site.translate(node.operands[1])}") if is_plain else None
    )


@rule(WORDS, "DRAWN")
def _drawn(site: Site, node: Node) -> Code | None:
    """Two or more distinct positions among the frame's rows, as `sample` draws them."""
    if (code := _variable(site, node, lambda kind: kind.distinct and kind.bare)) is None:
        return None
    kind = code.kind
    if kind.within is None or kind.within != site.subject.rows:
        return None
    if isinstance(kind.rows, int):
        return code if kind.rows > 1 else None
    # Whichever way the size is rounded, it is then two at least.
    is_long = kind.share and _has_rows(site, kind.share[0], math.ceil(3 / kind.share[1]))
    return code if is_long else None


@rule(WORDS, "PARTITION")
def _partition(site: Site, node: Node) -> Code | None:
    """The matrix of caret's `createDataPartition`, for the frame's rows."""
    code = _variable(site, node, lambda kind: kind.distinct and not kind.flat)
    if code is None or code.kind.within is None or code.kind.within != site.subject.rows:
        return None
    return Code(f'{code}["Resample1"]')


def _lined_up(site: Site, code: Code) -> Code | None:
    kind, rows = code.kind, site.subject.rows
    if kind.mode is not Mode.LOGICAL or not (kind.is_array and kind.is_flat) or rows is None:
        return None
    site.checks.append(lambda: site.t.readings.line_up(code, site.subject))
    _trust(site, code)
    whole = getattr(kind.rows, "whole", None) or kind.rows
    # R would recycle a condition that is no longer as long as it was, where Python stops.
    was_as_long = _count_seen(rows) == _count_seen(whole) > 1
    is_checked = was_as_long and kind.is_bare | site.subject.is_bare
    is_checked &= not site.t.names.expects_error
    return code if rows in (kind.rows, whole) or is_checked else None


def _count_seen(rows: Hashable) -> int:
    return rows if isinstance(rows, int) else getattr(rows, "seen", 0)


@rule(WORDS, "MASK")
def _mask(site: Site, node: Node) -> Code | None:
    """A condition with one item for each of the subject's, and no NA."""
    code = site.translate(node, Translator.operand)
    if code.kind.present or not code.kind.as_read:
        return _lined_up(site, code) if code.kind.present else None
    site.checks.append(lambda: site.t.readings.rely_on_complete(code.kind))
    return _test(site, node)


@rule(WORDS, "TEST")
def _test(site: Site, node: Node) -> Code | None:
    """The same, where an NA counts as FALSE, as it does for pandas."""
    return _lined_up(site, site.translate(node, row_filter))


@rule(WORDS, "ARRAY")
def _array(site: Site, node: Node) -> Code | None:
    """A variable that holds an array of one known type. Only doubles may have NA."""
    modes = (Mode.DOUBLE, Mode.INTEGER, Mode.LOGICAL, Mode.TEXT)
    code = _variable(site, node, lambda kind: _is_array(kind) and kind.mode in modes)
    if code is None or code.kind.present:
        return code
    return _numbers(site, node) if code.kind.mode is Mode.DOUBLE else None


def _is_array(kind: Kind) -> bool:
    return bool(kind.shape is Shape.VECTOR and (kind.bare or kind.extents) and kind.array)


@rule(WORDS, "NUMBERS")
def _numbers(site: Site, node: Node) -> Code | None:
    """A variable that holds an array of numbers, in which no NaN stands beside an NA."""
    code = _variable(site, node, lambda kind: _is_array(kind) and kind.mode in NUMERIC)
    if code is None or code.kind.may_be_logical:
        return None
    _trust(site, code)
    return code if code.kind.present or (code.kind.is_clean and code.kind.flat) else None


def _position(site: Site, node: Node, rows: Hashable) -> Code | None:
    code = site.translate(node)
    if not (is_whole(code.kind) and is_inside(code.kind, rows)):
        return None
    return Code(shifted(code, node, site.t, -1), code.kind)


@rule(WORDS, "AT")
def _at(site: Site, node: Node) -> Code | None:
    """A position that is surely inside the subject, which is no matrix."""
    return _position(site, node, site.subject.rows) if site.subject.is_flat else None


@rule(WORDS, "AT_ROW")
def _at_row(site: Site, node: Node) -> Code | None:
    return _position(site, node, site.subject.extents[0]) if site.subject.extents else None


@rule(WORDS, "AT_COLUMN")
def _at_column(site: Site, node: Node) -> Code | None:
    return _position(site, node, site.subject.extents[1]) if site.subject.extents else None


@rule(WORDS, "GRID")
def _grid(site: Site, node: Node) -> Code | None:
    """A table, or a matrix with labels on both sides. Outside it, R and pandas both stop."""
    code = site.translate(node)
    is_grid = code.kind.shape is Shape.TABLE or (code.kind.named and not code.kind.is_flat)
    # Python's error is none that a migrated `try` catches.
    return code if is_grid and not site.t.names.expects_error else None


@rule(WORDS, "LIST")
def _list(site: Site, node: Node) -> Code | None:
    """A list with no known names. Past its end, R and Python both stop."""
    code = site.translate(node)
    is_plain = code.kind.shape is Shape.LIST and not code.kind.columns
    return code if is_plain and not site.t.names.expects_error else None


@rule(WORDS, "ESTIMATES")
def _estimates(site: Site, node: Node) -> Code | None:
    """A fit's coefficients. Past their end, R and pandas both stop."""
    code = site.translate(node)
    return code if code.kind.named and code.kind.flat and not site.t.names.expects_error else None


@rule(WORDS, "I", "J")
def _positive(site: Site, node: Node) -> Code | None:
    """A whole number from 1 up."""
    code = site.translate(node)
    if not (is_whole(code.kind) and code.kind.bounds and code.kind.bounds[0] > 0):
        return None
    return Code(shifted(code, node, site.t, -1), code.kind)


@rule(WORDS, "FIRST", "LAST")
def _end(site: Site, node: Node) -> Code | None:
    """An end of a sequence of integers that surely counts upwards."""
    bounds = range_bounds(site.t, site.node)
    return Code(bounds["FIRST" in site.codes]) if bounds else None


@rule(WORDS, "SEVERAL")
def _several(site: Site, node: Node) -> Code | None:
    """Positions written out. A slice would not fail on a table that is too small, as R does."""
    positions = written_positions(node) or []
    return Code(_as_index(positions, as_slice=False)) if len(positions) > 1 else None


@rule(WORDS, "ROW_LABEL", "COLUMN_LABEL")
def _label(site: Site, node: Node) -> Code | None:
    """A string, for a table: the labels of a matrix may repeat."""
    return site.translate(node) if text_of(node) and site.subject.shape is Shape.TABLE else None


@rule(WORDS, "ITEM")
def _item(site: Site, node: Node) -> Code | None:
    """One known value with no name, that R stores in the subject without changing its type."""
    code, mode = site.translate(node), site.subject.mode
    fits = code.kind.mode in NUMERIC if mode is Mode.DOUBLE else code.kind.mode is mode
    if not (fits and code.kind.shape is Shape.SCALAR and code.kind.present):
        return None
    # A column that may be nullable would take NaN for NA.
    may_be_nullable = site.subject.shape is Shape.COLUMN or not site.subject.present
    if may_be_nullable and not (code.kind.is_clean and mode in (Mode.DOUBLE, Mode.TEXT)):
        return None
    _trust(site, code, Code("", site.subject))
    return None if site.subject.may_be_logical else code


@rule(WORDS, "DOUBLE")
def _double(site: Site, node: Node) -> Code | None:
    """One double with no name, for a column of numbers that holds no NaN beside an NA."""
    code, held = site.translate(node), site.subject
    is_double = code.kind.shape is Shape.SCALAR and code.kind.mode in _DOUBLES
    if not (is_double and held.mode in NUMERIC and held.is_clean and not held.may_be_logical):
        return None
    _trust(site, code, Code("", held))
    return code


@rule(WORDS, "NOT_NEGATIVE", "POSITIVE")
def _number(site: Site, node: Node) -> Code | None:
    """One known number of that sign, in a loop of a script that leaves the name `math` free."""
    if not (site.t.context.loop_depth and site.t.names.is_free("math")):
        return None
    code, sign = site.translate(node), Sign[next(iter(site.nodes))]
    is_known = code.kind.shape is Shape.SCALAR and code.kind.mode in NUMERIC and code.kind.present
    return code if is_known and code.kind.sign >= sign else None


@rule(WORDS, "FLAG")
def _flag(site: Site, node: Node) -> Code | None:
    """One known logical with no name."""
    code = site.translate(node)
    return Code(code.within(Binding.OR)) if code.kind.is_flag else None


@rule(WORDS, "YES", "NO")
def _constant(site: Site, node: Node) -> Code | None:
    is_plain = isinstance(node, Constant) and type(node.value) in (float, str)
    return site.translate(node) if is_plain else None


@rule(WORDS, "OLD_NAME")
def _old_name(site: Site, node: Node) -> Code | None:
    """A column's name, as a string."""
    return site.translate(node) if site.subject.has(text_of(node) or "") else None


@rule(WORDS, "NEW_NAME")
def _new_name(site: Site, node: Node) -> Code | None:
    """A string that is no column's name."""
    name = text_of(node)
    return site.translate(node) if name and name not in site.subject.columns else None


@rule(WORDS, "OWN")
def _own(site: Site, node: Node) -> Code | None:
    """A private variable, in a loop."""
    if not (site.t.context.loop_depth and ownership.holds(site.t, label(node) or "", "private")):
        return None
    return _variable(site, node, lambda kind: kind.shape is not Shape.RESULT)


@rule(WORDS, "INDEX", "OTHER_INDEX")
def _index(site: Site, node: Node) -> Code | None:
    """Any subscript."""
    return literal_vector(site.t, node, as_positions=True) or site.translate(node)


@rule(WORDS, "VALUE")
def _value(site: Site, node: Node) -> Code | None:
    return site.translate(node)


@rule(WORDS, "X")
def _parameter(site: Site, node: Node) -> Code | None:
    return Code("")
