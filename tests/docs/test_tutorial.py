"""Each command of the tutorial and of the README runs, and prints what the page shows."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAMS = {
    "python": [sys.executable],
    "pyglmr": [sys.executable, "-c", "from pyglmr.cli import main; main()"],
}


def run(command):
    program, *arguments = shlex.split(command)
    environment = os.environ | {"PYTHONUTF8": "1", "MPLBACKEND": "agg", "COLUMNS": "200"}
    return subprocess.run(
        PROGRAMS[program] + arguments, env=environment, capture_output=True, encoding="utf-8"
    )


def assert_shows(shown, output):
    pattern = ".*".join(re.escape(part) for part in re.split(r"\.\.\.\n?", shown))
    assert re.fullmatch(pattern, re.sub(r" +\n", "\n", output), re.DOTALL), output


def follow(page, has_r):
    """Do what the page says in the working folder, and give the exit status of each command."""
    sources, twin, runs = page.with_name("tutorial"), Path("analyse.py"), []
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M):
        if kind == "r":
            assert block == (sources / "analyse.R").read_text("utf-8")
            Path("analyse.R").write_text(block, "utf-8")
        elif kind == "python":
            assert twin.read_text("utf-8") == block
        elif kind == "diff":
            old, new = (line[1:] for line in block.splitlines())
            twin.write_text(twin.read_text("utf-8").replace(old, new), "utf-8")
        elif block.startswith("pyglmr record") and not has_r:
            shutil.copy(sources / "analyse.recording.json", ".")
            runs.append(None)
        elif kind == "text":
            if runs[-1] is not None:
                assert_shows(block, runs[-1].stdout)
        elif not block.startswith("pip install"):
            runs.append(run(block))
    return [done.returncode for done in runs if done is not None]


@pytest.mark.skipif(not shutil.which("quarto"), reason="needs Quarto")
@pytest.mark.parametrize("has_r", [False, pytest.param(True, marks=pytest.mark.live)])
@pytest.mark.parametrize(("name", "language"), [("tutorial.md", "en"), ("tutoriel.md", "fr")])
def test_the_tutorial_can_be_followed(docs, tmp_path, monkeypatch, name, language, has_r):
    monkeypatch.chdir(tmp_path)
    statuses = follow(docs / name, has_r)
    # Only the verification of the planted mistake fails.
    assert statuses[-4:] == [0, 1, 0, 0]
    assert not any(statuses[:-4])
    assert f'lang="{language}"' in Path("analyse.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["README.md", "README.fr.md"])
def test_the_port_of_the_readme_fails_as_shown(docs, tmp_path, monkeypatch, name):
    pytest.importorskip("sklearn")
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("readme"), tmp_path / "case"))
    text = (docs.parent / name).read_text("utf-8")
    script, port, console = re.findall(r"^```\w+\n(.*?)^```", text, re.S | re.M)[:3]
    assert script == Path("analyse.R").read_text("utf-8")
    Path("port.py").write_text(port, "utf-8")
    command, shown = console.removeprefix("$ ").split("\n", 1)
    done = run(command)
    assert done.returncode == 1
    assert_shows(shown, done.stdout)
