# Migrated from analyse.R by pyglmr.
import pyglmr as r

mtcars = r.data("mtcars")

# %% R 2-4
# Gearboxes
d = mtcars.copy()
d["heavy"] = d["wt"] > 3
r.show(r.table(d["heavy"]))

# %% R 6
m = r.glm("am ~ wt", "binomial", d)

# %% R 7
r.show(r.coef(m))

# %% R 9-10
p = r.predict(m, type="response")
r.show(r.mean(p > 0.5))

# %% R 12
r.show(r.coef(m))
