"""What a Python user tries first: methods, statsmodels' names, own functions, and a notebook."""

import pickle
import re
from html import unescape

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from nbclient import NotebookClient
from scipy.special import expit

import pyglmr as r
from pyglmr.stats.model.hints import HINTS

CARS = r.data("mtcars")
FIT = r.glm("am ~ wt", "binomial", CARS)
LINE = r.lm("mpg ~ wt + hp", CARS)
ORDERED = r.polr("factor(gear) ~ wt", CARS, Hess=True)


@pytest.mark.parametrize("model", [FIT, LINE, ORDERED])
def test_the_methods_are_the_functions(model):
    assert r.identical(model.predict(CARS), r.predict(model, CARS))
    assert repr(model.summary()) == repr(r.summary(model))


def test_the_methods_take_the_functions_options():
    assert FIT.predict(type="response").equals(r.fitted(FIT))
    assert FIT.summary(dispersion=2).dispersion == 2
    assert r.set_field(LINE, "coefficients", [1, 0, 0]).predict(CARS).eq(1).all()


def test_a_method_is_not_one_of_rs_fields():
    with pytest.raises(r.Unsupported, match="no field 'summary'"):
        r.field(FIT, "summary")
    noted = r.set_field(FIT, "summary", "a note")
    assert r.field(noted, "summary") == "a note"
    assert repr(r.summary(noted)) == repr(r.summary(FIT))


SAME_AS_STATSMODELS = """params bse tvalues pvalues conf_int cov_params fittedvalues mu llf nobs
    resid_response resid_deviance resid_pearson resid_working pearson_chi2 bic_llf df_resid
    df_model scale"""


@pytest.mark.parametrize("name", SAME_AS_STATSMODELS.split())
def test_a_hint_gives_statsmodels_value(name):
    theirs = getattr(smf.glm("am ~ wt", CARS, family=sm.families.Binomial()).fit(), name)
    with pytest.raises(AttributeError) as caught:
        getattr(FIT, name)
    code = re.search(r"write (.*?)(?: for |$)", str(caught.value))[1]
    ours = eval(code, {"r": r, "m": FIT})
    np.testing.assert_allclose(ours, theirs() if callable(theirs) else theirs, rtol=1e-3)


def test_every_hint_names_real_functions_and_hides_no_field():
    assert [name for name in HINTS if hasattr(FIT, name) or hasattr(LINE, name)] == []
    functions = re.findall(r"\br\.(\w+)", " ".join(HINTS.values()))
    assert [name for name in functions if not hasattr(r, name)] == []
    with pytest.raises(AttributeError, match="no attribute 'nonsense'"):
        _ = FIT.nonsense


def test_a_function_passed_with_the_formula_serves_the_model_for_life():
    passed = {"squash": lambda x: expit(x), "centre": 3}
    m = r.lm(r.as_formula("mpg ~ squash(wt - centre) + hp + qsec", env=passed), CARS)
    passed["centre"] = 0
    plain = r.lm("mpg ~ z + hp + qsec", CARS.assign(z=expit(CARS["wt"] - 3)))
    np.testing.assert_allclose(m.predict(CARS[:3]), r.fitted(plain)[:3])
    assert r.deviance(r.step(m, trace=0)) == pytest.approx(r.deviance(r.step(plain, trace=0)))
    wider = r.update(m, r.as_formula(". ~ . + twice(drat)", env={"twice": lambda x: 2 * x}))
    assert r.deviance(wider) == pytest.approx(r.deviance(r.update(plain, ". ~ . + drat")))


def test_an_imported_function_must_be_passed():
    from statistics import median as middle

    with pytest.raises(r.Unsupported, match=r'env=\{"middle"'):
        r.lm("mpg ~ I(wt > middle(wt))", CARS)
    m = r.lm(r.as_formula("mpg ~ I(wt > middle(wt))", env={"middle": middle}), CARS)
    assert pickle.loads(pickle.dumps(m)).predict(CARS).equals(m.predict(CARS))


def words(text):
    return sorted(text.replace("---", " ").split())


@pytest.mark.parametrize(
    "value",
    [
        *(FIT, LINE, ORDERED, r.summary(FIT), r.summary(LINE, correlation=True)),
        *(r.summary(ORDERED), r.anova(FIT), r.drop1(LINE, test="F"), r.coeftest(FIT)),
        r.summary(r.aov("mpg ~ factor(cyl)", CARS)),
        r.glm("mpg ~ .", data=CARS),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_page_has_the_words_and_digits_of_the_text(value):
    page = value._repr_html_()
    assert "<table" in page
    assert words(unescape(re.sub("<[^>]*>", " ", page))) == words(repr(value))


NOTEBOOK = """\
import pyglmr as r
cars = r.data("mtcars")
cars["<i>g</i>"] = cars["am"].map({0: "!", 1: "<script>alert(1)</script> {{< env HOME >}} $a$"})
m = r.glm("mpg ~ wt + `<i>g</i>`", data=cars)

m

m.summary()

r.anova(m)

r.tidy(m)

r.binomial()

m.params"""


def test_a_real_kernel_shows_html_in_which_the_users_text_is_text():
    cells = [nbformat.v4.new_code_cell(code) for code in NOTEBOOK.split("\n\n")]
    NotebookClient(nbformat.v4.new_notebook(cells=cells), allow_errors=True).execute()
    setup, *tables, family, hint = (cell.outputs for cell in cells)
    assert setup == []
    for (output,) in tables:
        page = output.data["text/html"]
        assert "<table" in page
        assert "&lt;i&gt;g&lt;/i&gt;" in page
        assert output.data["text/plain"].strip("\n") in output.data["text/markdown"]
        assert not re.search(r"<script|<i>|\{\{|[`$]", page)
    assert "data = cars" in tables[0][0].data["text/plain"]
    assert list(family[0].data) == ["text/plain"]
    assert "write r.coef(m)" in hint[0].evalue
