"""What stands in for SPSS's tables when the rule is not SPSS's: its settings, its search and its variables."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lda_report.analysis.baseline import CURVED, find_drivers
from lda_report.analysis.validated import Validated
from lda_report.document.blocks import Block, Figure
from lda_report.document.formats import DECIMAL, MEASUREMENT, TEXT
from lda_report.document.table import Row, Table, columns, named_columns
from lda_report.phrases import percent
from lda_report.report import drawing
from lda_report.report.scope import Scope
from lda_report.report.summary import direction
from lda_report.stats.cuckoo import CUT, TARGETS, Search

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

MEANINGS = {
    "pooling": "Pooling runs from 0, where each group keeps its own covariance, to 1, where all share one.",
    "shrinkage": "Shrinkage runs from 0, which keeps the correlations between variables, to 1, which ignores them.",
    "landmarks": "Each case is described by its similarity to this many training cases.",
    "gamma": "Gamma is one over the median squared distance between landmarks, in z-scores.",
}
MOST_VARIABLES = 10


def tuning_blocks(scope: Scope) -> Iterator[Block]:
    fitted = scope.outcome.fit.fitted
    if fitted.tuned:
        yield _settings(scope)
    if fitted.search is not None:
        yield _convergence(fitted.search)
    if len(scope.outcome.variables):
        yield _importance(scope)


def _settings(scope: Scope) -> Table:
    tuned, validated = scope.outcome.fit.fitted.tuned, scope.outcome.validated
    folds = validated.tuned if isinstance(validated, Validated) else []
    heads = columns(["All Cases"], MEASUREMENT) + columns(
        ["Least", "Median", "Greatest"] * bool(folds), MEASUREMENT, ("Validation Folds",)
    )
    body = [
        Row((name.capitalize(),), [value, *(np.quantile([each[name] for each in folds], [0, 0.5, 1]) if folds else [])])
        for name, value in tuned.items()
    ]
    return Table("tuning", "Settings of the Rule", (), heads, body, reading=" ".join(MEANINGS[name] for name in tuned))


def _importance(scope: Scope) -> Table:
    study = scope.study
    drivers = find_drivers(scope.outcome, study.baseline)[: None if scope.full else MOST_VARIABLES]
    body = [
        Row((study.dataset.variables[each.column].label,), [each.separation, direction(study, each)])
        for each in drivers
    ]
    curved = scope.outcome.recipe.settings.classifier in CURVED
    note = "Separation is −ln Wilks' lambda for the variable alone" + (
        ", plus a term for its unequal spread." if curved else "."
    )
    note += f" The first {len(drivers)} of {len(scope.outcome.variables):,}." * (
        len(drivers) < len(scope.outcome.variables)
    )
    return Table(
        "importance",
        "Variables That Separate the Groups",
        (),
        named_columns({"Separation": DECIMAL, "Direction": TEXT}),
        body,
        [note],
    )


def _convergence(search: Search) -> Figure:
    def draw(canvas: "Canvas") -> None:
        (axes,) = drawing.add_axes(canvas, left=0.7)
        axes.axhline(search.least_squares_error, color=drawing.GREY, linestyle="--", linewidth=0.9)
        axes.plot(np.arange(1, len(search.errors) + 1), search.errors, color=drawing.INK)
        axes.set(
            xlabel="Iteration",
            ylabel="Mean squared error",
            ylim=(0, min(search.errors[0], 6 * search.errors[-1]) * 1.1),
        )

    excess = max(search.errors[-1] / max(search.least_squares_error, 1e-12) - 1, 0)
    caption = (
        f"The best nest's error against the targets {TARGETS[0]} and {TARGETS[1]}. It ends {percent(excess, 2)} above"
        f" that of least squares (dashed), which no linear score can beat. The score is cut at {CUT}, and is not a"
        " probability."
    )
    return Figure("convergence_plot", "Convergence of the Cuckoo Search", caption, draw, 1.9, 4.6)
