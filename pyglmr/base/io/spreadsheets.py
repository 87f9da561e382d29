"""Text that a spreadsheet would run as a formula, and the apostrophe that prevents it."""

from __future__ import annotations

import re

from pyglmr.base.io.notation import is_number

# A number, or a cell such as A1.
_OPERAND = r"[\s()+-]*+(?:\d[\d.,]*+%?|\$?[A-Z]{1,3}\$?\d++)[\s)]*+"
_FORMULA = re.compile(
    rf"""\s*+(?:
        =.
      | [-+@] (?:
            [\s(+@-]*+ [^\W\d][\w.]*+ \s*+ \(       # a function's call
          | .*? [^\W\d] \d{{0,3}} \(                # the same, further on
          | [^|]*+ \| .* !                          # a link to another program
          | .*? ! [$A-Za-z]                         # a cell of another sheet
          | {_OPERAND} (?: [-+*/^&=<>:] {_OPERAND} )+ $
          | \$?[A-Z]{{1,3}}\$?\d+ $
        )
    )""",
    re.DOTALL | re.VERBOSE,
)
_GUARD = re.compile(rb"'\s*+[-=+@]")


def would_run(text: str) -> bool:
    """Whether a spreadsheet computes it. After a sign, words such as `-18 ans` stay words."""
    return bool(_FORMULA.match(text)) and not is_number(text)


def may_hold_guards(data: bytes) -> bool:
    """A quick test of a whole file, which spares looking at each of its texts."""
    return b"'" in data and bool(_GUARD.search(data))


def remove_guard(text: str) -> str:
    """The text as it was before `write_table` put an apostrophe in front of it."""
    return text[1:] if text.startswith("'") and would_run(text[1:]) else text
