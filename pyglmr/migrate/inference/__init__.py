"""The kind of value that a function of the library returns."""

from pyglmr.migrate.inference.call_info import Given
from pyglmr.migrate.inference.dispatch import returned_kind
from pyglmr.migrate.inference.files import READERS, Readings, read
from pyglmr.migrate.inference.results import FOLLOWS, field_kind
from pyglmr.migrate.inference.vectors import elementwise

__all__ = [
    "FOLLOWS",
    "READERS",
    "Given",
    "Readings",
    "elementwise",
    "field_kind",
    "read",
    "returned_kind",
]
