"""The parts of R's language that a migrated script calls as functions."""

from pyglmr.base.language.evaluation import (
    autoprint,
    column_or,
    from_to,
    invisible,
    match_arg,
    switch_key,
)
from pyglmr.base.language.handlers import condition_message, try_, try_catch

__all__ = [
    "autoprint",
    "column_or",
    "condition_message",
    "from_to",
    "invisible",
    "match_arg",
    "switch_key",
    "try_",
    "try_catch",
]
