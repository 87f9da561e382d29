# %% Load
import numpy as np
import pandas as pd
import statsmodels.api as sm

aq = pd.read_csv("../data/airquality.csv")
aq = aq.dropna(subset=["Ozone"])
print(aq.shape)

# %% Model
ols = sm.OLS(np.log(aq["Ozone"]), sm.add_constant(aq[["Temp", "Wind"]])).fit()
print(ols.summary())
print("n =", int(ols.nobs))

# %% Monthly means
print(aq.groupby("Month")["Ozone"].mean().round(2))
