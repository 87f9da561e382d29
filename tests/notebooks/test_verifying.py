"""Inline code, and the files that a notebook pulls in, as `verify` sees them."""

import shutil
from pathlib import Path

import pytest

from pyglmr import PyglmrError
from pyglmr.migrate import migrate
from pyglmr.parity import Case, Verdict, record, verify
from pyglmr.report.layout import arrange_items, front_matter_text
from pyglmr.syntax import Prose

# A notebook with the twin and the recording that pyglmr 0.1.0 made of it.
RELEASED = Path(__file__).with_name("released")
FIXTURE = Path(__file__).parents[2] / "fixtures" / "notebooks" / "knitting.Rmd"


def prose_of(comparison):
    return "".join(item.text for item in arrange_items(comparison) if isinstance(item, Prose))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("r.inline(odds)", "r.inline(odds * (1 + 1e-6))"),
        ("r.inline(odds)", 'r.inline("0.0061159")'),
        ("r.inline(odds)", "pass"),
        ('r.stop("knitr shows this, and goes on")', "pass"),
    ],
)
def test_a_wrong_twin_is_caught(tmp_path, right, wrong):
    code = FIXTURE.with_suffix(".py").read_text("utf-8")
    assert right in code
    (twin := tmp_path / "twin.py").write_text(code.replace(right, wrong), "utf-8")
    assert verify(Case(FIXTURE, twin)).counts[Verdict.DIFFERENT] == 1


def test_a_released_twin_and_recording_still_verify_and_show_their_inline_text():
    comparison = verify(Case(RELEASED / "notes.Rmd"))
    assert comparison.passed
    assert comparison.outcomes[-1].verdict is Verdict.NOT_COMPARED
    assert "The mean is 2.333333." in prose_of(comparison)


@pytest.mark.live
def test_a_released_twin_lacks_its_inline_code_until_it_is_migrated_again(tmp_path):
    case = Case(shutil.copytree(RELEASED, tmp_path / "copy") / "notes.Rmd")
    record(case)
    assert verify(case).outcomes[-1].verdict is Verdict.NOT_MIGRATED
    migrate(case.script).save(case.twin_path, overwrite=True)
    assert verify(case).passed


@pytest.mark.live
def test_a_changed_child_makes_the_recording_stale(tmp_path):
    (notebook := tmp_path / "a.Rmd").write_text("```{r, child='b.Rmd'}\n```\n")
    (tmp_path / "b.Rmd").write_text("`r 1`")
    record(Case(notebook))
    (tmp_path / "b.Rmd").write_text("`r 2`")
    with pytest.raises(PyglmrError, match=r"stale: .*b\.Rmd has changed"):
        verify(Case(notebook))


@pytest.mark.live
def test_code_in_the_front_matter_is_run_and_may_read_the_clock(tmp_path):
    header = 'title: "Seuil `r params$a`"\ndate: "`r format(Sys.time(), \'%d %B %Y %T\')`"'
    (notebook := tmp_path / "a.Rmd").write_text(f"---\n{header}\nparams: {{a: 2}}\n---\n")
    comparison = verify(Case(notebook))
    assert comparison.passed
    assert front_matter_text(comparison, "title") == "Seuil 2"


@pytest.mark.live
def test_a_report_shows_nothing_that_a_childs_chunk_hides(tmp_path):
    (notebook := tmp_path / "a.Rmd").write_text("```{r, child='b.Rmd'}\n```\n")
    (tmp_path / "b.Rmd").write_text("```{r, include=FALSE}\n41\n```\n`r 42`\n```{r}\n43\n```\n")
    comparison = verify(Case(notebook))
    (card,) = [item for item in arrange_items(comparison) if not isinstance(item, Prose)]
    assert (card.r_code, card.shows("output")) == ("43", False)
    assert prose_of(comparison) == "42"
