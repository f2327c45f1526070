"""Canonical discriminant functions, their tests, and the other coefficients that SPSS prints."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from lda_report.arrays import Floats, Ints
from lda_report.spec.types import Functions
from lda_report.stats.moments import Moments


@dataclass(frozen=True)
class Canonical:
    """Solutions of (T - W)v = λWv, each scaled to a pooled within-groups variance of 1.

    `eigenvalues` has all min(q, g - 1); the coefficients have a column for each function that is kept.
    `rotation` takes the functions as solved to the ones held here.
    """

    moments: Moments
    variables: Ints
    eigenvalues: Floats
    coefficients: Floats
    rotation: Floats | None = None

    @property
    def functions(self) -> int:
        return int(self.coefficients.shape[1])

    @property
    def constant(self) -> Floats:
        return np.asarray(-self.moments.grand_mean[self.variables] @ self.coefficients)

    @property
    def centroids(self) -> Floats:
        return np.asarray(self.moments.deviations[:, self.variables] @ self.coefficients)

    @property
    def standardized(self) -> Floats:
        return np.asarray(self.coefficients * self.moments.pooled_sd[self.variables, None])

    @property
    def structure(self) -> Floats:
        """Pooled within-groups correlations of every candidate with each function."""
        correlations = self.moments.correlations(self.variables).T @ self.standardized
        return np.where(self.moments.varies[:, None], correlations, np.nan)

    @property
    def percent(self) -> Floats:
        total = self.eigenvalues.sum()
        return np.asarray(100 * self.eigenvalues / (total if total > 1e-20 else np.nan))

    @property
    def rotated_percent(self) -> Floats:
        assert self.rotation is not None
        return np.asarray(self.percent[: self.functions] @ self.rotation**2)

    @property
    def correlations(self) -> Floats:
        return np.asarray(np.sqrt(self.eigenvalues / (1 + self.eigenvalues)))

    def tests(self) -> tuple[Floats, Floats, Ints, Floats]:
        """Wilks' lambda, Bartlett's chi-square, df and p for functions k and later, for each k."""
        q, g = len(self.variables), self.moments.groups
        log_lambda = -np.cumsum(np.log1p(self.eigenvalues)[::-1])[::-1]
        chi_square = -(self.moments.n - 1 - (q + g) / 2) * log_lambda
        before = np.arange(len(self.eigenvalues))
        df = (q - before) * (g - 1 - before)
        return np.exp(log_lambda), chi_square, df, special.chdtrc(df, chi_square)

    def capped(self, caps: Functions) -> "Canonical":
        """Keep functions until one of the caps is met, and always the first."""
        keep = np.arange(self.functions) < caps.max
        if caps.percent < 100:
            keep &= np.cumsum(self.percent) - self.percent < caps.percent
        if caps.significance < 1:
            keep &= self.tests()[3] <= caps.significance
        return replace(self, coefficients=self.coefficients[:, : max(1, np.cumprod(keep).sum())])

    def rotated(self, loadings: Floats) -> "Canonical":
        rotation = varimax(loadings)
        rotation = rotation[:, np.argsort(-self.eigenvalues[: self.functions] @ rotation**2, kind="stable")]
        rotation = rotation * _signs(self.standardized @ rotation)
        return replace(self, coefficients=self.coefficients @ rotation, rotation=rotation)


def whitener(moments: Moments, variables: Ints) -> Floats:
    """A matrix A with A'CA = I, so that distances between rows of XA are Mahalanobis distances."""
    factor = np.linalg.cholesky(moments.correlations(variables)[:, variables])
    return np.asarray(np.linalg.inv(factor).T / moments.pooled_sd[variables, None])


def canonical_fit(moments: Moments, variables: Ints, white: Floats) -> Canonical:
    """The directions along which the whitened group means spread most."""
    spread = np.sqrt(moments.counts / moments.df)[:, None] * moments.deviations[:, variables] @ white
    _, roots, directions = np.linalg.svd(spread, full_matrices=False)
    functions = min(white.shape[1], moments.groups - 1)
    coefficients = white @ directions[:functions].T
    signs = _signs(coefficients * moments.pooled_sd[variables, None])
    return Canonical(moments, variables, roots[:functions] ** 2, coefficients * signs)


def _signs(standardized: Floats) -> Floats:
    """SPSS turns each function so that its standardized coefficients add to a positive number."""
    return np.where(standardized.sum(axis=0) < 0, -1.0, 1.0)


def fisher_coefficients(moments: Moments, variables: Ints, priors: Floats) -> tuple[Floats, Floats]:
    """C⁻¹ mean_j as a column for each group, and the constants ln(prior_j) - ½ mean_j' C⁻¹ mean_j."""
    white = whitener(moments, variables)
    means = moments.means[:, variables] @ white
    return white @ means.T, np.log(priors) - (means**2).sum(axis=1) / 2


def varimax(loadings: Floats) -> Floats:
    """The orthogonal rotation that maximises the varimax criterion, with Kaiser's normalisation."""
    lengths = np.linalg.norm(loadings, axis=1)
    rows = loadings[lengths > 0] / lengths[lengths > 0, None]
    functions = loadings.shape[1]
    rotation = np.eye(functions)
    for _ in range(200):
        largest = 0.0
        for pair in zip(*np.triu_indices(functions, 1), strict=True):
            # In one plane the best angle is exact: a quarter of the phase of the variance of (x + iy)².
            squares = (rows @ rotation[:, pair] @ [1, 1j]) ** 2
            angle = np.angle((squares**2).mean() - squares.mean() ** 2) / 4
            rotation[:, pair] = rotation[:, pair] @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
            largest = max(largest, abs(angle))
        if largest < 1e-10:
            break
    return rotation
