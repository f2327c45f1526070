"""Stratified folds that keep each patient's rows together."""

import numpy as np

from lda_report.arrays import Floats, Ints


def assign_folds(group: Ints, patient: Ints, folds: int, random: np.random.Generator) -> Ints:
    """Shuffle the patients of each group and deal them out like cards. A patient in two groups counts in one."""
    stratum = np.full(patient.max() + 1, -1, dtype=np.int16)
    stratum[patient] = group
    shuffled = random.permutation(np.flatnonzero(stratum >= 0))
    dealt = shuffled[np.argsort(stratum[shuffled], kind="stable")]
    fold = np.zeros(len(stratum), dtype=np.int16)
    fold[dealt] = np.arange(len(dealt)) % folds
    return fold[patient]


def effective_size(patient: Ints, weight: Floats) -> float:
    """Kish's number of independent cases, taking one patient's rows to succeed or fail together."""
    totals = np.bincount(patient, weight)
    return float(min(totals.sum() ** 2 / (totals**2).sum(), totals.sum())) if len(patient) else 0.0
