import numpy as np

import pyglmr as r

airquality, infert, mtcars = r.data("airquality"), r.data("infert"), r.data("mtcars")
menarche, Insurance, quine = r.data("menarche"), r.data("Insurance"), r.data("quine")

# %% R 31-33
enquete = r.read_csv2("enquete.csv")
r.show(enquete.isna().sum())

# %% R 46-51
d = airquality.copy()
d["pic"] = r.ifelse(d["Ozone"] > 60, 1, 0)
m = r.glm("pic ~ Temp", "binomial", d)
r.show(r.round([r.nobs(m), r.coef(m)["Temp"]], 3))

# %% R 65-66
x = np.array([10, 20, 30, 40, 50])
r.show(r.c(r.at(x, [2, 3, 4]), r.at(x, -1)))

# %% R 78
t = airquality["Temp"]
r.show(r.subtract(t.iloc[1:5], t.iloc[0:4]))

# %% R 91-92
r.set_seed(1)
r.show(r.sample(100, 5))

# %% R 107-110
m = r.glm("revenu ~ région", data=enquete)
r.show(r.coef(m).to_numpy().round(3))

# %% R 123-127
f = "factor(achat) ~ revenu"
m = r.glm(f, "binomial", enquete)
r.show(r.coef(m).to_numpy().round(3))

# %% R 140-144
f = "cbind(Menarche, Total - Menarche) ~ Age"
m = r.glm(f, "binomial", menarche)
r.show(r.round([r.coef(m)["Age"], r.aic(m)], 3))

# %% R 151-155
f = "Menarche / Total ~ Age"
m = r.glm(f, "binomial", menarche, weights="Total")
r.show(r.round([r.coef(m)["Age"], r.aic(m)], 3))

# %% R 168-171
f = "mpg ~ wt + drat + I(wt + drat)"
m = r.glm(f, data=mtcars)
r.show(r.round(r.unname(r.coef(m)), 3))

# %% R 185-188
m = r.glm("am ~ wt", "binomial", mtcars)
p = r.predict(m, mtcars.head(3))
r.show(p.to_numpy().round(3))

# %% R 200-203
m = r.glm("am ~ wt", "binomial", mtcars)
r.show(np.sqrt(np.diag(r.vcov(m))).round(6))

# %% R 218-221
m = r.glm("am ~ wt", "binomial", mtcars)
r.show(r.confint(m).loc["wt"].to_numpy().round(3))

# %% R 233-237
m = r.glm("mpg ~ wt + qsec", r.Gamma("log"), mtcars)
s = r.summary(m)
p = r.coef(s).iloc[2, 3]
r.show(r.signif([s.dispersion, p], 3))

# %% R 249-252
a = r.glm("mpg ~ wt", data=mtcars)
b = r.glm("mpg ~ wt", data=mtcars, weights="cyl")
r.show(r.round([r.aic(a), r.aic(b)], 2))

# %% R 266-271
f = "Claims ~ District + offset(log(Holders))"
m = r.glm(f, "poisson", Insurance)
p = r.predict(m, Insurance.head(3), type="response")
r.show(p.to_numpy().round(2))

# %% R 279-284
b = r.update(m, ". ~ . - 1")
nulles = [m.null_deviance, b.null_deviance]
r.show(r.round(nulles, 1))


# %% R 305-310
def pente(poids):
    f = "case ~ spontaneous"
    w = np.full(248, poids)
    m = r.glm(f, "binomial", infert, weights=w)
    return r.signif(r.coef(m)["spontaneous"], 2)


r.show([pente(1), pente(100)])


# %% R 319-324
def pente(unite):
    d = mtcars.assign(y=mtcars["mpg"] * unite)
    m = r.glm("y ~ wt", r.gaussian("log"), d)
    return r.round(r.coef(m)["wt"], 3)


r.show([pente(1), pente(1e-6)])

# %% R 334-337
g = np.repeat(["a", "b", "c"], 12)
y = np.repeat([1, 0, 1, 0], [6, 6, 8, 16])
essai = r.data_frame(g=g, y=y)

# %% R 338-341
m = r.glm("y ~ g", "binomial", essai)
ligne = r.coef(r.summary(m)).to_numpy()[2]
r.show(r.signif(ligne[:2], 3))

# %% R 353-358
d = mtcars
m = r.glm("d$mpg ~ d$wt", data=d)
p = r.predict(m, r.data_frame(wt=[1, 5]))
r.show(p.head(6).to_numpy().round(1))

# %% R 367-373
m = r.glm("vs ~ I(hp - mean(hp))", "binomial", mtcars)


def p(hp):
    d = r.data_frame(hp=hp)
    return r.predict(m, d, type="response").iloc[0]


r.show(r.round([p([90]), p([90, 300])], 3))

# %% R 385-391
m = r.glm("mpg ~ wt", data=mtcars)
trie = mtcars.sort_values("hp", kind="stable")
a, b = r.cv_glm(mtcars, m), r.cv_glm(trie, m)
r.show(r.round([a.delta[0], b.delta[0]], 2))

# %% R 400-404
w = np.r_[0, np.ones(31)]
a = r.glm("mpg ~ wt", data=mtcars.iloc[1:])
b = r.glm("mpg ~ wt", data=mtcars, weights=w)
r.show(r.round([r.aic(a), r.aic(b)], 2))

# %% R 413-418
f = "case ~ spontaneous + age"
score = r.fitted(r.glm(f, "binomial", infert)).to_numpy()
cas = infert["case"]
etat = r.factor(cas, labels=["témoin", "malade"])

# %% R 419-420
a = r.hoslem_test(cas, score)
b = r.hoslem_test(etat, score)
r.show(r.round([a.p_value, b.p_value], 3))


# %% R 430-435
def aire(y):
    p = r.prediction(r.round(score, 6), y)
    return r.performance(p, "auc").y_values[0]


r.show(r.round([aire(cas), aire(etat)], 3))

# %% R 444-449
s = r.round(score, 6)
d = r.data_frame(id=range(248), cas=cas, s=s, envers=1 - s)
aires = r.presence_absence_accuracy(d)["AUC"]
r.show(r.round(aires, 3))

# %% R 458
r.show(r.dim(r.read_csv("enquete.csv")))
