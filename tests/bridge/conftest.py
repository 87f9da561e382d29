import inspect
import subprocess
import sys
import textwrap

import pytest

from pyglmr.migrate import migrate

IMPORTS = "import warnings\nimport numpy as np, pandas as pd, pytest\nimport pyglmr as r\n"


@pytest.fixture
def run_python(tmp_path):
    """Run code in a process of its own, since a process has one R and keeps its bridge open."""

    def run(code, name="twin.py"):
        (tmp_path / name).write_text(code, encoding="utf-8")
        command = [sys.executable, "-X", "utf8", name]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run


@pytest.fixture
def as_script(run_python):
    """A decorator that runs a function's body as a script, and fails if that does."""

    def run(function):
        body = textwrap.dedent(inspect.getsource(function)).split("\n", 2)[2]
        done = run_python(IMPORTS + textwrap.dedent(body))
        assert done.returncode == 0, done.stderr
        return done

    return run


@pytest.fixture
def bridged(tmp_path):
    def translate(text, name="script.R", bridge=True, **options):
        (path := tmp_path / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return migrate(path, bridge=bridge, **options)

    return translate
