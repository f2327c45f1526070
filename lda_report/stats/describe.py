"""Summaries of each column, with weights that count as repeated rows."""

import numpy as np

from lda_report.arrays import Floats, blocks


def mean_and_sd(values: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """The SD has the divisor n - 1, and is exactly 0 for a constant column."""
    n = weight.sum()
    mean, squares = np.empty((2, values.shape[1]))
    for columns in blocks(values.shape[1], len(values)):
        centred = values[:, columns] - values[0, columns]
        offset = weight @ centred / n
        centred -= offset
        centred *= centred
        mean[columns], squares[columns] = values[0, columns] + offset, weight @ centred
    return mean, np.sqrt(squares / (n - 1))


def skewness_and_kurtosis(values: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """The bias-adjusted G1 and excess G2 that SPSS prints; NaN for a constant column or too few cases."""
    n = weight.sum()
    mean, sd = mean_and_sd(values, weight)
    third, fourth = np.empty((2, values.shape[1]))
    for columns in blocks(values.shape[1], len(values)):
        z = values[:, columns] - mean[columns]
        z /= np.where(sd[columns] > 0, sd[columns], np.nan)
        squares = z * z
        z *= squares
        squares *= squares
        third[columns], fourth[columns] = weight @ z, weight @ squares
    over_2, over_3 = (n - k if n > k else np.nan for k in (2, 3))
    kurtosis = (n * (n + 1) * fourth / (n - 1) - 3 * (n - 1) ** 2) / (over_2 * over_3)
    return n * third / ((n - 1) * over_2), kurtosis


def quantiles(values: Floats, weight: Floats, shares: list[float]) -> Floats:
    """A row for each share, interpolated as in R's default. Missing values are skipped."""
    result = np.full((len(shares), values.shape[1]), np.nan)
    if not len(values):
        return result
    for columns in blocks(values.shape[1], len(values)):
        part = values[:, columns]
        present = ~np.isnan(part)
        place = np.outer(shares, np.maximum(weight @ present - 1, 0))
        ranks = np.floor(place) + np.array([0, 1])[:, None, None]
        if (weight == 1).all():
            ordered = np.sort(part, axis=0)
        else:
            order = np.argsort(part, axis=0)
            ordered = np.take_along_axis(part, order, axis=0)
            ranks = (np.cumsum(weight[order], axis=0) <= ranks[:, :, None]).sum(axis=2)
        rows = np.minimum(ranks, present.sum(axis=0) - 1).astype(int)
        below, above = ordered[rows, np.arange(part.shape[1])]
        result[:, columns] = below + (above - below) * (place % 1)
    return result
