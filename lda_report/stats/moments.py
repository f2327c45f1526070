"""Group counts, means and centred cross-products: all that estimation needs from the cases."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from lda_report.arrays import Bools, Floats, Ints, blocks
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


def group_means(values: Floats, group: Ints, weight: Floats, groups: int) -> tuple[Floats, Floats]:
    """Each group's count, and its mean on each variable."""
    counts = np.bincount(group, weight, minlength=groups)
    # Summing about a typical value keeps the digits of a variable with a large offset.
    origin = values[0]
    sums = np.zeros((groups, values.shape[1]))
    for rows in blocks(len(values), values.shape[1] + groups):
        sums += ((group[rows] == np.arange(groups)[:, None]) * weight[rows]) @ (values[rows] - origin)
    return counts, origin + sums / counts[:, None]


def moments_of(values: Floats, group: Ints, weight: Floats, groups: int) -> Moments:
    counts, means = group_means(values, group, weight, groups)
    cases, variables = values.shape

    def residuals(rows: slice) -> Floats:
        return np.asarray((values[rows] - means.T[:, group[rows]].T) * np.sqrt(weight[rows, None]))

    if variables > cases:
        wide = residuals(slice(None))
        return Moments(counts, means, np.einsum("ij,ij->j", wide, wide), None, wide)
    sscp = np.zeros((variables, variables))
    for rows in blocks(cases, min(variables, 100)):
        part = residuals(rows)
        sscp += part.T @ part
    return Moments(counts, means, sscp.diagonal(), sscp, None)


def group_sscp(values: Floats, group: Ints, weight: Floats, means: Floats) -> Floats:
    """Each group's own matrix of centred sums of squares and cross-products."""
    variables = values.shape[1]
    sscp = np.zeros((len(means), variables, variables))
    for rows in blocks(len(values), min(variables, 100)):
        for j, mean in enumerate(means):
            own = group[rows] == j
            part = (values[rows][own] - mean) * np.sqrt(weight[rows][own, None])
            sscp[j] += part.T @ part
    return sscp


def group_variances(values: Floats, group: Ints, weight: Floats, counts: Floats, means: Floats) -> Floats:
    """Each group's variance on each variable, with the divisor n_j - 1."""
    squares = np.zeros_like(means)
    for rows in blocks(len(values), values.shape[1] + len(means)):
        members = (group[rows] == np.arange(len(means))[:, None]) * weight[rows]
        squares += members @ (values[rows] - means.T[:, group[rows]].T) ** 2
    return np.asarray(squares / (counts - 1)[:, None])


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
