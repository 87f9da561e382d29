"""Where each public name, R function and method is defined, so that it loads on first use.

`tools/write_index.py` writes `index.tsv` from the declarations in the source, and a test checks it.
"""

from __future__ import annotations

import importlib
from collections.abc import KeysView
from functools import cache
from pathlib import Path

INDEX_FILE = Path(__file__).with_name("index.tsv")
# The kinds of row. A row has a kind, a key, a module, and a detail: for a public name its name in
# that module, and for an R function its package.
PUBLIC, R_FUNCTION, METHOD = "public", "r", "method"


@cache
def rows(kind: str) -> dict[str, list[tuple[str, str]]]:
    """By key, the module and the detail of each row of one kind."""
    found: dict[str, list[tuple[str, str]]] = {}
    for line in INDEX_FILE.read_text("utf-8").splitlines():
        row_kind, key, module, detail = line.split("\t")
        if row_kind == kind:
            found.setdefault(key, []).append((module, detail))
    return found


def load(kind: str, key: str) -> None:
    for module, _ in rows(kind).get(key, ()):
        importlib.import_module(module)


@cache
def load_all() -> None:
    """Import the whole library, for the tools that need every declaration."""
    for kind in (PUBLIC, R_FUNCTION, METHOD):
        for key in rows(kind):
            load(kind, key)


def public_names() -> KeysView[str]:
    return rows(PUBLIC).keys()


def load_public(name: str) -> object:
    ((module, attribute),) = rows(PUBLIC)[name]
    return getattr(importlib.import_module(module), attribute)
