"""The model file: a model's description as JSON, with no row of its data and no code."""

from __future__ import annotations

import json
import math
import re
import zlib
from collections.abc import Mapping
from numbers import Real
from typing import Any

from pyglmr.base.argument_types import PathLike
from pyglmr.base.io.sources import content, location, name_of
from pyglmr.core.argument_types import FileLike
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import PyglmrError, Unsupported, suggestion
from pyglmr.core.safe_writes import write_bytes
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Model
from pyglmr.stats.saved.description import describe_model, rebuild_model
from pyglmr.stats.saved.entries import DamagedField, Entry
from pyglmr.stats.saved.variables import Json

FORMAT, VERSION = "pyglmr model", 1

_WIDTH = 100
# The arguments of a call whose code may spell out values of the data.
_ABOUT_ROWS = ("data", "weights", "subset", "etastart", "mustart")
_LITERAL = re.compile(r"[\"']|(?<![\w.])\.?\d")
_HEADING = ("format", "version", "checksums")


@exported()
def write_model(model: Model, file: PathLike) -> None:
    """Write a model as JSON that can be read, compared and scored from, without its data.

    The file holds the formula, the coefficients, the factors' levels, what terms such as splines
    learned, and the fit's statistics. It holds no row.

    Parameters
    ----------
    model
        A fit of `glm`, `lm` or `glm_nb`, or one that `read_rds` or `read_model` gave.
    file
        The path to write, in place of any file that is there.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> path = r.tempfile(fileext=".json")
    >>> r.write_model(m, path)
    >>> round(r.score(r.read_model(path), {"wt": 3.0}), 3)
    0.492
    """
    description = _describe(model, "write_model")
    for name, code in description["call"].items():
        if name in _ABOUT_ROWS and _LITERAL.search(code):
            description["call"][name] = name
    fields = {key: held for key, held in description.items() if held not in (None, {})}
    checksums = {key: _compute_checksum(held) for key, held in fields.items()}
    whole = {"format": FORMAT, "version": VERSION} | fields | {"checksums": checksums}
    write_bytes(f"{_lay_out(whole, 0)}\n".encode(), location(file))


def _describe(model: Model, function: str) -> Json:
    try:
        return describe_model(fitted_model(model, function))
    except Unsupported as reason:
        if isinstance(model, Model):
            raise Unsupported(f"{function} cannot take {reason}") from None
        raise


def _lay_out(value: Any, depth: int) -> str:
    """JSON with a line for each coefficient and each row of a matrix, so that it diffs well."""
    flat = json.dumps(value, ensure_ascii=False, allow_nan=False)
    is_short = depth > 1 and len(flat) + 2 * depth < _WIDTH
    if is_short or not isinstance(value, dict | list) or not value:
        return flat
    if isinstance(value, dict):
        keys = (json.dumps(key, ensure_ascii=False) for key in value)
        items = [
            f"{k}: {_lay_out(v, depth + 1)}" for k, v in zip(keys, value.values(), strict=True)
        ]
    elif isinstance(value[0], float):
        return flat
    else:
        items = [_lay_out(item, depth + 1) for item in value]
    body = ",\n".join(f"{'  ' * (depth + 1)}{item}" for item in items)
    return f"{flat[0]}\n{body}\n{'  ' * depth}{flat[-1]}"


def _compute_checksum(value: Any) -> str:
    """That of the content, which a tool that sorts keys or writes 1.0 as 1 leaves as it is."""
    content = json.loads(json.dumps(value), parse_int=float)
    return f"{zlib.crc32(json.dumps(content, sort_keys=True).encode()):08x}"


