"""What each preprocessing step did."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lda_report.analysis.preparation import Reshaping, StepRecord
from lda_report.document.blocks import Block, Figure
from lda_report.document.formats import COUNT, MEASUREMENT, TEXT, TWO_PLACES, Format
from lda_report.document.table import Column, Row, Table, columns
from lda_report.phrases import bare, counted, listing
from lda_report.preprocess.outliers import DEFAULT_Z
from lda_report.preprocess.transforms import Transform
from lda_report.preprocess.winsorize import Winsorizing
from lda_report.report import drawing
from lda_report.report.scope import Scope
from lda_report.report.winsorizing import winsorizing_blocks
from lda_report.spec.types import DropOutliers
from lda_report.stats.power import LAMBDA_BOUND

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

STEP_NAMES = {
    "box_cox": "Box-Cox",
    "yeo_johnson": "Yeo-Johnson",
    "log": "Natural log",
    "sqrt": "Square root",
    "inverse": "Inverse",
    "standardize": "Z-scores",
    "impute": "Imputation",
    "drop_outliers": "Outliers",
    "winsorize": "Winsorization",
}
LAMBDA = Format("fixed", 4)
MOST_PLOTTED = 40


def preprocessing_blocks(scope: Scope) -> Iterator[Block]:
    steps = scope.outcome.preparation.steps
    yield _steps(scope, steps)
    for record in steps:
        if record.reshaping is not None and record.reshaping.transform.active.any():
            yield _transforms(scope, record.reshaping)
            yield _skewness(scope, record.reshaping)
        elif isinstance(record.applied.fitted, Winsorizing):
            yield from winsorizing_blocks(scope, record.applied.fitted)


def outlier_rule(options: DropOutliers) -> str:
    if options.mahalanobis is not None:
        return f"a Mahalanobis distance from their group's mean with p < {options.mahalanobis:g}"
    return f"any |z| of {options.z or DEFAULT_Z:g} or more"


def _what_it_did(scope: Scope, record: StepRecord) -> str:
    step, fitted = record.applied.step, record.applied.fitted
    if isinstance(step.options, DropOutliers):
        return f"Dropped {counted(record.changed.sum(), 'case')} with {outlier_rule(step.options)} from the fit."
    if isinstance(fitted, Winsorizing):
        if not fitted.chosen:
            return "Changed nothing."
        return (
            f"Replaced {bare(fitted.trials[fitted.chosen], 1)}% of each group's values by its median, in"
            f" {counted(fitted.flagged.sum(), 'variable')}."
        )
    if step.name == "impute":
        return (
            f"Filled gaps in {counted(record.changed.sum(), 'case')} with the median of all groups (the mean, if"
            " two-valued)."
        )
    assert isinstance(fitted, Transform)
    text = f"Applied to {counted(fitted.active.sum(), 'variable')}."
    if len(skipped := np.flatnonzero(step.chosen & ~fitted.active)):
        text += (
            f" Left alone, as {'constant' if step.name == 'standardize' else 'having two values at most'}:"
            f" {listing(scope.labels(skipped), 4)}."
        )
    return text


def _steps(scope: Scope, steps: list[StepRecord]) -> Table:
    by_group = len(scope.groups) <= 5
    heads = [
        *columns(scope.groups if by_group else [], COUNT, ("Cases afterwards",)),
        Column(("Cases afterwards", "Total"), COUNT),
    ]
    rows = [Row(("Start",), ["", *(steps[0].cases_in if by_group else []), steps[0].cases_in.sum()])]
    for number, record in enumerate(steps, 1):
        left = record.cases_in - record.applied.dropped
        rows.append(
            Row(
                (f"{number}. {STEP_NAMES[record.applied.step.name]}",),
                [_what_it_did(scope, record), *(left if by_group else []), left.sum()],
            )
        )
    if not by_group:
        dropped = sum(record.applied.dropped for record in steps) + np.zeros(len(scope.groups))
        rows += [
            Row((label,), [f"Lost {counted(lost, 'case')}.", start - lost])
            for label, lost, start in zip(scope.groups, dropped, steps[0].cases_in, strict=True)
            if lost
        ]
    reading = (
        "Transforms are replayed on every new case. No step ever drops or winsorizes a case that is being classified."
    )
    return Table(
        "preprocessing",
        "Preprocessing Steps",
        ("Step",),
        [Column(("What it did",), TEXT), *heads],
        rows,
        reading=reading,
        wordy=True,
    )


def _transforms(scope: Scope, reshaping: Reshaping) -> Table:
    transform, active = reshaping.transform, np.flatnonzero(reshaping.transform.active)
    places, note = scope.listed(active, np.abs(reshaping.skewness[0, active]))
    shown = active[places]
    content: list[tuple[Column, object]] = []
    if transform.kind in ("box_cox", "yeo_johnson"):
        content.append((Column(("Lambda",), LAMBDA), transform.power))
    if reshaping.estimated.any():
        content += zip(columns(["Lower", "Upper"], under=("95% Interval",)), reshaping.lambda_interval, strict=True)
    if transform.shift[active].any():
        content.append((Column(("Shift",), MEASUREMENT), np.where(transform.shift != 0, transform.shift, np.nan)))
    if (transform.scale[active] != 1).any():
        content.append((Column(("Divisor",), MEASUREMENT), transform.scale))
    for name, values in (("Skewness", reshaping.skewness), ("Kurtosis", reshaping.kurtosis)):
        content += zip(columns(["Before", "After"], TWO_PLACES, (name,)), values, strict=True)
    matrix = np.array([values for _, values in content]).T
    rows = [Row((label,), list(matrix[i])) for label, i in zip(scope.labels(shown), shown, strict=True)]
    notes = ["Kurtosis is 0 for a normal distribution. Both figures are over all groups together.", note]
    if transform.kind == "box_cox":
        notes.insert(
            0,
            "y = (u^lambda − 1) / lambda, where u is the value plus any shift, over any divisor (its geometric mean).",
        )
        notes.insert(
            1,
            f"Estimates are by maximum likelihood, within ±{LAMBDA_BOUND:g}; intervals are from the profile likelihood."
            * bool(reshaping.estimated.any()),
        )
    before, after = (np.abs(reshaping.skewness[:, active]) > 1).sum(axis=1)
    reading = (
        f"Skewness was beyond ±1 in {before:,} of {counted(len(active), 'variable')} before this step, and is in"
        f" {after:,} after it."
    )
    return Table(
        "transforms",
        f"{STEP_NAMES[transform.kind]} Transformation",
        ("Variable",),
        [head for head, _ in content],
        rows,
        [" ".join(filter(None, notes))],
        reading=reading,
    )


def _skewness(scope: Scope, reshaping: Reshaping) -> Figure:
    active = np.flatnonzero(reshaping.transform.active)
    shown = active[np.argsort(-np.abs(reshaping.skewness[0, active]), kind="stable")[:MOST_PLOTTED]]
    labels, (before, after) = scope.labels(shown), reshaping.skewness[:, shown]

    def draw(canvas: "Canvas") -> None:
        (axes,) = drawing.add_axes(canvas, left=drawing.label_width(labels), top=0.25)
        rows = np.arange(len(shown))
        axes.axvspan(-1, 1, color=drawing.PALE, linewidth=0)
        axes.hlines(rows, before, after, color=drawing.GREY, linewidth=0.6)
        handles = axes.plot(
            before, rows, "o", color=drawing.INK, markerfacecolor="white", markersize=3.8, markeredgewidth=0.7
        )
        handles += axes.plot(after, rows, "o", color=drawing.INK, markersize=3.8)
        axes.set_xlabel("Skewness")
        drawing.row_labels(axes, labels)
        drawing.add_legend(canvas, handles, ["Before", "After"])

    caption = "The grey band, from −1 to 1, is usually taken as near enough to symmetric."
    caption += f" The {len(shown)} most skewed variables are shown." * (len(shown) < len(active))
    return Figure(
        "skewness_plot",
        f"Skewness Before and After {STEP_NAMES[reshaping.transform.kind]}",
        caption,
        draw,
        0.8 + 0.115 * len(shown),
    )
