import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("../data/birthwt.csv")
df["race"] = df["race"].map({1: "white", 2: "black", 3: "other"})

res = smf.logit("low ~ age + lwt + C(race) + smoke", data=df).fit()
print(res.summary())

odds = res.conf_int()
odds.columns = ["2.5%", "97.5%"]
odds.insert(0, "Odds ratio", res.params)
print("\nOdds ratios with 95% CI")
print(np.exp(odds).round(3))
