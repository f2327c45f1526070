"""A linear rule in the form in which a reader can apply it, with one made-up case worked through."""

from dataclasses import dataclass, replace

import numpy as np

from lda_report.analysis.baseline import Baseline
from lda_report.analysis.outcome import Outcome
from lda_report.arrays import Floats
from lda_report.errors import Unavailable
from lda_report.model.rules import CutRule, NormalRule
from lda_report.preprocess.transforms import Transform


@dataclass(frozen=True)
class Equation:
    """Scores are transformed values @ weights + constants. A final standardizing is folded into those.

    Two groups have one score, and above `cut` is the group `high`. More have a score each, and the highest wins.
    """

    transforms: list[Transform]
    weights: Floats
    constants: Floats
    cut: float | None
    high: int


@dataclass(frozen=True)
class WorkedCase:
    group: int
    raw: Floats
    transformed: Floats
    products: Floats
    scores: Floats
    predicted: int


def equation_of(outcome: Outcome) -> Equation | Unavailable:
    classifier = outcome.fit.classifier
    rule, odds = classifier.rule, np.log(classifier.priors * classifier.costs)
    cut, high = None, 0
    if not len(outcome.fit.variables):
        return Unavailable("no variable is in the analysis")
    if isinstance(rule, CutRule):
        weights, constants, cut, high = rule.weights[:, None], np.array([rule.constant]), rule.cut, rule.high
    elif not isinstance(rule, NormalRule) or rule.whiteners is not None:
        return Unavailable("it is not linear")
    elif np.ptp(rule.centres, axis=0).max() < 1e-6:
        return Unavailable("nothing separates the groups")
    elif len(odds) == 2:
        first, second = rule.centres[:, 0]
        weights, constants = rule.axes, np.zeros(1)
        cut, high = float((first + second) / 2 + (odds[0] - odds[1]) / (second - first)), int(second > first)
    else:
        weights, constants = rule.axes @ rule.centres.T, odds - (rule.centres**2).sum(axis=1) / 2
    constants = constants - rule.origin @ weights
    transforms = list(classifier.transforms)
    while transforms and transforms[-1].kind == "standardize":
        last = transforms.pop()
        weights = weights / np.where(last.active, last.scale, 1)[:, None]
        constants = constants + (last.shift * last.active) @ weights
    return Equation(transforms, weights, constants, cut, high)


def work_a_case(outcome: Outcome, equation: Equation, baseline: Baseline) -> WorkedCase:
    """A patient with the median values of the positive group, or of the last."""
    groups = outcome.dataset.groups
    group = len(groups.codes) - 1 if groups.positive is None else groups.positive
    columns = outcome.recipe.columns[outcome.fit.variables]
    medians = baseline.quartiles[1][:, columns]
    raw = np.where(np.isnan(medians[group]), np.fmax.reduce(medians, axis=0), medians[group])
    raw = np.where(baseline.indicator[columns], np.floor(raw), raw)
    # As printed, so that the reader starts from the same numbers.
    raw = np.array([float(f"{value:.10g}") for value in raw])
    classifier = outcome.fit.classifier
    transformed = replace(classifier, transforms=equation.transforms).prepared(raw[None])[0]
    products = transformed[:, None] * equation.weights
    predicted = int(classifier.classify(raw[None]).predicted[0])
    return WorkedCase(group, raw, transformed, products, products.sum(axis=0) + equation.constants, predicted)
