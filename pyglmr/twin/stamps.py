"""The short digests in a twin's markers: of a cell's R statements, and of its code as written."""

from __future__ import annotations

import ast
import hashlib
import io
import tokenize
import warnings
from collections.abc import Collection, Iterator, Sequence

from pyglmr.syntax.tree import Call, Constant, Node, Symbol, walk

# With no vowel, a stamp never spells a word.
ALPHABET = "0123456789bcdfghjkmnpqrstvwxz"
R_LENGTH, CODE_LENGTH = 6, 5
_MODULUS, _FACTOR = len(ALPHABET) ** R_LENGTH, 1_000_003
# A longer cell is placed by its neighbours.
_MOST_STATEMENTS = 200


def digest_statement(statement: Node) -> bytes:
    """SHA-256 of what R parses, which leaves out comments and layout."""
    return hashlib.sha256(ascii([_describe(node) for node in walk(statement)]).encode()).digest()


def _describe(node: Node) -> object:
    if isinstance(node, Symbol):
        return node.name
    if isinstance(node, Constant):
        # R writes a number back with 15 digits only.
        return [node.text, node.value.hex() if isinstance(node.value, float) else ""]
    is_call = isinstance(node, Call)
    arguments = node.arguments if isinstance(node, Call) else node.parameters
    return is_call, [(one.name, one.value is None) for one in arguments]


def stamp_statements(digests: Sequence[bytes]) -> str:
    """The stamp of consecutive statements, from the `digest_statement` of each."""
    number = 0
    for digest in digests:
        number = (number * _FACTOR + int.from_bytes(digest)) % _MODULUS
    return _spell(number, R_LENGTH)


def find_runs(digests: Sequence[bytes], stamps: Collection[str]) -> Iterator[tuple[str, range]]:
    """Each run of consecutive statements that has one of these stamps."""
    wanted = {_read(stamp): stamp for stamp in stamps}
    numbers = [int.from_bytes(digest) % _MODULUS for digest in digests]
    for start in range(len(numbers)):
        number = 0
        for stop, following in enumerate(numbers[start : start + _MOST_STATEMENTS], start + 1):
            number = (number * _FACTOR + following) % _MODULUS
            if number in wanted:
                yield wanted[number], range(start, stop)


def stamp_text(text: str) -> str:
    """The stamp of a text, whatever its empty lines and the spaces that end its lines."""
    lines = filter(None, map(str.rstrip, text.split("\n")))
    digest = hashlib.sha256("\n".join(lines).encode(errors="replace")).digest()
    return _spell(int.from_bytes(digest), CODE_LENGTH)


def stamp_code(code: str) -> str:
    """The stamp of Python code and its comments. A formatter's changes leave it as it is."""
    try:
        with warnings.catch_warnings(action="ignore"):
            plain = ast.unparse(ast.parse(code))
        tokens = tokenize.generate_tokens(io.StringIO(code).readline)
        comments = [token.string for token in tokens if token.type == tokenize.COMMENT]
    except (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError):
        return stamp_text(code)
    return stamp_text("\n".join([plain, *comments]))


def _spell(number: int, length: int) -> str:
    base = len(ALPHABET)
    return "".join(ALPHABET[number // base**place % base] for place in range(length))


def _read(stamp: str) -> int:
    return sum(ALPHABET.index(sign) * len(ALPHABET) ** place for place, sign in enumerate(stamp))
