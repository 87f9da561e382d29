"""The packages that a script loads, and the statements that do nothing else."""

from __future__ import annotations

from collections.abc import Iterable

from pyglmr.migrate.library import packages_with
from pyglmr.migrate.locales import find_locale_options
from pyglmr.migrate.surroundings import Surroundings
from pyglmr.syntax import Call, Function, Node, Symbol, deparse, walk
from pyglmr.syntax.queries import function_name, is_call, label, strip_brackets, text_of, words

_LOADERS = ("library", "require", "p_load")
_INSTALLERS = (
    "install.packages",
    "install_github",
    "update.packages",
    "install_version",
    "p_install",
)
_WRAPPERS = (
    "{",
    "(",
    "suppressWarnings",
    "suppressMessages",
    "suppressPackageStartupMessages",
    "invisible",
    "try",
)
# What scripts call to find out which packages they lack.
_ASKING = words(
    """( [ [[ $ : :: ! & | && || == != > < >= <= %in% c length any all rownames row.names names
    is.element setdiff seq_along nzchar isTRUE isFALSE require requireNamespace installed.packages
    system.file .packages search packageVersion interactive suppressWarnings suppressMessages
    suppressPackageStartupMessages"""
)
_KNITR = ("opts_chunk$set", "opts_knit$set", "knit_hooks$set")
# The packages that come into view with another.
_BRINGS = {
    "tidyverse": "ggplot2 dplyr tidyr readr purrr tibble stringr forcats lubridate",
    "tidymodels": "ggplot2 dplyr tidyr purrr tibble broom",
    "caret": "ggplot2",
    "GGally": "ggplot2",
    "ggpubr": "ggplot2",
    "ggfortify": "ggplot2",
    "ggcorrplot": "ggplot2",
    "mosaic": "ggplot2 dplyr",
    "car": "carData",
    "effects": "carData",
    "AER": "car carData lmtest sandwich",
    "alr4": "car carData",
    "epiDisplay": "MASS",
    "MCMCpack": "MASS",
    "arm": "MASS",
    "generalhoslem": "MASS",
    "multcomp": "MASS",
    "gam": "splines",
    "VGAM": "splines",
}
_DEFAULT = frozenset({"base", "stats", "utils", "graphics", "grDevices", "methods", "datasets"})
# Functions that the library does not mirror, but that have the name of one that it does.
_RIVALS = {
    "plyr": "summarise summarize mutate count rename arrange here",
    "Hmisc": "summarize",
    "reshape": "rename",
    "car": "recode",
    "MASS": "select",
    "plm": "lag lead",
    "maps": "map",
    "scales": "discard",
    "gdata": "keep",
    "moments": "skewness kurtosis",
    "PerformanceAnalytics": "skewness kurtosis",
    "timeDate": "skewness kurtosis",
    "mclust": "map",
    "data.table": "first last year month mday wday yday week isoweek quarter hour minute second",
    "chron": "days hours minutes seconds",
    "sjlabelled": "as_factor zap_labels read_spss read_stata read_sas",
    "expss": "read_spss",
    "xts": "first last",
    "mosaic": "tally",
    "AUC": "auc roc sensitivity specificity",
    "Metrics": "auc precision recall",
    "yardstick": "precision recall",
    "ModelMetrics": "auc confusionMatrix sensitivity specificity precision recall",
    "InformationValue": "confusionMatrix sensitivity specificity precision",
    "performance": "performance",
    "rms": "vif lrtest",
    "epiDisplay": "lrtest",
    "usdm": "vif",
    "faraway": "vif",
}


def other_meaning(name: str, home: str, named: str | None, around: Surroundings) -> str | None:
    """Why the script's `name`, or `named::name`, may not be the function of the package `home`."""
    homes = packages_with(name)
    if named:
        is_same = named in homes or {named, home} <= _DEFAULT
        return None if is_same else f"pyglmr has `{home}::{name}`, not `{named}::{name}`"
    if around.packages and homes.isdisjoint([*_DEFAULT, *around.packages]):
        return f"pyglmr's `{name}` is that of {home}, which the script does not load"
    for package in reversed(around.loaded_so_far):
        if package in homes:
            break
        if name in _RIVALS.get(package, "").split():
            return f"`{name}` is {package}'s here, since {package} is loaded after {home}"
    return None


