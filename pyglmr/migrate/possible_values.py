"""What a value of unknown type may be, for all that a script's functions and data tell."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pyglmr.migrate.library import traits
from pyglmr.syntax import Node, Symbol
from pyglmr.syntax.queries import words

# The functions that make dates, times and durations, or read back values of any class.
_MAKING_DATES = re.compile(r"Date|POSIX|ISOdate|strptime|difftime|Sys\.time|^(load|readRDS)$")
_PACKAGES_OF_DATES = words("lubridate haven")
_PACKAGES_OF_TIBBLES = words("dplyr tibble tidyr readr readxl haven broom purrr janitor ggplot2")


class PossibleValues:
    """Python adds no number to a date, and its arithmetic keeps a tibble's class, unlike R's."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        names = {node.name for node in nodes if isinstance(node, Symbol)}
        packages = {traits(name).package for name in names}
        self.has_tibbles = bool(_PACKAGES_OF_TIBBLES & (packages | names) or "tidyverse" in names)
        self.makes_dates = bool(_PACKAGES_OF_DATES & packages) or "read_rds" in names
        self.makes_dates |= any(map(_MAKING_DATES.search, names))
        # These find dates in a file by themselves.
        self.may_read_dates = bool(packages & {"readr", "readxl"})
