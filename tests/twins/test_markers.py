"""frozen/lines.py is what the first release wrote, and frozen/stamps.py the first with stamps."""

import pytest

from pyglmr import PyglmrError
from pyglmr.migrate import migrate
from pyglmr.parity import Case, verify
from pyglmr.syntax import read_script
from pyglmr.twin.format import has_markers, read_twin
from pyglmr.twin.placing import place_cells
from pyglmr.twin.stamps import stamp_code


def cell_lines(tmp_path, code):
    (script := tmp_path / "a.R").write_text(code)
    return [list(cell.r_lines) for cell in read_twin(migrate(script).code).cells if cell.r_lines]


def placed(script, twin):
    instructions = read_script(script).instructions
    return [list(span) for span in place_cells(read_twin(twin), instructions, script)[1:]]


@pytest.mark.parametrize("twin", ["lines.py", "stamps.py"])
def test_both_formats_verify_before_and_after_lines_move(copy, edit, twin):
    folder = copy("frozen")
    case = Case(folder / "analyse.R", folder / twin)
    assert verify(case).conclusion == "parity"
    edit(case.script, "m <- glm(am ~ wt, ", "# The model\n\nm <- glm(am ~ wt,\n  ")
    comparison = verify(Case(case.script, case.twin))
    assert (comparison.conclusion, comparison.live) == ("parity", False)
    assert comparison.outcomes[-1].r.line == 15


def test_the_frozen_stamps_are_still_understood(copy):
    folder = copy("frozen")
    frozen = read_twin((folder / "stamps.py").read_text()).cells[1:]
    today = read_twin(migrate(folder / "analyse.R").code).cells[1:]
    assert [cell.r_stamp for cell in frozen] == [cell.r_stamp for cell in today]
    assert [cell.code_stamp for cell in frozen] == [stamp_code(cell.body) for cell in frozen]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0.5", "0.5000000000000001"),
        ("wt > 3", "wt > 3L"),
        ("coef(m)\n\np", "p"),
        ("# Gearboxes", "1"),
    ],
)
def test_any_change_of_code_makes_the_recording_stale(copy, edit, old, new):
    edit(script := copy("frozen") / "analyse.R", old, new)
    with pytest.raises(PyglmrError, match="stale"):
        verify(Case(script, script.with_name("stamps.py")))


def test_cells_are_found_among_repeats_changes_and_new_statements(tmp_path):
    (script := tmp_path / "a.R").write_text("x <- 1\n\nx\n\nprice <- x + 2\n\ncost <- x * 3\n\nx\n")
    twin = migrate(script).code
    script.write_text("x <- 1\nx\nz <- 0\nprice <- x + 4\n# Now\ncost <- x * 5\nx\n")
    assert placed(script, twin) == [[0], [1], [3], [4], [5]]


def test_cells_may_be_split_and_merged_by_hand(tmp_path):
    (script := tmp_path / "a.R").write_text("a <- 1\nb <- 2\n\nd <- 3\n\ne <- 4\n")
    twin = migrate(script).code
    split = twin.replace("R 1-2", "R 1").replace("b = ", "# %% R 2\nb = ")
    merged = twin.replace("R 4 ", "R 4-6 ").replace("# %% R 6", "# ")
    assert placed(script, split) == [[0], [1], [2], [3]]
    assert placed(script, merged) == [[0, 1], [2, 3]]


def test_a_cell_is_a_paragraph(tmp_path):
    code = "x <- 1:3\nmean(x)\n# More\ny <- 2\nsum(x)\n\nmax(x)\n"
    assert cell_lines(tmp_path, code) == [[1, 2, 3, 4, 5], [7]]


def test_a_variable_is_compared_before_a_result_of_its_cell_is_overwritten(tmp_path):
    assert cell_lines(tmp_path, "x <- 1:9\nhead(x)\nx <- 2\nx\n") == [[1, 2], [3, 4]]


def test_only_markers_that_name_lines_of_r_make_a_twin():
    assert has_markers("import os\n# %% R 3\n")
    assert not has_markers("# %%\nx = 1\n# %% Results\n")
