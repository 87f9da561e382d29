"""The order of texts against R's, which collation_samples.R recorded."""

import json
from bisect import bisect_left
from pathlib import Path

import pytest

from pyglmr.core.collation import sort_key

SAMPLES = json.loads(Path(__file__).with_name("collation_samples.json").read_text("utf-8"))


@pytest.mark.parametrize("kind", SAMPLES)
def test_texts_rank_and_tie_as_in_r(kind):
    keys = [sort_key(text) for text in SAMPLES[kind]["texts"]]
    ordered = sorted(keys)
    assert [bisect_left(ordered, key) + 1 for key in keys] == SAMPLES[kind]["ranks"]
