"""Files against a running R."""

import random
import warnings

import pytest

import pyglmr as r
from pyglmr.core.values import unpack

pytestmark = pytest.mark.live

COLUMNS = [
    ["1", "2", "-3", "+4", "007"],
    ["1.5", "2", "1e3", ".5", "-0.25"],
    ["T", "F", "TRUE"],
    ["a", "b", "é", "x_y"],
    ['"a b"', '"c"', '"d,e"'],
    ['"1"', '"2"'],
    ["3000000000", "1"],
]
ODD = [
    *("", "NA", '"NA"', " 1", "2 ", "NaN", "Inf", "-inf", "true", "0x1F", "1e", "1_0", "1e400"),
    *('"x""y"', '"l\nm"', "l'e", "'q r'", 'a"b"c', "#c", "-9", "-9.0", "9" * 23, "N/A"),
]
READERS = {"read.csv": ",", "read.csv2": ";", "read.delim": "\t", "read.table": " "}
ARGUMENTS = [
    {},
    *({"header": flag} for flag in (True, False)),
    *({"fill": flag} for flag in (True, False)),
    *({"na.strings": code} for code in ("-9", "N/A", "")),
    {"strip.white": True},
    {"skip": 1},
    {"nrows": 7},
    {"quote": ""},
    {"stringsAsFactors": True},
    {"colClasses": "character"},
    {"blank.lines.skip": False},
]
CELLS_IN_R = """function(reader, ...) tryCatch({
  d <- suppressWarnings(match.fun(reader)(...))
  cells <- function(x) c(class(x), ifelse(is.na(x) & !is.nan(x), "<NA>", as.character(x)))
  unlist(c(names(d), rownames(d), lapply(d, cells)), use.names = FALSE)
}, error = function(e) "error")"""


def cells(reader, path, arguments):
    named = {name.replace(".", "_"): value for name, value in arguments.items()}
    try:
        with r.options(strict_r=True), warnings.catch_warnings(action="ignore"):
            d = getattr(r, reader.replace(".", "_"))(path, **named)
    except r.PyglmrError:
        return ["error"]
    listed = [*d.columns, *map(str, d.index)]
    for _, column in d.items():
        texts = unpack(r.as_character(column))
        pairs = zip(texts.data, texts.missing, strict=True)
        listed += [r.class_(column), *("<NA>" if missing else text for text, missing in pairs)]
    return listed


def test_untidy_files_are_read_as_r_reads_them(tmp_path):
    from rpy2 import robjects

    in_r, choose, path = robjects.r(CELLS_IN_R), random.Random(1), tmp_path / "d.txt"
    for _ in range(500):
        reader, sep = choose.choice(list(READERS.items()))
        pools = choose.choices(COLUMNS, k=choose.randint(2, 4))
        rows = [[choose.choice(pool) for pool in pools] for _ in range(choose.choice([2, 8, 130]))]
        for row in choose.choices(rows, k=choose.randint(0, 2)):
            row[choose.randrange(len(row))] = choose.choice(ODD)
            row[-1:] = choose.choice([[], [row[-1], "1"], *[row[-1:]] * 8])
        header = choose.choices(["a", '"b c"', "1x"], k=len(pools) - (choose.random() < 0.1))
        text = "".join(sep.join(row) + "\n" for row in [header, *rows])
        path.write_text(text.replace(".", ",") if sep == ";" else text, encoding="utf-8")
        arguments = choose.choice(ARGUMENTS)
        expected = list(in_r(reader, str(path), **arguments))
        assert cells(reader, path, arguments) == expected, (reader, arguments, text)


@pytest.mark.parametrize("name", ["mtcars", "iris", "airquality", "esoph", "Titanic"])
def test_r_reads_what_was_saved_for_it(tmp_path, name):
    from rpy2 import robjects

    r.save(saved=r.data(name), file=tmp_path / "d.RData")
    same = robjects.r(f"function(path) identical(get(load(path)), {name})")
    equal = robjects.r(f"function(path) isTRUE(all.equal(get(load(path)), {name}))")
    assert (equal if name == "esoph" else same)(str(tmp_path / "d.RData"))[0]


def test_spam_has_kernlabs_values():
    from rpy2 import robjects

    expected = robjects.r(
        'data(spam, package = "kernlab"); c(data.matrix(spam[-58]), spam$type == "spam")'
    )
    assert r.data("spam").to_numpy().ravel("F").tolist() == list(expected)
