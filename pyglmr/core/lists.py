"""R's list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import suggestion
from pyglmr.core.result import lines


@exported()
class List(list[Any]):
    """A Python list whose items may have names: `x[0]`, `x["fit"]` and `x.fit` all work.

    A plain list of scalars stands for an R vector, so R's lists need a type of their own.
    `names` is None, or one string per item, "" where an item has none.
    """

    names: list[str] | None = None

    def __init__(
        self, items: Iterable[Any] | Mapping[str, Any] = (), names: Iterable[str] | None = None
    ) -> None:
        if isinstance(items, Mapping):
            names, items = list(items), items.values()
        super().__init__(items)
        self.names = None if names is None else [str(name) for name in names]

    def items(self) -> Iterator[tuple[str, Any]]:
        return zip(self.names or [""] * len(self), self, strict=True)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        if key not in (names := self.names or []):
            raise KeyError(f"the list has no item '{key}'{suggestion(key, names)}")
        return super().__getitem__(names.index(key))

    def __getattr__(self, attribute: str) -> Any:
        for name in self.names or ():
            if name.replace(".", "_") == attribute:
                return self[name]
        raise AttributeError(f"the list has no item '{attribute}'")

    def __repr__(self) -> str:
        return "\n".join(lines(self))
