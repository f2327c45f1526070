"""Several analyses on the same folds, and how often each variable was selected."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lda_report.analysis.outcome import Outcome
from lda_report.analysis.validated import Validated
from lda_report.document.blocks import Block, Figure
from lda_report.document.formats import COUNT, PERCENT, Format
from lda_report.document.table import Column, Row, Table, columns, named_columns, rows
from lda_report.phrases import listing
from lda_report.report import drawing
from lda_report.report.scope import Scope, hundredfold
from lda_report.stats.measures import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

MEASURES = ["Error Rate", "Sensitivity", "Specificity", "Accuracy", "Precision", "MCC"]
STABLE = 0.8


def comparison_blocks(scope: Scope) -> Iterator[Block]:
    outcomes, positive = scope.study.outcomes, scope.study.dataset.groups.positive
    validated = {each.name: each.validated for each in outcomes if isinstance(each.validated, Validated)}
    if len(outcomes) > 1:
        differences = _differences(scope.study.lead, validated)
        yield _comparison(scope, differences)
        if differences:
            yield _comparison_plot(scope, validated, differences)
        if validated and positive is not None:
            yield from _two_way_tables(scope, validated, positive)
    chosen = [each for each in outcomes if each.variables and (each.fit.stepwise or each.refused)]
    if selecting := [each for each in chosen if each.name in validated]:
        yield _selection_frequency(scope, {each.name: (each, validated[each.name]) for each in selecting})


def _differences(lead: Outcome, validated: dict[str, Validated]) -> dict[str, Estimate]:
    if lead.name not in validated:
        return {}
    return {name: each.difference_from(validated[lead.name]) for name, each in validated.items() if name != lead.name}


def _comparison(scope: Scope, differences: dict[str, Estimate]) -> Table:
    outcomes, lead = scope.study.outcomes, scope.study.lead.name
    heads = [Column(("Variables",), COUNT), *columns(["Original", "Leave-one-out"], PERCENT, ("Unvalidated, %",))]
    if differences:
        heads += columns(["Accuracy", "Lower", "Upper"], PERCENT, ("Validated, %",))
        heads += columns(["Points", "Lower", "Upper"], PERCENT, ("Difference from the First",))
    body = []
    for each in outcomes:
        cells = [
            len(each.variables),
            100 * each.original.accuracy.value,
            each.leave_one_out and 100 * each.leave_one_out.accuracy.value,
        ]
        if differences:
            cells += hundredfold(each.performance.accuracy if each.performance else Estimate(np.nan))
            cells += hundredfold(differences.get(each.name, Estimate(np.nan)))
        body.append(Row((each.name,), cells, mark="a" * each.fit.prepared.edited))
    better = [name for name, gap in differences.items() if gap.low > 0]
    worse = [name for name, gap in differences.items() if gap.high < 0]
    unclear = [name for name in differences if name not in better + worse]
    verdicts = {
        "Clearly more accurate than": better,
        "Clearly less accurate than": worse,
        "Not clearly different from": unclear,
    }
    reading = " ".join(f"{verdict} {lead}: {listing(names, 10)}." for verdict, names in verdicts.items() if names)
    reading += " Picking the best of many by this table would make its figure a little too high." * (
        len(differences) > 2
    )
    notes = [
        "The unvalidated rates keep any transforms, dropped outliers and chosen variables that came from all the data.",
        "All analyses share the same folds, so differences are paired. Lower and Upper bound a 95% interval."
        * bool(differences),
    ]
    footnotes = ["Its unvalidated rates are on winsorized data, and are inflated."] * any(
        each.fit.prepared.edited for each in outcomes
    )
    reading = (
        reading or "Unvalidated rates favour the more flexible analysis, and cannot say which is better for new cases."
    )
    return Table("comparison", "Comparison of Analyses", ("Analysis",), heads, body, notes, footnotes, reading)


def _comparison_plot(scope: Scope, validated: dict[str, Validated], differences: dict[str, Estimate]) -> Figure:
    names = list(validated)

    def draw(canvas: "Canvas") -> None:
        left, right = drawing.add_axes(canvas, 2, left=drawing.label_width(names), gap=0.35)
        accuracies = [each.performance.accuracy for each in validated.values()]
        for axes, estimates in ((left, accuracies), (right, [differences.get(name, Estimate(0)) for name in names])):
            value, low, high = np.array([hundredfold(estimate) for estimate in estimates]).T
            axes.hlines(range(len(names)), low, high, color=drawing.INK, linewidth=1)
            axes.plot(value, range(len(names)), "o", color=drawing.INK, markersize=4)
            axes.locator_params(axis="x", nbins=5)
            drawing.row_labels(axes, names if axes is left else [""] * len(names))
        right.axvline(0, color=drawing.GREY, linewidth=0.7)
        left.set_xlabel("Validated accuracy, %")
        right.set_xlabel("Difference from the first, points")

    caption = "Lines are 95% intervals. A difference is clear only where its line does not cross zero."
    return Figure("comparison_plot", "Validated Accuracy of Each Analysis", caption, draw, 0.65 + 0.2 * len(names))


def _two_way_tables(scope: Scope, validated: dict[str, Validated], positive: int) -> Iterator[Block]:
    results = [each.performance.against_rest(positive) for each in validated.values()]
    counts = [[each.true_positive, each.false_negative, each.true_negative, each.false_positive] for each in results]
    figures = np.array([each.percents() for each in results])
    note = f"Validated, with {scope.groups[positive]} as positive, at the sample's mix of groups."
    if scope.full or len(validated) > 3:
        yield Table(
            "comparison_counts",
            "Confusion Counts of Each Analysis",
            ("Analysis",),
            columns(["TP", "FN", "TN", "FP"], COUNT),
            rows(validated, counts),
            [note],
        )
    heads = named_columns(dict.fromkeys(MEASURES, Format("fixed", 1, "undefined")), ("Percent",))
    yield Table(
        "comparison_measures", "Measures of Each Analysis", ("Analysis",), heads, rows(validated, figures), [note]
    )

    def draw(canvas: "Canvas") -> None:
        panels = drawing.add_axes(
            canvas, len(MEASURES), left=drawing.label_width(list(validated)), top=0.25, bottom=0.25, gap=0.2
        )
        for axes, measure, values in zip(panels, MEASURES, np.nan_to_num(figures).T, strict=True):
            axes.barh(range(len(values)), values, 0.7, color=drawing.GREY)
            axes.set(title=measure, xlim=(min(0, values.min()), 100), xticks=[0, 50])
            drawing.row_labels(axes, list(validated) if axes is panels[0] else [""] * len(values))

    if scope.full or len(validated) > 3:
        yield Figure(
            "comparison_bars", "Measures of Each Analysis, in Percent", note, draw, 0.6 + 0.19 * len(validated)
        )


def _selection_frequency(scope: Scope, selecting: dict[str, tuple[Outcome, Validated]]) -> Table:
    variables = scope.study.dataset.variables
    shares = np.full((len(variables), len(selecting)), np.nan)
    for k, (outcome, validated) in enumerate(selecting.values()):
        shares[outcome.recipe.columns, k] = validated.selected
    most = np.nan_to_num(shares).max(axis=1)
    ever = np.argsort(-np.nan_to_num(shares).sum(axis=1), kind="stable")[: max(1, np.count_nonzero(most))]
    places, note = scope.listed(ever, most[ever])
    body = rows((variables[i].label for i in ever[places]), 100 * shares[ever[places]])
    reading = " ".join(
        f"{name}: {(validated.selected[outcome.fit.variables] >= STABLE).sum():,} of its {len(outcome.variables):,}"
        " variables were chosen in at least 80% of the fits."
        for name, (outcome, validated) in list(selecting.items())[:3]
    )
    notes = ["Variables that were never selected are left out." * (len(ever) < len(variables)), note]
    heads = columns(selecting, Format("fixed", 0), ("% of Fits",))
    return Table(
        "selection_frequency",
        "How Often Each Variable Was Selected",
        ("Variable",),
        heads,
        body,
        notes,
        reading=reading,
    )
