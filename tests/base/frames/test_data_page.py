"""The examples of the manual run, and print what their page says."""

import re
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["data.md", "dates.md"])
def test_the_examples_print_what_the_page_says(capsys, page):
    text = (Path(__file__).parents[3] / "docs" / page).read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    exec(code, {})
    promised = re.findall(r"^# > ?(.*)$", code, re.MULTILINE)
    assert len(promised) >= 5
    assert [line.rstrip() for line in capsys.readouterr().out.splitlines()] == promised
