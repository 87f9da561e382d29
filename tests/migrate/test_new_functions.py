"""A function migrates from its record and its class alone, with nothing about it in `migrate`."""

import subprocess
import sys
from typing import get_args

import pytest

from pyglmr.core.catalogue import Dots, Hint, ItemType, Returns, SideEffect, all_mirrors
from pyglmr.migrate.library import signature_of

DECLARATIONS = """
from __future__ import annotations
import sys
import pyglmr as r
from pyglmr.core.catalogue import mirrors
from pyglmr.core.result import Result
from pyglmr.migrate import migrate

class ToyFit(Result):
    r_class = ("toy",)
    r_fields = ("cut.points",)
    cut_points: float

@mirrors("toys", "toy.fit", in_data=("weights", "cluster"))
def toy_fit(formula, data=None, weights=None, cluster=None) -> ToyFit: ...

@r.summary.register(ToyFit)
def _summary(object, correlation=False): ...

@mirrors("toys", "export", invisible=True, effect="file")
def export(x, file): ...

@mirrors("toys", "write.up", returns="string")
def write_up(x): ...

migration = migrate(sys.argv[1])
print(migration.code, *migration.gaps, sep="\\n")
"""
SCRIPT = """library(toys)
m <- toy.fit(gear ~ wt, mtcars, weights = hp / 2, cluster = cyl)
m$cut
summary(m, corr = TRUE)
is(m, "toy")
export(m, "m.txt")
write.up(m)
m$absent
summary(m, maxsum = 3)
print.toy <- function(x) cat("mine")
"""


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """The twin's lines, then its gaps. Another process keeps the toys out of our catalogue."""
    (script := tmp_path_factory.mktemp("toys") / "script.R").write_text(SCRIPT)
    command = [sys.executable, "-c", DECLARATIONS, str(script)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.split("\n")


@pytest.mark.parametrize(
    "line",
    [
        'm = r.toy_fit("gear ~ wt", mtcars, weights="hp/2", cluster="cyl")',
        "r.show(m.cut_points)",
        "r.show(r.summary(m, correlation=True))",
        'r.show(r.inherits(m, "toy"))',
        'r.export(m, "m.txt")',
        "r.show(r.write_up(m))",
    ],
)
def test_a_new_function_is_translated_by_its_traits(printed, line):
    assert line in printed


def test_what_a_new_class_lacks_is_a_gap(printed):
    gaps = [line.partition(":")[0] for line in printed if line.startswith("line ")]
    assert gaps == ["line 8", "line 9", "line 10"]


def test_each_trait_has_a_known_value_and_names_a_real_parameter():
    for mirror in all_mirrors():
        assert mirror.effect in (None, *get_args(SideEffect)), mirror
        assert mirror.returns in (None, *get_args(Returns)), mirror
        assert mirror.elementwise in (None, *get_args(ItemType)), mirror
        assert mirror.dots in (None, *get_args(Dots)), mirror
        assert set(mirror.hints) <= set(get_args(Hint)), mirror
        assert not (mirror.in_formula and mirror.effect in ("file", "session")), mirror
        signature = signature_of(mirror.function)
        named = {*mirror.in_data, mirror.calls} - {"FUN"}
        assert signature.takes_names or named <= {*signature.leading, *signature.trailing}, mirror


def test_a_refit_of_another_model_keeps_its_class_and_its_arguments_in_data(migrated):
    migration = migrated(
        "m <- MASS::polr(factor(gear) ~ wt, mtcars, weights = carb)\n"
        "m2 <- update(m, subset = hp > 70)\n"
        "m2$zeta\n"
    )
    assert not migration.gaps
    assert 'm2 = r.update(m, subset="hp > 70")' in migration.code
    assert "r.show(m2.zeta)" in migration.code
