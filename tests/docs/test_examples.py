"""The examples of the task pages run. Those of data.md and dates.md have a test of their output."""

import re

import matplotlib.pyplot as plt
import pytest

import pyglmr as r

PAGES = """departures evaluation files ggplot methods models plots plots-base printing random
    selection from-statsmodels scikit-learn saved-models"""


@pytest.mark.parametrize("page", PAGES.split())
@pytest.mark.filterwarnings("ignore::pyglmr.RWarning", "ignore::pyglmr.DepartureWarning")
def test_the_examples_run(docs, tmp_path, monkeypatch, page):
    text = (docs / f"{page}.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    try:
        exec("\n".join(examples), {"__name__": "example"})
    finally:
        r.graphics_off()
        plt.close("all")
