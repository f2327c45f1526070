"""The region that the training cases covered, against which a new case is checked."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from lda_report.arrays import Floats, Ints, blocks
from lda_report.model.fit import Fit
from lda_report.stats.canonical import whitener
from lda_report.stats.classify import squared_distances
from lda_report.stats.sweep import enter_directly

FAR_P = 0.001
MOST_CORRELATED = 200


@dataclass(frozen=True)
class Envelope:
    """Each variable's raw range, and the squared distance from the nearest group beyond which a case is far.

    Distance is on the prepared values: Mahalanobis through `white`, or variable by variable without it.
    """

    low: Floats
    high: Floats
    origin: Floats
    scale: Floats
    white: Floats | None
    centres: Floats
    limit: float

    def distances(self, prepared: Floats) -> Floats:
        points = (prepared - self.origin) / self.scale
        return np.asarray(
            squared_distances(points if self.white is None else points @ self.white, self.centres).min(axis=1)
        )


def fit_envelope(fit: Fit, raw: Floats, fitted_rows: Ints) -> Envelope:
    """`raw` holds the rule's variables for the whole dataset."""
    moments, variables = fit.prepared.moments, fit.variables
    low, high = np.empty((2, len(variables)))
    for columns in blocks(len(variables), len(raw)):
        seen = raw[:, columns] if len(fitted_rows) == len(raw) else raw[fitted_rows, columns]
        low[columns], high[columns] = np.fmin.reduce(seen, axis=0), np.fmax.reduce(seen, axis=0)
    scale = moments.pooled_sd[variables]
    centres, white, margin = moments.deviations[:, variables] / scale, None, 1.5
    expected = float(special.chdtri(max(len(variables), 1), FAR_P))
    if 0 < len(variables) <= min(MOST_CORRELATED, moments.df / 2):
        independent = enter_directly(moments, variables, 1e-6)
        q, df, margin = len(independent), moments.df, 1.0
        white = np.zeros((len(variables), q))
        white[np.isin(variables, independent)] = whitener(moments, independent) * moments.pooled_sd[independent, None]
        centres = centres @ white
        # Hotelling's prediction region, which is wider than chi-square's because C is an estimate.
        expected = q * df / (df - q + 1) * special.fdtri(q, df - q + 1, 1 - FAR_P) * (1 + 1 / moments.counts.min())
    draft = Envelope(low, high, moments.grand_mean[variables], scale, white, centres, np.inf)
    # Real data has heavier tails than the normal, and a note that many training cases get would be ignored.
    usual = np.quantile(draft.distances(fit.prepared.cases.sample(5000).values[:, variables]), 0.99)
    return Envelope(low, high, draft.origin, scale, white, centres, float(max(expected, margin * usual)))
