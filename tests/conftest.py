"""Tests marked `live` need R. They run only with `--live`, where a missing R makes them fail."""

import os
import subprocess

import pytest


def pytest_addoption(parser):
    parser.addoption("--live", action="store_true", help="also run the tests that need R")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--live", default=False):
        for item in items:
            if item.get_closest_marker("live"):
                item.add_marker(pytest.mark.skip(reason="needs R: ./run test --live"))


@pytest.fixture
def on_two_kernels():
    """The numbers of an R expression once a script has run, under two of OpenBLAS's kernels."""

    def run(script, expression):
        code = f"invisible(capture.output(source('{script.as_posix()}')));"
        command = ["Rscript", "-e", f"{code}cat(sprintf('%.17g', {expression}))"]
        return [
            subprocess.check_output(command, env=os.environ | {"OPENBLAS_CORETYPE": kernel})
            for kernel in ("Haswell", "Prescott")
        ]

    return run
