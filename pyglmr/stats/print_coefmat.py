"""A table of coefficients, printed as a model's summary prints it."""

from __future__ import annotations

from typing import Any

from pyglmr.core.argument_types import MatrixLike
from pyglmr.core.catalogue import mirrors
from pyglmr.printing.coefficients import coefficient_lines
from pyglmr.printing.console import write


@mirrors("stats", "printCoefmat", in_formula=True, invisible=True, effect="console")
def print_coefmat(x: MatrixLike, digits: int | None = None, **options: Any) -> Any:
    """Write a table of estimates, errors, statistics and p-values, and return it.

    Takes R's `signif_stars`, `signif_legend`, `dig_tst`, `cs_ind`, `tst_ind`, `zap_ind`,
    `P_values`, `has_Pvalue`, `eps_Pvalue` and `na_print`.
    """
    write(coefficient_lines(x, digits, **options))
    return x
