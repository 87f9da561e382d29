import numpy as np

import pyglmr as r

r.options(language="fr")

# %% R 151-155
candidats = r.read_csv("admissions_simulees.csv")
r.show(candidats.head(6))

# %% R 156
r.show(r.summary(candidats))

# %% R 157
r.show(r.xtabs("~ admit + rank", data=candidats))

# %% R 170-172
candidats["rank"] = r.factor(candidats["rank"])
modele = r.glm("admit ~ gre + gpa + rank", family="binomial", data=candidats)
r.show(r.summary(modele))

# %% R 193-204
X = r.model_matrix(modele)
x, y = X.to_numpy(), candidats["admit"].to_numpy()
beta = np.zeros(x.shape[1])
for tour in range(1, 6):
    eta = x @ beta
    mu = r.plogis(eta)
    w = mu * (1 - mu)
    D = -2 * r.dbinom(y, 1, mu, log=True).sum()
    r.cat("tour", tour, ": déviance", D, "\n")
    z = eta + (y - mu) / w
    beta = np.linalg.solve(x.T * w @ x, x.T * w @ z)

# %% R 205
r.show(r.cbind(main=beta, glm=r.coef(modele)))

# %% R 215
r.show(r.round(r.quantile(r.residuals(modele, "deviance")), 4))

# %% R 216-217
sommes = r.c(
    D=(r.residuals(modele, "deviance") ** 2).sum(),
    Pearson=(r.residuals(modele, "pearson") ** 2).sum(),
)
r.show(sommes)

# %% R 227
r.plot(modele, which=5)

# %% R 240
r.show(r.confint(modele))

# %% R 241
r.show(r.confint_default(modele))

# %% R 250-251
rapports = r.exp(r.cbind(r.Named("OR", r.coef(modele)), r.confint(modele)))
r.show(rapports)

# %% R 256-264
r.plot_odds_ratios(modele, xlab="Rapport de cotes")

# %% R 278
b, Sigma = r.coef(modele), r.vcov(modele)
r.show(r.wald_test(b=b, Sigma=Sigma, Terms=["rank2", "rank3", "rank4"]))

# %% R 279
r.show(r.drop1(modele, test="LRT"))

# %% R 280
r.show(r.drop1(modele, test="Rao"))

# %% R 288-289
L = np.array([[0, 0, 0, 1, -1, 0]])
r.show(r.wald_test(b=b, Sigma=Sigma, L=L))

# %% R 299-304
profils = r.data_frame(
    gre=candidats["gre"].mean(),
    gpa=candidats["gpa"].mean(),
    rank=r.factor([1, 2, 3, 4]),
)
profils["eta"] = r.predict(modele, profils)
profils["proba"] = r.predict(modele, profils, type="response")
r.show(profils)

# %% R 312-314
commun = b.iloc[:3] @ [1, profils["gre"].iloc[0], profils["gpa"].iloc[0]]
eta = commun + r.c(r.c(rank1=0), b.iloc[3:])
r.show(r.cbind(eta=eta, proba=1 / (1 + np.exp(-eta))))


# %% R 325-334
def sans(i):
    m = r.glm("admit ~ gre + gpa + rank", "binomial", r.drop_rows(candidats, i))
    return r.predict(m, r.rows(candidats, i), type="response").item()


numeros = candidats.index.to_numpy()
scores = r.data_frame(
    id=numeros,
    admis=y,
    croisee=[sans(i) for i in numeros],
    resubst=r.fitted(modele),
)
r.show(scores.head(6))

# %% R 353-354
confusion = r.table(admis=y, annonce=r.as_integer(scores["croisee"] > 0.5))
r.show(r.addmargins(confusion))

# %% R 355-361
(vn, fp), (fn, vp) = confusion.to_numpy()
parts = r.proportions(confusion)
exacts = np.trace(parts)
hasard = r.row_sums(parts) @ r.col_sums(parts)
indicateurs = r.c(
    PCC=exacts,
    sensibilite=vp / (vp + fn),
    specificite=vn / (vn + fp),
    kappa=(exacts - hasard) / (1 - hasard),
)
r.show(indicateurs)

# %% R 369
r.show(r.pcc(r.cmx(scores, which_model="croisee")))

# %% R 370
r.show(r.presence_absence_accuracy(scores))

# %% R 388
r.show(r.presence_absence_accuracy(scores, 10, which_model="croisee"))

# %% R 389
r.show(r.presence_absence_accuracy(scores, 10, which_model="resubst"))

# %% R 394-400
r.par(mfrow=[1, 2])
for methode in [1, 2]:
    r.error_threshold_plot(
        scores,
        which_model=methode,
        color=True,
        main=scores.columns[methode + 1],
        ylab="Mesure",
        add_legend=methode == 1,
    )
r.par(mfrow=[1, 1])

# %% R 410-411
titres = {"main": "", "xlab": "1 - spécificité", "ylab": "Sensibilité"}
r.auc_roc_plot(scores, color=True, **titres)

# %% R 439
r.show(r.optimal_thresholds(scores, req_sens=0.9, req_spec=0.9, FPC=1, FNC=1))

# %% R 440
r.show(scores[["admis", "croisee", "resubst"]].mean())

# %% R 449-450
r.auc_roc_plot(scores, color=True, opt_methods=[1, 2, 3, 4], **titres)
