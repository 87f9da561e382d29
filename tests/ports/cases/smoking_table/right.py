import pandas as pd
from scipy import stats

df = pd.read_csv("../data/birthwt.csv")
ct = pd.crosstab(df.smoke, df.low)
print(ct, end="\n\n")
print((pd.crosstab(df.smoke, df.low, normalize="index") * 100).round(1))

chi2, p, dof, expected = stats.chi2_contingency(ct)
print(f"Chi-square = {chi2:.4f}, df = {dof}, p = {p:.4f}")
_, p_fisher = stats.fisher_exact(ct)
print(f"Fisher's exact test: p = {p_fisher:.4f}")
