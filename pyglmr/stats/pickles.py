"""What a pickled model holds: its state, in a numbered format, and none of our classes.

Users' files name `pyglmr.stats.pickles.restore` and nothing else of the package, so that function
must never move. To change what a state holds, raise `FORMAT`, and make `restore` bring each
earlier state up to date. tests/models/pickled has a sample of each format.
"""

from __future__ import annotations

import copyreg
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from pyglmr.core import index
from pyglmr.core.attributes import _Sealed
from pyglmr.core.catalogue import public_name
from pyglmr.core.classed import NamedNumber
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.single import Single
from pyglmr.core.vector import Integer, OwnContrasts, Vector
from pyglmr.fitting.families import Family
from pyglmr.fitting.links import Link, make_link, power
from pyglmr.formula.notation import Formula
from pyglmr.printing.style import RFrame, marked
from pyglmr.stats.generics import FittedModel
from pyglmr.stats.model.call import ModelCall, recorded_site
from pyglmr.stats.model.classes import Model, is_partitioned
from pyglmr.stats.model.edited import EditedModel
from pyglmr.stats.model.fields import Coefficients
from pyglmr.stats.model.lookup import find_classes, is_ours, name_maker
from pyglmr.stats.model.state import (
    State,
    load_frame,
    load_irls,
    load_layout,
    read_attributes,
    save_frame,
    save_irls,
    save_layout,
)
from pyglmr.stats.model.unused_columns import drop_unused_columns
from pyglmr.stats.saved.entries import Entry

T = TypeVar("T")
FORMAT = 1

_PARTS = ("call", "frame", "layout", "problem", "outcome", "census", "settings")
_VECTOR = (
    *("data", "na", "index", "column", "levels", "ordered"),
    *("dim", "dimnames", "attributes", "scalar"),
)


def restore(version: int, kind: str, state: Any) -> Any:
    """A model, or a value inside one, from its state."""
    if version > FORMAT:
        raise PyglmrError(
            f"this model was pickled in format {version}, and this pyglmr reads formats up to "
            f"{FORMAT}: install a newer pyglmr"
        )
    return _LOADERS[kind](state)


@dataclass(frozen=True)
class Stored:
    """What is pickled as the `state` of one `kind` of value, and read back as that value."""

    kind: str
    state: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (FORMAT, self.kind, self.state)


def reduce_model(model: FittedModel) -> tuple[Any, ...]:
    call, frame = model.call, model.frame
    in_memory = not is_partitioned(call.spec.data)
    if in_memory:
        call, frame = drop_unused_columns(call, frame)
    elif isinstance(model, Model):
        from pyglmr.stats.glm_dask import narrow_data

        call = call.with_arguments(data=narrow_data(model))
    kind, own = type(model), {one.name for one in fields(model)}
    layout = save_layout(model.layout)
    state = {
        "function": _name_class(type(call.spec), call.function),
        "class": _name_class(kind, kind.r_class[0]),
        "arguments": _name_functions(dict(call.arguments)),
        "sources": {name: code for name in call.given if (code := call.source(name))},
        "variables": call.remembered,
        "frame": save_frame(frame),
        "layout": layout | {"contrasts": _name_functions(layout["contrasts"])},
        "irls": save_irls(model, in_memory) if isinstance(model, Model) else None,
        "fields": {name: getattr(model, name) for name in sorted(own.difference(_PARTS))},
        "attributes": {
            name: value
            for name, value in vars(model).items()
            if name not in own and not _is_computed(kind, name)
        },
    }
    return Stored("model", state).__reduce__()


def _is_computed(kind: type, name: str) -> bool:
    """The null deviance is kept, as computing it again may take a fit and repeat its warnings."""
    field = getattr(kind, name.removeprefix("_"), None)
    return name != "null_deviance" and isinstance(field, property | cached_property)


def load_model(state: State) -> FittedModel:
    spec, kind = find_classes(state["function"], state["class"])
    arguments, site = state["arguments"], recorded_site(state["sources"])
    call = ModelCall(spec(**arguments), tuple(arguments), site, remembered=state["variables"])
    frame, layout = load_frame(state["frame"]), load_layout(state["layout"])
    irls = load_irls(state["irls"], frame, layout) if state["irls"] else {}
    model = kind(call, frame, layout, **irls, **state["fields"])
    return model.with_attributes(**state["attributes"])


def _name_class(kind: type, r_name: str) -> str | type:
    """One of our classes goes by its name in R, and a user's own as pickle would have it."""
    return r_name if is_ours(kind) else kind


def _name_functions(value: Any) -> Any:
    """The library's functions, as in `family=r.binomial`, go by their public names."""
    if isinstance(value, List):
        return List(map(_name_functions, value), value.names)
    if type(value) is dict:
        return {key: _name_functions(item) for key, item in value.items()}
    if inspect.isfunction(value) and is_ours(value) and public_name(value) in index.public_names():
        return Stored("function", public_name(value))
    return value


def _save_family(family: Family) -> State:
    options = family.arguments
    link = {"link": options.pop("link")} if "link" in options else {}
    dispersed = family.distribution.dispersed
    return {"function": name_maker(family), **link, "options": options, "dispersed": dispersed}


def load_family(state: State) -> Family:
    make: Any = index.load_public(state["function"])
    link = {"link": state["link"]} if "link" in state else {}
    family = make(**link, **state["options"])
    return replace(family, distribution=replace(family.distribution, dispersed=state["dispersed"]))


def _load_table(state: tuple[pd.DataFrame, State]) -> RFrame:
    return marked(state[0], **state[1])


def _load_rowless(state: State) -> FittedModel:
    from pyglmr.stats.saved.description import rebuild_model
    from pyglmr.stats.saved.r_fields import attach_fields

    model = rebuild_model(Entry(state["description"]))
    if state["names"] is not None:
        attach_fields(model, state["names"], state["fields"])
    return model.with_attributes(**state["attributes"])


_LOADERS: dict[str, Callable[[Any], Any]] = {
    "model": load_model,
    "model without rows": _load_rowless,
    "edited model": lambda state: EditedModel(*state),
    "function": index.load_public,
}


def _store(kind: str, cls: type[T], save: Callable[[T], Any], load: Callable[[Any], T]) -> None:
    """Such values may lie anywhere in a model, even inside pandas' objects, so pickle is told."""
    _LOADERS[kind] = load
    copyreg.pickle(cls, lambda value: Stored(kind, save(value)).__reduce__())


_store("integer", Integer, int, Integer)
_store("named number", NamedNumber, lambda x: (float(x), x.attrs), lambda x: NamedNumber(*x))
_store("named item", Single, pd.Series, Single)
_store("coefficients", Coefficients, pd.Series, Coefficients)
_store("vector", Vector, lambda x: read_attributes(x, _VECTOR), lambda state: Vector(**state))
_store("list", List, lambda x: (list(x), x.names), lambda state: List(*state))
_store("table", RFrame, lambda x: (pd.DataFrame(x), x.attrs), _load_table)
_store("attribute", _Sealed, lambda x: x.value, _Sealed)
_store("contrasts", OwnContrasts, lambda x: x.choice, OwnContrasts)
_store("formula", Formula, lambda x: x.text, Formula)
_store("family", Family, _save_family, load_family)
_store(
    "link",
    Link,
    lambda link: link.__reduce__()[1][0],
    lambda state: make_link(state) if isinstance(state, str) else power(state),
)
