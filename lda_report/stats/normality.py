"""Tests of normality for many columns at once. A test outside its range gives NaN."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

from lda_report.arrays import Floats, blocks

SHAPIRO_RANGE = (3, 5000)
LILLIEFORS_LEAST = 5
LILLIEFORS_CAP = 0.2


def _ordered_z(values: Floats) -> Floats:
    ordered = np.sort(values, axis=0)
    sd = np.where(ordered[0] < ordered[-1], ordered.std(axis=0, ddof=1), np.nan)
    return np.asarray((ordered - ordered.mean(axis=0)) / np.where(sd > 0, sd, np.nan))


def lilliefors(values: Floats) -> tuple[Floats, Floats]:
    """Kolmogorov-Smirnov's D against a fitted normal, and Dallal and Wilkinson's p, capped at .2 as in SPSS."""
    n = len(values)
    if n < LILLIEFORS_LEAST:
        return np.full(values.shape[1], np.nan), np.full(values.shape[1], np.nan)
    gaps = special.ndtr(_ordered_z(values)) - np.arange(n)[:, None] / n
    d = np.maximum(gaps, 1 / n - gaps).max(axis=0)
    size = min(n, 100)
    scaled = d * (n / size) ** 0.49 * np.sqrt(size + 2.78019)
    log_p = -7.01256 * scaled**2 + 2.99587 * scaled - 0.122119 + 0.974598 / np.sqrt(size) + 1.67997 / size
    return d, np.minimum(np.exp(log_p), LILLIEFORS_CAP)


def shapiro_wilk(values: Floats) -> tuple[Floats, Floats]:
    """W and p by Royston's approximations (Applied Statistics algorithm AS R94)."""
    n = len(values)
    if not SHAPIRO_RANGE[0] <= n <= SHAPIRO_RANGE[1]:
        return np.full(values.shape[1], np.nan), np.full(values.shape[1], np.nan)
    w = np.minimum((_shapiro_weights(n) @ _ordered_z(values)) ** 2 / (n - 1), 1 - 1e-16)
    if n == 3:
        return w, np.clip(6 / np.pi * np.arcsin(np.sqrt(w)) - 2, 0, 1)
    y = np.log1p(-w)
    if n <= 11:
        y = -np.log(np.maximum(0.459 * n - 2.273 - y, 1e-300))
        mean = polyval(n, [0.544, -0.39978, 0.025054, -6.714e-4])
        log_sd = polyval(n, [1.3822, -0.77857, 0.062767, -0.0020322])
    else:
        mean = polyval(np.log(n), [-1.5861, -0.31082, -0.083751, 0.0038915])
        log_sd = polyval(np.log(n), [-0.4803, -0.082676, 0.0030302])
    return w, special.ndtr((mean - y) / np.exp(log_sd))


def _shapiro_weights(n: int) -> Floats:
    expected = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    weights = expected / np.linalg.norm(expected)
    if n > 3:
        corrections = [
            [0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056],
            [0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
        ]
        ends = 2 if n > 5 else 1
        for place in range(ends):
            weights[place] -= polyval(n**-0.5, corrections[place])
            weights[-1 - place] = -weights[place]
        middle = weights[ends:-ends]
        middle *= np.sqrt((1 - 2 * (weights[:ends] ** 2).sum()) / (middle**2).sum())
    return np.asarray(weights)


@dataclass(frozen=True)
class Mardia:
    """Mardia's b1 and b2 with their large-sample tests. A normal population has b2 = q(q + 2)."""

    skewness: float
    chi_square: float
    df: float
    skewness_p: float
    kurtosis: float
    expected_kurtosis: float
    z: float
    kurtosis_p: float


def mardia(values: Floats) -> Mardia | None:
    """None when the covariance matrix (divisor n) is singular, or there are too few cases to tell."""
    n, q = values.shape
    centred = values - values.mean(axis=0)
    sd = centred.std(axis=0)
    if n < q + 3 or not (sd > 1e-12 * np.abs(values).max(axis=0)).all():
        return None
    centred /= sd
    eigenvalues, vectors = np.linalg.eigh(centred.T @ centred / n)
    if eigenvalues[0] < 1e-12:
        return None
    white = centred @ (vectors / np.sqrt(eigenvalues))
    b1 = _sum_of_cubed_products(white) / n**2
    b2 = float((((white**2).sum(axis=1)) ** 2).mean())
    df = q * (q + 1) * (q + 2) / 6
    expected = q * (q + 2) * (n - 1) / (n + 1)
    z = (b2 - expected) / np.sqrt(8 * q * (q + 2) / n)
    p_skew, p_kurtosis = special.chdtrc(df, n * b1 / 6), 2 * special.ndtr(-abs(z))
    return Mardia(b1, n * b1 / 6, df, float(p_skew), b2, expected, z, float(p_kurtosis))


def _sum_of_cubed_products(white: Floats) -> float:
    """Σ (z_i'z_j)³ over all pairs of cases: from the third moments, or by strips where that is less work."""
    n, q = white.shape
    if q * q < n:
        return float(sum((((white.T * column) @ white) ** 2).sum() for column in white.T))
    strips = (white[rows] @ white.T for rows in blocks(n, n))
    return float(sum(np.vdot(strip * strip, strip) for strip in strips))
