"""The format of a twin: a percent-format Python script whose cells name lines of an R script.

import pyglmr as r            code before the first marker is set-up
# pyglmr: a.b = a_b_2         a name that departs from `variable_name`
# %% [markdown]               prose
# %% R 12-15                  the R statements that start on lines 12 to 15
# %% R 12-15 (k3f9bx.7c1d2)   the same, with the stamps of those statements and of the cell's code
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax.literals import backticked, unquoted
from pyglmr.syntax.names import variable_name
from pyglmr.twin.stamps import ALPHABET, CODE_LENGTH, R_LENGTH, stamp_code

PROSE_MARKER = "# %% [markdown]"
# Where `migrate --update` shows two versions of a cell, in the way of version control.
CONFLICT = ("<<<<<<< edited by hand", "=======", ">>>>>>> translated from R")
STAMPS = re.compile(
    rf" \((?:(?P<r>[{ALPHABET}]{{{R_LENGTH}}})\.)?(?P<code>[{ALPHABET}]{{{CODE_LENGTH}}})\)"
)
_R_LINES = re.compile(r"R\s+(\d{1,9})(?:\s*-\s*(\d{1,9}))?(?:\s.*)?")
_DECLARATION = re.compile(r"# pyglmr: (`.+`|\S+) = (\w+)\s*")
_SET_UP = ("import pyglmr as r", "r.use_r(", "r.options(")
HEADING = re.compile(r"^# Migrated from (.+) by pyglmr\.", re.M)
# Stands for the stamp of a cell's code until that code is laid out.
_BLANK = "0" * CODE_LENGTH


@dataclass(frozen=True, slots=True)
class Notation:
    """How a kind of file marks its cells, and stamps what they hold."""

    # Its first group is the marker's title.
    marker: re.Pattern[str]
    template: str
    stamp: Callable[[str], str]


PERCENT = Notation(re.compile(r"# ?%%(?:\s+(.*?))?\s*"), "# %% {}", stamp_code)


@dataclass(frozen=True, slots=True)
class Cell:
    """A stretch of a twin. `code` includes the marker, which is on the twin's line `line`."""

    code: str
    line: int
    # The R lines that its marker names: empty for set-up, prose and a cell that names none.
    r_lines: range = range(0)
    is_prose: bool = False
    # The stamps of its R statements and of its code, as `migrate` wrote it. They may be absent.
    r_stamp: str = ""
    code_stamp: str = ""

    @property
    def body(self) -> str:
        """What follows its marker."""
        return self.code.partition("\n")[2]


@dataclass(frozen=True, slots=True)
class Twin:
    """The first cell is the set-up, which may be empty."""

    cells: tuple[Cell, ...]
    declared: dict[str, str]

    def variable(self, r_name: str) -> str:
        """The twin's name for an R variable."""
        return self.declared.get(r_name) or variable_name(r_name)

    @property
    def origin(self) -> str | None:
        """The name of the script that `migrate` wrote it from, if its heading tells."""
        found = HEADING.search(self.cells[0].code)
        return found[1] if found else None


def heading(script_name: str) -> str:
    """The comment that opens a twin written by `migrate`."""
    return f"# Migrated from {script_name} by pyglmr."


def marker(first: int, last: int, r_stamp: str = "") -> str:
    """The line that opens the cell for the R statements that start from `first` to `last`."""
    lines = f"{first}" if first == last else f"{first}-{last}"
    return f"# %% R {lines} ({r_stamp}.{_BLANK})" if r_stamp else f"# %% R {lines}"


def declaration(r_name: str, python_name: str) -> str:
    """The comment which says that an R variable has an unusual Python name."""
    return f"# pyglmr: {backticked(r_name)} = {python_name}"


def is_directive(line: str) -> bool:
    """Whether a comment would be read as a marker or a declaration."""
    return line.startswith(("# %%", "#%%", "# pyglmr:"))


def has_markers(text: str) -> bool:
    """Whether Python code is a twin: a marker names lines of R, or `migrate` wrote its heading.

    Cells of an editor, which name no line of R, do not make it one.
    """
    titles = (found[1] or "" for found in map(PERCENT.marker.fullmatch, text.split("\n")) if found)
    return any(re.match(r"R\s+\d", title) for title in titles) or _is_empty_twin(text)


def _is_empty_twin(text: str) -> bool:
    """The twin of a script with no statement has only comments, its import and its settings."""
    code = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    return bool(HEADING.match(text)) and all(line.startswith(_SET_UP) for line in code)


def read_twin(text: str, notation: Notation = PERCENT) -> Twin:
    """Cut a twin into its cells."""
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if line.rstrip() in CONFLICT[::2]:
            raise PyglmrError(
                f"line {number} of the twin: this cell changed both by hand and in R; "
                "keep the code that is right, and delete the lines <<<<<<<, ======= and >>>>>>>"
            )
    markers = {
        n: m[1] or "" for n, line in enumerate(lines) if (m := notation.marker.fullmatch(line))
    }
    cells = [_read_set_up("\n".join(lines[: next(iter(markers), len(lines))]))]
    for start, end in zip(markers, [*markers, len(lines)][1:], strict=True):
        title = markers[start]
        stamps = STAMPS.search(f" {title}")
        cells.append(
            Cell(
                "\n".join(lines[start:end]),
                start + 1,
                _r_lines(title, start + 1),
                title.startswith("[markdown]"),
                *(stamps.groups("") if stamps else ()),
            )
        )
    return Twin(tuple(cells), read_declarations(text))


def read_declarations(text: str) -> dict[str, str]:
    """The Python name that a text declares for each R variable."""
    found = filter(None, map(_DECLARATION.fullmatch, text.split("\n")))
    return {unquoted(m[1]) if m[1][0] == "`" else m[1]: m[2] for m in found}


def _read_set_up(code: str) -> Cell:
    found = HEADING.search(code)
    stamps = STAMPS.match(code, found.end()) if found else None
    return Cell(code, 1, code_stamp=stamps["code"] if stamps else "")


def _r_lines(title: str, line: int) -> range:
    if title.split()[:1] != ["R"]:
        return range(0)
    match = _R_LINES.fullmatch(title)
    lines = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
    if not lines:
        raise PyglmrError(f"line {line} of the twin: a marker reads '# %% R 12' or '# %% R 12-15'")
    return lines


def stamp_set_up(code: str, notation: Notation = PERCENT) -> str:
    """The stamp of a twin's set-up, less the heading that holds it."""
    return notation.stamp(re.sub(f"{HEADING.pattern}(?:{STAMPS.pattern})?", "", code, flags=re.M))


def seal(text: str, notation: Notation = PERCENT) -> str:
    """A new twin, with the stamp of each cell's code in its marker."""
    set_up, *cells = read_twin(text, notation).cells
    stamp = stamp_set_up(set_up.code, notation)
    sealed = [HEADING.sub(lambda found: f"{found[0]} ({stamp})", set_up.code, count=1)]
    for cell in cells:
        opening, stamp = cell.code.partition("\n")[0], notation.stamp(cell.body)
        found = notation.marker.fullmatch(opening)
        title = STAMPS.sub("", (found and found[1]) or "")
        stamps = ".".join(filter(None, (cell.r_stamp, stamp)))
        sealed += [notation.template.format(f"{title} ({stamps})".lstrip()), cell.body]
    return "\n".join(sealed)
