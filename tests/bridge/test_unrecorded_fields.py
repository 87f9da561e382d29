"""The recorder leaves out some fields of R's objects. No wrong result can hide in them."""

import pytest

from pyglmr.parity import Case, verify
from pyglmr.parity.cases import PackageMissing, record
from pyglmr.parity.outcomes import Verdict
from pyglmr.parity.terminal import explain

pytestmark = pytest.mark.live

# A statement, and a slip in its twin. Each slip changes what an unrecorded field holds.
FITS = [
    # The data, the QR decomposition and the effects of a fit.
    ("linear <- lm(mpg ~ wt, head(d, 31))", "31", "30"),
    ("counts <- glm(carb ~ wt, poisson, head(d, 29))", "29", "28"),
    # An unrecorded field is compared as soon as the script takes it out, or shows it.
    ("taken <- m$model$wt", '"wt")', '"wt") + 1e-5'),
    ("print(m$model$mpg)", '"mpg")', '"mpg") + 1e-5'),
    # Its name is exempt in that class alone.
    ("plain <- list(qr = 101, times = 1)", "101", "102"),
    ('other <- structure(list(model = 103), class = "train")', "103", "104"),
    # An attribute is exempt only if it is a timing, and the value that bears it is not.
    ("timed <- structure(105, optTime = system.time(1))", "105", "106"),
    ("untimed <- structure(1, optTime = 107)", "107", "108"),
]
IN_PACKAGES = [
    ("network <- nnet::multinom(gear ~ wt, head(d, 27), trace = FALSE)", "27", "26"),
    ("about <- summary(nnet::multinom(gear ~ wt, head(d, 25), trace = FALSE))", "25", "24"),
    ("firth <- logistf::logistf(am ~ wt, head(d, 23))", "23", "22"),
    ("subsets <- leaps::regsubsets(mpg ~ wt + hp + qsec, head(d, 21))", "21", "20"),
    ('axes <- caret::preProcess(d, method = "pca", thresh = 0.99)', "0.99", "0.8"),
    ('tuned <- caret::train(mpg ~ wt, head(d, 19), method = "lm", trControl = once)', "19", "18"),
]


@pytest.mark.parametrize(
    ("set_up", "slips"),
    [
        ("m <- lm(mpg ~ wt, d)", FITS),
        ('once <- caret::trainControl(method = "none")', IN_PACKAGES),
    ],
    ids=["stats", "packages"],
)
def test_a_slip_shows_in_what_is_recorded(bridged, tmp_path, set_up, slips):
    code = bridged("\n\n".join(["d <- mtcars", set_up, *(one[0] for one in slips)]) + "\n").code
    case = Case(tmp_path / "script.R")
    case.twin_path.write_text(code)
    try:
        record(case)
    except PackageMissing as error:
        pytest.skip(str(error))
    assert (comparison := verify(case)).passed, explain(comparison).plain
    cells = code.split("\n# %% R ")
    for at, (_, right, slip) in enumerate(slips, -len(slips)):
        marker, _, body = cells[at].partition("\n")
        assert right in body
        cells[at] = f"{marker}\n{body.replace(right, slip)}"
    case.twin_path.write_text("\n# %% R ".join(cells))
    verdicts = [outcome.verdict for outcome in verify(case).outcomes]
    assert verdicts[-len(slips) :] == [Verdict.DIFFERENT] * len(slips)
