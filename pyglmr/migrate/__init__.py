"""R scripts to readable Python. docs/migrate.md is the guide."""

from pyglmr.migrate import idioms  # noqa: F401
from pyglmr.migrate.advice import Gap
from pyglmr.migrate.migration import Migration, migrate
from pyglmr.migrate.surroundings import DataSet

__all__ = ["DataSet", "Gap", "Migration", "migrate"]
