"""The summary of `regsubsets`, and R's text for both."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyglmr.base.summary import summary
from pyglmr.core.result import Result, lines
from pyglmr.core.values import matrix
from pyglmr.core.vector import Array
from pyglmr.packages.leaps.regsubsets import Subsets


@dataclass(repr=False, eq=False)
class SubsetsSummary(Result):
    """Each field but `obj` has an item, or a row, for each model."""

    which: pd.DataFrame
    rsq: Array
    rss: Array
    adjr2: Array
    cp: Array
    bic: Array
    outmat: pd.DataFrame
    obj: Subsets

    r_class = ("summary.regsubsets",)
    r_fields = ("which", "rsq", "rss", "adjr2", "cp", "bic", "outmat", "obj")


@summary.register(Subsets)
def summary_subsets(
    object: Subsets, all_best: bool = True, *, matrix_logical: bool = False
) -> SubsetsSummary:
    members, rows = np.array(object.models), object.nn
    sizes = members.sum(axis=1)
    ranks = np.arange(len(sizes)) - np.searchsorted(sizes, sizes) + 1
    if not all_best:
        members, sizes, ranks = members[ranks == 1], sizes[ranks == 1], ranks[ranks == 1]
    squares, counts = np.array([object.sum_squares(chosen) for chosen in members]), sizes + 1
    unexplained = squares / object.nullrss
    variance = object.sserr / (rows - np.count_nonzero(~object.force_out.to_numpy()))
    labels = [f"{size}  ( {rank} )" for size, rank in zip(sizes, ranks, strict=True)]
    marks = members if matrix_logical else np.where(members, "*", " ").astype(np.object_)
    return SubsetsSummary(
        which=matrix(np.insert(members, 0, True, axis=1), list(map(str, sizes)), object.xnames),
        rsq=1 - unexplained,
        rss=squares,
        adjr2=1 - unexplained * (rows - 1) / (rows - counts),
        cp=squares / variance - (rows - 2 * counts),
        bic=rows * np.log(unexplained) + counts * np.log(rows),
        outmat=matrix(marks, labels, object.xnames[1:]),
        obj=object,
    )


@lines.register(Subsets)
def _subsets_lines(found: Subsets) -> list[str]:
    text = ["Subset selection object"]
    if found.formula:
        text.append(f"Call: regsubsets.formula({found.formula.text}, data = {found.data_name})")
    # leaps leaves these flags in the order of the data, whatever that of their labels.
    flags = np.column_stack([found.force_in, found.force_out])[1:]
    return [
        *text,
        f"{len(flags)} Variables  (and intercept)",
        *lines(matrix(flags, found.xnames[1:], ["Forced in", "Forced out"])),
        f"{found.nbest} subsets of each size up to {found.nvmax - 1}",
        f"Selection Algorithm: {found.method}",
    ]


@lines.register(SubsetsSummary)
def _subsets_summary_lines(value: SubsetsSummary) -> list[str]:
    return lines(value.obj) + lines(value.outmat)
