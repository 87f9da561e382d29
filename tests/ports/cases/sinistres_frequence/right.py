"""Fréquence des sinistres."""

import pandas as pd
import statsmodels.api as sm


def fr(x, digits):
    return f"{x:.{digits}f}".replace(".", ",")


policies = pd.read_csv("../data/contrats.csv", sep=";", decimal=",")
X = sm.add_constant(pd.get_dummies(policies[["âge", "zone"]], drop_first=True, dtype=float))
glm = sm.GLM(policies["sinistres"], X, sm.families.Poisson(), exposure=policies["durée"]).fit()

for term, value in glm.params.items():
    print(f"{term:<20} {fr(value, 5)}")
annual_rate = policies["sinistres"].sum() / policies["durée"].sum()
print(f"Fréquence annuelle : {fr(100 * annual_rate, 1)} %")
print(f"Déviance : {fr(glm.deviance, 2)}")

out = pd.DataFrame({"contrat": policies["contrat"], "attendu": glm.mu.round(4)})
out.to_csv("attendus.csv", sep=";", decimal=",", index=False)
