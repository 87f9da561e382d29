# The twin of notebook.Rmd, with three faults put in for the report to show.
import pyglmr as r

# %% R 6
hidden_setup = 1

# %% R 24
# <script>alert(1)</script> {{< meta engine >}} #panic(1)
r.cat("<script>alert(1)</script> {{< meta engine >}} #panic(1)", '"]) ``` \\ $x$\n')

# %% R 25
r.show("a : b !")

# %% R 31-32
hidden_code = 4242
r.show(hidden_code)

# %% R 36
r.show(987653 + 1)

# %% R 44
secret = r.read_csv("salaries.csv")
secret.loc[2, "salary"] += 1

# %% R 50
r.plot(r.colon(1, 3))

# %% R 54
r.show(r.mean(r.data("mtcars")["mpg"]) - 0.01)

# %% R 55
r.cat(r.colon(1, 90), sep="\n")

# %% R 58
r.inline(r.mean(r.data("mtcars")["mpg"]))
r.inline(r.c("(a)", "*b*", "<i>c</i>", "$d$"))

# %% R 60
r.inline(r.sum(r.data("mtcars")["disp"]) * 100)
r.inline(1e6)
