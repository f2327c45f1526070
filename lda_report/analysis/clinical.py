"""Validated results moved to the prevalence at which the rule will be used."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lda_report.analysis.validated import Validated, design_effect
from lda_report.arrays import Floats, Ints
from lda_report.stats.curves import Roc, calibration, roc
from lda_report.stats.measures import Z_95, Diagnostic, Estimate

THRESHOLDS = np.linspace(0.01, 0.8, 80)


@dataclass(frozen=True)
class Calibration:
    """Bands of predicted probability, with the share observed in each and the share of patients in it."""

    predicted: Floats
    observed: Floats
    shares: Floats

    @property
    def mean_gap(self) -> float:
        return float(self.shares @ np.abs(self.predicted - self.observed))


@dataclass(frozen=True)
class Clinical:
    """`prevalence` is that of the group `positive`. The other groups keep the sample's proportions."""

    validated: Validated
    positive: int | None
    prevalence: float | None

    @cached_property
    def mix(self) -> Floats:
        totals = self.validated.performance.totals
        if self.prevalence is None or self.positive is None:
            return np.asarray(totals / totals.sum())
        mix = totals * (1 - self.prevalence) / (totals.sum() - totals[self.positive])
        mix[self.positive] = self.prevalence
        return np.asarray(mix)

    @property
    def groups(self) -> list[int]:
        """The groups to set against the rest: the positive one, if it is known, and otherwise each."""
        return list(range(len(self.mix))) if self.positive is None else [self.positive]

    def diagnostic(self, group: int) -> Diagnostic:
        return self.validated.performance.against_rest(group)

    def predictive(self, group: int) -> dict[str, Estimate]:
        """At the stated prevalence for the positive group, and at the sample's for any other."""
        return self.diagnostic(group).derived(self.prevalence if group == self.positive else None)

    def cases_for_margin(self, group: int, margin: float) -> float:
        """About how many patients of a group would bring its hit rate's 95% interval within ± `margin`."""
        performance = self.validated.performance
        size = performance.sizes[group]
        # Agresti and Coull's adjustment keeps a perfect score from needing no patients at all.
        rate = (self.diagnostic(group).sensitivity.value * size + 2) / (size + 4)
        return float(np.ceil(design_effect(performance.counts) * rate * (1 - rate) * (Z_95 / margin) ** 2))

    @cached_property
    def thousand(self) -> Ints:
        """1,000 patients by actual and predicted group, rounded so that rows and the total add up."""
        percents = self.validated.performance.percents
        return np.array(
            [_apportion(row / 100, total) for row, total in zip(percents, _apportion(self.mix, 1000), strict=True)]
        )

    @cached_property
    def _pooled(self) -> tuple[Floats, Ints, Floats]:
        """Every held-out probability at `mix`, with its true group and a weight that gives the sample that mix."""
        cases, repeats = self.validated.cases, len(self.validated.predicted)
        probabilities = self.validated.likelihoods.reshape(-1, cases.groups) * self.mix
        weight = cases.weight * (self.mix / self.validated.performance.totals)[cases.group] / repeats
        return (
            probabilities / probabilities.sum(axis=1, keepdims=True),
            np.tile(cases.group, repeats),
            np.tile(weight, repeats),
        )

    def calibration(self, group: int) -> Calibration:
        probabilities, actual, weight = self._pooled
        # About 30 patients to a band, or the curve is noise.
        bands = int(np.clip(self.validated.performance.cases // 60, 3, 10))
        return Calibration(*calibration(probabilities[:, group], actual == group, weight, bands))

    @property
    def brier_score(self) -> float:
        """Half the squared error summed over groups, which for two groups is the usual score."""
        probabilities, actual, weight = self._pooled
        return float(weight @ ((probabilities - (actual[:, None] == np.arange(len(self.mix)))) ** 2).sum(axis=1) / 2)

    def net_benefit(self, group: int) -> tuple[Floats, Floats]:
        """At each of THRESHOLDS: of acting on the rule's probability, and of treating everyone."""
        probabilities, actual, weight = self._pooled
        curve: Roc = roc(probabilities[:, group], actual == group, weight)
        share = float(self.mix[group])
        return curve.net_benefit(THRESHOLDS, share), share - (1 - share) * THRESHOLDS / (1 - THRESHOLDS)


def _apportion(shares: Floats, total: int) -> Ints:
    """Whole numbers that add to `total`, by largest remainders."""
    whole = np.floor(shares * total + 1e-9).astype(int)
    whole[np.argsort(whole - shares * total, kind="stable")[: total - whole.sum()]] += 1
    return np.asarray(whole)
