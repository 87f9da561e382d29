import numpy as np
import pandas as pd
from glum import GeneralizedLinearRegressor

book = pd.read_csv("../data/contrats.csv", sep=";", decimal=",")
claims = book.loc[book["sinistres"] > 0].assign(
    severity=lambda d: d["coût"] / d["sinistres"], zone=lambda d: d["zone"].astype("category")
)
severity_model = GeneralizedLinearRegressor(
    family="gamma", link="log", alpha=0, drop_first=True, gradient_tol=1e-8
)
severity_model.fit(claims[["zone", "âge"]], claims["severity"], sample_weight=claims["sinistres"])

print("Base :", round(np.exp(severity_model.intercept_), 1))
print(pd.Series(np.exp(severity_model.coef_), severity_model.feature_names_).round(3))

profile = pd.DataFrame({"zone": pd.Categorical(["urbaine"], dtype=claims["zone"].dtype), "âge": 40})
cost = severity_model.predict(profile)[0]
print(f"Coût moyen du profil : {cost:,.0f} €".replace(",", " "))
