"""The steps of `preprocess`, run in order on training cases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import msgspec
import numpy as np

from lda_report.arrays import Bools, Floats, Ints
from lda_report.data.dataset import Cases
from lda_report.errors import InputError
from lda_report.phrases import listing
from lda_report.preprocess import outliers
from lda_report.preprocess.transforms import Transform, fit_impute, fit_power, fit_standardize
from lda_report.preprocess.winsorize import Winsorizing, winsorize
from lda_report.spec.types import DropOutliers, PowerName, Step, StepName, StepOptions, Winsorize
from lda_report.stats.moments import Moments, moments_of


@dataclass(frozen=True)
class PlannedStep:
    """A step with its variables found. `lambdas` has the given ones, and NaN for the rest."""

    name: StepName
    options: StepOptions
    chosen: Bools
    lambdas: Floats


def named_options(step: Step) -> tuple[StepName, StepOptions]:
    given = ((name, options) for name, options in msgspec.structs.asdict(step).items() if options is not None)
    return cast(tuple[StepName, StepOptions], next(given))


@dataclass(frozen=True)
class Applied:
    """What a step did: its fitted transform or edit, and the cases of each group that it dropped."""

    step: PlannedStep
    fitted: Transform | Winsorizing | None
    dropped: Floats


@dataclass(frozen=True)
class Prepared:
    """Training cases after all the steps. `kept` indexes them among the cases that came in."""

    cases: Cases
    kept: Ints
    applied: list[Applied]

    @property
    def transforms(self) -> list[Transform]:
        return [step.fitted for step in self.applied if isinstance(step.fitted, Transform)]

    @cached_property
    def winsorizings(self) -> list[Winsorizing]:
        return [step.fitted for step in self.applied if isinstance(step.fitted, Winsorizing)]

    @property
    def edited(self) -> bool:
        """Whether values were changed with knowledge of the group, which inflates hit rates on them."""
        return any(record.chosen > 0 for record in self.winsorizings)

    @cached_property
    def moments(self) -> Moments:
        return moments_of(self.cases.values, self.cases.group, self.cases.weight, self.cases.groups)


Watcher = Callable[[Applied, Cases], None]


def prepare(
    cases: Cases,
    steps: Sequence[PlannedStep],
    priors: Callable[[Floats], Floats],
    tolerance: float,
    watch: Watcher | None = None,
) -> Prepared:
    """Changes the values of `cases` in place. `watch` sees each step and its cases before it does so."""
    kept, applied = np.arange(len(cases)), []
    for step in steps:
        options, following, dropped = step.options, cases, np.zeros(cases.groups)
        fitted: Transform | Winsorizing | None = None
        if isinstance(options, DropOutliers):
            outlier = _outliers(cases, step.chosen, options, tolerance)
            following, kept, dropped = cases.rows(~outlier), kept[~outlier], cases.counts(outlier)
            _refuse_emptied_groups(following.counts(), cases.counts())
        elif isinstance(options, Winsorize):
            following, fitted = winsorize(cases, step.chosen, options, priors(cases.counts()), tolerance)
        else:
            fitted = _fit_transform(step, cases)
        applied.append(Applied(step, fitted, dropped))
        if watch is not None:
            watch(applied[-1], cases)
        if isinstance(fitted, Transform):
            fitted.apply(cases.values)
        cases = following
    return Prepared(cases, kept, applied)


def _fit_transform(step: PlannedStep, cases: Cases) -> Transform:
    if step.name == "impute":
        return fit_impute(cases.values, cases.weight, step.chosen)
    if step.name == "standardize":
        return fit_standardize(cases.values, cases.weight, step.chosen)
    shift = getattr(step.options, "shift", None)
    return fit_power(cast(PowerName, step.name), cases.values, cases.weight, step.chosen, shift, step.lambdas)


def _outliers(cases: Cases, chosen: Bools, options: DropOutliers, tolerance: float) -> Bools:
    if options.mahalanobis is not None:
        return outliers.by_mahalanobis(cases, chosen, options.mahalanobis, tolerance)
    return outliers.by_z(cases, chosen, options.z or outliers.DEFAULT_Z)


def _refuse_emptied_groups(left: Floats, before: Floats) -> None:
    if (left < np.minimum(before, 2)).any():
        sizes = listing((f"{after:g} of {start:g}" for after, start in zip(left, before, strict=True)), 12)
        raise InputError(
            f"drop_outliers leaves a group with fewer than 2 cases (left, by group: {sizes}). Loosen or remove that"
            " step."
        )
