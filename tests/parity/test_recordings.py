import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyglmr import PyglmrError
from pyglmr.parity import Case, record, verify
from pyglmr.parity import recording as recordings
from pyglmr.parity.compare.values import Memory, ValueComparer
from pyglmr.parity.recorder.capture import capture
from pyglmr.parity.recorder.storage import Store

SAMPLES = Path(__file__).parent
ROOT = Path(__file__).parents[2]


def test_the_first_format_still_opens():
    """The folder format-1 is never made again: every release must read it as it is."""
    recording = recordings.load(SAMPLES / "format-1/sample.recording.json")
    steps = {step.line: step for step in recording.steps}
    assert recording.versions == {"R": "4.5.3"}
    assert list(recording.inputs) == ["doses.csv"]
    assert steps[3].assigned["d"].part("dose").data.tolist() == list(np.arange(1.5, 9))
    assert steps[4].assigned["hidden"].names == ["low", "high"]
    assert steps[6].assigned["f"].na.tolist() == [False, False, True, False]
    assert steps[7].assigned["m"].classes == ("glm", "lm")
    assert steps[10].warnings == ["NAs introduced by coercion"]
    assert steps[17].assigned["grid"].abstract.length == 60000
    assert steps[22].figures[0].startswith(b"\x89PNG")
    assert steps[23].error == "the end is near"


def test_the_first_format_still_verifies_what_it_holds_and_names_the_rest():
    comparison = verify(Case(SAMPLES / "format-1/sample.R"))
    found = [(one.r.line, finding.kind) for one in comparison.outcomes for finding in one.findings]
    assert found == [(17, "figure"), (23, "R fails")]
    assert comparison.unchecked[0][1].kind == "format 1"


@pytest.mark.parametrize("mistake", ["grid[7, 0] += 1e-3", "grid[7, 0] = float('nan')"])
def test_the_first_format_still_checks_outside_its_sample(tmp_path, kinds, mistake):
    shutil.copytree(SAMPLES / "format-1", tmp_path, dirs_exist_ok=True)
    twin = tmp_path / "sample.py"
    twin.write_text(twin.read_text().replace("/ 7, 300)", f"/ 7, 300)\n{mistake}"))
    assert "unsampled" in kinds(verify(Case(tmp_path / "sample.R")))


@pytest.mark.live
def test_the_first_format_lets_a_twin_reuse_the_name_of_a_removed_variable(case):
    script = case("x <- 1\nrm(x)\n", "# %% R 1\nx = 1\n# %% R 2\nx = 2\n")
    recording = record(script, keep_data=True)
    recording.steps[1].removed = []
    recordings.save(recording, path := script.recording_path)
    path.write_text(path.read_text("utf-8").replace('"version": 2', '"version": 1'), "utf-8")
    assert verify(script).passed


def test_the_second_format_still_verifies():
    """The folder format-2 is never made again either."""
    comparison = verify(Case(SAMPLES / "format-2/sample.R"))
    assert (comparison.recording.version, comparison.recording.keeps_data) == (2, False)
    assert comparison.conclusion == "parity"
    assert (comparison.total("files"), comparison.total("figures")) == (3, 2)


@pytest.mark.parametrize(
    ("file", "cause"),
    [("sample.R", "sample.R has changed"), ("doses.csv", "doses.csv has changed")],
)
def test_a_stale_recording_is_an_error(altered, file, cause):
    case = altered()
    with (case.folder / file).open("a") as changed:
        changed.write("1\n")
    with pytest.raises(PyglmrError, match=f"is stale: .*{cause}; run `pyglmr record"):
        verify(case)


def test_a_missing_input_or_another_sampler_is_an_error(altered):
    case = altered()
    with pytest.raises(PyglmrError, match="not made with --sample-kind Rounding"):
        verify(Case(case.script, sample_kind="Rounding"))
    (case.folder / "doses.csv").unlink()
    with pytest.raises(PyglmrError, match=r"its input doses\.csv is missing"):
        verify(case)


def test_a_checkout_with_crlf_is_not_stale(altered):
    case = altered()
    for path in case.folder.glob("*.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert verify(case).passed


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: "[]",
        lambda text: '{"name": "another file"}',
        lambda text: text[: len(text) // 2],
        lambda text: text.replace("1.234567891", "1.234567892"),
        lambda text: text.replace('": "eJ', '": "eJA'),
        lambda text: text.replace('"version": 2', '"version": "2"'),
    ],
)
def test_a_damaged_recording_is_refused(altered, damage):
    path = altered().recording_path
    path.write_text(damage(path.read_text("utf-8")), "utf-8")
    with pytest.raises(PyglmrError, match=r"is damaged \(.*\); record it again"):
        recordings.load(path)


def test_a_newer_format_is_refused(tmp_path):
    path = tmp_path / "later.json"
    path.write_text(json.dumps({"format": recordings.FORMAT, "version": recordings.VERSION + 1}))
    with pytest.raises(PyglmrError, match="upgrade pyglmr"):
        recordings.load(path)


def test_an_interrupted_write_leaves_the_old_recording(altered, monkeypatch):
    path = altered().recording_path
    before, files = path.read_bytes(), set(path.parent.iterdir())

    def interrupted(draft, text, *_, **__):
        draft.write_bytes(text[:100].encode())
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_text", interrupted)
    with pytest.raises(KeyboardInterrupt):
        recordings.save(recordings.load(path), path)
    assert (path.read_bytes(), set(path.parent.iterdir())) == (before, files)


def test_no_recording_holds_a_path_of_its_machine():
    paths = [*ROOT.glob("fixtures/**/*.recording.json"), *ROOT.glob("reports/*.recording.json")]
    assert paths
    for path in paths:
        statements = path.read_text("utf-8").partition('\n"blobs"')[0]
        assert not [
            part for part in ("/home/", "/opt/", "/tmp/", "/work/") if part in statements
        ], path


ITEMS = (st.floats(), st.booleans(), st.text(), st.integers(-(2**31), 2**31).map(np.int64))
VECTORS = st.one_of([st.lists(item | st.none(), max_size=9) for item in ITEMS])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.recursive(VECTORS, lambda inner: st.dictionaries(st.text(), inner), max_leaves=4))
def test_a_value_survives_storage(value):
    store = Store()
    entry = json.loads(json.dumps(store.put(capture(value)), allow_nan=False))
    comparer = ValueComparer(Memory())
    comparer.compare(Store(store.blobs).get(entry), capture(value), "x")
    assert (comparer.findings, comparer.error or 0) == ([], 0)
