"""`pyglmr upgrade`, on models that version 0.1 pickled and on what that version said of them."""

import json
import os
import pickle
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import pyglmr as r
from pyglmr.cli import app
from pyglmr.core.result import lines
from pyglmr.extras.upgrade import upgrade_pickle

OLD = Path(__file__).with_name("pickled") / "version_0_1"
SEVERAL = json.loads((OLD / "several.json").read_text("utf-8"))
pytestmark = pytest.mark.filterwarnings(
    "ignore::pyglmr.DepartureWarning", "ignore::pyglmr.RWarning"
)


def copy_old(name, folder):
    return Path(shutil.copy(OLD / f"{name}.pickle", folder))


@pytest.mark.parametrize("name", ["glm", "lm", "glm_nb"])
def test_an_upgraded_model_predicts_and_refits(name, tmp_path):
    expected = json.loads((OLD / "expected.json").read_text())[name]
    path = copy_old(name, tmp_path)
    for message in ("The original is", "needs no upgrade"):
        result = CliRunner().invoke(app, ["upgrade", str(path)])
        assert result.exit_code == 0
        assert message in result.output
    assert Path(f"{path}.orig").read_bytes() == (OLD / path.name).read_bytes()
    model = pickle.loads(path.read_bytes())
    rows = r.data(expected["data"]).head(3)
    np.testing.assert_allclose(r.predict(model, rows), expected["predictions"], rtol=1e-12)
    assert r.aic(model) == pytest.approx(expected["aic"], rel=1e-12)
    assert r.aic(r.update(model)) == pytest.approx(expected["aic"], rel=1e-8)


@pytest.mark.parametrize("folder", ["upgraded", "format_1"])
def test_models_give_what_they_gave(folder, tmp_path, monkeypatch):
    path = OLD.with_name(folder) / "several.pickle"
    if folder == "upgraded":
        upgrade_pickle(path := copy_old("several", tmp_path))
    # One formula calls a function of the user's, which only reading the new file looks for.
    monkeypatch.setattr(sys.modules["__main__"], "halve", lambda x: x / 2, raising=False)
    content = pickle.loads(path.read_bytes())
    assert content["threshold"] == 0.5
    for name, expected in SEVERAL.items():
        model = content["models"][name]
        assert str(r.summary(model)) == expected["summary"]
        assert "\n".join(lines(r.drop1(model))) == expected["drop1"]
        for method in (r.residuals, r.hatvalues):
            values = np.nan_to_num(pd.Series(method(model)).astype(float))
            np.testing.assert_allclose(values, expected[method.__name__], rtol=1e-8, atol=1e-10)
    assert str(content["models"]["searched"].anova) == SEVERAL["searched"]["path"]
    for name in ("own function", "aliased", "theta", "updated"):
        model = content["models"][name]
        np.testing.assert_allclose(r.predict(model, r.data("mtcars")), r.predict(model), rtol=1e-9)


class MakesFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda folder: pickle.dumps(MakesFolder(folder / "made")), r"holds \w+\.mkdir"),
        (lambda _: pickle.dumps([1, 2]), "no model"),
        (lambda _: (OLD / "glm.pickle").read_bytes()[:3000], "not a whole"),
        (lambda _: (OLD / "glm.pickle").read_bytes() * 2, "more follows"),
        (lambda _: b"", "not a whole"),
    ],
)
def test_any_other_file_is_refused_and_left_alone(content, cause, tmp_path):
    (path := tmp_path / "model.pickle").write_bytes(before := content(tmp_path))
    with pytest.raises(r.PyglmrError, match=cause):
        upgrade_pickle(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == before


def test_an_earlier_original_is_not_overwritten(tmp_path):
    path = copy_old("glm", tmp_path)
    (earlier := Path(f"{path}.orig")).write_text("another model")
    with pytest.raises(r.PyglmrError, match="where the original goes"):
        upgrade_pickle(path)
    assert earlier.read_text() == "another model"
