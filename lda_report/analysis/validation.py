"""Accuracy on new patients: each fold refits every step from the raw values and classifies every held-out case."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from tqdm import tqdm

from lda_report.analysis.validated import Validated
from lda_report.arrays import Bools, Floats, Ints, on_all_cores, take_columns, take_rows
from lda_report.data.dataset import Cases, Dataset
from lda_report.errors import InputError, Unavailable
from lda_report.model.fit import fit, prepare_cases
from lda_report.model.recipe import Recipe
from lda_report.preprocess.pipeline import Prepared
from lda_report.spec.types import Validation
from lda_report.stats.folds import assign_folds

# Patients, up to which these folds and repeats are the default. Beyond the last, one fifth is held out.
SCHEDULE = ((1000, 10, 10), (5000, 10, 3), (20_000, 10, 1), (50_000, 5, 1))
MOST_PIECES = 200
# Folds share the cores if a fit takes this many seconds, unless a copy of the data for each would be too large.
SLOW_FIT = 0.05
MOST_SHARED_CELLS = 10_000_000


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


def identical_rows_are_likely(cases: Cases) -> bool:
    """Whether the variables take so few values that different patients would often share all of them."""
    head = cases.values[:2000, :60]
    distinct = 1 + (np.diff(np.sort(head, axis=0), axis=0) > 0).sum(axis=0)
    return bool(np.log(distinct).sum() <= np.log(10 * cases.weight.sum()))


Fold = tuple[int, Bools]


@dataclass(frozen=True)
class _Answers:
    """One analysis's results in one fold. `variables` indexes the recipe's."""

    repeat: int
    rows: Ints
    predicted: Ints
    likelihoods: Floats
    variables: Ints = field(default_factory=lambda: np.arange(0))
    tuned: dict[str, float] = field(default_factory=dict)
    failure: str = ""


def validate(
    dataset: Dataset, recipes: list[Recipe], usable: list[Bools], options: Validation, progress: bool
) -> tuple[Design, list[Validated | Unavailable]]:
    cases, source = _units(dataset, np.any(usable, axis=0))
    design = _design(options, int(np.count_nonzero(np.bincount(cases.patient))))
    # Analyses that prepare their cases in the same way share that work.
    sharing: dict[str, tuple[Bools, list[Recipe]]] = {}
    for recipe, rows in zip(recipes, usable, strict=True):
        sharing.setdefault(recipe.preparation, (rows[source], []))[1].append(recipe)

    def run(fold: Fold) -> dict[str, _Answers]:
        return {
            name: answers
            for rows, alike in sharing.values()
            for name, answers in _run_fold(alike, cases, rows, fold, dataset.groups.positive)
        }

    slow = SLOW_FIT * len(recipes) if cases.values.size <= MOST_SHARED_CELLS else np.inf
    running = _run_all(run, _folds(cases, design), slow)
    done = list(
        tqdm(running, "Validating", design.fits, leave=False, unit="fold", delay=1, disable=not progress or None)
    )
    return design, [_gather([fold[each.settings.name] for fold in done], each, cases, design) for each in recipes]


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


def _folds(cases: Cases, design: Design) -> Iterator[Fold]:
    random = np.random.default_rng(design.seed)
    for repeat in range(design.repeats):
        fold = assign_folds(cases.group, cases.patient, design.folds, random)
        for number in range(1 if design.single else design.folds):
            yield repeat, fold == number


def _run_all(
    run: Callable[[Fold], dict[str, _Answers]], folds: Iterator[Fold], slow: float
) -> Iterator[dict[str, _Answers]]:
    """Quick folds are mostly Python, and threads would only slow them. The results are the same either way."""
    start = time.perf_counter()
    yield run(next(folds))
    yield from on_all_cores(run, folds) if time.perf_counter() - start > slow else map(run, folds)


def _run_fold(
    alike: list[Recipe], cases: Cases, usable: Bools, fold: Fold, positive: int | None
) -> Iterator[tuple[str, _Answers]]:
    repeat, held = fold
    training, rows = usable & ~held, np.flatnonzero(usable & held)
    counts, raw = cases.counts(training), take_rows(cases.values, rows)
    prepared: Prepared | None = None
    for recipe in alike:
        try:
            if counts.min() <= 0 or counts.sum() <= cases.groups:
                raise InputError("too few cases of a group were left to train on.")
            prepared = prepared or prepare_cases(cases, training, recipe)
            fitted = fit(prepared, recipe, positive)
        except InputError as error:
            # Leaving these cases out could flatter the rule, so they are classified by the priors alone.
            guess = _by_priors(recipe.priors(counts + 1e-9) * recipe.costs, rows)
            answers = _Answers(repeat, rows, guess, np.full(cases.groups, 1 / cases.groups), failure=str(error))
        else:
            result = fitted.classifier.classify(take_columns(raw, recipe.columns[fitted.variables]))
            likelihoods = result.probabilities / fitted.classifier.priors
            # Rounded, so that cases with the same evidence tie whatever their fold's priors were.
            likelihoods = (likelihoods / likelihoods.sum(axis=1, keepdims=True)).round(14)
            predicted = result.predicted
            if recipe.levels.any() and not len(fitted.variables):
                predicted = _by_priors(fitted.classifier.priors * recipe.costs, rows)
            answers = _Answers(repeat, rows, predicted, likelihoods, fitted.variables, fitted.fitted.tuned)
        yield recipe.settings.name, answers


def _by_priors(merit: Floats, rows: Ints) -> Ints:
    """Ties are drawn by lot. If the first group always won, its hit rate would flatter the final rule."""
    tied = np.flatnonzero(merit >= merit.max() * (1 - 1e-9))
    return np.random.default_rng(rows[:8]).choice(tied, len(rows))


def _gather(folds: list[_Answers], recipe: Recipe, cases: Cases, design: Design) -> Validated | Unavailable:
    failures = [each.failure for each in folds if each.failure]
    if len(failures) == design.fits:
        return Unavailable(f"no fold could be fitted: {failures[0].rstrip('.')}")
    predicted = np.full((design.repeats, len(cases)), -1, dtype=np.int8)
    likelihoods, selected = np.zeros((*predicted.shape, cases.groups)), np.zeros(len(recipe.columns))
    for each in folds:
        predicted[each.repeat, each.rows], likelihoods[each.repeat, each.rows] = each.predicted, each.likelihoods
        selected[each.variables] += 1
    tested = predicted[0] >= 0
    held = cases.columns(np.arange(0)).rows(tested)
    if not held.counts().all():
        return Unavailable("a group is too small to have a case in the held-out fifth; set validation: {folds: 5}")
    shares, tuned = selected / (design.fits - len(failures)), [each.tuned for each in folds if each.tuned]
    return Validated(tested, held, predicted[:, tested], likelihoods[:, tested], shares, tuned, failures)
