"""A verdict and a remedy for each of the seven assumptions.

With many cases every test rejects, so a verdict weighs the size of a departure as well as its p-value.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lda_report.analysis.diagnostics import OUTLIER_P, Diagnostics
from lda_report.analysis.outcome import Outcome
from lda_report.analysis.preparation import count_patients
from lda_report.arrays import Ints
from lda_report.errors import Unavailable
from lda_report.phrases import bare, counted, fixed, listing, p_value, percent, significant

Verdict = Literal["No concern", "Doubtful", "Not met", "Not checked"]
VERDICTS: tuple[Verdict, ...] = ("No concern", "Doubtful", "Not met")
CASES_PER_CANDIDATE = 5
FEW_VALUES = 5


@dataclass(frozen=True)
class Assumption:
    """'needed' is false where the analysis's rule does not rest on it."""

    code: str
    name: str
    verdict: Verdict
    evidence: str
    remedy: str
    needed: bool = True


def judge(outcome: Outcome, evidence: Diagnostics) -> list[Assumption]:
    return [
        _groups(outcome),
        _scale(outcome, evidence),
        _collinearity(outcome, evidence),
        _sample_size(outcome),
        _outliers(outcome, evidence),
        _covariances(outcome),
        _normality(outcome, evidence),
    ]


def _grade(value: float, doubtful: float, not_met: float) -> Verdict:
    return VERDICTS[int(value > doubtful) + int(value > not_met)]


def _names(outcome: Outcome, variables: Ints) -> str:
    return listing((outcome.recipe.variables[index].label for index in variables), 4)


def _has_step(outcome: Outcome, *names: str) -> bool:
    return any(step.name in names for step in outcome.recipe.steps)


def _is_normal_theory(outcome: Outcome) -> bool:
    return outcome.recipe.settings.classifier in ("linear", "separate", "quadratic", "regularized")


def _groups(outcome: Outcome) -> Assumption:
    counts = outcome.fit.prepared.moments.counts
    ratio = counts.max() / counts.min()
    evidence = (
        f"{len(counts)} groups of {counts.min():,.0f} to {counts.max():,.0f} cases; the largest is {fixed(ratio, 1)}"
        " times the smallest."
    )
    remedy = "Judge by each group's hit rate, not by accuracy. Set 'priors' or 'costs' to suit the use."
    return Assumption("unequal-groups", "Distinct groups of similar size", _grade(ratio, 2, 10), evidence, remedy)


def _scale(outcome: Outcome, evidence: Diagnostics) -> Assumption:
    distinct = evidence.distinct[outcome.fit.variables]
    stepped = outcome.fit.variables[(distinct > 2) & (distinct <= FEW_VALUES) & (distinct < evidence.tested.sum() / 3)]
    text = (
        f"At most {FEW_VALUES} different values, so possibly codes: {_names(outcome, stepped)}."
        if len(stepped)
        else "No variable in the rule looks like a set of codes."
    )
    if two := int((distinct == 2).sum()):
        text += f" Two-valued variables, which LDA tolerates: {two}."
    verdict: Verdict = "Doubtful" if len(stepped) else "No concern"
    return Assumption(
        "coded-predictors",
        "Predictors on an interval or ratio scale",
        verdict,
        text,
        "List coded columns under 'categorical'.",
    )


def _collinearity(outcome: Outcome, evidence: Diagnostics) -> Assumption:
    name, needed = "No strong multicollinearity", outcome.recipe.uses_tolerance
    remedy = "Use 'method: stepwise' or 'shrinkage: auto', or drop near-duplicates with 'exclude'."
    if not len(evidence.tolerance):
        return Assumption("multicollinearity", name, "Not checked", "No variable is in the analysis.", "", needed)
    moments, least = outcome.fit.prepared.moments, int(evidence.tolerance.argmin())
    offered = (
        outcome.fit.variables
        if outcome.refused is None
        else np.append(outcome.fit.variables, outcome.refused.variables)
    )
    failed = int(moments.varies[offered].sum()) - len(outcome.independent)
    text = (
        f"The least tolerance is {bare(evidence.tolerance[least])}, for"
        f" {_names(outcome, outcome.independent[[least]])}; under .1 is usually called high collinearity."
    )
    if failed:
        text += f" Failing the tolerance test: {counted(failed, 'variable')}."
    verdict = "Not met" if failed else _grade(1 / evidence.tolerance[least], 10, 100)
    return Assumption("multicollinearity", name, verdict, text, remedy, needed)


