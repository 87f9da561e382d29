"""broom's `tidy` and `glance` of a test: one row."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.core.values import unpack
from pyglmr.core.vector import Vector
from pyglmr.packages.broom.models import build_tibble, glance, tidy
from pyglmr.stats.tests.htest import HTest


@tidy.register
@glance.register
def _tidy_test(x: HTest) -> pd.DataFrame:
    row = _estimates(x) | _number_columns(x, "statistic") | _number_columns(x, "p_value")
    parameters = x.written("parameter")
    if len(parameters) > 1 and parameters.names is not None:
        names = [str(name).lower().replace(" ", ".") for name in parameters.names]
        row = row | dict(zip(names, _items(parameters), strict=True))
    else:
        row |= _number_columns(x, "parameter")
    if x.conf_int is not None:
        row["conf.low"], row["conf.high"] = _items(unpack(x.conf_int))
    texts = {"method": x.method, "alternative": x.alternative}
    return build_tibble(row | {name: text for name, text in texts.items() if text is not None})


def _estimates(x: HTest) -> dict[str, object]:
    estimates = _number_columns(x, "estimate")
    if x.method.endswith("Two Sample t-test"):
        first, second = x.written("estimate").floats()
        return {"estimate": first - second} | estimates
    return estimates


def _number_columns(x: HTest, field: str) -> dict[str, object]:
    """A column for each of a field's values, numbered if there are several."""
    items, name = _items(x.written(field)), field.replace("_", ".")
    if len(items) == 1:
        return {name: items[0]}
    return {f"{name}{number}": item for number, item in enumerate(items, 1)}


def _items(vector: Vector) -> list[Vector]:
    return [vector.take(place) for place in np.arange(len(vector))[:, None]]
