"""The rows of a table of models."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import TypeVar

from scipy.special import ndtri

from pyglmr.packages.stargazer.fits import FitColumn
from pyglmr.packages.stargazer.layout import (
    EMPTY,
    Cell,
    Row,
    Rule,
    Table,
    Words,
    from_name,
    from_numbers,
    plain,
)
from pyglmr.packages.stargazer.numbers import NumberStyle
from pyglmr.printing.numbers import format_number

T = TypeVar("T")

_INTERCEPT = "(Intercept)"
# By the codes that `keep_stat` and `omit_stat` take, in the table's order.
STATISTICS = {
    "n": plain("Observations"),
    "rsq": Words("R$^{2}$", "R<sup>2</sup>", "R2"),
    "adj.rsq": Words("Adjusted R$^{2}$", "Adjusted R<sup>2</sup>", "Adjusted R2"),
    "ll": plain("Log Likelihood"),
    "theta": Words("$\\theta$", "theta", "theta"),
    "aic": plain("Akaike Inf. Crit."),
    "ser": plain("Residual Std. Error"),
    "f": plain("F Statistic"),
}


@dataclass(frozen=True, kw_only=True)
class ModelTable:
    """The fits, and the arguments of `stargazer` that say how to show them."""

    columns: list[FitColumn]
    style: NumberStyle
    caption: Words
    response_labels: list[Words] | None
    column_labels: list[Words]
    term_labels: list[Words]
    model_names: bool | None
    model_numbers: bool | None
    keep: list[str]
    omit: list[str]
    intercept_bottom: bool
    # The level of the intervals that take the standard errors' place, if any.
    level: float | None
    single_row: bool
    no_space: bool
    added_lines: list[list[Words]]
    statistics: list[str]
    notes: list[Words]

    def build(self) -> Table:
        closing = [*map(self._fill_row, self.added_lines), *self._statistic_rows()]
        middle: list[Row | Rule] = ["middle", *closing] if closing else ["middle"]
        body = self._term_rows()
        return Table(["top", *self._heading(), "middle", *body, *middle, "bottom", *self._notes()])

    def _fill_row(self, words: Sequence[Words]) -> Row:
        cells = [*map(Cell, words), *[EMPTY] * len(self.columns), EMPTY]
        return Row(cells[: len(self.columns) + 1])

    def _heading(self) -> Iterator[Row | Rule]:
        columns = self.columns
        if self.caption.latex:
            is_default = self.caption.latex == "Dependent variable:"
            yield Row([EMPTY, Cell(self.caption, len(columns), is_default, "c")])
            yield "partial"
        if self.response_labels is not None:
            runs = _count_runs(one.response for one in columns)
            labels = [*self.response_labels, *(from_name(name) for name, _ in runs)]
            del labels[len(self.response_labels) : 2 * len(self.response_labels)]
            cells = (Cell(label, span) for label, (_, span) in zip(labels, runs, strict=False))
            yield Row([EMPTY, *cells], "heading")
        if len({one.kind for one in columns}) > 1 if self.model_names is None else self.model_names:
            kinds = _count_runs((one.response, one.kind) for one in columns)
            for line in range(1 + any(one.kind[1] for one in columns)):
                names = (Cell(plain(kind[line]), span, True) for (_, kind), span in kinds)
                yield Row([EMPTY, *names], "plain" if line else "heading")
        if self.column_labels:
            yield self._fill_row([plain(""), *self.column_labels])
        if len(columns) > 1 and self.model_numbers is not False:
            numbers = (Cell(plain(f"({place + 1})")) for place in range(len(columns)))
            yield Row([EMPTY, *numbers], "numbers")

    def _list_terms(self) -> list[str]:
        terms = reduce(_merge_terms, (one.terms for one in self.columns))
        terms = sorted(terms, key=lambda term: (term == _INTERCEPT) == self.intercept_bottom)

        def matches(patterns: list[str], term: str) -> bool:
            name = "Constant" if term == _INTERCEPT else term
            return any(re.search(pattern, name) for pattern in patterns)

        kept = [term for term in terms if not self.keep or matches(self.keep, term)]
        return [term for term in kept if not matches(self.omit, term)]

    def _term_cells(self, column: FitColumn, term: str) -> tuple[Cell, Cell]:
        """The estimate, and what stands under it."""
        if term not in column.terms:
            return EMPTY, EMPTY
        place, write = column.terms.index(term), self.style.write
        estimate, error = column.estimates[place], column.errors[place]
        if not (text := write(estimate)):
            return EMPTY, EMPTY
        p = column.find_p_values()[place]
        spread = write(error)
        if self.level is not None and spread:
            reach = ndtri((1 + self.level) / 2) * error
            spread = f"{write(estimate - reach)}, {write(estimate + reach)}"
        spread = spread and f"({spread})"
        after = f" {spread}" if self.single_row and spread else ""
        return Cell(from_numbers(text, self.style.stars(p), after)), Cell(from_numbers(spread))

    def _term_rows(self) -> Iterator[Row]:
        for place, term in enumerate(self._list_terms()):
            label = from_name("Constant" if term == _INTERCEPT else term)
            label = self.term_labels[place] if place < len(self.term_labels) else label
            above, below = zip(*(self._term_cells(one, term) for one in self.columns), strict=True)
            yield Row([Cell(label), *above], "estimate")
            if not self.single_row:
                yield Row([EMPTY, *below], "error")
            if not self.no_space:
                yield Row([EMPTY] * (len(self.columns) + 1), "gap")

    def _statistic_rows(self) -> Iterator[Row]:
        for code in self.statistics:
            found = [one.statistics.get(code, plain("")) for one in self.columns]
            if not any(words.text for words in found):
                continue
            label = STATISTICS[code]
            # Degrees of freedom that several fits share are given once, with the label.
            dfs = {words.text.partition(" (df")[2] for words in found if words.text}
            if len(self.columns) > 1 and all(one.text for one in found) and len(dfs - {""}) == 1:
                df = f" (df{dfs.pop()}"
                label = plain(label.text + df)
                found = [Words(*(text.removesuffix(df) for text in words)) for words in found]
            yield self._fill_row([label, *found])

    def _notes(self) -> Iterator[Row]:
        levels = list(enumerate(map(format_number, self.style.star_cutoffs), 1))
        patterns = ("$^{{{}}}$p$<${}", "<sup>{}</sup>p<{}", "{}p<{}")
        key = Words(*("; ".join(one.format("*" * n, p) for n, p in levels) for one in patterns))
        label = Cell(Words("\\textit{Note:} ", "<em>Note:</em>", "Note:"))
        for place, note in enumerate([key, *self.notes]):
            yield Row([EMPTY if place else label, Cell(note, len(self.columns), side="r")])


def _count_runs(items: Iterable[T]) -> list[tuple[T, int]]:
    return [(item, len(list(run))) for item, run in itertools.groupby(items)]


def _merge_terms(known: list[str], own: list[str]) -> list[str]:
    """A fit's new terms go before the known term that follows them, or else at the end."""
    merged: list[str] = []
    start = 0
    for term in known:
        if term in own:
            place = own.index(term)
            before = own[start : place if place >= start else start + 1]
            merged += itertools.takewhile(lambda one: one not in known, before)
            start = place + 1
        merged.append(term)
    return list(dict.fromkeys([*merged, *own]))
