"""Stepwise selection, cross-validation and resampling."""

from pyglmr.selection import text  # noqa: F401  (it registers the printers)
from pyglmr.selection.bootstrap import boot, boot_array
from pyglmr.selection.cross_validation import cv_glm
from pyglmr.selection.intervals import boot_ci
from pyglmr.selection.search import step, step_aic
from pyglmr.selection.splits import holdout, without_influential
from pyglmr.selection.terms import addterm, dropterm

__all__ = [
    "addterm",
    "boot",
    "boot_array",
    "boot_ci",
    "cv_glm",
    "dropterm",
    "holdout",
    "step",
    "step_aic",
    "without_influential",
]
