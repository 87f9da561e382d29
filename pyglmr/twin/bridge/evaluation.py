"""Run R code for the twin, and the twin's functions for R."""

from __future__ import annotations

import linecache
import re
import threading
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from types import FrameType
from typing import Any

from pyglmr.base.evaluation import compute_with_visibility, invisible, visible
from pyglmr.core.conditions import PyglmrError, RWarning, handle_warnings, warn
from pyglmr.syntax import variable_name
from pyglmr.twin.bridge import watchdog
from pyglmr.twin.bridge.embedded import (
    OBSERVERS,
    PENDING,
    REQUESTS,
    Sexp,
    helper,
    interface,
    is_null,
    texts,
)
from pyglmr.twin.bridge.shared_state import SHARED, hear_from_r, share_variable, tell_r
from pyglmr.twin.bridge.values import FUNCTIONS, from_r, list_parameters, to_r
from pyglmr.twin.format import read_twin

_LIST = 19
_NAME = re.compile(r"`((?:[^`\\]|\\.)+)`|([\w.]+)")
_SHOWN = 60
# R runs one thing at a time.
_LOCK = threading.RLock()
# What R is running, the innermost last.
_PLACES = [""]


@dataclass(frozen=True, eq=False)
class Prepared:
    """R code, parsed."""

    code: str
    tree: Sexp
    # The names that stand for the pieces which Python computes.
    labels: tuple[str, ...]
    may_assign: bool
    # R's names for each Python name. Those in strings count, as a template may hold them.
    names: dict[str, list[str]]


@lru_cache(maxsize=1024)
def prepare(code: str, pieces: tuple[str, ...] = ()) -> Prepared:
    if "\0" in code:
        raise PyglmrError("R code cannot hold the character NUL")
    with _LOCK:
        tree = helper("prepare")(code, texts(pieces))
    if tree.typeof != _LIST:
        raise PyglmrError(f"this is not R code: {tree[0]}")
    names: dict[str, list[str]] = {}
    for name in dict.fromkeys(quoted or bare for quoted, bare in _NAME.findall(code)):
        names.setdefault(variable_name(name), []).append(name)
    return Prepared(code, tree, tuple(tree[1]), tree[2][0], names)


@lru_cache(maxsize=1024)
def _make_runner(prepared: Prepared, autoprint: bool, names: tuple[str, ...] | None) -> Sexp:
    return helper("make_runner")(prepared.tree, autoprint, texts(names))


def _is_global(name: str, value: Any, frame: FrameType) -> bool:
    code = frame.f_code
    return frame.f_globals.get(name, frame) is value and not (
        name in code.co_varnames or name in code.co_freevars or name in code.co_cellvars
    )


def split_variables(
    prepared: Prepared, variables: Mapping[str, Any], frame: FrameType
) -> dict[str, Any]:
    """By R's name, those that the code must be given. R finds the twin's global ones itself."""
    own = {}
    for keyword, value in variables.items():
        spellings = prepared.names.get(keyword, (keyword,))
        name = keyword if keyword in spellings else spellings[0]
        if not _is_global(keyword, value, frame):
            # A parameter that was not given.
            if value is not ...:
                own[name] = value
        else:
            share_variable(name, keyword)
    return own


def run(
    prepared: Prepared,
    own: Mapping[str, Any] | None,
    frame: FrameType,
    *,
    shelved: Mapping[str, Any] | None = None,
    autoprint: bool = False,
    is_twins: bool = True,
) -> tuple[Sexp, bool]:
    """The parcel of the code's value, and whether R would print it.

    The code has an environment for its `own` variables, unless that is None. `shelved` values
    outlast it, so that a call which R keeps can be run again. Code that `is_twins` counts as a
    part of the twin that is still in R.
    """
    with _LOCK:
        if SHARED.packages:
            load_packages(frame)
        parcels = [to_r(value) for value in own.values()] if own else ()
        for label, value in shelved.items() if shelved else ():
            helper("shelve")(label, to_r(value))
        tell_r(frame.f_globals)
        runner = _make_runner(prepared, autoprint, None if own is None else tuple(own))
        place = f"{prepared.code[:_SHOWN]} ({frame.f_code.co_filename}, line {frame.f_lineno})"
        for observer in (observers := OBSERVERS if is_twins else ()):
            observer.before_run(prepared.code)
        _PLACES.append(place)
        watchdog.mark(place)
        try:
            answer = runner(*parcels)
        except interface().embedded.RRuntimeError as failure:
            # No handler can run once R's stack is full.
            raise PyglmrError(str(failure).strip(), detail=_locate(frame)) from None
        finally:
            _PLACES.pop()
            watchdog.mark(_PLACES[-1])
            for observer in observers:
                observer.after_run()
        if answer.typeof != _LIST:
            return answer, True
        parcel, is_visible, error, news = answer
        if not is_null(news):
            hear_from_r(news)
        if PENDING:
            raise PENDING.pop()
        if not is_null(error):
            raise PyglmrError(error[0], detail=_locate(frame))
        return parcel, is_visible[0]


