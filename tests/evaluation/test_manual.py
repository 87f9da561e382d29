"""The manual's examples run."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest


@pytest.mark.parametrize("page", ["evaluation.md", "plots.md"])
@pytest.mark.filterwarnings("ignore::pyglmr.RWarning")
def test_the_examples_run(page):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert len(examples) > 3
    plt.switch_backend("agg")
    try:
        exec("\n".join(examples), {})
    finally:
        plt.close("all")
