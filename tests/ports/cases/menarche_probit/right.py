from dataclasses import dataclass

import numpy as np
import pandas as pd
import statsmodels.api as sm


@dataclass
class Results:
    intercept: float
    slope: float
    median_age: float
    aic: float


def analyse(path: str) -> Results:
    table = pd.read_csv(path)
    endog = np.column_stack([table["Menarche"], table["Total"] - table["Menarche"]])
    exog = sm.add_constant(table["Age"].to_numpy())
    fit = sm.GLM(endog, exog, family=sm.families.Binomial(sm.families.links.Probit())).fit()
    a, b = map(float, fit.params)
    return Results(a, b, -a / b, float(fit.aic))


print(analyse("../data/menarche.csv"))
