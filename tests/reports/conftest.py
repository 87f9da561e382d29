import runpy
import shutil
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import pyglmr as r


@pytest.fixture(scope="session")
def reports():
    return Path(__file__).parents[2] / "reports"


@pytest.fixture(scope="session")
def run_twin(reports, tmp_path_factory):
    """Gives the variables of a report's twin, run up to some text or on another data file."""

    def run(name, until=None, files=()):
        folder = tmp_path_factory.mktemp(name)
        source = (reports / f"{name}.py").read_text("utf-8")
        twin = folder / "twin.py"
        twin.write_text(source[: source.index(until)] if until else source, "utf-8")
        for read_as, path in dict(files).items():
            shutil.copyfile(path, folder / read_as)
        with (
            pytest.MonkeyPatch.context() as patch,
            warnings.catch_warnings(action="ignore", category=r.RWarning),
            r.options(language="fr"),
        ):
            patch.chdir(folder)
            try:
                return SimpleNamespace(**runpy.run_path(str(twin)))
            finally:
                r.graphics_off()

    return run


@pytest.fixture(scope="session")
def assert_rounds_to():
    """Checks numbers, row by row, against figures, each to the digits that it is written with."""

    def like(number, figure):
        mantissa, exponent, _ = figure.partition("e")
        text = f"{number:.{len(mantissa.partition('.')[2])}{exponent or 'f'}}"
        return figure if float(text) == float(figure) else text

    def check(found, published):
        figures = published.split()
        pairs = zip(np.asarray(found, float).ravel(), figures, strict=True)
        assert [like(number, figure) for number, figure in pairs] == figures

    return check
