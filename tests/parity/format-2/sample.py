# Migrated from sample.R by pyglmr.
import plotnine as p9

import pyglmr as r

# %% R 2-7
# One statement for each thing that a recording of format 2 adds.
# R: library(ggplot2)
started = r.sys_time()
clock = r.proc_time()
d = r.read_csv("doses.csv", stringsAsFactors=True)
grid = r.matrix(r.colon(1, 6000) / 7, 300)
m = r.glm("alive ~ dose", family="binomial", data=d)

# %% R 8
r.show(r.summary(m))

# %% R 9-10
label = r.paste("AIC:", r.aic(m))
r.message("rows: ", r.nrow(d))

# %% R 11
r.try_(lambda: r.stop("caught"))

# %% R 12
del grid

# %% R 13
r.dir_create("out")

# %% R 14
r.write_csv2(r.coef(r.summary(m)), "out/table.csv")

# %% R 15
r.save_rds(d, "out/d.rds")

# %% R 16
r.write_lines(label, "out/label.txt")

# %% R 17
r.plot(d["dose"], r.fitted(m))

# %% R 18
r.show(r.ggplot(d, r.aes(x="dose", y="alive")) + p9.geom_point())

# %% R 19
r.show(r.format(started, "%Y"))
