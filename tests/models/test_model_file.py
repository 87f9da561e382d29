"""The model file: it scores as the model did, holds no row, and refuses damage."""

import copy
import io
import json
import pickle
import re
import warnings
from pathlib import Path

import numpy as np
import pytest

import pyglmr as r
from pyglmr.extras import model_file

from .test_saved_fits import FITS, FIXTURES, MODELS, POLICIES

# Written by version 1 of the format, and never again: later versions must still read them.
SAMPLES = Path(__file__).with_name("saved") / "version_1"
pytestmark = pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def through_file(model, path):
    r.write_model(model, path)
    return r.read_model(path)


def scores(model, rows=POLICIES, se_fit=True):
    return r.score(model, rows, se_fit=se_fit, missing="na").astype(float)


def read_signed(whole):
    """Read a description whose checksums were made to match, so that its fields are looked at."""
    fields = {key: held for key, held in whole.items() if key not in model_file._HEADING}
    checksums = {key: model_file._compute_checksum(held) for key, held in fields.items()}
    return r.read_model(io.BytesIO(json.dumps(whole | {"checksums": checksums}).encode()))


def read_sample(name="frequency"):
    return json.loads((SAMPLES / f"{name}.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ["frequency", "severity", "counts", "linear", "centred"])
def test_files_of_version_1_score_as_the_fits_of_r_that_they_came_from(name):
    fit = r.read_rds(FIXTURES / "frequency.rds") if name == "frequency" else FITS[name]
    model = r.read_model(SAMPLES / f"{name}.json")
    np.testing.assert_allclose(scores(model), scores(fit), rtol=1e-10)
    assert r.deviance(model) == pytest.approx(r.deviance(fit), rel=1e-12)


def test_an_overridden_file_of_version_1_says_so():
    model = r.read_model(SAMPLES / "overridden.json")
    assert r.coef(model)["power"] == 0.05
    assert "power, fitted as" in repr(model)


@pytest.mark.parametrize("name", MODELS)
def test_a_summary_is_the_same_less_the_residuals_and_the_file_is_stable(name, path):
    def text(model):
        return re.sub(r"(?s)Call:.*?(?=Coefficients)", "", f"{r.summary(model)}\n{model}")

    model = through_file(FITS[name], path)
    assert text(model) == text(FITS[name])
    assert str(r.log_lik(model)) == str(r.log_lik(FITS[name]))
    for method in (r.tidy, r.coeftest, r.confint_default, r.bic):
        assert str(method(model)) == str(method(FITS[name]))
    written = path.read_bytes()
    r.write_model(pickle.loads(pickle.dumps(model)), path)
    assert path.read_bytes() == written
    assert len(written) < 5000


@pytest.mark.parametrize(
    "term",
    [
        *("cut(age, 3)", "cut(age, quantile(age), include.lowest = TRUE)", "cut(age, breaks)"),
        *("I(age - mean(age))", "log(scale(age) + 5)", "poly(age, years, degree = 2)"),
        *("as.numeric(zone)", "I(band > 1)", "factor(young, labels = c('no', 'yes'))"),
        *("relevel(zone, 'Nord')", "C(zone, contr.treatment, base = 2)", "I(fuel == 'diesel')"),
        *("I(zone %in% c('sud', 'Nord'))", "interaction(zone, fuel)", "since", "d$age"),
        *("as.numeric(since - as.Date('2020-01-01'))", "I(since > median(since))", "zone:age - 1"),
        *("ifelse(is.na(power), 0, power)", "pmin(age, limit)", "poly(age, 2, raw = TRUE)"),
        "bs(age, knots = c(30, 50))",
    ],
)
def test_each_row_scores_alone_as_it_was_fitted(term, path):
    def fit(d, breaks, limit):
        return r.glm(f"claims ~ {term}", "poisson", d)

    fitted = fit(POLICIES, np.array([-np.inf, 40, np.inf]), 60)
    model = through_file(fitted, path)
    for rows in (POLICIES.head(1), POLICIES.tail(7)):
        np.testing.assert_allclose(r.score(model, rows), r.fitted(fitted)[rows.index], rtol=1e-11)


def test_no_row_is_in_the_file(path):
    d = POLICIES.assign(
        holder=r.factor(POLICIES["holder"]), income=np.arange(80) * 1000 + 123456.789
    )[["claims", "age", "holder", "income", "years"]]
    outside = d["income"].to_numpy() % 7
    model = r.lm(
        "claims ~ . - holder + I(holder == 'x') + I(age %in% 1:2) + atan(income) + log(outside)",
        d,
        weights=np.array([1.987654] * 80),
        subset="holder != 'Confidential 7'",
    )
    r.write_model(model, path)
    text = path.read_text("utf-8")
    assert "Confidential" not in text
    written = np.array(re.findall(r"\d+\.\d+(?:e[-+]\d+)?", text), float)
    private = np.abs([*d["income"], *outside, 1.987654, *r.residuals(model), *r.fitted(model)])
    assert not np.isclose(written[:, None], private, rtol=1e-9, atol=0).any()


def test_a_callers_column_is_no_setting_even_where_rows_are_repeated(path):
    income, y = np.arange(9) + 1234.5, np.arange(9.0) % 4  # noqa: F841
    r.write_model(r.lm("y ~ log(income)", subset=np.arange(40) % 9 + 1), path)
    assert "1234.5" not in path.read_text("utf-8")


def test_an_offset_whose_code_gave_null_is_none(path):
    def fit(nothing):
        return r.glm("claims ~ age", "poisson", POLICIES, offset="nothing", weights="nothing")

    r.save_rds(model := fit(None), saved := path.with_suffix(".rds"))
    for one in (model, through_file(model, path), r.read_rds(saved)):
        np.testing.assert_allclose(r.score(one, POLICIES), r.fitted(model), rtol=1e-12)


def test_the_size_does_not_grow_with_the_rows(path):
    sizes = []
    for d in (POLICIES, POLICIES.iloc[np.arange(8000) % 80]):
        r.write_model(r.glm("claims ~ ns(age, 3) + atan(years) + zone", "poisson", d), path)
        sizes.append(path.stat().st_size)
    assert abs(sizes[1] - sizes[0]) < 100


def test_what_cannot_be_stored_is_refused_and_nothing_is_written(path):
    def log(x):
        return x

    refused = {
        "calls log\\(\\), your own": r.lm("cost ~ log(age)", POLICIES),
        "calls rank\\(\\)": r.lm("cost ~ rank(age)", POLICIES),
        "an offset that holds values": r.lm("cost ~ age", POLICIES, offset=POLICIES["years"]),
        "no method for a polr": r.polr("band ~ age", POLICIES),
    }
    for reason, model in refused.items():
        with pytest.raises(r.Unsupported, match=reason):
            r.write_model(model, path)
    assert not path.exists()


@pytest.mark.parametrize(
    ("field", "code"),
    [
        ("formula", "y ~ set.seed(1)"),
        ("formula", "y ~ (function() 1)()"),
        ("offset", "unlink('x')"),
    ],
)
def test_a_file_cannot_name_code(field, code):
    with pytest.raises(r.PyglmrError, match=f"the field '{field}' cannot be used"):
        read_signed(read_sample() | {field: code})


def test_a_file_cannot_name_any_function_as_its_family():
    with pytest.raises(r.PyglmrError, match=r"'family\.name' is 'unlink', and must be one of"):
        read_signed(read_sample() | {"family": {"name": "unlink", "link": "x"}})


def test_a_newer_file_and_other_files_are_refused():
    with pytest.raises(r.PyglmrError, match=r"'version' 2.*install a newer pyglmr"):
        read_signed(read_sample() | {"version": 2})
    with pytest.raises(r.PyglmrError, match="R saved it: use read_rds"):
        r.read_model(FIXTURES / "frequency.rds")
    with pytest.raises(r.PyglmrError, match="its field 'format' is not"):
        r.read_model(io.BytesIO(b"[1]"))


def test_an_edit_by_hand_is_named_and_another_layout_is_not_an_edit():
    whole = read_sample()
    text = json.dumps(whole, sort_keys=True).replace("1.0,", "1,")
    assert r.coef(r.read_model(io.BytesIO(text.encode()))).equals(r.coef(read_signed(whole)))
    whole["coefficients"]["power"] = 0.05
    with pytest.raises(r.PyglmrError, match=r"'coefficients' does not match.*override_coeff"):
        r.read_model(io.BytesIO(json.dumps(whole).encode()))


def test_damaged_bytes_are_refused_or_change_nothing():
    whole, generator = (SAMPLES / "frequency.json").read_bytes(), np.random.default_rng(0)
    expected = scores(r.read_model(io.BytesIO(whole)))
    for place in generator.integers(len(whole) - 3, size=300):
        with pytest.raises(r.PyglmrError, match="is not a model file"):
            r.read_model(io.BytesIO(whole[:place]))
        damaged = whole[:place] + bytes([generator.choice(list(b'019-.e",:]} a\xff'))])
        try:
            model = r.read_model(io.BytesIO(damaged + whole[place + 1 :]))
        except r.PyglmrError:
            continue
        assert scores(model).equals(expected)


def list_places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    return [place for key in keys for place in [(value, key), *list_places(value[key])]]


@pytest.mark.parametrize("name", ["frequency", "severity", "counts", "linear", "centred"])
def test_a_field_of_the_wrong_form_is_named_and_never_crashes(name):
    sample, generator, refused = read_sample(name), np.random.default_rng(0), 0
    del sample["checksums"]
    wrong = [None, True, -1, 0, 2.5, 1e308, "", "x", "Inf", [], [1], ["a", "a"], {}, {"type": "x"}]
    for _ in range(120):
        places = list_places(whole := copy.deepcopy(sample))
        holder, key = places[generator.integers(len(places))]
        holder[key] = wrong[generator.integers(len(wrong))]
        try:
            model = read_signed(whole)
        except r.PyglmrError as error:
            refused += 1
            assert "field '" in str(error)
            continue
        try:
            with warnings.catch_warnings(action="ignore"):
                repr(model), scores(model, POLICIES.head(3)), repr(r.summary(model))
        except (r.PyglmrError, r.Unsupported):
            pass
    assert refused > 60


def test_an_override_gives_a_new_model_that_says_so(path):
    fitted = r.glm("claims ~ age + zone", "poisson", POLICIES)
    before = r.coef(fitted)
    first = r.override_coefficients(fitted, {"age": 0.5}, "A first try")
    model = through_file(r.override_coefficients(first, {"age": 0.01}, "Agreed in May"), path)
    assert r.coef(fitted).equals(before)
    expected = r.fitted(fitted) * np.exp((0.01 - before["age"]) * POLICIES["age"])
    np.testing.assert_allclose(r.score(model, POLICIES), expected, rtol=1e-12)
    assert repr(model).endswith(f"age, fitted as {before['age']:.4g}: Agreed in May")
    assert json.loads(path.read_text("utf-8"))["overridden"]["age"]["fitted"] == before["age"]
    for method in (r.summary, r.vcov, r.aic, r.deviance, r.residuals, scores):
        with pytest.raises(r.PyglmrError, match="were overridden"):
            method(model)


@pytest.mark.parametrize(
    ("values", "reason", "error"),
    [
        ({"agee": 1}, "x", "no coefficient 'agee'; did you mean 'age'"),
        ({"I(2 * age)": 1}, "x", "is aliased"),
        ({"age": np.nan}, "x", "must be a finite number"),
        ({"age": 1}, " ", "'reason' must"),
        ({}, "x", "at least one"),
    ],
)
def test_a_bad_override_is_refused(values, reason, error):
    with pytest.raises(r.PyglmrError, match=error):
        r.override_coefficients(FITS["linear"], values, reason)
