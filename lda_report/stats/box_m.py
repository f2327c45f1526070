"""Box's test of equal covariance matrices."""

from dataclasses import dataclass

import numpy as np

from lda_report.arrays import Floats
from lda_report.errors import Unavailable
from lda_report.stats.criteria import FTest


@dataclass(frozen=True)
class BoxM:
    """Singular groups have NaN for a log determinant, and are left out of the pooled matrix and the test."""

    variables: int
    ranks: list[int]
    log_determinants: Floats
    pooled_log_determinant: float
    m: float
    test: FTest | Unavailable


def rank_and_log_determinant(covariance: Floats, scale: Floats) -> tuple[int, float]:
    """Judged after dividing each variable by `scale`, so that units do not matter. NaN when singular."""
    eigenvalues = np.linalg.eigvalsh(covariance / np.outer(scale, scale))
    rank = int((eigenvalues > 1e-13 * max(eigenvalues[-1], 1.0)).sum())
    return rank, float(np.log(eigenvalues).sum() + 2 * np.log(scale).sum()) if rank == len(scale) else np.nan


def box_m(counts: Floats, sscp: Floats) -> BoxM:
    """M = (n - g) ln|C| - Σ (n_j - 1) ln|C_j|, with Box's F approximation."""
    q, dfs = sscp.shape[1], counts - 1
    scale = np.sqrt(sscp.sum(axis=0).diagonal() / dfs.sum())
    each = [rank_and_log_determinant(matrix / df, scale) for matrix, df in zip(sscp, dfs, strict=True)]
    ranks, logs = [rank for rank, _ in each], np.array([log for _, log in each])
    usable = ~np.isnan(logs)
    if usable.sum() < 2:
        pooled = rank_and_log_determinant(sscp.sum(axis=0) / dfs.sum(), scale)[1]
        reason = (
            "fewer than two groups have a covariance matrix of full rank; a group needs more cases than "
            "variables, and no variable that is constant in it"
        )
        return BoxM(q, ranks, logs, pooled, np.nan, Unavailable(reason))
    dfs, h = dfs[usable], usable.sum() - 1
    pooled = rank_and_log_determinant(sscp[usable].sum(axis=0) / dfs.sum(), scale)[1]
    m = max(float(dfs.sum() * pooled - dfs @ logs[usable]), 0.0)
    e1 = ((1 / dfs).sum() - 1 / dfs.sum()) * (2 * q * q + 3 * q - 1) / (6 * h * (q + 1))
    e2 = ((1 / dfs**2).sum() - 1 / dfs.sum() ** 2) * (q - 1) * (q + 2) / (6 * h)
    df1 = h * q * (q + 1) / 2
    df2 = (df1 + 2) / max(abs(e2 - e1**2), 1e-300)
    if e2 > e1**2:
        f = m * (1 - e1 - df1 / df2) / df1
    else:
        b = df2 / (1 - e1 + 2 / df2)
        f = df2 * m / (df1 * (b - m)) if b > m else -1.0
    test = FTest(f, df1, df2) if f >= 0 else Unavailable("the groups are too small for its F approximation")
    return BoxM(q, ranks, logs, pooled, m, test)
