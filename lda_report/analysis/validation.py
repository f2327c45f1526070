"""Accuracy on new patients: each fold refits every step from the raw values and classifies every held-out case."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from tqdm import tqdm

from lda_report.arrays import Bools, Floats, Ints, take_columns, take_rows
from lda_report.data.dataset import Cases, Dataset
from lda_report.errors import InputError, Unavailable
from lda_report.model.fit import Classifier, Fit, fit, prepare_cases
from lda_report.model.recipe import Recipe
from lda_report.model.rules import Rule
from lda_report.spec.types import Validation
from lda_report.stats.classify import confusion, decide
from lda_report.stats.curves import Roc, area_interval, roc
from lda_report.stats.folds import assign_folds, effective_size
from lda_report.stats.measures import Estimate, Performance, paired_difference

# Patients, up to which these folds and repeats are the default. Beyond the last, one fifth is held out.
SCHEDULE = ((1000, 10, 10), (5000, 10, 3), (20_000, 10, 1), (50_000, 5, 1))
MOST_PIECES = 200


@dataclass(frozen=True)
class Design:
    """With `single`, only the first fold is held out."""

    folds: int
    repeats: int
    single: bool
    seed: int
    patients: int

    @property
    def fits(self) -> int:
        return 1 if self.single else self.folds * self.repeats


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


def identical_rows_are_likely(cases: Cases) -> bool:
    """Whether the variables take so few values that different patients would often share all of them."""
    head = cases.values[:2000, :60]
    distinct = 1 + (np.diff(np.sort(head, axis=0), axis=0) > 0).sum(axis=0)
    return bool(np.log(distinct).sum() <= np.log(10 * cases.weight.sum()))


@dataclass
class _Tally:
    """One analysis's results as the folds come in."""

    recipe: Recipe
    usable: Bools
    predicted: Ints
    likelihoods: Floats
    selected: Floats
    tuned: list[dict[str, float]] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def validate(
    dataset: Dataset, recipes: list[Recipe], usable: list[Bools], options: Validation, progress: bool
) -> tuple[Design, list[Validated | Unavailable]]:
    cases, source = _units(dataset, np.any(usable, axis=0))
    design = _design(options, int(np.count_nonzero(np.bincount(cases.patient))))
    shape = (design.repeats, len(cases))
    tallies = [
        _Tally(
            recipe,
            rows[source],
            np.full(shape, -1, dtype=np.int8),
            np.zeros((*shape, cases.groups)),
            np.zeros(len(recipe.columns)),
        )
        for recipe, rows in zip(recipes, usable, strict=True)
    ]
    by_preparation = sorted(tallies, key=lambda tally: tally.recipe.preparation)
    bar = tqdm(
        _folds(cases, design),
        "Validating",
        design.fits,
        leave=False,
        unit="fold",
        delay=1,
        disable=None if progress else True,
    )
    for repeat, held in bar:
        for _, sharing in itertools.groupby(by_preparation, key=lambda tally: tally.recipe.preparation):
            _run_fold(list(sharing), cases, held, repeat, dataset.groups.positive)
    return design, [_finish(tally, cases, design) for tally in tallies]


def _units(dataset: Dataset, pool: Bools) -> tuple[Cases, Ints]:
    """The cases to deal into folds, and the dataset's row behind each.

    A weighted row stays whole, or copies of a test case would train the rule. Only a table of tallies,
    whose rows do stand for different patients, is split.
    """
    cases, source = dataset.cases.rows(pool), np.flatnonzero(pool)
    if dataset.ids is None and cases.weight.max() > 1 and identical_rows_are_likely(cases):
        pieces = np.clip(np.ceil(cases.weight), 1, max(2, min(MOST_PIECES, 100_000 // len(cases)))).astype(int)
        repeated = np.repeat(np.arange(len(cases)), pieces)
        cases = replace(
            cases.take(repeated), weight=(cases.weight / pieces)[repeated], patient=np.arange(len(repeated))
        )
        source = source[repeated]
    return cases, source


def _design(options: Validation, patients: int) -> Design:
    folds, repeats = next(((folds, repeats) for most, folds, repeats in SCHEDULE if patients <= most), (5, 1))
    single = patients > SCHEDULE[-1][0] and options.folds is None and options.repeats is None
    return Design(min(options.folds or folds, patients), options.repeats or repeats, single, options.seed, patients)


def _folds(cases: Cases, design: Design) -> Iterator[tuple[int, Bools]]:
    random = np.random.default_rng(design.seed)
    for repeat in range(design.repeats):
        fold = assign_folds(cases.group, cases.patient, design.folds, random)
        for number in range(1 if design.single else design.folds):
            yield repeat, fold == number


def _run_fold(sharing: list[_Tally], cases: Cases, held: Bools, repeat: int, positive: int | None) -> None:
    first = sharing[0]
    training, rows = first.usable & ~held, np.flatnonzero(first.usable & held)
    counts, raw = cases.counts(training), take_rows(cases.values, rows)
    prepared = None
    for tally in sharing:
        try:
            if counts.min() <= 0 or counts.sum() <= cases.groups:
                raise InputError("too few cases of a group were left to train on.")
            prepared = prepared or prepare_cases(cases, training, first.recipe)
            fitted = fit(prepared, tally.recipe, positive)
        except InputError as error:
            # Leaving these cases out could flatter the rule, so they are classified by the priors alone.
            tally.failures.append(str(error))
            tally.likelihoods[repeat, rows] = 1 / cases.groups
            tally.predicted[repeat, rows] = decide(tally.recipe.priors(counts + 1e-9)[None], tally.recipe.costs)
        else:
            _record(tally, fitted, raw, rows, repeat)


def _record(tally: _Tally, fitted: Fit, raw: Floats, rows: Ints, repeat: int) -> None:
    classifier: Classifier[Rule] = fitted.classifier
    result = classifier.classify(take_columns(raw, tally.recipe.columns[fitted.variables]))
    likelihoods = result.probabilities / classifier.priors
    tally.predicted[repeat, rows] = result.predicted
    # Rounded, so that cases with the same evidence tie whatever their fold's priors were.
    tally.likelihoods[repeat, rows] = (likelihoods / likelihoods.sum(axis=1, keepdims=True)).round(14)
    tally.selected[fitted.variables] += 1
    tally.tuned.append(fitted.fitted.tuned)


def _finish(tally: _Tally, cases: Cases, design: Design) -> Validated | Unavailable:
    if len(tally.failures) == design.fits:
        return Unavailable(f"no fold could be fitted: {tally.failures[0].rstrip('.')}")
    tested = tally.predicted[0] >= 0
    held = cases.columns(np.arange(0)).rows(tested)
    if not held.counts().all():
        return Unavailable("a group is too small to have a case in the held-out fifth; set validation: {folds: 5}")
    selected = tally.selected / (design.fits - len(tally.failures))
    return Validated(
        tested, held, tally.predicted[:, tested], tally.likelihoods[:, tested], selected, tally.tuned, tally.failures
    )
