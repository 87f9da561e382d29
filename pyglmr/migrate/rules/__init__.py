"""The rules of translation, by topic. Importing a file registers its rules."""

from pyglmr.migrate.rules import (  # noqa: F401
    assignments,
    callbacks,
    calls,
    conditions,
    control,
    deferred,
    dplyr,
    formulas,
    functions,
    ggplot,
    indexing,
    masks,
    model_packages,
    operators,
    options,
    sequences,
    session,
    tidyverse,
    values,
    variables,
)
