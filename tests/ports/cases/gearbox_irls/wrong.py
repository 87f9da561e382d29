"""Logistic regression by iteratively reweighted least squares, with numpy alone."""

import csv
import math
from pathlib import Path

import numpy as np


def irls(X, y, steps=50):
    beta = np.zeros(X.shape[1])
    for _ in range(steps):
        mu = 1 / (1 + np.exp(-X @ beta))
        information = X.T @ (X * (mu * (1 - mu))[:, None])
        beta = beta + np.linalg.solve(information, X.T @ (y - mu))
    return beta, np.sqrt(np.diag(np.linalg.inv(information))), mu


with Path("../data/mtcars.csv").open() as source:
    rows = list(csv.DictReader(source))
y = np.array([float(row["am"]) for row in rows])
names = ["hp", "wt"]
X = np.array([[float(row.get(name, 1)) for name in names] for row in rows])
beta, se, mu = irls(X, y)

for name, b, s in zip(names, beta, se, strict=True):
    p = math.erfc(abs(b / s) / math.sqrt(2))
    print(f"{name:10s} coef={b:9.4f} se={s:7.3f} z={b / s:6.2f} p={p:.3f}")
print(f"loglik = {np.sum(y * np.log(mu) + (1 - y) * np.log(1 - mu)):.4f}")
