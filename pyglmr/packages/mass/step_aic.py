"""MASS's `stepAIC`: R's search, with MASS's tables."""

from __future__ import annotations

import numpy as np

from pyglmr.core.argument_types import FrameLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import inform, warn
from pyglmr.core.vector import Array, Mask
from pyglmr.packages.mass.dropterm_addterm import mass_columns, rename_columns
from pyglmr.stats.anova.drop1_add1 import Variants
from pyglmr.stats.anova.refitted_terms import refitted_columns
from pyglmr.stats.generics import FittedModel, ModelT, require_model
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.step.moves import Move, Mover
from pyglmr.stats.step.step import Keep, ScopeLike, build_mover, require_own_data, search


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
    object: ModelT,
    scope: ScopeLike = None,
    scale: float = 0,
    direction: VectorLike = None,
    trace: int = 1,
    keep: Keep | None = None,
    steps: int = 1000,
    use_start: bool = False,
    k: float = 2,
    *,
    test: str = "none",
    data: FrameLike | None = None,
    n_jobs: int | None = None,
) -> ModelT:
    """Choose a model by AIC, dropping or adding one term at a time, with MASS's tables.

    Unlike `step`, it estimates the theta of a `glm_nb` again for each candidate.

    Parameters
    ----------
    object
        The model to start from.
    scope
        The largest formula, or both limits as `{"lower": "~ a", "upper": "~ a + b + c"}`. By
        default the model's own terms are the largest.
    scale
        A known dispersion. For a linear model, it replaces the AIC by Mallows' Cp.
    direction
        "both", "backward" or "forward". The default is "both" with a scope, and "backward" without.
    trace
        0 prints nothing, and 1 prints the table of each step.
    keep
        A function of each model on the path and of its criterion. What it gives is kept in the
        result's `keep`.
    steps
        The largest number of steps.
    use_start
        It has no effect.
    k
        The penalty for each degree of freedom: 2 for the AIC, and log(n) for the BIC.
    test
        "Chisq" or "F" adds that test to the printed tables.
    data
        Accepted only if it is the model's own data, since R ignores it.
    n_jobs
        How many workers fit the candidates; -1 for one on each core.

    Returns
    -------
    FittedModel
        The chosen model. Its `anova` is the table of the steps that led to it.

    Examples
    --------
    >>> m = r.glm("low ~ age + smoke", "binomial", r.data("birthwt"))
    >>> r.step_aic(m, "~ . + lwt + ftv", trace=0).terms.term_labels
    ('smoke', 'lwt')
    """
    model = require_model(object, "step_aic")
    require_own_data(model, data)
    mover = build_mover(MassMover, model, scope, direction, scale, k, test, trace, n_jobs)
    return search(model, mover, keep, steps)
