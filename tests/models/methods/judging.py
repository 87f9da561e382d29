"""Whether a method's answer is R's, and the few bounded excuses for one that is not.

A report holds either `error`, or `numbers`, `columns`, `text` and `warnings`.
"""

import re

import numpy as np

TOLERANCE = 1e-8
# No excuse covers a number that is further than this from R's.
WIDEST = 1e-4
# We may be this many times further from R than R is from itself on another BLAS kernel.
KERNEL_MARGIN = 30
_NUMERAL = re.compile(r"-?\d+\.?\d*(e[-+]\d+)?")


def numbers(report):
    return np.array([np.nan if x == "NA" else float(x) for x in report["numbers"]])


def gap(want, got):
    """The largest relative error among the numbers; infinite if they cannot be paired."""
    if "error" in want or "error" in got or len(want["numbers"]) != len(got["numbers"]):
        return np.inf
    expected, actual = numbers(want), numbers(got)
    # The floor for true zeros is a thousandth of their column's scale, or 1e-5 of the table's.
    sizes = np.nan_to_num(np.abs(expected), posinf=0).reshape(int(want["columns"][0]), -1)
    scale = np.fmax(sizes, 1e-3 * sizes.max(axis=1, keepdims=True)).ravel().clip(1e-5 * sizes.max())
    unequal = (actual != expected) & ~(np.isnan(actual) & np.isnan(expected))
    with np.errstate(all="ignore"):
        errors = np.abs(actual - expected)[unequal] / scale[unequal]
    return np.nan_to_num(errors, nan=np.inf, posinf=np.inf).max(initial=0)


def difference(want, got):
    """What differs, or None."""
    if "error" in want or "error" in got:
        same = "error" in want and want["error"][0].strip() in got.get("error", [""])[0]
        return None if same else f"error: {want.get('error')} against {got.get('error')}"
    if (error := gap(want, got)) > TOLERANCE:
        return f"numbers, by {error:.2g}"
    if want["text"] != got["text"]:
        return "text"
    strays = set(want["warnings"]) ^ set(got["warnings"])
    return f"warnings: {strays}" if strays else None


def agrees_within(want, got, tolerance):
    """Whether all is the same but for the digits, which `tolerance` bounds."""
    if gap(want, got) > min(max(tolerance, TOLERANCE), WIDEST):
        return False
    words = [_NUMERAL.sub("0", " ".join(report["text"])).split() for report in (want, got)]
    return words[0] == words[1] and set(want["warnings"]) == set(got["warnings"])


def excuse(want, got, on_other_kernels=(), least_probability=0.5, equal_fits=False):
    """Why `got` cannot be R's to the digit, or None.

    `least_probability` is the fitted probability nearest to 0 or 1. `equal_fits` says that the
    table subtracts the deviances of two fits of one model.
    """
    for other in on_other_kernels:
        if not difference(other, got):
            return "it is R's answer on another BLAS kernel"
    drift = max((gap(want, other) for other in on_other_kernels), default=0)
    unstable = drift > TOLERANCE / KERNEL_MARGIN or any(
        difference(want, other) for other in on_other_kernels
    )
    if unstable and agrees_within(want, got, KERNEL_MARGIN * drift):
        return "R changes as much with its BLAS kernel"
    # One rounding of 1 - mu is this share of it.
    rounding = np.finfo(float).eps / least_probability
    if least_probability < 1e-9 and agrees_within(want, got, rounding):
        return "a fitted probability is within 1e-9 of 0 or 1"
    if equal_fits and agrees_within(want, got, TOLERANCE):
        return "the text shows the rounding between two equal fits"
    return None
