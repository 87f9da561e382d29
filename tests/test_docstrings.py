"""Every public function has help, its examples run, and its parameters say what they take."""

import doctest
import inspect
from typing import Any

import pytest

import pyglmr

PUBLIC = {name: getattr(pyglmr, name) for name in dir(pyglmr)}
FUNCTIONS = {name: value for name, value in PUBLIC.items() if inspect.isfunction(value)}
WITH_EXAMPLES = [name for name, value in FUNCTIONS.items() if ">>>" in (value.__doc__ or "")]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_an_example_prints_what_it_says(name):
    text = inspect.getdoc(FUNCTIONS[name])
    test = doctest.DocTestParser().get_doctest(text, {"r": pyglmr}, name, None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    report = []
    with pyglmr.options(strict_r=False):
        failed, _ = runner.run(test, out=report.append)
    assert not failed, "".join(report)


def test_every_public_function_has_help():
    assert [name for name, function in FUNCTIONS.items() if not inspect.getdoc(function)] == []


def test_few_parameters_take_anything():
    signatures = map(inspect.signature, FUNCTIONS.values())
    types = [one.annotation for signature in signatures for one in signature.parameters.values()]
    untyped = [one for one in types if one in ("Any", "object", Any, inspect.Parameter.empty)]
    assert len(untyped) <= 0.15 * len(types)
