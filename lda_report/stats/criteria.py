"""The five stepwise criteria and their F statistics, from the separation D W⁻¹ D' of `sweep`."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special

from lda_report.arrays import Floats, Ints
from lda_report.spec.types import Criterion
from lda_report.stats.moments import Moments

LEAST_IS_BEST = ("wilks", "unexplained")


@dataclass(frozen=True)
class FTest:
    f: float
    df1: float
    df2: float

    @property
    def p(self) -> float:
        return float(special.fdtrc(self.df1, self.df2, self.f))


@dataclass(frozen=True)
class Values:
    """A criterion for each of several models. `pair` indexes `group_pairs`, where one pair decides it."""

    value: Floats
    pair: Ints | None = None


@cache
def group_pairs(groups: int) -> tuple[Ints, Ints]:
    first, second = np.triu_indices(groups, 1)
    return first, second


class Separation:
    """One model, and the models that a variable's entry (sign 1) or removal (sign -1) would make of it."""

    def __init__(self, moments: Moments, matrix: Floats, variables: int) -> None:
        self.moments, self.matrix, self.variables = moments, matrix, variables
        root = np.sqrt(moments.counts)
        eigenvalues, vectors = np.linalg.eigh(matrix * root * root[:, None])
        growth = 1 + np.maximum(eigenvalues, 0)
        self.wilks_lambda = float(np.prod(1 / growth))
        self._whitener = vectors.T * root / np.sqrt(growth)[:, None]

    def partial_f(self, changes: Floats, sign: int) -> tuple[Floats, float]:
        """F to enter or to remove, and its second degrees of freedom."""
        df2 = self.moments.df - self.variables + (sign < 0)
        change = self._change(changes)
        ratio = change if sign > 0 else change / np.maximum(1 - change, 1e-16)
        return ratio * df2 / (self.moments.groups - 1), df2

    def after(self, criterion: Criterion, changes: Floats, sign: int) -> Values:
        if criterion == "wilks":
            return Values(self.wilks_lambda / np.maximum(1 + sign * self._change(changes), 1e-16))
        if criterion == "rao":
            squares = self.matrix.diagonal()[:, None] + sign * changes**2
            return Values(self.moments.df * (self.moments.counts @ squares))
        first, second = group_pairs(self.moments.groups)
        moved = sign * self.moments.df * (changes[first] - changes[second]) ** 2
        distances = np.maximum(self.distances()[:, None] + moved, 0)
        if criterion == "unexplained":
            return Values((4 / (4 + distances)).sum(axis=0))
        if criterion == "smallest_f":
            distances = distances * self._f_per_distance(max(self.variables + sign, 1))[:, None]
        return Values(distances.min(axis=0), distances.argmin(axis=0))

    def now(self, criterion: Criterion) -> Values:
        return self.after(criterion, np.zeros((self.moments.groups, 1)), 0)

    def distances(self) -> Floats:
        """Squared Mahalanobis distances between the means of each pair of groups."""
        first, second = group_pairs(self.moments.groups)
        own = self.matrix.diagonal()
        return np.asarray(self.moments.df * np.maximum(own[first] + own[second] - 2 * self.matrix[first, second], 0))

    def pairwise_f(self) -> list[FTest]:
        q = self.variables
        return [FTest(f, q, self.moments.df - q + 1) for f in self.distances() * self._f_per_distance(q)]

    def rao_f(self) -> FTest:
        """Rao's F for Wilks' lambda, which is exact unless q > 2 and g > 3."""
        q, g = self.variables, self.moments.groups
        h = g - 1
        s = np.sqrt((q * q * h * h - 4) / (q * q + h * h - 5)) if q * q + h * h != 5 else 1.0
        df2 = (self.moments.n - 1 - (q + g) / 2) * s + 1 - q * h / 2
        return FTest((max(self.wilks_lambda, 1e-300) ** (-1 / s) - 1) * df2 / (q * h), q * h, df2)

    def rao_v_tests(self, before: "Separation") -> tuple[float, int, float, float, float]:
        """V with its chi-square df and p, then its change from the model before with the p of that."""
        v, h = float(self.now("rao").value[0]), self.moments.groups - 1
        change = v - float(before.now("rao").value[0])
        return (
            v,
            self.variables * h,
            float(special.chdtrc(self.variables * h, v)),
            change,
            float(special.chdtrc(h, abs(change))),
        )

    def _change(self, changes: Floats) -> Floats:
        """|L(before) / L(after) - 1|, by the matrix determinant lemma."""
        return np.asarray(((self._whitener @ changes) ** 2).sum(axis=0))

    def _f_per_distance(self, q: int) -> Floats:
        df, counts = self.moments.df, self.moments.counts
        first, second = group_pairs(len(counts))
        return np.asarray((df - q + 1) / (q * df) / (1 / counts[first] + 1 / counts[second]))
