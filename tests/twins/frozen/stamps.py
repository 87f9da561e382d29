# Migrated from analyse.R by pyglmr. (brmv0)
import pyglmr as r

mtcars = r.data("mtcars")

# %% R 2-4 (s49sn8.656tk)
# Gearboxes
d = mtcars.copy()
d["heavy"] = d["wt"] > 3
r.show(r.table(d["heavy"]))

# %% R 6-7 (w67qw3.s9sct)
m = r.glm("am ~ wt", "binomial", d)
r.show(r.coef(m))

# %% R 9-10 (nhbg2g.c6rs3)
p = r.predict(m, type="response")
r.show(r.mean(p > 0.5))

# %% R 12 (00qdj2.6hsb1)
r.show(r.coef(m))
