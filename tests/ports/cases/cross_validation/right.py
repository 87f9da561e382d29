import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import PredefinedSplit

df = pd.read_csv("../data/screening.csv")
df["glu"] = (df["glu"] - df["glu"].mean()) / df["glu"].std()
X, y = df[["glu", "bmi"]].to_numpy(), (df["type"] == "Yes").to_numpy()

scores = []
for k, (train, test) in enumerate(PredefinedSplit(np.arange(len(df)) % 5).split(), start=1):
    clf = LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-10).fit(X[train], y[train])
    scores.append(brier_score_loss(y[test], clf.predict_proba(X[test])[:, 1]))
    print(f"Fold {k}/5: Brier = {scores[-1]:.4f}")

print(f"Mean Brier score: {np.mean(scores):.4f} ± {np.std(scores, ddof=1):.4f}")
