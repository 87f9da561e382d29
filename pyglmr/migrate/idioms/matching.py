"""An idiom's R, matched against the script's. Its words in capitals stand for any code."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from pyglmr.migrate import static_types
from pyglmr.migrate.code import Binding, Code
from pyglmr.migrate.rules import ownership
from pyglmr.migrate.rules.functions import DOTS
from pyglmr.migrate.static_types import Kind, Shape
from pyglmr.migrate.translator import Translator
from pyglmr.syntax import Call, Function, Node, Symbol, parse_expression
from pyglmr.syntax.queries import is_false, is_true, root, strip_brackets

# By word: what gives the Python for the code in its place, or None if the code will not do.
WORDS: dict[str, Callable[[Site, Node], Code | None]] = {}


@dataclass(frozen=True)
class Idiom:
    r: str
    python: str
    # What must hold besides the conditions of its words.
    when: Callable[[Site], bool] = lambda site: True
    # The kind of the value, from that which the general rule gives it. For an assignment: that of
    # the variable, from what it held.
    gives: Callable[[Site, Kind], Kind] = lambda site, kind: kind
    binding: Binding = Binding.ATOM
    # Where the value is a Series of one item: the Python for that item alone.
    alone: str | None = None
    # What an assignment needs of its variable, which is copied first if it lacks that.
    needs: ownership.Ground | None = "private"

    @cached_property
    def pattern(self) -> Node:
        return parse_expression(self.r)

    @property
    def head(self) -> str:
        return getattr(self.pattern, "name", "")


class Site:
    """A piece of the script, and what has been found of it for the idiom being tried."""

    def __init__(self, t: Translator, node: Call) -> None:
        self.t, self.node = t, node
        self._restart, self._temporaries = t.checkpoint(), t.temporaries
        self._translated: dict[tuple[int, Callable[..., Code]], Code] = {}
        # By word.
        self.nodes: dict[str, Node] = {}
        self.codes: dict[str, Code] = {}
        # What is indexed: the code of the idiom's first word, or of its column.
        self.subject = static_types.ANY
        # What the twin must check of its data, should the idiom be used.
        self.checks: list[Callable[[], object]] = []

    def translate(self, node: Node, how: Callable[[Translator, Node], Code] | None = None) -> Code:
        key = id(node), how or Translator.value
        if key not in self._translated:
            self._translated[key] = key[1](self.t, node)
        return self._translated[key]

    def find(self, idioms: Iterable[Idiom]) -> Idiom | None:
        return next((idiom for idiom in idioms if self._fits(idiom)), None)

    def _fits(self, idiom: Idiom) -> bool:
        self.nodes, self.codes, self.checks = {}, {}, []
        if not self._match(idiom.pattern, self.node):
            return False
        for word, node in self.nodes.items():
            if (code := WORDS[word](self, node)) is None or code.kind.shape is Shape.GAP:
                return False
            if not self.codes:
                self.subject = code.kind
            self.codes[word] = code
        return idiom.when(self)

    def _match(self, pattern: Node | None, node: Node | None) -> bool:
        if pattern is None or node is None:
            return pattern is node
        node = strip_brackets(node, "({")
        if isinstance(pattern, Symbol) and pattern.name in WORDS:
            return node != DOTS and self.nodes.setdefault(pattern.name, node) == node
        if isinstance(pattern, Function):
            if not isinstance(node, Function) or len(node.parameters) != 1:
                return False
            self.nodes[str(pattern.parameters[0].name)] = Symbol(str(node.parameters[0].name))
            return self._match(pattern.body, node.body)
        if not isinstance(pattern, Call):
            return pattern == node or any(
                test(pattern) and test(node) for test in (is_true, is_false)
            )
        if not isinstance(node, Call) or len(node.arguments) != len(pattern.arguments):
            return False
        name = self.t.builtin(node)
        return pattern.name == ("<-" if name == "=" else name) and all(
            ours.name == theirs.name and self._match(ours.value, theirs.value)
            for ours, theirs in zip(pattern.arguments, node.arguments, strict=True)
        )

    def restart(self) -> None:
        """Forget the lines that were written on the way."""
        self._restart()
        self.t.temporaries = self._temporaries

    def rely(self) -> None:
        for check in self.checks:
            check()

    def fill(self, python: str) -> str:
        def code_of(found: re.Match[str]) -> str:
            code = self.codes[found[1]]
            return (code.atom if found[2] else code.text) + found[2]

        return re.sub(r"\{([A-Z_]+)\}([.\[]?)", code_of, python)

    def write_change(self, idiom: Idiom) -> None:
        name, held = root(self.node.operands[0]) or "", next(iter(self.codes.values())).kind
        if idiom.needs:
            private = ownership.prepare_change(self.t, name, held, idiom.needs)
        else:
            private = ownership.holds(self.t, name, "private")
        self.t.lines += self.fill(idiom.python).split("\n")
        self.t.bind(name, replace(idiom.gives(self, held), owned=True, private=private))
