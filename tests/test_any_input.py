"""The library as a Python user calls it: with any container, and with the wrong thing."""

import contextlib
import datetime
import re
import subprocess
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyglmr as r
from pyglmr.core.catalogue import all_mirrors
from pyglmr.core.result import Result
from pyglmr.core.values import is_atomic, is_frame, unpack

COLUMNS = {
    "x": [1.5, 0.25, 3.0, 2.5, 0.75, 4.0, 1.25, 3.5, 2.0, 5.0, 0.5, 2.75],
    "k": [2.0, 1.0, 4.0, 2.0, 1.0, 6.0, 3.0, 3.0, 1.0, 7.0, 2.0, 5.0],
    "p": [0.3, 0.1, 0.6, 0.55, 0.2, 0.9, 0.35, 0.7, 0.4, 0.8, 0.15, 0.65],
    "b": [0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0],
    "g": list("abcabcaabbcc"),
    "t": [True, False, True, True, False, False, True, False, True, True, False, True],
}
INDEX = pd.Index([107, 3, 55, 0, 12, 9, 1, 80, 41, 2, 66, 20])
ARROW = {float: "double[pyarrow]", str: "string[pyarrow]", bool: "bool[pyarrow]"}
NULLABLE = {float: "Float64", str: "string", bool: "boolean"}
CONTAINERS = {
    "list": list,
    "numpy": np.array,
    "pandas": lambda items: pd.Series(items, INDEX, name="v"),
    "nullable": lambda items: pd.Series(items, INDEX, NULLABLE[type(items[0])], "v"),
    "arrow": lambda items: pd.Series(items, INDEX, ARROW[type(items[0])], "v"),
    "polars": lambda items: pl.Series("v", items),
}
WRONG = {
    "empty": np.zeros(0),
    "missing": pd.array([None] * len(INDEX), "Float64"),
    "text": np.array(list("uvwuvwuvwuvw"), object),
    "frame": pd.DataFrame({"u": COLUMNS["x"], "v": COLUMNS["g"]}),
    "none": None,
}
WRONG_FRAMES = {
    "empty": lambda d: d.iloc[:0],
    "missing": lambda d: d.assign(x=np.nan, k=np.nan, b=np.nan, g=None),
    "text": lambda d: d.astype(str).assign(t=d["t"]),
    "vector": lambda d: d["x"],
    "none": lambda _: None,
}
# The same in R: for a vector, then for a frame.
WRONG_IN_R = (
    {
        "empty": "numeric()",
        "missing": "rep(NA_real_, 12)",
        "text": "rep(c('u', 'v', 'w'), 4)",
        "frame": "data.frame(u = d$x, v = d$g)",
        "none": "NULL",
    },
    {
        "empty": "d[0, ]",
        "missing": "transform(d, x = NA_real_, k = NA_real_, b = NA_real_, g = NA)",
        "text": "transform(data.frame(lapply(d, as.character)), t = d$t)",
        "vector": "d$x",
        "none": "NULL",
    },
)
R_COLUMNS = ", ".join(f"{name} = c({str(items)[1:-1]})" for name, items in COLUMNS.items())
R_INPUTS = f"""
True <- TRUE; False <- FALSE
d <- data.frame({R_COLUMNS})
list2env(d, globalenv())
log <- file("refused", "w")
attempt <- function(code) {{
  result <- try(suppressWarnings(eval(substitute(code), list2env(d))), silent = TRUE)
  cat(inherits(result, "try-error"), "", file = log)
  flush(log)
}}
"""

