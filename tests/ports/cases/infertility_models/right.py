import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.stats import chi2

SPECS = {
    "small": ["spontaneous"],
    "medium": ["spontaneous", "induced"],
    "large": ["spontaneous", "induced", "age", "parity"],
}

data = pd.read_csv("../data/infert.csv")
models = {}
for name, columns in SPECS.items():
    formula = "case ~ " + " + ".join(columns)
    models[name] = smf.glm(formula, data, family=sm.families.Binomial()).fit()
    print(f"{name:>7}: AIC = {models[name].aic:.2f}, deviance = {models[name].deviance:.2f}")

lr = models["medium"].deviance - models["large"].deviance
extra = models["large"].df_model - models["medium"].df_model
print(f"LR test: chi2({extra:.0f}) = {lr:.3f}, p = {chi2.sf(lr, extra):.3g}")
