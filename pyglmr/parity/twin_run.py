"""Start the process that runs a twin, and make the twin of a script that has none."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from pyglmr.parity.cases import Case, PackageMissing, RMissing
from pyglmr.parity.recorder import in_python, processes
from pyglmr.parity.recorder.in_python import Plan
from pyglmr.parity.recording import Recording


def translate_in_memory(
    case: Case,
    recording: Recording,
    folder: Path,
    apart: Case | None = None,
    *,
    strict_r: bool = False,
    differing: Mapping[int, str] | None = None,
) -> Plan:
    """pyglmr's own twin of the script. The data sets that it reads are exported to `folder`.

    With `apart`, it is of that case's script, and has a cell for each statement. `strict_r` and
    `differing` go to `migrate`.
    """
    from pyglmr.migrate.migration import Form, migrate

    cells = [range(at, at + 1) for at in range(len(apart.statements) if apart else 0)]
    maps = dict(case.maps)
    migration = migrate(
        (apart or case).script,
        sample_kind=recording.sample_kind,
        maps=maps,
        strict_r=strict_r,
        bridge=case.bridge,
        form=Form(folder=case.folder, kept=cells, differing=differing or {}),
    )
    # A twin that was saved has its data sets beside it, and R may not be there to export them.
    absent = [one for one in migration.data_sets if not (case.folder / one.file).exists()]
    for data_set in absent:
        data_set.export(folder)
    maps |= {str(one.file): str(folder / one.file) for one in absent}
    return Plan(case.twin_path.absolute(), migration.code, [], maps)


def run_plan(case: Case, plan: Plan, may_draw: bool = True) -> processes.Run:
    job = processes.Job(
        in_python.run_twin,
        (plan,),
        case.folder,
        dict(os.environ) | in_python.PINNED,
        case.time_limit,
        needs_library=True,
        may_draw=may_draw,
    )
    run = processes.run(job)
    for result in run.results:
        if isinstance(result, in_python.NoR):
            raise (PackageMissing if result.lacks_package else RMissing)(result.message)
    return run
