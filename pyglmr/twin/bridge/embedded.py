"""R inside this process, through rpy2: starting it, calling session.R, and answering it."""

from __future__ import annotations

import atexit
import importlib
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.streams import write_to

# One of rpy2's objects, or a Python scalar that it takes for one.
Sexp: TypeAlias = Any

# No profile is read, as none is when `verify` runs the script.
R_OPTIONS = ("pyglmr", "--quiet", "--no-save", "--no-restore", "--no-init-file", "--no-site-file")
# What R may ask of Python, by name.
REQUESTS: dict[str, Callable[..., Sexp]] = {}
# An exception of Python's that waits for R to leave the code that it runs.
PENDING: list[BaseException] = []


class RUnavailable(PyglmrError):
    """R, rpy2 or a package that the twin needs is not installed."""


class PackagesUnavailable(RUnavailable):
    """R is there, and lacks packages that the twin needs."""


class Observer:
    """`verify` puts one of its own in `OBSERVERS`, to see R's side of a twin."""

    def before_start(self) -> None:
        """R is about to start."""

    def after_start(self, session: Sexp) -> None:
        """`session` is the environment of session.R."""

    def rewrite(self, code: str) -> str:
        """The code to run in place of the twin's own."""
        return code

    def before_run(self, code: str) -> None:
        """R is about to run a part of the twin."""

    def after_run(self) -> None:
        """R has run it, whether or not it failed."""


OBSERVERS: list[Observer] = []


@cache
def interface() -> Any:
    """rpy2's `rinterface`, with R started."""
    try:
        # By name, so that the type check gives the same result with and without rpy2.
        rinterface, callbacks, embedded = (
            importlib.import_module(f"rpy2.{name}")
            for name in ("rinterface", "rinterface_lib.callbacks", "rinterface_lib.embedded")
        )
        for observer in OBSERVERS:
            observer.before_start()
        if not embedded.isinitialized():
            # pyglmr prints R's English text, and so must R.
            os.environ["LANGUAGE"] = "en"
            embedded.set_initoptions(R_OPTIONS)
            rinterface.initr(interactive=False)
    except Exception as error:
        raise RUnavailable(
            f"this code runs in R, which needs R and rpy2 ({error}): install them with "
            "`conda install -c conda-forge r-base rpy2`, or R from r-project.org and then "
            "`pip install rpy2`"
        ) from None
    vars(callbacks).update(
        consolewrite_print=lambda text: write_to(sys.stdout, text),
        consolewrite_warnerror=lambda text: write_to(sys.stderr, text),
    )
    return rinterface


@cache
def _session() -> tuple[Sexp, Sexp]:
    """The environment of session.R, and its way to Python, which must be kept alive."""
    rinterface = interface()
    base = rinterface.baseenv
    session = base["new.env"](parent=base)
    for source in sorted(Path(__file__).parent.glob("*.R")):
        base["sys.source"](str(source), session)
    callback = rinterface.rternalize(_answer)
    session["start"](callback)
    # rpy2 complains of a callback that outlives its own module.
    atexit.register(_session.cache_clear)
    for observer in OBSERVERS:
        observer.after_start(session)
    return session, callback


def is_started() -> bool:
    return bool(_session.cache_info().currsize)


@cache
def helper(name: str) -> Callable[..., Sexp]:
    """A function of session.R."""
    return _session()[0][name]


def texts(items: Sequence[str] | None) -> Sexp:
    """A character vector, or NULL."""
    return interface().NULL if items is None else interface().StrSexpVector(list(items))


def is_null(value: Sexp) -> bool:
    return value is None or value.typeof == 0


def _answer(*arguments: Sexp) -> Sexp:
    """No exception may cross R's own frames, so R is told to leave them first."""
    request, *given = arguments
    try:
        return REQUESTS[request[0]](*given)
    except BaseException as error:
        PENDING.append(error)
        return interface().BoolSexpVector([False])
