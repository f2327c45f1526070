"""Covariance matrices pulled toward the pooled diagonal: shrinkage LDA and Friedman's regularized rule.

The work is in units of pooled within-groups SDs, where that diagonal is the identity.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lda_report.arrays import Floats, Ints, blocks
from lda_report.stats.classify import posteriors
from lda_report.stats.moments import Moments, group_sscp, residuals_of

LEAST_SHRINKAGE = 1e-6
POOLING_GRID = np.array([1.0, 0.75, 0.5, 0.25, 0.0])
SHRINKAGE_GRID = np.array([1.0, 0.6, 0.3, 0.1, 0.03, 0.01, 0.001])


def standard_basis(moments: Moments, variables: Ints) -> Floats:
    """A matrix that takes centred values to standard units, on at most n axes.

    Off the span of the training cases all groups have the same mean and covariance, so nothing is lost.
    """
    sd = moments.pooled_sd[variables]
    if moments.residuals is None or len(variables) <= len(moments.residuals):
        return np.diag(1 / sd)
    spanning = np.vstack([moments.residuals[:, variables], moments.deviations[:, variables]]) / sd
    eigenvalues, vectors = np.linalg.eigh(spanning @ spanning.T)
    kept = eigenvalues > 1e-11 * eigenvalues[-1]
    return np.asarray(spanning.T @ (vectors[:, kept] / np.sqrt(eigenvalues[kept])) / sd[:, None])


def shrunk_whitener(covariance: Floats, shrinkage: float) -> tuple[Floats, float]:
    """A matrix that whitens (1 - s) C + s I, and the log determinant of that covariance."""
    eigenvalues, vectors = np.linalg.eigh(covariance)
    variances = (1 - shrinkage) * np.maximum(eigenvalues, 0) + shrinkage
    return vectors / np.sqrt(variances), float(np.log(variances).sum())


def pooled_covariance(moments: Moments, variables: Ints, basis: Floats) -> Floats:
    """C on the axes of `basis`."""
    if moments.residuals is None:
        return np.asarray(basis.T @ moments.within(variables)[:, variables] @ basis / moments.df)
    residuals = moments.residuals[:, variables] @ basis
    return np.asarray(residuals.T @ residuals / moments.df)


def estimate_shrinkage(
    moments: Moments, variables: Ints, covariance: Floats, values: Floats, group: Ints, weight: Floats
) -> float:
    """Schäfer and Strimmer's s = Σ Var(r_ij) / Σ r_ij² over the pairs of different variables."""
    products, means, sd = 0.0, moments.means[:, variables], moments.pooled_sd[variables]
    for rows in blocks(len(values), len(variables)):
        squares = (residuals_of(values[rows], group[rows], means) / sd) ** 2
        products += weight[rows] @ (squares.sum(axis=1) ** 2 - np.einsum("ij,ij->i", squares, squares))
    correlations = float((covariance**2).sum()) - len(variables)
    if correlations < 1e-9:
        return 1.0
    n, df = moments.n, moments.df
    variances = n / (n - 1) * (products / df**2 - correlations / n)
    return float(np.clip(variances / correlations, LEAST_SHRINKAGE, 1))


@dataclass(frozen=True)
class GroupShapes:
    """Each group's centre and covariance on the axes of `basis`, about `origin`."""

    origin: Floats
    basis: Floats
    centres: Floats
    covariances: Floats
    pooled: Floats

    @classmethod
    def of(cls, moments: Moments, variables: Ints, values: Floats, group: Ints, weight: Floats) -> "GroupShapes":
        """`values` holds `variables` only."""
        basis = standard_basis(moments, variables)
        means, origin = moments.means[:, variables], moments.grand_mean[variables]
        centres = (means - origin) @ basis
        if basis.shape[1] < basis.shape[0]:
            sscp = group_sscp((values - origin) @ basis, group, weight, centres)
        else:
            sscp = basis.T @ group_sscp(values, group, weight, means) @ basis
        covariances = sscp / np.maximum(moments.counts - 1, 1e-9)[:, None, None]
        return cls(origin, basis, centres, covariances, sscp.sum(axis=0) / moments.df)

    def blended(self, pooling: float) -> Iterator[Floats]:
        return ((1 - pooling) * own + pooling * self.pooled for own in self.covariances)

    def brier_scores(self, values: Floats, group: Ints, weight: Floats, priors: Floats) -> Floats:
        """The summed squared error of the probabilities, for each pooling by each shrinkage of the grids."""
        points = (values - self.origin) @ self.basis
        truth = group[:, None] == np.arange(len(priors))
        scores = np.empty((len(POOLING_GRID), len(SHRINKAGE_GRID)))
        for row, pooling in enumerate(POOLING_GRID):
            logs = np.empty((len(SHRINKAGE_GRID), len(points), len(priors)))
            for j, covariance in enumerate(self.blended(pooling)):
                # Shrinking toward the identity keeps the eigenvectors, so one decomposition serves the grid.
                eigenvalues, vectors = np.linalg.eigh(covariance)
                variances = np.outer(1 - SHRINKAGE_GRID, np.maximum(eigenvalues, 0)) + SHRINKAGE_GRID[:, None]
                distances = (1 / variances) @ (((points - self.centres[j]) @ vectors) ** 2).T
                logs[:, :, j] = -(distances + np.log(variances).sum(axis=1)[:, None]) / 2
            probabilities = posteriors(logs.reshape(-1, len(priors)), priors).reshape(logs.shape)
            scores[row] = ((probabilities - truth) ** 2).sum(axis=2) @ weight
        return scores
