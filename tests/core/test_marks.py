"""pandas copies `attrs` to all that it derives, so a mark must never outlive what it describes."""

import numpy as np
import pandas as pd
import pytest
from pandas.errors import IndexingError

import pyglmr as r
from pyglmr.core.values import is_frame

CARS = r.data("mtcars")
FIT = r.glm("vs ~ wt + drat", "binomial", CARS)
MARKED = {
    "coefficients": lambda: r.summary(FIT).coefficients,
    "anova": lambda: r.anova(FIT, test="Chisq"),
    "odds ratios": lambda: r.odds_ratios(FIT),
    "coeftest": lambda: r.coeftest(FIT),
    "design": lambda: r.model_matrix(FIT),
    "scaled": lambda: r.scale(CARS[["wt", "hp"]]),
    "counts": lambda: r.table(cyl=CARS["cyl"]),
    "two-way": lambda: r.table(cyl=CARS["cyl"], gear=CARS["gear"]),
    "three-way": lambda: r.table(cyl=CARS["cyl"], am=CARS["am"], vs=CARS["vs"]),
    "flat": lambda: r.ftable(am=CARS["am"], vs=CARS["vs"]),
    "summary": lambda: r.summary(CARS["wt"]),
    "tibble": lambda: r.group_by(r.as_tibble(CARS[["cyl", "wt", "hp"]]), "cyl"),
}
OPERATIONS = """reset_index() T sum() stack() unstack() describe() to_frame() iloc[::-1] iloc[1:]
    iloc[0] iloc[:,1:] iloc[:,0] sort_values() sort_index(ascending=False) swaplevel() melt()
    assign(note="a") astype(str) gt(1) mul(2) mean(axis=1) set_index("wt") cumsum()"""


def derived_values(name):
    for operation in OPERATIONS.split():
        try:
            derived = eval(f"value.{operation}", {"value": MARKED[name]()})
        except (AttributeError, AssertionError, TypeError, ValueError, LookupError, IndexingError):
            continue  # pandas itself has no such operation for this value
        if isinstance(derived, pd.Series | pd.DataFrame):
            yield operation, derived


def cells(value):
    """The items in R's order, as numbers where they are numbers."""
    columns = r.as_list(value) if is_frame(value) else [value]
    return [item for column in columns for item in np.atleast_1d(r.as_vector(column)).tolist()]


@pytest.mark.parametrize("name", MARKED)
def test_what_pandas_derives_keeps_its_items_and_prints(name):
    for operation, value in derived_values(name):
        held = value.to_numpy(object).ravel("F").tolist()
        for ours, theirs in zip(cells(value), held, strict=True):
            assert pd.isna(ours) if pd.isna(theirs) else ours == theirs, operation
        r.show(value)


@pytest.mark.parametrize("name", ["two-way", "three-way"])
def test_a_cell_of_an_array_stays_under_its_labels(name):
    for operation, value in derived_values(name):
        if isinstance(value, pd.Series) and value.index.nlevels > 1 and r.is_array(value):
            for labels, count in value.items():
                assert r.item(value, *labels) == count, operation


def test_a_reshaped_table_is_a_frame():
    coefficients = r.summary(FIT).coefficients
    table = coefficients.reset_index()
    assert r.class_(table) == "data.frame"
    assert list(r.field(table, "Estimate")) == list(r.coef(FIT))
    assert r.is_matrix(coefficients.T)
    assert r.class_(coefficients.sum()) == "numeric"


def test_moved_cells_lose_the_labels_of_a_flat_table(capsys):
    flat = MARKED["flat"]()
    for moved in (flat.T, flat.iloc[::-1]):
        r.show(moved)
        assert "vs" not in capsys.readouterr().out


def test_a_tibble_does_not_hide_new_row_labels(capsys):
    r.show(MARKED["tibble"]().describe())
    assert "mean" in capsys.readouterr().out
