"""The tables and the area plot of modified winsorization (MW-GD)."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lda_report.arrays import Ints
from lda_report.document.blocks import Block, Figure
from lda_report.document.formats import COEFFICIENT, COUNT, DECIMAL, PERCENT, TEXT, TWO_PLACES, Format
from lda_report.document.table import Column, Row, Table, columns, named_columns
from lda_report.phrases import bare, listing
from lda_report.preprocess.winsorize import Winsorizing
from lda_report.report import drawing
from lda_report.report.scope import Scope

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

MOST_SHOWN = 8


def winsorizing_blocks(scope: Scope, record: Winsorizing) -> Iterator[Block]:
    considered = np.flatnonzero(record.considered)
    if not len(considered):
        return
    leading = np.sort(considered[np.argsort(-record.scaled_differences[considered], kind="stable")[:MOST_SHOWN]])
    yield _screen(scope, record)
    yield _means(scope, record, considered if scope.full else leading)
    yield _area_plot(scope, record, leading)
    yield _slopes(scope, record, considered)
    if record.flagged.any():
        yield _hit_rates(record)


def _screen(scope: Scope, record: Winsorizing) -> Table:
    screen = record.screen
    heads = [
        Column(("Chi-square Limit",), TWO_PLACES),
        Column(("df",), COUNT),
        *columns(scope.groups, COUNT, ("Cases Beyond It",)),
    ]
    rows = [
        Row((bare(level, 2),), [limit, screen.df, *counts])
        for level, limit, counts in zip(screen.levels, screen.limits, screen.beyond, strict=True)
    ]
    note = (
        "Squared distances from each case's own group mean, before winsorizing. Normal data puts 5% and 1% beyond the"
        " limits."
    )
    return Table(
        "mahalanobis_screen",
        "Mahalanobis Distance Screen",
        ("Probability",),
        heads,
        rows,
        [note],
        reading=f"The largest squared distance is {bare(screen.largest, 2)}.",
    )


def _means(scope: Scope, record: Winsorizing, shown: Ints) -> Table:
    rows = [
        Row((label, str(2 * k)), [record.percents[j, k], *record.means[j, k, shown]])
        for j, label in enumerate(scope.groups)
        for k in range(record.means.shape[1])
    ]
    heads = [
        Column(("Winsorized %",), TWO_PLACES),
        *columns(scope.labels(shown), Format("measurement", 5), ("Modified Winsorized Mean",)),
    ]
    note = f"The {len(shown)} variables whose slopes differ most." * bool(len(shown) < record.considered.sum())
    return Table("winsorized_means", "Modified Winsorized Means", ("Group", "Values Replaced"), heads, rows, [note])


def _area_plot(scope: Scope, record: Winsorizing, shown: Ints) -> Figure:
    labels, across = scope.labels(shown), min(len(shown), 4)
    down = -(-len(shown) // across)
    top = drawing.legend_height(scope.groups) + 0.2

    def draw(canvas: "Canvas") -> None:
        panels = drawing.add_axes(canvas, across, down, top=top, gap=0.55)
        for axes, label, variable in zip(panels, labels, shown, strict=False):
            handles = []
            for j, (percents, means) in enumerate(zip(record.percents, record.means[:, :, variable], strict=True)):
                axes.fill_between(percents, means - means[0], color=drawing.colour(j), alpha=0.25, linewidth=0)
                handles += axes.plot(percents, means - means[0], **drawing.line(j))
            axes.set_title(label[:24], fontweight="bold" if record.flagged[variable] else "normal")
            axes.locator_params(nbins=4)
        for axes in panels[len(shown) :]:
            axes.remove()
        canvas.supxlabel("Percent of values replaced", fontsize=8)
        drawing.add_legend(canvas, handles, scope.groups)

    caption = (
        "How far each group's mean moves as its extremes are replaced. Areas of different shape mean different tails."
        " Names in bold were flagged."
    )
    return Figure("winsorized_plot", "Area Plot of the Winsorized Means", caption, draw, top + 1.6 * down)


def _slopes(scope: Scope, record: Winsorizing, considered: Ints) -> Table:
    places, note = scope.listed(considered, record.scaled_differences[considered])
    shown, options = considered[places], record.options
    heads = columns(scope.groups, COEFFICIENT, ("Slope",))
    heads += named_columns({"Difference": COEFFICIENT, "100 × Difference / Pooled SD": DECIMAL, "Flagged": TEXT})
    heads += named_columns({"F": DECIMAL, "Sig.": Format("p")}, ("Brown-Forsythe",))
    spread = record.brown_forsythe
    rows = [
        Row(
            (label,),
            [
                *record.slopes[:, i],
                record.differences[i],
                record.scaled_differences[i],
                "yes" if record.flagged[i] else "no",
                spread.f[i],
                spread.p[i],
            ],
        )
        for label, i in zip(scope.labels(shown), shown, strict=True)
    ]
    measure = "difference" if options.rule == "raw" else "scaled difference"
    rule = (
        "The spec names the variables to winsorize."
        if options.variables
        else f"A variable is flagged when its {measure} is {options.threshold:g} or more."
    )
    reading = (
        f"Flagged: {listing(scope.labels(np.flatnonzero(record.flagged))) or 'none'}. The slopes see lopsided tails;"
        " unequal variance is what Brown-Forsythe tests."
    )
    return Table(
        "winsorized_slopes", "Slopes of the Winsorized Means", ("Variable",), heads, rows, [rule, note], reading=reading
    )


def _hit_rates(record: Winsorizing) -> Table:
    rows = [
        Row((bare(trial, 1) if trial else "0",), [100 * rate, "chosen" if number == record.chosen else ""])
        for number, (trial, rate) in enumerate(zip(record.trials, record.hit_rates, strict=True))
    ]
    heads = named_columns({"Hit Rate on Edited Data, %": PERCENT, "Choice": TEXT})
    reading = (
        "These rates are inflated, because each case was edited with knowledge of its group. They choose the percent,"
        " and say nothing of new patients."
    )
    return Table(
        "winsorized_hit_rates",
        "Hit Rate at Each Percent of Winsorization",
        ("Winsorized %",),
        heads,
        rows,
        reading=reading,
    )
