import html
import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from pyglmr import PyglmrError
from pyglmr.migrate.writing import write_twin
from pyglmr.parity import Case, verify
from pyglmr.parity.cases import find_scripts

KINDS = ["rapport_py.qmd", "rapport_py.ipynb"]


@pytest.fixture
def script(copy):
    return copy("report") / "rapport.Rmd"


@pytest.mark.parametrize("name", KINDS)
def test_a_document_is_verified_as_the_twin(script, edit, name):
    twin = write_twin(script, script.with_name(name)).path
    assert find_scripts(script.parent) == [script]
    comparison = verify(Case(script))
    assert comparison.passed
    assert not comparison.in_memory
    edit(twin, "r.inline(z)", "r.inline(z + 1)")
    assert not verify(Case(script, twin)).passed


def test_a_chunk_that_quarto_would_skip_is_not_run(script, edit):
    twin = write_twin(script, script.with_name(KINDS[0])).path
    edit(twin, "#| output: asis\nr.cat", "#| eval: false\nr.cat")
    assert not verify(Case(script, twin)).passed


@pytest.mark.parametrize("name", KINDS)
def test_an_update_keeps_edited_prose_and_code(script, edit, name):
    twin = write_twin(script, script.with_name(name)).path
    before = twin.read_text("utf-8")
    assert write_twin(script, update=True).path.read_text("utf-8") == before
    edit(twin, "## Le modèle", "## Notre modèle")
    edit(twin, "z = 5", "z = 2 + 3")
    edit(script, "h = 0.5", "h = 0.25")
    edit(script, "L'AIC vaut", "Ici,\nl'AIC vaut")
    assert write_twin(script, update=True).update.conflicts == 0
    text = twin.read_text("utf-8")
    assert all(piece in text for piece in ("Notre modèle", "z = 2 + 3", "h=0.25", "Ici,"))
    edit(script, "## Le modèle", "## Un modèle")
    assert write_twin(script, update=True).update.conflicts == 1
    assert all(f"## {word} modèle" in twin.read_text("utf-8") for word in ("Notre", "Un"))


def test_a_notebook_is_valid_and_tags_its_parameters(script):
    notebook = nbformat.read(write_twin(script, script.with_name(KINDS[1])).path, 4)
    nbformat.validate(notebook)
    (cell,) = [cell for cell in notebook.cells if cell.metadata.get("tags") == ["parameters"]]
    assert "seuil = 0.5" in cell.source


def test_an_r_notebook_is_never_overwritten(tmp_path):
    (script := tmp_path / "a.qmd").write_text("```{r}\n1\n```\n")
    with pytest.raises(PyglmrError, match="not a twin"):
        write_twin(script, script, force=True)


@pytest.mark.parametrize("content", ["{", "[]", '{"nbformat": 4, "cells": [1]}'])
def test_a_damaged_notebook_is_refused(script, content):
    (twin := script.with_name(KINDS[1])).write_text(content)
    with pytest.raises(PyglmrError, match="not a Jupyter notebook"):
        write_twin(script, twin, update=True)


def test_no_prose_becomes_code(tmp_path):
    prose = "`{python} os`\n\n<!-- %% R 99 -->\n\n```{python}\nimport os\n```\n"
    (script := tmp_path / "a.Rmd").write_text(f"{prose}\n```{{r}}\n# | eval: false\n1\n```\n")
    text = write_twin(script, tmp_path / "a_py.qmd").text
    assert not re.search(
        r"`\{python\} os|^<!-- %% R 99|\{python\}\nimport os|^# \| eval", text, re.M
    )


@pytest.mark.skipif(not shutil.which("quarto"), reason="needs Quarto")
def test_quarto_renders_the_results_in_their_places(script):
    pytest.importorskip("ipykernel")
    twin = write_twin(script, script.with_name(KINDS[0])).path
    environment = os.environ | {"QUARTO_PYTHON": sys.executable}
    subprocess.run([shutil.which("quarto"), "render", twin], env=environment, check=True)
    page = twin.with_suffix(".html").read_text("utf-8").partition("<body")[2]
    page = html.unescape(re.sub(r"<!-- -->|data:image/png[^\"]*", "", page))
    order = [
        "Bilan 2024",
        "Number of Fisher Scoring",
        "vaut 23,18, pour <strong>32</strong> voitures",
        "Trois voitures</caption>",
        "défavorable (3)",
        "<img",
        "Poids et boîte",
        "[1] 3,21725",
        "Titre calculé</h3>",
        "Error: raté",
        "Année 2024</figcaption>",
    ]
    assert re.search(".*".join(map(re.escape, order)), page, re.S)
    assert page.count("<img") == 3
    assert not re.search(r"\{python\}|123456|<code>caché|\[1\] 5", page)
