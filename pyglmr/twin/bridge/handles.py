"""What stands in Python for an object that stays in R."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NoReturn

from pyglmr.core.catalogue import exported, snake_case
from pyglmr.core.conditions import Unsupported
from pyglmr.twin.bridge.embedded import Sexp, helper

_BINARY = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "pow": "^", "mod": "%%"}
_BINARY |= {"floordiv": "%/%", "matmul": "%*%", "and": "&", "or": "|"}
_OTHERS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_OTHERS |= {"neg": "-", "invert": "!", "abs": "abs"}


def _call(function: str | Handle, /, *arguments: Any, **options: Any) -> Any:
    # The calls are written by a file that needs this one.
    from pyglmr.twin.bridge.calls import call_by_name

    return call_by_name(function, arguments, options)


@exported()
class Handle:
    """An R object that Python has no value for, such as another package's fit.

    It prints as in R, `h.name` and `h["name"]` give its parts, and it can be passed back to
    `in_r`. Given a handle, pyglmr's functions call R's.
    """

    # numpy and pandas then leave an operator to this class.
    __array_ufunc__ = None
    __pandas_priority__ = 5000

    def __init__(self, parcel: Sexp) -> None:
        self._parcel = parcel

    @property
    def r_class(self) -> tuple[str, ...]:
        return tuple(helper("classes_of")(self._parcel))

    @property
    def r_names(self) -> tuple[str, ...]:
        """The names of its items, or of its slots."""
        return tuple(helper("fields_of")(self._parcel))

    @staticmethod
    def find_r_method(generic_name: str) -> Callable[..., Any]:
        """Every generic function has R's own for its method."""
        from pyglmr.twin.bridge.calls import method_in_r

        return method_in_r(generic_name)

    def __getattr__(self, attribute: str) -> Any:
        for name in () if attribute.startswith("_") else self.r_names:
            if attribute in (name, snake_case(name)):
                return _call("$", self, name)
        raise AttributeError(f"R's object has no field '{attribute}'")

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return _call("getElement", self, key)
        if isinstance(key, list) and all(isinstance(one, str) for one in key):
            return _call("[", self, key)
        raise Unsupported("a handle takes names: for R's positions, use r.at or r.item")

    def __setitem__(self, name: str, value: Any) -> None:
        from pyglmr.twin.bridge.values import to_r

        self._parcel = helper("as_parcel")(to_r(_call("[[<-", self, name, value=value)))

    def __len__(self) -> int:
        return int(_call("NROW", self))

    def __bool__(self) -> bool:
        return bool(_call("isTRUE", _call("as.logical", self)))

    def __iter__(self) -> Iterator[Any]:
        return iter(_call("each", self))

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise Unsupported(f"R's {self.r_class[0]} object is no array")

    def __reduce__(self) -> NoReturn:
        raise Unsupported("a handle cannot be pickled: save its object in R, with saveRDS")

    def __repr__(self) -> str:
        return "\n".join(self.find_r_method("lines")(self))

    # A twin writes these for a frame, which may turn out to be of a class that stays in R.

    def copy(self) -> Handle:
        return type(self)(self._parcel)

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self.r_names else default

    def pipe(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        return function(self, *arguments, **options)

    def drop(self, columns: str) -> Any:
        return _call("[[<-", self, columns, value=None)

    def __deepcopy__(self, _: object) -> Handle:
        return self.copy()

    __copy__ = copy


class FunctionHandle(Handle):
    """A function of R's."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return _call(self, *arguments, **options)


def _operator(symbol: str, is_reflected: bool = False) -> Callable[..., Any]:
    call = partial(_call, symbol)
    return (lambda self, other: call(other, self)) if is_reflected else lambda *both: call(*both)


for _name, _symbol in (_BINARY | _OTHERS).items():
    setattr(Handle, f"__{_name}__", _operator(_symbol))
for _name, _symbol in _BINARY.items():
    setattr(Handle, f"__r{_name}__", _operator(_symbol, is_reflected=True))
