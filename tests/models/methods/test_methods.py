"""What parity cases cannot show: refusals, departures, and agreement with the definitions."""

import pickle

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.core.values import unpack

CARS = r.data("mtcars")
QUINE = r.data("quine")


@pytest.fixture(scope="module")
def m():
    return r.glm("carb ~ wt + hp", "poisson", CARS)


def floats(value):
    return unpack(value).floats()


REFUSALS = {
    "hatvalues needs a fitted model, not DataFrame": lambda m: r.hatvalues(CARS),
    "anova needs a fitted model, not str": lambda m: r.anova(m, "Chisq"),
    "no term 'wtt'; did you mean 'wt'": lambda m: r.drop1(m, ["wtt"]),
    "should be one of .* not 'Wald'": lambda m: r.drop1(m, test="Wald"),
    'argument "scope" is missing': r.add1,
    "the scope leaves out wt, hp": lambda m: r.add1(m, "~ qsec"),
    "they have 32, 31 rows": lambda m: r.anova(m, r.update(m, data=CARS.iloc[1:])),
    "no coefficient 'HP'; did you mean 'hp'": lambda m: r.confint(m, "HP"),
    "no coefficient 0; they are numbered from 1 to 3": lambda m: r.confint_default(m, 0),
    "between 0 and 1, as 0.95 does: got 95": lambda m: r.confint(m, level=95),
    "no residual variation": lambda m: r.confint(r.glm("mpg ~ wt", data=CARS.iloc[:2])),
    "'Terms': no coefficient 4": lambda m: r.wald_test(r.vcov(m), r.coef(m), 4),
    "'Sigma' must be 3 by 3": lambda m: r.wald_test(np.eye(2), r.coef(m), 1),
    "'L' has 2 columns, and 'b' 3": lambda m: r.wald_test(r.vcov(m), r.coef(m), L=[[1, 0]]),
    "follows from others": lambda m: r.wald_test(r.vcov(m), r.coef(m), [2, 2]),
    "no term qsec to drop": lambda m: r.lrtest(m, "qsec"),
    "only for the logit and log links": lambda m: r.odds_ratios(r.lm("mpg ~ wt", CARS)),
    "the data have 31 rows and the model 32": lambda m: r.augment(m, CARS.iloc[1:]),
    "not well formed": lambda m: r.linear_hypothesis(m, "weight = 2"),
    "must give an intercept and a slope": lambda m: r.dose_p(m, cf=[1]),
    "needs a Gamma model": r.gamma_shape,
    "'nsim' must be at least 1": lambda m: r.simulate(m, 0),
    "the same number of rows": lambda m: r.glm_fit([1, 2, 3], [1, 2]),
    "have lengths 3, 2 and 3": lambda m: r.theta_ml([1, 2, 3], [1, 2]),
    "is -1 in row Mazda RX4": lambda m: r.glm_nb("I(carb - 5) ~ wt", CARS),
    'not all objects are of class "negbin"': lambda m: r.anova(r.glm_nb("Days ~ Sex", QUINE), m),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_bad_input_names_its_cause(m, message):
    with pytest.raises(r.PyglmrError, match=message):
        REFUSALS[message](m)


@pytest.mark.parametrize("method", [r.step, r.Anova, r.lrtest, r.p_r2])
def test_firth_estimates_are_not_mixed_with_likelihood_refits(method):
    with pytest.raises(r.Unsupported, match="firth"):
        method(r.glm("am ~ wt + hp", "binomial", CARS, method="firth"))


def test_deletion_measures_of_a_linear_model_are_those_of_real_refits():
    fit = r.lm("mpg ~ wt + factor(cyl)", CARS, weights="gear")
    without = r.update(fit, data=CARS.drop("Fiat 128"))
    assert r.dfbeta(fit).loc["Fiat 128"].to_numpy() == pytest.approx(
        floats(r.coef(fit) - r.coef(without))
    )
    assert r.influence(fit).sigma["Fiat 128"] == pytest.approx(r.sigma(without))
    ratio = np.linalg.det(r.vcov(without)) / np.linalg.det(r.vcov(fit))
    assert r.covratio(fit)["Fiat 128"] == pytest.approx(ratio)


def test_rows_keep_their_order_with_zero_weights_and_missing_values():
    d = pd.DataFrame(
        {"x": [1, 2, 3, np.nan, 5, 6, 9], "y": [1, 3, 2, 4, 7, 5, 8.0]}, list("abcdefg")
    )
    fit = r.lm("y ~ x", d, weights=[1, 0, 1, 1, 1, 1, 1], na_action="exclude")
    with pytest.warns(r.DepartureWarning, match="influence-rows"):
        values = r.covratio(fit)
    assert list(values.index) == list("acdefg")
    assert floats(values.dropna()) == pytest.approx(r.covratio(r.lm("y ~ x", d.drop(["b", "d"]))))


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("carb ~ factor(am):factor(vs)", ["wt", "factor(vs)"]),
        ("carb ~ wt:factor(am) + factor(am) + wt", ["hp"]),
        ("carb ~ 0 + wt", ["factor(am)", "factor(vs)"]),
        ("carb ~ wt", ["factor(am)", "factor(am):factor(vs)"]),
    ],
)
def test_add1_compares_the_models_that_update_gives(formula, terms):
    fit = r.glm(formula, "poisson", CARS)
    fits = [fit, *(r.update(fit, f". ~ . + {term}") for term in terms)]
    with pytest.warns(r.DepartureWarning, match="added-terms"):
        table = r.add1(fit, terms)
    assert floats(table["Deviance"]) == pytest.approx([each.deviance for each in fits])
    assert floats(table["AIC"]) == pytest.approx([each.aic for each in fits])


