"""The frames that a twin has attached, and the removal of its variables."""

from __future__ import annotations

import textwrap
from typing import Any

import pandas as pd

from pyglmr.base.vectors.containers import entries
from pyglmr.base.vectors.ordering import sort
from pyglmr.core.argument_types import FrameLike, RValue
from pyglmr.core.caller import caller
from pyglmr.core.catalogue import exported, mirrors
from pyglmr.core.conditions import PyglmrError, inform, warn
from pyglmr.core.lists import List
from pyglmr.core.options import SETTINGS
from pyglmr.syntax import variable_name

# The values in R's own packages that have the name of a likely column.
_PACKAGES = {
    "package:datasets": """airquality attitude BOD cars co2 CO2 discoveries euro faithful gait
        infert iris islands lh lynx mtcars npk Orange penguins precip presidents pressure quakes
        rivers rock sleep stack.loss swiss trees volcano women""",
    "package:base": "F letters LETTERS month.abb month.name pi T version",
}
# Where a twin's variables hold its search path, so that two twins in one process share none.
ATTACHED = "__attached__"


def _get_search_path() -> list[tuple[str, List]]:
    """The name and the columns of each attached frame, the last one first."""
    return caller()[0].f_globals.setdefault(ATTACHED, [])


@mirrors("base", "attach", invisible=True)
def attach(what: FrameLike | List, *, name: str, warn_conflicts: bool = True) -> None:
    """Keep a frame's columns, as they are now, for `attached` to find.

    It writes R's notes on masked names, but assigns no variable.
    """
    columns = entries(what.copy() if isinstance(what, pd.DataFrame) else what)
    _get_search_path().insert(0, (name, columns))
    if warn_conflicts:
        _tell_conflicts(columns.names or [])


def _tell_conflicts(names: list[str]) -> None:
    variables = caller()[0].f_globals
    hidden = [name for name in names if not callable(variables.get(variable_name(name), callable))]
    _tell_masked("_by_ .GlobalEnv", hidden)
    labels = [label for label, _ in _get_search_path()]
    for position, (label, columns) in enumerate(_get_search_path()[1:], 3):
        place = f"{label} (pos = {position})" if labels.count(label) > 1 else label
        _tell_masked(f"from {place}", [name for name in names if name in (columns.names or ())])
    for package, values in _PACKAGES.items():
        _tell_masked(f"from {package}", [name for name in names if name in values.split()])


def _tell_masked(how: str, names: list[str]) -> None:
    if not names:
        return
    listed = textwrap.fill(
        ", ".join(sort(list(dict.fromkeys(names)))),
        int(0.9 * SETTINGS.width) - 1,
        initial_indent="    ",
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    subject = "object is" if len(names) == 1 else "objects are"
    inform(f"The following {subject} masked {how}:\n\n{listed}\n")


@exported()
def attached(name: str, otherwise: RValue = None) -> Any:
    """Give the column `name` of the last attached frame that has one, or else `otherwise`."""
    found = (columns[name] for _, columns in _get_search_path() if name in (columns.names or ()))
    return next(found, otherwise)


@mirrors("base", "detach", invisible=True)
def detach(name: str | None = None) -> None:
    """Forget the last frame attached under `name`, or else the last one attached."""
    places = [place for place, (label, _) in enumerate(_get_search_path()) if name in (None, label)]
    if not places:
        raise PyglmrError(f"invalid 'name' argument: '{name}' is not attached")
    del _get_search_path()[places[0]]


@exported()
def forget(*names: str, quietly: bool = False) -> None:
    """`del`, for global variables that may not exist. Like R's `rm`, it then only warns."""
    variables = caller()[0].f_globals
    for name in names:
        if variable_name(name) in variables:
            del variables[variable_name(name)]
        elif not quietly:
            warn(f"object '{name}' not found")