def loaded_packages(statements: Iterable[Node]) -> list[str]:
    """The packages in view, the last one loaded first."""
    names = named_packages(statements)
    found = [one for name in names for one in (*_BRINGS.get(name, "").split(), name)]
    return list(dict.fromkeys(found))[::-1]


def named_packages(statements: Iterable[Node], surely: bool = False) -> list[str]:
    """The packages that the statements load, in order. `surely`: those that R stops without."""
    nodes = [node for statement in statements for node in walk(statement)]
    calls = [node for node in nodes if isinstance(node, Call) and is_call(node, *_LOADERS)]
    if surely:
        calls = [node for node in calls if is_call(node, "library") and not loads_by_variable(node)]
    names = [
        label(one.value)
        for node in calls
        for one in node.arguments
        if one.name in (None, "package")
    ]
    if not surely and any(isinstance(node, Call) and loads_by_variable(node) for node in nodes):
        # Their names are then among the script's strings.
        names += [
            text for node in nodes if (text := text_of(node)) and text.replace(".", "").isalnum()
        ]
    return list(dict.fromkeys(filter(None, names)))


def loads_by_variable(node: Call) -> bool:
    by_name = any(one.name == "character.only" for one in node.arguments)
    return by_name or any(one in (Symbol("library"), Symbol("require")) for one in node.operands)


def _is_missing_package(test: Node) -> bool:
    return (
        isinstance(test, Call)
        and test.name == "!"
        and is_call(test.operands[0], "require", "requireNamespace")
    )


def _is_idle(node: Node) -> bool:
    """Whether a test or a list of packages assigns nothing, draws nothing and shows nothing."""
    return all(is_call(part, *_ASKING) for part in walk(node) if isinstance(part, Call))


def only_detaches(function: Function) -> bool:
    """Whether all that a function does is to detach the packages that `search` lists."""
    calls = [node for node in walk(function.body) if isinstance(node, Call)]
    allowed = (
        *_ASKING,
        "{",
        "<-",
        "=",
        "if",
        "for",
        "ifelse",
        "unlist",
        "grep",
        "gregexpr",
        "grepl",
    )
    others = [node for node in calls if not is_call(node, *allowed)]
    last = calls[0].operands[-1:] if calls and calls[0].name == "{" else calls[:1]
    return (
        bool(others)
        and all(is_call(node, "detach") and loads_by_variable(node) for node in others)
        and any(is_call(node, "search") for node in calls)
        and any(text_of(node) == "package:" for node in walk(function.body))
        and all(is_call(node, "if", "for") for node in last)
    )


def is_housekeeping(node: Node) -> bool:
    """Whether all that a statement does is to load or install packages, or to set up knitr.

    Choosing a locale counts too, since what R prints then describes the machine.
    """
    if not isinstance(node, Call):
        return False
    name, operands = function_name(node), node.operands
    if name is None:
        return deparse(node.function).endswith(_KNITR)
    if name in ("<-", "=") and len(operands) == 2:
        # The list of the packages that are still to be installed.
        is_name = isinstance(operands[0], Symbol) and not isinstance(operands[1], Function)
        return is_name and any(is_call(part, "installed.packages") for part in walk(operands[1]))
    if name == "if" and len(operands) == 2 and _is_missing_package(operands[0]):
        return is_housekeeping(operands[1]) or is_call(strip_brackets(operands[1], "{"), "stop")
    if name == "Sys.setlocale":
        return not set(map(text_of, operands)) & {"C.UTF-8", "LC_NUMERIC"}
    if name == "Sys.setenv":
        return all(one.name in ("LANG", "LANGUAGE") for one in node.arguments)
    if name in ("if", "for") or name in _WRAPPERS:
        if name in ("if", "for") and any(find_locale_options(node).values()):
            return False
        bodies = operands[1:] if name == "if" else operands[-1:] if name == "for" else operands
        is_idle = name not in ("if", "for") or all(map(_is_idle, operands[: -len(bodies)]))
        return bool(bodies) and is_idle and all(map(is_housekeeping, bodies))
    if name in ("lapply", "sapply") and len(operands) > 1:
        applied = operands[1]
        return (
            is_housekeeping(applied.body)
            if isinstance(applied, Function)
            else label(applied) in _LOADERS + _INSTALLERS
        )
    return name in _LOADERS + _INSTALLERS
