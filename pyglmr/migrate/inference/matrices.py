"""What the functions of matrices and tables return."""

from __future__ import annotations

import math
from dataclasses import replace

from pyglmr.migrate import static_types
from pyglmr.migrate.inference.call_info import CallInfo, infers
from pyglmr.migrate.inference.vectors import combined_mode
from pyglmr.migrate.static_types import (
    ATOMIC,
    NUMERIC,
    PLAIN,
    Kind,
    Mode,
    Shape,
)
from pyglmr.syntax import Call, Node
from pyglmr.syntax.queries import texts_in


@infers("%*% crossprod")
def _infer_product(given: CallInfo) -> Kind:
    """Where an operand has NA, the library marks every NaN of the product as NA."""
    return Kind(
        Shape.VECTOR,
        Mode.DOUBLE,
        present=all(one.present for one in given.all),
        tame=all(one.is_tame for one in given.all),
        array=True,
    )


@infers("as.matrix")
def _infer_same_table(given: CallInfo) -> Kind | None:
    return given.first if given.first.shape is Shape.TABLE and given.has_only() else None


@infers("prop.table proportions")
def _infer_proportions(given: CallInfo) -> Kind:
    x = given.first
    is_table = x.shape is Shape.TABLE or (x.named and not x.flat)
    return Kind(Shape.VECTOR, Mode.DOUBLE, present=x.present, named=is_table, array=is_table)


@infers("matrix")
def _infer_matrix(given: CallInfo) -> Kind | None:
    if (x := given.first).shape not in ATOMIC or x.mode not in PLAIN:
        return Kind(Shape.VECTOR, Mode.LOGICAL, array=True) if x is static_types.NA else None
    kind = Kind(Shape.VECTOR, combined_mode([x]), x.is_clean, array=True)
    rows, columns = (one and one.count for one in map(given.get, ("nrow", "ncol")))
    cells = x.rows if x.is_flat and isinstance(x.rows, int) else 0
    if cells and isinstance(side := rows or columns, int) and side > 0 and not (rows and columns):
        other = math.ceil(cells / side)
        rows, columns = (side, other) if rows else (other, side)
    if not (x.present and (x.shape is Shape.SCALAR or cells) and rows and columns):
        return kind
    if not given.get("dimnames"):
        return replace(kind, present=True, extents=(rows, columns))
    return replace(kind, present=True, named=_has_both_labels(given.node("dimnames")))


def _has_both_labels(node: Node | None) -> bool:
    if not (isinstance(node, Call) and node.name == "list" and len(node.operands) == 2):
        return False
    return all(map(texts_in, node.operands))


@infers("xtabs as.table addmargins")
def _infer_table_of_numbers(given: CallInfo) -> Kind | None:
    """Like a table of counts, it has labels on every side."""
    x = given.first
    if given.name == "as.table" and x.shape is Shape.TABLE:
        return x
    if given.name != "xtabs" and not (x.shape is Shape.TABLE or (x.extents and x.mode in NUMERIC)):
        return None
    is_known = given.name != "xtabs" and x.is_known
    return Kind(Shape.VECTOR, Mode.NUMBER, is_known, is_known, array=True, named=True)
