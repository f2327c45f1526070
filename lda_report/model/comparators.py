"""Machine-learning classifiers to compare with: scikit-learn's own defaults, on z-scores."""

from typing import Any

import numpy as np

from lda_report.arrays import Floats
from lda_report.data.dataset import Cases
from lda_report.errors import InputError, require
from lda_report.model.rules import Comparator


def fit_comparator(name: str, cases: Cases, origin: Floats, scale: Floats, seed: int) -> Comparator:
    estimator = _estimator(name, seed, int(np.bincount(cases.group).min()))
    weighted = name != "knn" and (cases.weight != 1).any()
    options = {"sample_weight": cases.weight} if weighted else {}
    estimator.fit((cases.values - origin) / scale, cases.group, **options)
    counts = cases.counts() if weighted else np.bincount(cases.group)
    return Comparator(origin, scale, estimator, counts / counts.sum())


def _estimator(name: str, seed: int, smallest_group: int) -> Any:
    def library(module: str) -> Any:
        return require(f"sklearn.{module}", "compare")

    match name:
        case "logistic":
            return library("linear_model").LogisticRegression(max_iter=1000)
        case "svm":
            if smallest_group < 2:
                raise InputError("the svm classifier needs two rows of each group to calibrate its probabilities.")
            return library("calibration").CalibratedClassifierCV(
                library("svm").SVC(), cv=min(5, smallest_group), ensemble=False
            )
        case "random_forest":
            return library("ensemble").RandomForestClassifier(random_state=seed)
        case "decision_tree":
            return library("tree").DecisionTreeClassifier(random_state=seed)
    return library("neighbors").KNeighborsClassifier(min(5, 2 * smallest_group))
