"""pieges.qmd, ported in good faith. Each marker names the lines of R that the code stands for.

pieges/ holds R's data sets, as `write.csv` exports them.
"""

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from statsmodels.formula.api import glm
from statsmodels.genmod.families import Binomial, Gamma, Gaussian, Poisson, links

airquality = pd.read_csv("pieges/airquality.csv")
infert = pd.read_csv("pieges/infert.csv")
insurance = pd.read_csv("pieges/Insurance.csv", dtype={"District": str})
menarche = pd.read_csv("pieges/menarche.csv")
mtcars = pd.read_csv("pieges/mtcars.csv")

# %% R 31-33
enquete = pd.read_csv(
    "enquete.csv",
    sep=";",
    decimal=",",
)
print(enquete.isna().sum().to_string())

# %% R 46-49
d = airquality.copy()
d["pic"] = np.where(d["Ozone"] > 60, 1, 0)
m = glm("pic ~ Temp", d, family=Binomial()).fit()
print(m.nobs, round(m.params["Temp"], 3))

# %% R 63-64
x = np.array([10, 20, 30, 40, 50])
choix = np.r_[x[2:4], x[-1]]
print(*choix)

# %% R 76
t = airquality["Temp"]
print(*(t.iloc[1:5] - t.iloc[0:4]))

# %% R 89-90
np.random.seed(1)
print(*np.random.choice(100, 5, replace=False) + 1)

# %% R 105-106
m = glm("revenu ~ région", enquete).fit()
print(m.params.round(3).to_string())

# %% R 119-121
f = "achat ~ revenu"
m = glm(f, enquete, family=Binomial()).fit()
print(m.params.round(3).to_string())

# %% R 134-136
f = "Menarche + I(Total - Menarche) ~ Age"
m = glm(f, menarche, family=Binomial()).fit()
print(f"{m.params['Age']:.3f} {m.aic:.3f}")

# %% R 143-145
m = glm(
    "I(Menarche / Total) ~ Age",
    menarche,
    family=Binomial(),
    var_weights=menarche["Total"],
).fit()
print(f"{m.params['Age']:.3f} {m.aic:.3f}")

# %% R 158-160
f = "mpg ~ wt + drat + I(wt + drat)"
m = glm(f, mtcars).fit()
print(m.params.round(3).to_string())

# %% R 173-175
m = glm(
    "Claims ~ District",
    insurance,
    family=Poisson(),
    exposure=np.log(insurance["Holders"]),
).fit()
print(m.params.round(3).to_string())

# %% R 186-187
m = LogisticRegression()
m.fit(mtcars[["wt"]], mtcars["am"])
print(m.intercept_.round(3), m.coef_.round(3))

# %% R 198-199
z = StandardScaler().fit_transform(mtcars[["wt"]])[:, 0]
print(z[:3].round(3))

# %% R 212-213
student = stats.ttest_ind(
    mtcars.query("am == 0")["mpg"],
    mtcars.query("am == 1")["mpg"],
)
print(f"{student.pvalue:.7g}")

# %% R 224-226
m = glm("am ~ wt", mtcars, family=Binomial()).fit()
p = m.predict(mtcars.head(3))
print(p.to_numpy().round(3))

# %% R 238-239
m = glm("am ~ wt", mtcars, family=Binomial()).fit()
print(m.bse.round(6).to_string())

# %% R 254-255
m = glm("am ~ wt", mtcars, family=Binomial()).fit()
print(*m.conf_int().loc["wt"].round(3))

# %% R 267-269
loi = Gamma(links.Log())
m = glm("mpg ~ wt + qsec", mtcars, family=loi).fit()
print(f"{m.scale:.7g}\n{m.pvalues['qsec']:.7g}")

# %% R 276-278
f = "Claims ~ np.log(Holders)"
m = glm(f, insurance, family=Poisson()).fit()
print(m.bse.round(4).to_string())

# %% R 289-291
cyl = mtcars["cyl"]
a = glm("mpg ~ wt", mtcars).fit()
b = glm("mpg ~ wt", mtcars, var_weights=cyl).fit()
print(f"{a.aic:.2f} {b.aic:.2f}")

# %% R 304-307
loi = Poisson()
o = np.log(insurance["Holders"])
f = "Claims ~ District"
m = glm(f, insurance, family=loi, offset=o).fit()
p = m.predict(insurance.head(3))
print(p.to_numpy().round(2))

# %% R 315-316
f = "Claims ~ District - 1"
b = glm(f, insurance, family=loi, offset=o).fit()
print(f"{m.null_deviance:.1f} {b.null_deviance:.1f}")


# %% R 337-342
def pente(poids):
    m = glm(
        "case ~ spontaneous",
        infert,
        family=Binomial(),
        var_weights=np.full(248, poids),
    ).fit()
    return m.params["spontaneous"]


print(f"{pente(1):.2g} {pente(100):.2g}")


# %% R 351-356
def pente(unite):
    d = mtcars.assign(y=mtcars["mpg"] * unite)
    loi = Gaussian(links.Log())
    m = glm("y ~ wt", d, family=loi).fit()
    return m.params["wt"]


print(f"{pente(1):.3f} {pente(1e-6):.3f}")

# %% R 366-371
g = np.repeat(["a", "b", "c"], 12)
y = np.repeat([1, 0, 1, 0], [6, 6, 8, 16])
essai = pd.DataFrame({"g": g, "y": y})
m = glm("y ~ g", essai, family=Binomial()).fit()
for k in m.params.index[1:]:
    print(f"{k} {m.params[k]:.3g} {m.bse[k]:.3g}")

# %% R 395-399
f = "vs ~ I(hp - np.mean(hp))"
mc = glm(f, mtcars, family=Binomial()).fit()


def proba(hp):
    return mc.predict(pd.DataFrame({"hp": hp}))[0]


print(f"{proba([90]):.3f} {proba([90, 300]):.3f}")

# %% R 424-427
w = np.r_[0, np.ones(31)]
sans = glm("mpg ~ wt", mtcars.iloc[1:]).fit()
nul = glm("mpg ~ wt", mtcars, var_weights=w).fit()
print(f"{sans.aic:.2f} {nul.aic:.2f}")

# %% R 479
print(*pd.read_csv("enquete.csv").shape)
