"""A methods and a results paragraph in APA style, ready to paste."""

from collections.abc import Iterator

import numpy as np

from lda_report.analysis.preparation import StepRecord
from lda_report.document.blocks import Block, Heading, Italic, Paragraph
from lda_report.phrases import bare, counted, fixed, listing, p_value, percent
from lda_report.report.preprocessing import STEP_NAMES, outlier_rule
from lda_report.report.scope import Scope, design_phrase, rule_name
from lda_report.report.selection import AIMS, gate_phrase
from lda_report.spec.types import MAX_GROUPS, DropOutliers
from lda_report.stats.box_m import BoxM
from lda_report.stats.criteria import FTest
from lda_report.stats.measures import Estimate
from lda_report.version import __version__


def methods_section(scope: Scope) -> Iterator[Block]:
    yield Paragraph(
        f"These paragraphs describe the analysis '{scope.outcome.name}'. Add how the cases were recruited and their"
        " groups established.",
        "small",
    )
    yield Heading("Method")
    yield Paragraph(list(_method(scope)), "quote")
    yield Heading("Results")
    yield Paragraph([*_tests(scope), *_accuracy(scope)], "quote")


def _step(record: StepRecord) -> str:
    step = record.applied.step
    if isinstance(step.options, DropOutliers):
        return f"removal of training cases with {outlier_rule(step.options)} ({counted(record.changed.sum(), 'case')})"
    phrases = {
        "standardize": "standardization",
        "impute": "median imputation",
        "winsorize": "modified winsorization of the training cases",
    }
    name = STEP_NAMES[step.name]
    return phrases.get(step.name, f"{name if '-' in name else name.lower()} transformation")


def _method(scope: Scope) -> Iterator[str]:
    study, outcome = scope.study, scope.outcome
    settings, counts, stepwise = outcome.recipe.settings, study.baseline.counts, outcome.fit.stepwise
    sizes = study.dataset.groups.sizes(counts, MAX_GROUPS)
    yield from (
        f"We used {rule_name(outcome)} to distinguish {len(counts)} groups (",
        Italic("N"),
        f" = {counts.sum():,.0f}), {sizes}, ",
    )
    yield f"on {counted(len(outcome.recipe.variables), 'candidate predictor')}. "
    if lost := (study.dataset.eligible & ~outcome.preparation.usable).sum():
        yield f"We excluded {counted(lost, 'case')} with missing values. "
    if outcome.preparation.steps:
        yield f"Preprocessing consisted of {listing(map(_step, outcome.preparation.steps), 12)}. "
    if stepwise is not None:
        yield (
            f"Predictors were selected by a stepwise search that {AIMS[stepwise.criterion]} ({gate_phrase(stepwise)}). "
        )
    elif outcome.recipe.uses_tolerance:
        yield f"Predictors were entered simultaneously, subject to a minimum tolerance of {settings.tolerance:g}. "
    if tuned := outcome.fit.fitted.tuned:
        how = ", chosen by the Brier score in inner cross-validation" * (settings.classifier == "regularized")
        yield f"The rule's settings were {listing(f'{name} {value:.3g}' for name, value in tuned.items())}{how}. "
    classifier = outcome.fit.classifier
    if classifier.has_probabilities:
        priors = {"equal": "equal", "size": "proportional to group size"}.get(
            str(settings.priors), listing(map(bare, classifier.priors), MAX_GROUPS)
        )
        costs = listing((f"{cost:g}" for cost in classifier.costs), MAX_GROUPS)
        also = f", and the costs of missing each group were {costs}" * bool(settings.costs)
        yield f"Prior probabilities were {priors}{also}. "
    if study.design is not None and outcome.performance is not None:
        yield (
            f"Performance was estimated by {design_phrase(study.design)}, with every step refitted on the training"
            " cases alone. "
        )
    yield f"The analysis was run in lda-report {__version__}."


def _p(p: float) -> tuple[str, str]:
    return Italic("p"), p_value(p).removeprefix("p")


def _tests(scope: Scope) -> Iterator[str]:
    outcome, canonical = scope.outcome, scope.outcome.canonical
    yield f"The rule used {counted(len(outcome.variables), 'predictor')}. "
    if canonical is None or not outcome.recipe.classical:
        return
    wilks, chi_square, df, p = (values[0] for values in canonical.tests())
    yield (
        f"The groups {'differed' if p < 0.05 else 'did not differ significantly'} on them, Wilks' Λ = {bare(wilks)},"
        f" χ²({df}, "
    )
    yield from (Italic("N"), f" = {canonical.moments.n:,.0f}) = {fixed(chi_square, 2)}, ", *_p(p))
    yield (
        " (not adjusted for selection)" * (outcome.fit.stepwise is not None)
        + " (on winsorized data)" * outcome.fit.prepared.edited
    )
    yield f"; the first canonical correlation was {bare(canonical.correlations[0], 2)}. "
    if isinstance(box := outcome.box_m, BoxM) and isinstance(box.test, FTest):
        verdict = "indicated" if box.test.p < 0.001 else "did not, at α = .001, indicate"
        yield from (
            f"Box's test {verdict} unequal covariance matrices, ",
            Italic("M"),
            f" = {fixed(box.m, 2)}, ",
            *_p(box.test.p),
            ". ",
        )


def _with_interval(name: str, estimate: Estimate) -> str:
    return (
        f"{name} was {percent(estimate.value)}, 95% CI [{fixed(100 * estimate.low, 1)},"
        f" {fixed(100 * estimate.high, 1)}]"
    )


def _accuracy(scope: Scope) -> Iterator[str]:
    clinical = scope.study.clinical
    if clinical is None:
        yield "The rule was not validated, so no accuracy is reported."
        return
    performance = clinical.validated.performance
    yield (
        f"{_with_interval('Validated accuracy', performance.accuracy)}, against {percent(performance.largest_share)}"
        " for always predicting the largest group. "
    )
    if (positive := clinical.positive) is not None:
        result, area = clinical.diagnostic(positive), clinical.validated.area(positive)
        yield (
            f"For {scope.spoken[positive]}, {_with_interval('sensitivity', result.sensitivity)};"
            f" {_with_interval('specificity', result.specificity)}; "
        )
        yield f"and the area under the ROC curve was {bare(area.value)}, 95% CI [{bare(area.low)}, {bare(area.high)}]."
    else:
        rates = np.diagonal(performance.percents) / 100
        named = (f"{percent(rate)} for {label}" for rate, label in zip(rates, scope.spoken, strict=True))
        yield f"Hit rates were {listing(named, MAX_GROUPS)}."
    if not performance.beats_chance:
        yield " This performance could not be distinguished from chance."
