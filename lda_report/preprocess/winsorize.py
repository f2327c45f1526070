"""Modified winsorization with graphical diagnostic (MW-GD).

Within a group, the k lowest and k highest values of a variable become the group's median. A variable is
flagged when the groups' means drift differently as k grows, and k is then chosen by the training hit rate.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from lda_report.arrays import Bools, Floats, Ints, two_valued
from lda_report.data.dataset import Cases
from lda_report.preprocess.outliers import own_group_distances
from lda_report.spec.types import Winsorize
from lda_report.stats.canonical import canonical_fit, whitener
from lda_report.stats.classify import squared_distances
from lda_report.stats.describe import quantiles
from lda_report.stats.moments import Anova, brown_forsythe, moments_of
from lda_report.stats.sweep import enter_directly

DIAGNOSTIC_PAIRS = 5
MOST_TRIALS = 12


@dataclass(frozen=True)
class Screen:
    """The paper's check for outliers: how many cases of each group lie beyond each chi-square limit."""

    levels: Floats
    df: int
    limits: Floats
    beyond: Floats
    largest: float


@dataclass(frozen=True)
class Winsorizing:
    """`means` is by group, k and variable, and `percents` by group and k. `trials` are the percents tried."""

    options: Winsorize
    unedited: Cases
    tolerance: float
    considered: Bools
    percents: Floats
    means: Floats
    slopes: Floats
    differences: Floats
    scaled_differences: Floats
    flagged: Bools
    trials: Floats
    hit_rates: Floats
    chosen: int

    @property
    def screen(self) -> Screen:
        cases, levels = self.unedited, np.array([0.95, 0.99])
        moments = moments_of(cases.values, cases.group, cases.weight, cases.groups)
        variables = enter_directly(moments, np.flatnonzero(self.considered), self.tolerance)
        distances, limits = own_group_distances(cases, moments, variables), special.chdtri(len(variables), 1 - levels)
        return Screen(
            levels,
            len(variables),
            limits,
            np.array([cases.counts(distances > limit) for limit in limits]),
            distances.max(),
        )

    @property
    def brown_forsythe(self) -> Anova:
        cases = self.unedited
        return brown_forsythe(cases.values, cases.group, cases.weight, cases.groups)


def slopes_of(means: Floats, percents: Floats) -> Floats:
    """Each group's least-squares slope of the winsorized mean on the percent replaced, for each variable."""
    centred = percents - percents.mean(axis=1, keepdims=True)
    return np.asarray(np.einsum("gk,gkp->gp", centred, means) / np.maximum((centred**2).sum(axis=1), 1e-300)[:, None])


def flag(slopes: Floats, pooled_sd: Floats, options: Winsorize) -> tuple[Floats, Floats, Bools]:
    """The largest difference between groups' slopes, that difference in hundredths of an SD, and the verdict."""
    differences = np.ptp(slopes, axis=0)
    scaled = 100 * differences / pooled_sd
    return differences, scaled, (differences if options.rule == "raw" else scaled) >= options.threshold


class _Tails:
    """How much of each case's weight lies beyond it, in its group, toward the nearer end of each variable."""

    def __init__(self, cases: Cases) -> None:
        self.cases = cases
        self.beyond = np.empty_like(cases.values)
        self.medians = np.empty((cases.groups, cases.values.shape[1]))
        for j in range(cases.groups):
            members = np.flatnonzero(cases.group == j)
            own = cases.take(members)
            order = np.argsort(own.values, axis=0, kind="stable")
            upto = np.cumsum(own.weight[order], axis=0)
            self.beyond[members[order], np.arange(order.shape[1])] = np.minimum(
                upto - own.weight[order], upto[-1] - upto
            )
            self.medians[j] = quantiles(own.values, own.weight, [0.5])[0]

    def edited(self, pairs: Ints, columns: Bools) -> Cases:
        """With `pairs[j]` cases at each end of group j replaced. A weighted row moves by its share of them."""
        cases = self.cases
        share = np.clip((pairs[cases.group, None] - self.beyond) / cases.weight[:, None], 0, 1) * columns
        values = np.where(
            share == 1, self.medians[cases.group], cases.values + share * (self.medians[cases.group] - cases.values)
        )
        return replace(cases, values=np.asfortranarray(values))


def winsorize(
    cases: Cases, chosen: Bools, options: Winsorize, priors: Floats, tolerance: float
) -> tuple[Cases, Winsorizing]:
    moments = moments_of(cases.values, cases.group, cases.weight, cases.groups)
    counts, tails = moments.counts, _Tails(cases)
    considered = chosen & moments.varies & ~two_valued(cases.values)
    most = np.maximum((counts - 2) // 2, 0)
    pairs = np.minimum(np.arange(DIAGNOSTIC_PAIRS + 1)[:, None], most)
    outer = cases.group[:, None] == np.arange(cases.groups)
    means = np.stack(
        [(outer.T * cases.weight) @ tails.edited(k, considered).values / counts[:, None] for k in pairs], axis=1
    )
    percents = 200 * pairs.T / counts[:, None]
    slopes = slopes_of(means, percents)
    differences, scaled, flagged = flag(slopes, moments.pooled_sd, options)
    flagged = considered & (flagged if options.variables is None else True)
    # Trials step by whole pairs of the smallest group, and take the same percent of every other group.
    last = min(int(options.max_percent * counts.min() / 200 + 1e-9), most.min()) if flagged.any() else 0
    trials = 200 * np.unique(np.linspace(0, last, MOST_TRIALS + 1).round()) / counts.min()

    def edited(percent: float) -> Cases:
        return tails.edited(np.minimum(np.round(percent * counts / 200), most), flagged)

    hit_rates = np.array([_hit_rate(edited(percent), priors, tolerance) for percent in trials])
    best = int(hit_rates.argmax())
    record = Winsorizing(
        options,
        cases,
        tolerance,
        considered,
        percents,
        means,
        slopes,
        differences,
        scaled,
        flagged,
        trials,
        hit_rates,
        best,
    )
    return edited(trials[best]), record


def _hit_rate(cases: Cases, priors: Floats, tolerance: float) -> float:
    """The share of the edited cases that direct-entry LDA, fitted to them, classifies correctly."""
    moments = moments_of(cases.values, cases.group, cases.weight, cases.groups)
    variables = enter_directly(moments, np.arange(cases.values.shape[1]), tolerance)
    if not len(variables):
        return 0.0
    canonical = canonical_fit(moments, variables, whitener(moments, variables))
    scores = cases.columns(variables).values @ canonical.coefficients + canonical.constant
    predicted = (np.log(priors) - squared_distances(scores, canonical.centroids) / 2).argmax(axis=1)
    return float(np.average(predicted == cases.group, weights=cases.weight))
