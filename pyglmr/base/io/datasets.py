"""The data sets that ship with pyglmr. `sets/export.R` writes them, from R."""

from __future__ import annotations

import csv
import gzip
import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, suggestion
from pyglmr.core.values import frame, pack
from pyglmr.core.vector import Vector, blank_missing

_FOLDER = Path(__file__).with_name("sets")
_DTYPES = {"double": np.float64, "integer": np.int64}

with (_FOLDER / "credits.tsv").open(encoding="utf-8") as _credits:
    # For each name, its "package" and its "credit".
    DATA_SETS = {row["name"]: row for row in csv.DictReader(_credits, delimiter="\t")}


@mirrors("utils", "data", invisible=True)
def data(name: str | None = None, *, package: str | None = None) -> Any:
    """A data set with R's types, levels and row names. With no name, the list and its credits."""
    if name is None:
        listed = [row for row in DATA_SETS.values() if package in (None, row["package"])]
        return frame({key: [row[key] for row in listed] for key in ("name", "package", "credit")})
    if name not in DATA_SETS or package not in (None, DATA_SETS[name]["package"]):
        near = suggestion(name, DATA_SETS) if name not in DATA_SETS else f" in package ‘{package}’"
        raise PyglmrError(
            f"data set ‘{name}’ not found{near}\ndata() lists those that pyglmr ships. For another,"
            f' run saveRDS({name}, "{name}.rds") in R, then read_rds("{name}.rds") here.'
        )
    return _stored(name).copy()


@cache
def _stored(name: str) -> Any:
    stored = json.loads(gzip.decompress((_FOLDER / f"{name}.json.gz").read_bytes()))
    if "columns" not in stored:
        return pack(_vector(stored))
    columns = {label: _vector(column) for label, column in stored["columns"].items()}
    rows = stored["rows"]
    numbered = rows is not None and rows == list(range(1, len(rows) + 1))
    return frame(columns, None if numbered else rows)


def _vector(stored: dict[str, Any]) -> Vector:
    na = np.array([value is None for value in stored["values"]])
    values = np.array([value or 0 for value in stored["values"]], _DTYPES[stored["type"]])
    if stored["levels"]:
        levels = pd.Index(stored["levels"])
        return Vector(values - 1, na, levels=levels, ordered=stored["ordered"])
    vector = Vector(blank_missing(values, na), na)
    if stored["dimnames"]:
        axes = tuple(pd.Index(labels, name=name) for name, labels in stored["dimnames"].items())
        vector.dim, vector.dimnames = tuple(map(len, axes)), axes
        vector.attributes = {"class": "table"}
    return vector
