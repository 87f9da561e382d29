"""What a variable holds after a statement that is not migrated, once that is written by hand."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace

from pyglmr.migrate.static_types import FOREIGN, FRAME, GAP, Kind, Shape
from pyglmr.syntax import Call, Node, Symbol
from pyglmr.syntax.queries import ASSIGNMENTS, function_name, is_call, root, strip_brackets, words

_GIVING_FRAMES = words(
    """data.frame as.data.frame tibble as_tibble merge mutate transmute select filter rename arrange
    summarise summarize ungroup distinct drop_na left_join inner_join bind_rows bind_cols read.csv
    read.csv2 read.table read.delim read_csv read_excel read.xlsx read.dta read_dta read_sav"""
)


def kind_after_gap(
    statement: Node,
    name: str,
    before: Kind | None,
    data: Collection[str],
    is_foreign: Callable[[str], bool],
) -> Kind:
    """A frame, if R surely gives one. Its rows and its types are up to whoever fills the gap.

    `data` has the variables that the script gives to a function as its data, and `is_foreign`
    tells a function that neither pyglmr nor the script has.
    """
    # R's `$` would take the start of one of these names.
    former = before.former.union(before.columns) if before else frozenset()
    frame = replace(FRAME, awaited=True, former=former)
    if name in data:
        return frame
    if not (isinstance(statement, Call) and is_call(statement, *ASSIGNMENTS)):
        return GAP
    if len(statement.operands) != 2 or root(target := statement.operands[0]) != name:
        return GAP
    if isinstance(target, Symbol):
        value = statement.operands[1]
        if (function := _last_function(value)) in _GIVING_FRAMES and not is_call(value, "summary"):
            return frame
        return FOREIGN if function and function[0].isalpha() and is_foreign(function) else GAP
    is_part = is_call(target, "$", "[", "[[", "names", "colnames", "levels")
    return frame if is_part and before and before.shape is Shape.FRAME else GAP


def _last_function(node: Node) -> str | None:
    node = strip_brackets(node)
    if isinstance(node, Call) and is_call(node, "%>%", "|>"):
        return _last_function(node.operands[-1])
    if is_call(node, "summary") and isinstance(node, Call) and node.operands:
        # The summary of another package's result is that package's too.
        return _last_function(node.operands[0]) if isinstance(node.operands[0], Call) else None
    return function_name(node) if isinstance(node, Call) else None
