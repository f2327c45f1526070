"""One analysis, fitted to all of its cases, with the tests and classifications that follow."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lda_report.analysis.preparation import Preparation
from lda_report.analysis.validated import Validated, group_sizes
from lda_report.arrays import Bools, Floats, Ints, take_columns, take_rows
from lda_report.data.dataset import Dataset
from lda_report.data.inputs import Variable
from lda_report.errors import Unavailable
from lda_report.model.fit import Classified, Fit, entry_order
from lda_report.model.recipe import Recipe
from lda_report.model.rules import NormalRule
from lda_report.stats.box_m import BoxM, box_m
from lda_report.stats.canonical import Canonical, fisher_coefficients
from lda_report.stats.classify import confusion, decide, leave_one_out_distances, posteriors
from lda_report.stats.measures import Performance
from lda_report.stats.moments import group_sscp
from lda_report.stats.sweep import enter_directly, swept


@dataclass(frozen=True)
class Refused:
    """Variables that failed the tolerance test, with their figures against the final model.

    `blamed` are the entered variables whose own tolerance made entry fail for a variable that had enough.
    """

    variables: Ints
    variance: Floats
    tolerance: Floats
    minimum_tolerance: Floats
    blamed: Ints


@dataclass(frozen=True)
class Outcome:
    dataset: Dataset
    recipe: Recipe
    preparation: Preparation
    fit: Fit
    validated: Validated | Unavailable

    @property
    def name(self) -> str:
        return self.recipe.settings.name

    @property
    def variables(self) -> list[Variable]:
        return [self.recipe.variables[index] for index in self.fit.variables]

    @property
    def canonical(self) -> Canonical | None:
        return self.fit.fitted.canonical

    @property
    def performance(self) -> Performance | None:
        """The validated figures, which are the only ones that any sentence may claim."""
        return self.validated.performance if isinstance(self.validated, Validated) else None

    @cached_property
    def raw(self) -> Floats:
        return take_columns(self.dataset.cases.values, self.recipe.columns[self.fit.variables])

    @cached_property
    def classified(self) -> Classified:
        """Every row of the dataset. The fitted ones are classified as they were fitted, edits included."""
        classifier, rows = self.fit.classifier, self.preparation.rows
        fitted = classifier.classify(self.fit.prepared.cases.columns(self.fit.variables).values, transformed=True)
        if len(rows) == len(self.dataset.cases):
            return fitted
        others = np.setdiff1d(np.arange(len(self.dataset.cases)), rows, assume_unique=True)
        rest = classifier.classify(take_rows(self.raw, others))
        order = np.argsort(np.concatenate([rows, others]), kind="stable")
        return Classified(
            *(np.concatenate(parts)[order] for parts in zip(vars(fitted).values(), vars(rest).values(), strict=True))
        )

    @cached_property
    def shown(self) -> Bools:
        """The rows that SPSS's classification tables count."""
        return np.asarray(
            (self.classified.predicted >= 0) & (self.dataset.cases.weight > 0) & ~self.preparation.outliers
        )

    @cached_property
    def leave_one_out_distances(self) -> Floats | None:
        """For the fitted rows. Only the pooled linear rule has the closed form."""
        moments = self.fit.prepared.moments
        if (
            not self.recipe.classical
            or self.recipe.settings.classifier != "linear"
            or self.canonical is None
            or moments.df <= 1
        ):
            return None
        cases = self.fit.prepared.cases.columns(self.fit.variables)
        return leave_one_out_distances(moments, self.fit.variables, cases.values, cases.group, cases.weight)

    @cached_property
    def original(self) -> Performance:
        return self._performance(self.classified.predicted, self.dataset.selected)

    @cached_property
    def leave_one_out(self) -> Performance | None:
        """A case outside the fit, such as one that lacks an unused variable, is already left out."""
        if self.leave_one_out_distances is None:
            return None
        classifier, predicted = self.fit.classifier, self.classified.predicted.copy()
        predicted[self.preparation.rows] = decide(
            posteriors(-self.leave_one_out_distances / 2, classifier.priors), classifier.costs
        )
        return self._performance(predicted, self.dataset.selected)

    @cached_property
    def hold_out(self) -> Performance | None:
        """The unselected cases, if any have a group."""
        if self.dataset.selected.all():
            return None
        performance = self._performance(self.classified.predicted, ~self.dataset.selected)
        return performance if performance.cases else None

    def territories(self, across: Floats, up: Floats) -> Floats:
        """For each group, over a grid of the first two functions with the others at 0, its lead over the best rival.

        A point belongs to the group whose lead is positive.
        """
        classifier = self.fit.classifier
        assert isinstance(classifier.rule, NormalRule)
        scores = np.zeros((across.size, classifier.functions))
        scores[:, 0], scores[:, 1] = across.ravel(), up.ravel()
        merit = classifier.rule.evidence_at(scores) + np.log(classifier.priors * classifier.costs)
        second, best = np.sort(merit, axis=1)[:, -2:].T
        leads = np.where(best == merit.T, best - second, merit.T - best)
        return np.reshape(leads, (-1, *across.shape))

    def ungrouped(self, selected: bool) -> Floats:
        """How many cases without a group went to each."""
        cases = self.dataset.cases
        rows = self.shown & (cases.group < 0) & (self.dataset.selected == selected)
        return np.bincount(self.classified.predicted[rows], cases.weight[rows], cases.groups)

    def _performance(self, predicted: Ints, among: Bools) -> Performance:
        rows = self.shown & among & (self.dataset.cases.group >= 0)
        cases = self.dataset.cases.columns(np.arange(0)).rows(rows)
        return Performance(confusion(cases.group, predicted[rows], cases.weight, cases.groups), group_sizes(cases))

    @cached_property
    def independent(self) -> Ints:
        """The rule's variables, less any that fail tolerance: those on which multivariate tests can run."""
        if self.recipe.classical:
            return self.fit.variables
        return enter_directly(self.fit.prepared.moments, self.fit.variables, self.recipe.settings.tolerance)

    @cached_property
    def box_m(self) -> BoxM | Unavailable:
        if not len(self.independent):
            return Unavailable("no variable is in the analysis")
        return box_m(self.fit.prepared.moments.counts, self.preparation.group_sscp(self.independent))

    @cached_property
    def function_sscp(self) -> Floats:
        """Each group's cross-products of the canonical scores, for classification by separate covariances."""
        rule, cases = self.fit.classifier.rule, self.fit.prepared.cases.columns(self.fit.variables)
        assert isinstance(rule, NormalRule)
        return group_sscp(rule.scores(cases.values), cases.group, cases.weight, rule.centres)

    @property
    def function_covariances(self) -> Floats:
        return np.asarray(self.function_sscp / (self.fit.prepared.moments.counts - 1)[:, None, None])

    @property
    def function_box_m(self) -> BoxM:
        return box_m(self.fit.prepared.moments.counts, self.function_sscp)

    @property
    def fisher(self) -> tuple[Floats, Floats]:
        return fisher_coefficients(self.fit.prepared.moments, self.fit.variables, self.fit.classifier.priors)

    @cached_property
    def refused(self) -> Refused | None:
        """For direct entry under the tolerance rule."""
        moments, limit = self.fit.prepared.moments, self.recipe.settings.tolerance
        failed = np.setdiff1d(entry_order(self.recipe), self.fit.variables)
        if self.fit.stepwise is not None or not self.recipe.uses_tolerance or not len(failed):
            return None
        sweep = swept(moments, self.fit.variables)
        tolerance = np.maximum(sweep.tolerance[failed], 0)
        unlucky = failed[tolerance >= limit]
        inflation = sweep.inverse.diagonal()[:, None] + sweep.slopes[:, unlucky] ** 2 / sweep.tolerance[unlucky]
        blamed = self.fit.variables[(inflation * limit > 1).any(axis=1)]
        variance = (moments.sums_of_squares * moments.varies / moments.df)[failed]
        return Refused(failed, variance, tolerance, sweep.minimum_tolerance(failed), blamed)
