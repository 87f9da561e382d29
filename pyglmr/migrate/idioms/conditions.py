"""What must hold of an idiom, besides the conditions of its words."""

from __future__ import annotations

from pyglmr.migrate.code import Code
from pyglmr.migrate.idioms.matching import Site
from pyglmr.migrate.rules import ownership
from pyglmr.migrate.static_types import ATOMIC, NUMERIC, PLAIN, Mode, Shape
from pyglmr.syntax.queries import root


def is_of_numbers(site: Site) -> bool:
    """pandas' text and factors sort, and mark what is missing, otherwise than R's."""
    site.checks.append(lambda: site.t.readings.rely_on([Code("", site.subject)]))
    return site.subject.mode in NUMERIC and site.subject.is_clean


def is_of_doubles(site: Site) -> bool:
    return site.subject.mode is Mode.DOUBLE


def is_of_counts(site: Site) -> bool:
    return site.subject.shape is Shape.TABLE


def has_all_cells(site: Site) -> bool:
    """pandas' sum skips what is missing, and its integers do not overflow."""
    return is_of_counts(site) or (site.subject.is_known and is_of_doubles(site))


def shows_all_gaps(site: Site) -> bool:
    """pandas does not count as missing a NaN that stands beside an NA."""
    columns = site.subject.columns.values()
    site.checks.append(lambda: site.t.readings.rely_on_finite(site.subject))
    return all(kind.is_clean or kind.present for kind in columns)


def is_known_double(site: Site) -> bool:
    return site.codes["DOUBLE"].kind.is_known


def is_still_private(site: Site) -> bool:
    """The value may have come from a function that keeps the variable."""
    return ownership.holds(site.t, root(site.node.operands[0]) or "", "private")


def is_private_list(site: Site) -> bool:
    holds_itself = root(site.nodes["OWN"]) in ownership.find_held(site.t, site.nodes["VALUE"])
    is_list = site.subject.shape not in ATOMIC | {Shape.FRAME}
    return is_list and is_still_private(site) and not holds_itself


def is_private_frame(site: Site) -> bool:
    return is_still_private(site) and site.codes["OWN"].kind.shape is Shape.FRAME


def is_no_tibble(site: Site) -> bool:
    """A tibble gives a frame for one column, and its columns may have names."""
    return not next(iter(site.codes.values())).kind.tibble


def has_several_coefficients(site: Site, least: int = 1) -> bool:
    """A column of a matrix of one row has no name."""
    known = site.subject.coefficients
    return bool(known and known.are_kept and len(known.labels) > least)


def is_of_coefficients(site: Site) -> bool:
    """Their matrices have two columns or more, but for the `vcov` of one."""
    return bool(site.subject.coefficients and (site.subject.present or not site.subject.count))


def has_known_types(site: Site) -> bool:
    """pandas counts durations as numbers. R would make a vector of one column."""
    columns = site.subject.columns.values()
    site.checks.append(lambda: site.t.readings.rely_on(Code("", kind) for kind in columns))
    modes = NUMERIC | {Mode.TEXT, Mode.LOGICAL, Mode.FACTOR}
    is_known = all(kind.mode in modes and not kind.may_be_logical for kind in columns)
    return is_known and sum(kind.mode in NUMERIC for kind in columns) > 1


def is_wide(site: Site) -> bool:
    """R would make a vector of the one column that is left."""
    site.checks.append(lambda: site.t.readings.rely_on_width(site.subject, 3))
    return len(site.subject.columns) > 2


def is_plain_column(site: Site) -> bool:
    """A column of a frame that is no tibble, and that is neither a matrix nor a list."""
    return is_no_tibble(site) and site.subject.mode in PLAIN | {Mode.FACTOR}


def has_distinct_names(site: Site) -> bool:
    """pandas drops a column by its name, which no other has if they are all known."""
    return len(site.subject.columns) > 1 and all(
        kind.mode is not Mode.UNKNOWN for kind in site.subject.columns.values()
    )


def is_flat(site: Site) -> bool:
    return site.subject.flat


def has_last_item(site: Site) -> bool:
    readings, rows = site.t.readings, site.subject.rows
    site.checks.append(lambda: readings.has_rows(rows, 1))
    return is_flat(site) and readings.has_rows(rows, 1, only_asking=True)
