"""Written files, messages, clocks and R's failures are results like any other."""

import gzip

import pytest

from pyglmr.parity import Verdict, record, verify
from pyglmr.parity.compare.instability import Memory
from pyglmr.parity.compare.values import ValueComparer
from pyglmr.parity.files.compare import compare_files
from pyglmr.parity.files.contents import file_value
from pyglmr.parity.files.view import Change

TABLE = '"","dep","p"\n"1","01",0.123456789012345\n"2","2A",1e-04\n'


def file_verdicts(r, python, name="a.csv"):
    values = ValueComparer(Memory())
    files = ({name: file_value(Change(name, 0, "file", content))} for content in (r, python))
    found = list(compare_files(*files, values, has_drawn=False))
    return {finding.verdict for finding in found + values.findings}


@pytest.mark.parametrize(
    ("r", "python", "agree"),
    [
        (TABLE, ",dep,p\r\n1,01,0.12345678901234568\r\n2,2A,0.0001\r\n", True),
        (TABLE, TABLE.replace("0.123456789", "0.123456799"), False),
        (TABLE, TABLE.replace('"01"', '"1"'), False),
        (TABLE, TABLE.replace('"p"', '"q"'), False),
        (TABLE, TABLE.replace(",", ";"), False),
        (TABLE, TABLE + '"3","29",1\n', False),
        ("a;b\nx;1,5\n", "a;b\nx;1.5\n", False),
        ("dep\n01\n02\n", "dep\n1\n2\n", False),
        ("id\n200000001\n", "id\n200000002\n", False),
        ("x,y\n1,NA\n2,3\n", "x,y\n1,0\n2,3\n", False),
        ("x y\n1 2 3\n", '"" x y\n1 2 3\n', False),
        ("The AIC is\n31921.3812362677.\n", "The AIC is\n31921.3812358854.\n", True),
        ("The AIC is\n31921.38.\n", "The AIC is\n31921.39.\n", False),
        ("one\ntwo\n", "two\none\n", False),
    ],
)
def test_tables_are_compared_by_value_and_text_by_line(r, python, agree):
    assert (Verdict.DIFFERENT not in file_verdicts(r.encode(), python.encode())) is agree


def test_an_encoding_counts_and_compression_does_not():
    assert file_verdicts("é\n".encode(), "é\n".encode("latin-1")) == {Verdict.DIFFERENT}
    assert file_verdicts(gzip.compress(b"a\n", 1), gzip.compress(b"a\n", 9)) == set()


def test_a_file_that_cannot_be_read_is_never_called_the_same():
    assert file_verdicts(b"\0a", b"\0a") == set()
    assert file_verdicts(b"\0a", b"\0b") == {Verdict.NOT_COMPARED}
    assert file_verdicts(b"a", b"b", "undrawn.png") == {Verdict.NOT_COMPARED}
    assert file_verdicts(b"a", b"", "empty.png") == {Verdict.DIFFERENT}


@pytest.mark.live
@pytest.mark.parametrize(
    ("code", "right", "wrong", "kind"),
    [
        (
            'x <- 1:3; save(x, file = "x.RData")',
            None,
            'x = r.colon(1, 3); r.save_rds(x, "x.RData")',
            "type",
        ),
        (
            'writeLines("a", "a.txt")',
            'open("a.txt", "w").write("a\\n")',
            'open("b.txt", "w").write("a\\n")',
            "file extra",
        ),
        ('cat("a\\n", file = stderr())', 'r.message("a")', "pass", "message"),
        ('try(stop("no"))', 'r.try_(lambda: r.stop("no"))', "r.try_(lambda: 1)", "message"),
        (
            'try(stop("no"))',
            'r.try_(lambda: r.stop("no"))',
            'r.try_(lambda: r.stop("yes"))',
            "message",
        ),
        (
            "d <- dplyr::inner_join(cars[1, ], cars[1, ]); rm(d)",
            "pass",
            'r.message("b")',
            "message",
        ),
        ("nchar(getwd()) > 0", "r.show(True)", "r.show(False)", "text"),
        ("cat(format(Sys.time()))", "r.cat(r.format(r.sys_time()))", "r.cat('2020-01-01')", "text"),
        (
            "t <- system.time(print(1))",
            "t = r.system_time(lambda: r.show(1))",
            "t = r.system_time(lambda: r.show(2))",
            "text",
        ),
        (
            "t <- Sys.time(); Sys.time() - t",
            "t = r.sys_time(); r.show(r.subtract(r.sys_time(), t))",
            "t = r.sys_time(); r.show(1)",
            "text",
        ),
    ],
)
def test_a_result_can_pass_and_can_fail(case, kinds, code, right, wrong, kind):
    record(case(f"{code}\n"))
    if right:
        assert verify(case(f"{code}\n", f"# %% R 1\n{right}\n")).conclusion == "parity"
    assert kind in kinds(verify(case(f"{code}\n", f"# %% R 1\n{wrong}\n")))


@pytest.mark.live
def test_an_error_is_expected_only_where_the_script_says_so(case):
    code = 'stop("a")\n#+ error=TRUE\nstop("b")\nprint(1)\n#+ next-chunk\nstop("c")\n'
    failing = [one for one in verify(case(code)).outcomes if one.verdict is Verdict.R_FAILS]
    assert [error for one in failing for error in one.r_failures] == ["a", "c"]


@pytest.mark.live
def test_a_description_of_the_machine_exempts_nothing_that_uses_it(case, kinds):
    code = "cat(length(search()) > 0, mean(cars$dist))\n"
    assert "text" in kinds(verify(case(code, "# %% R 1\nr.cat(True, 1)\n")))


@pytest.mark.live
def test_a_function_that_nothing_checks_is_named(case):
    code = "used <- function() 1\nunused <- function() 2\nused()\n"
    ((_, finding),) = verify(case(code, "# %% R 1-3\nr.show(1)\n")).unchecked
    assert (finding.kind, finding.subject) == ("no function", "unused")


@pytest.mark.live
def test_a_file_that_a_gap_wrote_is_a_gap_to_its_reader(case):
    code = 'writeLines(format(smooth.spline(1:9)$df), "a.txt")\nreadLines("a.txt")\n'
    assert {one.verdict for one in verify(case(code)).outcomes} == {Verdict.NOT_MIGRATED}


@pytest.mark.live
@pytest.mark.parametrize(("shift", "passes"), [("1e-13", True), ("1e-6", False)])
def test_a_difference_of_columns_that_is_a_true_zero_stays_one_in_a_file(case, shift, passes):
    code = (
        "d <- data.frame(seen = c(30, 70), due = c(30, 70) + 1e-14)\n"
        "d <- transform(d, gap = seen - due)\nwrite.csv(d, 'd.csv')\n"
    )
    twin = (
        "# %% R 1-3\nd = r.data_frame(seen=[30, 70], due=[30, 70])\n"
        f'd["gap"] = {shift}\nr.write_csv(d, "d.csv")\n'
    )
    record(case(code))
    assert verify(case(code, twin)).passed is passes
