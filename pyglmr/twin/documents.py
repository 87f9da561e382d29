"""A twin that is a Quarto document or a Jupyter notebook.

Both are handled as Quarto's Markdown, in which a marker is a comment: `<!-- %% R 12-15 -->`. A
notebook's file keeps each marker in the metadata of a cell.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax.chunk_options import is_flag, read_options, yaml_options
from pyglmr.syntax.markdown import (
    Fenced,
    Line,
    find_front_matter,
    join_lines,
    number_lines,
    split_chunks,
)
from pyglmr.syntax.yaml_values import compose, fields
from pyglmr.twin.format import PERCENT, Notation, read_twin
from pyglmr.twin.stamps import stamp_text

DOCUMENT_SUFFIXES = (".qmd", ".ipynb")
MARKDOWN = Notation(re.compile(r"<!-- %% (.*?) ?-->\s*"), "<!-- %% {} -->", stamp_text)
PYTHON_INLINE = re.compile(r"(?<!`)`\{python\}[ \t]([^`]+)`")
# Keeps apart two cells of text that follow one another in a notebook.
_CELL_BREAK = "<!-- cell -->"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def is_document(path: Path) -> bool:
    return path.suffix.lower() in DOCUMENT_SUFFIXES


def is_twin_document(path: Path) -> bool:
    """Whether a `.qmd` is a twin, and so no R notebook."""
    if path.suffix.lower() != ".qmd" or not path.is_file():
        return False
    with path.open(encoding="utf-8", errors="replace") as file:
        return any(map(MARKDOWN.marker.fullmatch, file))


def fence(code: str, language: str = "{python}") -> str:
    """A chunk of Python, or a listing in another language."""
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall(r"^\s*(`+)", code, re.M))])
    return f"{ticks}{language}\n{code}\n{ticks}"


def read_twin_text(path: Path) -> str:
    """The text of a twin of any kind. That of a Jupyter notebook is Quarto's Markdown."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise PyglmrError(f"the twin '{path}' is not in UTF-8") from None
    return _join_cells(_read_notebook(text, path)) if path.suffix.lower() == ".ipynb" else text


def _read_notebook(text: str, path: Path) -> Any:
    import nbformat

    try:
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
        if all(isinstance(cell.source, str) and "metadata" in cell for cell in notebook.cells):
            return notebook
    except (ValueError, TypeError, AttributeError, LookupError, nbformat.ValidationError):
        pass
    raise PyglmrError(f"'{path}' is not a Jupyter notebook")


def _join_cells(notebook: Any) -> str:
    pieces, is_after_text = [], False
    for cell in notebook.cells:
        is_text = cell.get("cell_type") != "code"
        if title := cell.metadata.get("pyglmr"):
            pieces.append(MARKDOWN.template.format(" ".join(str(title).split())))
        elif is_text and is_after_text:
            pieces.append(_CELL_BREAK)
        pieces.append(cell.source if is_text else fence(cell.source))
        is_after_text = is_text
    return "\n\n".join(pieces) + "\n"


def write_notebook(text: str, former: Path | None = None) -> str:
    """The JSON of a notebook. It keeps what `former` holds besides the text of its cells."""
    import nbformat
    from nbformat import v4

    notebook = v4.new_notebook(metadata={"kernelspec": _KERNEL})
    known: dict[tuple[bool, str], list[Any]] = {}
    if former:
        old = _read_notebook(former.read_text(encoding="utf-8-sig"), former)
        notebook.metadata = old.metadata
        for cell in old.cells:
            known.setdefault((cell.cell_type == "code", cell.source.strip("\n")), []).append(cell)
    makers = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}
    for number, (kind, source, title) in enumerate(_split_cells(text), 1):
        same = known.get((kind == "code", source))
        cell = same.pop(0) if same else makers[kind](source)
        cell.id = f"cell-{number}"
        cell.metadata.pop("pyglmr", None)
        if title:
            cell.metadata.pyglmr = title
        if kind == "code" and "#| tags: [parameters]" in source:
            cell.metadata.tags = ["parameters"]
        notebook.cells.append(cell)
    return f"{nbformat.writes(notebook)}\n"


def _split_cells(text: str) -> Iterator[tuple[str, str, str]]:
    """The type, source and marker of each cell."""
    lines, length = number_lines(text, "the twin"), find_front_matter(text)[1]
    if length:
        yield "raw", join_lines(lines[:length]), ""
    title, prose = "", list[str]()
    for part in [*_python_and_lines(lines[length:]), Line(_CELL_BREAK, "", 0, 0)]:
        found = MARKDOWN.marker.fullmatch(part.text) if isinstance(part, Line) else None
        if isinstance(part, Line) and not found and part.text != _CELL_BREAK:
            prose.append(part.text)
            continue
        if any(map(str.strip, prose)):
            yield "markdown", "\n".join(prose).strip("\n"), title
            title = ""
        prose = []
        if isinstance(part, Fenced):
            yield "code", join_lines(part.lines[1:-1]).strip("\n"), title
            title = ""
        elif found:
            if title:
                yield "markdown", "", title
            title = found[1]
    if title:
        yield "markdown", "", title


def _python_and_lines(lines: list[Line]) -> Iterator[Fenced | Line]:
    for part in split_chunks(lines):
        if isinstance(part, Fenced) and part.engine == "python":
            yield part
        else:
            yield from part.lines if isinstance(part, Fenced) else part


def extract_python(text: str, name: str) -> str:
    """The code that Quarto runs, as a percent-format script with the document's line numbers."""
    read_twin(text, MARKDOWN)
    lines = number_lines(text, name)
    script = [""] * len(lines)
    matter, length = find_front_matter(text)
    what = f"{name}: the front matter"
    defaults = yaml_options(fields(compose(matter, what), "execute"), what)
    for part in split_chunks(lines[length:]):
        if not isinstance(part, Fenced):
            _extract_from_prose(part, script)
        elif part.engine in ("r", "R"):
            raise PyglmrError(f"{part.fence.place}: this is a chunk of R, which a twin cannot hold")
        elif part.engine == "python":
            if is_flag((defaults | read_options(part)).get("eval"), False):
                continue
            for line in part.code:
                script[line.number - 1] = "" if PERCENT.marker.fullmatch(line.text) else line.text
    return "\n".join(script)


def _extract_from_prose(lines: list[Line], script: list[str]) -> None:
    text = join_lines(lines)
    for line in lines:
        if found := MARKDOWN.marker.fullmatch(line.text):
            script[line.number - 1] = PERCENT.template.format(found[1])
    for found in PYTHON_INLINE.finditer(text):
        at = lines[text.count("\n", 0, found.start())].number - 1
        code = found[1].strip().replace("\n", " ")
        shown = code if code.startswith("r.inline(") else f"print({code})"
        script[at] = f"{script[at]}; {shown}" if script[at] else shown
