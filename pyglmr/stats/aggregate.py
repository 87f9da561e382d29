"""`aggregate`: a frame of summaries by group."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.apply.lapply import bind_arguments, call_with_list, match_fun, simplify_results
from pyglmr.base.apply.tapply import cell_codes, factors_of, find_members, parts_of
from pyglmr.base.frames.bind import cbind
from pyglmr.base.frames.data_frame import as_data_frame, matrix_columns
from pyglmr.base.vectors.classes import classes
from pyglmr.base.vectors.coercion import bare, join_vectors, pick_items
from pyglmr.base.vectors.containers import build_frame, entries, is_recursive
from pyglmr.base.vectors.matrices import transpose_matrix
from pyglmr.base.vectors.names_dims import length
from pyglmr.core.argument_types import FormulaLike, FrameLike, FunctionLike, ListLike, RValue
from pyglmr.core.catalogue import find_mirror, mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, suggestion
from pyglmr.core.lists import List
from pyglmr.core.nested import with_marks
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.times import TIME_TYPES
from pyglmr.core.values import as_frame, is_atomic, keep_na_type, unpack
from pyglmr.core.vector import Vector
from pyglmr.stats.na_omit import complete_cases
from pyglmr.syntax import Argument, Call, Constant, Node, Symbol, deparse, parse_expression, walk


def _may_be_called(name: str | None) -> bool:
    mirror = find_mirror(name) if name else None
    return mirror is not None and bool(mirror.in_formula)


def _evaluate_term(node: Node, table: pd.DataFrame) -> Any:
    """The value of one side of `aggregate`'s formula: columns, and our functions of them."""
    if isinstance(node, Constant):
        return node.value
    if isinstance(node, Call) and node.name == "$":
        node = node.operands[1]
    if isinstance(node, Symbol):
        if node.name not in table.columns:
            raise PyglmrError(
                f"object '{node.name}' not found{suggestion(node.name, table.columns)}"
            )
        return table[node.name]
    if not isinstance(node, Call) or not (node.name in ("(", "I") or _may_be_called(node.name)):
        raise Unsupported(f"`{deparse(node)}` in aggregate's formula; make it a column first")
    values = [_evaluate_term(operand, table) for operand in node.operands]
    names = [argument.name or "" for argument in node.arguments]
    return (
        values[0]
        if node.name in ("(", "I")
        else call_with_list(match_fun(str(node.name)), List(values, names))
    )


def _split_terms(node: Node) -> list[Node]:
    terms = []
    while isinstance(node, Call) and node.name in ("+", "*", ":") and len(node.operands) == 2:
        node, last = node.operands
        terms.append(last)
    return [node, *reversed(terms)]


def _evaluate_side(terms: Sequence[Argument], others: Sequence[str], table: pd.DataFrame) -> List:
    """The values of terms under their names. A dot stands for the `others` columns."""
    pairs: list[tuple[str, Any]] = []
    for term in terms:
        if term.value == Symbol("."):
            pairs += [(name, table[name]) for name in others]
        elif term.value is not None:
            pairs.append((term.name or deparse(term.value), _evaluate_term(term.value, table)))
    return List([value for _, value in pairs], [name for name, _ in pairs])


def _read_formula(formula: Any, table: pd.DataFrame) -> tuple[List, List]:
    """The columns to summarise and those to group by, without the incomplete rows."""
    tree = parse_expression(str(formula))
    if not isinstance(tree, Call) or tree.name != "~" or len(tree.operands) != 2:
        raise PyglmrError("argument 'x' must have both left and right hand sides")
    left, right = tree.operands
    outcomes = [Argument(left)]
    if isinstance(left, Call) and left.name == "cbind":
        outcomes = [
            one if one.name or isinstance(one.value, Symbol) else Argument(one.value, f"V{place}")
            for place, one in enumerate(left.arguments, 1)
        ]
    mentioned = {node.name for node in walk(tree) if isinstance(node, Symbol)}
    others = [name for name in table.columns if name not in mentioned]
    values = _evaluate_side(outcomes, others, table)
    terms = [Argument(term) for term in _split_terms(right) if not isinstance(term, Constant)]
    groups = _evaluate_side(terms, others, table)
    if len(values) > 1:
        values = List(matrix_columns(unpack(cbind(*values))), values.names)
    complete = np.flatnonzero(complete_cases(*values, *groups))
    values, groups = (
        List([bare(unpack(one)).take(complete) for one in side], side.names)
        for side in (values, groups)
    )
    return values, groups


def _build_summary_columns(name: str, results: List) -> list[tuple[str, Vector]]:
    """One column, or several named `x.mean`, `x.sd`... where `FUN` gives several values."""
    # Dates and durations keep their class, which `sapply` would drop.
    if results and all(isinstance(one, TIME_TYPES) for one in results):
        return [(name, join_vectors([unpack(one) for one in results]))]
    if not is_atomic(whole := simplify_results(results)):
        raise Unsupported("aggregate with results that are lists or differ in length")
    if (grid := unpack(whole)).dim is None:
        return [(name, grid)]
    inner = grid.dimnames and grid.dimnames[0]
    titles = range(1, grid.dim[0] + 1) if inner is None else inner
    return [
        (f"{name}.{title}", column)
        for title, column in zip(titles, matrix_columns(transpose_matrix(grid)), strict=True)
    ]


@mirrors("stats", "aggregate", "aggregate.data.frame", returns="frame", hints=("formula text",))
def aggregate(
    x: RValue | FormulaLike,
    by: ListLike | FrameLike | FunctionLike | None = None,
    FUN: FunctionLike | RValue = None,
    *args: Any,
    data: FrameLike | None = None,
    **kwargs: Any,
) -> pd.DataFrame:
    """A frame with one row for each group, holding `FUN` of each column in that group.

    Call it as `aggregate(frame, [g1, g2], FUN)`, or as `aggregate("y ~ g1 + g2", data, FUN)`, which
    leaves out incomplete rows. Further arguments go to `FUN`.
    """
    if isinstance(x, str) or "formula" in classes(x):
        if data is not None and FUN is None:
            by, FUN = None, by
        elif data is not None and by is not None:
            by, FUN, args = None, by, (FUN, *args)
        values, groups = _read_formula(x, as_frame(by if data is None else data))
    elif not is_recursive(by):
        raise PyglmrError("'by' must be a list")
    else:
        values = entries(
            as_data_frame(x) if is_recursive(x) or len(unpack(x).dim or ()) == 2 else List({"x": x})
        )
        groups = entries(by)
        refuse_reordered({"x": x} | {f"group {i}": key for i, key in enumerate(groups, 1)})
    if not (count := length(values[0])):
        raise PyglmrError("no rows to aggregate")
    codes = cell_codes(factors_of(groups), count)[0] if groups else np.zeros(count, np.intp)
    cells, codes = np.unique(codes, return_inverse=True)
    found = find_members(codes, len(cells))[int(cells[0] < 0) :]
    first = np.array([places[0] for places in found], np.intp)
    keys = [
        (name or f"Group.{i}", pick_items(bare(unpack(one)), first))
        for i, (name, one) in enumerate(groups.items(), 1)
    ]
    function = bind_arguments(FUN, args, kwargs)
    matrices = {}
    for name, column in values.items():
        results = List(keep_na_type(partial(function, part)) for part in parts_of(column, found))
        keys += (summaries := _build_summary_columns(name, results))
        if len(summaries) > 1:
            matrices[name] = [title for title, _ in summaries], unpack(results[0]).names is not None
    table = build_frame([column for _, column in keys], [name for name, _ in keys])
    return with_marks(table, matrices=matrices) if matrices else table
