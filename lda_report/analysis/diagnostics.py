"""The evidence on normality, equal variances, collinearity and outliers, for one analysis's cases."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from lda_report.analysis.outcome import Outcome
from lda_report.arrays import Floats, Ints, two_valued
from lda_report.data.dataset import Cases
from lda_report.preprocess.outliers import own_group_distances
from lda_report.stats.canonical import whitener
from lda_report.stats.describe import skewness_and_kurtosis
from lda_report.stats.moments import Anova, brown_forsythe
from lda_report.stats.normality import Mardia, lilliefors, mardia, shapiro_wilk

MOST_PER_GROUP = 20_000
MOST_CELLS = 20_000_000
OUTLIER_P = 0.001
PLOTTED_POINTS = 400


@dataclass(frozen=True)
class Diagnostics:
    """The univariate arrays are by group and variable. `tested` is the number of cases of each group in the tests."""

    tested: Ints
    sampled: bool
    continuous: Ints
    distinct: Ints
    skewness: Floats
    kurtosis: Floats
    ks: Floats
    ks_p: Floats
    shapiro: Floats
    shapiro_p: Floats
    mardia: list[Mardia | None]
    brown_forsythe: Anova
    sd_ratio: Floats
    tolerance: Floats
    distances_are_telling: bool
    outliers: Floats
    expected_distances: Floats
    observed_distances: Floats


def diagnose(outcome: Outcome) -> Diagnostics:
    prepared, variables = outcome.fit.prepared, outcome.independent
    cases, moments = prepared.cases, prepared.moments
    most = max(min(MOST_PER_GROUP, MOST_CELLS // (cases.groups * cases.values.shape[1])), 100)
    sample = _as_repeated_rows(cases, most)
    groups = [sample.rows(sample.group == j).values for j in range(cases.groups)]
    columns = [(*skewness_and_kurtosis(own, np.ones(len(own))), *lilliefors(own), *shapiro_wilk(own)) for own in groups]
    distances = own_group_distances(cases, moments, variables)
    q, sd = max(len(variables), 1), outcome.preparation.group_sd
    shares = _plotting_shares(len(cases))
    skewness, kurtosis, ks, ks_p, shapiro, shapiro_p = np.array(columns).swapaxes(0, 1)
    return Diagnostics(
        tested=np.bincount(sample.group),
        sampled=bool(moments.counts.max() > most),
        continuous=np.flatnonzero(moments.varies & ~two_valued(cases.values)),
        distinct=1 + (np.diff(np.sort(sample.values[:: 1 + len(sample) // 5000], axis=0), axis=0) > 0).sum(axis=0),
        skewness=skewness,
        kurtosis=kurtosis,
        ks=ks,
        ks_p=ks_p,
        shapiro=shapiro,
        shapiro_p=shapiro_p,
        mardia=[mardia(own[:, variables]) if len(variables) else None for own in groups],
        brown_forsythe=brown_forsythe(sample.values, sample.group, sample.weight, sample.groups),
        sd_ratio=sd.max(axis=0) / np.where(sd.min(axis=0) > 1e-9 * sd.max(axis=0), sd.min(axis=0), np.nan),
        tolerance=1 / ((whitener(moments, variables) * moments.pooled_sd[variables, None]) ** 2).sum(axis=1),
        # With nearly as many variables as cases, every case is about equally far from its group.
        distances_are_telling=0 < len(variables) <= moments.df / 2,
        outliers=cases.counts(distances > special.chdtri(q, OUTLIER_P)),
        expected_distances=special.chdtri(q, 1 - shares),
        observed_distances=np.sort(distances)[(shares * len(cases)).astype(int)],
    )


def _as_repeated_rows(cases: Cases, most: int) -> Cases:
    """Rank tests have no weighted form, so each row is repeated by its weight, within a limit for each group."""
    if (cases.weight == 1).all():
        return cases.sample(most)
    rows = []
    for j in range(cases.groups):
        members = np.flatnonzero(cases.group == j)
        upto = np.cumsum(cases.weight[members])
        size = min(round(upto[-1]), most)
        rows.append(members[np.searchsorted(upto, (np.arange(size) + 0.5) * upto[-1] / size)])
    repeated = cases.take(np.sort(np.concatenate(rows)))
    return replace(repeated, weight=np.ones(len(repeated)))


def _plotting_shares(n: int) -> Floats:
    """Positions for a Q-Q plot: every case of a small sample, and a thinned body with the whole tail of a large one."""
    ranks = np.unique(n - np.geomspace(1, n, PLOTTED_POINTS).round()) if n > PLOTTED_POINTS else np.arange(n)
    return np.asarray((ranks + 0.5) / n)
