from itertools import product

import pandas as pd
import statsmodels.formula.api as smf

LEVELS = ["L", "M", "H"]

wb = pd.read_csv("../data/warpbreaks.csv")
wb["tension"] = pd.Categorical(wb["tension"], categories=LEVELS)
poisson = smf.poisson("breaks ~ wool * tension", data=wb).fit(disp=False)

cells = pd.DataFrame(product("AB", LEVELS), columns=["wool", "tension"])
cells["expected"] = poisson.predict(cells)
cells.to_csv("expected_breaks.csv", index=False)
print(f"Saved {len(cells)} rows to expected_breaks.csv")
