"""A chunk's options, and those of their values that are known without running R."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax.deparser import deparse
from pyglmr.syntax.literals import constant
from pyglmr.syntax.markdown import Fenced
from pyglmr.syntax.parser import parse_expression
from pyglmr.syntax.tree import Call, Constant, Node, Symbol
from pyglmr.syntax.yaml_values import compose, fields, option_code

if TYPE_CHECKING:
    from yaml import Node as Yaml

Options = dict[str, Node]
_LONGEST_RANGE = 100_000
_TRANSPARENT = ("(", "I", "normalizePath")
_SEPARATORS = {"file.path": "/", "paste0": ""}


class Unsettled(Exception):
    """What knitr would do here depends on running R. The message says why."""


def read_options(chunk: Fenced) -> Options:
    """A chunk's options, from its fence and its `#|` lines."""
    place = chunk.fence.place
    # The label runs to the last comma before the first option, and may hold commas of its own.
    before, sign, _ = chunk.header.partition("=")
    label = before.rpartition(",")[0] if sign else before.rstrip(" ,")
    rest = chunk.header[len(label) :].lstrip(" ,")
    options = _arguments(rest, place)
    if label.strip(" ,"):
        options["label"] = constant(label.strip(" ,'\""))
    if re.match(r"\s*[\w.]+\s*=", chunk.comments):
        options |= _arguments(chunk.comments, place)
    elif chunk.comments:
        what = f"{place}: the chunk's header"
        options |= yaml_options(fields(compose(chunk.comments, what)), what)
    if "id" in options:
        options.setdefault("label", options["id"])
    return options


def yaml_options(given: Mapping[str, Yaml], what: str) -> Options:
    return {
        name.replace("-", "."): parse_expression(option_code(value, what))
        for name, value in given.items()
    }


def _arguments(text: str, place: str) -> Options:
    try:
        return named_arguments(parse_expression(f"list({text}\n)"))
    except PyglmrError:
        raise PyglmrError(f"{place}: cannot read the chunk's options: {text}") from None


def named_arguments(node: Node) -> Options:
    arguments = node.arguments if isinstance(node, Call) else ()
    return {given.name: given.value for given in arguments if given.name and given.value}


def called_name(node: Node) -> str:
    """What a call calls, without its package: `read_chunk`, or `opts_chunk$set`."""
    if not isinstance(node, Call):
        return ""
    head = node.function
    if isinstance(head, Call) and head.name == "$" and len(head.operands) == 2:
        return "$".join(map(_name_without_package, head.operands))
    return _name_without_package(head)


def _name_without_package(node: Node) -> str:
    if isinstance(node, Call) and node.name in ("::", ":::") and node.operands:
        node = node.operands[-1]
    return node.name if isinstance(node, Symbol) else ""


def known_values(node: Node | None) -> list[Any] | None:
    """The items of a vector that is written out, or None if only R can tell."""
    if node is None or isinstance(node, Constant):
        return [] if node is None or node.value is None else [node.value]
    if isinstance(node, Symbol):
        return {"T": [True], "F": [False]}.get(node.name)
    if not isinstance(node, Call) or named_arguments(node):
        return None
    parts = [part for part in map(known_values, node.operands) if part is not None]
    if len(parts) != len(node.operands):
        return None
    name, items = called_name(node), [item for part in parts for item in part]
    if name == "c" or (name in _TRANSPARENT and len(parts) == 1):
        return items
    if name == "-" and len(parts) == 1 and are_numbers(items):
        return [-item for item in items]
    if name == ":" and len(items) == 2 and are_numbers(items):
        low, high = sorted(items)
        return list(range(int(low), int(high) + 1)) if high - low < _LONGEST_RANGE else None
    if name in _SEPARATORS and len(items) == len(parts) and all(type(x) is str for x in items):
        return [_SEPARATORS[name].join(items)]
    return None


def are_numbers(items: list[Any]) -> bool:
    return all(isinstance(x, int | float) and not isinstance(x, bool) for x in items)


def known_texts(options: Options, name: str) -> list[str]:
    """The strings that an option gives: none if it is absent."""
    values = known_values(options.get(name))
    if values is None or not all(isinstance(value, str) for value in values):
        raise Unsettled(f"only R can tell what `{name} = {deparse(options[name])}` gives")
    return values


def is_flag(node: Node | None, value: bool) -> bool:
    """Whether it is TRUE, or FALSE, written out."""
    values = known_values(node) or []
    return len(values) == 1 and values[0] is value


def plain_options(options: Options) -> dict[str, Any]:
    """Each option as its one value, or else as its code."""
    known = {name: known_values(node) or [] for name, node in options.items()}
    return {
        name: known[name][0] if len(known[name]) == 1 else deparse(node)
        for name, node in options.items()
        if known_values(node) != []
    }
