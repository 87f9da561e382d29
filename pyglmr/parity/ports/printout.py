"""Look for what R shows in what Python prints, to the digits printed."""

from __future__ import annotations

import heapq
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pyglmr.parity.ports.names import term_key
from pyglmr.parity.ports.observed import Output
from pyglmr.parity.ports.search import NumberIndex
from pyglmr.parity.ports.shown import Item
from pyglmr.parity.ports.tokens import Token, read_tokens

# What pandas and numpy print around their values.
_FOOTER = re.compile(r"^\[\d+ rows x \d+ columns\]$|\b(?:Length|shape): .*|\bdtype[:=].*|^Name: .*")
_SUMMARY = re.compile(r"\.summary2?\(")
# A label shorter than this matches only itself.
_SHORTEST_STEM = 3
# How many equal numbers are tried for one item, which keeps the search linear.
_MOST_CANDIDATES = 200


@dataclass(slots=True)
class Search:
    """Where the items of one statement were found."""

    found: dict[Item, int] = field(default_factory=dict)
    # Those that Python prints, but out of R's order.
    misplaced: list[Item] = field(default_factory=list)


class PortPrintout:
    def __init__(self, outputs: Sequence[Output]) -> None:
        self.tokens: list[Token] = []
        # The output that each token is a part of.
        self.outputs: list[Output] = []
        for output in outputs:
            lines = (_FOOTER.sub("", line) for line in output.text.split("\n"))
            tokens = read_tokens(lines, output.place.literals)
            self.tokens += tokens
            self.outputs += [output] * len(tokens)
        self.index = NumberIndex(self.tokens)
        self._tables = {output for output in outputs if "\n" in output.text.strip()}
        self._summaries = {one for one in outputs if _SUMMARY.search(one.place.code)}
        self._by_label: dict[str, list[int]] = {}
        for at, token in enumerate(self.tokens):
            self._by_label.setdefault(token.label, []).append(at)
        self.used: set[int] = set()
        text = "\n".join(output.text for output in outputs)
        self._words = set(re.findall(r"\w+", text.casefold()))
        self._keys = {term_key(piece) for piece in re.split(r"[\s,'\"]+", text)}
        self._lines = {term_key(line) for line in text.split("\n")}

    def holds_word(self, word: str) -> bool:
        pieces = re.findall(r"\w+", word.casefold())
        return self._words.issuperset(pieces) or term_key(word) in self._keys

    def holds_line(self, line: str) -> bool:
        return term_key(line) in self._lines

    def search(self, items: Sequence[Item], allowed: float) -> Search:
        """Give each item a token of its own. A vague one serves only beside one that is not."""
        search, taken = Search(), set[int]()
        labels = {item.label for item in items} - {""}
        latest: dict[object, int] = {}
        for item in items:
            after = latest.get(item.sequence, -1)
            candidates = self._find_candidates(item, allowed, labels, taken, after)
            labelled = [at for at in candidates if self.has_label(at, item.label)]
            if item.sequence is not None:
                in_order = [at for at in labelled or candidates if at > after]
                search.misplaced += [item] if candidates and not in_order else []
                labelled, candidates = [], in_order
            if chosen := (labelled or candidates):
                precise = [at for at in chosen if not self._is_chance(at, item)]
                at = (precise or chosen)[0]
                search.found[item] = at
                taken.add(at)
                latest[item.sequence] = at if item.sequence is not None else -1
        self._drop_chance_matches(search)
        self.used.update(search.found.values())
        return search

    def _find_candidates(
        self, item: Item, allowed: float, labels: set[str], taken: set[int], after: int
    ) -> list[int]:
        free = (at for at in self.find(item, allowed) if at not in taken)
        nearest = heapq.nsmallest(_MOST_CANDIDATES, free, key=lambda at: (at <= after, at))
        return [at for at in nearest if not self._is_barred(at, item, labels)]

    def find(self, item: Item, allowed: float) -> Iterator[int]:
        for reading in item.readings:
            # A count must be printed as it is.
            is_count = reading.value.is_integer() and reading.reach < 0.5
            slack = allowed * max(abs(reading.value), item.scale)
            for at in self.index.find(reading.value, reading.reach, slack):
                token = self.tokens[at]
                is_other_count = is_count and token.is_whole and not self._is_exact(at, item)
                if not is_other_count and not (item.is_in_sentence and self._is_row_label(at)):
                    yield at

    def _is_row_label(self, at: int) -> bool:
        output = self.outputs[at]
        return self.tokens[at].may_be_label and output in self._tables

    def has_label(self, at: int, label: str) -> bool:
        token = self.tokens[at]
        return any(_are_alike(label, own) for own in (token.label, token.row))

    def _is_barred(self, at: int, item: Item, labels: set[str]) -> bool:
        """Whether Python gives this number the label of another of the statement's."""
        token = self.tokens[at]
        own = token.label if item.is_in_sentence else token.label or token.row
        if not item.label or not own or own == item.label or token.row == item.label:
            return False
        if own in labels or (token.row in labels and not item.is_in_sentence):
            return True
        others = itertools.islice(labels - {item.label}, _MOST_CANDIDATES)
        return not _are_alike(item.label, own) and any(_are_alike(one, own) for one in others)

    def _is_exact(self, at: int, item: Item) -> bool:
        values = {reading.value for reading in item.readings}
        return any(reading.value in values for reading in self.tokens[at].readings)

    def _is_chance(self, at: int, item: Item) -> bool:
        token = self.tokens[at]
        is_joined = len(token.readings) > 1 and token.is_whole
        is_vague = token.is_vague and not is_joined
        return is_vague and not self._is_exact(at, item) and not self.has_label(at, item.label)

    def _drop_chance_matches(self, search: Search) -> None:
        sure = (at for item, at in search.found.items() if not self._is_chance(at, item))
        outputs = {self.outputs[at] for at in sure}
        for item, at in list(search.found.items()):
            if self._is_chance(at, item) and self.outputs[at] not in outputs:
                del search.found[item]

    def find_unused(self) -> Iterator[int]:
        """The numbers that stand for none of R's, but for row numbers and a fit's own summary."""
        return filter(self._is_unused, range(len(self.tokens)))

    def _is_unused(self, at: int) -> bool:
        return not (
            at in self.used or self.outputs[at] in self._summaries or self._is_row_label(at)
        )

    def use(self, output: Output) -> None:
        """Note that an output was compared through the object that it shows."""
        self.used.update(at for at, own in enumerate(self.outputs) if own is output)

    def find_rivals(self, item: Item) -> list[int]:
        """The unused numbers that have an item's very label."""
        labelled = self._by_label.get(item.label, []) if item.label else []
        return [at for at in labelled if self._is_unused(at)]

    def quote_line(self, at: int) -> str:
        return " ".join(self.outputs[at].text.split("\n")[self.tokens[at].line].split())


def _are_alike(first: str, second: str) -> bool:
    """Whether two labels are one, as "sens" and "sensitivity" or "AUC" and "test AUC" are."""
    short, long = sorted((first, second), key=len)
    is_stem = len(short) >= _SHORTEST_STEM and (long.startswith(short) or long.endswith(short))
    return bool(short) and (short == long or is_stem)
