import pytest

from pyglmr import PyglmrError
from pyglmr.parity import Case, Verdict, record, verify
from pyglmr.parity.accepting import accept
from pyglmr.parity.terminal import explain

SHARE = 'share = d["event"].mean()'
BY_ARM = 'by_arm = d.groupby(["arm", "sex"])["age"].mean()'
ENTRY = '[[accepted]]\nname = "share"\nreason = "r"\nauthor = "a"\ndate = 2027-01-02\n'


def off_by(amount):
    return SHARE, f"{SHARE} + {amount}"


def test_an_accepted_difference_passes_and_is_listed_first(study):
    case = study(off_by(0.02), toml="# Reviewed in January.\n")
    accept(case, ["share"], "Counts the late cases", "Audit")
    comparison = verify(case)
    assert comparison.passed
    assert comparison.counts[Verdict.ACCEPTED] == 1
    assert explain(comparison).plain.startswith("Accepted: share: Counts the late cases (Audit, 2")
    assert case.acceptances_path.read_text("utf-8").startswith("# Reviewed in January.")


def test_it_lapses_when_pythons_result_changes(study):
    accept(study(off_by(0.02)), ["share"], "why", "who")
    comparison = verify(study(off_by(0.0201)))
    assert not comparison.passed
    assert "the acceptance of share has lapsed: the result has changed in Python" in (
        explain(comparison).plain
    )


@pytest.mark.live
def test_it_holds_for_any_recording_and_lapses_when_rs_result_changes(study):
    case = study(off_by(0.02))
    accept(case, ["share"], "why", "who")
    assert verify(case, live=True).passed
    record(case, keep_data=True)
    assert verify(case).passed
    case.script.write_text(case.script.read_text().replace("(d$event), 2)", "(d$event), 3)"))
    assert "has changed in R" in explain(verify(Case(case.script), live=True)).plain


def test_it_covers_no_other_result(study):
    case = study(("Binomial()", "Binomial(sm.families.links.Probit())"))
    accept(case, ["fit"], "why", "who")
    assert "different, " in explain(verify(case)).plain


def test_a_tolerance_holds_for_one_result_and_up_to_its_size(study):
    def scaled(factor):
        return BY_ARM, f"{BY_ARM} * {factor}"

    with pytest.raises(PyglmrError, match=r"differs by 0\.005, which a tolerance of 0\.001"):
        accept(study(scaled(1.005)), ["by.arm"], "why", "who", 1e-3)
    accept(study(scaled(1.0005)), ["by.arm"], "why", "who", 1e-3)
    assert verify(study(scaled(1.0009))).passed
    assert not verify(study(scaled(1.0011))).passed
    assert not verify(study(scaled(1.0009), ("(fit.params)", "(fit.params) * 1.0009"))).passed


def test_a_result_with_no_counterpart_is_accepted_by_its_line(study):
    case = study(('print("Largest arm:", d["arm"].mode()[0])', "pass"))
    assert "pyglmr accept" in explain(verify(case)).plain
    accept(case, ["16"], "Not needed", "who")
    assert verify(case).passed


def test_a_variable_of_another_name_is_paired_by_the_line_that_the_message_gives(study):
    renamed = (BY_ARM, BY_ARM.replace("by_arm", "ages"))
    assert 'under [pairs], add "by.arm" = "ages"' in explain(verify(study(renamed))).plain
    assert verify(study(renamed, toml='[pairs]\n"by.arm" = "ages"')).conclusion == "parity"
    assert not verify(study(toml='[pairs]\n"by.arm" = "odds"')).passed


def test_the_file_remembers_a_port_that_has_another_name(study):
    case = study(off_by(0.02))
    port = case.twin_path.rename(case.folder / "port.py")
    accept(Case(case.script, port), ["share"], "why", "who")
    assert verify(Case(case.script)).counts[Verdict.ACCEPTED] == 1
    other = case.folder / "other.py"
    other.write_bytes(port.read_bytes())
    assert not verify(Case(case.script, other)).passed


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("[pair]", "unknown key 'pair'; did you mean 'pairs'"),
        ("[pairs", "analyse.parity.toml: Expected"),
        ('[pairs]\nby.arm = "x"', "put quotes around both names"),
        ('[pairs]\nods = "odds"', "R has no 'ods'"),
        ('[pairs]\nodds = "ods"', "the port has no 'ods'"),
        (f"{ENTRY}tolerance = 1e-3", "'share' is unused, as no result differs"),
        (f"{ENTRY}tolerence = 1e-3", "did you mean 'tolerance'"),
        (f"{ENTRY}tolerance = 0.5", "a tolerance is from"),
        (ENTRY, "needs a tolerance, or the digests"),
        (ENTRY.replace('"r"', '" "'), "has no reason"),
        (f"{ENTRY}tolerance = 1e-3\n" * 2, "accepted twice"),
    ],
)
def test_an_unused_or_misspelt_entry_is_an_error(study, toml, cause):
    with pytest.raises(PyglmrError, match=cause):
        verify(study(toml=toml))


def test_only_a_difference_can_be_accepted(study):
    case = study(off_by(0.02))
    with pytest.raises(PyglmrError, match="the results that differ are 'share'"):
        accept(case, ["shar"], "why", "who")
    assert not case.acceptances_path.exists()
