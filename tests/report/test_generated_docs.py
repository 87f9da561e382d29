import runpy
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("name", ["functions.md", "departures.md"])
def test_the_page_is_current(name):
    page = runpy.run_path(DOCS / "generate.py")["PAGES"][name]()
    is_current = (DOCS / name).read_text("utf-8") == page
    assert is_current, "run `python docs/generate.py`"
