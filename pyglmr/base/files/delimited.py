"""Delimited text."""

from __future__ import annotations

from typing import Any

import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.values import frame, nullable


@mirrors("utils", "read.csv")
def read_csv(file: Any, header: bool = True, sep: str = ",") -> pd.DataFrame:
    table = pd.read_csv(file, sep=sep, header=0 if header else None, float_precision="round_trip")
    return frame({k: nullable(v.to_numpy()) if v.dtype == float else v for k, v in table.items()})
