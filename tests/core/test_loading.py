"""Loading pauses the garbage collector, and the program must never notice."""

import subprocess
import sys

PROGRAM = """
import gc
import pyglmr as r

def in_a_cycle_with_the_globals(): ...

early = open("early", "w")
early.write("kept")
r.options
assert gc.isenabled()

gc.freeze()
frozen = gc.get_freeze_count()
r.sum
assert gc.get_freeze_count() > frozen / 2
gc.unfreeze()

gc.disable()
r.data_frame
assert not gc.isenabled()
gc.enable()

r.paste
late = open("late", "w")
late.write("kept")
"""


def test_the_collector_is_left_as_it_was_and_open_files_are_written(tmp_path):
    subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, check=True)
    assert [(tmp_path / name).read_text() for name in ("early", "late")] == ["kept", "kept"]
