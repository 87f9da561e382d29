import json

import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn import metrics


def evaluate(y_true, scores, threshold=0.4):
    tn, fp, fn, tp = metrics.confusion_matrix(y_true, scores > threshold).ravel()
    return {
        "auc": metrics.roc_auc_score(y_true, scores),
        "specificity": tn / (tn + fp),
        "sensitivity": tp / (tp + fn),
    }


women = pd.read_csv("../data/screening.csv")
women["diabetic"] = women["type"].eq("Yes").astype(int)
model = smf.glm("type ~ glu + bmi + ped + age", women, family=sm.families.Binomial())
fitted = model.fit()
p = fitted.pvalues
print(json.dumps(evaluate(women["diabetic"], fitted.predict()), indent=2))
