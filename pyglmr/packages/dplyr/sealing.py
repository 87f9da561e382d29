"""Copies of Python functions that reach nothing but constants, and what they are handed.

Such a copy cannot print, draw a random number or change a variable. So it may be tried on
stand-ins for its arguments, and if it fails, the function itself can be run as if nothing had been.
"""

from __future__ import annotations

import builtins
import dis
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import NoReturn

from pyglmr.core.values import is_scalar
from pyglmr.packages.dplyr.groups import OfColumn
from pyglmr.packages.tidyselect import Quoted

# What a copy calls in place of a function, or None if nothing stands for that one.
Substitute = Callable[[object], object | None]

_MODULES = ("pyglmr", "numpy", "pandas", "math")
# These would change the copy's variables and not the function's, or tell a stand-in from a value.
_REFUSED = frozenset(
    ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_DEREF", "DELETE_DEREF", "STORE_ATTR", "IS_OP")
)


class OutOfReach(Exception):
    """The code needs something that a sealed copy, or a stand-in, does not have."""


class Opaque:
    """Stands for a value that sealed code must not see. Whatever is done with it fails."""

    __slots__ = ()

    def __bool__(self, *_: object) -> NoReturn:
        raise OutOfReach

    __eq__ = __ne__ = __repr__ = __bool__


class _Module(Opaque):
    def __init__(self, module: ModuleType, substitute: Substitute) -> None:
        self._find = lambda name: seal(getattr(module, name), substitute)

    def __getattr__(self, name: str) -> object:
        return self._find(name)


def seal(value: object, substitute: Substitute) -> object:
    """What sealed code sees of a value."""
    if value is None or value is ... or is_scalar(value):
        return value
    if (other := substitute(value)) is not None:
        return other
    if isinstance(value, FunctionType):
        # It is copied only when called, as it may refer to itself.
        return lambda *args, **kwargs: _copy_function(value, substitute)(*args, **kwargs)
    if isinstance(value, ModuleType) and value.__name__ in _MODULES:
        return _Module(value, substitute)
    if isinstance(value, Quoted):
        return replace(value, compute=seal(value.compute, substitute))  # type: ignore[arg-type]
    if isinstance(value, OfColumn):
        return replace(value, function=seal(value.function, substitute))  # type: ignore[arg-type]
    if type(value) is tuple:
        return tuple(seal(one, substitute) for one in value)
    if type(value) is dict:
        return MappingProxyType({key: seal(one, substitute) for key, one in value.items()})
    if type(value) is partial:
        function, args, kwargs = seal((value.func, value.args, value.keywords), substitute)  # type: ignore[misc]
        return partial(function, *args, **kwargs)  # type: ignore[has-type]
    return Opaque()


@lru_cache(maxsize=256)
def _names_read(code: CodeType) -> frozenset[str]:
    """The global names that code reads, with those of the functions that it defines."""
    steps = list(dis.get_instructions(code))
    # A handler of exceptions would take a stand-in's refusal for an error of its own.
    if code.co_exceptiontable or any(step.opname in _REFUSED for step in steps):
        raise OutOfReach
    inner = [_names_read(one) for one in code.co_consts if isinstance(one, CodeType)]
    return frozenset(step.argval for step in steps if step.opname == "LOAD_GLOBAL").union(*inner)


def _copy_function(function: FunctionType, substitute: Substitute) -> FunctionType:
    def sealed(name: str) -> object:
        known = function.__globals__ if name in function.__globals__ else vars(builtins)
        return seal(known[name], substitute)

    names = {name: sealed(name) for name in _names_read(function.__code__)}
    cells = [CellType(seal(cell.cell_contents, substitute)) for cell in function.__closure__ or ()]
    defaults = tuple(seal(one, substitute) for one in function.__defaults__ or ())
    copy = FunctionType(
        function.__code__, names | {"__builtins__": {}}, None, defaults, tuple(cells)
    )
    keywords = function.__kwdefaults__ or {}
    copy.__kwdefaults__ = {name: seal(one, substitute) for name, one in keywords.items()}
    return copy
