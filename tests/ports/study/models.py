import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.miscmodels.ordinal_model import OrderedModel

d = pd.read_csv("../cases/data/clinical.csv")
d["event"] = (d["relapse"] == "yes").astype(int)
d["spared"] = ((d["event"] == 0) & (d["age"] > 66)).astype(int)
apart = smf.glm("event ~ sbp + spared", d, family=sm.families.Binomial()).fit()
print(apart.summary())
print(smf.logit("event ~ sbp + spared", d).fit(disp=False).summary().tables[0])
d["band"] = pd.cut(d["sbp"], [0, 125, 140, 300], labels=["low", "middle", "high"])
ordinal = OrderedModel(d["band"], d[["age"]], distr="logit").fit(method="newton", disp=False)
nominal = sm.MNLogit(d["band"], sm.add_constant(d["age"])).fit(disp=False)
d["months"] = 12 * d["age"]
aliased = smf.ols("sbp ~ age", d).fit()
print(sorted(d["arm"].unique()))
print(d[["age"]].describe().drop("std"))
print(f"McFadden {1 - apart.deviance / apart.null_deviance:.4f}")
print(f"{stats.chi2.ppf(0.5, 96):.3f}, 95% of the way")
plain = smf.glm("event ~ sbp + age + bmi", d, family=sm.families.Binomial()).fit()
print(plain.params.to_string())
print(d["age"].mean())
print(d["age"].mean() + 0.002)
teeth = pd.read_csv("../cases/data/toothgrowth.csv")
print((teeth[["len"]] * 100).describe().drop(["count", "std"]).T)
print("oldest", d["age"].max() + 0.25)