def _sample_size(outcome: Outcome) -> Assumption:
    smallest, candidates = smallest_group(outcome), len(outcome.recipe.variables)
    verdict = VERDICTS[int(smallest < CASES_PER_CANDIDATE * candidates) + int(smallest < candidates + 2)]
    evidence = (
        f"The smallest group has {counted(smallest, 'patient')} for {counted(candidates, 'candidate variable')}. The"
        f" least is {candidates + 2:,}, and {CASES_PER_CANDIDATE * candidates:,} is advised. Whether the sample is"
        " random cannot be told from the data."
    )
    remedy = "Add cases, or choose fewer 'predictors' without looking at the results."
    remedy += " 'shrinkage: auto' needs fewer cases." * outcome.recipe.uses_tolerance
    return Assumption("small-sample", "A random sample of enough cases", verdict, evidence, remedy)


def smallest_group(outcome: Outcome) -> float:
    return float(count_patients(outcome.dataset, outcome.preparation.usable).min())


def _outliers(outcome: Outcome, evidence: Diagnostics) -> Assumption:
    moments, found = outcome.fit.prepared.moments, float(evidence.outliers.sum())
    if not evidence.distances_are_telling:
        return Assumption(
            "outliers",
            "Few outliers",
            "Not checked",
            "Distances need a variable, and twice as many cases as variables.",
            "",
        )
    text = (
        f"Far from their own group (Mahalanobis distance, p < .001): {counted(found, 'case')}, or "
        f"{percent(found / moments.n)}, where {significant(OUTLIER_P * moments.n, 2)} would be expected."
    )
    transform = "" if _has_step(outcome, "box_cox", "yeo_johnson", "log") else "'box_cox', or "
    remedy = f"Check them for errors. Then add to 'preprocess': {transform}'drop_outliers: {{mahalanobis: 0.001}}'."
    return Assumption("outliers", "Few outliers", _grade((found - 1) / moments.n, 0.005, 0.03), text, remedy)


def _covariances(outcome: Outcome) -> Assumption:
    name, box = "Equal covariance matrices", outcome.box_m
    needed = outcome.recipe.settings.classifier == "linear"
    remedy = "Use 'classifier: regularized', which lets each group have its own spread as far as the data allows."
    test = box if isinstance(box, Unavailable) else box.test
    if isinstance(box, Unavailable) or isinstance(test, Unavailable):
        assert isinstance(test, Unavailable)
        return Assumption(
            "unequal-covariances", name, "Not checked", f"Box's M cannot be computed: {test.reason}.", "", needed
        )
    # Two equal groups whose SDs differ by a factor r on every variable have M / (df q) = ln cosh ln r.
    excess = max(box.m - test.df1, 0) / (outcome.fit.prepared.moments.df * box.variables)
    ratio = float(np.exp(np.arccosh(np.exp(excess))))
    logs = box.log_determinants
    evidence = (
        f"Box's M = {fixed(box.m, 1)}, {p_value(test.p)}. The departure is as large as if SDs differed by a factor of "
        f"{fixed(ratio, 2)}. Log determinants run from {fixed(np.nanmin(logs), 1)} to {fixed(np.nanmax(logs), 1)}."
    )
    verdict = _grade(ratio, 1.15, 1.5) if test.p < 0.001 else "No concern"
    if singular := int(np.isnan(logs).sum()):
        evidence += f" Left out as singular: {counted(singular, 'group')}."
        verdict = "Not checked" if verdict == "No concern" else verdict
    return Assumption("unequal-covariances", name, verdict, evidence, remedy, needed)


def _normality(outcome: Outcome, evidence: Diagnostics) -> Assumption:
    name, needed = "Normality within each group", _is_normal_theory(outcome)
    variables = np.intersect1d(evidence.continuous, outcome.fit.variables)
    if not len(variables) or np.isnan(evidence.ks_p[:, variables]).all():
        return Assumption(
            "non-normal",
            name,
            "Not checked",
            "It takes a continuous variable in the rule, and 5 cases in a group.",
            "",
            needed,
        )
    rejected = np.fmin(evidence.shapiro_p, evidence.ks_p) < 0.01 / len(evidence.tested)
    large = (np.abs(evidence.skewness) > 1) | (np.abs(evidence.kurtosis) > 3)
    marked = variables[(rejected & large)[:, variables].any(axis=0)]
    tests = [test for test in evidence.mardia if test is not None]
    heavy = [test for test in tests if test.kurtosis_p < 0.001 and test.kurtosis > 1.1 * test.expected_kurtosis]
    text = f"Marked skewness or heavy tails in some group: {len(marked):,} of {counted(len(variables), 'variable')}"
    text += f" ({_names(outcome, marked)})." if len(marked) else "."
    if heavy:
        text += f" Mardia's kurtosis is clearly high in {counted(len(heavy), 'group')}."
    verdict = VERDICTS[bool(len(marked) or heavy) + (len(marked) >= len(variables) / 4)]
    transformed = _has_step(outcome, "box_cox", "yeo_johnson")
    remedy = (
        "Compare with 'classifier: kernel' or 'logistic', which assume less."
        if transformed
        else "Add 'box_cox' to 'preprocess'."
    )
    return Assumption("non-normal", name, verdict, text, remedy, needed)
