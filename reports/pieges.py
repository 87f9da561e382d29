# Migrated from pieges.qmd by pyglmr. (875qf)
import pyglmr as r

airquality = r.data("airquality")
menarche = r.data("menarche")
mtcars = r.data("mtcars")
Insurance = r.data("Insurance")
infert = r.data("infert")


# %% R 31-33 (x496f5.55qzs)
# R: library(MASS)
enquete = r.read_csv2("enquete.csv")
r.show(r.col_sums(r.is_na(enquete)))


# %% R 46-49 (xfstzq.2hbv2)
d = airquality.copy()
d["pic"] = r.ifelse(d["Ozone"] > 60, 1, 0)
m = r.glm("pic ~ Temp", "binomial", d)
r.show(r.round(r.c(r.nobs(m), r.item(r.coef(m), 2)), 3))


# %% R 63-64 (cm793q.hnjw5)
x = r.c(10, 20, 30, 40, 50)
choix = r.c(r.at(x, range(2, 5)), r.drop(x, 1))
r.show(choix)


# %% R 76 (chxdvh.dn582)
r.show(r.subtract(r.at(airquality["Temp"], range(2, 6)), r.at(airquality["Temp"], range(1, 5))))


# %% R 89-90 (ks7kp9.c3fwb)
r.set_seed(1)
r.show(r.sample(100, 5))


# %% R 105-106 (qrjxwh.m896m)
m = r.glm("revenu ~ région", data=enquete)
r.show(r.round(r.coef(m), 3))


# %% R 119-121 (33462v.n8m62)
m = r.glm("factor(achat) ~ revenu", "binomial", enquete)
r.show(r.round(r.coef(m), 3))


# %% R 134-136 (1x47tr.1fvq0)
m = r.glm("cbind(Menarche, Total - Menarche) ~ Age", "binomial", menarche)
r.show(r.round(r.c(r.item(r.coef(m), 2), r.aic(m)), 3))


# %% R 143-145 (ps6x3r.27kfg)
m = r.glm("Menarche/Total ~ Age", "binomial", menarche, weights="Total")
r.show(r.round(r.c(r.item(r.coef(m), 2), r.aic(m)), 3))


# %% R 158-160 (vqz5gn.0jq8x)
m = r.glm("mpg ~ wt + drat + I(wt + drat)", data=mtcars)
r.show(r.round(r.coef(m), 3))


# %% R 173-175 (68tbg0.bk2j7)
m = r.glm("Claims ~ District + offset(log(Holders))", "poisson", Insurance)
r.show(r.round(r.coef(m), 3))


# %% R 186-187 (rm2csj.6cfhk)
m = r.glm("am ~ wt", "binomial", mtcars)
r.show(r.round(r.coef(m), 3))


# %% R 198-199 (rjncf6.qsfxh)
z = r.as_vector(r.scale(mtcars["wt"]))
r.show(r.round(r.at(z, range(1, 4)), 3))


# %% R 212-213 (9f50kw.htp8p)
student = r.t_test("mpg ~ am", mtcars)
r.show(student.p_value)


# %% R 224-226 (1zzq66.3h0rv)
m = r.glm("am ~ wt", "binomial", mtcars)
p = r.unname(r.predict(m, mtcars.iloc[:3]))
r.show(r.round(p, 3))


# %% R 238-239 (1hrs85.2p2rg)
m = r.glm("am ~ wt", "binomial", mtcars)
r.show(r.round(r.sqrt(r.diag(r.vcov(m))), 6))


# %% R 254-255 (zd3rv6.krvkf)
m = r.glm("am ~ wt", "binomial", mtcars)
r.show(r.round(r.rows(r.confint(m), "wt"), 3))


# %% R 267-269 (bqxggp.4gs05)
m = r.glm("mpg ~ wt + qsec", r.Gamma("log"), mtcars)
r.show(r.summary(m).dispersion)
r.show(r.coef(r.summary(m)).iloc[2, 3])


# %% R 276-278 (fcr4pg.skk1x)
m = r.glm("Claims ~ log(Holders)", "quasipoisson", Insurance)
r.show(r.round(r.sqrt(r.diag(r.vcov(m))), 4))


