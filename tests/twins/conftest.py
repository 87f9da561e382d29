import shutil
from pathlib import Path

import pytest


@pytest.fixture
def copy(tmp_path):
    """A copy of one of the folders beside this file."""
    return lambda name: Path(shutil.copytree(Path(__file__).with_name(name), tmp_path / name))


@pytest.fixture
def edit():
    def replace(path, old, new):
        text = path.read_text("utf-8")
        assert old in text, text
        path.write_text(text.replace(old, new, 1), "utf-8")

    return replace
