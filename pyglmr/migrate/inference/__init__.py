"""The kind of value that a function of the library returns."""

from pyglmr.migrate.inference.call_info import CallInfo
from pyglmr.migrate.inference.dispatch import returned_kind
from pyglmr.migrate.inference.files import READERS, Readings, read, scan
from pyglmr.migrate.inference.items import elementwise
from pyglmr.migrate.inference.results import ROWS_OF_LIST, field_kind

__all__ = [
    "READERS",
    "ROWS_OF_LIST",
    "CallInfo",
    "Readings",
    "elementwise",
    "field_kind",
    "read",
    "returned_kind",
    "scan",
]
