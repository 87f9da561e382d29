import numpy as np
import polars as pl
import statsmodels.api as sm

cases = pl.read_csv("../data/esoph.csv").with_columns(
    heavy=pl.col("alcgp").is_in(["80-119", "120+"]).cast(pl.Int8),
    age=pl.col("agegp").str.slice(0, 2).cast(pl.Float64),
)
X = sm.add_constant(cases.select("heavy", "age").to_numpy(), prepend=False)
y = cases.select("ncases", "ncontrols").to_numpy()
fit = sm.GLM(y, X, family=sm.families.Binomial()).fit()

ci = np.exp(fit.conf_int(alpha=0.05))
for i, name in enumerate(["Heavy drinking", "Age (per year)"]):
    print(f"{name}: OR = {np.exp(fit.params[i]):.2f} [95% CI {ci[i, 0]:.2f}, {ci[i, 1]:.2f}]")
