"""What is made of a notebook with no R at hand."""

import re

import pytest

from pyglmr import PyglmrError
from pyglmr.migrate import migrate
from pyglmr.parity.statements import statements
from pyglmr.syntax import read_script
from pyglmr.twin.format import read_twin


def chunk(code="", options=""):
    return f"```{{r {options}}}\n{code}\n```\n"


@pytest.fixture
def written(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / next(iter(files))

    return write


DOUBLINGS = "".join(chunk(f"<<n{n + 1}>>\n<<n{n + 1}>>", f"n{n}") for n in range(30))
ALIASES = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}*a{n}]\n" for n in range(9))
BAD_INPUT = {
    "a.Rmd, line 2: cannot pull in '*b.Rmd': no such file": {
        "a.Rmd": "\n" + chunk("", "child='b.Rmd'")
    },
    "a.Rmd, line 1: cannot pull in '*b.R'": {"a.Rmd": chunk("", "file='b.R'")},
    "a.Rmd, line 2: cannot pull in '*b.R'": {"a.Rmd": chunk("knitr::read_chunk('b.R')")},
    "a.qmd, line 1: cannot pull in '*b.qmd'": {"a.qmd": "{{< include b.qmd >}}"},
    "c.qmd, line 1: * without end: b.qmd -> c.qmd -> b.qmd": {
        "a.qmd": "{{< include b.qmd >}}",
        "b.qmd": "{{< include c.qmd >}}",
        "c.qmd": "{{< include b.qmd >}}",
    },
    "without end: a.Rmd -> a.Rmd": {"a.Rmd": chunk("", "child='a.Rmd'")},
    "without end: <<b>> -> <<a>> -> <<b>>": {"a.Rmd": chunk("<<b>>", "a") + chunk("<<a>>", "b")},
    "a.Rmd, line 3: no chunk has the label 'b'": {"a.Rmd": chunk("1\n<<b>>")},
    "a.Rmd, line 1: no chunk has the label 'b'": {"a.Rmd": chunk("", "ref.label='b'")},
    "b.Rmd, line 3, column 5: unexpected symbol": {
        "a.Rmd": chunk("", "child='b.Rmd'"),
        "b.Rmd": "\n" + chunk("f(a b)"),
    },
    "a.Rmd, line 1: cannot read the chunk's options": {"a.Rmd": chunk("1", "a, eval=(")},
    "a.Rmd: the parameter 'p' has no field 'value'": {"a.Rmd": "---\nparams:\n  p: {x: 1}\n---"},
    "the parameter 'p' is not one R expression": {"a.Rmd": "---\nparams:\n  p: !r 1); (2\n---"},
    "the parameter 'p' is too large": {"a.Rmd": f"---\na0: &a0 1\n{ALIASES}params:\n  p: *a9\n---"},
    "pulls in more than 200,000 lines": {"a.Rmd": DOUBLINGS + chunk("1", "n30")},
}


@pytest.mark.parametrize("message", BAD_INPUT)
def test_bad_input_is_named(written, message):
    with pytest.raises(PyglmrError, match=".*".join(map(re.escape, message.split("*")))):
        read_script(written(BAD_INPUT[message]))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (chunk("ok <- FALSE") + chunk("", "child='b.Rmd', eval=ok"), "no such file"),
        (chunk("ok <- FALSE") + chunk("not R", "eval=ok"), "unexpected symbol"),
        (chunk("not R", "error=TRUE"), "unexpected symbol"),
        ("`r not R`", "unexpected symbol"),
        (chunk("", "code=rev(letters)"), "only R can tell what `code = rev(letters)` gives"),
        (chunk("f <- function() knitr::knit_exit()"), "when a function calls `knit_exit`"),
        (chunk("knitr::opts_hooks$set(a = identity)"), "`opts_hooks$set`"),
        (chunk("knitr::opts_template$set(a = list(eval = FALSE))"), "sets `eval`"),
        (chunk("knitr::knit_hooks$set(a = identity)") + chunk("1", "a=TRUE"), "the option `a`"),
        (chunk("knitr::read_chunk(name)") + chunk("<<a>>"), "what code has the label 'a'"),
        (chunk("knitr::opts_knit$set(root.dir = getwd())") + chunk("", "file='b.R'"), "folder"),
        ("```{sql, connection=db}\nSELECT 1\n```", "the chunk is in sql"),
    ],
)
def test_what_only_r_can_settle_is_a_gap_and_an_error_in_r(written, text, reason):
    notebook = written({"a.Rmd": text})
    assert reason in migrate(notebook).gaps[-1].reason
    failing = [one for one in statements(read_script(notebook), {}) if ".unsettled(" in one.code]
    assert failing
    assert not any(one.may_fail or one.is_housekeeping for one in failing)


def test_every_file_pulled_in_is_listed(written):
    files = {
        "a.qmd": "{{< include b.qmd >}}\n" + chunk("knitr::read_chunk('e.R')"),
        "b.qmd": chunk("", "child='sub/c.Rmd'"),
        "sub/c.Rmd": chunk("", "file='d.R'"),
        "sub/d.R": "1",
        "e.R": "## ---- e\n2",
        "_quarto.yml": "execute: {echo: false}",
    }
    notebook = written(files)
    included = {path.relative_to(notebook.parent) for path in read_script(notebook).included}
    assert {path.as_posix() for path in included} == files.keys() - {"a.qmd"}


def test_a_child_is_one_cell_and_its_gap_names_both_lines(written):
    child = chunk("x <- 1") + "Prose.\n" + chunk("unknown(x)")
    migration = migrate(written({"a.Rmd": "\n" + chunk("", "child='b.Rmd'"), "b.Rmd": child}))
    (gap,) = migration.gaps
    assert (gap.line, gap.reason.partition(":")[0]) == (2, "b.Rmd, line 6")
    (cell,) = [cell for cell in read_twin(migration.code).cells if cell.r_lines]
    assert list(cell.r_lines) == [2]
    assert "# Prose." in cell.code


def test_a_map_reaches_the_files_pulled_in(written, tmp_path):
    notebook = written({"a.Rmd": chunk("", "file='C:/old/b.R'"), "b.R": "x <- 12"})
    assert "x = 12" in migrate(notebook, maps={"C:/old": str(tmp_path)}).code


def test_a_name_sourced_from_two_folders_is_a_gap(written):
    code = "source('b.R')\nsetwd('sub')\nsource('b.R')"
    script = written({"a.R": code, "b.R": "x <- 1", "sub/b.R": "x <- 2"})
    assert [gap.line for gap in migrate(script).gaps] == [1, 3]


def test_only_the_code_of_the_files_own_chunks_is_not_implied(written):
    text = "---\nparams: {a: 1}\n---\n`r 1`\n" + chunk("2", "two, error=TRUE") + chunk("", "two")
    found = statements(read_script(written({"a.Rmd": text})), {})
    assert [(one.line, one.is_implied, one.is_inline, one.may_fail) for one in found] == [
        (1, True, False, False),
        (4, True, True, False),
        (6, False, False, True),
        (8, True, False, False),
    ]
