"""The sample in its original units, and the variables that tell its groups apart."""

from dataclasses import dataclass

import numpy as np

from lda_report.analysis.outcome import Outcome
from lda_report.arrays import Bools, Floats, Ints, each_block, take_rows, two_valued
from lda_report.data.dataset import Dataset
from lda_report.stats.describe import mean_and_sd, quantiles

CURVED = ("quadratic", "regularized", "kernel", "svm", "random_forest", "decision_tree", "knn")


@dataclass(frozen=True)
class Baseline:
    """By group and variable, over the values that are present. `quartiles` has a first axis of three."""

    counts: Floats
    means: Floats
    sds: Floats
    quartiles: Floats
    indicator: Bools


def describe_baseline(dataset: Dataset, rows: Bools) -> Baseline:
    cases = dataset.cases
    shape = (cases.groups, cases.values.shape[1])
    means, sds, quartiles = np.full(shape, np.nan), np.full(shape, np.nan), np.full((3, *shape), np.nan)
    members = [np.flatnonzero(rows & (cases.group == j)) for j in range(cases.groups)]

    def describe(columns: slice) -> None:
        for j, own in enumerate(members):
            values, weight = take_rows(cases.values[:, columns], own), cases.weight[own]
            quartiles[:, j, columns] = quantiles(values, weight, [0.25, 0.5, 0.75])
            means[j, columns], sds[j, columns] = mean_and_sd(values, weight)

    each_block(describe, shape[1], len(cases))
    for j, column in np.argwhere(np.isnan(means)):
        present = members[j][~np.isnan(cases.values[members[j], column])]
        if cases.weight[present].sum() > 1:
            mean, sd = mean_and_sd(cases.values[present, column, None], cases.weight[present])
            means[j, column], sds[j, column] = mean.item(), sd.item()
    indicator = two_valued(cases.values)
    binary = cases.values[:, indicator]
    indicator[indicator] = ((binary == 0) | (binary == 1) | np.isnan(binary)).all(axis=0)
    return Baseline(cases.counts(rows), means, sds, quartiles, indicator)


def count_missing(dataset: Dataset) -> Floats:
    """Missing values by group and variable, among the eligible rows."""
    cases = dataset.cases
    counts = np.zeros((cases.groups, cases.values.shape[1]))
    for column in np.flatnonzero(np.isnan(cases.values.sum(axis=0))):
        counts[:, column] = cases.counts(dataset.eligible & np.isnan(cases.values[:, column]))
    return counts


@dataclass(frozen=True)
class Driver:
    """A variable of the rule, taken on its own. `column` indexes the dataset's variables.

    `highest` and `lowest` are groups, or None where the means do not differ at p < .05. `widest` is the
    group that varies most, where the rule can use that and the SDs differ by half or more.
    """

    column: int
    separation: float
    highest: int | None
    lowest: int | None
    widest: int | None


def find_drivers(outcome: Outcome, baseline: Baseline) -> list[Driver]:
    """The rule's variables, ranked by how far each separates the groups alone.

    The measure is -ln Wilks' lambda. A rule that can use unequal spreads adds the log ratio of the pooled
    variance to the geometric mean of the groups' own, which makes it the likelihood ratio for that model.
    """
    preparation, variables = outcome.preparation, outcome.fit.variables
    moments = preparation.prepared.moments
    separation = -np.log(preparation.anova.wilks_lambda[variables])
    sd = np.maximum(preparation.group_sd[:, variables] / moments.pooled_sd[variables], 0.1)
    # A variable that is nearly always the same in some group has a tiny SD there, which says nothing about spread.
    spread_out = (baseline.quartiles[2] > baseline.quartiles[0]).all(axis=0) & ~baseline.indicator
    curved = spread_out[outcome.recipe.columns[variables]] & (outcome.recipe.settings.classifier in CURVED)
    separation += curved * np.maximum(-2 * (moments.counts - 1) @ np.log(sd) / moments.df, 0)
    drivers = []
    for place in np.argsort(-separation, kind="stable"):
        column = int(outcome.recipe.columns[variables[place]])
        order = _order_of_groups(baseline, column)
        differs = preparation.anova.p[variables[place]] < 0.05
        widest = (
            int(sd[:, place].argmax()) if curved[place] and sd[:, place].max() >= 1.5 * sd[:, place].min() else None
        )
        drivers.append(
            Driver(
                column,
                float(separation[place]),
                int(order[-1]) if differs else None,
                int(order[0]) if differs else None,
                widest,
            )
        )
    return drivers


def _order_of_groups(baseline: Baseline, column: int) -> Ints:
    """By the raw median, which is what the reader is shown, and by the mean where medians tie."""
    return np.lexsort((np.nan_to_num(baseline.means[:, column]), np.nan_to_num(baseline.quartiles[1, :, column])))