# Functions by their arguments. `d` is the frame of all the columns, and `m` a fit to it.
ROW_BY_ROW = {
    "x": """exp log sqrt abs round signif floor ceiling trunc sign log1p log2 log10 expm1 gamma
        lgamma sin cos tan tanh atan cumsum cumprod cummax cummin rank is_na is_finite is_nan
        is_infinite as_numeric as_integer as_character as_logical pnorm dnorm plogis dlogis pexp
        format format_c pretty_num zapsmall jitter duplicated ave lag""",
    "p": "qnorm qlogis qexp acos asin atanh",
    "g": "factor as_factor ordered as_ordered nchar nzchar toupper tolower trimws",
    "t": "not_",
    "x, k": """add subtract multiply divide pow mod floor_divide equal not_equal less greater
        less_equal greater_equal pmin pmax is_in match coalesce pchisq pt pgamma""",
    "t, b": "and_ or_ xor",
    "k, x": "dpois ppois",
    "p, k": "qchisq qt qpois",
    "x, 3": "cut ntile",
    "g, x": "paste paste0",
    "t, x, k": "ifelse if_else",
    "g, 'a'": "starts_with ends_with",
    "'a', g": "grepl",
    "'a', 'z', g": "sub gsub",
    "g, 1, 1": "substr substring",
    "'%.1f', x": "sprintf",
    "r.factor(g), 'b'": "relevel",
    "x, 1, 3": "between",
    "m, d": "predict",
    "m": "fitted residuals rstandard rstudent hatvalues cooks_distance dffits",
}
OTHERS = {
    "x": """c sum prod mean median min max range var sd mad iqr quantile fivenum summary str length
        sort order rev unique head tail which_min which_max diff scale t matrix as_matrix as_vector
        data_frame as_data_frame tibble cbind rbind unlist names nrow ncol dim NROW class_ na_omit
        complete_cases any_na seq_along as_list show cat density lowess t_test wilcox_test
        shapiro_test poly ns bs pretty prop_table crossprod diag sample boxplot_stats
        to_string n_distinct desc format_pval weighted_mean unname is_numeric""",
    "g": "table levels nlevels make_names make_unique sample_split interaction",
    "k": "tabulate factorial create_data_partition",
    "t": "which any all",
    "x, k": """cor cov cor_test t_test wilcox_test outer matmul setdiff union intersect append
        expand_grid rep weighted_mean all_equal identical at cbind choose""",
    "g, b": "table chisq_test ftable",
    "t, b": "fisher_test mcnemar_test",
    "x, g": "split set_names",
    "g, x": "reorder",
    "x, g, r.mean": "tapply",
    "x, r.sqrt": "sapply lapply",
    "x, [1, 2]": "find_interval",
    "x, 2": "item rep_len combn",
    "x, 2, value=k": "set_at",
    "x, t": "at subset",
    "12, x": "rnorm rpois rexp rgamma",
    "12, k, p": "rbinom",
    "b, p": "roc auc hoslem_test logitgof",
    "p, b": "prediction",
    "r.prediction(p, b), 'auc'": "performance",
    "r.factor(b), r.factor(r.as_numeric(t))": "confusion_matrix sensitivity specificity",
    "r.data_frame(id=k, seen=b, score=p)": "cmx presence_absence_accuracy optimal_thresholds auc",
    "d": """summary str head tail nrow ncol dim names colnames na_omit complete_cases
        is_na unique duplicated as_matrix data_matrix t as_tibble glimpse droplevels show
        distinct drop_na as_list unlist""",
    "d, d": "rbind cbind merge bind_rows left_join",
    "d, 'g'": "field select group_by count arrange pull",
    "d, t": "subset filter rows",
    "d, [1, 2]": "drop_rows drop_columns columns slice",
    "d, g": "split",
    "d, r.class_": "sapply",
    "d, z=x": "mutate transform",
    "r.select(d, 'x', 'k')": "cor var scale col_means col_sums row_means row_sums",
    "r.select(d, 'x', 'k'), 1, r.sum": "apply",
    "'x ~ g', d, r.mean": "aggregate",
    "'~ g + b', d": "xtabs model_frame model_matrix",
    "'k ~ x + g + t', data=d": "glm lm glm_nb",
    "'b ~ 1', 'binomial', d, weights=k, offset=p": "glm",
    "'b ~ x', 'binomial', d, subset=t": "glm",
    "d, m, K=3": "cv_glm",
    "m": "summary anova drop1 confint_default coef vcov aic tidy glance vif p_r2 step",
}
ON_OTHER_THINGS = """predict fitted residuals coef vcov confint anova drop1 step aic log_lik
    nobs vif update rstandard hatvalues cooks_distance lrtest odds_ratios tidy coords ci_auc
    deviance cov2cor contr_sum contr_poly theta_ml make_link negative_binomial case_when"""


def calls(table):
    return [f"r.{name}({given})" for given, names in table.items() for name in names.split()]


