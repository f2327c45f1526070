"""How much a report shows, and the phrases that its sections share."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from lda_report.analysis.outcome import Outcome
from lda_report.analysis.study import Study
from lda_report.analysis.validation import Design
from lda_report.arrays import Floats, Ints
from lda_report.document.blocks import Block
from lda_report.document.table import Table
from lda_report.phrases import counted, percent
from lda_report.stats.measures import Estimate

# With more variables than the first, a standard report lists the second number of them.
LISTED_IN_FULL = 60
LISTED_OF_MANY = 30
# And fewer, where each takes a row for every group.
MOST_ROWS = 150
LARGEST_MATRIX = 150

RULE_NAMES = {
    "linear": "linear discriminant analysis",
    "separate": "linear discriminant analysis, classifying by each group's own covariance of the functions",
    "quadratic": "quadratic discriminant analysis",
    "regularized": "Friedman's regularized discriminant analysis",
    "kernel": "kernel discriminant analysis with a Gaussian kernel",
    "cuckoo": "a linear score fitted by cuckoo search",
    "logistic": "logistic regression",
    "svm": "a support vector machine",
    "random_forest": "a random forest",
    "decision_tree": "a decision tree",
    "knn": "k nearest neighbours",
}


@dataclass(frozen=True)
class Scope:
    """One analysis of a study, at the standard detail or in full."""

    study: Study
    outcome: Outcome
    full: bool

    @property
    def groups(self) -> list[str]:
        return self.study.dataset.groups.labels

    @property
    def spoken(self) -> list[str]:
        return self.study.dataset.groups.spoken

    def owning(self, blocks: Iterable[Block]) -> list[Block]:
        """The blocks, with each table marked as this analysis's."""
        return [replace(block, analysis=self.outcome.name) if isinstance(block, Table) else block for block in blocks]

    def labels(self, variables: Ints) -> list[str]:
        return [self.outcome.recipe.variables[index].label for index in variables]

    def listed(
        self, variables: Ints | None = None, merit: Floats | None = None, rows_each: int = 1
    ) -> tuple[Ints, str]:
        """Which of the variables (by default all) get a row, as places among them, and a note if not all do.

        `merit` has a value for each, and is by default its univariate F.
        """
        count = len(self.outcome.recipe.variables) if variables is None else len(variables)
        most = min(count if count <= LISTED_IN_FULL else LISTED_OF_MANY, max(MOST_ROWS // rows_each, 5))
        if self.full or most >= count:
            return np.arange(count), ""
        if merit is None:
            merit = self.outcome.preparation.anova.f[slice(None) if variables is None else variables]
        best = np.sort(np.argsort(-np.nan_to_num(merit), kind="stable")[:most])
        return best, f"The leading {most} of {count:,} variables. 'detail: full' lists them all."


def rule_name(outcome: Outcome) -> str:
    settings = outcome.recipe.settings
    return RULE_NAMES[settings.classifier] + " with shrinkage" * (
        settings.classifier == "linear" and bool(settings.shrinkage)
    )


def span(estimate: Estimate, decimals: int = 1) -> str:
    return f"{percent(estimate.low, decimals)} to {percent(estimate.high, decimals)}"


def hundredfold(estimate: Estimate) -> list[float]:
    return [100 * estimate.value, 100 * estimate.low, 100 * estimate.high]


def design_phrase(design: Design) -> str:
    if design.single:
        return "one held-out fifth of the cases, stratified by group"
    repeats = f", repeated {counted(design.repeats, 'time')}" if design.repeats > 1 else ""
    return f"stratified {design.folds}-fold cross-validation{repeats}"
