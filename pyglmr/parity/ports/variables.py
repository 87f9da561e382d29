"""Find the Python variable, fit or test that stands for one of R's."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyglmr.parity.ports.analysis import Analysis, Version
from pyglmr.parity.ports.names import name_key, pair_names
from pyglmr.parity.ports.numbers import Gauge, Rounding
from pyglmr.parity.ports.objects import (
    UNLIKE,
    compare_objects,
    is_fit,
    is_summary,
    is_test,
    list_bare_fits,
    list_fits,
    read_estimates,
    read_spreads,
)
from pyglmr.parity.ports.observed import Held, Observed, Place
from pyglmr.parity.ports.search import NumberIndex
from pyglmr.parity.ports.tables import GridComparer, Lessons, Tally
from pyglmr.parity.ports.tokens import read_tokens
from pyglmr.parity.values import Value
from pyglmr.syntax.names import variable_name


@dataclass(frozen=True, slots=True)
class Match:
    held: Held
    tally: Tally

    @property
    def agrees(self) -> bool:
        return not self.tally.failures

    @property
    def is_unlike(self) -> bool:
        """Whether the two only share a name, as a list and a number might."""
        return any(one.kind == UNLIKE for one in self.tally.failures)

    @property
    def is_whole(self) -> bool:
        """Whether Python has all of R's value, and not only some of its columns."""
        return self.agrees and not self.lacking

    @property
    def lacking(self) -> int:
        """How many of the columns of R's frame Python lacks."""
        return sum(one.kind == "no label" and not one.verdict.fails for one in self.tally.findings)


