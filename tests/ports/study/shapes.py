import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

d = pd.read_csv("../cases/data/clinical.csv")
print(d)
counts = d.groupby(["relapse", "arm", "smoker"]).size()
pairs = d.groupby(["smoker", "relapse"]).size()
by_limit = {}
for limit in range(40, 67):
    by_limit[limit] = smf.glm(
        "visits ~ bmi", d[d["age"] >= limit], family=sm.families.Poisson()
    ).fit()


def add_decade(frame):
    frame["decade"] = frame["age"] // 10


older = d.loc[d["age"] > 60, ["patient", "age"]].copy()
add_decade(older)
