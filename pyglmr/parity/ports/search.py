"""Find the printed numbers that agree with a number, in logarithmic time."""

from __future__ import annotations

import bisect
from collections.abc import Iterator, Sequence

from pyglmr.parity.ports.tokens import Token


class NumberIndex:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        # The values and positions of the tokens, by how far their rounding reaches.
        self._by_reach: dict[float, list[tuple[float, int]]] = {}
        for position, token in enumerate(tokens):
            for reading in token.readings:
                self._by_reach.setdefault(reading.reach, []).append((reading.value, position))
        for held in self._by_reach.values():
            held.sort()

    def find(self, value: float, reach: float = 0.0, slack: float = 0.0) -> Iterator[int]:
        """The positions of the tokens that agree to the digits of the one that has fewer."""
        for own_reach, held in self._by_reach.items():
            width = max(reach, own_reach) + slack
            for at in range(bisect.bisect_left(held, (value - width, -1)), len(held)):
                if held[at][0] > value + width:
                    break
                yield held[at][1]

    def holds(self, value: float) -> bool:
        return next(self.find(value, slack=1e-12 * abs(value)), None) is not None
