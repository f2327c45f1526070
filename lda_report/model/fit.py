"""Raw training cases to a classifier: preprocess, choose variables, fit the rule."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from lda_report.arrays import Bools, Floats, Ints, each_block
from lda_report.data.dataset import Cases
from lda_report.model.classifiers import Fitted, Training, fit_rule
from lda_report.model.recipe import Recipe
from lda_report.model.rules import CutRule, NormalRule, Rule
from lda_report.preprocess.pipeline import Prepared, Watcher, prepare
from lda_report.preprocess.transforms import Transform
from lda_report.stats.classify import decide, posteriors
from lda_report.stats.stepwise import Stepwise, select_stepwise
from lda_report.stats.sweep import enter_directly

SomeRule = TypeVar("SomeRule", bound=Rule, covariant=True)


@dataclass(frozen=True)
class Classified:
    """For a rule without probabilities, `probabilities` only ranks the cases."""

    predicted: Ints
    probabilities: Floats
    scores: Floats


@dataclass(frozen=True)
class Classifier(Generic[SomeRule]):
    """All that it takes to classify raw values of the rule's own variables.

    `substitutes` are the prepared values that stand in for missing ones, under mean substitution.
    """

    transforms: list[Transform]
    rule: SomeRule
    priors: Floats
    costs: Floats
    substitutes: Floats | None = None

    @property
    def has_probabilities(self) -> bool:
        return not isinstance(self.rule, CutRule)

    @property
    def savable(self) -> bool:
        """The kernel rule and the comparators are made of training cases, which a model file must not hold."""
        return isinstance(self.rule, NormalRule | CutRule)

    @property
    def functions(self) -> int:
        """The number of scores that it gives a case."""
        if isinstance(self.rule, NormalRule):
            return int(self.rule.axes.shape[1]) if self.rule.scored else 0
        return int(isinstance(self.rule, CutRule))

    def prepared(self, raw: Floats) -> Floats:
        values = np.array(raw, dtype=float, order="F")
        for transform in self.transforms:
            transform.apply(values)
        return self.substituted(values)

    def substituted(self, values: Floats) -> Floats:
        return values if self.substitutes is None else np.where(np.isnan(values), self.substitutes, values)

    def classify(self, raw: Floats, transformed: bool = False) -> Classified:
        """A case with a missing value that nothing fills gets the class -1, and NaN for the rest."""
        predicted = np.full(len(raw), -1)
        probabilities = np.full((len(raw), len(self.priors)), np.nan, order="F")
        scores = np.full((len(raw), self.functions), np.nan, order="F")

        def work(block: slice) -> None:
            values = raw[block] if transformed else self.prepared(raw[block])
            complete = ~np.isnan(values.sum(axis=1))
            rows = block if complete.all() else block.start + np.flatnonzero(complete)
            values = values if complete.all() else values[complete]
            if len(values):
                probabilities[rows] = posteriors(self.rule.evidence(values), self.priors)
                predicted[rows] = decide(probabilities[rows], self.costs)
                if self.functions and isinstance(self.rule, NormalRule | CutRule):
                    scores[rows] = self.rule.scores(values)

        each_block(work, len(raw), min(raw.shape[1], 100) + len(self.priors))
        return Classified(predicted, probabilities, scores)


@dataclass(frozen=True)
class Fit:
    """A classifier and how it came about. `variables` indexes the recipe's, in list order."""

    classifier: Classifier[Rule]
    prepared: Prepared
    variables: Ints
    stepwise: Stepwise | None
    fitted: Fitted


def prepare_cases(cases: Cases, rows: Bools, recipe: Recipe, watch: Watcher | None = None) -> Prepared:
    """`cases` holds all of the dataset's variables, and is left as it is."""
    own = cases.columns(recipe.columns)
    own = own.take(np.flatnonzero(rows)) if recipe.steps else own.rows(rows)
    return prepare(own, recipe.steps, recipe.priors, recipe.settings.tolerance, watch)


def fit(prepared: Prepared, recipe: Recipe, positive: int | None) -> Fit:
    settings, moments = recipe.settings, prepared.moments
    stepwise = None
    if settings.method == "stepwise":
        stepwise = select_stepwise(moments, settings, recipe.levels)
        variables = np.sort(stepwise.entered)
    elif recipe.uses_tolerance:
        variables = np.sort(enter_directly(moments, entry_order(recipe), settings.tolerance))
    else:
        variables = np.flatnonzero(moments.varies & (recipe.levels > 0))
    # Cuckoo search has a fixed cut, which priors do not move.
    priors = (
        recipe.priors(moments.counts)
        if settings.classifier != "cuckoo"
        else np.full(moments.groups, 1 / moments.groups)
    )
    fitted = fit_rule(Training(recipe, prepared.cases.columns(variables), moments, variables, priors, positive))
    transforms = [transform.take(variables) for transform in prepared.transforms]
    substitutes = moments.grand_mean[variables] if settings.mean_substitution else None
    return Fit(
        Classifier(transforms, fitted.rule, priors, recipe.costs, substitutes), prepared, variables, stepwise, fitted
    )


def entry_order(recipe: Recipe) -> Ints:
    """List order within each inclusion level, highest level first, without level 0."""
    order = np.argsort(-recipe.levels, kind="stable")
    return order[recipe.levels[order] > 0]
