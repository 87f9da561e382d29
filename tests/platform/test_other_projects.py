"""pytest loads our plugin in every project of an environment where pyglmr is installed."""

import subprocess
import sys

OTHER_TESTS = """
def test_a(record_property):
    record_property("verdict", {"ok": True})

def test_b(record_property):
    record_property("verdict", "guilty")
    record_property("figures", ["a.png"])
"""


def test_the_plugin_leaves_other_projects_alone(tmp_path):
    (tmp_path / "test_a.py").write_text(OTHER_TESTS)
    command = [sys.executable, "-m", "pytest"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "parity" not in done.stdout
