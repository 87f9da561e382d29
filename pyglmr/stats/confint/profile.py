"""`profile`: the points from which `confint` reads a glm's intervals."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, match_arg
from pyglmr.core.lists import List
from pyglmr.core.nested import with_marks
from pyglmr.core.result import Result, lines
from pyglmr.core.values import frame
from pyglmr.stats.confint.confint import positions_among
from pyglmr.stats.confint.profile_likelihood import Profile, Profiler
from pyglmr.stats.model.classes import Glm


@dataclass(repr=False, eq=False)
class Profiles(Result):
    """A frame for each coefficient: the signed root of the statistic, and all the estimates."""

    frames: List

    r_class = ("profile.glm", "profile")

    def __post_init__(self) -> None:
        vars(self)["r_fields"] = tuple(self.frames.names or ())

    def field(self, r_name: str) -> Any:
        return self.frames[r_name]


@mirrors("stats", "profile", in_formula=True)
def profile(
    fitted: Glm, which: VectorLike = None, alpha: float = 0.01, *, test: str = "LRT"
) -> Profiles:
    """Trace the profile likelihood of a glm's coefficients, from which `confint` reads its bounds.

    Parameters
    ----------
    fitted
        A glm with no aliased coefficient.
    which
        The coefficients, by name or by position from 1. By default, all.
    alpha
        Each profile is followed until its test passes this level.
    test
        "LRT" or "Rao".

    Returns
    -------
    Profiles
        Its `frames` has one frame for each coefficient: the signed root of the statistic, and all
        the estimates at that point.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.profile(m).frames["wt"]["z"].head(2).round(3).tolist()
    [-2.814, -2.551]
    """
    if not isinstance(fitted, Glm) or fitted.aliased.any():
        raise Unsupported("profile takes a glm with no aliased coefficient")
    positions = positions_among(fitted.column_names, which, "which").tolist()
    profiler = Profiler(fitted, alpha, match_arg(test, ("LRT", "Rao"), "test") == "Rao")
    frames = [
        _table(fitted, position, found)
        for position, found in zip(positions, profiler.profiles(positions), strict=True)
    ]
    return Profiles(List(frames, fitted.column_names[positions]))


def _table(model: Glm, position: int, found: Profile) -> pd.DataFrame:
    others = [np.delete(model.fit.beta, position), *(one.fit.beta for one in found.outcomes)]
    order = np.argsort(found.statistics, kind="stable")
    estimates = np.insert(np.array(others), position, found.values, axis=1)[order]
    columns = [f"par.vals.{name}" for name in model.column_names]
    root = "z" if model.family.family in ("binomial", "poisson") else "tau"
    table = frame({root: found.statistics[order], **dict(zip(columns, estimates.T, strict=True))})
    return with_marks(table, matrices={"par.vals": (columns, True)})


@lines.register
def _profile_lines(profiles: Profiles, **options: Any) -> list[str]:
    """R goes on to print the fit and its summary."""
    return lines(profiles.frames, **options)
