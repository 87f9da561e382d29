"""A place in a result, in words: `d$age[3]` is "table d, column “age”, row 3"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pyglmr.parity.recording import Step
from pyglmr.parity.values import Value
from pyglmr.report.words import Words

_LABELS = re.compile(r"(row\.names|names|levels|dimnames)\((.*)\)(?:\[\[\d+\]\])?(?:\[(\d+)\])?")
_ATTRIBUTE = re.compile(r'attr\((.*), "([^"]*)"\)(.*)')
_ROOT = re.compile(r"(printed|plot|ggplot)(?:\[\[(\d+)\]\])?(?=$|[$\[])|cat\(\.\.\.\)")
# In a port, what a statement prints goes by its line.
_LINE = re.compile(r"line (\d+)")
# A field, a named item, an entry of a matrix, or a position.
_PART = re.compile(r'\$([^$\[]+)|\["(.*)"\]$|\[(\d+), (\d+)\]|\[\[?([\d, ]+)\]\]?')
_MODELS = frozenset({"lm", "glm", "polr", "multinom", "summary.lm", "summary.glm"})


@dataclass(frozen=True)
class Places:
    """Names the results of one step of R's. `mask` hides the labels that come from the data."""

    r: Step
    words: Words
    mask: Callable[[str], str]

    def describe(self, path: str) -> str:
        """`path` is R code that starts from one of the results. Other text is left as it is."""
        words = self.words
        if labels := _LABELS.fullmatch(path):
            kind, inner, at = labels.groups()
            if kind == "names" and _is_frame((self.r.assigned | self.r.files).get(inner)):
                kind = "column.names"
            what = words(f"places.one {kind}", name=at) if at else words(f"places.{kind}")
            return f"{self.describe(inner)}, {what}"
        if attribute := _ATTRIBUTE.fullmatch(path):
            inner, name, rest = attribute.groups()
            what = words("places.attribute", name=self._quote(name))
            return ", ".join([self.describe(inner), what, *self._parts(rest, None)])
        if not (root := self._find_root(path)):
            return self.mask(path)
        name, value, rest = root
        return ", ".join([name, *self._parts(rest, value)])

    def _find_root(self, path: str) -> tuple[str, Value | None, str] | None:
        """What the path starts from, in words and as a value, and the rest of the path."""
        r, words = self.r, self.words
        held = r.files | r.assigned
        starts = (one for one in held if f"{path}$".startswith((f"{one}$", f"{one}[")))
        if name := max(starts, key=len, default=None):
            kind = _kind(held[name]) if name in r.assigned else "file"
            return words(f"places.{kind}", name=self.mask(name)), held[name], path[len(name) :]
        if path.startswith('"') and path.endswith('"'):
            return words("places.labelled", name=self._quote(path[1:-1])), None, ""
        if line := _LINE.match(path):
            return (
                words("places.line", name=line[1]),
                next(iter(r.printed), None),
                path[line.end() :],
            )
        if not (root := _ROOT.match(path)):
            return None
        kind = {"printed": "printed", None: "written"}.get(root[1], "figure")
        shown = r.printed[int(root[2] or 1) - 1 :] if kind == "printed" else []
        name = words(f"places.nth_{kind}", name=root[2]) if root[2] else words(f"places.{kind}")
        return name, next(iter(shown), None), path[root.end() :]

    def _parts(self, path: str, value: Value | None) -> Iterator[str]:
        in_column = False
        while part := _PART.match(path):
            field, name, row, column, position = part.groups()
            if field:
                in_column = _is_frame(value)
                yield self._field(field, value)
                value = value and value.part(field)
            elif row:
                row, column = self._heading(value, 0, row), self._heading(value, 1, column)
                yield self.words("places.entry", row=row, column=column)
            else:
                label = position or self._choose(value.names if value else [], name)
                yield self.words("places.row" if in_column else "places.item", name=label)
            path = path[part.end() :]
        if path:
            yield self.mask(path)

    def _field(self, name: str, owner: Value | None) -> str:
        if _is_frame(owner):
            return self.words("places.column", name=self._quote(name))
        # In a list of the user's own, `weights` or `rank` may mean anything.
        if name in self.words.tables["fields"] and (owner is None or owner.classes):
            return self.words(f"fields.{name}")
        return self.words("places.part", name=self._quote(name))

    def _heading(self, matrix: Value | None, axis: int, position: str) -> str:
        """The heading of a row or a column, or else its number."""
        labels = matrix.labels(axis) if matrix and len(matrix.dim) == 2 else []
        return (
            position
            if int(position) > len(labels)
            else self._choose(labels, labels[int(position) - 1])
        )

    def _choose(self, labels: list[str], label: str) -> str:
        """The label, or its number if it comes from data that were not shown."""
        if self.mask(label) != label and label in labels:
            return str(labels.index(label) + 1)
        return self._quote(label)

    def _quote(self, label: str) -> str:
        return self.words("quoted", text=self.mask(label))


def _kind(value: Value) -> str:
    if _is_frame(value):
        return "frame"
    if _MODELS.intersection(value.classes):
        return "model"
    return "test" if "htest" in value.classes else "variable"


def _is_frame(value: Value | None) -> bool:
    return value is not None and "data.frame" in value.classes
