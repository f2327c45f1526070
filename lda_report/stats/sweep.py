"""The sweep operator, which serves tolerance, direct entry and every stepwise criterion.

It works on W scaled to correlations and keeps only the rows of entered variables, so a step costs q x p
and wide data never needs a p x p matrix. Every criterion is a function of the g x g matrix D W⁻¹ D', where
D holds the group means less the grand mean; a variable that enters or leaves changes it by ±uu'.
"""

import numpy as np

from lda_report.arrays import Floats, Ints
from lda_report.stats.moments import Moments

SMALLEST_TOLERANCE = 1e-300
RIDGE = 1e-12


class Sweep:
    def __init__(self, moments: Moments) -> None:
        self.moments = moments
        self.entered: list[int] = []
        self.deviations = moments.deviations / moments.root_ss
        # For each variable: 1 - R² on the entered ones, and what they leave of its group deviations.
        self.tolerance = moments.varies.astype(float)
        self.unexplained = self.deviations.copy()
        # Regressions of every variable on the entered ones, and the inverse of their correlations.
        self.slopes = np.empty((0, len(self.tolerance)))
        self.inverse = np.empty((0, 0))

    def enter(self, variable: int) -> None:
        row = self.moments.correlations([variable])[0]
        partial = row - row[self.entered] @ self.slopes
        pivot = partial[variable]
        slope = partial / pivot
        column = np.append(self.slopes[:, variable], -1.0)
        inverse = column[:, None] * (column / pivot)
        inverse[:-1, :-1] += self.inverse
        slopes = column[:, None] * -slope
        slopes[:-1] += self.slopes
        self.inverse, self.slopes = inverse, slopes
        self.tolerance = self.tolerance - partial * slope
        self.unexplained = self.unexplained - self.unexplained[:, variable, None] * slope
        self.entered.append(variable)

    def remove(self, variable: int) -> None:
        place = self.entered.index(variable)
        column, slope = self.inverse[place], self.slopes[place]
        share = column / column[place]
        self.tolerance = self.tolerance + slope**2 / column[place]
        self.unexplained = self.unexplained + np.outer(self.deviations[:, self.entered] @ share, slope)
        others = np.arange(len(self.entered)) != place
        self.slopes = (self.slopes - np.outer(share, slope))[others]
        self.inverse = (self.inverse - np.outer(share, column))[others][:, others]
        del self.entered[place]

    def entered_tolerance(self) -> Floats:
        return np.asarray(1 / self.inverse.diagonal())

    def minimum_tolerance(self, candidates: Ints) -> Floats:
        """The least tolerance in the model that each candidate's entry would give, its own included."""
        own = np.maximum(self.tolerance[candidates], 0.0)
        inflated = np.take(self.slopes, candidates, axis=1)
        inflated *= inflated
        inflated += self.inverse.diagonal()[:, None] * own
        return np.asarray(own / inflated.max(axis=0, initial=1.0))

    def separation(self) -> Floats:
        """D W⁻¹ D' on the entered variables."""
        deviations = self.deviations[:, self.entered]
        return np.asarray(deviations @ self.inverse @ deviations.T)

    def gains(self, candidates: Ints) -> Floats:
        """A column u for each candidate: its entry adds uu' to the separation."""
        tolerance = np.maximum(self.tolerance[candidates], SMALLEST_TOLERANCE)
        return np.asarray(self.unexplained[:, candidates] / np.sqrt(tolerance))

    def losses(self) -> Floats:
        """A column u for each entered variable: its removal takes uu' from the separation."""
        return np.asarray(self.deviations[:, self.entered] @ self.inverse / np.sqrt(self.inverse.diagonal()))


def enter_directly(moments: Moments, order: Ints, limit: float) -> Ints:
    """SPSS's direct entry: take variables in order, refusing any whose minimum tolerance is under the limit."""
    waiting = order[moments.varies[order]]
    leading = _count_passing(moments, waiting[: int(moments.df)], limit)
    if leading == len(waiting):
        return waiting
    sweep, waiting = swept(moments, waiting[:leading]), waiting[leading:]
    while len(sweep.entered) + 1 <= moments.df:
        # Tolerance only falls as variables enter, so one that fails now has failed for good.
        waiting = waiting[sweep.minimum_tolerance(waiting) >= limit]
        if not len(waiting):
            break
        sweep.enter(int(waiting[0]))
        waiting = waiting[1:]
    return np.array(sweep.entered, dtype=int)


def _count_passing(moments: Moments, variables: Ints, limit: float) -> int:
    """How many enter before the first fails, which one factorisation shows faster than entering them in turn."""
    try:
        # The ridge carries the factorisation past a variable that depends exactly on earlier ones.
        factor = np.linalg.cholesky(moments.correlations(variables)[:, variables] + RIDGE * np.eye(len(variables)))
    except np.linalg.LinAlgError:
        return 0
    # Row k holds 1 / tolerance for each variable when the first k + 1 are in.
    inflation = np.cumsum(np.linalg.inv(factor) ** 2, axis=0)
    return int(np.cumprod(inflation.max(axis=1, initial=0) * (limit + 2 * RIDGE) <= 1).sum())


def swept(moments: Moments, variables: Ints) -> Sweep:
    """As if the variables, which must pass tolerance together, had entered one by one."""
    sweep, rows = Sweep(moments), moments.correlations(variables)
    white = np.linalg.inv(np.linalg.cholesky(rows[:, variables]))
    loadings = white @ rows
    sweep.entered, sweep.inverse, sweep.slopes = variables.tolist(), white.T @ white, white.T @ loadings
    sweep.tolerance -= (loadings**2).sum(axis=0)
    sweep.unexplained -= sweep.deviations[:, variables] @ sweep.slopes
    return sweep
