"""An analysis with every name in it turned into an index, so that a fit has nothing to look up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lda_report.arrays import Bools, Floats, Ints
from lda_report.data.dataset import Dataset
from lda_report.data.groups import Groups
from lda_report.data.inputs import Variable
from lda_report.data.names import Names, refuse
from lda_report.errors import Problem
from lda_report.preprocess.pipeline import PlannedStep, named_options
from lda_report.spec.types import Analysis, Functions, Spec, Step


@dataclass(frozen=True)
class Recipe:
    """`columns` indexes the dataset's variables; every other array follows `columns` or the groups."""

    settings: Analysis
    columns: Ints
    variables: list[Variable]
    steps: list[PlannedStep]
    levels: Ints
    given_priors: Floats | None
    costs: Floats

    def priors(self, counts: Floats) -> Floats:
        shares = counts if self.given_priors is None else self.given_priors
        return np.asarray(shares / shares.sum())

    @property
    def imputed(self) -> Bools:
        filled = [step.chosen for step in self.steps if step.name == "impute"]
        return np.asarray(np.any(filled, axis=0)) if filled else np.zeros(len(self.columns), dtype=bool)

    @property
    def function_caps(self) -> Functions:
        caps = self.settings.functions
        return Functions(max=caps) if isinstance(caps, int) else caps

    @property
    def classical(self) -> bool:
        """Whether this is SPSS's analysis, so that all of its tables and tests apply."""
        classifier = self.settings.classifier
        return classifier == "separate" or (classifier == "linear" and not self.settings.shrinkage)

    @property
    def uses_tolerance(self) -> bool:
        """Whether the rule inverts an unshrunk covariance matrix, and so cannot take collinear variables."""
        return self.classical or self.settings.classifier in ("quadratic", "cuckoo")

    @cached_property
    def preparation(self) -> str:
        """Equal for analyses that prepare the same cases in the same way, and so can share that work."""
        settings = self.settings
        tuned = any(step.name in ("winsorize", "drop_outliers") for step in self.steps)
        extra = (settings.tolerance, settings.priors) if tuned else ()
        return repr((self.columns.tolist(), settings.preprocess, extra))


def make_recipes(dataset: Dataset, spec: Spec) -> list[Recipe]:
    problems: list[Problem] = []
    known = list(dict.fromkeys(name for v in dataset.variables for name in (v.input.name, v.name)))
    names = Names(known, "predictor", problems)
    recipes = [
        _recipe(settings, columns, dataset, names, problems)
        for settings, columns in zip(spec.analyses, dataset.columns, strict=True)
    ]
    refuse(problems)
    return recipes


def _recipe(settings: Analysis, columns: Ints, dataset: Dataset, names: Names, problems: list[Problem]) -> Recipe:
    variables = [dataset.variables[column] for column in columns]
    places: dict[str, list[int]] = {}
    for place, variable in enumerate(variables):
        for name in {variable.name, variable.input.name}:
            places.setdefault(name, []).append(place)

    def by_variable(key: str, given: dict[str, float], default: float) -> Floats:
        values = np.full(len(variables), default)
        for pattern, value in given.items():
            values[[place for name in names.matching(key, pattern) for place in places.get(name, [])]] = value
        return values

    steps = []
    for step in settings.preprocess:
        assert isinstance(step, Step)
        name, options = named_options(step)
        chosen = by_variable("variables", dict.fromkeys(options.variables or [], 1.0), float(options.variables is None))
        steps.append(
            PlannedStep(name, options, chosen > 0, by_variable("lambdas", getattr(options, "lambdas", {}), np.nan))
        )
        problems += _short_shift(steps, variables, dataset, columns)
    # No other step can take a missing value.
    steps.sort(key=lambda step: step.name != "impute")
    levels = by_variable("levels", dict(settings.levels), 1.0).astype(int)
    costs = np.nan_to_num(_by_group("costs", settings.costs, dataset.groups, problems), nan=1.0)
    return Recipe(settings, columns, variables, steps, levels, _priors(settings, dataset.groups, problems), costs)


def _short_shift(steps: list[PlannedStep], variables: list[Variable], dataset: Dataset, columns: Ints) -> list[Problem]:
    """A stated shift that leaves a raw value negative cannot be what was meant."""
    shift = getattr(steps[-1].options, "shift", None)
    if shift is None or any(step.name != "impute" for step in steps[:-1]):
        return []
    for place in np.flatnonzero(steps[-1].chosen):
        least = np.fmin.reduce(dataset.cases.values[dataset.eligible, columns[place]], initial=np.inf)
        if least + shift < 0:
            message = (
                f"'{variables[place].name}' goes down to {least:g}, so {shift:g} is too small. Leave it out for a"
                " default."
            )
            return [Problem("shift", None, message)]
    return []


def _by_group(key: str, given: dict[str, float], groups: Groups, problems: list[Problem]) -> Floats:
    values = np.full(len(groups.codes), np.nan)
    for name, value in given.items():
        if (index := groups.find(key, name, problems)) is not None:
            values[index] = value
    return values


def _priors(settings: Analysis, groups: Groups, problems: list[Problem]) -> Floats | None:
    """None stands for the group sizes, which differ from fold to fold."""
    given = settings.priors
    if isinstance(given, str):
        return np.ones(len(groups.codes)) if given == "equal" else None
    priors = np.array(given) if isinstance(given, list) else _by_group("priors", given, groups, problems)
    if len(priors) != len(groups.codes) or np.isnan(priors).any():
        problems.append(Problem("priors", None, f"give one for each of the groups {', '.join(groups.codes)}."))
    return priors
