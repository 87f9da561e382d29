"""Seeded edits of the fixtures' twins, and whether `verify` lets one through.

usage: python tests/parity/mutants.py COUNT [SEED]

An edit that passes `verify` is run again as a plain Python program, beside the unedited twin. It
has survived if anything that it shows, writes or draws differs. Nothing of the comparer is used for
that second opinion.
"""

import ast
import gzip
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pyglmr import PyglmrError
from pyglmr.parity import Case, find_cases, verify

FIXTURES = Path(__file__).parents[2] / "fixtures"
OPERATORS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult,
    ast.Lt: ast.Gt, ast.Gt: ast.LtE, ast.LtE: ast.Lt, ast.GtE: ast.Gt, ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd,
}  # fmt: skip
KINDS = ("constant", "operator", "argument", "column", "statement")
CAUGHT, HARMLESS, REWORDED, SURVIVED = "caught", "changes nothing", "same values", "SURVIVED"
# After R's words, an error of pyglmr's adds a detail: behind a colon, or in brackets.
ADDED_DETAIL = re.compile(r"(?m)^(Error : .*?)(?:: |\s\().*")
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]\d+)?")


@dataclass(frozen=True)
class Mutant:
    script: Path
    kind: str
    old: str
    new: str
    line: int
    code: str

    def __str__(self):
        return (
            f"{self.script.relative_to(FIXTURES)}, twin line {self.line}: {self.old} -> {self.new}"
        )


def constant_edits(node, _):
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield repr(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield repr(node.value + 1 if isinstance(node.value, int) else node.value * 1.01 + 0.001)


def operator_edits(node, _):
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        yield f"({ast.unparse(ast.BinOp(node.left, OPERATORS[type(node.op)](), node.right))})"
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in OPERATORS:
        operators = [OPERATORS[type(node.ops[0])](), *node.ops[1:]]
        yield f"({ast.unparse(ast.Compare(node.left, operators, node.comparators))})"


def argument_edits(node, _):
    if isinstance(node, ast.Call):
        for dropped in node.keywords:
            kept = [one for one in node.keywords if one is not dropped]
            yield ast.unparse(ast.Call(node.func, node.args, kept))
        if len(node.args) > 1:
            yield ast.unparse(
                ast.Call(node.func, [node.args[1], node.args[0], *node.args[2:]], node.keywords)
            )


def column_edits(node, columns):
    """In `d["x"]`, a formula or any other text, the name of a column gives way to another."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        for word in re.finditer(r"[\w.]+", node.value):
            if word[0] in columns and len(columns) > 1:
                other = columns[columns.index(word[0]) - 1]
                yield repr(node.value[: word.start()] + other + node.value[word.end() :])


def statement_edits(node, _):
    if isinstance(node, ast.Expr | ast.Assign | ast.AugAssign):
        yield "pass"


@cache
def possible_edits(twin, kind):
    tree = ast.parse(twin.read_text("utf-8"))
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    formulas = (text for text in texts if isinstance(text, str) and "~" in text)
    columns = [name for text in formulas for name in re.findall(r"\b[A-Za-z][\w.]*\b(?!\()", text)]
    subscripts = (node.slice for node in ast.walk(tree) if isinstance(node, ast.Subscript))
    columns += [one.value for one in subscripts if isinstance(getattr(one, "value", None), str)]
    columns = list(dict.fromkeys(columns))
    edits = globals()[f"{kind}_edits"]
    return [(node, new) for node in ast.walk(tree) for new in edits(node, columns)]


def apply_edit(path, node, new):
    lines = path.read_bytes().splitlines(keepends=True)
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
    return before.decode() + new + after.decode()


def make_mutants(count, seed):
    """The cases take turns, in a seeded order, and so do the kinds of edit."""
    chooser, cases = random.Random(seed), find_cases(FIXTURES)
    chooser.shuffle(cases)
    for number in range(count):
        case = cases[number % len(cases)]
        turn = number + number // len(cases)
        kinds = (KINDS[(turn + shift) % len(KINDS)] for shift in range(len(KINDS)))
        kind = next(kind for kind in kinds if possible_edits(case.twin_path, kind))
        node, new = chooser.choice(possible_edits(case.twin_path, kind))
        code = apply_edit(case.twin_path, node, new)
        yield Mutant(case.script, kind, ast.unparse(node), new, node.lineno, code)


def fate(mutant):
    with tempfile.TemporaryDirectory() as folder:
        twin = Path(folder, "edited.py")
        twin.write_text(mutant.code, "utf-8")
        try:
            if not verify(Case(mutant.script, twin, seconds=30)).passed:
                return CAUGHT
        except PyglmrError:
            return CAUGHT
    right = observe(mutant.script, Case(mutant.script).twin_path.read_text("utf-8"))
    edited = observe(mutant.script, mutant.code)
    if right == edited:
        return HARMLESS
    is_same = right.keys() == edited.keys() and all(same_values(right[k], edited[k]) for k in right)
    return REWORDED if is_same else SURVIVED


@cache
def observe(script, code):
    """All that a twin shows, writes and draws when it is run by `observer.py`."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(script.parent, Path(scratch, "case")))
        before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        Path(scratch, "twin.py").write_text(code, "utf-8")
        command = [sys.executable, Path(__file__).with_name("observer.py"), "../twin.py"]
        environment = os.environ | {"MPLBACKEND": "agg", "TMPDIR": scratch}
        run = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, input=""
        )
        seen = {"output": run.stdout, "messages": ADDED_DETAIL.sub(r"\1", run.stderr)}
        seen["figures"] = json.dumps(
            json.loads(Path(scratch, "figures.json").read_text()), indent=0
        )
        for path in folder.rglob("*"):
            if path.is_file() and before.get(path) != (content := path.read_bytes()):
                is_picture = path.suffix in (".png", ".pdf", ".svg", ".jpg", ".jpeg")
                content = gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content
                seen[path.name] = "" if is_picture else content.decode("latin-1")
    return {name: re.sub(rf"{re.escape(scratch)}[\w/.-]*", "", text) for name, text in seen.items()}


def same_values(right, edited):
    """Whether only the layout, the echoes of code or the number of printed digits differ."""
    echo = re.compile(r"(?ms)^(?:Call:|CALL :|\$call|data:  |logistf\(formula = )\s*.*?\n(?=\n|\S)")
    right, edited = (re.sub(r"(?m)^ *\[\d+\]", "", echo.sub("", text)) for text in (right, edited))
    words = [NUMBER.sub("0", text).split() for text in (right, edited)]
    pairs = zip(NUMBER.findall(right), NUMBER.findall(edited), strict=False)
    return words[0] == words[1] and all(are_roundings(a, b) for a, b in pairs)


def are_roundings(a, b):
    def half_unit(number):
        digits, _, exponent = number.partition("e")
        return 0.5001 * 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))

    gap = abs(float(a) - float(b))
    return gap <= max(half_unit(a), half_unit(b), 1e-8 * abs(float(a)))


if __name__ == "__main__":
    fates = Counter()
    for mutant in make_mutants(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1):
        fates[found := fate(mutant)] += 1
        if found in (REWORDED, SURVIVED):
            print(f"{found}: {mutant}", flush=True)
    print(dict(fates))
    sys.exit(fates[SURVIVED] > 0)
