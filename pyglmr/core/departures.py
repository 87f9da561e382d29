"""The one list of places where R is wrong, and pyglmr by default is not."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NoReturn

from pyglmr.core.catalogue import export_constants
from pyglmr.core.conditions import DepartureWarning, PyglmrError, warn
from pyglmr.core.options import SETTINGS


@dataclass(frozen=True, slots=True)
class Departure:
    name: str
    in_r: str
    here: str
    changes_result: bool = True

    @property
    def active(self) -> bool:
        """Whether to depart: always, unless `strict_r` is set."""
        return not SETTINGS.strict_r

    def announce(self, detail: str) -> None:
        """Say that the departure just took effect. Call it once, and only when it did."""
        undo = " For R's result, set options(strict_r=True)." if self.changes_result else ""
        warning = DepartureWarning(f"{detail} [{self.name}].{undo}")
        warning.departure = self.name
        warn(warning)

    def refuse(self, cause: str) -> NoReturn:
        """Stop where R would go on to a wrong result."""
        self.announce("pyglmr refuses input that R would take")
        raise PyglmrError(cause)


DIVERGENCE = Departure(
    "divergence",
    "IRLS diverges, and may still report convergence",
    "Halves steps down to the lowest deviance",
)
EARLY_STOP = Departure(
    "early-stop",
    "Stops while the next step is above a tenth of a standard error",
    "Goes on to the optimum",
)
SEPARATION = Departure(
    "separation",
    "Reports estimates that are really infinite, at times with no warning",
    "Gives R's numbers, and a warning that names the terms",
    changes_result=False,
)
DOLLAR_COLUMNS = Departure(
    "dollar-columns",
    "`d$x` in a formula or offset ignores `newdata`, folds and the order of `data`",
    "`d$x` is the column `x` where `d` is the data; rows that don't line up are an error",
)
TRAINING_CONSTANTS = Departure(
    "training-constants",
    "A term is learned again on `newdata`: the mean in `I(x - mean(x))`, a factor's codes, the "
    "breaks of `cut(x, 3)`, ranks, or a variable that changed since the fit",
    "Keeps what the fit learned; a term that needs other rows, as `ntile` does, is an error",
)
CV_ROWS = Departure(
    "cv-rows",
    "`cv.glm` misaligns rows after missing values or reordering",
    "Uses the model's own rows",
)
WEIGHTED_LIKELIHOOD = Departure(
    "weighted-likelihood",
    "AIC and BIC count zero-weight rows, or round fractional binomial weights",
    "Uses the weighted likelihood of the rows used",
)
HOSLEM_CODES = Departure(
    "hoslem-codes",
    "`hoslem.test` on a factor gives NA, and on 1/2 codes p = 0",
    "Codes a two-level factor as `glm` does; other values are an error",
)
POSITIVE_LABEL = Departure(
    "positive-label",
    "ROCR's positive label ignores a factor's levels",
    "Takes the factor's second level, as `glm` does",
)
FOLDED_AUC = Departure(
    "folded-auc",
    "PresenceAbsence turns an AUC below 0.5 into 1 - AUC",
    "Gives the AUC as it is",
)
FILE_DIALECT = Departure(
    "file-dialect",
    "`read.csv` misreads a file with another separator, decimal mark or encoding",
    "Reads it right, unless the caller set that argument",
)
STRAY_TEXT = Departure(
    "stray-text",
    "A column of numbers with a stray word enters a model as a factor, one level for each number",
    "An error that names the word, unless the column was made a factor",
)
UNUSABLE_INPUT = Departure(
    "unusable-input",
    "PresenceAbsence and the Hosmer-Lemeshow tests answer NA, NaN or a meaningless number to "
    "missing values, one class only, probabilities outside 0 to 1 or empty groups; ROCR drops "
    "the rows whose score is infinite",
    "An error that names the cause",
)
BREAK_EVEN = Departure(
    "break-even",
    "ROCR's `prbe` is 0 when precision and recall cross between two cutoffs",
    "Their value where they cross",
)
TIED_PRECISION = Departure(
    "tied-precision",
    "ROCR's `aucpr` joins its points out of order when several scores are each shared by three "
    "positives or more",
    "The area under the points in their order",
)
OUTCOME_COLUMNS = Departure(
    "outcome-columns",
    "`logitgof` pairs outcomes with columns of probabilities by sorted name, even when the names "
    "differ",
    "Columns that are not named after the outcomes follow the order of the levels",
)
SPREADSHEET_TEXT = Departure(
    "spreadsheet-text",
    "`write.csv` writes text such as `=1+1` so that a spreadsheet runs it",
    "Puts an apostrophe before it",
)
INFLUENCE_ROWS = Departure(
    "influence-rows",
    "With zero weights and `na.exclude`, influence measures put the NA rows in the wrong places, "
    "and `dffits` and `covratio` mix rows",
    "Keeps the order of the data",
)
ADDED_TERMS = Departure(
    "added-terms",
    "`add1` drops an interaction or a factor's level from the models that it compares, when the "
    "terms tried change their labels or their coding; `addterm` fails on their missing values",
    "Compares the model as it is with the model plus each term",
)
SCORE_CENTRING = Departure(
    "score-centring",
    "Rao's test in `drop1` and `add1` removes a mean even when the model has no intercept, and "
    "`add1` subtracts the offset twice",
    "The score statistic of the model as it is",
)
DROPTERM_CHISQ = Departure(
    "dropterm-chisq",
    '`dropterm` gives p = 0 for every term of a linear model with `test = "Chisq"` and no scale',
    "The likelihood-ratio test, as `drop1` and `addterm` give it",
)
EXPECTED_COUNT = Departure(
    "expected-count",
    "With two counts and `r` other than 1, `poisson.test` reports an expected count that is not "
    "the one that it tests",
    "The first count's mean under the null hypothesis",
)
LEADING_ZEROS = Departure(
    "leading-zeros",
    "A join loses the rows whose key is `01` on one side and `1` on the other",
    "An error that names the key and both spellings",
)
DECLARED_MISSING = Departure(
    "declared-missing",
    "Codes that a saved SPSS column declares missing, such as 99, count as numbers",
    "`read_rds` and `load` give NA for them",
)
REORDERED_ROWS = Departure(
    "reordered-rows",
    "Pairs two vectors by position, though their labels are the same rows in another order",
    "An error that names both",
)
FORMULA_HOME = Departure(
    "formula-home",
    "Looks for `weights`, `offset` and `subset` where the formula was made, past the caller's own",
    "Takes the caller's variable",
)
BAR_TERMS = Departure(
    "bar-terms",
    "Reads `y ~ x | g` and `(1 | g)` as a logical or, and fits that",
    "An error, unless both sides are conditions",
)
EDGE_SCORES = Departure(
    "edge-scores",
    "PresenceAbsence counts a score equal to the first threshold as a presence in its predicted "
    "prevalence only, and its calibration bins lose a score of 0",
    "Counts as its confusion matrix does, and puts 0 in the first bin",
)
MODEL_SCOPE = Departure(
    "model-scope",
    "`step` takes a fitted model as `scope` for no scope, and so never adds a term",
    "Takes the model's formula as the upper scope",
)
EMPTY_CLUSTERS = Departure(
    "empty-clusters",
    "`vcovCL` counts a factor's unused levels as clusters",
    "Counts the clusters that have rows",
)
MIXED_TIMES = Departure(
    "mixed-times",
    "Compares or subtracts a date's days and a time's seconds as if they were one unit",
    "Takes the date as its midnight, in the time's zone",
)
TABLE_LIKELIHOOD = Departure(
    "table-likelihood",
    "stargazer's log-likelihood is too low by 1 for a GLM that estimates a dispersion or a theta",
    "Shows that of `logLik`",
)

DEPARTURES = {value.name: value for value in list(globals().values()) if type(value) is Departure}
export_constants(__name__, "DEPARTURES")
