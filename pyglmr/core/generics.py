"""Generic functions. A method lives with its class, and is imported when it is first needed."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, singledispatch, update_wrapper
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

from pyglmr.core import index

P = ParamSpec("P")
R = TypeVar("R", covariant=True)
F = TypeVar("F", bound=Callable[..., Any])
Method = Callable[..., Any]


class Generic(Protocol[P, R]):
    """As `functools.singledispatch` gives, but that its first argument may be named."""

    __name__: str
    registry: dict[type, Method]

    def __call__(self, *arguments: P.args, **options: P.kwargs) -> R: ...

    @overload
    def register(self, cls: type) -> Callable[[F], F]: ...
    @overload
    def register(self, cls: F) -> F: ...
    @overload
    def register(self, cls: type, method: F) -> F: ...

    def dispatch(self, cls: type) -> Method: ...


GENERICS: list[Generic[..., Any]] = []


def method_key(generic_name: str, class_name: str) -> str:
    """A method's key in the index. As in R, it is `summary.Glm`."""
    return f"{generic_name}.{class_name}"


def generic(default: Callable[P, R]) -> Generic[P, R]:
    """Make a function choose its method by the class of its first argument."""
    methods = singledispatch(default)
    first = default.__code__.co_varnames[0]

    @cache
    def load_methods(cls: type) -> None:
        for base in cls.__mro__:
            index.load(index.METHOD, method_key(default.__name__, base.__name__))

    def dispatch(cls: type) -> Method:
        load_methods(cls)
        return methods.dispatch(cls)

    def call(*arguments: Any, **options: Any) -> Any:
        if not arguments and first in options:
            arguments = (options.pop(first),)
        return (dispatch(arguments[0].__class__) if arguments else default)(*arguments, **options)

    update_wrapper(call, default)
    vars(call).update(register=methods.register, registry=methods.registry, dispatch=dispatch)
    GENERICS.append(result := cast("Generic[P, R]", call))
    return result
