import pickle

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.core.columns import column_arrays
from pyglmr.formula.data import Table

NUMBERS = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 6)), columns=list("abcdef"))
FRAMES = {
    "doubles": NUMBERS,
    "mixed": NUMBERS.assign(b=np.arange(500), c=pd.Categorical(["x"] * 500), d=True),
    "empty": NUMBERS.assign(b=np.arange(500))[:0],
    "shuffled": NUMBERS[list("fbdcea")][::-2],
    "repeated labels": NUMBERS.set_axis(list("aabcde"), axis=1),
    "other labels": NUMBERS.set_axis([1, "1", 2.5, None, "a", "b"], axis=1),
    "missing label": NUMBERS.set_axis([None, *"bcdef"], axis=1),
}


@pytest.mark.parametrize("expected_reads", [1, 6])
@pytest.mark.parametrize("name", FRAMES)
def test_each_column_keeps_its_values_and_type(name, expected_reads):
    frame = FRAMES[name]
    table = Table(frame)
    table.expect_reads(expected_reads)
    for place, values in enumerate(column_arrays(frame)):
        assert pd.Series(values, frame.index).equals(frame.iloc[:, place])
    for label in table.names:
        first = frame.iloc[:, table.names.index(label)]
        assert pd.Series(table.array(label), frame.index).equals(first)


def test_a_fit_does_not_see_later_changes_to_a_frame_of_numbers():
    frame = NUMBERS.copy()
    model = r.lm("a ~ .", frame)
    frame.iloc[:, :] = 0.0
    assert r.residuals(model).equals(r.residuals(r.lm("a ~ .", NUMBERS)))


def test_a_pickled_table_holds_its_numbers_no_more_often():
    table = Table(NUMBERS)
    before = len(pickle.dumps(table))
    table.expect_reads(6)
    assert len(pickle.dumps(table)) == before
