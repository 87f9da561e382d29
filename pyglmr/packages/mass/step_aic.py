"""MASS's `stepAIC`: R's search, with MASS's tables."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import inform, warn
from pyglmr.core.vector import Array, Mask
from pyglmr.packages.mass.dropterm_addterm import mass_columns, rename_columns
from pyglmr.stats.anova.drop1_add1 import Variants
from pyglmr.stats.anova.refitted_terms import refitted_columns
from pyglmr.stats.generics import FittedModel, require_model
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.step.moves import Move, Mover
from pyglmr.stats.step.step import Keep, build_mover, require_own_data, search


class MassMover(Mover):
    """Where `stepAIC` differs from `step`."""

    function = "stepAIC"
    path_class = "Anova"
    glm_tests = ("none", "Chisq", "F")

    def needs_whole_refits(self, model: Model) -> bool:
        return model.has_extra_parameters

    def announce_candidates(self, model: Model, labels: list[str], sign: int) -> None:
        if self.trace > 1 and isinstance(model, Glm):
            for label in labels:
                inform(f"trying {Move(sign, label)}")

    def tabulate(self, variants: Variants) -> dict[str, Array]:
        return mass_columns(variants, self.scale, self.test, self.k)

    def tabulate_refits(self, model: FittedModel, labels: list[str], sign: int) -> dict[str, Array]:
        told = self.trace > 1
        columns = refitted_columns(model, labels, sign, self.k, self.test, told, self.n_jobs)
        return rename_columns(columns)

    def find_idle(self, df: Array, values: Array) -> Mask:
        idle = super().find_idle(df, values)
        if (changing := idle & (np.abs(values[1:] - values[0]) > 0.01)).any():
            warn("0 df terms are changing AIC")
        return idle & ~changing

    def count_changes(self, df: Array) -> Array:
        return np.abs(np.diff(df))


@mirrors("MASS", "stepAIC", effect="console")
def step_aic(
    object: Any,
    scope: Any = None,
    scale: float = 0,
    direction: Any = None,
    trace: int = 1,
    keep: Keep | None = None,
    steps: int = 1000,
    use_start: bool = False,
    k: float = 2,
    *,
    test: str = "none",
    data: Any = None,
    n_jobs: int | None = None,
) -> Any:
    """`step` as MASS has it: it prints its path otherwise, and estimates theta for each candidate
    of a `glm_nb`. `use_start` has no effect, as in R.
    """
    model = require_model(object, "step_aic")
    require_own_data(model, data)
    mover = build_mover(MassMover, model, scope, direction, scale, k, test, trace, n_jobs)
    return search(model, mover, keep, steps)
