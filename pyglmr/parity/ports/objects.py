"""Compare any two values as a port's are: fits, tests, lists and tables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pyglmr.parity.compare.instability import ERRORS as R_ERRORS
from pyglmr.parity.compare.instability import Memory
from pyglmr.parity.foreign.adapters import Fit
from pyglmr.parity.foreign.values import (
    ERRORS,
    ESTIMATES,
    FOREIGN_FIT,
    FOREIGN_TEST,
    P_VALUES,
    fit_value,
)
from pyglmr.parity.ports.cross_tables import line_up_cells
from pyglmr.parity.ports.grids import Column, Grid, as_grid
from pyglmr.parity.ports.names import name_key, pair_names, term_key
from pyglmr.parity.ports.separation import excuse_infinite_estimates, floor_vanishing_means
from pyglmr.parity.ports.tables import GridComparer, Tally
from pyglmr.parity.values import Value, atomic, labels

_FIT_CLASSES = frozenset({"lm", "polr", "multinom", FOREIGN_FIT})
_SUMMARY_CLASSES = frozenset({"summary.glm", "summary.lm"})
_TEST_CLASSES = frozenset({"htest", FOREIGN_TEST})
# Values of two natures cannot be compared.
UNLIKE = "type"


def is_fit(value: Value) -> bool:
    return not _FIT_CLASSES.isdisjoint(value.classes)


def list_fits(value: Value, path: str = "") -> Iterator[tuple[str, Value]]:
    """A fit, or else those that a plain list holds at any depth, each with its path."""
    if is_fit(value):
        yield path, value
    elif value.kind == "list" and not value.classes:
        for at, part in enumerate(value.parts):
            name = value.names[at] if value.names else ""
            yield from list_fits(part, f"{path}${name}" if name else f"{path}[[{at + 1}]]")


def list_bare_fits(value: Value, size: int) -> Iterator[Value]:
    """Each vector of `size` numbers in a value, as a fit that has only those coefficients."""
    if value.kind == "double" and value.length == size:
        grid = as_grid(value)
        terms = grid.labels if grid and grid.has_text_labels and grid.size == size else [""] * size
        yield fit_value(Fit(terms=terms, estimates=value.data))
    elif not (is_fit(value) or is_test(value)):
        for part in value.parts:
            yield from list_bare_fits(part, size)
        if (grid := as_grid(value)) and grid.kind == "vector" and len(value.parts) == size:
            yield from list_bare_fits(
                replace(grid.columns[0].value, attributes=value.attributes), size
            )


def is_summary(value: Value) -> bool:
    return not _SUMMARY_CLASSES.isdisjoint(value.classes)


def is_test(value: Value) -> bool:
    return not _TEST_CLASSES.isdisjoint(value.classes)


def compare_objects(r: Value, python: Value, comparer: GridComparer) -> Tally:
    if python.kind == "failed":
        return Tally.of_difference("unreadable", comparer.path, python=python.text)
    if is_fit(r) and is_fit(python):
        return _compare_fits(r, python, comparer)
    if is_summary(r) and is_fit(python):
        return compare_coefficient_table(r.part(ESTIMATES) or r, python, comparer)
    if is_test(r) and is_test(python):
        return _compare_tests(r, python, comparer)
    theirs, ours = as_grid(r), as_grid(python)
    if theirs and ours:
        tally = comparer.compare(theirs, ours)
        is_misshapen = len(r.dim) > 2 or len(ours.index) > 1 or theirs.size != ours.size
        cells = line_up_cells(r, ours) if tally.failures and is_misshapen else None
        return comparer.compare(*cells) if cells else tally
    if r.kind == python.kind == "list" and not (r.classes or python.classes):
        return _compare_lists(r, python, comparer)
    return Tally.of_difference(UNLIKE, comparer.path, _describe(r), _describe(python))


def _describe(value: Value) -> str:
    return value.classes[0] if value.classes else value.text or value.kind


def _within(comparer: GridComparer, field: str) -> GridComparer:
    return replace(comparer, path=f"{comparer.path}${field}")


def _compare_lists(r: Value, python: Value, comparer: GridComparer) -> Tally:
    pairs = pair_names(r.names, python.names, (str, name_key))
    if not (r.names and python.names) and r.length == python.length:
        pairs = {at: at for at in range(r.length)}
    tally = Tally()
    for at, part in enumerate(r.parts):
        name = r.names[at] if r.names else f"[[{at + 1}]]"
        if at in pairs:
            tally.add(compare_objects(part, python.parts[pairs[at]], _within(comparer, name)))
        else:
            tally.add(Tally.of_difference("no label", comparer.path, name))
    return tally


def read_estimates(fit: Value) -> Grid | None:
    """The coefficients that were estimated. An aliased one, which R shows as NA, was not."""
    estimates = fit.part(ESTIMATES) or _read_network_weights(fit)
    grid = as_grid(estimates) if estimates else None
    if grid is None or estimates is None or estimates.fingerprint or grid.kind != "vector":
        return grid
    return grid.take(np.flatnonzero(~np.isnan(estimates.floats())))


def _read_network_weights(fit: Value) -> Value | None:
    """`multinom` holds a row of weights for each level: a bias, then the coefficients."""
    weights, terms, levels = fit.numbers("wts"), fit.part("coefnames"), fit.part("lab")
    if not (len(weights) and terms and len(terms.data)):
        return None
    rows = weights.reshape(-1, terms.length + 1)[:, 1:]
    # Of several rows, the first is the reference level's, and holds zeros.
    has_reference = len(rows) > 1 and levels is not None
    prefixes = [f"{level}:" for level in levels.texts()[1:]] if levels and has_reference else [""]
    estimates = atomic("double", rows[has_reference:].ravel())
    estimates.attributes["names"] = labels(one + term for one in prefixes for term in terms.texts())
    return estimates


def read_spreads(fit: Value) -> dict[float, float]:
    """The standard error of each of R's coefficients, by the coefficient's value."""
    estimates, errors = fit.numbers(ESTIMATES), fit.numbers(R_ERRORS)
    is_known = len(estimates) == len(errors)
    return dict(zip(estimates.tolist(), errors.tolist(), strict=True)) if is_known else {}


def _compare_fits(r: Value, python: Value, comparer: GridComparer) -> Tally:
    # Only the fitted values show that two infinite estimates are those of one model.
    has_means = _count_rows(r) == _count_rows(python) > 0
    memory = excuse_infinite_estimates(r, python) if has_means else Memory()
    if not memory.excused:
        return _compare_as_finite(r, python, comparer)
    lessons = replace(comparer.lessons, unstable=memory)
    excused = _compare_as_finite(r, python, replace(comparer, lessons=lessons))
    if not excused.failures:
        comparer.lessons.unstable.excused |= memory.excused
    return excused


def _compare_as_finite(r: Value, python: Value, comparer: GridComparer) -> Tally:
    theirs, ours = read_estimates(r), read_estimates(python)
    if theirs is None or ours is None:
        return Tally.of_difference(UNLIKE, comparer.path, _describe(r), _describe(python))
    comparer.lessons.terms.update(map(term_key, theirs.labels))
    tally = _within(comparer, ESTIMATES).compare(theirs, ours)
    rows, kept = _count_rows(r), _count_rows(python)
    if rows and kept and rows != kept and tally.failures:
        tally.findings[:0] = Tally.of_difference(
            "number", f"nobs({comparer.path})", rows, kept
        ).findings
    if tally.failures and not any(one.kind == "concealed" for one in tally.failures):
        return tally
    # An offset or a link can leave the coefficients as they were, and change the fitted values.
    fitted = _compare_fitted(r, python, _within(comparer, "fitted.values"))
    if tally.failures and fitted.numbers and not fitted.failures:
        # A fingerprint cannot say which coefficient is which, but the same means imply them.
        return fitted
    tally.add(fitted)
    return tally


def _count_rows(fit: Value) -> int:
    return fitted.length if (fitted := fit.part("fitted.values")) else 0


def _compare_fitted(r: Value, python: Value, comparer: GridComparer) -> Tally:
    theirs, ours = r.part("fitted.values"), python.part("fitted.values")
    # Grouped or weighted rows give the same fit with another number of rows.
    if theirs is None or ours is None or theirs.length != ours.length:
        return Tally()
    if theirs.fingerprint:
        tally = comparer.compare(_as_vector(theirs), _as_vector(ours))
        return Tally() if tally.failures else tally
    theirs, order = floor_vanishing_means(r, theirs), np.empty(theirs.length, int)
    order[np.argsort(theirs.floats(), kind="stable")] = np.argsort(ours.floats(), kind="stable")
    tally = comparer.compare(_as_vector(theirs), _as_vector(ours))
    if tally.failures:
        tally = comparer.compare(_as_vector(theirs), _as_vector(ours).take(order))
        if not tally.failures:
            comparer.lessons.note_order(order)
    # The order of a fit's rows is no result.
    tally.findings = tally.failures
    return tally


def _as_vector(value: Value, heading: str = "") -> Grid:
    return Grid([Column(heading, value)], value.length)


def is_coefficient_table(value: Value) -> bool:
    return len(value.dim) == 2 and value.labels(1)[:2] == ["Estimate", "Std. Error"]


def compare_coefficient_table(table: Value, fit: Value, comparer: GridComparer) -> Tally:
    """R's table of estimates, errors, statistics and p-values, with those that a fit holds."""
    theirs, terms = as_grid(table), read_estimates(fit)
    estimates, errors = fit.numbers(ESTIMATES), fit.numbers(ERRORS)
    if theirs is None or terms is None or not (len(errors) == len(estimates) == terms.size):
        return Tally.of_difference(UNLIKE, comparer.path, "summary", "fit with no standard errors")
    with np.errstate(all="ignore"):
        columns = {"estimate": estimates, "se": errors, "statistic": estimates / errors}
    if len(p_values := fit.numbers(P_VALUES)):
        columns["p"] = p_values
    held = [Column(name, atomic("double", numbers)) for name, numbers in columns.items()]
    comparer.lessons.terms.update(map(term_key, theirs.labels))
    return comparer.compare(theirs, replace(terms, columns=held, kind="matrix"))


def _compare_tests(r: Value, python: Value, comparer: GridComparer) -> Tally:
    tally = Tally()
    for field in (P_VALUES, "statistic", "parameter"):
        theirs, ours = r.part(field), python.part(field)
        if theirs and ours and theirs.length == ours.length:
            grids = _as_vector(theirs, field), _as_vector(ours, field)
            tally.add(comparer.compare(*grids))
    return tally
