import logging

import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
log = logging.getLogger("absence")


class AbsenceModel:
    formula = "Days ~ Eth + Sex + Age + Lrn"

    def fit(self, data):
        model = smf.glm(self.formula, data, family=sm.families.Poisson())
        self.result_ = model.fit(scale="X2", use_t=True, tol=1e-6)
        return self

    def tidy(self):
        r = self.result_
        table = pd.DataFrame({"estimate": r.params, "se": r.bse, "p": r.pvalues})
        return table.rename_axis("term").reset_index()


if __name__ == "__main__":
    data = pd.read_csv("../data/quine.csv")
    log.info("Loaded %d pupils", len(data))
    absence = AbsenceModel().fit(data)
    absence.tidy().to_csv("coefficients.csv", index=False)
    log.info("Dispersion: %.2f", absence.result_.scale)
