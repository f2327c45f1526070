"""Group counts, means and centred cross-products: all that estimation needs from the cases."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from lda_report.arrays import Bools, Floats, Ints, sum_blocks
from lda_report.stats.describe import quantiles

# A within-groups SD below this share of a variable's size is rounding error.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Moments:
    """W is held as a matrix or, with more variables than cases, as the smaller residuals that make it."""

    counts: Floats
    means: Floats
    sums_of_squares: Floats
    sscp: Floats | None
    residuals: Floats | None

    @cached_property
    def n(self) -> float:
        return float(self.counts.sum())

    @property
    def groups(self) -> int:
        return len(self.counts)

    @property
    def df(self) -> float:
        return self.n - self.groups

    @cached_property
    def grand_mean(self) -> Floats:
        return np.asarray(self.counts @ self.means / self.n)

    @cached_property
    def deviations(self) -> Floats:
        """Group means less the grand mean."""
        return np.asarray(self.means - self.grand_mean)

    @cached_property
    def between(self) -> Floats:
        """The diagonal of T - W."""
        return np.asarray(self.counts @ self.deviations**2)

    @cached_property
    def varies(self) -> Bools:
        """Whether each variable varies within groups."""
        size = np.abs(self.means).max(axis=0)
        return np.asarray(self.sums_of_squares > self.n * (ROUNDING * size) ** 2 + 1e-200)

    @cached_property
    def root_ss(self) -> Floats:
        """What scales W to a correlation matrix; 1 for a variable that does not vary."""
        return np.sqrt(np.where(self.varies, self.sums_of_squares, 1.0))

    @property
    def pooled_sd(self) -> Floats:
        return np.asarray(self.root_ss / np.sqrt(self.df))

    @property
    def total_sd(self) -> Floats:
        """About the grand mean, with the divisor n - 1."""
        return np.asarray(np.sqrt((self.sums_of_squares * self.varies + self.between) / (self.n - 1)))

    def within(self, rows: Ints | list[int] | slice = slice(None)) -> Floats:
        """Rows of W."""
        if self.sscp is not None:
            return self.sscp[rows]
        assert self.residuals is not None
        return np.asarray(self.residuals[:, rows].T @ self.residuals)

    def correlations(self, rows: Ints | list[int] | slice = slice(None)) -> Floats:
        """Rows of the pooled within-groups correlation matrix; 0 for a variable that does not vary."""
        scale = self.varies / self.root_ss
        return np.asarray(self.within(rows) * scale[rows, None] * scale)


def _membership(group: Ints, weight: Floats, groups: int) -> Floats:
    """A row for each group, with its own cases' weights and 0 for the others."""
    return np.asarray((group == np.arange(groups)[:, None]) * weight)


def group_means(values: Floats, group: Ints, weight: Floats, groups: int) -> tuple[Floats, Floats]:
    """Each group's count, and its mean on each variable."""
    counts = np.bincount(group, weight, minlength=groups)
    # Summing about a typical value keeps the digits of a variable with a large offset.
    origin = values[0]

    def sums(rows: slice) -> Floats:
        return np.asarray(_membership(group[rows], weight[rows], groups) @ (values[rows] - origin))

    return counts, origin + sum_blocks(sums, len(values), values.shape[1] + groups) / counts[:, None]


def residuals_of(values: Floats, group: Ints, means: Floats) -> Floats:
    """Each case less its group's mean."""
    return np.asarray(values - np.take(means.T, group, axis=1).T)


def moments_of(values: Floats, group: Ints, weight: Floats, groups: int) -> Moments:
    counts, means = group_means(values, group, weight, groups)
    cases, variables = values.shape

    def weighted(rows: slice) -> Floats:
        return np.asarray(residuals_of(values[rows], group[rows], means) * np.sqrt(weight[rows, None]))

    def products(rows: slice) -> Floats:
        part = weighted(rows)
        return np.asarray(part.T @ part)

    if variables > cases:
        wide = weighted(slice(None))
        return Moments(counts, means, np.einsum("ij,ij->j", wide, wide), None, wide)
    sscp = sum_blocks(products, cases, min(variables, 100))
    return Moments(counts, means, sscp.diagonal(), sscp, None)


def group_sscp(values: Floats, group: Ints, weight: Floats, means: Floats) -> Floats:
    """Each group's own matrix of centred sums of squares and cross-products."""

    def products(rows: slice) -> Floats:
        residuals = residuals_of(values[rows], group[rows], means) * np.sqrt(weight[rows, None])
        parts = (np.compress(group[rows] == j, residuals.T, axis=1) for j in range(len(means)))
        return np.array([part @ part.T for part in parts])

    return sum_blocks(products, len(values), min(values.shape[1], 100))


def group_variances(values: Floats, group: Ints, weight: Floats, counts: Floats, means: Floats) -> Floats:
    """Each group's variance on each variable, with the divisor n_j - 1."""

    def squares(rows: slice) -> Floats:
        members = _membership(group[rows], weight[rows], len(means))
        return np.asarray(members @ residuals_of(values[rows], group[rows], means) ** 2)

    return np.asarray(sum_blocks(squares, len(values), values.shape[1] + len(means)) / (counts - 1)[:, None])


@dataclass(frozen=True)
class Anova:
    """One-way analyses of variance, one for each variable; NaN where a variable does not vary in groups."""

    wilks_lambda: Floats
    f: Floats
    df1: int
    df2: float
    p: Floats


def anova(moments: Moments) -> Anova:
    ratio = np.where(moments.varies, moments.between / moments.root_ss**2, np.nan)
    df1 = moments.groups - 1
    f = ratio * moments.df / df1
    return Anova(1 / (1 + ratio), f, df1, moments.df, special.fdtrc(df1, moments.df, f))


def brown_forsythe(values: Floats, group: Ints, weight: Floats, groups: int) -> Anova:
    """Equality of variances, as an analysis of the absolute deviations from each group's median."""
    medians = np.array([quantiles(values[group == j], weight[group == j], [0.5])[0] for j in range(groups)])
    return anova(moments_of(np.abs(values - medians[group]), group, weight, groups))
