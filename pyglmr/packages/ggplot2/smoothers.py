"""The curve and the band of `geom_smooth`."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.stats.glm import glm, lm
from pyglmr.stats.loess import fit_loess
from pyglmr.stats.predict import predict

METHODS = ("auto", "loess", "lm", "glm")
# From a group of this size, ggplot2 smooths with mgcv's gam unless it is given a method.
GAM_ROWS = 1000


def check_method(data: pd.DataFrame, settings: Mapping[str, Any]) -> None:
    """Refuse the layers that ggplot2 would smooth in a way that is not written here."""
    largest = data.groupby(["PANEL", "group"], observed=True).size().max()
    if settings["method"] == "auto" and largest >= GAM_ROWS:
        raise Unsupported(
            f"geom_smooth on {largest} rows is mgcv's gam in R: "
            'give method = "loess", "lm" or "glm" in both scripts'
        )
    formula = str(settings["formula"] or "y~x").replace(" ", "")
    if settings["method"] in ("auto", "loess") and (formula != "y~x" or settings["method_args"]):
        raise Unsupported("geom_smooth's loess takes a span, and no formula or method.args")


def smooth(rows: pd.DataFrame, scales: Any, settings: Mapping[str, Any]) -> pd.DataFrame:
    """One group's curve. As in ggplot2, a fit that fails gives a warning and no curve."""
    if rows["x"].nunique() < 2:
        return pd.DataFrame()
    ends = scales.x.dimension() if settings["fullrange"] else (rows["x"].min(), rows["x"].max())
    at = np.linspace(ends[0], ends[1], settings["n"])
    weights = rows["weight"].to_numpy(float) if "weight" in rows else np.ones(len(rows))
    data = pd.DataFrame({"x": rows["x"].to_numpy(), "y": rows["y"].to_numpy(), "weight": weights})
    fit = _fit_model if settings["method"] in ("lm", "glm") else _fit_locally
    try:
        y, ymin, ymax = fit(data, at, settings)
    except Unsupported:
        raise
    except PyglmrError as error:
        warnings.warn(f"Failed to fit group {rows['group'].iloc[0]}: {error}", stacklevel=1)
        return pd.DataFrame()
    band = {"ymin": ymin, "ymax": ymax} if settings["se"] else {}
    return pd.DataFrame({"x": at, "y": y} | band)


def _with_band(fit: Array, errors: Array, df: float, level: float) -> Array:
    half = errors * special.stdtrit(df, (1 + level) / 2)
    return np.array([fit, fit - half, fit + half])


def _fit_locally(data: pd.DataFrame, at: Array, settings: Mapping[str, Any]) -> Array:
    x, y, weights = data.to_numpy().T
    curve = fit_loess(x, y, weights, settings["span"], at)
    return _with_band(curve.fit, curve.standard_errors, curve.df, settings["level"])


def _fit_model(data: pd.DataFrame, at: Array, settings: Mapping[str, Any]) -> Array:
    is_glm = settings["method"] == "glm"
    formula, more = settings["formula"] or "y ~ x", settings["method_args"]
    model = (glm if is_glm else lm)(formula, data=data, weights="weight", **more)
    predicted = predict(model, pd.DataFrame({"x": at}), se_fit=True)
    fit, errors = (unpack(predicted[name]).floats() for name in ("fit", "se.fit"))
    if not is_glm:
        return _with_band(fit, errors, model.df_residual, settings["level"])
    # The band is normal on the scale of the link, even where the dispersion is estimated.
    band = _with_band(fit, errors, np.inf, settings["level"])
    return np.array([unpack(model.family.linkinv(line)).floats() for line in band])
