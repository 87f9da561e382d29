"""YAML as R reads it: front matter, `params` and chunk options, written as R code."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from pyglmr.core.conditions import PyglmrError
from pyglmr.syntax.literals import backticked, quoted
from pyglmr.syntax.parser import parse_expression

if TYPE_CHECKING:
    from yaml import Node as Yaml

# Aliases let a short text stand for a value of any size.
_MOST_ITEMS = 100_000
# The tag of a value that has neither quotes nor a tag of its own.
_PLAIN = "!plain"
_LARGEST_INTEGER = 2**31 - 1
_DECIMAL = re.compile(r"[-+]?(?:0|[1-9][0-9,]*)")
_OTHER_BASES = re.compile(r"[-+]?0(?:[0-7]+|x[0-9a-fA-F]+)")
_DOUBLE = re.compile(r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][-+][0-9]+)?")
_WORDS = {
    spelling: value
    for words, value in {
        "true yes on": ("logical", "TRUE"),
        "false no off": ("logical", "FALSE"),
        "null ~": ("", "NULL"),
        ".na": ("logical", "NA"),
        ".na.integer": ("integer", "NA_integer_"),
        ".na.real": ("double", "NA_real_"),
        ".na.character": ("character", "NA_character_"),
        ".inf +.inf": ("double", "Inf"),
        "-.inf": ("double", "-Inf"),
        ".nan .NaN": ("double", "NaN"),
    }.items()
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
}
# R reads these as logical too, except in `params`.
_LETTERS = {"y": "TRUE", "Y": "TRUE", "n": "FALSE", "N": "FALSE"}
_DATES = {"!date": "as.Date({})", "!datetime": 'as.POSIXct({}, tz = "GMT")'}


def load_mapping(text: str, what: str) -> dict[str, Any]:
    """Python's values, in which knitr's `!r` and `!expr` are the text that they are."""
    import yaml

    class Loader(yaml.SafeLoader):
        pass

    Loader.add_multi_constructor("!", lambda _loader, _tag, node: str(node.value))
    try:
        value = yaml.load(text, Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise PyglmrError(f"{what} is not valid YAML: {error}") from None
    return value if isinstance(value, dict) else {}


def compose(text: str, what: str) -> Yaml | None:
    """The tree of a YAML text, with no type guessed: R's guesses are not Python's."""
    import yaml

    class Loader(yaml.BaseLoader):
        pass

    Loader.add_implicit_resolver(_PLAIN, re.compile(""), None)
    try:
        tree: Yaml | None = yaml.compose(text, Loader)
    except (yaml.YAMLError, RecursionError) as error:
        raise PyglmrError(f"{what} is not valid YAML: {error}") from None
    return tree


def fields(tree: Yaml | None, *path: str) -> dict[str, Yaml]:
    """The fields of the mapping that `path` leads to, if there is one."""
    import yaml

    is_mapping = isinstance(tree, yaml.MappingNode)
    found = {str(key.value): value for key, value in tree.value} if tree and is_mapping else {}
    return fields(found.get(path[0]), *path[1:]) if path else found


def option_code(value: Yaml, what: str) -> str:
    """The R code for the value of a chunk's option."""
    is_letter = value.tag == _PLAIN and value.value in _LETTERS
    return _LETTERS[value.value] if is_letter else _Writer(what).write(value)[1]


def params_code(params: dict[str, Yaml], file: str) -> str:
    """The statement that gives a notebook its `params`."""
    arguments = []
    for name, value in params.items():
        what = f"{file}: the parameter '{name}'"
        if (described := fields(value)) and "value" not in described:
            raise PyglmrError(f"{what} has no field 'value'")
        arguments.append(
            f"{backticked(name)} = {_Writer(what).write(described.get('value', value))[1]}"
        )
    return f"params <- list({', '.join(arguments)})"


class _Writer:
    def __init__(self, what: str) -> None:
        self.what, self.left = what, _MOST_ITEMS

    def write(self, value: Yaml, depth: int = 0) -> tuple[str, str]:
        """The type of a single value (empty for anything else), and the value's code."""
        self.left -= 1
        if self.left < 0 or depth > 20:
            raise PyglmrError(f"{self.what} is too large, or holds itself")
        if isinstance(value.value, str):
            return self._scalar(value)
        if named := fields(value):
            if "<<" in named:
                raise PyglmrError(f"{self.what} merges mappings with '<<', which pyglmr does not")
            items = (f"{backticked(k)} = {self.write(v, depth + 1)[1]}" for k, v in named.items())
            return "", f"list({', '.join(items)})"
        written = [self.write(item, depth + 1) for item in value.value]
        types = {kind for kind, _ in written}
        function = "c" if len(types) == 1 and "" not in types else "list"
        return "", f"{function}({', '.join(code for _, code in written)})"

    def _scalar(self, value: Yaml) -> tuple[str, str]:
        text: str = value.value
        if value.tag in ("!r", "!expr"):
            try:
                node = parse_expression(text)
            except PyglmrError as error:
                raise PyglmrError(f"{self.what} is not one R expression: {error}") from None
            return "", text[node.span.start : node.span.end]
        if value.tag in _DATES:
            return "", _DATES[value.tag].format(quoted(text))
        if value.tag.endswith(":float"):
            return "double", f"as.numeric({quoted(text)})"
        if not value.tag.endswith(":str"):
            return _guess(text)
        return "character", quoted(text)


def _guess(text: str) -> tuple[str, str]:
    if not text or text in _WORDS:
        return _WORDS[text or "null"]
    if _DECIMAL.fullmatch(text):
        is_read = len(text) < 12 and "," not in text and abs(int(text)) <= _LARGEST_INTEGER
        return "integer", f"{int(text)}L" if is_read else "NA_integer_"
    if _OTHER_BASES.fullmatch(text):
        number = int(text, 16 if "x" in text else 8)
        return "integer", f"{number}L" if abs(number) <= _LARGEST_INTEGER else "NA_integer_"
    if _DOUBLE.fullmatch(text):
        return "double", text.removeprefix("+")
    return "character", quoted(text)
