import numpy as np

import pyglmr as r

r.options(language="fr")

# %% R 32-52
courriels = r.data("spam")
courriels["spam"] = r.factor(courriels["spam"], labels=["légitime", "spam"])
classe = courriels["spam"]
effectifs = r.table(classe=classe)
part = r.round(100 * r.proportions(effectifs), 1)
r.show(r.rbind(effectif=effectifs, part=part))

# %% R 57-58
couleurs = ["#0072B2", "#D55E00"]
r.barplot(100 * r.proportions(effectifs), col=couleurs, ylab="Part (%)")

# %% R 67-74
moyennes = r.rbind(
    r.col_means(courriels[classe == "légitime"].iloc[:, :54]),
    r.col_means(courriels[classe == "spam"].iloc[:, :54]),
)
r.barplot(
    moyennes,
    beside=True,
    col=couleurs,
    border=r.NA,
    names_arg=moyennes.columns.str[3:],
    las=2,
    cex_names=0.6,
    ylab="Fréquence moyenne (%)",
)
r.legend("topright", r.levels(classe), fill=couleurs, bty="n")

# %% R 105-109
x = r.seq(-6, 6, by=0.05)
pentes = [-1, 0.3, 1, 4]
traits = {"lty": [1, 2, 3, 4], "lwd": 2, "col": [1, 2, 3, 4]}
courbes = r.plogis(np.outer(x, pentes))
r.matplot(x, courbes, type="l", ylab="Probabilité", **traits)
r.legend("left", r.paste("β =", pentes), **traits)

# %% R 147
modele = r.glm("spam ~ .", family="binomial", data=courriels)

# %% R 148
r.show(r.summary(modele))

# %% R 169
r.show(1 - modele.deviance / modele.null_deviance)

# %% R 180-181
proba = r.fitted(modele)
r.show(proba.head(8))

# %% R 188-190
tranches = r.table(classe, r.cut(proba, np.arange(11) / 10))
r.barplot(tranches, beside=True, col=couleurs, cex_names=0.6, xlab="Score", ylab="Effectif")
r.legend("top", r.levels(classe), fill=couleurs, bty="n")

# %% R 199
r.show(r.wilcox_test("proba ~ classe"))

# %% R 214-224
y = (classe == "spam").to_numpy(float)
r.par(mfrow=[2, 2], mar=[4, 4, 2, 1])
for k in [8, 10, 20, 50]:
    titre = f"{k} intervalles"
    r.plot_reliability(modele, bins=k, main=titre, ylab="Part de spams")
r.par(mfrow=[1, 1], mar=[5.1, 4.1, 4.1, 2.1])

# %% R 237-238
hosmer = r.hoslem_test(y, proba, g=10)
r.show(hosmer)

# %% R 239
r.show(r.logitgof(classe, proba, g=10))

# %% R 246
r.show(hosmer.expected)

# %% R 247
r.show(hosmer.observed)

# %% R 262-264
decision = r.ifelse(proba > 0.5, "spam", "légitime")
confusion = r.table(classe=classe, decision=decision)
r.show(confusion)

# %% R 278-287
(vn, fp), (fn, vp) = confusion.to_numpy()
indicateurs = r.data_frame(
    erreur=(fp + fn) / r.sum(confusion),
    sensibilite=vp / (vp + fn),
    specificite=vn / (vn + fp),
    precision=vp / (vp + fp),
)
r.show(indicateurs)

# %% R 300-303
classement = r.prediction(proba, classe)
r.plot(r.performance(classement, "tpr", "fpr"), colorize=True, lwd=3)
r.abline(0, 1, lty=2)

# %% R 304
r.show(r.performance(classement, "auc").y_values[0])

# %% R 322-332
X = r.model_matrix(modele).to_numpy()


def information(p):
    return X.T @ ((p * (1 - p)).to_numpy()[:, None] * X)


V = r.solve(information(proba))[1:4, 1:4]
b = r.coef(modele).iloc[1:4]
z = b / np.sqrt(np.diag(V))
p_valeurs = r.cbind(
    coefficient=b,
    khi2=r.pchisq(z**2, df=1, lower_tail=False),
    normale=2 * r.pnorm(-abs(z)),
    summary=r.coef(r.summary(modele)).iloc[1:4, 3],
)
r.show(p_valeurs)

# %% R 354-361
reduit = r.update(modele, ". ~ . - wf_make - wf_address - wf_all")
U = X.T @ (y - r.fitted(reduit))
statistique = r.c(
    Wald=b @ r.solve(V, b),
    Rapport=reduit.deviance - modele.deviance,
    Score=U @ r.solve(information(r.fitted(reduit)), U),
)
p = r.pchisq(statistique, df=3, lower_tail=False)
r.show(r.cbind(statistique=statistique, p=p))

