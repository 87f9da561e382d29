"""Seeded random calls of the indexing functions, the operators and their kin, against live R.

Each call goes straight to the function that mirrors R's, so that `migrate` cannot choose numpy.
"""

import random
import re

import pandas as pd
import pytest

from pyglmr import Integer
from pyglmr.parity import assert_parity
from pyglmr.syntax import Constant, Symbol, parse_expression

ITEMS = {
    "double": ["0", "1", "2.5", "-3", "7", "0.1", "Inf", "NA_real_"],
    "integer": ["0L", "1L", "2L", "-5L", "7L", "NA_integer_"],
    "logical": ["TRUE", "FALSE", "TRUE", "FALSE", "NA"],
    "character": ['"a"', '"b"', '"B"', '"é"', '"1"', "NA_character_"],
}
NUMBERS = ["double", "integer", "logical"]
OPERATORS = ["+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", ">=", "&", "|"]

CALLS = {
    "extraction": [
        "{any}[{index}]",
        "{list}[{index}]",
        "{matrix}[{index}]",
        "{matrix}[{side}, {side}]",
        "{matrix}[{side}, {side}, drop = {flag}]",
        "{frame}[{side}, ]",
        "{frame}[{side}, {columns}]",
        "{frame}[{columns}]",
    ],
    "replacement": [
        "`[<-`({any}, {index}, value = {any})",
        "`[<-`({list}, {known}, value = {vector})",
        "`[<-`({matrix}, {side}, {side}, value = {vector})",
        "`[<-`({frame}, {known}, {columns}, value = {one})",
        "`[<-`({frame}, , {columns}, value = {some})",
    ],
    "operators": [
        "{numbers} {operator} {numbers}",
        "{matrix} {operator} {numbers}",
        "{matrix} {operator} {matrix}",
        "{any} == {any}",
        "{vector} < {vector}",
        "{any} %in% {any}",
        "ifelse({numbers} > 0, {some}, {some})",
        "c({any}, k = {any})",
    ],
    "shaping": [
        "sort({any}, decreasing = {flag})",
        "order({any}, decreasing = {flag})",
        "rank({any})",
        "unique({any})",
        "factor({any})",
        "match({any}, {any})",
        "cumsum({numbers})",
        "range({numbers}, na.rm = {flag})",
        "pmax({numbers}, {numbers}, na.rm = {flag})",
        "cbind(p = {vector}, {matrix})",
        "rbind(p = {some}, q = {some})",
        "rbind({frame}[{known}, ], {frame}[{known}, ])",
        "merge({frame}, {frame}, by = {columns}, all = {flag})",
    ],
    "summaries": [
        "quantile({numbers}, na.rm = TRUE, type = {type})",
        "c(sum({numbers}), mean({numbers}), median({numbers}), sd({numbers}))",
        "which.max({numbers})",
        "cut({numbers}, c(-1, 0, 1, 7), right = {flag}, include.lowest = {flag})",
        "diff({numbers})",
        "rep({any}, {known})",
        "setdiff({vector}, {vector})",
        "split({some}, {frame}[, 2])",
        'tapply({frame}[, 1], {frame}[, 3], "length")',
        'apply({matrix}, 2, "rev")',
        "rowSums({matrix}, na.rm = {flag})",
        "as.matrix({frame}[{known}, ])",
        "as.data.frame({matrix})",
        "unique({frame}[{columns}])",
        "unlist(list(a = {vector}, b = {list}))",
        "data.frame(p = {some}, q = {matrix})",
    ],
}