# %% R 289-291 (h9w3dk.33dhz)
a = r.glm("mpg ~ wt", data=mtcars)
b = r.glm("mpg ~ wt", data=mtcars, weights="cyl")
r.show(r.round(r.c(r.aic(a), r.aic(b)), 2))


# %% R 304-307 (6fd3t0.w0cp2)
m = r.glm("Claims ~ District + offset(log(Holders))", "poisson", Insurance)
p = r.predict(m, Insurance.iloc[:3], type="response")
r.show(r.round(r.unname(p), 2))


# %% R 315-316 (6j1fvs.szdpf)
b = r.update(m, ". ~ . - 1")
r.show(r.round(r.c(m.null_deviance, b.null_deviance), 1))


# %% R 337-342 (7kfj1q.vvw0k)
def pente(poids):
    m = r.glm("case ~ spontaneous", "binomial", infert, weights="rep(poids, 248)")
    return r.signif(r.item(r.coef(m), 2), 2)


r.show(r.c(pente(1), pente(100)))


# %% R 351-356 (psq09p.02r4q)
def pente(unite):
    m = r.glm("I(mpg * unite) ~ wt", r.gaussian("log"), mtcars)
    return r.round(r.item(r.coef(m), 2), 3)


r.show(r.c(pente(1), pente(1e-6)))


# %% R 366-371 (fwdd9r.n42t2)
essai = r.data_frame(g=r.rep(["a", "b", "c"], each=12), y=r.rep([1, 0, 1, 0], [6, 6, 8, 16]))
m = r.glm("y ~ g", "binomial", essai)
r.show(r.signif(r.at(r.coef(r.summary(m)), range(2, 4), range(1, 3)), 3))


# %% R 383-386 (b7ns8j.75t8p)
d = mtcars.copy()
m = r.glm("d$mpg ~ d$wt", data=d)
p = r.predict(m, r.data_frame(wt=[1, 5]))
r.show(r.round(r.unname(r.head(p)), 1))


# %% R 395-399 (vr9w49.c91wp)
mc = r.glm("vs ~ I(hp - mean(hp))", "binomial", mtcars)


def proba(hp):
    return r.item(r.predict(mc, r.data_frame(hp=hp), type="response"), 1)


r.show(r.round(r.c(proba(90), proba(r.c(90, 300))), 3))


# %% R 411-414 (bx3917.rsmv1)
# R: library(boot)
m = r.glm("mpg ~ wt", data=mtcars)
trie = mtcars.sort_values("hp", kind="stable")
r.show(r.round(r.c(r.at(r.cv_glm(mtcars, m).delta, 1), r.at(r.cv_glm(trie, m).delta, 1)), 2))


# %% R 424-427 (xzkw0z.m168b)
w = r.c(0, r.rep(1, 31))
sans = r.glm("mpg ~ wt", data=r.drop_rows(mtcars, 1))
nul = r.glm("mpg ~ wt", data=mtcars, weights="w")
r.show(r.round(r.c(r.aic(sans), r.aic(nul)), 2))


# %% R 436-442 (x3wpsk.4b7rs)
# R: library(ResourceSelection)
score = r.unname(r.fitted(r.glm("case ~ spontaneous + age", "binomial", infert)))
cas = infert["case"]
etat = r.factor(cas, labels=["témoin", "malade"])
r.show(r.round(r.c(r.hoslem_test(cas, score).p_value, r.hoslem_test(etat, score).p_value), 3))


# %% R 453-458 (d7dsm9.4npfv)
# R: library(ROCR)
def aire(y):
    p = r.prediction(r.round(score, 6), y)
    return r.performance(p, "auc").y_values[0]


r.show(r.round(r.c(aire(cas), aire(etat)), 3))


# %% R 467-470 (5t2n3w.zvm3g)
# R: library(PresenceAbsence)
s = r.round(score, 6)
d = r.data_frame(id=range(1, 249), cas=cas, s=s, envers=1 - s)
r.show(r.round(r.field(r.presence_absence_accuracy(d), "AUC"), 3))


# %% R 479 (pd6rs5.f23wp)
r.show(r.dim(r.read_csv("enquete.csv")))
