"""A dataset and its spec to everything that a report can say about them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lda_report.analysis import cautions
from lda_report.analysis.assumptions import Assumption, judge
from lda_report.analysis.baseline import Baseline, Driver, count_missing, describe_baseline, find_drivers
from lda_report.analysis.clinical import Clinical
from lda_report.analysis.diagnostics import Diagnostics, diagnose
from lda_report.analysis.outcome import Outcome
from lda_report.analysis.preparation import (
    Preparation,
    complete_for,
    count_patients,
    make_preparation,
    refuse_small_groups,
)
from lda_report.analysis.screening import screen
from lda_report.analysis.validated import Validated
from lda_report.analysis.validation import Design, validate
from lda_report.arrays import Floats
from lda_report.data.dataset import Dataset
from lda_report.errors import Finding, InputError, Unavailable
from lda_report.model.envelope import fit_envelope
from lda_report.model.fit import fit
from lda_report.model.recipe import make_recipes
from lda_report.model.rules import Rule
from lda_report.model.scoring import Model
from lda_report.spec.types import Spec, Validation

DISQUALIFYING = (
    "no-separation",
    "no-variables",
    "no-better-than-chance",
    "leakage",
    "too-many-variables",
    "not-validated",
)


@dataclass(frozen=True)
class Study:
    """`design` is None without validation. `failures` tell of later analyses that could not be fitted."""

    spec: Spec
    dataset: Dataset
    design: Design | None
    outcomes: list[Outcome]
    failures: list[Finding]

    @property
    def lead(self) -> Outcome:
        """The analysis that is summarised and saved."""
        return self.outcomes[0]

    def first_with_preparation(self, outcome: Outcome) -> Outcome:
        return next(other for other in self.outcomes if other.preparation is outcome.preparation)

    @property
    def patients(self) -> int:
        """How many different patients the lead analysis's rows come from."""
        return int(np.count_nonzero(np.bincount(self.dataset.cases.patient[self.lead.preparation.usable])))

    @property
    def patients_by_group(self) -> Floats:
        return count_patients(self.dataset, self.lead.preparation.usable)

    @cached_property
    def baseline(self) -> Baseline:
        return describe_baseline(self.dataset, self.lead.preparation.usable)

    @cached_property
    def missing(self) -> Floats:
        return count_missing(self.dataset)

    @cached_property
    def drivers(self) -> list[Driver]:
        return find_drivers(self.lead, self.baseline)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return diagnose(self.lead)

    @cached_property
    def assumptions(self) -> list[Assumption]:
        return judge(self.lead, self.diagnostics)

    @cached_property
    def clinical(self) -> Clinical | None:
        if not isinstance(self.lead.validated, Validated):
            return None
        return Clinical(self.lead.validated, self.dataset.groups.positive, self.spec.prevalence)

    @cached_property
    def findings(self) -> list[Finding]:
        found = [
            *self.dataset.findings,
            *self.failures,
            *screen(self.dataset, self.lead.preparation.usable, self.missing),
        ]
        found += cautions.of_assumptions(self.assumptions, self.lead)
        for outcome in self.outcomes:
            own = self.first_with_preparation(outcome) is outcome
            found += cautions.findings_of(outcome, self.design, outcome is self.lead, len(self.outcomes) > 1, own)
        return cautions.ranked(found)

    @cached_property
    def disqualification(self) -> Finding | None:
        """The finding, if there is one, that must be read before any use of the lead rule."""
        return next((finding for finding in self.findings if finding.code in DISQUALIFYING and finding.plain), None)

    @cached_property
    def model(self) -> Model[Rule]:
        lead, spec = self.lead, self.spec
        return Model(
            title=spec.title,
            analysis=lead.name,
            caution=self.disqualification.plain if self.disqualification else "",
            groups=self.dataset.groups,
            inputs=list({variable.input.name: variable.input for variable in lead.variables}.values()),
            variables=[variable.name for variable in lead.variables],
            below_limit=spec.below_limit,
            read=spec.read,
            classifier=lead.fit.classifier,
            envelope=fit_envelope(lead.fit, lead.raw, np.flatnonzero(lead.preparation.usable)),
        )


def run_study(dataset: Dataset, spec: Spec, progress: bool = False) -> Study:
    recipes = make_recipes(dataset, spec)
    usable = [complete_for(recipe, dataset) & dataset.eligible for recipe in recipes]
    refuse_small_groups(dataset, usable[0])
    preparations: dict[str, Preparation] = {}
    fits, failures = [], []
    for recipe, rows in zip(recipes, usable, strict=True):
        try:
            if recipe.preparation not in preparations:
                refuse_small_groups(dataset, rows)
                preparations[recipe.preparation] = make_preparation(recipe, dataset)
            fits.append((recipe, rows, fit(preparations[recipe.preparation].prepared, recipe, dataset.groups.positive)))
        except InputError as error:
            message = f"The analysis '{recipe.settings.name}' cannot be fitted: {' '.join(str(error).split())}"
            if not fits:
                raise InputError(message) from None
            failures.append(Finding("analysis-failed", "warning", message))
    design = None
    validated: list[Validated | Unavailable] = [Unavailable("validation is turned off")] * len(fits)
    if spec.validation:
        options = Validation() if spec.validation is True else spec.validation
        # A rule without variables gives one answer to everyone, so folds that did find some would flatter it.
        tested = [
            recipe if len(fitted.variables) else replace(recipe, levels=0 * recipe.levels) for recipe, _, fitted in fits
        ]
        design, validated = validate(dataset, tested, [rows for _, rows, _ in fits], options, progress)
    outcomes = [
        Outcome(dataset, recipe, preparations[recipe.preparation], fitted, held_out)
        for (recipe, _, fitted), held_out in zip(fits, validated, strict=True)
    ]
    return Study(spec, dataset, design, outcomes, failures)
