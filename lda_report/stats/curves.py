"""ROC, calibration and decision curves, from each case's probability of one group."""

from dataclasses import dataclass

import numpy as np

from lda_report.arrays import Bools, Floats
from lda_report.stats.measures import Z_95, Estimate


@dataclass(frozen=True)
class Roc:
    """Sensitivity and 1 - specificity when cases at or above each threshold are called positive."""

    thresholds: Floats
    sensitivity: Floats
    false_alarms: Floats

    @property
    def area(self) -> float:
        """The chance that a positive case outscores a negative one, with ties counted as a half."""
        return float(np.trapezoid(self.sensitivity, self.false_alarms))

    def net_benefit(self, thresholds: Floats, prevalence: float) -> Floats:
        """True positives, less false positives weighted by the threshold's odds, for each patient."""
        at = np.searchsorted(-self.thresholds, -thresholds, side="right") - 1
        harm = (1 - prevalence) * self.false_alarms[at] * thresholds / (1 - thresholds)
        return np.asarray(prevalence * self.sensitivity[at] - harm)


def roc(score: Floats, positive: Bools, weight: Floats) -> Roc:
    order = np.argsort(-score)
    last_of_tie = np.append(np.diff(score[order]) != 0, True)
    found, alarms = (np.append(0, np.cumsum((weight * side)[order])[last_of_tie]) for side in (positive, ~positive))
    return Roc(np.append(np.inf, score[order][last_of_tie]), found / found[-1], alarms / alarms[-1])


def area_interval(area: float, positives: float, negatives: float) -> Estimate:
    """The areas that lie within 1.96 of their own Hanley-McNeil standard errors of the estimate.

    This is Newcombe's score form, which stays sensible at an area of 1.
    """
    grid = np.append(np.linspace(0, 1, 10_001), area)
    others = max((positives + negatives) / 2 - 1, 0)
    spread = 1 + others * ((1 - grid) / (2 - grid) + grid / (1 + grid))
    inside = grid[(grid - area) ** 2 <= Z_95**2 * grid * (1 - grid) * spread / (positives * negatives)]
    return Estimate(area, float(inside.min(initial=area)), float(inside.max(initial=area)))


def calibration(probability: Floats, positive: Bools, weight: Floats, bins: int = 10) -> tuple[Floats, Floats, Floats]:
    """For each equal band of probability that has cases: the mean prediction, the share positive, the weight."""
    band = np.minimum((probability * bins).astype(int), bins - 1)
    total, predicted, observed = (np.bincount(band, weight * part, bins) for part in (1, probability, positive))
    used = total > 0
    return predicted[used] / total[used], observed[used] / total[used], total[used]
