import contextlib
import runpy

from pyglmr.migrate import migrate
from pyglmr.parity.cases import Case
from pyglmr.parity.verification import verify


def test_the_simulated_admissions_come_from_their_script(reports, tmp_path):
    twin = tmp_path / "simulation.py"
    twin.write_text(migrate(reports / "admissions_simulees.R").code, "utf-8")
    with contextlib.chdir(tmp_path):
        runpy.run_path(str(twin))
    written, shipped = (folder / "admissions_simulees.csv" for folder in (tmp_path, reports))
    assert written.read_text() == shipped.read_text()


def test_the_statsmodels_port_runs_and_falls_into_the_traps_that_the_prose_names(reports):
    port = verify(Case(reports / "pieges.qmd", reports / "pieges.statsmodels.py"))
    lines = (reports / "pieges.qmd").read_text("utf-8").split("\n")
    ran = [outcome for outcome in port.outcomes if outcome.cell]
    assert [outcome.python.error for outcome in ran if outcome.python.error] == []

    def heading(outcome):
        return next(line[4:] for line in lines[outcome.r.line :: -1] if line.startswith("### "))

    assert [heading(one) for one in ran if one.r.text and not one.verdict.fails] == [
        "Une réponse en deux colonnes",
        "Les erreurs types et la règle d'arrêt",
        "Un coefficient infini",
        "Un centrage refait à la prédiction",
        "Un fichier français lu sans précaution",
    ]
    assert {heading(one) for one in ran if one.verdict == "unstable in R"} == {
        "Un coefficient infini"
    }
    faults_of_r = lines.index("## Quand R se trompe : les exemples")
    traps = (one for one in ran if 0 < one.r.line < faults_of_r)
    assert {heading(one): f.cause for one in traps for f in one.findings if f.cause} == {
        "Le niveau de référence": "reference-level",
        "Une réponse en toutes lettres": "response-flipped",
        "L'offset et l'exposition": "offset",
        "La pénalité de scikit-learn": "penalty",
        "Centrer et réduire": "ddof",
        "Le test de Student": "variance-assumption",
        "L'échelle des prédictions": "scale-of-prediction",
        "La dispersion": "dispersion",
    }