class Writer(random.Random):
    """Each method writes R code for one kind of value."""

    def items(self, pool, count, named=False):
        names = self.sample("abcdef", count) if named else [""] * count
        return ", ".join(f"{name}{' = ' * named}{self.choice(pool)}" for name in names)

    def vector(self, kinds=tuple(ITEMS), sizes=(0, 1, 1, 2, 3, 4, 4), named=0.4):
        kind, count = self.choice(kinds), self.choice(sizes)
        if not count:
            return f"{kind}(0)"
        # Python's one NA has no type, so the type comes from an empty vector.
        return f"c({kind}(0), {self.items(ITEMS[kind], count, self.random() < named)})"

    def numbers(self):
        return self.vector(NUMBERS)

    def some(self):
        return self.vector(sizes=(1, 2, 4))

    def one(self):
        return self.vector(sizes=(1,))

    def any(self):
        return f"factor({self.some()})" if self.random() < 0.25 else self.vector()

    def list(self):
        return f"list({self.items(['1', 'NULL', 'TRUE', '1:2'], 3, self.random() < 0.5)})"

    def matrix(self):
        labels = self.choice(["NULL", "list(@, NULL)", "list(NULL, @)", "list(@, @)"])
        labels = labels.replace("@", 'c("a", "b")')
        return f"matrix({self.vector(NUMBERS, (4,))}, 2, dimnames = {labels})"

    def frame(self):
        a, b, c = (self.vector([kind], (4,), 0) for kind in ("double", "character", "character"))
        return f"data.frame(a = {a}, b = {b}, c = factor({c}))"

    def subscript(self, *pools):
        return f"c({self.items(self.choice(pools), self.randint(1, 3))})"

    def index(self):
        pools = (["0", "1", "2", "3", "6", "NA"], ["0", "-1", "-2", "-6"], ITEMS["logical"])
        return self.subscript(*pools, ['"a"', '"b"', '"z"'])

    def known(self):
        return self.subscript(["1", "2", "3"], ["-1", "-2"], ["TRUE", "TRUE", "FALSE"])

    def side(self):
        return self.choice(["", "1", "2", '"a"', self.known(), self.index()])

    def columns(self):
        return self.choice(["1", '"b"', '"c"', "2:3", 'c("c", "a")', "c(TRUE, FALSE, TRUE)"])

    def flag(self):
        return self.choice(["TRUE", "FALSE"])

    def type(self):
        return str(self.randint(1, 9))

    def operator(self):
        return self.choice(OPERATORS)

    def filled(self, template):
        return re.sub(r"{(\w+)}", lambda found: getattr(self, found[1])(), template)


def python(node):
    if node is None:
        return "..."
    if isinstance(node, Constant):
        if node.value is pd.NA or node.value == float("inf"):
            return "r.NA" if node.value is pd.NA else "float('inf')"
        return f"r.Integer({node.value})" if type(node.value) is Integer else repr(node.value)
    assert not isinstance(node, Symbol)
    arguments = [
        f"{one.name.replace('.', '_')}={python(one.value)}" if one.name else python(one.value)
        for one in node.arguments
    ]
    if node.name == "cbind":
        arguments[0] = f"r.Named('p', {python(node.operands[0])})"
    return f"find_mirror({node.name!r}).function({', '.join(arguments)})"


def write_case(folder, templates, seed, count):
    writer = Writer(seed)
    calls = [writer.filled(writer.choice(templates)) for _ in range(count)]
    cells = [
        f"# %% R {line}\nr.show({python(parse_expression(code))})"
        for line, code in enumerate(calls, 2)
    ]
    setup = "import pyglmr as r\nfrom pyglmr.core.catalogue import find_mirror"
    # Some random calls are invalid: pyglmr must then give R's error.
    script = ["#+ error=TRUE", *(f"({code})" for code in calls)]
    (folder / "calls.R").write_text("\n".join(script), encoding="utf-8")
    (folder / "calls.py").write_text("\n".join([setup, *cells]), encoding="utf-8")
    return folder / "calls.R"


@pytest.mark.live
@pytest.mark.parametrize("topic", CALLS)
def test_random_calls_give_what_r_gives(topic, tmp_path):
    assert_parity(write_case(tmp_path, CALLS[topic], seed=1, count=400), live=True)
