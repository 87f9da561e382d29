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


def find_library_calls(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Attribute(ast.Name("r"), name)) if name != "not_migrated":
                yield name


def main(places: Sequence[Path]) -> None:
    twins = [
        one for place in places for one in ([place] if place.is_file() else place.rglob("*.py"))
    ]
    calls = Counter(name for twin in twins for name in find_library_calls(twin.read_text("utf-8")))
    if not calls:
        sys.exit("no call of the library was found: give twins, or folders of twins")
    helpers = Counter({name: count for name, count in calls.items() if name in HELPERS})
    print(", ".join(f"{name} {count}" for name, count in helpers.most_common()))
    share = helpers.total() / calls.total()
    print(f"{len(twins)} twins: {helpers.total()} helpers in {calls.total()} calls, {share:.1%}")


if __name__ == "__main__":
    main([Path(one) for one in sys.argv[1:]])
