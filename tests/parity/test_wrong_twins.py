"""Twins that are wrong in ways that a comparison of numbers alone would miss."""

import shutil
from pathlib import Path

import pytest

from pyglmr.parity import Case, record, verify

WRONG = Path(__file__).with_name("wrong")
# The finding that must catch each.
CAUGHT_BY = {
    "cache_reads_r_file": "fingerprint whole",
    "contrasts_attribute": "fingerprint whole",
    "csv_holds_logits": "fingerprint whole",
    "export_inverts_odds": "fingerprint whole",
    "files_written_in_loop": "shape",
    "fit_rebound_later": "changed",
    "getwd_exempts_everything": "text",
    "ggsave_wrong_variable": "number",
    "integer_id_off_by_one": "number",
    "large_vector_one_item": "fingerprint",
    "large_vector_swap": "fingerprint",
    "message_wrong_decision": "message",
    "message_wrong_number": "message",
    "model_never_fitted": "R fails",
    "no_file_chosen": "R fails",
    "plot_dropped": "figure count",
    "plot_wrong_variable": "number",
    "r_fails_everywhere": "R fails",
    "r_is_wrong_hides_model": "R fails",
    "r_is_wrong_hides_newdata": "not the translation",
    "rds_wrong_frame": "shape",
    "sys_date_column": "text",
    "sys_date_in_file_name": "text",
    "system_time_wraps_result": "text",
    "unstable_sign_flipped": "number",
    "unstable_wrong_frame": "number",
    "write_dropped": "file missing",
}


def test_every_case_is_listed():
    assert {path.stem for path in WRONG.glob("*.R")} == set(CAUGHT_BY)


@pytest.mark.live
@pytest.mark.parametrize("name", CAUGHT_BY)
def test_a_wrong_twin_fails_and_the_right_one_passes(name, tmp_path):
    for path in WRONG.glob(f"{name}.*"):
        shutil.copy(path, tmp_path)
    case = Case(tmp_path / f"{name}.R")
    record(case)
    findings = [one for outcome in verify(case).outcomes for one in outcome.findings]
    assert CAUGHT_BY[name] in {one.kind for one in findings if one.verdict.fails}
    case.twin_path.unlink(missing_ok=True)
    assert verify(case).passed is (CAUGHT_BY[name] != "R fails")
