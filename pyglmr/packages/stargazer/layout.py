"""A table's rows and cells, written as LaTeX, HTML or plain text."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pyglmr.core.conditions import Unsupported
from pyglmr.packages.stargazer.numbers import MINUS
from pyglmr.printing.text import display_width


class Words(NamedTuple):
    """A piece of a table, in each of the three types."""

    latex: str
    html: str
    text: str


@dataclass(frozen=True, slots=True)
class Cell:
    words: Words
    span: int = 1
    is_italic: bool = False
    # LaTeX's letter for the cell's own alignment, if it has one.
    side: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    cells: list[Cell]
    # It changes only the spacing of LaTeX.
    role: Literal["plain", "heading", "numbers", "estimate", "error", "gap"] = "plain"


# The lines at the top and at the bottom, those between parts, and that under the responses' title.
Rule = Literal["top", "bottom", "middle", "partial"]


@dataclass(slots=True)
class Table:
    rows: list[Row | Rule] = field(default_factory=list)
    # That of a frame's own cells, and not of statistics, has no column that stands for labels.
    is_direct: bool = False

    @property
    def width(self) -> int:
        return next(sum(c.span for c in row.cells) for row in self.rows if isinstance(row, Row))


_LATEX_SIGNS = {
    **{sign: f"\\{sign}" for sign in "_#%&${}"},
    "\\": "\\textbackslash ",
    "^": "$\\hat{\\mkern6mu}$",
    "~": "\\textasciitilde ",
    "*": "\\textasteriskcentered ",
    "|": "\\textbar ",
    ">": "\\textgreater ",
    "<": "\\textless ",
}
_HTML_RULE = '<td colspan="{}" style="border-bottom: 1px solid black"></td></tr>'
_LATEX_RULES = {
    "top": "\\\\[-1.8ex]\\hline \n\\hline \\\\[-1.8ex] \n",
    "bottom": "\\hline \n\\hline \\\\[-1.8ex] \n",
    "middle": "\\hline \\\\[-1.8ex] \n",
}


def plain(text: str) -> Words:
    return Words(text, text, text)


EMPTY = Cell(plain(""))


def from_name(name: str) -> Words:
    """A name that comes from the data, whose signs are not LaTeX's commands."""
    latex = "".join(_LATEX_SIGNS.get(sign, sign) for sign in name)
    bare = re.sub(r"([*<>|~]) *", r"\1 ", name.replace("^", "")).strip()
    return Words(latex, bare, bare)


def from_label(label: str, type: str) -> Words:
    """A label that the caller wrote, which stargazer takes for LaTeX."""
    if type != "latex" and re.search(r"[$^{}&]|\\(?![_%#])|(?<!\\)_", label):
        raise Unsupported(f'LaTeX in a label of stargazer, with type="{type}": {label}')
    bare = label.replace("\\", "")
    return Words(label, bare, bare)


def from_numbers(text: str, stars: str = "", after: str = "") -> Words:
    """Numbers as `NumberStyle` writes them, with the stars of the first."""
    latex = text + (f"$^{{{stars}}}$" if stars else "") + after
    html = text + (f"<sup>{stars}</sup>" if stars else "") + after
    others = (re.sub(" +", " ", one).replace(MINUS, "-") for one in (html, text + stars + after))
    return Words(latex.replace(MINUS, "$-$"), *others)


def _latex_cell(cell: Cell) -> str:
    text = f"\\textit{{{cell.words.latex}}}" if cell.is_italic else cell.words.latex
    if cell.side or cell.span > 1:
        return f"\\multicolumn{{{cell.span}}}{{{cell.side or 'c'}}}{{{text}}}"
    return text


def _latex_row(row: Row) -> str:
    if row.role == "gap":
        return f" {' &' * (len(row.cells) - 1)} \\\\ \n"
    text = " & ".join(map(_latex_cell, row.cells))
    start = {"heading": "\\\\[-1.8ex]", "numbers": "\\\\[-1.8ex]", "estimate": " ", "error": " "}
    return f"{start.get(row.role, '')}{text}{'' if row.role == 'numbers' else ' '}\\\\ \n"


def latex_tabular(table: Table, column_gap: str) -> list[str]:
    columns = f" {'c' * table.width}" if table.is_direct else f"l{'c' * (table.width - 1)}"
    text = f"\\begin{{tabular}}{{@{{\\extracolsep{{{column_gap}}}}}{columns}}} \n"
    rules = _LATEX_RULES | {"partial": f"\\cline{{2-{table.width}}} \n"}
    for row, following in itertools.zip_longest(table.rows, table.rows[1:]):
        text += _latex_row(row) if isinstance(row, Row) else rules[row]
        is_joined = isinstance(following, Row) and following.role in ("error", "gap")
        if isinstance(row, Row) and row.role in ("estimate", "error") and not is_joined:
            text += " "
    return f"{text}\\end{{tabular}} ".split("\n")


def _html_cell(cell: Cell, is_first: bool) -> str:
    span = f' colspan="{cell.span}"' if cell.span > 1 else ""
    side = "left" if is_first else "right" if cell.side == "r" else ""
    style = f' style="text-align:{side}"' if side else ""
    text = f"<em>{cell.words.html}</em>" if cell.is_italic else cell.words.html
    return f"<td{span}{style}>{text.strip()}</td>"


def html_table(table: Table, title: str) -> list[str]:
    text = '<table style="text-align:center">'
    text += f"<caption><strong>{title}</strong></caption>\n" if title else ""
    for row in table.rows:
        if isinstance(row, Row):
            cells = (_html_cell(cell, not place) for place, cell in enumerate(row.cells))
            text += f"<tr>{''.join(cells)}</tr>\n"
        elif row == "partial":
            text += f"<tr><td></td>{_HTML_RULE.format(table.width - 1)}\n"
        else:
            text += f"<tr>{_HTML_RULE.format(table.width)}"
    return f"{text}</table>".split("\n")


def _placed_cells(row: Row) -> Iterator[tuple[range, Cell]]:
    starts = itertools.accumulate((cell.span for cell in row.cells), initial=0)
    for start, cell in zip(starts, row.cells, strict=False):
        yield range(start, start + cell.span), cell


def _column_widths(table: Table) -> list[int]:
    """A cell over several columns widens each in turn, as if there were no gaps between them."""
    placed = [pair for row in table.rows if isinstance(row, Row) for pair in _placed_cells(row)]
    widths = [1] * table.width
    for columns, cell in sorted(placed, key=lambda pair: len(pair[0]) > 1):
        lacking = display_width(cell.words.text) - sum(widths[column] for column in columns)
        for column in itertools.islice(itertools.cycle(columns), max(lacking, 0)):
            widths[column] += 1
    return widths


def _text_row(row: Row, widths: list[int]) -> str:
    parts = []
    for columns, cell in _placed_cells(row):
        room = sum(widths[column] + 1 for column in columns) - 1 - display_width(cell.words.text)
        before = 0 if not columns.start else room if cell.side == "r" else room // 2
        parts.append(" " * before + cell.words.text + " " * (room - before))
    return " ".join(parts)


def text_table(table: Table, title: str) -> list[str]:
    widths = _column_widths(table)
    whole, indent = sum(widths) + len(widths) - 1, widths[0] + 1
    rules = {"top": "=" * whole, "bottom": "=" * whole, "middle": "-" * whole}
    rules["partial"] = " " * indent + "-" * (whole - indent)
    text = [_text_row(row, widths) if isinstance(row, Row) else rules[row] for row in table.rows]
    return [title, *text] if title else text