@pytest.mark.parametrize("formula", ["carb ~ 0 + wt", "carb ~ wt + offset(log(gear))"])
def test_rao_s_statistic_is_the_score_in_the_metric_of_the_information(formula):
    small = r.glm(formula, "poisson", CARS, epsilon=1e-14)
    x, mu = r.model_matrix(r.update(small, ". ~ . + hp")).to_numpy(), floats(r.fitted(small))
    score = x.T @ (floats(CARS["carb"]) - mu)
    with pytest.warns(r.DepartureWarning, match="score-centring"):
        table = r.add1(small, ["hp"], test="Rao")
    assert table.loc["hp", "Rao score"] == pytest.approx(
        score @ np.linalg.solve(x.T * mu @ x, score)
    )


def test_refits_that_diverge_in_r_reach_their_optimum_and_say_so_once():
    d = r.data("infert")
    plain = r.glm("case ~ spontaneous + induced + age", "binomial", d)
    with pytest.warns(r.DepartureWarning):
        heavy = r.update(plain, weights=np.full(len(d), 100))
    with pytest.warns(r.DepartureWarning, match="divergence") as said:
        table = r.drop1(heavy)
    assert len(said) == 1
    assert floats(table["Deviance"]) == pytest.approx(100 * floats(r.drop1(plain)["Deviance"]))
    with r.options(strict_r=True), pytest.warns(r.RWarning):
        assert r.drop1(heavy)["Deviance"].max() > heavy.null_deviance


@pytest.mark.filterwarnings("ignore")
def test_intervals_for_separated_data_come_with_a_warning():
    fit = r.glm("y ~ x", "binomial", {"y": [0, 0, 0, 1, 1, 1], "x": [1, 2, 3, 4, 5, 6]})
    with pytest.warns(r.DepartureWarning, match="x are really infinite"):
        r.confint(fit)


def test_odds_ratios_are_the_exponentials_of_estimates_and_intervals():
    fit = r.glm("case ~ induced + I(2 * induced) + spontaneous", "binomial", r.data("infert"))
    for method, bounds in (("profile", r.confint), ("wald", r.confint_default)):
        table = r.odds_ratios(fit, 0.9, method=method)
        assert list(table.columns) == ["OR", "5 %", "95 %", "p"]
        expected = np.exp([*floats(r.coef(fit)), *floats(bounds(fit, level=0.9))])
        found = np.concatenate([floats(table[name]) for name in table.columns[:3]])
        assert found == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("formula", ["carb ~ wt", "gear ~ wt", "cyl ~ hp"])
def test_counts_with_no_overdispersion_end_at_the_poisson_fit_however_many_iterations(formula):
    with pytest.warns(r.RWarning, match="iteration limit reached"):
        fit = r.glm_nb(formula, CARS, maxit=100_000)
    limit = r.glm(formula, "poisson", CARS)
    assert fit.twologlik / 2 == pytest.approx(r.log_lik(limit), rel=1e-6)
    assert floats(r.coef(fit)) == pytest.approx(floats(r.coef(limit)), rel=1e-5)
    assert "Warning while fitting theta" in str(r.summary(fit))


def test_a_negative_binomial_model_pickles():
    fit = r.glm_nb("Days ~ Sex + Age", QUINE)
    assert str(r.summary(again := pickle.loads(pickle.dumps(fit)))) == str(r.summary(fit))
    assert again.dispersion == 1


ON_PARTITIONS = {
    "anova": lambda fit: r.anova(fit, test="Rao")["Rao"],
    "drop1": lambda fit: r.drop1(fit)["AIC"],
    "add1": lambda fit: r.add1(fit, "~ . + age")["AIC"],
    "confint": lambda fit: r.confint(fit, 2),
    "hatvalues": r.hatvalues,
    "cooks_distance": r.cooks_distance,
    "rstandard": r.rstandard,
    "dfbetas": r.dfbetas,
    "vif": r.vif,
}


@pytest.mark.parametrize("name", ON_PARTITIONS)
def test_a_dask_frame_gives_what_its_rows_give_in_memory(name):
    import dask.dataframe as dd

    d = r.data("infert")
    d.loc[5, "parity"] = pd.NA
    held, spread = (
        ON_PARTITIONS[name](r.glm("case ~ parity + education", "binomial", data, "induced"))
        for data in (d, dd.from_pandas(d, npartitions=2))
    )
    if name in ("hatvalues", "cooks_distance", "rstandard"):
        spread = spread.compute()
    assert floats(spread) == pytest.approx(floats(held), nan_ok=True)
    assert list(spread.index) == list(held.index)
