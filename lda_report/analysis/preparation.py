"""Which rows an analysis uses, and what preprocessing did to them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lda_report.arrays import Bools, Floats, Ints, complete_rows, each_block, take_columns
from lda_report.data.dataset import Cases, Dataset
from lda_report.errors import InputError
from lda_report.model.fit import prepare_cases
from lda_report.model.recipe import Recipe
from lda_report.phrases import counted, listing
from lda_report.preprocess.pipeline import Applied, Prepared
from lda_report.preprocess.transforms import Transform, profile
from lda_report.stats.describe import skewness_and_kurtosis
from lda_report.stats.moments import Anova, anova, group_sscp, group_variances

POWERS = ("box_cox", "yeo_johnson", "log", "sqrt", "inverse")


@dataclass(frozen=True)
class Reshaping:
    """A power step's effect. Skewness and kurtosis have a row for before and one for after."""

    transform: Transform
    estimated: Bools
    lambda_interval: Floats
    skewness: Floats
    kurtosis: Floats


@dataclass(frozen=True)
class StepRecord:
    """`changed` is the number of cases of each group that the step dropped or filled in."""

    applied: Applied
    cases_in: Floats
    changed: Floats
    reshaping: Reshaping | None


@dataclass(frozen=True)
class Preparation:
    """`complete` and `usable` mark the dataset's rows: with the values needed, and also eligible."""

    recipe: Recipe
    complete: Bools
    usable: Bools
    prepared: Prepared
    steps: list[StepRecord]

    @cached_property
    def rows(self) -> Ints:
        """The dataset's rows that are fitted."""
        return np.flatnonzero(self.usable)[self.prepared.kept]

    @cached_property
    def outliers(self) -> Bools:
        dropped = self.usable.copy()
        dropped[self.rows] = False
        return dropped

    @cached_property
    def anova(self) -> Anova:
        return anova(self.prepared.moments)

    @cached_property
    def group_sd(self) -> Floats:
        cases, moments = self.prepared.cases, self.prepared.moments
        variances = group_variances(cases.values, cases.group, cases.weight, moments.counts, moments.means)
        return np.asarray(np.sqrt(variances * moments.varies))

    @cached_property
    def group_rows(self) -> Ints:
        return np.bincount(self.prepared.cases.group)

    @cached_property
    def decimals(self) -> Ints:
        """How many decimals each variable is recorded to, as far as three. A transformed one counts as two."""
        head = self.prepared.cases.values[:200]
        exact = [np.isclose(head, head.round(places), rtol=1e-13, atol=0).all(axis=0) for places in range(9)]
        return np.where(np.any(exact, axis=0), np.minimum(np.argmax(exact, axis=0), 3), 2)

    def group_sscp(self, variables: Ints) -> Floats:
        cases = self.prepared.cases.columns(variables)
        return group_sscp(cases.values, cases.group, cases.weight, self.prepared.moments.means[:, variables])

    def covariances(self) -> tuple[Floats, Floats, Floats]:
        """The pooled matrix, each group's, and the total one."""
        moments = self.prepared.moments
        groups = self.group_sscp(np.arange(len(self.recipe.variables))) / (moments.counts - 1)[:, None, None]
        total = moments.within() + (moments.deviations.T * moments.counts) @ moments.deviations
        return moments.within() / moments.df, groups, total / (moments.n - 1)


def complete_for(recipe: Recipe, dataset: Dataset) -> Bools:
    """Listwise deletion covers every analysis's variables, so that they share cases, unless this one imputes."""
    values = dataset.cases.values
    return complete_rows(take_columns(values, recipe.columns[~recipe.imputed]) if recipe.imputed.any() else values)


def count_patients(dataset: Dataset, rows: Bools) -> Floats:
    """For each group. Without an id, each case is a patient."""
    cases = dataset.cases
    if dataset.ids is None:
        return cases.counts(rows)
    return np.array(
        [len(np.unique(cases.patient[rows & (cases.group == j)])) for j in range(cases.groups)], dtype=float
    )


def refuse_small_groups(dataset: Dataset, usable: Bools) -> None:
    cases, labels = dataset.cases, dataset.groups.labels
    counts = cases.counts(usable)
    if len(counts) >= 2 and counts.min() >= 2:
        return
    lines = [f"{dataset.source}: the analysis needs at least two groups of at least 2 cases each."]
    sizes = listing((f"'{label}' has {count:g}" for label, count in zip(labels, counts, strict=True)), 12)
    lines.append(f"In the column '{dataset.groups.column}', {sizes or 'there is no group'}.")
    for j in np.flatnonzero(np.bincount(cases.group + 1, minlength=cases.groups + 1)[1:] == 1)[:3]:
        row = dataset.row_numbers[cases.group == j][0]
        lines.append(
            f"'{labels[j]}' occurs only in row {row}. Correct that row, or list the real groups under 'groups'."
        )
    incomplete = dataset.eligible & ~usable
    gaps = np.isnan(cases.values[incomplete]).sum(axis=0)
    worst = listing(f"'{dataset.variables[i].name}' {gaps[i]:,}" for i in np.argsort(-gaps, kind="stable") if gaps[i])
    causes = {
        "without a group": cases.group < 0,
        "not selected": (cases.group >= 0) & ~dataset.selected,
        "without a weight": (cases.group >= 0) & dataset.selected & (cases.weight == 0),
        f"with missing values ({worst}); 'exclude' or the step 'impute' would keep them": incomplete,
    }
    if removed := [f"{rows.sum():,} {cause}" for cause, rows in causes.items() if rows.any()]:
        lines.append(f"Removed from its {counted(len(cases), 'row')}: {'; '.join(removed)}.")
    raise InputError("\n".join(lines))


def make_preparation(recipe: Recipe, dataset: Dataset) -> Preparation:
    complete = complete_for(recipe, dataset)
    usable = complete & dataset.eligible
    steps: list[StepRecord] = []

    def watch(applied: Applied, cases: Cases) -> None:
        changed, reshaping = applied.dropped, None
        if applied.step.name == "impute":
            changed = cases.counts(~complete_rows(cases.values))
        elif isinstance(applied.fitted, Transform) and applied.step.name in POWERS:
            reshaping = _reshaping(applied.fitted, np.isnan(applied.step.lambdas), cases)
        steps.append(StepRecord(applied, cases.counts(), changed, reshaping))

    return Preparation(recipe, complete, usable, prepare_cases(dataset.cases, usable, recipe, watch), steps)


def _reshaping(transform: Transform, unknown: Bools, cases: Cases) -> Reshaping:
    estimated = unknown & transform.active & (transform.kind in ("box_cox", "yeo_johnson"))
    interval, skewness, kurtosis = np.full((3, 2, len(unknown)), np.nan)

    def measure(block: slice) -> None:
        columns = np.arange(len(unknown))[block]
        values = cases.values[:, block].copy(order="F")
        skewness[0, block], kurtosis[0, block] = skewness_and_kurtosis(values, cases.weight)
        transform.take(columns).apply(values)
        skewness[1, block], kurtosis[1, block] = skewness_and_kurtosis(values, cases.weight)
        if len(own := columns[estimated[block]]):
            interval[:, own] = profile(transform, cases.values, cases.weight, own).interval(transform.power[own])

    each_block(measure, len(unknown), len(cases))
    return Reshaping(transform, estimated, interval, skewness, kurtosis)
