"""A wrong result cannot hide behind an excuse of the random test of methods."""

import pytest

from .judging import difference, excuse


def report(first=2.0, text="x 2.0 *", warnings=()):
    return {"numbers": [first, 5.0], "columns": ["1"], "text": [text], "warnings": list(warnings)}


# Each excuse's circumstance, at its most lenient.
CIRCUMSTANCES = [
    {"on_other_kernels": [report(900.0), {"error": ["no fit"]}]},
    {"least_probability": 1e-16},
    {"equal_fits": True},
]


@pytest.mark.parametrize("circumstance", CIRCUMSTANCES)
@pytest.mark.parametrize(
    "wrong",
    [
        report(2.001),
        report(-2.0),
        report("NA"),
        report(text="z 2.0 *"),
        report(text="x 2.0"),
        report(warnings=["NaNs produced"]),
        report() | {"numbers": [2.0]},
        {"error": ["refused"]},
    ],
)
def test_a_wrong_result_is_never_excused(wrong, circumstance):
    assert difference(report(), wrong)
    assert excuse(report(), wrong, **circumstance) is None


def test_an_excuse_is_as_narrow_as_its_cause():
    near, far = report(2 + 2e-7), report(2 + 2e-5)
    for cause in ({"on_other_kernels": [report(2 + 4e-8)]}, {"least_probability": 1e-10}):
        assert excuse(report(), near, **cause)
        assert not excuse(report(), far, **cause)
    assert not excuse(report(), near, [report()], equal_fits=True)


def test_two_errors_agree_only_in_r_s_words():
    assert not difference({"error": ["singular fit"]}, {"error": ["singular fit: x is aliased"]})
    assert difference({"error": ["singular fit"]}, {"error": ["object 'x' not found"]})