@exported()
def read_model(file: FileLike) -> Model:
    """Read the model that `write_model` wrote. Nothing in the file is run.

    Parameters
    ----------
    file
        The path of the file.

    Returns
    -------
    Glm or Lm
        A model without its rows. It has `score`, `predict` for new rows, `summary`, `coef`, `vcov`
        and `aic`. A method that needs the rows says so.

    Examples
    --------
    >>> path = r.tempfile(fileext=".json")
    >>> r.write_model(r.lm("mpg ~ wt", r.data("mtcars")), path)
    >>> r.coef(r.read_model(path)).round(3).to_dict()
    {'(Intercept)': 37.285, 'wt': -5.344}
    """
    data, name = content(file), name_of(file)
    try:
        whole = Entry(json.loads(data.decode("utf-8-sig"), object_pairs_hook=_refuse_repeats))
    except (ValueError, RecursionError) as error:
        is_from_r = data.startswith((b"X\n", b"RDX"))
        cause = (
            "R saved it: use read_rds or load" if is_from_r else f"it is cut or damaged ({error})"
        )
        raise PyglmrError(f"'{name}' is not a model file: {cause}") from None
    if not isinstance(whole.value, dict) or whole["format"].value != FORMAT:
        raise PyglmrError(f"'{name}' is not a model file: its field 'format' is not \"{FORMAT}\"")
    try:
        if (version := whole["version"].count()) > VERSION:
            raise PyglmrError(
                f"'{name}' has the 'version' {version}, and this pyglmr reads model files up to "
                f"version {VERSION}: install a newer pyglmr"
            )
        if not version:
            whole["version"].refuse("must be 1 or more")
        _require_unchanged(whole)
        return rebuild_model(whole)
    except DamagedField as error:
        raise PyglmrError(f"the model file '{name}' is damaged: {error}") from None


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> Json:
    fields: Json = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"the field '{key}' comes twice")
        fields[key] = value
    return fields


def _require_unchanged(whole: Entry) -> None:
    if not whole["checksums"]:
        whole["checksums"].refuse("is missing")
    checksums = whole["checksums"].fields()
    for key in dict.fromkeys([*checksums, *whole.fields()]):
        if key in _HEADING:
            continue
        if not whole[key]:
            whole[key].refuse("is missing")
        with whole[key].blamed():
            is_same = whole["checksums"][key].text() == _compute_checksum(whole[key].value)
        if not is_same:
            remedy = ": change them with override_coefficients" if key == "coefficients" else ""
            whole[key].refuse(f"does not match its checksum, so it was changed{remedy}")


@exported()
def override_coefficients(model: Model, values: Mapping[str, float], reason: str) -> Model:
    """Set some coefficients by hand, and get a new model that says so.

    The new model predicts, and `write_model` keeps the record of each change. Since it was not
    fitted, it has no standard errors, no statistics and no rows.

    Parameters
    ----------
    model
        A fit of `glm`, `lm` or `glm_nb`, or one that was read from a file. It is not changed.
    values
        The new coefficients by name, on the scale of the link.
    reason
        Why they were set, for whoever prints the model or reads its file.

    Returns
    -------
    Glm or Lm
        The model with those coefficients.

    Examples
    --------
    >>> m = r.glm("breaks ~ wool", "poisson", r.data("warpbreaks"))
    >>> capped = r.override_coefficients(m, {"woolB": -0.1}, "Discounts are capped at 10%")
    >>> print(r.capture_output(lambda: r.show(capped))[-1])
      woolB, fitted as -0.206: Discounts are capped at 10%
    """
    description = _describe(model, "override_coefficients")
    if not isinstance(reason, str) or not reason.strip():
        raise PyglmrError("'reason' must be text that says why the coefficients are overridden")
    if not hasattr(values, "items") or not len(values):
        raise PyglmrError("'values' must give at least one coefficient by its name")
    coefficients, overridden = description["coefficients"], description["overridden"]
    for name, value in values.items():
        if name not in coefficients:
            hint = suggestion(str(name), coefficients)
            raise PyglmrError(f"the model has no coefficient '{name}'{hint}")
        if coefficients[name] is None:
            raise PyglmrError(f"the coefficient '{name}' is aliased: the others stand for it")
        if not isinstance(value, Real) or not math.isfinite(value):
            raise PyglmrError(f"the coefficient '{name}' must be a finite number, not {value!r}")
        fitted = overridden.get(name, {"fitted": coefficients[name]})["fitted"]
        coefficients[name], overridden[name] = float(value), {"fitted": fitted, "reason": reason}
    description["statistics"] = {}
    description["information"].pop("root", None)
    return rebuild_model(Entry(description))
