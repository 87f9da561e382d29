"""The functions that give a column for a column, whatever they give for other values."""

from __future__ import annotations

from pyglmr.migrate.inference.call_info import CallInfo, infers
from pyglmr.migrate.inference.vectors import combined_mode
from pyglmr.migrate.static_types import NUMERIC, Kind, Mode, Shape

# By the mode of the result.
COLUMN_FUNCTIONS = {
    Mode.NUMBER: """rank ntile dense_rank min_rank percent_rank str_length str_count year day
        quarter week yday hour""",
    Mode.LOGICAL: "between is.nan is.infinite nzchar startsWith endsWith str_detect",
    Mode.TEXT: """paste paste0 format formatC substring weekdays months str_pad str_squish str_c
        str_to_title str_sub str_trim str_to_upper str_to_lower str_remove str_remove_all
        str_replace str_replace_all str_extract""",
    Mode.FACTOR: "as_factor",
    Mode.UNKNOWN: "pmin pmax na_if coalesce replace_na lead cummax",
    # They may give a factor.
    Mode.OTHER: "month wday",
}
_MODES = {name: mode for mode, names in COLUMN_FUNCTIONS.items() for name in names.split()}


@infers(" ".join(_MODES))
def _infer_column(given: CallInfo) -> Kind | None:
    longer = [kind for kind in given.all if kind.shape is not Shape.SCALAR]
    if not longer or given.get("collapse") or (rows := longer[0].rows) is None:
        return None
    if any(kind.shape is not Shape.COLUMN or kind.rows != rows for kind in longer):
        return None
    if given.all[0].shape is not Shape.COLUMN and not given.name.startswith("paste"):
        return None
    mode = _MODES[given.name]
    if mode is Mode.UNKNOWN and combined_mode(given.all) in NUMERIC:
        mode = Mode.NUMBER
    return Kind(Shape.COLUMN, mode, rows=rows, present=given.name.startswith("paste"))