def inputs(call, container):
    values = {name: CONTAINERS[container](items) for name, items in COLUMNS.items()}
    values["d"] = (pl if container == "polars" else pd).DataFrame(values)
    return {name: values[name] for name in used(call)}


def used(call):
    code = re.sub(r"'.*?'|r\.\w+", "", call)
    return sorted({name.replace("m", "d") for name in re.findall(r"\b[xkpbgtdm]\b", code)})


def run(call, values):
    """Any warning that is not pyglmr's own is an error."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for category in (r.RWarning, r.DepartureWarning):
            warnings.simplefilter("ignore", category)
        r.set_seed(1)
        fit = re.search(r"\bm\b", call) and r.glm("b ~ x + k", "binomial", values["d"])
        result = eval(call, {"r": r, "m": fit, **values})
        r.show(result)
        return result


def items_of(value):
    """What a value holds, without the labels that depend on the container."""
    if isinstance(value, Result):
        return [items_of(value.field(name)) for name in value.r_fields if "name" not in name]
    if is_frame(value):
        return items_of(r.as_list(value))
    if is_atomic(value):
        vector = unpack(value)
        return (
            vector.kind,
            vector.dim,
            r.as_character(vector).tolist() if len(vector) > 1 else [*vector.data],
        )
    return [*map(items_of, value)] if isinstance(value, list) else type(value)


@pytest.mark.parametrize("call", calls(ROW_BY_ROW) + calls(OTHERS))
def test_every_container_gives_one_result_and_is_left_alone(call):
    expected = repr(items_of(run(call, inputs(call, "numpy"))))
    for container in CONTAINERS:
        values = inputs(call, container)
        result = run(call, values)
        assert repr(items_of(result)) == expected, container
        assert repr(values) == repr(inputs(call, container)), container
        if container in ("pandas", "nullable", "arrow") and call in calls(ROW_BY_ROW):
            assert result.index.equals(INDEX), container


@pytest.mark.parametrize("call", ["r.not_(t)", "r.sum(x)", "r.factor(g)", "r.summary(d)"])
def test_every_container_that_holds_missing_values_gives_one_result(call):
    results = set()
    for container in ("nullable", "arrow", "polars"):
        values = {
            name: CONTAINERS[container]([*items[1:], None]) for name, items in COLUMNS.items()
        }
        values["d"] = (pl if container == "polars" else pd).DataFrame(values)
        results.add(repr(items_of(run(call, values))))
    assert len(results) == 1


def test_a_categorical_of_polars_is_a_factor():
    towns = ["Sud", None, "Évry", "est"]
    assert r.identical(r.c(pl.Series(towns, dtype=pl.Categorical)), r.factor(towns))


def with_multi_index(value):
    rows = pd.MultiIndex.from_product([[1, 2, 3], list("abcd")])
    return (pd.DataFrame if is_frame(value) else pd.Series)(value).set_axis(rows)


def with_decimals(value):
    if is_frame(value):
        return value.apply(with_decimals)
    if value.dtype != float:
        return value
    return pd.Series(value, name="v").map(lambda number: Decimal(str(number)))


def in_polars(value):
    decimals = pl.selectors.float().cast(pl.Decimal(10, 2))
    if is_frame(value):
        return pl.LazyFrame(value.to_dict("list")).with_columns(decimals)
    return pl.DataFrame({"v": value.tolist()}).with_columns(decimals)["v"]


@pytest.mark.parametrize("call", calls(ROW_BY_ROW) + calls(OTHERS))
def test_a_multi_index_decimals_and_a_lazy_frame_change_nothing(call):
    values = inputs(call, "pandas")
    expected = repr(items_of(run(call, values)))
    for change in (with_multi_index, with_decimals, in_polars):
        result = run(call, {name: change(value) for name, value in values.items()})
        assert repr(items_of(result)) == expected, change.__name__


DAYS = [datetime.timedelta(days) for days in COLUMNS["x"]]
DURATIONS = {
    "list": DAYS,
    "numpy": np.array(DAYS, "m8[s]"),
    "pandas": pd.Series(DAYS, name="v"),
    "arrow": pd.Series(DAYS, name="v", dtype="duration[us][pyarrow]"),
    "polars": pl.Series("v", DAYS),
}


@pytest.mark.parametrize("call", [call for call in calls(ROW_BY_ROW | OTHERS) if "x" in used(call)])
def test_a_timedelta_is_a_difference_in_days(call):
    values = inputs(call, "numpy")

    def outcome(durations):
        try:
            return repr(items_of(run(call, values | {"x": durations})))
        except (r.PyglmrError, r.Unsupported) as error:
            return type(error)

    expected = outcome(r.as_difftime(values["x"], units="days"))
    assert {name: outcome(held) for name, held in DURATIONS.items()} == dict.fromkeys(
        DURATIONS, expected
    )


@pytest.mark.parametrize("call", [call for call in calls(OTHERS) if "d" in used(call)])
def test_a_frame_may_hold_durations(call):
    d = pd.DataFrame(COLUMNS)
    for durations in (DAYS, r.as_difftime(d["x"], units="weeks")):
        run(call, inputs(call, "numpy") | {"d": d.assign(wait=durations)})


@pytest.mark.parametrize("name", ON_OTHER_THINGS.split())
def test_a_vector_in_place_of_something_else_gives_a_result_or_an_error_of_ours(name):
    for wrong in WRONG.values():
        with contextlib.suppress(r.PyglmrError, r.Unsupported):
            run(f"r.{name}(wrong)", {"wrong": wrong})


def spoiled(call):
    """The call's inputs with one of them wrong, and the R code that makes that one."""
    values = inputs(call, "numpy")
    for name in values:
        for kind, wrong in (WRONG_FRAMES if name == "d" else WRONG).items():
            made = WRONG_IN_R[name == "d"][kind]
            yield values | {name: wrong(values["d"]) if name == "d" else wrong}, f"{name} <- {made}"


