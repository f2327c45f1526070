"""How well a classification did, from its table of counts, with 95% intervals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from lda_report.arrays import Floats

Z_95 = 1.959963984540054
NAN = float("nan")


@dataclass(frozen=True)
class Estimate:
    """NaN marks a value or interval that is undefined."""

    value: float
    low: float = NAN
    high: float = NAN

    def complement(self) -> "Estimate":
        return Estimate(1 - self.value, 1 - self.high, 1 - self.low)


def proportion(hits: float, total: float, size: float) -> Estimate:
    """hits / total, with the Clopper-Pearson interval of that share in `size` independent cases."""
    if total <= 0:
        return Estimate(NAN)
    share = min(hits / total, 1.0)
    low = special.betaincinv(share * size, (1 - share) * size + 1, 0.025) if share > 0 else 0.0
    high = special.betaincinv(share * size + 1, (1 - share) * size, 0.975) if share < 1 else 1.0
    return Estimate(float(share), float(low), float(high))


def _likely_shares(share: float, size: float) -> Floats:
    """Evenly spaced quantiles of Jeffreys' posterior for a proportion."""
    grid = (np.arange(100) + 0.5) / 100
    return np.clip(special.betaincinv(share * size + 0.5, (1 - share) * size + 0.5, grid), 1e-12, 1 - 1e-12)


@dataclass(frozen=True)
class Diagnostic:
    """One group against the rest. The sizes are the independent cases on each side."""

    true_positive: float
    false_negative: float
    true_negative: float
    false_positive: float
    positive_size: float
    negative_size: float

    @property
    def sensitivity(self) -> Estimate:
        return proportion(self.true_positive, self.true_positive + self.false_negative, self.positive_size)

    @property
    def specificity(self) -> Estimate:
        return proportion(self.true_negative, self.true_negative + self.false_positive, self.negative_size)

    @property
    def prevalence(self) -> float:
        positives = self.true_positive + self.false_negative
        return positives / (positives + self.true_negative + self.false_positive)

    def percents(self) -> list[float]:
        """Error rate, sensitivity, specificity, accuracy, precision and MCC, each times 100."""
        sensitivity, specificity, share = self.sensitivity.value, self.specificity.value, self.prevalence
        accuracy = share * sensitivity + (1 - share) * specificity
        derived = _derive(np.array(sensitivity), np.array(specificity), share)
        return [
            100 * float(x) for x in (1 - accuracy, sensitivity, specificity, accuracy, derived["ppv"], derived["mcc"])
        ]

    def derived(self, prevalence: float | None = None) -> dict[str, Estimate]:
        """Predictive values and MCC at a prevalence (by default the sample's), and likelihood ratios.

        Each is a function of sensitivity and specificity, and its interval follows from theirs.
        """
        share = self.prevalence if prevalence is None else prevalence
        sensitivity, specificity = self.sensitivity.value, self.specificity.value
        values = _derive(np.array(sensitivity), np.array(specificity), share)
        spreads = _derive(
            _likely_shares(sensitivity, self.positive_size)[:, None],
            _likely_shares(specificity, self.negative_size),
            share,
        )
        estimates = {}
        for name, value in values.items():
            low, high = np.quantile(spreads[name], [0.025, 0.975])
            point = float(value)
            estimates[name] = (
                Estimate(point, min(low, point), max(high, point)) if np.isfinite(point) else Estimate(NAN)
            )
        return estimates


def _derive(sensitivity: Floats, specificity: Floats, prevalence: float) -> dict[str, Floats]:
    tp, fn = prevalence * sensitivity, prevalence * (1 - sensitivity)
    tn, fp = (1 - prevalence) * specificity, (1 - prevalence) * (1 - specificity)
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            "ppv": tp / (tp + fp),
            "npv": tn / (tn + fn),
            "lr_positive": sensitivity / (1 - specificity),
            "lr_negative": (1 - sensitivity) / specificity,
            "mcc": (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
        }


@dataclass(frozen=True)
class Performance:
    """`counts` has actual groups in rows. `sizes` are each group's independent cases, for the intervals."""

    counts: Floats
    sizes: Floats

    @property
    def cases(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def totals(self) -> Floats:
        return np.asarray(self.counts.sum(axis=1))

    @property
    def percents(self) -> Floats:
        return np.asarray(100 * self.counts / np.where(self.totals > 0, self.totals, np.nan)[:, None])

    @cached_property
    def accuracy(self) -> Estimate:
        return proportion(float(self.counts.trace()), self.cases, float(self.sizes.sum()))

    @cached_property
    def balanced_accuracy(self) -> Estimate:
        """The mean of the groups' hit rates, which is 1 / g for any rule that ignores the data."""
        if not self.totals.all():
            return Estimate(NAN)
        groups = len(self.counts)
        return proportion(float(self.percents.trace()), 100 * groups, groups**2 / float((1 / self.sizes).sum()))

    @property
    def beats_chance(self) -> bool:
        return self.balanced_accuracy.low > 1 / len(self.counts)

    @property
    def largest_share(self) -> float:
        return float(self.totals.max()) / self.cases

    @property
    def mcc(self) -> float:
        """Matthews' correlation, in Gorodkin's form for any number of groups."""
        n, called = self.cases, self.counts.sum(axis=0)
        spread = (n * n - called @ called) * (n * n - self.totals @ self.totals)
        return (
            float((n * self.counts.trace() - called @ self.totals) / np.sqrt(spread)) if spread > 1e-12 * n**4 else NAN
        )

    def against_rest(self, group: int) -> Diagnostic:
        rest = np.arange(len(self.counts)) != group
        return Diagnostic(
            float(self.counts[group, group]),
            float(self.counts[group, rest].sum()),
            float(self.counts[rest][:, rest].sum()),
            float(self.counts[rest, group].sum()),
            float(self.sizes[group]),
            float(self.sizes[rest].sum()),
        )


def paired_difference(only_first: float, only_second: float, size: float) -> Estimate:
    """The difference of two accuracies on the same cases, with Bonett and Price's interval.

    The arguments are the shares of cases that one rule got right and the other wrong.
    """
    first, second = ((share * size + 1) / (size + 2) for share in (only_first, only_second))
    margin = Z_95 * np.sqrt((first + second - (first - second) ** 2) / (size + 2))
    return Estimate(only_first - only_second, max(first - second - margin, -1.0), min(first - second + margin, 1.0))
