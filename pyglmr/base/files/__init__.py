"""Files and data sets."""

from pyglmr.base.files.datasets import data
from pyglmr.base.files.delimited import read_csv

__all__ = ["data", "read_csv"]
