"""The plots' own labels, in English or French."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from pyglmr.core.conditions import match_arg
from pyglmr.core.options import SETTINGS

Say = Callable[[str], str]

FRENCH = {
    # ROCR
    "Accuracy": "Exactitude",
    "Average {}": "{} (moyenne)",
    "Calibration error": "Erreur de calibration",
    "Chi-square test statistic": "Statistique du khi-deux",
    "Cutoff": "Seuil",
    "Error Rate": "Taux d'erreur",
    "Expected cost": "Coût espéré",
    "Explicit cost": "Coût explicite",
    "Fallout": "Taux de fausses alarmes",
    "False negative rate": "Taux de faux négatifs",
    "False positive rate": "Taux de faux positifs",
    "Lift value": "Lift",
    "Matthews correlation coefficient": "Coefficient de Matthews",
    "Miss": "Taux d'omission",
    "Mutual information": "Information mutuelle",
    "Negative predictive value": "Valeur prédictive négative",
    "None": "",
    "Odds ratio": "Rapport de cotes",
    "Phi correlation coefficient": "Coefficient phi",
    "Positive predictive value": "Valeur prédictive positive",
    "Precision": "Précision",
    "Precision-Recall F measure": "F-mesure",
    "Precision/recall break-even point": "Équilibre entre précision et rappel",
    "Prediction-conditioned fallout": "Part des prédictions positives fausses",
    "Prediction-conditioned miss": "Part des prédictions négatives fausses",
    "ROC convex hull": "Enveloppe convexe de la courbe ROC",
    "Rate of negative predictions": "Taux de prédictions négatives",
    "Rate of positive predictions": "Taux de prédictions positives",
    "Recall": "Rappel",
    "Sensitivity": "Sensibilité",
    "Specificity": "Spécificité",
    "True negative rate": "Taux de vrais négatifs",
    "True positive rate": "Taux de vrais positifs",
    # pROC
    "Partial AUC": "AUC partielle",
    # PresenceAbsence
    "1-Specificity (false positives)": "1 - spécificité (faux positifs)",
    "Accuracy Measures": "Mesures de justesse",
    "Accuracy Plots for {}": "Justesse du modèle {}",
    "AUC:": "AUC :",
    "Error Rate verses Threshold": "Justesse selon le seuil",
    "Observed Occurrence as Proportion of Sites Surveyed": "Proportion de présences observée",
    "Observed vs. Predicted": "Observé et prédit",
    "Predicted Probability of Occurrence": "Probabilité de présence prédite",
    "ROC Distance": "distance au coin ROC",
    "ROC Plot": "Courbe ROC",
    "Sensitivity (true positives)": "Sensibilité (vrais positifs)",
    "Threshold": "Seuil",
    "number of plots": "effectif",
    "observed as proportion of bin": "proportion observée",
    "predicted probability": "probabilité prédite",
    "present": "présent",
    "sensitivity": "sensibilité",
    "specificity": "spécificité",
    "threshold": "seuil",
    # Models
    "Constant Leverage:\nResiduals vs Factor Levels": "Levier constant :\nrésidus par modalité",
    "Cook's dist vs Leverage*": "Distance de Cook et levier",
    "Cook's distance": "Distance de Cook",
    "Factor Level Combinations": "Combinaisons de modalités",
    "Fitted values": "Valeurs ajustées",
    "Leverage": "Levier",
    "Obs. number": "Numéro de l'observation",
    "Pearson Residuals": "Résidus de Pearson",
    "Predicted values": "Valeurs prédites",
    "Q-Q Residuals": "Diagramme Q-Q des résidus",
    "Residuals": "Résidus",
    "Residuals vs Fitted": "Résidus et valeurs ajustées",
    "Residuals vs Leverage": "Résidus et levier",
    "Scale-Location": "Dispersion des résidus",
    "Standardized residuals": "Résidus standardisés",
    "Std. Deviance resid.": "Résidus de déviance standardisés",
    "Std. Pearson resid.": "Résidus de Pearson standardisés",
    "Theoretical Quantiles": "Quantiles théoriques",
    # Our own
    "Class": "Classe",
    "Count": "Effectif",
    "Held-out error": "Erreur sur l'échantillon test",
    "Mean score": "Score moyen",
    "Observed share of positives": "Proportion de positifs observée",
    "Odds ratio ({:g}% interval)": "Rapport de cotes (intervalle à {:g} %)",
    "Reliability diagram, {} bins": "Diagramme de fiabilité, {} classes",
    "Scores by class": "Scores selon la classe",
    "{} missing": "{} sans résultat",
    "{} splits": "{} découpages",
    "{} rows above {:.3g}": "{} observations au-dessus de {:.3g}",
}


def in_french(text: str) -> str:
    """A line of one of our plots in English, as `language="fr"` writes it."""
    if text.startswith("Average "):
        measure = text.removeprefix("Average ")
        return FRENCH["Average {}"].format(in_french(measure[:1].upper() + measure[1:]))
    phrases, pattern = _phrases()
    return pattern.sub(lambda found: phrases[found[0]], text)


@cache
def _phrases() -> tuple[dict[str, str], re.Pattern[str]]:
    phrases = {
        english.replace(" {}", ""): french.replace(" {}", "")
        for pair in FRENCH.items()
        for english, french in zip(*map(str.splitlines, pair), strict=False)
    }
    choices = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    return phrases, re.compile(rf"(?<!\w)({choices})(?!\w)")


def build_translator(language: str | None) -> Say:
    """A function that translates labels to `language`: by default, `options(language=...)`."""
    french = match_arg(language or SETTINGS.language, ("en", "fr"), "language") == "fr"
    return lambda label: FRENCH.get(label, label) if french else label
