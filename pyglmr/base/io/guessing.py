"""A file's separator, judged from its first records. The reader's own stands if it fits."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import islice, zip_longest

from pyglmr.base.io.notation import decimal_marks, is_number, is_present, mostly_numbers
from pyglmr.base.io.records import Dialect, Records
from pyglmr.base.io.sources import SourceText
from pyglmr.base.io.titles import count_title_rows
from pyglmr.core.conditions import PyglmrError

SEPARATORS = {";": "semicolons", "\t": "tabs", "|": "bars", ",": "commas", "": "spaces"}
_RECORDS = 40
# Commas and spaces also occur inside numbers, so they can seem to separate what they do not.
_IN_NUMBERS = (",", "")


class Agreement(IntEnum):
    """How well the lines agree with a first line of two fields or more."""

    NONE = 0
    MOSTLY = 1
    WITH_ROW_NAMES = 2
    EXACT = 3


@dataclass(frozen=True)
class Split:
    """The first lines as one separator cuts them."""

    sep: str
    header: list[str]
    body: list[list[str]]
    has_title: bool = False
    cuts_quotes: bool = False

    @property
    def fit(self) -> Agreement:
        extra = [len(row) - len(self.header) for row in self.body]
        if len(self.header) < 2:
            return Agreement.NONE
        if not any(extra):
            return Agreement.EXACT
        if set(extra) == {1}:
            return Agreement.WITH_ROW_NAMES
        return (
            Agreement.MOSTLY
            if extra.count(0) + extra.count(1) >= 0.75 * len(extra)
            else Agreement.NONE
        )

    @property
    def rank(self) -> tuple[Agreement, bool]:
        return self.fit, not self.has_title

    @property
    def is_one_column(self) -> bool:
        return all(len(row) == 1 for row in (self.header, *self.body))

    @property
    def numeric_columns(self) -> int:
        return sum(map(mostly_numbers, zip_longest(*self.body, fillvalue="")))

    def describe(self) -> str:
        fields = " and ".join(map(repr, (self.body or [self.header])[0][:4]))
        return f"{fields} with sep={self.sep!r}"


def _split(text: SourceText, dialect: Dialect, skip: int) -> Split:
    records = Records(text, replace(dialect, lenient=True), skip)
    try:
        rows = [record.fields for record in islice(records, _RECORDS)]
    except PyglmrError:
        rows = []
    title = count_title_rows(rows)
    header, *body = [row for row in rows[title:] if "".join(row).strip()] or [[]]
    return Split(dialect.sep, header, body, title > 0, records.stray_quote is not None)


def find_separator(text: SourceText, dialect: Dialect, skip: int, dec: str) -> str:
    """The separator that makes a table. Where two do, and neither is plainly wrong, an error."""
    start = text.data[(offset := text.offset(skip)) : offset + 2**16].decode(errors="ignore")
    others = [sep for sep in SEPARATORS if sep != dialect.sep and (sep or " ") in start]
    own = _split(text, dialect, skip)
    splits = (_split(text, replace(dialect, sep=sep), skip) for sep in others)
    rivals = [split for split in splits if _is_rival(split, own, start)]
    if not rivals:
        return ";" if _holds_decimal_commas(own, text) else own.sep
    rival = max(rivals, key=lambda split: (split.rank, len(split.header)))
    if own.is_one_column:
        chosen = _choose_for_one_column(own, rival, dec)
    else:
        chosen = rival if rival.rank > own.rank or not own.fit else _choose_for_table(own, rival)
    if chosen is None:
        raise _two_readings(text, own, rival)
    return chosen.sep


def _choose_for_one_column(own: Split, rival: Split, dec: str) -> Split | None:
    """Lines that the reader's separator leaves whole are mostly rows, but may be single values."""
    name, values = own.header[0], [row[0] for row in own.body if is_present(row[0])]
    # In prose such as "taille, cm" a space follows the comma.
    is_prose = rival.sep == "," and ", " in name
    if values and rival.sep in _IN_NUMBERS and all(map(is_number, values)):
        return own if is_prose or (rival.sep == dec and is_number(name)) else None
    return own if is_prose and not rival.numeric_columns else rival


def _choose_for_table(own: Split, rival: Split) -> Split | None:
    """The reader's own table, unless its separator seems to cut through the other's numbers."""
    if rival.rank < own.rank or own.sep not in _IN_NUMBERS or not rival.numeric_columns:
        return own
    gain = rival.numeric_columns - own.numeric_columns
    if gain < 0 or (gain == 0 and own.sep == ""):
        return own
    return rival if gain > 0 and len(rival.header) > len(own.header) else None


def _is_rival(split: Split, own: Split, start: str) -> bool:
    if not split.fit or (own.fit and split.cuts_quotes and not own.cuts_quotes):
        return False
    if split.sep:
        return True
    # Most text holds spaces. They separate only quoted names, or what is then mostly numbers.
    if len(own.header) > 1:
        return False
    if '" "' in start.partition("\n")[0]:
        return split.fit >= Agreement.WITH_ROW_NAMES and '"" ""' not in start
    return split.fit is Agreement.EXACT and 2 * split.numeric_columns > len(split.header)


def _holds_decimal_commas(own: Split, text: SourceText) -> bool:
    """Whether a lone name heads numbers such as 1,5, of which R takes the 1 for a row name."""
    lines = [line for row in own.body if is_present(line := ",".join(row).strip())]
    if own.sep != "," or len(own.header) != 1 or own.is_one_column:
        return False
    if "," not in decimal_marks(lines) or text.data.startswith(b'"'):
        return False
    names = [row[0] for row in own.body]
    if len(set(names)) < len(names) or {len(row) for row in own.body} != {2}:
        return True
    if names != [str(row) for row in range(1, len(names) + 1)]:
        raise _two_readings(text, own, Split(";", own.header, [lines[:1]]))
    return False


def _two_readings(text: SourceText, first: Split, second: Split) -> PyglmrError:
    return PyglmrError(
        f"'{text.name}' can be read in two ways. Its first row holds {first.describe()}, or "
        f"{second.describe()}: give the sep that is right."
    )
