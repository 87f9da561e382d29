"""Any frame that R, pandas or pyglmr writes reads back equal."""

import random

import pandas as pd
import pytest

import pyglmr as r

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

NAMES = ["x", "Start date", "a;b", "taille, cm", "2019", "é", 'say "so"', "l'an", "#", "a|b", "n%"]
# Text that looks like a number, a logical or NA is one to R too, so each pool holds a word.
TEXTS = [
    ["Le Mans", "1 Jan 2020", "3 rue Haute", "n", "mean"],
    ["a;b", "c;2;3", "d,e", "f|g", "h\ti", "x,1,2"],
    ['5" disk', '"q"', "l'eau", "'a b'", "#1", "two\nlines", "a\\b"],
    ["192.168.100.200", "10.200.100.101"],
    ["2A", "01", "08 ", "75"],
    ["-18 ans", "+0.4 %", "=1+1", "@SUM(A1)", "-"],
    ["01.02.2020", "06 12 34 56 78", "1,2,3", "1.2.3"],
    ["é", "Œuf", "海", " lead", "trail "],
]
NUMBERS = [[0, 1], [2019, 2020, -3, 100000], [1.5, 0.125, -2.25, 1e-20], [1.234, 2.345, 12.625]]


def frames(count):
    choose = random.Random(1)
    for _ in range(count):
        rows, columns = choose.choice([1, 2, 3, 7, 30, 130]), {}
        for name in choose.sample(NAMES, choose.choice([1, 1, 2, 2, 3, 5])):
            pool, gaps = choose.choice(TEXTS + NUMBERS * 2), choose.choice([0, 0, 0.2, 0.9])
            values = [None if choose.random() < gaps else choose.choice(pool) for _ in range(rows)]
            values[choose.randrange(rows)] = pool[0]
            columns[name] = pd.array(values)
        yield pd.DataFrame(columns, range(1, rows + 1))


def cells(table):
    """R reads an empty field of text as "", which is how pandas writes a missing one."""
    return {
        name: [None if pd.isna(value) or value == "" else value for value in column]
        for name, column in table.items()
    }


def check(d, path, reader, has_row_names, **arguments):
    rows = {"row_names": 1} if has_row_names and reader is not r.read_table else {}
    read = reader(path, check_names=False, **rows, **arguments)
    assert cells(read) == cells(d), path.read_text(encoding="utf-8")


FORMATS = [
    ("write.csv", r.read_csv, {}),
    ("write.csv2", r.read_csv2, {}),
    ("write.table", r.read_table, {"header": True}),
]


@pytest.mark.parametrize("row_names", [True, False])
@pytest.mark.parametrize(("writer", "reader", "arguments"), FORMATS)
def test_what_pyglmr_writes(tmp_path, writer, reader, arguments, row_names):
    for d in frames(100):
        getattr(r, writer.replace(".", "_"))(d, path := tmp_path / "d.csv", row_names=row_names)
        check(d, path, reader, row_names, **arguments)


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize(
    ("reader", "dialect"),
    [(r.read_csv, {}), (r.read_csv2, {"sep": ";", "decimal": ","}), (r.read_delim, {"sep": "\t"})],
)
def test_what_pandas_writes(tmp_path, reader, dialect, index):
    for d in frames(100):
        d.to_csv(path := tmp_path / "d.csv", index=index, **dialect)
        # A last line of bare separators is also what a spreadsheet leaves below a table.
        ends_empty = not index and d.shape[1] > 1 and d.iloc[-1].isna().all()
        check(d, path, reader, index, **({"blank_lines_skip": True} if ends_empty else {}))


def test_what_pyglmr_saves(tmp_path):
    for d in frames(60):
        r.save_rds(d, tmp_path / "d.rds")
        assert cells(r.read_rds(tmp_path / "d.rds")) == cells(d)


@pytest.mark.live
@pytest.mark.parametrize("row_names", [True, False])
@pytest.mark.parametrize(("writer", "reader", "arguments"), FORMATS)
def test_what_r_writes(tmp_path, writer, reader, arguments, row_names):
    from rpy2 import robjects

    write = robjects.r(f"function(from, to, rows) {writer}(readRDS(from), to, row.names = rows)")
    for d in frames(100):
        r.save_rds(d, tmp_path / "d.rds")
        write(str(tmp_path / "d.rds"), str(path := tmp_path / "d.csv"), row_names)
        check(d, path, reader, row_names, **arguments)
