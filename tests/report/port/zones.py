# A port of zones.R that forgets the offset, for the dossier to say so.
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

policies = pd.read_csv("../project/claims.csv")
freq_model = smf.glm("claims ~ 1", policies, family=sm.families.Poisson()).fit()
dev = freq_model.deviance
print(f"Deviance: {dev:.4f}")
