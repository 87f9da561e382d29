"""A model that the twin saves is compared with R's, and a wrong one cannot pass."""

from pathlib import Path

import pytest

import pyglmr as r
from pyglmr.parity import Verdict

from .test_results import file_verdicts

SAVED = Path(__file__).parents[2] / "fixtures" / "saved" / "frequency.rds"
FORMULA = "claims ~ splines::ns(age, 3) + zone * fuel + power + offset(log(years))"
DATA = r.read_rds(SAVED).data


def fit(formula=FORMULA, family="poisson", data=DATA, threshold=0.3, **options):
    model = r.glm(formula, family, data, **{"na_action": "exclude"} | options)
    return model if threshold is None else r.set_field(model, "threshold", threshold)


MODELS = {
    "right": fit,
    "term": lambda: fit(FORMULA.replace(" + power", "")),
    "family": lambda: fit(family="quasipoisson"),
    "rows": lambda: fit(data=DATA.iloc[1:]),
    "contrasts": lambda: fit(contrasts={"zone": "contr.sum"}),
    "na_action": lambda: fit(na_action="omit"),
    "own field": lambda: fit(threshold=0.4),
    "no own field": lambda: fit(threshold=None),
    "one more field": lambda: r.set_field(fit(), "note", "a"),
    "stripped": lambda: r.set_field(fit(), "data", None),
    "coefficients": lambda: r.set_field(fit(), "coefficients", r.coef(fit()) * (1 + 1e-6)),
}


@pytest.mark.parametrize("name", MODELS)
def test_only_the_same_model_agrees(name, tmp_path):
    r.save_rds(MODELS[name](), ours := tmp_path / "m.rds")
    verdicts = file_verdicts(SAVED.read_bytes(), ours.read_bytes(), "m.rds")
    assert verdicts == set() if name == "right" else Verdict.DIFFERENT in verdicts
