import warnings

import numpy as np
import pandas as pd
import statsmodels.api as sm

warnings.filterwarnings("ignore")

quine = pd.read_csv("../data/quine.csv")
design = pd.get_dummies(quine[["Age", "Eth"]], drop_first=True).astype(float)
design.insert(0, "intercept", 1.0)
nb = sm.NegativeBinomial(quine["Days"], design).fit(method="newton", maxiter=100, disp=0)

irr = np.exp(nb.params[design.columns])
print("Incidence rate ratios:", irr.round(3).to_dict())
print(f"AIC: {nb.aic:.1f}")
