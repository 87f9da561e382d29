import shutil
from pathlib import Path

import pytest

from pyglmr.parity import Case

CASES = Path(__file__).parents[2] / "fixtures" / "parity"


@pytest.fixture
def altered(tmp_path):
    """A copy of a case, with each piece of its twin replaced by another."""

    def alter(*changes, name="sample"):
        shutil.copytree(CASES, tmp_path, dirs_exist_ok=True)
        twin = tmp_path / f"{name}.py"
        code = twin.read_text()
        for old, new in changes:
            assert code.count(old) == 1, old
            code = code.replace(old, new)
        twin.write_text(code)
        return Case(tmp_path / f"{name}.R")

    return alter
