"""A table that R styled in HTML or LaTeX, and a twin wrote in Markdown, as their cells.

Only the style is set aside. Each cell keeps its text, its row and its column, the caption stays,
and whatever is not recognised is left as it is, and so counts as a difference.
"""

from __future__ import annotations

import html
import re

_HTML_TABLE = re.compile(r"(<div style=[^>]*>)?<table\b[^>]*>(.*?)</table>(?(1)</div>)", re.S)
_HTML_ROW = re.compile(r"<tr\b[^>]*>(.*?)</tr>", re.S)
_HTML_CELL = re.compile(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", re.S)
_HTML_CAPTION = re.compile(r"<caption\b[^>]*>(.*?)</caption>", re.S)
_HTML_SECTION = re.compile(r"</?t(?:head|body)\b[^>]*>")
_LATEX_START = re.compile(r"\\begin\{(?:tabular|longtable)\}")
# Commands that only lay a table out. Each takes the rest of its line.
_LATEX_LAYOUT = re.compile(
    r"\\(?:begin\{(?:table|tabular|longtable)\}.*|resizebox\{.*\{$|begingroup.*selectfont$"
    r"|end\{(?:table|tabular|longtable)\}\}?|fontsize\{.*selectfont$|endgroup\{\}"
    r"|(?:centering|hline|toprule|midrule|bottomrule|addlinespace)\b)",
    re.M,
)
_LATEX_CAPTION = re.compile(r"\\caption\{(?:\\label\{[^}]*\})?(.*)\}(?:\\\\)?$", re.M)
_LATEX_STYLE = re.compile(
    r"\\(?:(?:cell|text)color(?:\[HTML\])?\{[^{}]*\}|textbf|em|underline|ttfamily)"
    r"\{((?:[^{}\\]|\\[^a-z]|\\text(?:backslash|ascii\w+)\{\})*)\}"
)
_LATEX_SIGNS = {"textbackslash{}": "\\", "textasciitilde{}": "~", "textasciicircum{}": "^"}
_LATEX_ESCAPE = re.compile(r"\\([#$%&_{}]|text(?:backslash|ascii\w+)\{\})")
_MARKDOWN_RULE = re.compile(r"(?:\|:?-+:?)+\|")


def has_styled_table(text: str) -> bool:
    return ("</table>" in text and "<table" in text) or bool(_LATEX_START.search(text))


def as_cells(text: str) -> list[str]:
    """The lines of the text, each row of a table being its bare cells between bars."""
    text = _HTML_TABLE.sub(lambda table: f"\n{_read_html(table[2])}\n", text)
    if _LATEX_START.search(text):
        text = _LATEX_CAPTION.sub(lambda caption: f"\nTable: {_read_latex(caption[1])}", text)
        text = "\n".join(map(_read_latex_line, _LATEX_LAYOUT.sub("", text).split("\n")))
    lines = (line.strip() for line in text.split("\n"))
    return [
        _join_cells(line[1:-1].split("|")) if line[0] == line[-1] == "|" else line
        for line in lines
        if line and not _MARKDOWN_RULE.fullmatch(line)
    ]


def _join_cells(cells: list[str]) -> str:
    return f"|{'|'.join(cell.strip().replace('|', '&#124;') for cell in cells)}|"


def _read_html(table: str) -> str:
    def read_row(row: re.Match[str]) -> str:
        cells = [html.unescape(cell) for cell in _HTML_CELL.findall(row[1])]
        return f"\n{_join_cells(cells)}\n{_HTML_CELL.sub('', row[1])}\n"

    table = _HTML_CAPTION.sub(lambda caption: f"\nTable: {html.unescape(caption[1])}\n", table)
    return _HTML_ROW.sub(read_row, _HTML_SECTION.sub("", table))


def _read_latex_line(line: str) -> str:
    if not line.endswith("\\\\"):
        return line
    return _join_cells([_read_latex(cell) for cell in re.split(r"(?<!\\)&", line[:-2])])


def _read_latex(cell: str) -> str:
    count = 1
    while count:
        cell, count = _LATEX_STYLE.subn(r"\1", cell)
    return _LATEX_ESCAPE.sub(lambda sign: _LATEX_SIGNS.get(sign[1], sign[1]), cell)
