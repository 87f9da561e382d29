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


@pytest.fixture
def case(tmp_path):
    """A script in a folder of its own, with the twin given, if any."""

    def write(code, twin=None, **options):
        (tmp_path / "script.R").write_text(code, "utf-8")
        if twin is not None:
            (tmp_path / "script.py").write_text(f"import pyglmr as r\n{twin}", "utf-8")
        return Case(tmp_path / "script.R", **options)

    return write


@pytest.fixture
def kinds():
    """The kinds of the findings that fail a comparison."""

    def failing(comparison):
        findings = (one for outcome in comparison.outcomes for one in outcome.findings)
        return {finding.kind for finding in findings if finding.verdict.fails}

    return failing
