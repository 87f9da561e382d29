"""Tests marked `live` need R. They run only with `--live`, where a missing R makes them fail."""

import pytest


def pytest_addoption(parser):
    parser.addoption("--live", action="store_true", help="also run the tests that need R")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--live", default=False):
        for item in items:
            if item.get_closest_marker("live"):
                item.add_marker(pytest.mark.skip(reason="needs R: ./run test --live"))
