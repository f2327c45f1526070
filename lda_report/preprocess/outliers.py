"""Which training cases are outliers."""

import numpy as np
from scipy import special

from lda_report.arrays import Bools, Floats, Ints, blocks, each_block, two_valued
from lda_report.data.dataset import Cases
from lda_report.stats.canonical import whitener
from lda_report.stats.describe import mean_and_sd
from lda_report.stats.moments import Moments, moments_of, residuals_of
from lda_report.stats.sweep import enter_directly

DEFAULT_Z = 3.0


def by_z(cases: Cases, chosen: Bools, limit: float) -> Bools:
    """Cases with any |z| at or over the limit. Two-valued columns are skipped, or a rare category would go."""
    mean, sd = mean_and_sd(cases.values, cases.weight)
    reach = np.where(chosen & ~two_valued(cases.values), limit * sd, np.inf)
    outlier = np.zeros(len(cases), dtype=bool)
    for columns in blocks(len(mean), len(cases)):
        outlier |= (np.abs(cases.values[:, columns] - mean[columns]) >= reach[columns]).any(axis=1)
    return outlier


def by_mahalanobis(cases: Cases, chosen: Bools, p: float, tolerance: float) -> Bools:
    """Cases whose distance from their own group's mean has a chi-square p-value under `p`."""
    moments = moments_of(cases.values, cases.group, cases.weight, cases.groups)
    variables = enter_directly(moments, np.flatnonzero(chosen & ~two_valued(cases.values)), tolerance)
    if not len(variables):
        return np.zeros(len(cases), dtype=bool)
    return np.asarray(own_group_distances(cases, moments, variables) > special.chdtri(len(variables), p))


def own_group_distances(cases: Cases, moments: Moments, variables: Ints) -> Floats:
    """Squared Mahalanobis distances from each case's group mean, with the pooled covariance."""
    white, means, values = whitener(moments, variables), moments.means[:, variables], cases.columns(variables).values
    distances = np.empty(len(cases))

    def measure(rows: slice) -> None:
        points = residuals_of(values[rows], cases.group[rows], means) @ white
        distances[rows] = np.einsum("ij,ij->i", points, points)

    each_block(measure, len(cases), min(len(variables), 100))
    return distances