class Variables:
    def __init__(
        self, analysis: Analysis, observed: Observed, pairs: Mapping[str, str], allowed: float
    ) -> None:
        self.analysis, self.observed, self.pairs, self.allowed = analysis, observed, pairs, allowed
        self.lessons = Lessons()
        self._matches: dict[Version, Match | None] = {}
        self._counterparts: dict[Held, bool] = {}
        self._sizes: dict[Value, float] = {}
        self._by_key: dict[str, list[Held]] = {}
        for held in observed.held:
            self._by_key.setdefault(name_key(held.name), []).append(held)
        values = (value for step in analysis.steps for value in step.assigned.values())
        self._r_fits = [fit for value in values for _, fit in list_fits(value)]
        self._spreads = {b: se for fit in self._r_fits for b, se in read_spreads(fit).items()}

    def gauge(self, position: int, name: str | None = None) -> Gauge:
        rounding = self.analysis.rounding(position, name)
        holds_p_values = self.analysis.holds_p_values(position)
        return Gauge(self.allowed, rounding, Rounding(), holds_p_values, self._spreads)

    def find_namesakes(self, r_name: str) -> list[Held]:
        """Each version of the Python variable that has this name, or that is paired with it."""
        name = self.pairs.get(r_name) or variable_name(r_name)
        alike = self._by_key.get(name_key(name), [])
        exact = [held for held in alike if held.name == name]
        # `X` is not `x` where R has both.
        return exact or [held for held in alike if held.name not in self.analysis.last]

    def match(self, version: Version) -> Match | None:
        if version not in self._matches:
            self._matches[version] = self._find_match(version)
        return self._matches[version]

    def _find_match(self, version: Version) -> Match | None:
        value, gauge = self.analysis.value(version), self.gauge(version.position, version.name)
        if value.kind in ("omitted", "null", "formula"):
            return None
        comparer = GridComparer(gauge, self.lessons, version.name, may_lack_columns=True)
        named = self.find_nearest(value, self.find_namesakes(version.name), comparer)
        if named and named.agrees:
            return named
        if is_fit(value):
            return self._match_fit(value, comparer, named, version.name in self.pairs)
        return self.match_object(value, comparer, named, version.name in self.pairs)

    def match_fits_within(self, version: Version) -> Iterator[tuple[str, Match | None]]:
        """The counterpart of each fit in a list, with its path."""
        gauge = self.gauge(version.position, version.name)
        for path, fit in list_fits(self.analysis.value(version), version.name):
            place = Version(version.position, path)
            if place not in self._matches:
                comparer = GridComparer(gauge, self.lessons, path)
                self._matches[place] = self._match_fit(fit, comparer, None, False)
            yield path, self._matches[place]

    def _match_fit(
        self, fit: Value, comparer: GridComparer, named: Match | None, is_paired: bool
    ) -> Match | None:
        """Where the port makes no such fit, it may have computed the coefficients itself."""
        match = self.match_object(fit, comparer, named, is_paired)
        estimates = read_estimates(fit)
        if (match and not match.is_unlike) or estimates is None:
            return match
        holders = [named.held] if named else self.observed.held
        bare = (
            replace(held, value=one)
            for held in holders
            for one in list_bare_fits(held.value, estimates.size)
            if not _is_typed(one, held.place)
        )
        nearest = self.find_nearest(fit, bare, comparer)
        return nearest if nearest and (nearest.agrees or named) else match

    def match_object(
        self, value: Value, comparer: GridComparer, named: Match | None, is_paired: bool = False
    ) -> Match | None:
        """A fit or a test needs no name: its numbers are too many to agree by chance."""
        is_model = is_fit(value) or is_summary(value)
        if is_paired or not (is_model or is_test(value)):
            return named
        is_alike = is_fit if is_model else is_test
        others = [held for held in self.observed.held if is_alike(held.value)]
        nearest = self.find_nearest(value, self._keep_likely(value, others), comparer)
        if not (nearest and nearest.agrees):
            nearest = self.find_nearest(value, others, comparer)
        if named and not named.is_unlike:
            # A namesake that differs stands, unless it is the counterpart of another of R's fits.
            is_another = nearest and nearest.agrees and self._is_counterpart(named.held, comparer)
            return nearest if is_another else named
        if nearest and nearest.agrees:
            return nearest
        if not is_model:
            return named
        free = [held for held in others if not self._is_counterpart(held, comparer)]
        most = max((_count_shared_terms(value, held.value) for held in free), default=0)
        likely = [held for held in free if _count_shared_terms(value, held.value) == most]
        return self.find_nearest(value, likely, comparer)

    def _is_counterpart(self, held: Held, comparer: GridComparer) -> bool:
        if held not in self._counterparts:
            size = self._measure(held.value)
            fits = sorted(self._r_fits, key=lambda fit: abs(self._measure(fit) - size))
            tallies = (compare_objects(fit, held.value, comparer) for fit in fits)
            self._counterparts[held] = is_fit(held.value) and any(not t.failures for t in tallies)
        return self._counterparts[held]

    def _keep_likely(self, fit: Value, candidates: list[Held]) -> list[Held]:
        """Those worth trying first, so that a loop's fits are not all compared with one another."""
        size = self._measure(fit)
        return [
            one for one in candidates if math.isclose(self._measure(one.value), size, rel_tol=1e-3)
        ]

    def _measure(self, fit: Value) -> float:
        """The size of its coefficients, whatever their order."""
        if fit not in self._sizes:
            self._sizes[fit] = float(np.nansum(np.abs(fit.numbers("coefficients"))))
        return self._sizes[fit]

    def find_nearest(
        self, value: Value, candidates: Iterable[Held], comparer: GridComparer
    ) -> Match | None:
        """The last that agrees, or else the one that comes nearest."""
        matches = []
        for held in reversed(list(candidates)):
            gauge = replace(comparer.gauge, python_rounding=Rounding.of_python(held.place.code))
            match = Match(held, compare_objects(value, held.value, replace(comparer, gauge=gauge)))
            if match.is_whole:
                return match
            matches.append(match)
        # A frame that does not have a column yet must not hide the one that has it wrong.
        return min(
            matches,
            key=lambda one: (one.is_unlike, one.lacking, not one.held.name, one.tally.distance),
            default=None,
        )

    def find_origin(self, held: Held) -> Place:
        """Where a fit was made, though it may have been assigned again since."""
        return self._origins.get(_identify_fit(held.value), held).place

    @cached_property
    def _origins(self) -> dict[bytes | None, Held]:
        fits = (one for one in reversed(self.observed.held) if is_fit(one.value))
        return {_identify_fit(one.value): one for one in fits}

    def find_extra_fits(self) -> list[Held]:
        """The fits of Python's that are none of R's: one for each statement that makes them."""
        fits = [held for held in self.observed.held if is_fit(held.value)]
        paired = {self.find_origin(one.held).line for one in self._matches.values() if one}
        comparer = GridComparer(self.gauge(0), self.lessons, "")
        origins = {held: self.find_origin(held).line for held in fits}
        paired |= {origins[held] for held in fits if self._is_counterpart(held, comparer)}
        return list({origins[one]: one for one in fits if origins[one] not in paired}.values())


def _is_typed(fit: Value, place: Place) -> bool:
    """Whether the statement spells the coefficients out, as one that checks against R's might."""
    typed = NumberIndex(read_tokens(place.code.split("\n")))
    return all(map(typed.holds, fit.numbers("coefficients").tolist()))


def _identify_fit(value: Value) -> bytes | None:
    return value.numbers("coefficients").tobytes() if is_fit(value) else None


def _count_shared_terms(r: Value, python: Value) -> float:
    """The terms that two fits share, less a little for each that only one has."""
    theirs, ours = read_estimates(r), read_estimates(python)
    if theirs is None or ours is None:
        return 0
    return len(pair_names(theirs.labels, ours.labels)) - abs(theirs.size - ours.size) / 2
