"""Look for the numbers that R shows in what Python prints, to the digits printed."""

from __future__ import annotations

import heapq
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pyglmr.parity.ports.headings import Headings, find_headings
from pyglmr.parity.ports.names import heading_key
from pyglmr.parity.ports.observed import Output
from pyglmr.parity.ports.printed_words import PrintedWords
from pyglmr.parity.ports.search import NumberIndex
from pyglmr.parity.ports.shown import Item
from pyglmr.parity.ports.tokens import Token, read_tokens

# What pandas and numpy print around their values.
_FOOTER = re.compile(r"^\[\d+ rows x \d+ columns\]$|\b(?:Length|shape): .*|\bdtype[:=].*|^Name: .*")
_QUARTILE = re.compile(r"(?<!\S)(?:25|50|75)%(?!\S)")
_SUMMARY = re.compile(r"\.summary2?\(")
# A label shorter than this matches only itself.
_SHORTEST_STEM = 3
# How many equal numbers are tried for one item, which keeps the search linear.
_MOST_CANDIDATES = 200
# Two of R's numbers that are this near may be one result, printed to other digits.
_SAME_NUMBER = 1e-6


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
            lines = (
                _FOOTER.sub("", line) for line in _drop_quartile_labels(output.text).split("\n")
            )
            tokens = read_tokens(lines, output.place.literals)
            self.tokens += tokens
            self.outputs += [output] * len(tokens)
        self.index = NumberIndex(self.tokens)
        self._tables = {output for output in outputs if "\n" in output.text.strip()}
        self._summaries = {one for one in outputs if _SUMMARY.search(one.place.code)}
        self._by_label: dict[str, list[int]] = {}
        for at, token in enumerate(self.tokens):
            self._by_label.setdefault(token.label, []).append(at)
        self._headings: dict[Output, list[Headings]] = {}
        self.used: set[int] = set()
        # How far each token is from the nearest of R's numbers that it was taken for.
        self._gaps: dict[int, float] = {}
        # The text of those that are one of R's numbers to their last digit.
        self._roundings: set[str] = set()
        self.words = PrintedWords(output.text for output in outputs)

    def search(self, items: Sequence[Item], allowed: float) -> Search:
        """Give each item a token of its own. A vague one serves only beside one that is not."""
        search, taken = Search(), set[int]()
        labels = {item.label for item in items} - {""}
        latest: dict[object, int] = {}
        for item in items:
            unlabelled, in_row = (item.sequence, ""), (item.sequence, item.label)
            after = latest.get(unlabelled, -1)
            candidates = self._find_candidates(item, allowed, labels, taken, after)
            labelled = [at for at in candidates if self.has_label(at, item)]
            # A label tells the row, and only the order within that row is left to keep.
            sequence, candidates = (in_row, labelled) if labelled else (unlabelled, candidates)
            in_order = [at for at in candidates if at > latest.get(sequence, -1)]
            if in_order:
                sure = next((one for one in in_order if not self._is_chance(one, item)), None)
                at = self._choose_vague(in_order, taken) if sure is None else sure
                search.found[item] = at
                taken.add(at)
                latest[sequence] = -1 if item.sequence is None else at
            elif candidates:
                search.misplaced.append(item)
        self._drop_chance_matches(search)
        self.used.update(search.found.values())
        return search

    def _choose_vague(self, candidates: list[int], taken: set[int]) -> int:
        """One beside the statement's other numbers, or else the one with the most decimals."""
        outputs = {self.outputs[at] for at in itertools.islice(taken, _MOST_CANDIDATES)}
        return min(
            candidates,
            key=lambda at: (self.outputs[at] not in outputs, self.tokens[at].readings[0].reach),
        )

    def _find_candidates(
        self, item: Item, allowed: float, labels: set[str], taken: set[int], after: int
    ) -> list[int]:
        free = [
            at
            for at in self.find(item, allowed)
            if at not in taken and not self.is_borrowed(at, item)
        ]
        # The zeros of a long table agree with any small number, and must not crowd out its own.
        rough = {at for at in free if self.tokens[at].is_whole}
        groups = (rough, set(free) - rough)
        nearest = sorted(
            at
            for group in groups
            for at in heapq.nsmallest(_MOST_CANDIDATES, group, key=lambda at: (at <= after, at))
        )
        unbarred = (at for at in nearest if not self._is_barred(at, item, labels))
        return [at for at in unbarred if not self._is_in_other_column(at, item)]

    def is_under_other_heading(self, item: Item, allowed: float) -> bool:
        return any(self._is_in_other_column(at, item) for at in self.find(item, allowed))

    def _is_in_other_column(self, at: int, item: Item) -> bool:
        """Whether this number is after, or under, the heading of another of R's columns."""
        if not item.other_headings:
            return False
        token = self.tokens[at]
        if heading_key(token.label) in item.other_headings and not self.has_label(at, item):
            return True
        # A line is known for the table's headings if it has this item's, and another.
        for headings in reversed(self._find_headings(self.outputs[at])):
            keys = headings.spans.keys()
            if headings.line < token.line and item.heading in keys and keys & item.other_headings:
                above = {key for key in keys if headings.covers(key, token)}
                return item.heading not in above and bool(above & item.other_headings)
        return False

    def _find_headings(self, output: Output) -> list[Headings]:
        if output not in self._headings:
            found = itertools.islice(find_headings(output.text), _MOST_CANDIDATES)
            self._headings[output] = list(found)
        return self._headings[output]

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

    def _list_labels(self, at: int, item: Item) -> list[str]:
        """In a sentence, the words that open a line label only its first number."""
        token = self.tokens[at]
        return list(
            filter(None, [token.label] if item.is_in_sentence else [token.label, token.row])
        )

    def has_label(self, at: int, item: Item) -> bool:
        return any(are_alike(item.label, own) for own in self._list_labels(at, item))

    def _is_barred(self, at: int, item: Item, labels: set[str]) -> bool:
        """Whether Python gives this number the label of another of the statement's."""
        own = self._list_labels(at, item)
        if not item.label or item.label in own:
            return False
        if not labels.isdisjoint(own):
            return True
        # A label that the port gives to a row of its own is not meant by one that is only alike.
        unplaced = (one for one in labels - {item.label} if one not in self._by_label)
        others = list(itertools.islice(unplaced, _MOST_CANDIDATES))
        is_other = any(are_alike(other, one) for one in own for other in others)
        return is_other and not self.has_label(at, item)

    def may_stand_for(self, at: int, item: Item) -> bool:
        """Whether a number that agrees is more than a row's label, or a rounding to one digit."""
        return not (self._is_row_label(at) or self._is_chance(at, item))

    def note_owners(self, found: Mapping[Item, int]) -> None:
        """Of R's numbers that one token could stand for, it stands for the nearest."""
        for item, at in found.items():
            self._gaps[at] = min(self._gaps.get(at, math.inf), self._measure_gap(at, item))
            if self._rounds_to(at, item):
                self._roundings.add(self.tokens[at].text)

    def is_borrowed(self, at: int, item: Item) -> bool:
        """Whether this number stands for another of R's, and only happens to be near the item."""
        if at not in self._gaps and self.tokens[at].text not in self._roundings:
            return False
        gap = self._measure_gap(at, item) - _SAME_NUMBER * abs(item.readings[0].value)
        is_a_copy = self.tokens[at].text in self._roundings and not self._rounds_to(at, item)
        return (is_a_copy or gap > self._gaps.get(at, math.inf)) and not self.has_label(at, item)

    def _rounds_to(self, at: int, item: Item) -> bool:
        reach = max(self.tokens[at].readings[0].reach, item.readings[0].reach)
        return self._measure_gap(at, item) <= reach + _SAME_NUMBER * abs(item.readings[0].value)

    def _measure_gap(self, at: int, item: Item) -> float:
        readings = itertools.product(item.readings, self.tokens[at].readings)
        return min(abs(theirs.value - ours.value) for theirs, ours in readings)

    def _is_exact(self, at: int, item: Item) -> bool:
        values = {reading.value for reading in item.readings}
        return any(reading.value in values for reading in self.tokens[at].readings)

    def _is_chance(self, at: int, item: Item) -> bool:
        token = self.tokens[at]
        is_joined = len(token.readings) > 1 and token.is_whole
        is_vague = token.is_vague and not is_joined
        return is_vague and not self._is_exact(at, item) and not self.has_label(at, item)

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
        if at in self.used or self.is_in_summary(at) or self._is_row_label(at):
            return False
        # The pieces of `1,234` share the readings of the whole.
        joined = set(self.tokens[at].readings[1:])
        near = (self.tokens[one] for one in range(at - 3, at + 4) if one in self.used)
        return all(joined.isdisjoint(token.readings) for token in near)

    def is_in_summary(self, at: int) -> bool:
        return self.outputs[at] in self._summaries

    def use_numbers(self, numbers: Iterable[float]) -> None:
        self.used.update(at for number in numbers for at in self.index.find(number))

    def use(self, output: Output) -> None:
        """Note that an output was compared through the object that it shows."""
        self.used.update(at for at, own in enumerate(self.outputs) if own is output)

    def find_rivals(self, item: Item) -> list[int]:
        """The unused numbers that have an item's very label."""
        labelled = self._by_label.get(item.label, []) if item.label else []
        return [at for at in labelled if self._is_unused(at)]

    def find_stand_ins(self, missing: Sequence[Item], found: Mapping[Item, int]) -> dict[Item, int]:
        """For the missing items of each of R's lines, as many unused numbers in the port's line."""
        stand_ins: dict[Item, int] = {}
        for row in dict.fromkeys(item.row for item in missing):
            items = [item for item in missing if item.row == row]
            if len(items) == 1 and len(rivals := self.find_rivals(items[0])) == 1:
                stand_ins[items[0]] = rivals[0]
                continue
            lines = {self._locate(at) for item, at in found.items() if item.row == row}
            lines = lines or set(map(self._locate, self.find_rivals(items[0])))
            unused = [at for at in self.find_unused() if self._locate(at) in lines]
            if len(unused) == len(items):
                stand_ins |= zip(items, unused, strict=True)
        return stand_ins

    def _locate(self, at: int) -> tuple[Output, int]:
        return self.outputs[at], self.tokens[at].line

    def quote_line(self, at: int) -> str:
        return " ".join(self.outputs[at].text.split("\n")[self.tokens[at].line].split())


def _drop_quartile_labels(text: str) -> str:
    """The 25%, 50% and 75% of `describe` are labels."""
    is_description = len(set(_QUARTILE.findall(text))) == 3 and "min" in text
    return _QUARTILE.sub("Qu.", text) if is_description else text


def are_alike(first: str, second: str) -> bool:
    """Whether two labels are one, as "sens" and "sensitivity" or "AUC" and "test AUC" are."""
    short, long = sorted((first, second), key=len)
    is_stem = len(short) >= _SHORTEST_STEM and (long.startswith(short) or long.endswith(short))
    return bool(short) and (short == long or is_stem)