def load_packages(frame: FrameType) -> None:
    """Attach and detach those that wait for R's first use."""
    waiting, SHARED.packages = SHARED.packages, []
    for name, is_attached in waiting:
        code = "{.bridge$set_package(name, is_attached); NULL}"
        run_quietly(code, {"name": name, "is_attached": is_attached}, frame)


def run_quietly(code: str, own: Mapping[str, Any], frame: FrameType, seed: Any = None) -> Sexp:
    """The parcel of what the bridge's own code gives, which shows nothing and draws nothing.

    It sees session.R as `.bridge`. `seed` is the random stream to run it from.
    """
    prepared = prepare(f".bridge$quietly({code}, .seed)")
    return run(prepared, {**own, ".seed": seed}, frame, is_twins=False)[0]


def give_value(parcel: Sexp, is_visible: bool) -> Any:
    """Python's value, marked for `autoprint` as R has marked it."""
    return (visible if is_visible else invisible)(from_r(parcel))


def _locate(frame: FrameType) -> str:
    """Where R's error arose: in the script, if the caller is a twin's cell."""
    source = "".join(linecache.getlines(frame.f_code.co_filename))
    try:
        twin = read_twin(source)
    except PyglmrError:
        return "in R"
    cell = [one for one in twin.cells if one.line <= frame.f_lineno][-1]
    if not cell.r_lines:
        return "in R"
    first, last = cell.r_lines[0], cell.r_lines[-1]
    lines = f"line {first}" if first == last else f"lines {first}-{last}"
    return f"in R, at {lines} of {twin.origin or 'the script'}"


def _pass_on_warning(text: Sexp, is_about_r: Sexp) -> Sexp:
    if is_about_r[0]:
        warnings.warn(text[0], DeprecationWarning, stacklevel=1)
    else:
        warn(text[0])
    return texts([])


def _bind_arguments(function: Any, named: Any, more: Any) -> tuple[list[Any], dict[str, Any]]:
    """Python's arguments, from those that R has matched to parameters and those of its `...`."""
    given = {variable_name(name): value for name, value in named.items()}
    placed = [value for name, value in more.items() if not name]
    keywords = {variable_name(name): value for name, value in more.items() if name}
    leading = []
    for name in list_parameters(function):
        if variable_name(name) not in given:
            break
        leading.append(given.pop(variable_name(name)))
    return [*leading, *placed], given | keywords


def _call_function(number: Sexp, named: Sexp, more: Sexp, news: Sexp) -> Sexp:
    """Its errors and warnings become R's, which R's own code may catch."""
    if not is_null(news):
        hear_from_r(news)
    function, variables = FUNCTIONS[number[0]], SHARED.variables
    placed, keywords = _bind_arguments(function, from_r(named), from_r(more))
    given: list[str] = []

    def hold(warning: Warning) -> bool:
        if is_rs := isinstance(warning, RWarning):
            given.append(str(warning))
        return is_rs

    value, is_visible, errors = None, True, []
    try:
        with handle_warnings(hold):
            value, is_visible = compute_with_visibility(partial(function, *placed, **keywords))
    except PyglmrError as error:
        errors = [str(error).removesuffix(f": {error.detail}")]
    parcel = to_r(value)
    tell_r(variables)
    return helper("answer_of_call")(parcel, is_visible, texts(given), texts(errors))


REQUESTS.update(warning=_pass_on_warning, call=_call_function)
