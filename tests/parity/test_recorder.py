"""The recorder, against a running R."""

import re

import pytest

from pyglmr import PyglmrError
from pyglmr.migrate import migrate
from pyglmr.parity import Verdict, record, verify

pytestmark = pytest.mark.live


def test_a_french_machine_records_the_same_bytes_but_for_the_date(case, monkeypatch):
    script = case(
        'as.numeric("x")\nsort(c("Sud", "Évry", "nord"))\nsQuote(1.5)\nplot(1:3)\n.POSIXct(0)\npi\n'
    )
    (script.folder / ".Renviron").write_text("")
    steps = record(script).steps

    def read_undated():
        return re.sub(rb'"date": "[^"]*"', b"", script.recording_path.read_bytes(), count=1)

    first = read_undated()
    for name, value in {"LANGUAGE": "fr", "LC_ALL": "C", "COLUMNS": "30"}.items():
        monkeypatch.setenv(name, value)
    pinned = "LANGUAGE=fr\nLC_ALL=C\nLANG=C\nTZ=Asia/Tokyo\nR_DEFAULT_PACKAGES=utils\n"
    (script.folder / ".Renviron").write_text(pinned)
    (script.folder / ".Rprofile").write_text("options(digits = 3, OutDec = ',')")
    record(script)
    assert read_undated() == first
    assert steps[0].warnings == ["NAs introduced by coercion"]
    assert steps[1].printed[0].texts() == ["Évry", "nord", "Sud"]


def test_a_script_cannot_disturb_the_recorder(case):
    code = (
        "print.odd <- function(x, ...) cat('odd\\n')\nstructure(1, class = 'odd')\n"
        "lapply <- ls <- NULL\nrm(list = base::ls())\ncloseAllConnections()\n"
        "install.packages('nosuchpackage')\nx <- 1\nx <- 1\nquit()\nprint(2)\n"
    )
    steps = record(case(code)).steps
    assert [step.text for step in steps if step.text] == ["odd\n"]
    assert not any(step.error or step.warnings for step in steps)
    assert list(steps[7].assigned) == ["x"]


def test_inputs_are_the_files_read_and_not_those_written(case, tmp_path):
    (tmp_path / "in1.csv").write_text("a\n1\n")
    (tmp_path / "out.csv").write_text("old\n")
    code = 'd <- read.csv(paste0("in", 1, ".csv"))\nwrite.csv(d, "out.csv")\ngetwd()\ntempfile()\n'
    recording = record(case(code))
    assert list(recording.inputs) == ["in1.csv"]
    assert [step.text for step in recording.steps[2:]] == ['[1] "<folder>"\n', '[1] "<tempfile>"\n']


def test_a_figure_belongs_to_the_last_statement_that_draws_on_it(case):
    code = "plot(1:3)\nabline(h = 2)\npar(mfrow = c(1, 1))\nfor (i in 1:2) hist(1:i)\nx <- 1\n"
    assert [len(step.figures) for step in record(case(code)).steps] == [0, 1, 0, 2, 0]


def test_a_script_that_never_ends_leaves_the_old_recording(case):
    record(case("x <- 1\n"))
    endless = case("x <- 1\nrepeat {}\n", seconds=4)
    before = endless.recording_path.read_bytes()
    with pytest.raises(PyglmrError, match="R did not end within 4 s"):
        record(endless)
    assert endless.recording_path.read_bytes() == before


def test_another_machines_path_is_mapped_on_both_sides(case, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "d.csv").write_text("a\n1\n")
    code = 'd <- read.csv("C:/Users/moi/d.csv")\nd\n'
    with pytest.raises(PyglmrError, match=r"line 1: cannot open file 'C:/Users/moi/d\.csv'.*--map"):
        record(case(code))
    mapped = case(code, maps={"C:/Users/moi": "data"})
    assert verify(mapped).passed
    mapped.twin_path.write_text(
        'import pyglmr as r\n# %% R 1-2\nd = r.read_csv("C:/Users/moi/d.csv")\nr.show(d)\n'
    )
    assert verify(mapped).passed


def test_the_old_sampler_serves_both_sides(case):
    code = "set.seed(1)\nsample(10)\n"
    old, new = verify(case(code, sample_kind="Rounding")), verify(case(code))
    assert old.passed
    assert new.passed
    assert old.outcomes[-1].r.text != new.outcomes[-1].r.text


@pytest.mark.parametrize("kind", [None, "Rounding"])
def test_a_script_with_no_seed_is_compared_too(case, kind):
    assert verify(case("sample(100, 5)\nrnorm(2)\n", sample_kind=kind)).passed


