"""A script's comments, handed out in order as its statements are written."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from pyglmr.migrate.code import comment
from pyglmr.syntax import Comment, Span

_WIDTH = 96


class Comments:
    def __init__(self, comments: Sequence[Comment]) -> None:
        self._comments = comments
        self.position = 0

    def _next(self) -> Comment | None:
        return self._comments[self.position] if self.position < len(self._comments) else None

    def before(self, offset: int, spaced: bool = False) -> list[str]:
        """The comments not yet written that start before `offset`, in their paragraphs."""
        taken = []
        while (upcoming := self._next()) and upcoming.span.start < offset:
            taken.append(upcoming)
            self.position += 1
        lines = [""] if spaced and taken else []
        for previous, current in itertools.pairwise([*taken[:1], *taken]):
            if current.span.line > previous.span.line + 1:
                lines.append("")
            lines.append(comment(current.text))
        return lines

    def attach(self, span: Span, lines: list[str], first: int) -> None:
        """Add the comments in a statement and at its end to `lines[first:]`, its translation."""
        above = self.before(span.end)
        if (upcoming := self._next()) and upcoming.span.line == span.end_line:
            self.position += 1
            text = comment(upcoming.text)
            if len(lines) == first + 1 and len(lines[-1]) + len(text) < _WIDTH:
                lines[-1] += f"  {text}"
            else:
                above.append(text)
        lines[first:first] = above
