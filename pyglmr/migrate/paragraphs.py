"""Where one cell of a twin ends, and the next starts."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pyglmr.syntax import Instruction, Role
from pyglmr.syntax.queries import assigned_variables

if TYPE_CHECKING:
    from pyglmr.migrate.cells import TranslatedStatement

_EMPTY_LINE = re.compile(r"\n[^\S\n]*\n")
# A paragraph with this many statements ends at its next result or comment.
_MANY_STATEMENTS = 10


@dataclass(slots=True)
class Paragraph:
    """The statements of the cell at hand."""

    statements: list[TranslatedStatement] = field(default_factory=list)
    assigned: set[str] = field(default_factory=set)
    # Those that it had assigned when it last showed or fitted something.
    settled: set[str] = field(default_factory=set)

    def add(self, statement: TranslatedStatement) -> None:
        self.statements.append(statement)
        self.assigned.update(assigned_variables(statement.instruction.node))
        if statement.closes:
            self.settled |= self.assigned

    def shares_line(self, following: TranslatedStatement) -> bool:
        """A marker cannot part the statements of one line, such as those of an included file."""
        line = following.instruction.line
        return any(last.instruction.line == line for last in self.statements[-1:])

    def must_end_before(self, following: TranslatedStatement) -> bool:
        """Whether one of the two has a verdict that must not spread to the other."""
        return any(last.alone or following.alone for last in self.statements[-1:])

    def is_overwritten_by(self, following: TranslatedStatement) -> bool:
        """A variable is compared at its cell's end, so a result needs a cell before it changes."""
        return not self.settled.isdisjoint(assigned_variables(following.instruction.node))

    def is_done_with_model(self, following: TranslatedStatement) -> bool:
        """Whether it has fitted and shown one, whose verdict must not spread to the next model."""
        since_fit = itertools.dropwhile(lambda one: not one.fits, self.statements)
        return following.fits and any(one.closes and not one.fits for one in since_fit)

    def ends_before(self, following: TranslatedStatement) -> bool:
        if not self.statements:
            return False
        last = self.statements[-1]
        has_room = following.instruction.line > last.instruction.end_line + 1
        is_long = len(self.statements) >= _MANY_STATEMENTS
        return (
            self.must_end_before(following)
            or self.is_overwritten_by(following)
            or self.is_done_with_model(following)
            or Role.INLINE in (last.instruction.role, following.instruction.role)
            or (has_room and _are_parted(last.instruction, following.instruction))
            or (is_long and (last.closes or has_room))
        )


def _are_parted(first: Instruction, second: Instruction) -> bool:
    """Whether an empty line stands between them."""
    if first.program is not second.program:
        return True
    return bool(_EMPTY_LINE.search(first.program.text, first.node.span.end, second.node.span.start))
