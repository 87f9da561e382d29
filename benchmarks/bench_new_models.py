"""The models next to glm, beside R: multinom, train, best subsets, Firth's fits and Box-Cox."""

import numpy as np
import pandas as pd

import pyglmr as r
from benchmarks.bench_selection import simulated
from benchmarks.harness import Job, in_r


def models(rows, goal):
    from rpy2.robjects.packages import isinstalled

    def job(name, ours, code, data):
        return Job(f"{name}, {rows:,} rows", ours, {"R": in_r(code, d=data)}, goal)

    linear, binary = simulated(rows, 10, 2, "gaussian"), simulated(rows, 4, 1, "binomial")
    classes = linear.assign(y=pd.qcut(linear["y"], 4, list("ABCD")).cat.as_unordered())
    yield job(
        "multinom, 4 classes",
        lambda: r.multinom("y ~ .", classes, trace=False),
        "nnet::multinom(y ~ ., d, trace = FALSE)",
        classes,
    )
    labelled = binary.assign(y=pd.Categorical.from_codes(binary["y"].astype(int), ["no", "yes"]))
    yield job(
        "train, glm, 5 folds",
        lambda: r.train("y ~ .", labelled, "glm", trControl=r.train_control("cv", 5)),
        "caret::train(y ~ ., d, method = 'glm', trControl = caret::trainControl('cv', 5))",
        labelled,
    )
    yield job(
        "regsubsets, 18 columns",
        lambda: r.regsubsets("y ~ .", linear),
        "leaps::regsubsets(y ~ ., d)",
        linear,
    )
    yield job("logistf", lambda: r.logistf("y ~ .", binary), "logistf::logistf(y ~ ., d)", binary)
    positive = linear.assign(y=np.exp(linear["y"]))
    yield job(
        "boxcox",
        lambda: r.boxcox("y ~ .", data=positive, plotit=False),
        "MASS::boxcox(y ~ ., data = d, plotit = FALSE)",
        positive,
    )
    # conda-forge lacks bestglm.
    if isinstalled("bestglm"):
        yield job(
            "bestglm, 32 subsets",
            lambda: r.suppress_messages(lambda: r.bestglm(binary, "binomial")),
            "suppressMessages(bestglm::bestglm(d, binomial))",
            binary,
        )


def jobs():
    yield from models(500, goal=1)
    yield from models(50_000, goal=2)
