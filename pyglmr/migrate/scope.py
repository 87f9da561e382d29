"""The environments in which R looks a name up, as far as they are known before running."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pyglmr.migrate.code import Code
from pyglmr.migrate.effects import Effect
from pyglmr.migrate.static_types import Kind, join
from pyglmr.syntax import Node

Variables = dict[str, Kind]


@dataclass(slots=True)
class StaticScope:
    """The top level, a function's body, or the columns that `with` and the like put in view."""

    parent: StaticScope | None = None
    # The data whose columns this scope offers.
    mask: Code | None = None
    # Every variable that it assigns somewhere.
    locals: frozenset[str] = frozenset()
    parameters: frozenset[str] = frozenset()
    defaults: dict[str, Node] = field(default_factory=dict)
    # The function may run at any later time, when outer variables hold something else.
    deferred: bool = False
    # What the global variables that it reads hold whenever the script calls it.
    globals: Variables = field(default_factory=dict)
    # The parameters that may hold an `r.Promise`, with the effects of reading each.
    promises: dict[str, Effect] = field(default_factory=dict)
    # Those assigned so far.
    variables: Variables = field(default_factory=dict)
    # Those that every path so far has assigned.
    certain: set[str] = field(default_factory=set)
    # What the Python function must do first: `global x`, `x = None`...
    opening: dict[str, None] = field(default_factory=dict)
    _watchers: list[Variables] = field(default_factory=list)
    _journals: list[dict[str, tuple[Kind | None, bool]]] = field(default_factory=list)

    def chain(self) -> Iterator[StaticScope]:
        scope: StaticScope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def set(self, name: str, kind: Kind, certain: bool = True) -> None:
        for journal in self._journals:
            journal.setdefault(name, (self.variables.get(name), name in self.certain))
        for seen in self._watchers:
            seen[name] = join(seen.get(name, kind), kind)
        self.variables[name] = kind
        if certain:
            self.certain.add(name)

    def forget(self, name: str) -> None:
        self.variables.pop(name, None)
        self.certain.discard(name)

    @contextmanager
    def trial(self, throughout: bool = False) -> Iterator[Variables]:
        """Undo the block's assignments, and give what each variable held at its end.

        `throughout` gives what it held at any time instead, for code that may stop anywhere.
        """
        journal: dict[str, tuple[Kind | None, bool]] = {}
        outcome: Variables = {}
        self._journals.append(journal)
        self._watchers.append({})
        try:
            yield outcome
        finally:
            self._journals.pop()
            seen = self._watchers.pop()
            held = seen if throughout else self.variables
            outcome |= {name: held[name] for name in journal if name in held}
            for name, (kind, certain) in journal.items():
                self.forget(name)
                if kind is not None:
                    self.variables[name] = kind
                if certain:
                    self.certain.add(name)

    def merge(self, *outcomes: Variables) -> bool:
        """Go on from any one of several trials. Returns whether that widened a known kind."""
        widened = False
        for name in {name: None for outcome in outcomes for name in outcome}:
            before = self.variables.get(name)
            first, *others = filter(None, (outcome.get(name, before) for outcome in outcomes))
            for other in others:
                first = join(first, other)
            widened |= before is not None and first != before
            self.set(name, first, certain=all(name in outcome for outcome in outcomes))
        return widened
