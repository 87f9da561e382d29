import hashlib
import json
import subprocess
import sys

import pytest

from pyglmr.migrate import migrate
from pyglmr.twin.case_files import recording_path, twin_path
from pyglmr.twin.format import heading


def names(script):
    return twin_path(script).name, recording_path(script).name


@pytest.fixture
def pair(tmp_path):
    (tmp_path / "a.R").write_text("1\n")
    (tmp_path / "a.Rmd").write_text("```{r}\n2\n```\n")
    return tmp_path / "a.R", tmp_path / "a.Rmd"


def test_a_lone_script_has_the_short_names(tmp_path):
    (script := tmp_path / "a.b.Rmd").touch()
    assert names(script) == ("a.b.py", "a.b.recording.json")


@pytest.mark.parametrize("name", ["numbers", "random", "pandas", "pyglmr"])
def test_a_twin_hides_no_module(tmp_path, name):
    (script := tmp_path / f"{name}.R").write_text("cat(1 + 1)\n")
    assert names(script) == (f"{name}.R.py", f"{name}.recording.json")
    (tmp_path / f"{name}.py").touch()
    assert twin_path(script).name == f"{name}.py"


def test_the_twin_of_numbers_runs(tmp_path):
    (script := tmp_path / "numbers.R").write_text("cat(1 + 1)\n")
    migrate(script).save(twin_path(script))
    command = [sys.executable, twin_path(script).name]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).stdout == b"2"


def test_namesakes_have_files_of_their_own_even_once_one_is_gone(pair):
    script, notebook = pair
    assert names(script) == ("a.R.py", "a.R.recording.json")
    assert names(notebook) == ("a.Rmd.py", "a.Rmd.recording.json")
    twin_path(notebook).touch()
    script.unlink()
    assert twin_path(notebook).name == "a.Rmd.py"


@pytest.mark.parametrize("evidence", ["twin", "recording"])
@pytest.mark.parametrize("first", [0, 1])
def test_a_script_keeps_its_files_when_a_namesake_arrives(pair, first, evidence):
    owner, other = pair[first], pair[1 - first]
    if evidence == "twin":
        owner.with_suffix(".py").write_text(heading(owner.name))
    else:
        digest = hashlib.sha256(owner.read_text().encode()).hexdigest()
        owner.with_suffix(".recording.json").write_text(json.dumps({"script": digest}))
    assert names(owner) == ("a.py", "a.recording.json")
    assert names(other) == (f"{other.name}.py", f"{other.name}.recording.json")


def test_a_twin_written_by_hand_goes_to_the_plain_script(pair):
    pair[0].with_suffix(".py").write_text("print(1)\n")
    assert [twin_path(one).name for one in pair] == ["a.py", "a.Rmd.py"]
