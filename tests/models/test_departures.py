"""Where R is wrong: the right answer by default, checked by statsmodels, and R's under strict_r.

R's side of each is compared line by line in fixtures/models/faults.R.
"""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats

import pyglmr as r

CARS = r.data("mtcars")
pytestmark = pytest.mark.filterwarnings("ignore::pyglmr.RWarning")


def departures(run):
    with warnings.catch_warnings(record=True, action="always") as said:
        value = run()
    return value, [w.message.departure for w in said if isinstance(w.message, r.DepartureWarning)]


def strictly(run):
    with r.options(strict_r=True):
        value, said = departures(run)
    assert not said
    return value


def second_opinion(model, family, **options):
    fit = sm.GLM(model.y.to_numpy(), model.x.to_numpy(), family, **options)
    return fit.fit(tol=1e-13, tol_criterion="params")


def test_a_diverging_fit_reaches_the_optimum():
    infert = r.data("infert")

    def fit():
        return r.glm("case ~ spontaneous", "binomial", infert, weights=np.full(248, 100))

    model, said = departures(fit)
    assert said == ["divergence"]
    expected = second_opinion(model, sm.families.Binomial(), freq_weights=np.full(248, 100))
    np.testing.assert_allclose(model.coefficients, expected.params, rtol=1e-8)
    in_r = strictly(fit)
    assert in_r.diverged
    assert in_r.deviance > in_r.null_deviance


def test_a_tiny_response_is_fitted_to_the_end_unless_a_control_is_given():
    def fit(**options):
        return r.glm("I(mpg * 1e-6) ~ wt", r.gaussian("log"), CARS, **options)

    model, said = departures(fit)
    assert said == ["early-stop"]
    expected = second_opinion(model, sm.families.Gaussian(sm.families.links.Log()))
    np.testing.assert_allclose(model.coefficients, expected.params, rtol=1e-5)
    assert strictly(fit).iter == 1
    controlled, said = departures(lambda: fit(control=r.glm_control()))
    assert (controlled.iter, said) == (1, [])


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ x + I(x^2)", "z ~ 1"])
def test_an_exact_fit_is_no_early_stop(formula):
    d = pd.DataFrame({"x": np.arange(9.0), "y": 0.1 + 0.3 * np.arange(9), "z": 0.0})
    assert departures(lambda: r.glm(formula, data=d))[1] == []


SEPARATED = pd.DataFrame(
    {"g": np.repeat(["a", "b", "c"], 12), "y": [0, 1] * 6 + [1, 1, 0] * 4 + [0] * 12}
).assign(x=np.sin(np.arange(36)))


@pytest.mark.parametrize(
    "family",
    ["binomial", r.binomial("probit"), r.binomial("cloglog"), "quasibinomial", "poisson"],
)
def test_separation_keeps_r_s_numbers_and_names_the_terms(family):
    with pytest.warns(r.DepartureWarning, match="estimates of gc are really infinite"):
        model = r.glm("y ~ g + x", family, SEPARATED)
    in_r = strictly(lambda: r.glm("y ~ g + x", family, SEPARATED))
    assert str(r.summary(model)) == str(r.summary(in_r))
    assert in_r.infinite == ["gc"]


@pytest.mark.parametrize("seed", range(40))
def test_separation_is_found_exactly_when_a_linear_program_finds_it(seed):
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(rng.normal(size=(24, 3)), columns=list("abc"))
    d["f"] = rng.choice(list("pqr"), 24)
    d["y"] = rng.random(24) < stats.logistic.cdf(2 * d["a"] - d["b"])
    model, _ = departures(lambda: r.glm("y ~ .", "binomial", d))
    margins = model.x.to_numpy() * np.where(d["y"], 1, -1)[:, None]
    best = optimize.linprog(-margins.sum(axis=0), -margins, np.zeros(24), bounds=(-1, 1))
    assert model.separated == (best.fun < -1e-7)


def test_firth_maximises_the_penalised_likelihood():
    model, said = departures(lambda: r.glm("y ~ g + x", "binomial", SEPARATED, method="firth"))
    x = model.x.to_numpy()
    plain = sm.Logit(SEPARATED["y"].to_numpy(), x)

    def penalised(beta):
        return -plain.loglike(beta) - np.linalg.slogdet(-plain.hessian(beta))[1] / 2

    expected = optimize.minimize(penalised, np.zeros(4), jac="3-point", tol=1e-9).x
    np.testing.assert_allclose(model.coefficients, expected, atol=1e-6)
    np.testing.assert_allclose(r.vcov(model), np.linalg.inv(-plain.hessian(expected)), rtol=1e-5)
    assert model.converged
    assert not said


def test_dollar_columns_are_read_from_new_data():
    d = CARS[["mpg", "wt"]]
    new = pd.DataFrame({"wt": [1.0, 5.0]})
    for model in (r.glm("d$mpg ~ d$wt"), r.glm("d$mpg ~ d$wt", data=d)):
        predicted, said = departures(lambda model=model: r.predict(model, new))
        assert said == ["dollar-columns"]
        expected = second_opinion(model, sm.families.Gaussian()).predict([[1, 1], [1, 5]])
        np.testing.assert_allclose(predicted, expected)
        assert len(strictly(lambda model=model: r.predict(model, new))) == 32


@pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning")
def test_rows_that_do_not_line_up_are_refused():
    d = CARS[["mpg", "wt", "hp"]]
    with pytest.raises(r.PyglmrError, match=r"'d\$mpg' has the data's rows in another order"):
        r.glm("d$mpg ~ .", data=d.sort_values("hp"))
    with pytest.raises(r.PyglmrError, match=r"'\(weights\)' has the data's rows in another order"):
        r.glm("mpg ~ wt", data=d, weights=d["hp"].sort_values())
    model = r.glm("mpg ~ wt", data=d, offset=np.log(d["hp"]))
    with pytest.raises(r.PyglmrError, match="offset holds values for the training rows"):
        r.predict(model, d.assign(hp=1))
    np.testing.assert_allclose(r.predict(model, d), r.fitted(model))


@pytest.mark.parametrize("term", ["I(hp - mean(hp))", "I(hp / max(hp))", "I(scale(hp)^2)"])
def test_a_summary_inside_a_term_keeps_its_training_value(term):
    model = r.glm(f"vs ~ {term}", "binomial", CARS)
    predicted, said = departures(lambda: r.predict(model, CARS.head(3)))
    assert said == ["training-constants"]
    np.testing.assert_allclose(predicted, model.linear_predictors.head(3))
    assert not np.allclose(strictly(lambda: r.predict(model, CARS.head(3))), predicted)
    assert departures(lambda: r.predict(model, CARS))[1] == []


def test_rows_of_weight_zero_leave_the_criteria():
    weights = np.r_[0, 0, np.ones(30)]
    model, said = departures(lambda: r.glm("mpg ~ wt", data=CARS, weights=weights))
    expected = sm.OLS(CARS["mpg"][2:], sm.add_constant(CARS["wt"][2:])).fit()
    assert said == ["weighted-likelihood"]
    assert r.log_lik(model) == pytest.approx(expected.llf)
    assert departures(lambda: r.bic(model)) == (
        pytest.approx(-2 * expected.llf + 3 * np.log(30)),
        ["weighted-likelihood"],
    )
    assert strictly(lambda: r.glm("mpg ~ wt", data=CARS, weights=weights)).aic == np.inf


def test_fractional_binomial_weights_are_not_rounded():
    weights = np.full(32, 0.4)
    model, said = departures(lambda: r.glm("am ~ wt", "binomial", CARS, weights))
    assert said == ["weighted-likelihood"]
    expected = second_opinion(model, sm.families.Binomial(), freq_weights=weights)
    assert r.log_lik(model) == pytest.approx(expected.llf)
    assert r.log_lik(strictly(lambda: r.glm("am ~ wt", "binomial", CARS, weights))) == 0


@pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning")
@pytest.mark.parametrize(("stray", "mark"), [("n/a", "."), ("3,5", "."), ("0,5", ",")])
def test_numbers_with_a_stray_word_do_not_become_a_factor(stray, mark):
    d = CARS.assign(wt=[stray, *(str(x).replace(".", mark) for x in CARS["wt"][1:])])
    with pytest.raises(r.PyglmrError, match=f"'wt' holds numbers, but '{stray}' makes it text"):
        r.glm("mpg ~ wt", data=d)
    levels = d["wt"].nunique()
    assert r.glm("mpg ~ factor(wt)", data=d).rank == levels
    assert strictly(lambda: r.glm("mpg ~ wt", data=d)).rank == levels


@pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning")
@pytest.mark.parametrize(
    ("odd", "refused"), [("2A", False), ("08 ", False), ("3O", True), ("nd", True)]
)
def test_department_codes_are_no_stray_text(odd, refused):
    d = pd.DataFrame({"dep": [odd, *map(str, range(11, 30))] * 2, "n": range(40)})
    if refused:
        with pytest.raises(r.PyglmrError, match="makes it text"):
            r.glm("n ~ dep", "poisson", d)
    else:
        assert len(r.coef(r.glm("n ~ dep", "poisson", d))) == 20


@pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning")
@pytest.mark.parametrize("right", ["wt | cyl", "wt + hp | cyl", "wt + (1 | cyl)", "(wt || cyl)"])
def test_a_bar_is_no_fixed_or_random_effect(right):
    with pytest.raises(r.PyglmrError, match="the bar is a logical or"):
        r.glm(f"carb ~ {right}", "poisson", CARS)
    assert r.glm("carb ~ (wt > 3 | cyl == 4)", "poisson", CARS).rank == 2


def test_the_null_deviance_with_a_large_offset():
    k, n = np.arange(50, 0, -1), np.array([0] * 43 + [1, 1, 3, 5, 9, 20, 38])

    def fit():
        return r.glm("n ~ k + I(k^2) + offset(lchoose(50, k))", "poisson", {"n": n, "k": k})

    model, said = departures(fit)
    means = np.exp(model.offset) * n.sum() / np.exp(model.offset).sum()
    assert model.null_deviance == pytest.approx(2 * special.xlogy(n, n / means).sum())
    assert said == ["early-stop"]
    with pytest.warns(r.RWarning) as warned, r.options(strict_r=True):
        fit()
    assert "null deviance did not converge" in str(warned[-1].message)
