from pathlib import Path

import pytest


@pytest.fixture
def docs(monkeypatch):
    """The manual's folder, whose scripts can then be imported."""
    folder = Path(__file__).parents[2] / "docs"
    monkeypatch.syspath_prepend(folder)
    return folder