# %% R 384-388
teintes = np.array(couleurs)[classe.cat.codes]
axes = {"xlab": "Valeurs ajustées", "ylab": "Résidus de Pearson", "ylim": [-10, 10]}
r.plot(proba, r.residuals(modele, "pearson"), col=teintes, pch=20, **axes)
r.abline(h=[-2, 2], lty=2)
r.legend("topright", r.levels(classe), fill=couleurs, bty="n")

# %% R 409-416
cook = r.cooks_distance(modele)
seuil = 4 / modele.df_residual
bilan = r.data_frame(
    leviers=r.hatvalues(modele).sum(),
    seuil=seuil,
    influents=(cook > seuil).sum(),
    part=(cook > seuil).mean(),
)
r.show(bilan)

# %% R 421-431
r.par(mfrow=[1, 2])
aiguilles = {"type": "h", "col": teintes, "xlab": "Message", "ylab": "Distance de Cook"}
r.plot(cook, main="Ensemble", **aiguilles)
pires = np.argsort(-cook.to_numpy())[:3]
r.text(pires + 1, cook.iloc[pires], pires + 1, pos=4, cex=0.75)
r.plot(cook, main="Détail", ylim=[0, 0.009], **aiguilles)
r.abline(h=seuil, lty=2)
r.par(mfrow=[1, 1])

# %% R 451
r.rngkind(sample_kind="Rounding")


# %% R 452-463
def partager(i):
    r.set_seed(1423 + i)
    lignes = r.sample(len(courriels), 3067)
    return r.rows(courriels, lignes), r.drop_rows(courriels, lignes)


def ajuster(donnees, **options):
    return r.glm("spam ~ .", "binomial", donnees, **options)


def taux(m, test):
    arrete = r.predict(m, test, type="response") > 0.5
    return 100 * (arrete != (test["spam"] == "spam")).mean()


# %% R 474-484
methodes = {"complet": modele, "epure": (modele, r.without_influential)}
with r.options(strict_r=True):
    erreurs = 100 * r.suppress_warnings(
        lambda: r.holdout(courriels, methodes, times=100, seed=1423),
    )
r.show(r.summary(erreurs))


# %% R 494-498
def boites(d):
    r.boxplot(d, main=f"{len(d)} partages", ylab="Erreur (%)")
    r.points(r.col_means(d, na_rm=True), pch=18, cex=1.6, col=couleurs[1])


boites(erreurs)

# %% R 499
r.show(r.summary(erreurs["complet"] - erreurs["epure"]))

# %% R 513-516
cinq = r.as_formula("spam ~ wf_our + wf_will + wf_you + wf_address + wf_parts")
choisi = r.suppress_warnings(
    lambda: r.step_aic(r.glm(cinq, "binomial", courriels), direction="both"),
)
r.show(r.coef(choisi))


# %% R 525-533
def selectionner(m):
    if m.diverged:  # le partage que R écarte
        return None
    return r.step_aic(m, direction="both", trace=0)


# Sans strict_r, la recherche est plus rapide, pour le même résultat.
with r.options(strict_r=False):
    essais = r.suppress_warnings(
        lambda: r.holdout(courriels, (modele, selectionner), 10, seed=1423),
    )
selection = 100 * essais["error"]
r.show(r.summary(selection))

# %% R 538-539
dix = erreurs.head(10).assign(selection=selection)
boites(dix)

# %% R 540
r.show(r.col_means(dix[["complet", "selection"]], na_rm=True))

# %% R 555-558
r.rngkind(sample_kind="Rejection")
r.set_seed(1)


def mal_classes(y, p):
    return np.mean((p > 0.5) != y)


validation = r.suppress_warnings(
    lambda: r.cv_glm(courriels, modele, mal_classes, K=10),
)
r.show(validation.delta)

# %% R 572-575
r.suppress_warnings(lambda: r.rngkind(sample_kind="Rounding"))
iterations = [2, 4, 6, 8, 10, 12, 25]
huitieme, _ = partager(8)
with r.options(strict_r=True):
    parcours = r.suppress_warnings(
        lambda: [round(ajuster(huitieme, maxit=k).deviance) for k in iterations],
    )

# %% R 576
r.show(r.data_frame(iterations=iterations, deviance=parcours))


# %% R 591-604
ecartes = [2, 6, 8, 17, 20, 25, 27, 28, 32, 33, 34, 36, 40, 42, 50]
ecartes += [51, 59, 62, 63, 64, 66, 67, 71, 72, 77, 78, 84, 87, 90, 92]


def reprendre(i):
    apprentissage, test = partager(i)
    m = ajuster(apprentissage)
    if i != 8:
        m = r.without_influential(m)
    return r.data_frame(
        partage=i,
        nulle=round(m.null_deviance),
        deviance=round(m.deviance),
        erreur=round(taux(m, test), 1),
    )


reprises = r.suppress_warnings(lambda: r.rbind(*map(reprendre, ecartes)))
r.show(reprises)

# %% R 605
r.show(r.round(reprises[["deviance", "erreur"]].median(), 1))
