# Migrated from notes.Rmd by pyglmr.
import pyglmr as r

# %% [markdown]
# ---
# title: "Notes"
# ---

# %% R 6-7
x = r.c(1, 2, 4)
r.show(x * 2)

# %% [markdown]
# The mean is `r mean(x)`.
