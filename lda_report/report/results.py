"""The results file, and the few lines that a run prints."""

import json
import math
from typing import Any

from lda_report.analysis.by_hand import Equation, equation_of
from lda_report.analysis.outcome import Outcome
from lda_report.analysis.study import Study
from lda_report.analysis.validated import Validated
from lda_report.document.blocks import Document
from lda_report.phrases import counted, percent
from lda_report.report.scope import design_phrase, span
from lda_report.stats.measures import Estimate, Performance
from lda_report.version import __version__

FORMAT = 1
OF_THE_POSITIVE_GROUP = ("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative", "auc")


def results_json(study: Study, document: Document, checksums: dict[str, str]) -> bytes:
    content = {
        "format": FORMAT,
        "version": __version__,
        "sha256": checksums,
        "tables": [table.as_data() for table in document.tables],
        "analyses": analyses_data(study),
        "findings": [
            {"code": each.code, "severity": each.severity, "message": each.message} for each in study.findings
        ],
    }
    return (json.dumps(content, ensure_ascii=False, allow_nan=False) + "\n").encode()


def analyses_data(study: Study) -> list[dict[str, Any]]:
    return [
        {
            "name": outcome.name,
            "variables": [variable.name for variable in outcome.variables],
            "cut_score": equation.cut if isinstance(equation := equation_of(outcome), Equation) else None,
            "edited_data": outcome.fit.prepared.edited,
            "original": _measures(study, outcome.original),
            "leave_one_out": _measures(study, outcome.leave_one_out),
            "validated": _measures(
                study, outcome.performance, outcome.validated if isinstance(outcome.validated, Validated) else None
            ),
            "hold_out": _measures(study, outcome.hold_out),
        }
        for outcome in study.outcomes
    ]


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _measures(
    study: Study, performance: Performance | None, validated: Validated | None = None
) -> dict[str, Any] | None:
    if performance is None:
        return None
    groups = study.dataset.groups
    estimates = {"accuracy": performance.accuracy, "error_rate": performance.accuracy.complement()}
    estimates |= {"balanced_accuracy": performance.balanced_accuracy, "mcc": Estimate(performance.mcc)}
    estimates |= dict.fromkeys(OF_THE_POSITIVE_GROUP, Estimate(math.nan))
    if groups.positive is not None:
        result = performance.against_rest(groups.positive)
        estimates |= {"sensitivity": result.sensitivity, "specificity": result.specificity}
        estimates |= result.derived(study.spec.prevalence) | {
            "mcc": result.derived()["mcc"] if len(groups.codes) == 2 else estimates["mcc"]
        }
    if validated is not None and (groups.positive is not None or len(groups.codes) == 2):
        estimates["auc"] = validated.area(groups.positive or 0)
    cases = round(performance.cases, 6)
    return {
        "cases": int(cases) if cases.is_integer() else cases,
        **{name: _number(estimate.value) for name, estimate in estimates.items()},
        "intervals": {
            name: [each.low, each.high] for name, each in estimates.items() if math.isfinite(each.low + each.high)
        },
        "hit_rates": {
            code: _number(rate / 100) for code, rate in zip(groups.codes, performance.percents.diagonal(), strict=True)
        },
        "counts": performance.counts.tolist(),
    }


def terminal_summary(study: Study) -> str:
    counts = study.baseline.counts
    sizes = study.dataset.groups.sizes(counts, 8)
    lines = [f"{counted(counts.sum(), 'case')}: {sizes}; {counted(len(study.dataset.variables), 'candidate variable')}"]
    if study.design is not None:
        lines.append(f"Validated by {design_phrase(study.design)}")
    width = max(len(outcome.name) for outcome in study.outcomes)
    return "\n".join(lines + [f"  {outcome.name:{width}}  {_line(study, outcome)}" for outcome in study.outcomes])


def _line(study: Study, outcome: Outcome) -> str:
    text, performance, positive = (
        counted(len(outcome.variables), "variable"),
        outcome.performance,
        study.dataset.groups.positive,
    )
    if performance is None:
        return f"{text}; not validated"
    text += f"; accuracy {percent(performance.accuracy.value)} ({span(performance.accuracy)})"
    if positive is not None:
        result = performance.against_rest(positive)
        text += f", sensitivity {percent(result.sensitivity.value)}, specificity {percent(result.specificity.value)}"
    return text + "; no better than chance" * (not performance.beats_chance)
