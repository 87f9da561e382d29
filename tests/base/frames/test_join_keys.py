"""No row is lost because its key is 01 on one side and 1 on the other."""

import pandas as pd
import pytest

import pyglmr as r

pytestmark = pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning")

REGIONS = pd.DataFrame({"dep": ["01", "2A", "75"], "region": ["a", "b", "c"]})


@pytest.mark.parametrize("join", [r.merge, r.left_join, r.inner_join, r.full_join, r.anti_join])
@pytest.mark.parametrize("keys", [["1", "75"], ["1", "01", "01"], pd.Categorical(["1", "75"])])
def test_two_spellings_of_a_key_are_refused(join, keys):
    with pytest.raises(r.PyglmrError, match="'dep' is '1' in x and '01' in y"):
        join(pd.DataFrame({"dep": keys}), REGIONS, by="dep")
    with pytest.raises(r.PyglmrError, match="'dep' is '01' in x and '1' in y"):
        join(REGIONS, pd.DataFrame({"dep": keys}), by="dep")


def test_a_key_that_was_read_as_a_number():
    trips = r.read_csv(text="dep,n\n01,3\n75,4")
    with pytest.raises(r.PyglmrError, match="'dep' is '1' in x and '01' in y"):
        r.merge(trips, REGIONS)
    with pytest.raises(r.PyglmrError, match="incompatible types"):
        r.left_join(trips, REGIONS, by="dep")
    with r.options(strict_r=True):
        assert list(r.merge(trips, REGIONS)["n"]) == [4]


def test_a_round_number_that_r_writes_with_an_exponent():
    with pytest.raises(r.PyglmrError, match=r"'1e\+05' in x and '100000' in y"):
        r.merge(pd.DataFrame({"id": [1e5]}), pd.DataFrame({"id": ["100000"]}))


def test_joins_that_lose_nothing_go_through():
    codes = pd.DataFrame({"dep": ["01", "001"], "level": [1, 2]})
    assert list(r.merge(pd.DataFrame({"dep": ["01", "01", "02"]}), codes)["level"]) == [1, 1]
    assert len(r.merge(pd.DataFrame({"dep": [75, 13]}), REGIONS)) == 1
    x, y = ({"dep": [dep, "75"], "year": [year, 0]} for dep, year in (("1", 2020), ("01", 2021)))
    assert len(r.merge(pd.DataFrame(x), pd.DataFrame(y))) == 1
