# Migrated from sample.R by pyglmr.
import pyglmr as r

# %% R 2-7
# One statement for each thing that a recording holds. The comparer's tests alter its twin.
# R: library(stats)
d = r.read_csv("doses.csv")
hidden = r.c(low=1.234567891, high=98765.4321)
gaps = r.c(1.5, r.NA, 3)
f = r.factor(r.c("b", "a", r.NA, "b"))
m = r.glm("alive ~ dose", family="binomial", data=d)

# %% R 8
r.show(r.summary(m))

# %% R 9
r.show(r.coef(m))

# %% R 10
r.show(r.as_numeric("seven"))

# %% R 11-12
total = 0
for i in r.from_to(1, 3):
    total = total + i / 7
    r.show(total / 3)

# %% R 16
r.cat("mean:", r.mean(d["dose"]) / 7, "\n")

# %% R 17-22
grid = r.matrix(r.colon(1, 60000) / 7, 300)
counts = r.table(group=d["group"], alive=d["alive"])
tails = r.c(0.5, 1e-20)
parts = r.list(name="x", rows=r.colon(1, 3))
copy = d.copy()
r.hist(d["dose"])

# %% R 23
r.stop("the end is near")

# %% R 24
r.set_seed(1)

# %% R 25-26
draw = r.runif(1)
r.show("done")
