"""A recording holds nothing that the script did not show, and still catches a change to it."""

import base64
import json
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyglmr.parity import record, verify
from pyglmr.parity.compare.instability import Memory
from pyglmr.parity.compare.values import ValueComparer
from pyglmr.parity.recorder.capture import capture
from pyglmr.parity.recorder.concealing import conceal
from pyglmr.parity.recorder.storage import Store
from pyglmr.parity.recording import Step
from pyglmr.parity.wording import sentence
from pyglmr.report import write_report

RANDOM = np.random.default_rng(1)
MILLION = {
    "amounts": RANDOM.lognormal(10, 3, 10**6),
    "residuals": RANDOM.normal(size=10**6),
    "tails": RANDOM.uniform(size=10**6) ** 40,
    "counts": RANDOM.poisson(3, 10**6).astype(float),
}


def stored(value, text=""):
    (step,) = conceal([Step(text=text, printed=[capture(value)])], "")
    store = Store(keeps_floors=True)
    entry = json.loads(json.dumps(store.put(step.printed[0]), allow_nan=False))
    return Store(store.blobs).get(entry)


def failures(recorded, value):
    comparer = ValueComparer(Memory())
    comparer.compare(recorded, capture(value), "x")
    return [sentence(finding) for finding in comparer.findings if finding.verdict.fails]


@pytest.mark.parametrize("name", MILLION)
def test_one_item_or_a_swap_in_a_million_is_caught_and_rounding_is_not(name):
    numbers = MILLION[name]
    recorded = stored(numbers)
    noise = np.random.default_rng(2).uniform(-1e-8, 1e-8, len(numbers))
    assert (len(recorded.data), failures(recorded, numbers * (1 + noise))) == (0, [])
    at = next(at for at in range(500_100, 500_200) if 0.3 < numbers[at] != numbers[at + 1])
    changed, swapped = numbers.copy(), numbers.copy()
    changed[at] *= 1 + 1e-5
    swapped[[at, at + 1]] = numbers[[at + 1, at]]
    for wrong in (changed, swapped):
        (text,) = failures(recorded, wrong)
        first, last = (int(word.strip(";")) for word in text.split()[5:8:2])
        assert first <= at + 1 <= last < first + 256


@pytest.mark.parametrize(
    ("r", "python", "agree"),
    [
        (1.5, 1.5 * (1 + 9e-9), True),
        (1.5, 1.5 * (1 + 2e-8), False),
        ([1e9 + 0.5, 1.5], [1e9 + 0.5, 1.5001], False),
        ([0.5, 1e-20], [0.5, 2e-20], False),
        ([3.0, -0.4, 1.011e-15], [3.0, -0.4, 1.189e-15], True),
        ([3.0, 0.0], [3.0, 2e-17], True),
        ([200000001.0], [200000002.0], False),
        (np.array([1, 2]), [1.0, 2.0], True),
        ([1.5, np.inf], [1.5, -np.inf], False),
        ([1.5, np.nan], [1.5, 0.0], False),
        ([True, None], [True, False], False),
        (["a", None], ["a", ""], False),
        (["ab", "c"], ["a", "bc"], False),
        ("AIC: 31921.3812362677", "AIC: 31921.3812358854", True),
        ("AIC: 31921.3812362677", "AIC: 31921.3822362677", False),
        ("0.3", "0.299999999999999", True),
        ("1.50", "1.5", False),
    ],
)
def test_a_fingerprint_judges_as_the_values_would(r, python, agree):
    assert (failures(stored(r), python) == []) is agree
    assert (failures(capture(r), python) == []) is agree


ITEMS = (st.floats(), st.booleans(), st.text(), st.integers(-(2**31), 2**31).map(np.int64))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.one_of([st.lists(item | st.none(), min_size=1, max_size=9) for item in ITEMS]))
def test_a_vector_matches_its_own_fingerprint(items):
    assert failures(stored(items), items) == []


@pytest.mark.parametrize(
    ("value", "text", "is_kept"),
    [
        ([1.23456789, -2.5], "[1]  1.234568 -2.500000", True),
        ([1.23456789, -2.5], "[1]  1.234568", False),
        ([0.0, 1.0, 1.0, 0.0], "0 1 and other words", False),
        (["Ann Lee", "Bo"], '[1] "Ann Lee" "Bo"', True),
        (["Bo", "Bo", "Bo"], '[1] "Bo" and other words', False),
    ],
)
def test_a_vector_is_kept_only_if_each_item_was_shown(value, text, is_kept):
    assert (stored(value, text).fingerprint is None) is is_kept


PATIENTS = """d <- read.csv("d.csv", stringsAsFactors = TRUE)
rownames(d) <- d$name
first <- d[5, ]
each <- split(d$dose, d$name)
m <- glm(y ~ dose, binomial, d)
m
head(tibble::as_tibble(d), 1)
write.csv(d, "copy.csv")
saveRDS(d, "copy.rds")
"""


@pytest.fixture
def patients(case, tmp_path):
    rows = "".join(f"Secret{i},{1000.123 + i * 7.001:.3f},{i % 3 % 2}\n" for i in range(1, 300))
    (tmp_path / "d.csv").write_text(f"name,dose,y\nShown,1.5,0\n{rows}")
    return lambda *twin: case(PATIENTS, *twin)


def everything_in(path):
    blobs = json.loads(path.read_text("utf-8"))["blobs"].values()
    return path.read_bytes() + b"".join(zlib.decompress(base64.b64decode(one)) for one in blobs)


@pytest.mark.live
@pytest.mark.parametrize("keep_data", [False, True])
def test_a_recording_holds_unshown_rows_only_if_asked(patients, keep_data):
    script = patients()
    steps = record(script, keep_data=keep_data).steps
    held = everything_in(script.recording_path)
    assert (b"Secret" in held, b"1028.127" in held) == (keep_data, keep_data)
    assert len(steps[4].assigned["m"].numbers("y")) == (300 if keep_data else 0)
    assert verify(script).conclusion == "parity"


@pytest.mark.live
def test_a_report_shows_no_unshown_value_even_where_the_twin_fails(patients, tmp_path):
    twin = (
        '# %% R 1-4\nd = r.read_csv("d.csv", stringsAsFactors=True)\nfirst = d\n'
        'each = r.split(d["dose"] + 1, d["name"])\n'
        "# %% R 5-9\nraise KeyError(f\"{d['name'].iloc[9]} {d['dose'].iloc[4]}\")\n"
    )
    write_report(verify(patients(twin)), page := tmp_path / "report.html")
    text = page.read_text("utf-8")
    assert "KeyError" in text
    assert ("Secret" in text, "1028.127" in text) == (False, False)