def test_only_a_figures_own_warning_may_be_lost(case):
    script = case('plot(1:3, odd = 1)\nwarning("mind")\n')
    script.twin_path.write_text("# %% R 1\n# %% R 2\n")
    first, second = verify(script).outcomes
    assert "figure warning" in [finding.kind for finding in first.unchecked]
    assert [finding.kind for finding in second.findings] == ["lost warning"]


def test_an_error_inside_print_is_recorded_and_shared(case):
    comparison = verify(case("#+ error=TRUE\nx <- stop('no')\nprint(x)\nprint(print(1))\n"))
    assert comparison.recording.steps[1].error == "object 'x' not found"
    assert comparison.passed


@pytest.mark.parametrize("first", ["rm(list = ls())", "sessionInfo()", "data(cars)"])
def test_an_exemption_covers_its_own_statement_alone(case, first):
    script = case(f"{first}\ncat('right')\n")
    script.twin_path.write_text("# %% R 1-2\nprint('wrong', end='')\n")
    assert verify(script).counts[Verdict.DIFFERENT] == 1


def test_a_printed_call_is_not_compared(case):
    comparison = verify(case("m <- glm(am ~ wt, binomial, mtcars)\nm$call\n"))
    assert comparison.outcomes[-1].verdict is Verdict.NOT_COMPARED


def test_a_script_out_of_scope_is_checked_around_its_gaps(case):
    code = (
        "here <- getwd()\ns <- smooth.spline(cars$speed, cars$dist)\nprint(s$df)\n"
        "print(mean(cars$dist))\nsessionInfo()\n"
    )
    assert [outcome.verdict for outcome in verify(case(code)).outcomes] == [
        Verdict.IDENTICAL,
        Verdict.NOT_MIGRATED,
        Verdict.NOT_MIGRATED,
        Verdict.IDENTICAL,
        Verdict.NOT_COMPARED,
    ]


def test_adding_to_a_plot_that_was_not_migrated_depends_on_it(case):
    outcomes = verify(case("sunflowerplot(1:3)\nabline(h = 0)\n")).outcomes
    assert [one.findings[0].kind for one in outcomes] == ["gap", "depends"]


def test_a_renviron_may_say_where_packages_are(case, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / ".Renviron").write_text(f"R_LIBS_USER={tmp_path.as_posix()}/mine\n")
    assert record(case("basename(.libPaths()[1])\n")).steps[0].text == '[1] "mine"\n'


LONG_EDITS = """set.seed(1)
d <- data.frame(x = runif(20000), g = sample(letters, 20000, TRUE), k = 1)
d$z <- d$x * 2
d$k[7] <- 2
d <- d[c("z", "g", "k", "x")]
names(d)[c(1, 4)] <- c("x", "z")
d$g[9] <- NA
d <- d[20000:1, ]
"""


@pytest.mark.parametrize("keep_data", [True, False])
def test_each_state_of_a_long_frame_is_recorded_whole(case, keep_data):
    """Its unchanged columns are not sent again, yet a slip in one of them must show."""
    script = case(LONG_EDITS.replace("\n", "\n\n"))
    record(script, keep_data=keep_data)
    assert verify(script).conclusion == "parity"
    twin = migrate(script.script).code
    for marker in re.findall(r"(?m)^# %% R .*", twin)[2:]:
        slip = f'{marker}\nd = d.assign(g=d["g"].replace("a", "b"))'
        script.twin_path.write_text(twin.replace(marker, slip), "utf-8")
        assert not verify(script).passed, marker


def test_a_list_of_data_sets_is_not_compared_but_a_data_set_is(case):
    script = case('data(package = "datasets")\n\ndata(cars)\n', "# %% R 1\n# %% R 3\ncars = 1\n")
    verdicts = [outcome.verdict for outcome in verify(script).outcomes]
    assert verdicts == [Verdict.NOT_COMPARED, Verdict.DIFFERENT]


def test_each_point_of_a_large_plot_is_compared(case):
    script = case("plot(1:60000, (1:60000) %% 7, pch = '.')\n")
    record(script)
    twin = "x = r.colon(1, 60000)\nr.plot(x, x % 7 + (x == {}), pch='.')"
    for moved, conclusion in ((0, True), (55555, False)):
        script.twin_path.write_text(f"import pyglmr as r\n# %% R 1\n{twin.format(moved)}\n")
        assert verify(script).passed is conclusion


def test_a_note_of_attach_may_give_another_position_but_no_other_name(case):
    script = "attach(cars)\nlibrary(splines)\nattach(cars)\n"
    assert verify(case(script)).passed
    twin = "cars = r.data('cars')\n# %% R 1-3\n" + "r.attach(cars, name='car')\n" * 2
    assert not verify(case(script, twin)).passed
