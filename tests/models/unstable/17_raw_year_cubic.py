# Migrated from 17_raw_year_cubic.R by pyglmr.
import pyglmr as r

# %% R 2
# Checks raw powers of a calendar year against the orthogonal polynomial.
r.set_seed(17)

# %% R 3-5
d = r.data_frame(year=r.colon(1981, 2020))
d = r.set_field(d, "y", r.rbinom(40, 200, r.plogis(-2 + r.sin((d["year"] - 1981.0) / 7))))
raw = r.glm("y ~ year + I(year^2) + I(year^3)", family="poisson", data=d)

# %% R 6
orth = r.glm("y ~ poly(year, 3)", family="poisson", data=d)

# %% R 7
r.show(r.signif(r.columns(r.coef(r.summary(raw)), r.colon(1, 3)), 4))

# %% R 8
r.show(r.round(r.c(raw.rank, r.deviance(raw), r.deviance(orth), r.aic(raw)), 4))

# %% R 9
r.show(r.round(r.predict(raw, r.data_frame(year=[1990, 2022]), type="response"), 3))
