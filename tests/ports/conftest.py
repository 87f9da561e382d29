import shutil
from pathlib import Path

import pytest

from pyglmr.parity import Case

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
