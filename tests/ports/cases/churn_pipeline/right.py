import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, confusion_matrix
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

FEATURES = ["tenure", "monthly", "plan"]


def build_pipeline():
    prepare = ColumnTransformer(
        [
            ("num", StandardScaler(), ["tenure", "monthly"]),
            ("cat", OneHotEncoder(drop="first"), ["plan"]),
        ]
    )
    classifier = LogisticRegression(C=np.inf, tol=1e-10, max_iter=1000)
    return Pipeline([("prepare", prepare), ("model", classifier)])


def main():
    data = pd.read_csv("../data/churn.csv")
    train, test = data.query("id <= 200"), data.query("id > 200")
    pipe = build_pipeline().fit(train[FEATURES], train["churn"])
    proba = pipe.predict_proba(test[FEATURES])[:, 1]
    y_pred = np.where(proba > 0.5, "yes", "no")
    print("Confusion matrix:")
    print(confusion_matrix(test["churn"], y_pred))
    print(f"Accuracy: {accuracy_score(test['churn'], y_pred):.1%}")
    pd.DataFrame({"id": test["id"], "prob": proba}).to_csv("scores.csv", index=False)


if __name__ == "__main__":
    main()
