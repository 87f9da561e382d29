"""Which rule tells what a call returns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyglmr.migrate import static_types as kinds
from pyglmr.migrate.inference import frames, vectors  # noqa: F401
from pyglmr.migrate.inference.call_info import RULES, Given
from pyglmr.migrate.inference.results import annotated
from pyglmr.migrate.static_types import Kind, Mode, Shape, Size

_FIXED = {
    name: kind
    for kind, names in (
        (kinds.COUNT, "NROW NCOL nlevels length"),
        (kinds.SIZE, "nobs"),
        (kinds.REAL, "mean sd prod weighted.mean IQR mad det"),
        (Kind(Shape.SCALAR, Mode.INTEGER, size=Size.COUNT), "nrow ncol"),
        (Kind(Shape.SCALAR, Mode.LOGICAL), "any all"),
        (
            Kind(Shape.VECTOR, Mode.INTEGER, flat=True, size=Size.COUNT),
            "dim order which which.max which.min",
        ),
        (
            Kind(Shape.VECTOR, Mode.DOUBLE),
            """coef coefficients residuals resid confint var cor confint.default hatvalues
            cooks.distance rstandard rstudent solve rowSums colSums rowMeans colMeans
            extractAIC""",
        ),
        (
            Kind(Shape.VECTOR, Mode.LOGICAL, present=True, flat=True, array=True),
            "sample.split complete.cases",
        ),
        (Kind(Shape.VECTOR, Mode.DOUBLE, array=True), "%*% crossprod vcov model.matrix scale"),
        (Kind(Shape.TABLE, Mode.INTEGER, present=True, size=Size.COUNT), "table"),
        (Kind(Shape.VECTOR, Mode.TEXT, flat=True), "paste paste0 sprintf"),
        (Kind(Shape.VECTOR, Mode.FACTOR), "gl interaction"),
        (
            Kind(Shape.VECTOR, Mode.OTHER),
            """Sys.time Sys.Date difftime as.difftime units<- as.POSIXct as.POSIXlt strptime
            fct_relevel fct_rev fct_infreq fct_reorder fct_recode fct_collapse""",
        ),
        (Kind(Shape.LIST), "list lapply Map map split strsplit"),
        (Kind(Shape.FUNCTION), "Vectorize Negate colorRampPalette"),
        (kinds.ANY, "do.call Reduce"),
        (
            kinds.FRAME,
            """as.data.frame as.data.frame.matrix data.frame cbind.data.frame merge expand.grid
            tibble as_tibble model.frame bind_rows bind_cols aggregate tidy glance augment melt
            left_join inner_join right_join full_join pivot_longer pivot_wider gather spread
            map_dfr map_df""",
        ),
    )
    for name in names.split()
}


def returned_kind(given: Given, methods: Sequence[Callable[..., Any]]) -> Kind:
    found = (rule(given) for rule in RULES.get(given.name, ()))
    if kind := next(filter(None, found), None) or _FIXED.get(given.name):
        return kind
    return annotated(methods[0]) if len(methods) == 1 else kinds.VALUE
