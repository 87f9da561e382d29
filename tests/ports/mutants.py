"""Edits of the faithful ports, as tests/parity/mutants.py makes them of twins.

usage: python tests/ports/mutants.py [COUNT [SEED]]      with no count, every edit

An edit that passes `verify` is run again as a plain program, beside the unedited port. It has
survived if it prints a number that the unedited port does not, or writes another table.
"""

import ast
import csv
import os
import random
import runpy
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path
from re import sub

from pyglmr import PyglmrError
from pyglmr.parity import Case, verify

CASES = Path(__file__).with_name("cases")
twins = runpy.run_path(str(Path(__file__).parents[1] / "parity" / "mutants.py"))
CAUGHT, HARMLESS, REWORDED, SURVIVED = (
    twins[name] for name in ("CAUGHT", "HARMLESS", "REWORDED", "SURVIVED")
)
# A port need not print a result that it holds in a variable of R's name, and its words are
# its own.
SHORTER = "shows less, or in other words"
# It prints or writes something that R does not have, which the verdict names as not checked.
NAMED = "named as not checked"


def make_mutants(count=None, seed=1):
    ports = sorted(CASES.glob("*/right.py"))
    edits = [
        (port, kind, *edit)
        for port in ports
        for kind in twins["KINDS"]
        for edit in twins["possible_edits"](port, kind)
    ]
    for port, kind, node, new in random.Random(seed).sample(edits, count) if count else edits:
        code = twins["apply_edit"](port, node, new)
        yield twins["Mutant"](port, kind, ast.unparse(node), new, node.lineno, code)


def describe(mutant):
    return f"{mutant.script.parent.name}, line {mutant.line}: {mutant.old} -> {mutant.new}"


@cache
def judge(folder, code):
    with tempfile.TemporaryDirectory() as scratch:
        port = Path(shutil.copytree(CASES, Path(scratch, "cases")), folder.name, "edited.py")
        port.write_text(code, "utf-8")
        try:
            return verify(Case(port.with_name("analyse.R"), port, seconds=30))
        except PyglmrError:
            return None


def fate(mutant):
    folder, original = mutant.script.parent, mutant.script.read_text("utf-8")
    comparison = judge(folder, mutant.code)
    if comparison is None or not comparison.passed:
        return CAUGHT
    right, edited = observe(folder, original), observe(folder, mutant.code)
    if right == edited:
        return HARMLESS
    files = (right.keys() | edited.keys()) - {"output"}
    if all(is_same_table(right.get(name), edited.get(name)) for name in files):
        if twins["same_values"](right["output"], edited["output"]):
            return REWORDED
        if shows_nothing_new(right["output"], edited["output"]):
            return SHORTER
    is_named = len(comparison.unchecked) > len(judge(folder, original).unchecked)
    return NAMED if is_named else SURVIVED


@cache
def observe(folder, code):
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(CASES, Path(scratch, "cases")), folder.name)
        (copy / "edited.py").write_text(code, "utf-8")
        before = set(copy.iterdir())
        environment = os.environ | {"MPLBACKEND": "agg", "PYTHONUTF8": "1"}
        command = [sys.executable, "edited.py"]
        run = subprocess.run(command, cwd=copy, env=environment, capture_output=True, check=True)
        # A summary of statsmodels bears the date and the time.
        seen = {"output": sub(r"\d\d:\d\d:\d\d", "", run.stdout.decode())}
        written = (path for path in set(copy.iterdir()) - before if path.suffix == ".csv")
        return seen | {path.name: path.read_text("utf-8") for path in written}


def is_same_table(right, edited):
    """By heading, with no column of row numbers, and to the tolerance of a port."""
    if right is None or edited is None:
        return False
    first, second = read_columns(right), read_columns(edited)
    headings = first.keys() - {""}
    return headings == second.keys() - {""} and all(
        len(first[name]) == len(second[name]) and all(map(are_near, first[name], second[name]))
        for name in headings
    )


def read_columns(text):
    lines = text.splitlines()
    rows = csv.reader(lines, delimiter=";" if ";" in lines[0] else ",")
    return {column[0]: column[1:] for column in zip(*rows, strict=True)}


def are_near(a, b):
    if not (twins["NUMBER"].fullmatch(a) and twins["NUMBER"].fullmatch(b)):
        return a == b
    return abs(float(a) - float(b)) <= 1e-4 * abs(float(a))


def shows_nothing_new(right, edited):
    """Whether each number is one of the unedited port's, or a row's number."""
    known = twins["NUMBER"].findall(right)
    numbers = twins["NUMBER"].findall(sub(r"(?m)^ *\d+[ :]|dtype: \w+", "", edited))
    return all(any(twins["are_roundings"](a, b) or are_near(a, b) for a in known) for b in numbers)


if __name__ == "__main__":
    fates = Counter()
    for mutant in make_mutants(*map(int, sys.argv[1:])):
        fates[found := fate(mutant)] += 1
        if found in (NAMED, SURVIVED):
            print(f"{found}: {describe(mutant)}", flush=True)
    print(dict(fates))
    sys.exit(fates[SURVIVED] > 0)
