"""Seeded random searches, on the random models of the fitting tests."""

import contextlib
import io
import warnings
from dataclasses import dataclass

import numpy as np

import pyglmr as r

from ..models.random_problems import RandomProblem, random_problem, seeds

SCOPES = [
    None,
    "~ . + x + z + a + o + t",
    "~ . + (x + z + a + b)^2",
    "~ . + u + l * ch + factor(k) + poly(t, 2)",
]


@dataclass
class RandomSearch:
    problem: RandomProblem
    function: str
    scope: str | None
    direction: str
    k: float

    def run(self, trace=0, **options):
        """The final model, and the text of the search."""
        search = r.step if self.function == "step" else r.step_aic
        with (
            warnings.catch_warnings(action="ignore"),
            contextlib.redirect_stdout(io.StringIO()) as out,
        ):
            model = self.problem.fit()
            found = search(model, self.scope, 0, self.direction, trace, k=self.k, **options)
        return found, out.getvalue()

    def r_call(self):
        scope = f"scope = {self.scope}, " * bool(self.scope)
        return f'{self.function}(m, {scope}direction = "{self.direction}", k = {self.k})'


def random_searches(count, rows):
    """Those whose family has an AIC."""
    for seed in seeds(count):
        problem, rng = random_problem(seed, rows), np.random.default_rng([seed, 1])
        if not problem.family.startswith("quasi"):
            yield RandomSearch(
                problem,
                str(rng.choice(["step", "MASS::stepAIC"])),
                SCOPES[rng.integers(len(SCOPES))],
                str(rng.choice(["both", "both", "backward", "forward"])),
                float(rng.choice([2, 2, 0.5, 5])),
            )
