"""Fisher's exact p-value for a table larger than 2 x 2 (Mehta and Patel 1983)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.special import gammaln

from pyglmr.core.conditions import Unsupported
from pyglmr.core.vector import Array

# Tables whose log-probabilities are this close count as equally likely.
_TIE = 1e-7
_MOST_PATHS, _MOST_STEPS = 20_000_000, 500_000
Margin = tuple[int, ...]
# The log-weights of the ways to fill the first columns, and how many ways have each.
Paths = tuple[Array, Array]


def _fill_column(room: Margin, total: int) -> Iterator[Margin]:
    if len(room) == 1:
        yield (total,)
        return
    for count in range(max(0, total - sum(room[1:])), min(room[0], total) + 1):
        for rest in _fill_column(room[1:], total - count):
            yield (count, *rest)


def _merge_paths(parts: list[Paths]) -> Paths:
    logs, counts = map(np.concatenate, zip(*parts, strict=True))
    _, first, groups = np.unique(logs.round(10), return_index=True, return_inverse=True)
    return logs[first], np.bincount(groups, counts)


def exact_p_value(table: Array) -> float:
    """The probability, given the margins, of the tables that are no likelier than this one."""
    counts = (table if len(table) <= table.shape[1] else table.T).astype(int)
    rows, columns = counts.sum(axis=1), np.sort(counts.sum(axis=0))
    log_factorial = gammaln(np.arange(counts.sum() + 1) + 1.0)
    # What is left of the rows' totals is all that the later columns depend on.
    reached: dict[Margin, Paths] = {tuple(sorted(rows.tolist())): (np.zeros(1), np.ones(1))}
    steps = paths = 0
    for total in columns.tolist():
        following: dict[Margin, list[Paths]] = defaultdict(list)
        for room, (logs, ways) in reached.items():
            for column in _fill_column(room, total):
                steps, paths = steps + 1, paths + len(logs)
                if steps > _MOST_STEPS or paths > _MOST_PATHS:
                    raise Unsupported("this table is too large for fisher_test: use chisq_test")
                left = tuple(sorted(had - used for had, used in zip(room, column, strict=True)))
                following[left].append((logs - log_factorial.take(column).sum(), ways))
        reached = {left: _merge_paths(parts) for left, parts in following.items()}
    ((logs, ways),) = reached.values()
    constant = log_factorial[rows].sum() + log_factorial[columns].sum() - log_factorial[-1]
    as_rare = logs <= _TIE - log_factorial[counts].sum()
    return min(float(ways[as_rare] @ np.exp(logs[as_rare] + constant)), 1.0)
