"""Where R puts texts on the page: vectors in wrapped rows, matrices in blocks of columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from pyglmr.core.options import SETTINGS
from pyglmr.printing.text import align_texts, display_width, escape_texts, widest

Texts = Sequence[str]


class Grid(NamedTuple):
    """The cells of a table, and the lines of text in which they were laid out."""

    lines: list[str]
    columns: Sequence[Texts]
    row_labels: Texts | None
    column_labels: Texts | None
    right: bool = True
    titles: tuple[str, str] | None = None


_GRIDS: ContextVar[list[Grid] | None] = ContextVar("grids", default=None)


@contextmanager
def note_grids() -> Iterator[list[Grid]]:
    """Collect the tables that are laid out meanwhile, so that they can be shown another way."""
    token = _GRIDS.set(grids := list[Grid]())
    try:
        yield grids
    finally:
        _GRIDS.reset(token)


def indexed_lines(
    texts: Texts, right: bool = True, gap: int = 1, width: int | None = None
) -> list[str]:
    """A vector without names: each line starts with the position of its first item."""
    cells = align_texts(texts, "right" if right else "left")
    margin, space = len(f"[{len(cells)}]"), " " * gap
    count = max(1, ((width or SETTINGS.width) - margin) // max(1, display_width(cells[0]) + gap))
    return [
        space.join([f"[{at + 1}]".rjust(margin), *cells[at : at + count]])
        for at in range(0, len(cells), count)
    ]


def named_lines(texts: Texts, names: Texts, gap: int = 1, width: int | None = None) -> list[str]:
    """A named vector: lines of names above lines of values."""
    size, space = max(widest(texts), widest(names)), " " * gap
    rows = align_texts(names, "right", size), align_texts(texts, "right", size)
    count = max(1, (width or SETTINGS.width) // max(1, size + gap))
    starts = range(0, len(texts), count)
    lines = [space.join(row[at : at + count]) + space for at in starts for row in rows]
    if (grids := _GRIDS.get()) is not None:
        across = Grid(lines.copy(), [[text] for text in texts], None, names)
        grids.append(across if len(starts) == 1 else Grid(lines.copy(), [texts], names, None))
    return lines


def matrix_lines(
    columns: Sequence[Texts],
    row_labels: Texts | None = None,
    column_labels: Texts | None = None,
    right: bool = True,
    gap: int = 1,
    titles: tuple[str, str] | None = None,
    width: int | None = None,
) -> list[str]:
    """A matrix of texts, given by column, as R prints it without quotes.

    `titles` are the names of the two dimensions. Absent labels become `[1,]` and `[,1]`.
    """
    corner = "" if row_labels is not None else " " * len("[1,]")
    if row_labels is None:
        row_labels = row_positions(len(columns[0]) if len(columns) else 0)
    if column_labels is None:
        # Above texts, R keeps these to the left whatever `right` says.
        column_labels = [f"[,{j + 1}]".ljust(widest(column)) for j, column in enumerate(columns)]
    margin = align_texts([corner, *row_labels])
    above, size = [], len(margin[0])
    if titles is not None:
        indent = " " * max(2, widest(escape_texts(titles[:1])) - len(margin[0]))
        size = len(indent) + len(margin[0])
        # R pads this one text by its bytes.
        margin = [
            titles[0] + " " * (size - len(titles[0].encode())),
            *(indent + label for label in margin[1:]),
        ]
        above = [" " * size + titles[1]]
    cells = [
        align_texts([label, *column], "right" if right else "left")
        for label, column in zip(column_labels, columns, strict=True)
    ]
    room = (width or SETTINGS.width) - size
    lines: list[str] = []
    for block in _split_columns([display_width(column[0]) + gap for column in cells], room):
        lines += [*above, *map((" " * gap).join, zip(margin, *cells[block], strict=True))]
    if (grids := _GRIDS.get()) is not None:
        grids.append(Grid(lines.copy(), columns, row_labels, column_labels, right, titles))
    return lines


def row_positions(count: int, total: int | None = None) -> list[str]:
    """`[1,]`, `[2,]`... R leaves room for one more than the matrix's `total` of rows."""
    size = len(f"[{(total or count) + 1},]")
    return [f"[{i + 1},]".rjust(size) for i in range(count)]


def _split_columns(widths: Sequence[int], room: int) -> Iterator[slice]:
    start = used = 0
    for position, width in enumerate(widths):
        if position > start and used + width >= room:
            yield slice(start, position)
            start, used = position, 0
        used += width
    yield slice(start, len(widths))


def count_text(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def omission_line(what: str) -> str:
    """The line that ends a print cut short by `max.print`."""
    return f" [ reached 'max' / getOption(\"max.print\") -- omitted {what} ]"
