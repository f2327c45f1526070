"""What validation found: each held-out case's class and evidence, and the measures that follow."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lda_report.arrays import Bools, Floats, Ints
from lda_report.data.dataset import Cases
from lda_report.stats.classify import confusion
from lda_report.stats.curves import Roc, area_interval, roc
from lda_report.stats.folds import effective_size
from lda_report.stats.measures import Estimate, Performance, paired_difference


@dataclass(frozen=True)
class Validated:
    """Held-out results, with a first axis for the repeats. `likelihoods` are probabilities at equal priors."""

    tested: Bools
    cases: Cases
    predicted: Ints
    likelihoods: Floats
    selected: Floats
    tuned: list[dict[str, float]]
    failures: list[str]

    @cached_property
    def performance(self) -> Performance:
        cases = self.cases
        counts = np.mean([confusion(cases.group, each, cases.weight, cases.groups) for each in self.predicted], axis=0)
        return Performance(counts, group_sizes(cases) / design_effect(counts))

    @cached_property
    def rocs(self) -> list[Roc]:
        """Of each group against the rest, over all repeats together."""
        group, weight = (np.tile(each, len(self.predicted)) for each in (self.cases.group, self.cases.weight))
        return [roc(self.likelihoods[:, :, j].ravel(), group == j, weight) for j in range(self.cases.groups)]

    def area(self, group: int) -> Estimate:
        sides = self.performance.against_rest(group)
        return area_interval(self.rocs[group].area, sides.positive_size, sides.negative_size)

    def difference_from(self, other: "Validated") -> Estimate:
        """This accuracy less the other's, on the cases that both classified."""
        mine, theirs = other.tested[self.tested], self.tested[other.tested]
        cases = self.cases.rows(mine)
        if not len(cases):
            return Estimate(np.nan)
        right, also = self.predicted[:, mine] == cases.group, other.predicted[:, theirs] == cases.group
        shares = (np.average((a & ~b).mean(axis=0), weights=cases.weight) for a, b in ((right, also), (also, right)))
        effect = max(design_effect(each.performance.counts) for each in (self, other))
        return paired_difference(next(shares), next(shares), effective_size(cases.patient, cases.weight) / effect)


def group_sizes(cases: Cases) -> Floats:
    return np.array(
        [effective_size(cases.patient[cases.group == j], cases.weight[cases.group == j]) for j in range(cases.groups)]
    )


def design_effect(counts: Floats) -> float:
    """How much more a cross-validated rate varies than a binomial one, because the folds share training cases.

    That is about twice for a rule at chance, and no more for a perfect one; it is interpolated between them.
    """
    totals = counts.sum(axis=1)
    error = 1 - float(np.mean(counts.diagonal()[totals > 0] / totals[totals > 0]))
    return 1 + min(1.0, error / (1 - 1 / len(counts)))
