"""Count the calls of twins that only stand for an index or an operator.

usage: python tools/count_helpers.py TWIN_OR_FOLDER...

The share is taken among all the calls of the library, `r.name(...)`, but for the gaps. A plain
form leaves both counts, so the share falls more slowly than the number of helpers.
"""

from __future__ import annotations

import ast
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

INDEXING = """at item field rows columns drop drop_rows drop_columns column_or
    set_at set_item set_field put put_item put_cell"""
OPERATORS = """add subtract multiply divide pow mod floor_divide equal not_equal less less_equal
    greater greater_equal and_ or_ not_ and_then or_else truth colon from_to"""
HELPERS = frozenset(f"{INDEXING} {OPERATORS}".split())


def find_library_calls(source: str) -> Iterator[tuple[str, bool]]:
    """The name of each call, and whether its statement uses the result of a gap."""
    unknown: set[str] = set()
    for statement in ast.parse(source).body:
        nodes = list(ast.walk(statement))
        calls = [name for name in map(_library_name, nodes) if name]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        written = {one.id for one in names if isinstance(one.ctx, ast.Store)}
        read = {one.id for one in names if isinstance(one.ctx, ast.Load)}
        needs_gap = "not_migrated" in calls or bool(read & unknown)
        unknown = unknown | written if needs_gap else unknown - written
        yield from ((name, needs_gap) for name in calls if name != "not_migrated")


def _library_name(node: ast.AST) -> str | None:
    match node:
        case ast.Call(ast.Attribute(ast.Name("r"), name)):
            return name
    return None


def describe(title: str, names: Sequence[str]) -> None:
    helpers = Counter(name for name in names if name in HELPERS)
    share = helpers.total() / max(len(names), 1)
    print(f"{title}: {helpers.total()} helpers in {len(names)} calls, {share:.1%}")
    print("  " + ", ".join(f"{name} {count}" for name, count in helpers.most_common()))


def main(places: Sequence[Path]) -> None:
    folders = ([place] if place.is_file() else place.rglob("*.py") for place in places)
    twins = [twin for folder in folders for twin in folder]
    calls = [one for twin in twins for one in find_library_calls(twin.read_text("utf-8"))]
    if not calls:
        sys.exit("no call of the library was found: give twins, or folders of twins")
    describe(f"{len(twins)} twins", [name for name, _ in calls])
    # Nothing is known of a gap's result, so no plain form can apply to it.
    describe("Using no gap's result", [name for name, needs_gap in calls if not needs_gap])


if __name__ == "__main__":
    main([Path(one) for one in sys.argv[1:]])
