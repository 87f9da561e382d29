"""The format of a twin: a percent-format Python script whose cells name lines of an R script.

import pyglmr as r          code before the first marker is set-up
# pyglmr: a.b = a_b_2       a name that departs from `variable_name`
# %% [markdown]             prose
# %% R 12-15                the R statements that start on lines 12 to 15
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax.literals import backticked, unquoted
from pyglmr.syntax.names import variable_name

PROSE_MARKER = "# %% [markdown]"
_MARKER = re.compile(r"# ?%%(?:\s+(.*?))?\s*")
_R_LINES = re.compile(r"R\s+(\d{1,9})(?:\s*-\s*(\d{1,9}))?(?:\s.*)?")
_DECLARATION = re.compile(r"# pyglmr: (`.+`|\S+) = (\w+)\s*")


@dataclass(frozen=True, slots=True)
class Cell:
    """A stretch of a twin. `code` includes the marker, which is on the twin's line `line`."""

    code: str
    line: int
    # The R lines that it stands for: empty for set-up, prose and a cell that names none.
    r_lines: range = range(0)
    is_prose: bool = False


@dataclass(frozen=True, slots=True)
class Twin:
    """The first cell is the set-up, which may be empty."""

    cells: tuple[Cell, ...]
    declared: dict[str, str]

    def variable(self, r_name: str) -> str:
        """The twin's name for an R variable."""
        return self.declared.get(r_name) or variable_name(r_name)


def heading(script_name: str) -> str:
    """The comment that opens a twin written by `migrate`."""
    return f"# Migrated from {script_name} by pyglmr."


def marker(first: int, last: int) -> str:
    """The line that opens the cell for the R statements that start from `first` to `last`."""
    return f"# %% R {first}" if first == last else f"# %% R {first}-{last}"


def declaration(r_name: str, python_name: str) -> str:
    """The comment which says that an R variable has an unusual Python name."""
    return f"# pyglmr: {backticked(r_name)} = {python_name}"


def is_directive(line: str) -> bool:
    """Whether a comment would be read as a marker or a declaration."""
    return line.startswith(("# %%", "#%%", "# pyglmr:"))


def read_twin(text: str) -> Twin:
    """Cut a twin into its cells."""
    lines = text.split("\n")
    titles = {0: ""} | {
        n: m[1] or "" for n, line in enumerate(lines) if (m := _MARKER.fullmatch(line))
    }
    starts = list(titles)
    cells = [Cell("", 1)] if _MARKER.fullmatch(lines[0]) else []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        code, title = "\n".join(lines[start:end]), titles[start]
        cells.append(
            Cell(code, start + 1, _r_lines(title, start + 1), title.startswith("[markdown]"))
        )
    declarations = filter(None, map(_DECLARATION.fullmatch, lines))
    declared = {unquoted(m[1]) if m[1][0] == "`" else m[1]: m[2] for m in declarations}
    return Twin(tuple(cells), declared)


def _r_lines(title: str, line: int) -> range:
    if title.split()[:1] != ["R"]:
        return range(0)
    match = _R_LINES.fullmatch(title)
    lines = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
    if not lines:
        raise PyglmrError(f"line {line} of the twin: a marker reads '# %% R 12' or '# %% R 12-15'")
    return lines
