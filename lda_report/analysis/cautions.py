"""Findings that follow from an analysis's results, and the order of seriousness of all findings."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from lda_report.analysis.assumptions import Assumption, smallest_group
from lda_report.analysis.outcome import Outcome
from lda_report.analysis.validated import Validated
from lda_report.analysis.validation import Design
from lda_report.errors import Finding, Unavailable
from lda_report.phrases import counted, listing, percent

MOST_SERIOUS_FIRST = """
    no-separation no-variables no-better-than-chance leakage too-many-variables not-validated duplicate-rows
    undeclared-codes failed-folds weak-group below-largest-group small-sample missing-values unlisted-groups
    lopsided-outliers hold-out-worse unequal-covariances non-normal outliers order-dependent multicollinearity
""".split()  # noqa: SIM905
DEPARTURES = {
    "small-sample": "The sample is small for this many variables.",
    "unequal-covariances": "The groups' covariance matrices differ.",
    "non-normal": "The data depart from normality.",
    "multicollinearity": "Some variables are strongly collinear.",
    "outliers": "There are more outliers than normal data would have.",
}
WEAK_HIT_RATE = 0.7


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    rank = {code: place for place, code in enumerate(MOST_SERIOUS_FIRST)}
    return sorted(dict.fromkeys(findings), key=lambda f: (f.severity != "warning", rank.get(f.code, len(rank))))


def findings_of(
    outcome: Outcome, design: Design | None, lead: bool, named: bool, own_preparation: bool
) -> Iterator[Finding]:
    """Only the lead analysis speaks to the clinician."""
    findings = [*_of_fit(outcome), *_of_validation(outcome, design)]
    if own_preparation:
        findings += _of_preparation(outcome)
    for finding in findings:
        if lead or finding.code not in ("weak-group", "below-largest-group"):
            prefix = (
                f"Analysis '{outcome.name}'. "
                if named and finding.code not in ("constant-columns", "not-validated")
                else ""
            )
            yield replace(finding, message=prefix + finding.message, plain=finding.plain if lead else "")


def of_assumptions(assumptions: list[Assumption], outcome: Outcome) -> Iterator[Finding]:
    plain = {
        "small-sample": (
            f"The study is small for what it tried: {counted(smallest_group(outcome), 'patient')} in the smallest"
            f" group, and {counted(len(outcome.recipe.variables), 'measurement')}. Another sample could give a rather"
            " different rule."
        ),
        "unequal-covariances": (
            "The groups differ in how widely they vary, which this rule ignores. Its probability for one patient is"
            " only approximate."
        ),
        "non-normal": (
            "Some measurements are lopsided or have extreme values. The rule's probability for one patient is only"
            " approximate."
        ),
    }
    for each in assumptions:
        if each.needed and each.verdict in ("Not met", "Doubtful") and each.code in DEPARTURES:
            message = f"{DEPARTURES[each.code]} {each.evidence} {each.remedy}"
            serious = each.verdict == "Not met" or each.code in ("small-sample", "unequal-covariances")
            yield Finding(each.code, "warning" if serious else "note", message, plain.get(each.code, "") * serious)


def _of_preparation(outcome: Outcome) -> Iterator[Finding]:
    moments, labels = outcome.fit.prepared.moments, outcome.dataset.groups.spoken
    names = np.array([repr(variable.name) for variable in outcome.recipe.variables])
    if not moments.varies.all():
        yield Finding(
            "constant-columns",
            "note",
            f"Not used, because constant within every group: {listing(names[~moments.varies])}.",
        )
    cases, usable = outcome.dataset.cases, outcome.preparation.usable
    lost = cases.counts(outcome.preparation.outliers)
    shares = lost / cases.counts(usable)
    if lost[shares.argmax()] >= 3 and shares.max() > max(2 * shares.min(), shares.min() + 0.05):
        losses = (
            f"{percent(shares.max(), 0)} of {labels[shares.argmax()]} and {percent(shares.min(), 0)} of"
            f" {labels[shares.argmin()]}"
        )
        message = f"Dropping outliers removed {losses}. They may be real, severe cases; transform first, or keep them."
        yield Finding(
            "lopsided-outliers", "warning", message, f"The rule was built without its most unusual patients: {losses}."
        )
    if outcome.fit.prepared.edited:
        message = (
            "Winsorizing used each case's own group, so the original and leave-one-out hit rates, and every test, are"
            " inflated."
        )
        yield Finding("edited-data", "warning", f"{message} Only the validated figures hold for new patients.")


def _of_fit(outcome: Outcome) -> Iterator[Finding]:
    moments, refused = outcome.fit.prepared.moments, outcome.refused
    names = np.array([repr(variable.name) for variable in outcome.recipe.variables])
    if not len(outcome.fit.variables):
        why = "reached the limit to enter" if outcome.fit.stepwise and moments.varies.any() else "could be entered"
        plain = "No measurement told the groups apart well enough to be used, so there is no rule to apply."
        yield Finding(
            "no-variables",
            "warning",
            f"No variable {why}, so there is no function and cases are classified by the priors.",
            plain,
        )
    elif outcome.canonical is not None and outcome.canonical.eigenvalues.sum() < 1e-12:
        message = "Nothing separates the groups: their means are the same on every variable, and Wilks' lambda is 1."
        yield Finding(
            "no-separation",
            "warning",
            message,
            "Nothing separates the groups: their average measurements are the same.",
        )
    if refused is None:
        return
    if moments.varies.sum() > moments.df:
        message = (
            f"Direct entry cannot be trusted here. There are {counted(moments.varies.sum(), 'variable')} and only"
            f" {counted(moments.n, 'case')}, so it took the first {len(outcome.fit.variables):,} that would fit, in"
            " column order, and so many can separate any groups, real or not. Use 'shrinkage: auto' or 'method:"
            " stepwise'."
        )
        plain = (
            "This rule cannot be trusted: there are more measurements than patients, so it could use only the first"
            " few, and fits them by accident."
        )
        yield Finding("too-many-variables", "warning", message, plain)
        return
    if len(refused.blamed):
        message = (
            "Direct entry on this data depends on the order of the columns. The near-collinear"
            f" {listing(names[refused.blamed])} entered first, and kept out"
            f" {counted((refused.tolerance >= outcome.recipe.settings.tolerance).sum(), 'variable')} whose own"
            " tolerance was enough. Exclude one of them, or use 'shrinkage: auto' or 'method: stepwise'."
        )
        plain = (
            "Some measurements nearly duplicate each other, so which ones the rule uses depends on their order in the"
            " file."
        )
        yield Finding("order-dependent", "warning", message, plain)
    redundant = refused.variables[
        (refused.tolerance < outcome.recipe.settings.tolerance) & moments.varies[refused.variables]
    ]
    if len(redundant):
        yield Finding(
            "redundant-columns",
            "note",
            f"Not used, because a linear combination of other variables, or nearly: {listing(names[redundant])}.",
        )


def _of_validation(outcome: Outcome, design: Design | None) -> Iterator[Finding]:
    validated, labels = outcome.validated, outcome.dataset.groups.spoken
    if isinstance(validated, Unavailable):
        plain = "The rule has not been tested on patients who took no part in building it."
        yield Finding(
            "not-validated",
            "warning" if design else "note",
            f"No accuracy is claimed, because {validated.reason}.",
            plain,
        )
        return
    assert design is not None
    yield from _of_accuracy(outcome, validated, labels)
    if validated.failures:
        message = (
            f"{len(validated.failures)} of {design.fits} folds could not be fitted, and were classified by the priors:"
            f" {validated.failures[0]}"
        )
        yield Finding(
            "failed-folds",
            "warning",
            message,
            "In some of the test runs the rule could not be built, which lowers its score.",
        )


def _of_accuracy(outcome: Outcome, validated: Validated, labels: list[str]) -> Iterator[Finding]:
    performance, groups = validated.performance, len(labels)
    balanced, rates = performance.balanced_accuracy, performance.percents.diagonal() / 100
    if not performance.beats_chance:
        message = (
            "The rule is no better than chance, as far as these data can show: the groups' validated hit rates average"
            f" {percent(balanced.value)} (95% interval {percent(balanced.low)} to {percent(balanced.high)}), and"
            f" guessing gives {percent(1 / groups)}."
        )
        yield Finding(
            "no-better-than-chance",
            "warning",
            message,
            "As far as this study can show, the rule is no better than chance. Do not use it to decide on a patient.",
        )
        return
    if len(weak := np.flatnonzero(rates < WEAK_HIT_RATE)):
        misses = listing(
            f"{percent(1 - rates[j], 0)} of those {outcome.dataset.groups.members(j)}"
            for j in weak[np.argsort(rates[weak])][:3]
        )
        others = f", and does poorly on {counted(len(weak) - 3, 'other group')}" * (len(weak) > 3)
        message = (
            f"In validation the rule misclassified {misses}{others}. 'priors' and 'costs' trade one group's errors for"
            " another's."
        )
        yield Finding(
            "weak-group",
            "warning",
            message,
            f"The rule is weak for some patients: it was wrong about {misses}{others}.",
        )
    if performance.accuracy.value <= performance.largest_share:
        message = (
            f"Calling every case {labels[performance.totals.argmax()]} would be right at least as often"
            f" ({percent(performance.largest_share)})."
        )
        yield Finding("below-largest-group", "note", f"{message} Judge the rule by each group's hit rate.")
    if outcome.hold_out is not None and outcome.hold_out.accuracy.high < performance.accuracy.low:
        message = f"On the unselected cases the rule was right for only {percent(outcome.hold_out.accuracy.value)}."
        yield Finding(
            "hold-out-worse",
            "warning",
            message,
            f"The rule did clearly worse on a separate set of patients: {percent(outcome.hold_out.accuracy.value, 0)}"
            " correct.",
        )
