from pathlib import Path

from pyglmr.parity import find_cases
from pyglmr.parity.pairing import pair_cells, twin_source
from pyglmr.report.usage import find_exercised, public_functions
from pyglmr.twin.format import read_twin

ROOT = Path(__file__).parents[1]
CASES = [*find_cases(ROOT / "fixtures"), *find_cases(ROOT / "reports")]


def test_every_case_has_a_twin_and_a_recording():
    files = [path for case in CASES for path in (case.twin_path, case.recording_path)]
    assert files
    assert [path for path in files if not path.exists()] == []


def test_every_public_function_has_a_case():
    covered = {
        name
        for case in CASES
        for cell, span in pair_cells(case, read_twin(twin_source(case.twin_path)))
        if cell
        for name in find_exercised(case.statements[span], cell)
    }
    # A case that called it would fail, by design: tests/parity checks that it does.
    failing = {"not_migrated"}
    # A twin that calls these needs R, which no shipped case may: theirs are in tests/bridge.
    bridging = {"in_r", "use_r", "library", "detach_package"}
    assert public_functions().keys() - covered == failing | bridging
