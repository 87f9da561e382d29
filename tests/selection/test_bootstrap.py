import numpy as np
import pytest

import pyglmr as r


@pytest.fixture(scope="module")
def slopes():
    r.set_seed(1)
    return r.boot(r.data("mtcars"), lambda d, i: r.coef(r.lm("mpg ~ wt", d.iloc[i - 1])), 50)


def test_a_statistic_can_be_named(slopes):
    by_name, by_position = (r.boot_ci(slopes, 0.8, "perc", index) for index in ("wt", 2))
    assert by_name.percent.equals(by_position.percent)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"index": 0}, "from 1 to 2"), ({"conf": 95}, "between 0 and 1"), ({"type": "x"}, "'type'")],
)
def test_bad_interval_arguments_are_named(slopes, options, message):
    with pytest.raises(r.PyglmrError, match=message):
        r.boot_ci(slopes, **options)


def test_large_draws_are_those_of_one_call():
    r.set_seed(2)
    drawn = r.boot_array(r.boot(np.zeros(3000), lambda x, rows: 0, 400), indices=True)
    r.set_seed(2)
    assert np.array_equal(drawn.ravel("F"), r.sample_int(3000, 1_200_000, replace=True))


def test_what_cannot_be_done_is_refused():
    with pytest.raises(r.Unsupported, match="parametric"):
        r.boot([1, 2], np.take, 2, "parametric")
    with pytest.raises(r.Unsupported, match="weights"):
        r.boot([1, 2], np.take, 2, weights=[1, 2])
    with pytest.raises(r.PyglmrError, match="the limit is"):
        r.boot(np.zeros(10**6), np.take, 1000)
    with pytest.raises(r.PyglmrError, match="on resample"):
        r.boot([1, 2, 3, 4], lambda x, rows: np.unique(rows), 20)
