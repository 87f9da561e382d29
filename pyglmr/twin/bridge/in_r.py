"""What a twin calls to run the code that stays in R."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from typing import Any

from pyglmr.base.indexing.brackets import item
from pyglmr.core.argument_types import FrameLike, RValue
from pyglmr.core.caller import caller
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.result import Result
from pyglmr.core.values import as_frame, as_list, is_frame
from pyglmr.syntax import is_syntactic
from pyglmr.twin.bridge.embedded import OBSERVERS, PackagesUnavailable, helper, texts
from pyglmr.twin.bridge.evaluation import (
    Prepared,
    give_value,
    prepare,
    run,
    split_variables,
)
from pyglmr.twin.bridge.forwarding import FORWARDING, install
from pyglmr.twin.bridge.handles import Handle
from pyglmr.twin.bridge.shared_state import SHARED, learn_names


@exported()
def in_r(
    code: str,
    /,
    *given: Mapping[str, RValue] | FrameLike,
    autoprint: bool = False,
    **variables: RValue,
) -> Any:
    """Run R code in R, and give its value.

    Data come back as Python's values, and anything else as a `Handle`. R shares the caller's global
    variables, random stream and options. Its text, warnings and figures arrive as they are made,
    and its errors are raised as `PyglmrError`.

    Parameters
    ----------
    code
        R code. Never paste a value into it: pass the value as a variable.
    *given
        A dict gives the value of pieces of the code, such as `{"resid(m)": r.residuals(m)}`. A
        frame puts its columns in view, as R's `with` does.
    autoprint
        Print the value as R's top level would, and return None.
    **variables
        The variables that the code uses. `my_data` serves for R's `my.data` too.

    Returns
    -------
    object
        The value of the code's last statement.
    """
    if not isinstance(code, str):
        raise PyglmrError(f"'code' must be R code in a string, not {type(code).__name__}")
    install()
    FORWARDING.acts += 1
    frame, pieces = sys._getframe(1), {}
    for one in given:
        pieces.update(one if isinstance(one, dict) else {})
    for observer in OBSERVERS:
        code = observer.rewrite(code)
    prepared = prepare(code, tuple(pieces))
    own = split_variables(prepared, variables, frame)
    shelved = dict(zip(prepared.labels, pieces.values(), strict=True)) if pieces else {}
    for one in reversed(given):
        own |= {} if isinstance(one, dict) else _read_columns(one, prepared)
    for name in [name for name in shelved if is_syntactic(name)]:
        own[name] = shelved.pop(name)
    is_apart = bool(own) or (prepared.may_assign and frame.f_locals is not frame.f_globals)
    answer = run(prepared, own if is_apart else None, frame, shelved=shelved, autoprint=autoprint)
    return give_value(*answer)


def _read_columns(data: Any, prepared: Prepared) -> dict[str, Any]:
    """The columns, items or fields that the code mentions."""
    mentioned = [name for names in prepared.names.values() for name in names]
    if isinstance(data, Handle):
        return {name: data[name] for name in mentioned if name in data.r_names}
    if isinstance(data, Result):
        return {name: data.field(name) for name in mentioned if name in data.r_names}
    if not is_frame(data) and not isinstance(data, list | Mapping):
        raise PyglmrError(f"give R a value by name, as in x=...: {type(data).__name__} has none")
    held = as_frame(data).columns if is_frame(data) else as_list(data).names or ()
    columns = {name: item(data, name) for name in mentioned if name in held}
    return columns | ({".data": data} if ".data" in mentioned else {})


@exported()
def use_r(*packages: str, names: Iterable[str] = (), optional: bool = False) -> None:
    """Open the bridge to R, and fail at once if R or one of the `packages` is not installed.

    From then on, a call that pyglmr refuses goes to R, and any result of ours can be given to R.
    `names` are R's names for global variables that R must find by itself, such as `print.score`.
    With `optional`, R is not started until it is needed.
    """
    install()
    FORWARDING.takes_refusals = True
    learn_names(names)
    if optional:
        return
    if lacking := list(helper("lacking_packages")(texts(packages))):
        listed = ", ".join(f'"{name}"' for name in lacking)
        raise PackagesUnavailable(
            f"{caller()[0].f_code.co_filename} needs R packages that are not installed: "
            f"{', '.join(lacking)}. In R, run install.packages(c({listed}))"
        )


@exported()
def library(*packages: str) -> None:
    """Attach packages in R, before the next code that runs there. Python's side needs none."""
    SHARED.packages += [(name, True) for name in packages]


@exported()
def detach_package(package: str) -> None:
    """Detach a package in R, before the next code that runs there."""
    SHARED.packages.append((package, False))
