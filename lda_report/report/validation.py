"""The lead analysis on new patients: its estimates side by side, its measures and its curves."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from lda_report.analysis.assumptions import CASES_PER_CANDIDATE
from lda_report.analysis.clinical import THRESHOLDS, Clinical
from lda_report.analysis.validated import Validated
from lda_report.analysis.validation import Design
from lda_report.document.blocks import FULL_WIDTH, Block, Figure, Paragraph
from lda_report.document.formats import COUNT, DECIMAL_OR_UNDEFINED, PERCENT, PERCENT_OR_UNDEFINED
from lda_report.document.table import Cell, Column, Heads, Row, Table, columns, named_columns
from lda_report.errors import Unavailable
from lda_report.phrases import bare, counted, listing, percent
from lda_report.report import drawing
from lda_report.report.classification import EDITED, count_columns, count_rows
from lda_report.report.scope import Scope, design_phrase, hundredfold, span
from lda_report.stats.measures import Estimate, Performance

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

MOST_CURVES = 8
MARGIN = 0.05


def validation_blocks(scope: Scope) -> Iterator[Block]:
    study, validated = scope.study, scope.outcome.validated
    if isinstance(validated, Unavailable):
        yield Paragraph(f"No accuracy for new patients is claimed, because {validated.reason}.")
        yield _estimates(scope)
        return
    assert study.design is not None and study.clinical is not None
    yield Paragraph(_how(scope, study.design, validated))
    yield _estimates(scope)
    yield _counts(scope, validated, study.design)
    yield _measures(scope, study.clinical)
    yield _curves(scope, study.clinical)
    yield _sample_size(scope, study.clinical)


def _how(scope: Scope, design: Design, validated: Validated) -> str:
    text = (
        f"The analysis '{scope.outcome.name}' was tested by {design_phrase(design)} (seed {design.seed}). Each fit"
        " started from the raw values of its training cases, repeated every step, and classified every held-out case,"
        " outliers included."
    )
    text += " A patient's rows stayed in one fold." * (scope.study.dataset.ids is not None)
    if validated.failures:
        text += (
            f" {len(validated.failures)} of {counted(design.fits, 'fit')} failed, and their cases were classified by"
            " the priors."
        )
    return text + " Intervals count each patient once, however many repeats there were."


def _estimates(scope: Scope) -> Table:
    outcome = scope.outcome
    kinds = {
        "Original": outcome.original,
        "Leave-one-out": outcome.leave_one_out,
        "Validated": outcome.performance,
        "Hold-out Sample": outcome.hold_out,
    }
    present = {name: each for name, each in kinds.items() if each is not None}
    body = [Row(("Cases",), [each.cases for each in present.values()], COUNT)]
    body.append(Row(("Accuracy, %",), [100 * each.accuracy.value for each in present.values()]))
    body += [
        Row(("Hit rate, %", label), [each.percents[j, j] for each in present.values()])
        for j, label in enumerate(scope.groups)
    ]
    steps = {step.name for step in outcome.recipe.steps}
    kept = ["the transforms"] * bool(steps - {"drop_outliers", "winsorize"}) + ["the dropping of outliers"] * (
        "drop_outliers" in steps
    )
    kept += ["the winsorized values"] * ("winsorize" in steps) + ["the choice of variables"] * bool(
        outcome.fit.stepwise or outcome.refused
    )
    clauses = ["'Original' tests the rule on the cases that built it"]
    if outcome.leave_one_out is not None:
        clauses.append(
            f"'Leave-one-out' refits the coefficients but keeps {listing(kept)} from all the data"
            if kept
            else "'Leave-one-out' holds out one row at a time"
        )
    if outcome.performance is not None:
        clauses.append(
            "'Validated' refits everything without the cases that it tests, and is the figure to expect for new"
            " patients"
        )
    notes = [EDITED.replace("These", "The original and leave-one-out") * outcome.fit.prepared.edited]
    return Table(
        "accuracy_estimates",
        "Estimates of Accuracy",
        (),
        columns(present, PERCENT),
        body,
        notes,
        reading="; ".join(clauses) + ".",
    )


def _counts(scope: Scope, validated: Validated, design: Design) -> Table:
    body = count_rows((), scope.groups, validated.performance.counts)
    note = f"Counts are means over the {design.repeats} repeats." * (design.repeats > 1)
    return Table(
        "validated_counts",
        "Validated Classification",
        ("", scope.study.dataset.groups.column),
        count_columns(scope),
        body,
        [note],
    )


def _measure_row(heads: Heads, estimate: Estimate, as_percent: bool = True) -> Row:
    value, low, high = hundredfold(estimate) if as_percent else vars(estimate).values()
    style = PERCENT_OR_UNDEFINED if as_percent else DECIMAL_OR_UNDEFINED
    return Row(heads, [value, *(Cell("" if np.isnan(end) else end) for end in (low, high))], style)


def _overall_rows(performance: Performance) -> list[Row]:
    rates = {
        "Accuracy, %": performance.accuracy,
        "Error rate, %": performance.accuracy.complement(),
        "Mean hit rate of the groups, %": performance.balanced_accuracy,
    }
    return [_measure_row(("All groups", name), estimate) for name, estimate in rates.items()]


def _measures(scope: Scope, clinical: Clinical) -> Table:
    performance, body = clinical.validated.performance, _overall_rows(clinical.validated.performance)
    if len(scope.groups) > 2:
        body.append(
            _measure_row(("All groups", "Matthews correlation (MCC)"), Estimate(performance.mcc), as_percent=False)
        )
    if scope.outcome.fit.classifier.has_probabilities:
        body.append(_measure_row(("All groups", "Brier score"), Estimate(clinical.brier_score), as_percent=False))
    for j in clinical.groups if len(scope.groups) == 2 else range(len(scope.groups)):
        result, derived, head = clinical.diagnostic(j), clinical.predictive(j), scope.groups[j]
        rates = {"Sensitivity, %": result.sensitivity, "Specificity, %": result.specificity}
        rates |= {"Positive predictive value, %": derived["ppv"], "Negative predictive value, %": derived["npv"]}
        others = {
            "Positive likelihood ratio": derived["lr_positive"],
            "Negative likelihood ratio": derived["lr_negative"],
        }
        others |= {
            "Matthews correlation (MCC)": result.derived()["mcc"],
            "Area under the ROC curve": clinical.validated.area(j),
        }
        body += [_measure_row((head, name), estimate) for name, estimate in rates.items()]
        body += [_measure_row((head, name), estimate, as_percent=False) for name, estimate in others.items()]
    basis = "at the sample's mix of groups."
    if clinical.prevalence is not None and clinical.positive is not None:
        basis = f"at a prevalence of {percent(clinical.prevalence)} for {scope.groups[clinical.positive]}."
    notes = [f"Each group is set against all the others. Predictive values and the Brier score are {basis}"]
    heads = [Column(("Estimate",)), *columns(["Lower", "Upper"], under=("95% Interval",))]
    reading = (
        f"Among patients like these, expect an accuracy of {percent(performance.accuracy.value)}; the data allow"
        f" anything from {span(performance.accuracy)}."
    )
    return Table("measures", "Validated Measures", (), heads, body, notes, reading=reading)


def _curves(scope: Scope, clinical: Clinical) -> Figure:
    # With two groups, one's curves are the other's turned round.
    groups = clinical.groups[-1:] if len(scope.groups) == 2 else clinical.groups[:MOST_CURVES]
    labels, probable = [scope.groups[j] for j in groups], scope.outcome.fit.classifier.has_probabilities
    top = drawing.legend_height(labels) + 0.18

    def style(group: int) -> dict[str, Any]:
        return drawing.line(group) | ({"linestyle": "-"} if len(groups) == 1 else {})

    def draw(canvas: "Canvas") -> None:
        panels = drawing.add_axes(canvas, 3 if probable else 1, left=0.5, top=top, gap=0.58)
        ticks = [0, 0.5, 1]
        for axes in panels[:2]:
            axes.plot([0, 1], [0, 1], color=drawing.GREY, linewidth=0.6)
            axes.set(xticks=ticks, yticks=ticks, xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
        panels[0].set(title="ROC", xlabel="1 − specificity", ylabel="Sensitivity")
        handles = []
        for j in groups:
            curve = clinical.validated.rocs[j]
            points = np.unique(np.linspace(0, len(curve.thresholds) - 1, 2000).astype(int))
            handles += panels[0].plot(curve.false_alarms[points], curve.sensitivity[points], **style(j))
            if probable:
                bands, (benefit, treat_all) = clinical.calibration(j), clinical.net_benefit(j)
                panels[1].plot(bands.predicted, bands.observed, markersize=3, linewidth=0.9, **drawing.marks(j))
                panels[2].plot(THRESHOLDS, treat_all, color=drawing.GREY, linewidth=0.6)
                panels[2].plot(THRESHOLDS, benefit, **style(j))
        if probable:
            highest = float(clinical.mix[groups].max())
            panels[1].set(title="Calibration", xlabel="Predicted probability", ylabel="Observed share")
            panels[2].axhline(0, color=drawing.INK, linewidth=0.6)
            panels[2].set(
                title="Decision curve",
                xlabel="Threshold probability",
                ylabel="Net benefit",
                ylim=(-0.1 * highest, 1.1 * highest),
            )
            panels[2].locator_params(nbins=4)
        drawing.add_legend(canvas, handles, labels)

    caption = "From held-out predictions."
    if len(groups) == 1:
        caption += (
            f" The area under the ROC curve is {bare(clinical.validated.area(groups[0]).value)}, where chance gives .5."
        )
    if probable:
        gap = max(clinical.calibration(j).mean_gap for j in groups)
        mix = (
            "the sample's mix of groups"
            if clinical.prevalence is None
            else f"a prevalence of {percent(clinical.prevalence)}"
        )
        caption += (
            f" At {mix}, predicted and observed probabilities differ by {'up to ' * (len(groups) > 1)}{100 * gap:.1f}"
            " points on average. Acting on the rule helps where its net benefit is above both treating all (grey) and"
            " treating none (black)."
        )
        if np.abs(scope.outcome.fit.classifier.priors - clinical.mix).max() > 0.02:
            caption += " The probabilities were moved to that mix first. Those from the saved model follow the priors."
    caption += f" The first {MOST_CURVES} groups are shown." * (len(clinical.groups) > MOST_CURVES)
    title = "ROC, Calibration and Decision Curves" if probable else "ROC Curve"
    return Figure("curves_plot", title, caption, draw, top + 2.05, FULL_WIDTH if probable else 2.8)


def _sample_size(scope: Scope, clinical: Clinical) -> Table:
    candidates, patients = len(scope.outcome.recipe.variables), scope.study.patients_by_group
    needed = [clinical.cases_for_margin(j, MARGIN) for j in range(len(patients))]
    body = [
        Row((label,), [patients[j], patients[j] / candidates, CASES_PER_CANDIDATE * candidates, needed[j]])
        for j, label in enumerate(scope.groups)
    ]
    heads = named_columns({"Patients": COUNT, "Per Candidate Variable": PERCENT})
    heads += columns(
        [f"For {CASES_PER_CANDIDATE} per Candidate", "For a Hit Rate Within ±5 Points"], COUNT, ("Patients Needed",)
    )
    short = [
        label for j, label in enumerate(scope.groups) if patients[j] < max(needed[j], CASES_PER_CANDIDATE * candidates)
    ]
    reading = f"Short of one mark or both: {listing(short)}." if short else "Every group meets both marks."
    note = f"All {counted(candidates, 'candidate')} count, whether or not they were selected."
    return Table(
        "sample_size", "Sample Size", (scope.study.dataset.groups.column,), heads, body, [note], reading=reading
    )
