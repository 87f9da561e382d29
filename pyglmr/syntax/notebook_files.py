"""What a notebook pulls in: other files, and the code of other chunks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax.chunk_options import (
    Options,
    Unsettled,
    called_name,
    is_flag,
    known_texts,
    named_arguments,
)
from pyglmr.syntax.markdown import Fenced, Line, number_lines, pull_lines
from pyglmr.syntax.texts import read_text
from pyglmr.syntax.tree import Call, Symbol

# A few references to references can stand for any amount of code.
_MOST_LINES = 200_000
_MOST_DEPTH = 50
_INCLUDE = re.compile(r"""\s*\{\{<\s*include\s+(?:"([^"]+)"|'([^']+)'|(\S+))\s*>\}\}\s*""")
_REFERENCE = re.compile(r"\s*<<(.+)>>\s*")
_SECTION = re.compile(r"#+\s*(?:@knitr|-{4,})(.*)")
_READERS = ("readLines", "read_utf8", "read_lines")


class Sources:
    """Reads the files and follows the labels of one notebook, and remembers which files it read."""

    def __init__(self, path: Path, relocate: Callable[[str], str]) -> None:
        self.name, self.home, self.relocate = path.name, path.parent, relocate
        self.included: dict[Path, None] = {}
        # Where knitr looks for a file: the folder in which the chunk runs, if that is known.
        self.folder: Path | None = self.home
        # The names of the files that the code run so far may have written.
        self.written: set[str] = set()
        # Whether R may know of labels that are not in `_labels`.
        self.has_unknown_labels = False
        self._labels: dict[str, tuple[list[Line], Options]] = {}
        self._open = [str(path.resolve())]
        self._count = 0

    def enter(self, name: str | None) -> None:
        """Look for files in this folder, from the notebook's. None is one that only R knows."""
        self.folder = None if name is None else self.home / self._local(name)

    def _local(self, name: str) -> Path:
        path = Path(self.relocate(name))
        return path.expanduser() if path.parts[:1] == ("~",) else path

    def find(self, name: str, by: Line) -> Path:
        """The file that knitr would read for the line `by`."""
        path = self._local(name)
        if self.folder is None and not path.is_absolute():
            raise Unsettled(f"only R can tell in which folder '{name}' lies")
        if path.name in self.written:
            raise Unsettled(f"the notebook may write '{name}' before it reads its code")
        return _existing((self.folder or self.home) / path, by)

    def mentions(self, name: str, word: str) -> bool:
        """Whether the file of that name, if there is one to be found, holds the word."""
        path = (self.folder or self.home) / self._local(name)
        return _is_file(path) and word in read_text(path)

    def read(self, path: Path, by: Line) -> list[Line]:
        self.included[path.absolute()] = None
        return self._counted(number_lines(read_text(path).removesuffix("\n"), path.name, by.at), by)

    def _counted(self, lines: list[Line], by: Line) -> list[Line]:
        self._count += len(lines) + 1
        if self._count > _MOST_LINES:
            raise PyglmrError(f"{by.place}: the notebook pulls in more than {_MOST_LINES:,} lines")
        return lines

    @contextmanager
    def pulling(self, what: Path | str, by: Line) -> Iterator[None]:
        """Refuse a file, or a label, that pulls itself in."""
        key = str(what.resolve()) if isinstance(what, Path) else f"<<{what}>>"
        if key in self._open:
            chain = [*self._open[self._open.index(key) :], key]
            names = " -> ".join(one if one[0] == "<" else Path(one).name for one in chain)
            raise PyglmrError(f"{by.place}: these pull one another in without end: {names}")
        if len(self._open) > _MOST_DEPTH:
            raise PyglmrError(f"{by.place}: code is pulled in more than {_MOST_DEPTH} levels deep")
        self._open.append(key)
        try:
            yield
        finally:
            self._open.pop()

    def expand_includes(self, lines: list[Line], project: Path) -> list[Line]:
        """Quarto's `include`. Even in an included file, a path starts from the notebook."""
        expanded = []
        for line in lines:
            if not (found := _INCLUDE.fullmatch(line.text)):
                expanded.append(line)
                continue
            name = found[found.lastindex or 0]
            path = project / name[1:] if name.startswith("/") else self.home / name
            with self.pulling(_existing(path, line), line):
                expanded += self.expand_includes(self.read(path, line), project)
        return expanded

    def add_chunk(self, chunk: Fenced, options: Options) -> None:
        has_code = any(line.text.strip() for line in chunk.code) or options.keys() & {
            "file",
            "code",
        }
        if label := _label(options):
            if has_code:
                self._labels[label] = (chunk.code, options)
            else:
                self._labels.setdefault(label, ([], {}))

    def add_sections(self, lines: list[Line]) -> None:
        """The labelled sections of a script, as `read_chunk` finds them."""
        section: list[Line] = []
        for line in lines:
            if heading := _SECTION.fullmatch(line.text):
                section = []
                self._labels[heading[1].partition(",")[0].strip("- \t'\"")] = (section, {})
            elif section or line.text.strip():
                section.append(line)

    def inherited(self, options: Options) -> Options:
        """The options that a chunk takes from others, by `opts.label` or `ref.label = I(...)`."""
        reference = options.get("ref.label")
        has_same = is_flag(options.get("opts.label"), True)
        name = "ref.label" if has_same or (reference and called_name(reference) == "I") else ""
        found: Options = {}
        for label in known_texts(options, name or "opts.label"):
            found |= self._labels.get(label, ([], {}))[1]
        return {key: value for key, value in found.items() if key != "label"}

    def code_of(self, chunk: Fenced, options: Options) -> list[Line]:
        """The code that knitr runs for a chunk."""
        by, label = chunk.fence, _label(options)
        if (given := self._given_code(options, by)) is not None:
            return self._expand_references(given)
        if labels := known_texts(options, "ref.label"):
            return [line for label in labels for line in self._labelled(label, by)]
        # A script read by `read_chunk` replaces even the code that a chunk has.
        code, labelled_options = self._labels.get(label, ([], {}))
        is_read = bool(code) and not labelled_options
        if is_read or (label and not any(line.text.strip() for line in chunk.code)):
            if self.has_unknown_labels and not code:
                raise Unsettled(f"only R can tell whether the label '{label}' has code")
            return self._labelled(label, by)
        return self._expand_references(chunk.code)

    def _given_code(self, options: Options, by: Line) -> list[Line] | None:
        """The code that the option `file` or `code` gives."""
        code = options.get("code")
        if isinstance(code, Call) and called_name(code) in _READERS and code.operands:
            is_whole = len(code.operands) - 1 == len(
                named_arguments(code).keys() & {"warn", "encoding"}
            )
            if is_whole:
                options = {"file": code.operands[0]}
        if names := known_texts(options, "file"):
            return [line for name in names for line in self.read(self.find(name, by), by)]
        if texts := known_texts(options, "code"):
            return number_lines("\n".join(texts), "the option `code`", by.at)
        return None

    def _labelled(self, label: str, by: Line) -> list[Line]:
        if label not in self._labels:
            if self.has_unknown_labels:
                raise Unsettled(f"only R can tell what code has the label '{label}'")
            raise PyglmrError(f"{by.place}: no chunk has the label '{label}'")
        code, options = self._labels[label]
        with self.pulling(label, by):
            given = self._given_code(options, by)
            lines = self._counted(pull_lines(code if given is None else given, by.at), by)
            return self._expand_references(lines)

    def _expand_references(self, lines: list[Line]) -> list[Line]:
        expanded = []
        for line in lines:
            reference = _REFERENCE.fullmatch(line.text)
            expanded += self._labelled(reference[1].strip(), line) if reference else [line]
        return expanded


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _existing(path: Path, by: Line) -> Path:
    if not _is_file(path):
        raise PyglmrError(f"{by.place}: cannot pull in '{path}': no such file")
    return path


def _label(options: Options) -> str:
    label = options.get("label")
    return label.name if isinstance(label, Symbol) else str(getattr(label, "value", ""))
