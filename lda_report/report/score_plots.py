"""Figures of the discriminant scores."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from lda_report.analysis.by_hand import Equation, equation_of
from lda_report.arrays import Floats, Ints
from lda_report.document.blocks import Figure
from lda_report.report import drawing
from lda_report.report.scope import Scope

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

MOST_POINTS = 1200
MOST_PANELS = 12


def score_plots(scope: Scope) -> Iterator[Figure]:
    functions = scope.outcome.fit.classifier.functions
    if functions == 1:
        yield _histograms(scope)
    elif functions > 1:
        yield _plane(scope)
        yield _territories(scope)
    if functions and scope.full:
        yield _separately(scope)


def _fitted(scope: Scope) -> tuple[Floats, Ints, Floats]:
    """The fitted cases' first two scores, groups and weights."""
    cases = scope.outcome.fit.prepared.cases
    return scope.outcome.classified.scores[scope.outcome.preparation.rows, :2], cases.group, cases.weight


def _bars(axes: "Axes", scope: Scope, j: int) -> Any:
    scores, group, weight = _fitted(scope)
    edges = np.histogram_bin_edges(scores[:, 0], int(np.clip(2 * len(scores) ** 0.45, 8, 60)))
    counts = np.histogram(scores[group == j, 0], edges, weights=weight[group == j])[0]
    axes.stairs(counts, edges, fill=True, color=drawing.colour(j), alpha=0.3, linewidth=0)
    return axes.stairs(counts, edges, linewidth=1.1, **drawing.line(j))


def _points(axes: "Axes", scope: Scope, j: int) -> Any:
    rows = scope.outcome.preparation.rows[scope.outcome.fit.prepared.cases.group == j]
    own = scope.outcome.classified.scores[rows[:: -(-len(rows) * len(scope.groups) // MOST_POINTS)], :2]
    return axes.plot(
        *own.T, linestyle="none", markersize=3.2, markerfacecolor="none", markeredgewidth=0.7, **drawing.marks(j)
    )[0]


def _centroid(axes: "Axes", scope: Scope, j: int, named: bool = False) -> None:
    assert scope.outcome.canonical is not None
    x, y = scope.outcome.canonical.centroids[j, :2]
    axes.plot(
        x,
        y,
        linestyle="none",
        markersize=7,
        markeredgecolor=drawing.INK,
        markeredgewidth=1.1,
        zorder=5,
        **drawing.marks(j),
    )
    if named:
        axes.annotate(drawing.short(scope.groups)[j], (x, y), (0, 6), textcoords="offset points", ha="center", zorder=6)


def _histograms(scope: Scope) -> Figure:
    top, equation = drawing.legend_height(scope.groups), equation_of(scope.outcome)
    scores = _fitted(scope)[0]
    cut = equation.cut if isinstance(equation, Equation) else None
    cut = cut if cut is not None and scores.min() <= cut <= scores.max() else None

    def draw(canvas: "Canvas") -> None:
        (axes,) = drawing.add_axes(canvas, left=0.7, top=top)
        drawing.add_legend(canvas, [_bars(axes, scope, j) for j in range(len(scope.groups))], scope.groups)
        if cut is not None:
            axes.axvline(cut, color=drawing.INK, linewidth=0.8)
        axes.set(xlabel="Discriminant score", ylabel="Cases")

    caption = (
        "The less the groups overlap, the better the score separates the cases that it was fitted to."
        + " The line is the cut score." * (cut is not None)
    )
    return Figure("scores_plot", "Discriminant Scores by Group", caption, draw, top + 1.9)


def _plane(scope: Scope) -> Figure:
    top = drawing.legend_height(scope.groups)

    def draw(canvas: "Canvas") -> None:
        (axes,) = drawing.add_axes(canvas, top=top)
        drawing.add_legend(canvas, [_points(axes, scope, j) for j in range(len(scope.groups))], scope.groups)
        for j in range(len(scope.groups)):
            _centroid(axes, scope, j)
        axes.set(xlabel="Function 1", ylabel="Function 2")

    thinned = scope.outcome.preparation.group_rows.max() * len(scope.groups) > MOST_POINTS
    caption = "Small marks are cases, and large ones are group centroids." + " Large groups are thinned." * bool(
        thinned
    )
    return Figure("scores_plot", "Canonical Discriminant Functions", caption, draw, top + 3.1)


def _territories(scope: Scope) -> Figure:
    def draw(canvas: "Canvas") -> None:
        assert scope.outcome.canonical is not None
        (axes,) = drawing.add_axes(canvas)
        centroids = scope.outcome.canonical.centroids[:, :2]
        margin = np.maximum(2.5, 0.2 * np.ptp(centroids, axis=0))
        across, up = np.meshgrid(*np.linspace(centroids.min(axis=0) - margin, centroids.max(axis=0) + margin, 140).T)
        for j, lead in enumerate(scope.outcome.territories(across, up)):
            if lead.max() > 0:
                axes.contourf(across, up, lead, [0, lead.max() + 1], colors=[drawing.colour(j)], alpha=0.22)
            if lead.max() > 0 > lead.min():
                axes.contour(across, up, lead, [0], colors=[drawing.INK], linewidths=0.6)
            _centroid(axes, scope, j, named=True)
        axes.set(xlabel="Function 1", ylabel="Function 2")

    caption = "A case goes to the group in whose region its scores fall. Marks are group centroids."
    caption += " The other functions are held at 0." * (scope.outcome.fit.classifier.functions > 2)
    return Figure("territorial_map", "Territorial Map", caption, draw, 3.0)


def _separately(scope: Scope) -> Figure:
    labels, plane = drawing.short(scope.groups[:MOST_PANELS]), scope.outcome.fit.classifier.functions > 1
    across = min(len(labels), 3)
    down = -(-len(labels) // across)

    def draw(canvas: "Canvas") -> None:
        panels, scores = drawing.add_axes(canvas, across, down, top=0.25, gap=0.55), _fitted(scope)[0]
        low, high = scores.min(axis=0) - 0.5, scores.max(axis=0) + 0.5
        for j, (axes, label) in enumerate(zip(panels, labels, strict=False)):
            if plane:
                _points(axes, scope, j)
                _centroid(axes, scope, j)
                axes.set_ylim(low[1], high[1])
            else:
                _bars(axes, scope, j)
            axes.set(title=label, xlim=(low[0], high[0]))
        for axes in panels[len(labels) :]:
            axes.remove()
        canvas.supxlabel("Function 1", fontsize=8)
        canvas.supylabel("Function 2" if plane else "Cases", fontsize=8, x=0.005)

    caption = "Each group on the same scale of scores." + f" The first {MOST_PANELS} groups are shown." * (
        len(scope.groups) > MOST_PANELS
    )
    return Figure("separate_groups_plot", "Separate-Groups Plots", caption, draw, 0.2 + 1.8 * down)
