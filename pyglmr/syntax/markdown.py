"""Where a notebook's front matter, chunks and inline code stand in its lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

_FRONT_MATTER = re.compile(r"\s*^---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_OPENING = re.compile(
    r"(?P<margin>[\t >]*)(?P<ticks>`{3,})\s*\{(?P<engine>\w+)(?P<rest>[ ,].*)?\}\s*"
)
_CLOSING = re.compile(r"[\t >]*`{3,}\s*")
_OPTION = re.compile(r"(?:#|//|--|%%?)\|(?: |$)")
# Three backticks at the start of a line open a block of code, and no inline code.
_INLINE = r"(?<!^``)`r[ #](?P<knitr>[^`]+)`"
INLINE = re.compile(_INLINE, re.M)
QUARTO_INLINE = re.compile(rf"{_INLINE}|(?<!`)`\{{r\}}[ \t](?P<quarto>[^`]+)`", re.M)


@dataclass(frozen=True, slots=True)
class Line:
    """Line `number` of the file `file`. It is, or is pulled in by, the notebook's line `at`."""

    text: str
    file: str
    number: int
    at: int
    is_pulled: bool = False

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.number}"


@dataclass(frozen=True, slots=True)
class Fenced:
    """A chunk as it was written. `header` is what follows the engine's name in its braces."""

    engine: str
    header: str
    fence: Line
    # The text of its `#|` lines.
    comments: str
    code: list[Line]
    # Every line of it, with the fences.
    lines: list[Line]


def number_lines(text: str, file: str, at: int | None = None) -> list[Line]:
    """The lines of the notebook's own text, or of a text that its line `at` pulls in."""
    numbered = enumerate(text.split("\n"), 1)
    return [Line(line, file, number, at or number, at is not None) for number, line in numbered]


def pull_lines(lines: Sequence[Line], at: int) -> list[Line]:
    return [replace(line, at=at, is_pulled=True) for line in lines]


def join_lines(lines: Sequence[Line]) -> str:
    return "\n".join(line.text for line in lines)


def find_front_matter(text: str) -> tuple[str, int]:
    """The YAML at the top of a text, and how many lines it takes with its dashes."""
    found = _FRONT_MATTER.match(text)
    return (found[1], found[0].count("\n") + 1) if found else ("", 0)


def split_chunks(lines: list[Line]) -> Iterator[list[Line] | Fenced]:
    """Stretches of prose, and chunks. As in knitr, a chunk counts even in a comment or a quote."""
    start = position = 0
    while position < len(lines):
        if not (opening := _OPENING.fullmatch(lines[position].text)):
            position += 1
            continue
        if start < position:
            yield lines[start:position]
        end = _find_end(lines, position + 1, opening)
        start = end + bool(end < len(lines) and _CLOSING.fullmatch(lines[end].text))
        yield _read_chunk(opening, lines[position:start], lines[position + 1 : end])
        position = start
    if start < len(lines):
        yield lines[start:]


def _find_end(lines: list[Line], start: int, opening: re.Match[str]) -> int:
    """A chunk ends at a fence like its own, with the same margin and length.

    If the next chunk comes first, it ends at any other fence, or else it was left open.
    """
    fence, unlike = opening["margin"] + opening["ticks"], None
    for position in range(start, len(lines)):
        text = lines[position].text
        if text.rstrip() == fence:
            return position
        if _CLOSING.fullmatch(text):
            unlike = unlike or position
        elif text.startswith(f"{fence}{{") and _OPENING.fullmatch(text):
            return unlike or position
    return unlike or len(lines)


def _read_chunk(opening: re.Match[str], lines: list[Line], body: list[Line]) -> Fenced:
    margin = opening["margin"]
    # An empty line of a quotation lacks the margin's last space.
    prefix = re.compile(f"{re.escape(margin)}|{re.escape(margin.rstrip())}|")
    code = [replace(line, text=prefix.sub("", line.text, count=1)) for line in body]
    comments = []
    for line in code:
        if not (mark := _OPTION.match(line.text)):
            break
        comments.append(line.text[mark.end() :])
    code = code[len(comments) :]
    if comments and code and not code[0].text.strip():
        code = code[1:]
    header = (opening["rest"] or "").strip(" ,")
    return Fenced(opening["engine"], header, lines[0], "\n".join(comments), code, lines)
