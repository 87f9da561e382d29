"""Names load on first use, from an index that must follow the source."""

import inspect
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import pyglmr

ROOT = Path(__file__).parents[2]
RELEASED = [
    line.split("\t") for line in Path(__file__).with_name("released.tsv").read_text().splitlines()
]


def test_the_index_is_up_to_date():
    generated = runpy.run_path(str(ROOT / "tools" / "write_index.py"))["generated_files"]()
    stale = [path.name for path, text in generated.items() if path.read_text("utf-8") != text]
    assert not stale, "run `python tools/write_index.py`"


def test_each_released_name_stays_with_its_parameters_in_order():
    lost = []
    for name, parameters in RELEASED:
        value = getattr(pyglmr, name)
        now = iter(inspect.signature(value).parameters) if parameters else ()
        lost += [f"{name}({one})" for one in parameters.split() if one not in now]
    assert lost == []


@pytest.mark.parametrize(
    "code",
    [
        "r.glm",
        "from pyglmr.core import index; index.load_all()",
        "print(r.summary(r.glm('am ~ wt', 'binomial', r.data('mtcars'))))",
        "r.show(r.anova(r.step(r.lm('mpg ~ wt', r.data('mtcars')))))",
        "print(r.t_test([1, 2, 4]), r.roc([0, 1, 1], [1, 2, 3]))",
    ],
)
def test_a_name_works_alone_and_loads_no_heavy_library(code):
    heavy = (
        "{'matplotlib', 'plotnine', 'rpy2', 'statsmodels', 'sklearn', 'dask'} & sys.modules.keys()"
    )
    subprocess.run(
        [sys.executable, "-c", f"import sys, pyglmr as r; {code}; assert not {heavy}"], check=True
    )
