"""R's text for Jupyter and Quarto: the same words and digits, with its tables as HTML tables."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from typing import Any

import pandas as pd

from pyglmr.core.attributes import marked_classes
from pyglmr.core.result import html, lines
from pyglmr.printing.layout import Grid, note_grids

# MathJax would read the text between two dollar signs, as in `d$x + d$y`, as mathematics.
_OPENING = '<div class="pyglmr tex2jax_ignore mathjax_ignore">'
_TEXT_STYLE = "margin:0.4em 0;padding:0;border:0;background:none"
_TABLE_STYLE = "width:auto;margin:0.4em 0;font-variant-numeric:tabular-nums"
# Quarto puts the HTML inside Markdown, where these could end its block or open a shortcode.
_MARKUP = {ord(sign): f"&#{ord(sign)};" for sign in "`{}$"}


@html.register(object)
def _render_html(value: Any) -> str | None:
    with note_grids() as grids:
        text = lines(value)
    blocks: list[str] = []
    start = 0
    for grid in grids:
        if (at := _find_lines(text, grid.lines, start)) is not None:
            blocks += [*_render_text(text[start:at]), _render_table(grid)]
            start = at + len(grid.lines)
    if blocks:
        return "\n".join([_OPENING, *blocks, *_render_text(text[start:]), "</div>"])
    if "tbl_df" in marked_classes(value):
        # A tibble's text leaves out rows and columns, and pandas has its own rule for that.
        return f"{_OPENING}{_render_frame(value)}</div>"
    return None


def _find_lines(text: list[str], wanted: list[str], start: int) -> int | None:
    """Where a table stands in the text. One that its printer went on to edit stays text."""
    places = (at for at in range(start, len(text)) if wanted and text[at] == wanted[0])
    return next((at for at in places if text[at : at + len(wanted)] == wanted), None)


def _escape(text: str) -> str:
    return escape(text).translate(_MARKUP)


def _render_text(text: list[str]) -> Iterator[str]:
    # R rules off the legend of a table with dashes, which a drawn table does not need.
    if body := "\n".join(line for line in text if line != "---").strip("\n"):
        yield f'<pre style="{_TEXT_STYLE}">{_escape(body)}</pre>'


def _render_cell(tag: str, text: str, right: bool) -> str:
    # Stars keep to the left, beside their p-value.
    side = "right" if right and text.strip("*. ") else "left"
    style = f"text-align:{side};white-space:pre;padding:0.2em 0.6em"
    return f'<{tag} style="{style}">{_escape(text.strip())}</{tag}>'


def _render_table(grid: Grid) -> str:
    rows = [
        [_render_cell("td", text, grid.right) for text in row]
        for row in zip(*grid.columns, strict=True)
    ]
    head = [_render_cell("th", label, grid.right) for label in grid.column_labels or ()]
    if grid.row_labels is not None and any(grid.row_labels):
        labels = (_render_cell("th", label, False) for label in grid.row_labels)
        rows = [[label, *row] for label, row in zip(labels, rows, strict=False)]
        if head:
            corner = " \\ ".join(filter(None, grid.titles or ()))
            head.insert(0, _render_cell("th", corner, False))
    top = f"<thead><tr>{''.join(head)}</tr></thead>" if head else ""
    body = "\n".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return f'<table style="{_TABLE_STYLE}">{top}<tbody>\n{body}\n</tbody></table>'


def _render_frame(table: pd.DataFrame) -> str:
    limits = {"max_rows": 20, "max_cols": pd.get_option("display.max_columns")}
    page = pd.DataFrame(table).to_html(index=False, show_dimensions="truncate", border=0, **limits)
    return page.translate(_MARKUP)
