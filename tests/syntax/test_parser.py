import random
import subprocess
import sys
from pathlib import Path

import pytest

from pyglmr import PyglmrError
from pyglmr.syntax import RSyntaxError, call, deparse, deparse_lines, parse, parse_expression

SAMPLES = Path(__file__).with_name("samples.R")
# Written by the first line of samples.R.
DEPARSED = SAMPLES.with_suffix(".txt")
TOKENS = """a b.c `x y` 1 2.5e3 5L "s" 'q' r"(\\)" NULL NA TRUE _ ... + - * / ^ ~ : :: $ @ ! ? = <-
-> <<- == < & || %in% |> ( ) ( ) [ ] [[ ]] { } , , ; if else for in while repeat function \\ break
# " ` % é"""


def test_deparse_is_that_of_r():
    statements = parse(SAMPLES.read_text(encoding="utf-8")).statements
    ours = [line for statement in statements for line in deparse_lines(statement)]
    assert ours == DEPARSED.read_text(encoding="utf-8").splitlines()


def test_deparse_adds_the_parentheses_that_a_built_tree_needs():
    total = parse_expression("a + b")
    for tree in (
        call("*", total, total),
        call("-", total, total),
        call("^", call("-", total), total),
    ):
        again = parse_expression(deparse(tree))
        assert again.name == tree.name
        assert deparse(again) == deparse(tree)


def test_statements_and_comments_keep_their_lines():
    program = parse("# one\nx <- c(1,\n  2) # two\n\nif (x) {\n y\n}; z\n")
    assert [(s.span.line, s.span.end_line) for s in program.statements] == [(2, 3), (5, 7), (7, 7)]
    assert [(c.text, c.span.line) for c in program.comments] == [("# one", 1), ("# two", 3)]
    assert program.source(program.statements[0]) == "x <- c(1,\n  2)"


@pytest.mark.parametrize(
    ("text", "line", "column", "reason"),
    [
        ("x <- 1\nf(a b)", 2, 5, "unexpected symbol"),
        ("if (a) b\nelse c", 2, 1, "unexpected 'else'"),
        ("f(1,\n", 1, 5, "unexpected end of input"),
        ("x <- 'abc\ny", 1, 6, "never closed"),
        ("x <- “a”", 1, 6, "unexpected input"),
        ('setwd("C:\\Users")', 1, 7, "write a path with /"),
        ('"\\0"', 1, 1, "not a character"),
        ("x |> f", 1, 6, "requires a function call"),
    ],
)
def test_an_error_points_at_its_cause(text, line, column, reason):
    with pytest.raises(RSyntaxError, match=reason) as caught:
        parse(text)
    assert (caught.value.line, caught.value.column) == (line, column)
    _, source, caret = str(caught.value).split("\n")
    assert source.strip() == text.split("\n")[line - 1]
    assert caret == " " * (column + 1) + "^"


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("(" * 5000 + "1" + ")" * 5000, "100 levels"),
        ("-" * 5000 + "1", "100 levels"),
        ("x" + "+x" * 5001, "5,000 operators"),
        (" " * 5_000_001, "5,000,000 characters"),
    ],
    ids=["brackets", "signs", "chain", "size"],
)
def test_input_past_a_limit_is_refused(text, limit):
    with pytest.raises(PyglmrError, match=limit):
        parse(text)


@pytest.mark.parametrize(
    "text",
    ["y ~ x" + " + x" * 4000, "x" + "$a" * 4000, "x" + "[1]" * 90],
    ids=["sum", "field", "index"],
)
def test_long_chains_come_back_whole(text):
    assert deparse(parse_expression(text)) == text


def test_any_text_is_parsed_or_refused():
    draw, tokens, parsed = random.Random(1), [*TOKENS.split(), "\n", "\0"], 0
    for _ in range(20_000):
        text = draw.choice(["", " "]).join(draw.choices(tokens, k=draw.randint(1, 7)))
        try:
            statements = parse(text).statements
        except RSyntaxError:
            continue
        for statement in statements:
            written = deparse(call("(", statement))
            assert deparse(parse_expression(written)) == written, text
            parsed += 1
    assert parsed > 500


def test_lark_is_loaded_only_to_parse():
    code = "import sys, pyglmr.syntax; sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
