import shutil
from pathlib import Path

import pytest

from pyglmr.parity import Case, verify

HERE = Path(__file__).parent


@pytest.fixture
def study(tmp_path):
    """A copy of the case `study`, with each piece of its port replaced by another."""
    shutil.copytree(HERE / "cases" / "data", tmp_path / "cases" / "data")
    folder = Path(shutil.copytree(HERE / "study", tmp_path / "study"))

    def alter(*changes, toml=None, **options):
        code = (HERE / "study" / "analyse.py").read_text("utf-8")
        for old, new in changes:
            assert code.count(old) == 1, old
            code = code.replace(old, new)
        (folder / "analyse.py").write_text(code, "utf-8")
        if toml is not None:
            (folder / "analyse.parity.toml").write_text(toml, "utf-8")
        return Case(folder / "analyse.R", **options)

    return alter


@pytest.fixture
def altered(study):
    """Verifies another case of the folder `study`, with one piece of its port replaced."""
    folder = study().folder

    def alter(name, old, new):
        code = (folder / f"{name}.py").read_text("utf-8")
        assert code.count(old) == 1, old
        (folder / f"{name}.py").write_text(code.replace(old, new), "utf-8")
        return verify(Case(folder / f"{name}.R"))

    return alter
