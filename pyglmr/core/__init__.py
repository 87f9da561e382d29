"""What every folder shares: the value model, errors, options and the departures from R."""

from pandas import NA

from pyglmr.core.conditions import DepartureWarning, PyglmrError, RWarning, Unsupported
from pyglmr.core.departures import DEPARTURES
from pyglmr.core.gaps import NotMigrated, NotMigratedWarning, not_migrated
from pyglmr.core.lists import List
from pyglmr.core.settings import get_option, options
from pyglmr.core.vector import Integer

__all__ = [
    "DEPARTURES",
    "NA",
    "DepartureWarning",
    "Integer",
    "List",
    "NotMigrated",
    "NotMigratedWarning",
    "PyglmrError",
    "RWarning",
    "Unsupported",
    "get_option",
    "not_migrated",
    "options",
]
