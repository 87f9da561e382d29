"""The parts of R's language that a migrated script calls as functions."""

from pyglmr.base.language.evaluation import (
    autoprint,
    capture_output,
    column_or,
    deparse,
    from_to,
    invisible,
    match_arg,
    negate,
    switch_key,
)
from pyglmr.base.language.expectations import expect
from pyglmr.base.language.handlers import (
    condition_message,
    invoke_restart,
    try_,
    try_catch,
    with_calling_handlers,
)
from pyglmr.base.language.notebook import chunk_eval, inline, may_fail
from pyglmr.base.language.promises import Promise, force
from pyglmr.base.language.search_path import attach, attached, detach, forget
from pyglmr.base.language.series import lag_times
from pyglmr.base.language.session import (
    date,
    dir_exists,
    file_choose,
    proc_time,
    sys_date,
    sys_time,
    system_time,
)

__all__ = [
    "Promise",
    "attach",
    "attached",
    "autoprint",
    "capture_output",
    "chunk_eval",
    "column_or",
    "condition_message",
    "date",
    "deparse",
    "detach",
    "dir_exists",
    "expect",
    "file_choose",
    "force",
    "forget",
    "from_to",
    "inline",
    "invisible",
    "invoke_restart",
    "lag_times",
    "match_arg",
    "may_fail",
    "negate",
    "proc_time",
    "switch_key",
    "sys_date",
    "sys_time",
    "system_time",
    "try_",
    "try_catch",
    "with_calling_handlers",
]
