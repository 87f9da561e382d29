"""The examples of docs/data.md run, and print what the page says."""

import re
from pathlib import Path


def test_the_examples_print_what_the_page_says(capsys):
    text = (Path(__file__).parents[3] / "docs" / "data.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    exec(code, {})
    promised = re.findall(r"^# > ?(.*)$", code, re.MULTILINE)
    assert len(promised) > 10
    assert [line.rstrip() for line in capsys.readouterr().out.splitlines()] == promised
