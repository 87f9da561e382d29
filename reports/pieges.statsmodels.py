"""A direct port of pieges.qmd. pyglmr only supplies R's data sets, and prints as R does."""

import numpy as np
import pandas as pd
from statsmodels.formula.api import glm
from statsmodels.genmod.families import Binomial, Gamma, Gaussian, Poisson, links

import pyglmr as r

airquality, infert, mtcars, menarche, Insurance, quine = (
    r.data(name).reset_index(drop=True)
    for name in ["airquality", "infert", "mtcars", "menarche", "Insurance", "quine"]
)

# %% R 31-33
enquete = pd.read_csv(
    "enquete.csv",
    sep=";",
    decimal=",",
)
r.show(enquete.isna().sum())

# %% R 46-51
d = airquality.astype(float)
d["pic"] = np.where(d["Ozone"] > 60, 1, 0)
m = glm("pic ~ Temp", d, family=Binomial()).fit()
r.show(np.round([m.nobs, m.params["Temp"]], 3))

# %% R 65-66
x = np.array([10, 20, 30, 40, 50])
r.show(np.r_[x[2:4], x[-1]])

# %% R 78
t = airquality["Temp"]
r.show((t.iloc[1:5] - t.iloc[0:4]).to_numpy())

# %% R 91-92
np.random.seed(1)
r.show(np.random.choice(100, 5, replace=False) + 1)

# %% R 107-110
m = glm("revenu ~ région", enquete).fit()
r.show(m.params.to_numpy().round(3))

# %% R 123-127
f = "achat ~ revenu"
m = glm(f, enquete, family=Binomial()).fit()
r.show(m.params.to_numpy().round(3))

# %% R 140-144
f = "Menarche + I(Total - Menarche) ~ Age"
m = glm(f, menarche, family=Binomial()).fit()
r.show(np.round([m.params["Age"], m.aic], 3))

# %% R 151-155
m = glm(
    "I(Menarche / Total) ~ Age",
    menarche,
    family=Binomial(),
    var_weights=menarche["Total"],
).fit()
r.show(np.round([m.params["Age"], m.aic], 3))

# %% R 168-171
f = "mpg ~ wt + drat + I(wt + drat)"
m = glm(f, mtcars).fit()
r.show(m.params.to_numpy().round(3))

# %% R 185-188
m = glm("am ~ wt", mtcars, family=Binomial()).fit()
p = m.predict(mtcars.head(3))
r.show(p.to_numpy().round(3))

# %% R 200-203
m = glm("am ~ wt", mtcars, family=Binomial()).fit()
r.show(m.bse.to_numpy().round(6))

# %% R 218-221
m = glm("am ~ wt", mtcars, family=Binomial()).fit()
r.show(m.conf_int().loc["wt"].to_numpy().round(3))

# %% R 233-237
loi = Gamma(links.Log())
m = glm("mpg ~ wt + qsec", mtcars, family=loi).fit()
r.show(r.signif([m.scale, m.pvalues["qsec"]], 3))

# %% R 249-252
w = mtcars["cyl"]
a = glm("mpg ~ wt", mtcars).fit()
b = glm("mpg ~ wt", mtcars, var_weights=w).fit()
r.show(np.round([a.aic, b.aic], 2))

# %% R 266-271
loi = Poisson()
o = np.log(Insurance["Holders"])
f = "Claims ~ District"
m = glm(f, Insurance, family=loi, offset=o).fit()
p = m.predict(Insurance.head(3))
r.show(p.to_numpy().round(2))

# %% R 279-284
f = "Claims ~ District - 1"
b = glm(f, Insurance, family=loi, offset=o).fit()
nulles = [m.null_deviance, b.null_deviance]
r.show(np.round(nulles, 1))


# %% R 305-310
def pente(poids):
    m = glm(
        "case ~ spontaneous",
        infert,
        family=Binomial(),
        var_weights=np.full(248, poids),
    ).fit()
    return r.signif(m.params["spontaneous"], 2)


r.show([pente(1), pente(100)])


# %% R 319-324
def pente(unite):
    d = mtcars.assign(y=mtcars["mpg"] * unite)
    loi = Gaussian(links.Log())
    m = glm("y ~ wt", d, family=loi).fit()
    return round(m.params["wt"], 3)


r.show([pente(1), pente(1e-6)])

# %% R 334-337
g = np.repeat(["a", "b", "c"], 12)
y = np.repeat([1, 0, 1, 0], [6, 6, 8, 16])
essai = pd.DataFrame({"g": g, "y": y}, range(1, 37))

# %% R 338-341
m = glm("y ~ g", essai, family=Binomial()).fit()
r.show(r.signif([m.params.iloc[2], m.bse.iloc[2]], 3))

# %% R 367-373
f = "vs ~ I(hp - np.mean(hp))"
m = glm(f, mtcars, family=Binomial()).fit()


def p(hp):
    return m.predict(pd.DataFrame({"hp": hp}))[0]


r.show(np.round([p([90]), p([90, 300])], 3))

# %% R 400-404
w = np.r_[0, np.ones(31)]
a = glm("mpg ~ wt", mtcars.iloc[1:]).fit()
b = glm("mpg ~ wt", mtcars, var_weights=w).fit()
r.show(np.round([a.aic, b.aic], 2))

# %% R 458
r.show(list(pd.read_csv("enquete.csv").shape))
