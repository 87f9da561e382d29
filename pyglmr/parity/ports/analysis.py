"""R's side of a port: which statement reads which, and what each one merely presents."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pyglmr.parity.ports.numbers import Rounding
from pyglmr.parity.recording import Step
from pyglmr.parity.statements import Statement
from pyglmr.parity.values import Value
from pyglmr.syntax import Call, Constant, Node, Symbol, walk
from pyglmr.syntax.queries import argument, function_name, is_call, negated_operand, words

# They show all that they are given, and compute nothing.
_SHOWING = words(
    """( { print cat message writeLines paste paste0 sprintf format formatC prettyNum noquote round
    signif c cbind rbind data.frame list as.data.frame as.matrix as.numeric as.vector as_tibble
    unname t invisible kable kable_styling pander printCoefmat"""
)
# They show a part of what they are given, or describe it.
_DESCRIBING = words("head tail str glimpse summary dim nrow ncol length names colnames levels")
# They read a field of a fit.
_READING = words("coef coefficients deviance df.residual nobs fitted AIC logLik sigma")
_PIPES = ("%>%", "|>")
_P_VALUE = re.compile(r"Pr\(.*|p[._]?val.*|p(?:norm|t|chisq|f)|p|.*[._]p|p\.adjust", re.IGNORECASE)
_MOST_DEPTH = 40
_MARK = re.compile(r"""(?:big|decimal)\.mark *= *["']([^.])["']""")
# A point that is replaced by a comma, or one of the formats of scales that have commas.
_COMMA = re.compile(r"""(?:sub|chartr)\(["'][\\[]*\.\]?["'], *["'],["']|\b(?:comma|dollar)\(""")


@dataclass(frozen=True, slots=True)
class Version:
    """A variable, as the statement at `position` left it."""

    position: int
    name: str


@dataclass(frozen=True, slots=True)
class Leaf:
    """A variable that a statement presents: whole, or else only in part."""

    version: Version
    is_whole: bool


class Analysis:
    def __init__(self, statements: Sequence[Statement], steps: Sequence[Step]) -> None:
        self.statements, self.steps = statements, steps
        # For each statement, the position of the one that made each variable that it reads.
        self.sources: list[dict[str, int]] = []
        self.last: dict[str, int] = {}
        for position, step in enumerate(steps):
            self.sources.append(self._find_sources(position))
            self.last |= dict.fromkeys([*step.assigned, *step.files], position)

    def _find_sources(self, position: int) -> dict[str, int]:
        statement, found = self.statements[position], {}
        read = set(statement.symbols) | set(statement.strings)
        if (definition := self.definition(position)) is not None:
            is_read = any(one == Symbol(definition[0]) for one in walk(definition[1]))
            read -= set() if is_read else {definition[0]}
        waiting = list(read)
        while waiting:
            if (name := waiting.pop()) in self.last and name not in found:
                found[name] = source = self.last[name]
                # A function reads its variables when it is called.
                if self._is_function(Version(source, name)):
                    waiting += self.statements[source].symbols
        return found

    def _is_function(self, version: Version) -> bool:
        value = self.steps[version.position].assigned.get(version.name)
        return value is not None and value.text == "closure"

    def value(self, version: Version) -> Value:
        return self.steps[version.position].assigned[version.name]

    def definition(self, position: int) -> tuple[str, Node] | None:
        """The name and the code of a statement of the form `name <- code`."""
        tree = self.statements[position].tree
        if isinstance(tree, Call) and is_call(tree, "<-", "=") and len(tree.operands) == 2:
            target, code = tree.operands
            return (target.name, code) if isinstance(target, Symbol) else None
        return None

    def ancestors(self, position: int) -> list[int]:
        """The earlier statements whose results this one depends on, in order."""
        found: set[int] = set()
        waiting = [position]
        while waiting:
            fresh = set(self.sources[waiting.pop()].values()) - found
            found |= fresh
            waiting += fresh
        return sorted(found)

    def involved(self, position: int) -> list[Statement]:
        """A statement, and those that define the script's functions that it calls."""
        sources = self.sources[position].items()
        functions = (at for name, at in sources if self._is_function(Version(at, name)))
        return [self.statements[at] for at in (position, *functions)]

    @cached_property
    def read(self) -> set[Version]:
        return {Version(at, name) for sources in self.sources for name, at in sources.items()}

    @cached_property
    def shown_whole(self) -> set[Version]:
        speakers = (at for at, step in enumerate(self.steps) if step.text or step.messages)
        leaves = (leaf for at in speakers for leaf in self.leaves(at))
        return {leaf.version for leaf in leaves if leaf and leaf.is_whole}

    def leaves(self, position: int, node: Node | None = None) -> list[Leaf | None]:
        """The variables that code presents. None stands for something that it computes."""
        return list(self._find_leaves(position, node or self.statements[position].tree, True, 0))

    def _find_leaves(
        self, at: int, node: Node, is_whole: bool, depth: int
    ) -> Iterator[Leaf | None]:
        if isinstance(node, Constant) or node in (Symbol("T"), Symbol("F")):
            return
        if isinstance(node, Symbol):
            source = self.sources[at].get(node.name)
            is_variable = source is not None and node.name in self.steps[source].assigned
            yield Leaf(Version(source or 0, node.name), is_whole) if is_variable else None
            return
        if not isinstance(node, Call) or depth > _MOST_DEPTH:
            yield None
            return
        name, operands = function_name(node), node.operands
        if name in _PIPES and isinstance(stage := operands[1], Call):
            name, operands = function_name(stage), [operands[0], *stage.operands]
        is_part = name in ("[", "[[") and all(map(_is_constant, operands[1:]))
        if name in ("$", "@") or is_part:
            operands, is_whole = operands[:1], False
        elif name in _DESCRIBING or name in _READING:
            is_whole = False
        elif name not in _SHOWING or name in self.sources[at]:
            yield None
            return
        for operand in operands:
            yield from self._find_leaves(at, operand, is_whole, depth + 1)

    def rounding(self, position: int, name: str | None = None) -> Rounding:
        """How the script rounds a variable, or else what a statement shows or writes."""
        positions = {position}
        for variable in [name] if name else self.sources[position]:
            at = position
            # Back through `d$x <- ...` to the statement that made `d`.
            while (at := self.sources[at].get(variable, -1)) >= 0:
                positions.add(at)
        statements = [one for at in positions for one in self.involved(at)]
        calls = [one for s in statements for one in walk(s.tree) if isinstance(one, Call)]
        decimals = [_read_digits(one, 0) for one in calls if is_call(one, "round")]
        significant = [_read_digits(one, 6) for one in calls if is_call(one, "signif")]
        return Rounding(tuple(decimals), tuple(significant))

    def find_marks(self, position: int) -> str:
        """The decimal comma and the separators of thousands that a statement may print."""
        positions = (position, *self.ancestors(position))
        code = "\n".join(self.statements[at].code for at in positions)
        marks = "".join(found[1] for found in _MARK.finditer(code))
        return marks + ("," if self._has_decimal_comma or _COMMA.search(code) else "")

    @cached_property
    def _has_decimal_comma(self) -> bool:
        return any("OutDec" in statement.code for statement in self.statements)

    def holds_p_values(self, position: int) -> bool:
        positions = [position, *self.sources[position].values()]
        statements = (self.statements[at] for at in positions)
        names = (name for one in statements for name in (*one.symbols, *one.strings))
        return any(map(_P_VALUE.fullmatch, names))


def _is_constant(node: Node) -> bool:
    inner = negated_operand(node) or node
    if isinstance(inner, Call) and is_call(inner, "c", ":", "("):
        return all(map(_is_constant, inner.operands))
    return isinstance(inner, Constant)


def _read_digits(call: Call, default: int) -> int:
    # After a pipe, the digits are the only operand.
    given = argument(call, "digits") or (call.operands[-1] if call.operands else None)
    is_number = isinstance(given, Constant) and isinstance(given.value, int | float)
    return int(given.value) if isinstance(given, Constant) and is_number else default
