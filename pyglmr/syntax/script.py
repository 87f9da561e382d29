"""R scripts and notebooks (.R, .Rmd, .qmd), read from their files."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax.deparser import deparse
from pyglmr.syntax.parser import MAX_CHARACTERS, Comment, Program, parse, parse_expression
from pyglmr.syntax.tree import Call, Constant, Node

NOTEBOOK_SUFFIXES = (".rmd", ".qmd")
SCRIPT_SUFFIXES = (".r", *NOTEBOOK_SUFFIXES)
_FRONT_MATTER = re.compile(r"\s*^---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_CHUNK_START = re.compile(r"[ \t]*```+[ \t]*\{[ \t]*[rR](?:[ ,](.*))?\}\s*")
_CHUNK_END = re.compile(r"[ \t]*```+\s*")


@dataclass(frozen=True, slots=True)
class Prose:
    """Markdown, from the file's line `line` to `end_line`."""

    text: str
    line: int
    end_line: int


@dataclass(frozen=True, slots=True)
class Chunk:
    """R code, without its fences. Options have knitr's names: `label`, `echo`, `fig.cap`."""

    text: str
    line: int
    end_line: int
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def evaluated(self) -> bool:
        return self.options.get("eval", True) not in (False, "F")


@dataclass(frozen=True, slots=True)
class Script:
    """`program.text` is the file with every line that is not code left blank, so that
    statements keep the file's line numbers. A plain script is one chunk."""

    path: Path
    program: Program
    blocks: tuple[Prose | Chunk, ...]
    front_matter: dict[str, Any]
    # The front matter as it was written.
    header: str = ""
    # The other files whose text a notebook pulls in.
    included: tuple[Path, ...] = ()

    @property
    def statements(self) -> tuple[Node, ...]:
        return self.program.statements

    @property
    def comments(self) -> tuple[Comment, ...]:
        return self.program.comments

    def source(self, node: Node) -> str:
        """A node's code, as it was written."""
        return self.program.source(node)


def read_script(path: str | Path) -> Script:
    """Read and parse a script or a notebook, in UTF-8, UTF-16 or Windows-1252."""
    path = Path(path)
    text = _read_text(path)
    lines = text.split("\n")
    if path.suffix.lower() not in NOTEBOOK_SUFFIXES:
        return Script(path, parse(text, path.name), (Chunk(text, 1, len(lines)),), {})
    header = _FRONT_MATTER.match(text)
    front_matter = _mapping(header[1], f"{path.name}: the front matter") if header else {}
    execute = front_matter.get("execute")
    defaults = execute if isinstance(execute, dict) else {}
    blocks = tuple(_blocks(lines, header[0].count("\n") + 1 if header else 0, defaults))
    code = [""] * len(lines)
    for block in blocks:
        if isinstance(block, Chunk) and block.evaluated:
            code[block.line - 1 : block.end_line] = lines[block.line - 1 : block.end_line]
    program = parse("\n".join(code), path.name)
    return Script(path, program, blocks, front_matter, header[0] if header else "")


def _read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    try:
        with path.open("rb") as file:
            data = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise PyglmrError(f"cannot open file '{path}': {error.strerror}") from None
    if len(data) > MAX_CHARACTERS:
        raise PyglmrError(f"'{path}' is larger than the limit of {MAX_CHARACTERS:,} bytes")
    readings = from_bytes(data, threshold=math.inf, cp_isolation=["utf_8", "utf_16", "cp1252"])
    # Code is untidy text, and by tidiness alone Windows-1252 can outrank valid UTF-8.
    text = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if text is None:
        raise PyglmrError(f"'{path}' is not text in UTF-8, UTF-16 or Windows-1252")
    return re.sub(r"\r\n?", "\n", str(text))


def _blocks(lines: list[str], position: int, defaults: dict[str, Any]) -> Iterator[Prose | Chunk]:
    while position < len(lines):
        fence = _next(lines, position, _CHUNK_START)
        if (prose := "\n".join(lines[position:fence])).strip():
            yield Prose(prose, position + 1, fence)
        if fence == len(lines):
            return
        # As in knitr, a chunk left open ends where the next one starts.
        end = _next(lines, fence + 1, _CHUNK_END, _CHUNK_START)
        first = fence + 1
        while first < end and lines[first].lstrip().startswith("#|"):
            first += 1
        options = defaults | _options(lines[fence], lines[fence + 1 : first], fence + 1)
        yield Chunk("\n".join(lines[first:end]), first + 1, end, options)
        position = end + bool(end < len(lines) and _CHUNK_END.fullmatch(lines[end]))


def _next(lines: list[str], start: int, *patterns: re.Pattern[str]) -> int:
    found = (n for n in range(start, len(lines)) if any(p.fullmatch(lines[n]) for p in patterns))
    return next(found, len(lines))


def _options(fence: str, comments: list[str], line: int) -> dict[str, Any]:
    """A chunk's options, from its fence and its `#|` lines."""
    header = fence[fence.index("{") + 1 : fence.rindex("}")].strip()[1:].strip(" ,")
    label, _, rest = header.partition(",")
    options = _arguments(header, line) if "=" in label else _arguments(rest, line)
    if label and "=" not in label:
        options["label"] = label.strip(" '\"")
    body = "\n".join(comment.lstrip()[2:] for comment in comments)
    if re.match(r"\s*[\w.]+\s*=", body):
        return options | _arguments(body, line)
    given = _mapping(body, f"line {line}: the chunk's header") if body else {}
    return options | {str(name).replace("-", "."): value for name, value in given.items()}


def _arguments(text: str, line: int) -> dict[str, Any]:
    try:
        node = parse_expression(f"list({text})")
    except PyglmrError:
        raise PyglmrError(f"line {line}: cannot read the chunk's options: {text}") from None
    arguments = node.arguments if isinstance(node, Call) else ()
    return {
        given.name: given.value.value if isinstance(given.value, Constant) else deparse(given.value)
        for given in arguments
        if given.name and given.value
    }


def _mapping(text: str, what: str) -> dict[str, Any]:
    import yaml

    class Loader(yaml.SafeLoader):
        """Reads knitr's `!r` and `!expr` values as the text that they are."""

    Loader.add_multi_constructor("!", lambda _loader, _tag, node: str(node.value))
    try:
        value = yaml.load(text, Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise PyglmrError(f"{what} is not valid YAML: {error}") from None
    return value if isinstance(value, dict) else {}