def is_refused(call, values):
    try:
        run(call, values)
    except (r.PyglmrError, r.Unsupported):
        return True
    return False


@pytest.mark.parametrize("call", calls(ROW_BY_ROW) + calls(OTHERS))
def test_wrong_input_raises_no_foreign_error(call):
    assert not is_refused(call, inputs(call, "numpy"))
    for values, _ in spoiled(call):
        is_refused(call, values)


def in_r(call):
    """The call in R's syntax, or None if it needs a function that R spells as an operator."""
    dir(r)  # loads the whole catalogue
    names = {mirror.function: mirror for mirror in reversed(all_mirrors())}
    mirrors = {name: names.get(getattr(r, name)) for name in re.findall(r"r\.(\w+)", call)}
    if not all(mirrors.values()):
        return None
    code = re.sub(r"\[(.*?)\]", r"c(\1)", re.sub(r"'([^']*~[^']*)'", r"\1", call))
    return re.sub(r"r\.(\w+)", lambda m: "{0.package}::`{0.name}`".format(mirrors[m[1]]), code)


def refusals_in_r(trials, folder):
    """Whether R stops on each pair of a change to the inputs and a call."""
    script = [R_INPUTS]
    for change, code in trials:
        fit = "m <- glm(b ~ x + k, binomial, d);" if re.search(r"\bm\b", code) else ""
        script.append(f"attempt({{ {change}; {fit} {code} }})")
    (folder / "trials.R").write_text("\n".join(script))
    subprocess.run(["Rscript", "trials.R"], cwd=folder, check=True, capture_output=True)
    return [line == "TRUE" for line in (folder / "refused").read_text().split()]


@pytest.mark.live
def test_input_that_r_refuses_is_refused(tmp_path):
    written = {call: code for call in calls(ROW_BY_ROW) + calls(OTHERS) if (code := in_r(call))}
    fails = refusals_in_r([("NULL", code) for code in written.values()], tmp_path)
    sound = [call for call, failed in zip(written, fails, strict=True) if not failed]
    assert len(sound) > 0.9 * len(calls(ROW_BY_ROW) + calls(OTHERS))
    trials = [(call, values, change) for call in sound for values, change in spoiled(call)]
    refused = refusals_in_r([(change, written[call]) for call, _, change in trials], tmp_path)
    accepted = [
        f"{call} after {change}"
        for (call, values, change), is_wrong in zip(trials, refused, strict=True)
        if is_wrong and not is_refused(call, values)
    ]
    assert not accepted, "\n".join(accepted)
