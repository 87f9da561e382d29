"""The shipped reports, up to the document that Quarto is given."""

import os
import re
from pathlib import Path

import pytest

from pyglmr import DEPARTURES
from pyglmr.parity import Case, verify
from pyglmr.report import shipped
from pyglmr.report.coverage import coverage_document
from pyglmr.report.tree import Node, Script, as_html
from pyglmr.report.usage import public_functions
from pyglmr.report.words import words


def body(document):
    parts = (block.blocks if isinstance(block, Script) else [block] for block in document.body)
    return "".join(as_html(one) for part in parts for one in part if isinstance(one, Node))


@pytest.fixture
def written(monkeypatch, tmp_path):
    documents = []
    monkeypatch.setattr(shipped, "check_destination", lambda path: None)
    monkeypatch.setattr(shipped, "render", lambda document, path: documents.append(document))

    def write(name, data=None):
        assert (
            shipped.write_shipped({name: tmp_path / f"{name}.html"}, "fr", data)[name] == "parity"
        )
        return documents[-1]

    return write


def test_pieges_has_three_columns_and_the_departures(written):
    page = body(written("pieges"))
    assert page.count('"chip port"') == page.count(">pyglmr<") == page.count('"sides ') > 10
    assert "autre que R" in page
    assert "prouvée par le calcul\u00a0: </span>Python pénalise les coefficients" in page
    assert all(f">{name}<" in page for name in DEPARTURES)


def test_parite_lists_every_function_with_what_the_run_found():
    comparison = verify(Case(shipped.CASES / "fixtures" / "parity" / "sample.R"))
    page = body(coverage_document([comparison], shipped.CASES, words("en")))
    rows = [re.sub(r"<[^>]*>", " ", row).split() for row in page.split("<tr ")]
    assert ["coef,", "coefficients", "coef", "1", "2", "2"] in [row[1:7] for row in rows]
    assert ["wald.test", "wald_test", "0", "0", "0", "no", "case"] in [row[1:] for row in rows]
    assert all(f">{name}<" in page for name in public_functions())


@pytest.mark.live
@pytest.mark.skipif("PYGLMR_UCLA_CSV" not in os.environ, reason="PYGLMR_UCLA_CSV is not set")
def test_admissions_runs_on_a_file_of_the_users(written):
    document = written("admissions", Path(os.environ["PYGLMR_UCLA_CSV"]))
    assert body(document).count("Residual deviance: 458.52") == 2
    assert document.hidden == ["shipped-data"]
