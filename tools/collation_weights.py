"""Write pyglmr/core/collation.npz, the ranks of the weights in Unicode's root collation.

Run it when Unicode grows. It needs PyICU, which pyglmr itself does not. The order is that of the
Unicode Consortium's CLDR data, under the Unicode License v3.
"""

import icu
import numpy as np

from pyglmr.core.collation import CATALAN_DOT, PARTS, WEIGHTS_FILE

COLLATOR = icu.Collator.createInstance(icu.Locale.getRoot())
CONTINUATION = 0xC0


def read_weights(text: str) -> list[tuple[int, int, int]]:
    """ICU hands out a long weight in two halves, and marks the second."""
    rows: list[tuple[int, int, int]] = []
    for signed in COLLATOR.createCollationElementIterator(text):
        half = signed & 0xFFFFFFFF
        primary, secondary, tertiary = half >> 16, half >> 8 & 0xFF, half & 0x3F
        if half & CONTINUATION == CONTINUATION:
            first = rows.pop()
            rows.append((first[0] | primary, first[1] | secondary, first[2] | tertiary))
        else:
            rows.append((primary << 16, secondary << 8, tertiary << 8))
    return rows or [(0, 0, 0)]


def is_listed(point: int) -> bool:
    """Hangul syllables sort as their letters, and unassigned or private characters by number."""
    kinds = icu.UCharCategory
    is_known = icu.Char.charType(point) not in (
        kinds.UNASSIGNED,
        kinds.PRIVATE_USE_CHAR,
        kinds.SURROGATE,
    )
    return is_known and not 0xAC00 <= point <= 0xD7A3


def main() -> None:
    found = {point: read_weights(chr(point)) for point in range(0x110000) if is_listed(point)}
    found[ord(CATALAN_DOT)] = read_weights("l·")[1:]
    table = np.array([(point, *row) for point in sorted(found) for row in found[point]]).T
    for level in (1, 2, 3):
        table[level] = np.unique(table[level], return_inverse=True)[1]
    parts = np.split(table, table[0].searchsorted(list(PARTS.values())[1:]), axis=1)
    # The differences between neighbours compress far better than the ranks do.
    steps = [np.diff(part, prepend=0).astype(np.int32) for part in parts]
    np.savez_compressed(WEIGHTS_FILE, **dict(zip(PARTS, steps, strict=True)))


if __name__ == "__main__":
    main()
