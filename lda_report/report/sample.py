"""The data: how it was read, who was left out, and what the groups look like in their own units."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lda_report.analysis.validated import Validated
from lda_report.arrays import Bools
from lda_report.document.blocks import Block, Figure
from lda_report.document.formats import COUNT, MEASUREMENT, TEXT
from lda_report.document.table import Column, Row, Table, columns
from lda_report.phrases import counted, listing, shorten
from lda_report.report.drawing import GREY, INK
from lda_report.report.scope import Scope

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

STAGE_HEIGHT = 0.66


def sample_section(scope: Scope) -> Iterator[Block]:
    yield _reading(scope)
    yield _flow(scope)
    if scope.study.missing.any():
        yield _missing(scope)
    yield _baseline(scope)


def _reading(scope: Scope) -> Table:
    dataset, spec = scope.study.dataset, scope.study.spec
    groups = dataset.groups
    codes = (
        code if code == label else f"{code} = {label}" for code, label in zip(groups.codes, groups.labels, strict=True)
    )
    references = [f"{each.name} (against {next(iter(each.levels.values()))})" for each in dataset.inputs if each.levels]
    facts = {
        "Read as": "; ".join(
            value if key == "Format" else f"{key.lower()}: {value}" for key, value in dataset.how.items()
        ),
        "Group column": f"{groups.column}: {listing(codes, 12)}",
        "Predictors": f"{len(dataset.inputs):,}: {listing((each.name for each in dataset.inputs), 8)}",
        "Categorical": listing(references, 12),
        "Left out": listing((f"{name} ({reason})" for name, reason in dataset.left_out.items()), 12),
        "Excluded by the spec": listing(spec.exclude, 12),
        "Weight": spec.weight,
        "Fitted on": spec.select and f"rows where {spec.select.column} is {spec.select.value}",
    }
    rows = [Row((key,), [value]) for key, value in facts.items() if value]
    return Table("reading", "How the File Was Read", (), [Column((), TEXT)], rows, wordy=True)


def _flow(scope: Scope) -> Figure:
    dataset, preparation = scope.study.dataset, scope.outcome.preparation
    cases, validated = dataset.cases, scope.outcome.validated

    def sizes(rows: Bools) -> str:
        parts = [
            f"{shorten(label, 22)}: {count:,.0f}" for label, count in zip(scope.groups, cases.counts(rows), strict=True)
        ]
        return text if len(text := "; ".join(parts)) <= 62 else f"in {len(parts)} groups"

    reasons = {
        "with no listed group": cases.group < 0,
        "with no weight": (cases.group >= 0) & (cases.weight == 0),
        "kept apart as a hold-out sample": (cases.group >= 0) & (cases.weight > 0) & ~dataset.selected,
        "with missing values": dataset.eligible & ~preparation.complete,
    }
    lost = [f"{rows.sum():,} {reason}" for reason, rows in reasons.items() if rows.any()]
    tested = ""
    if isinstance(validated, Validated):
        total = validated.performance.cases
        tested = (
            "; all are tested in validation"
            if np.isclose(total, cases.counts(preparation.usable).sum())
            else f"; {total:,.0f} are tested in validation"
        )
    stages = [
        (f"{counted(len(cases), 'row')} in the file", "\n".join(["Left out:", *lost]) if lost else "None left out"),
        (
            f"{counted(cases.counts(preparation.usable).sum(), 'case')} analysed{tested}\n{sizes(preparation.usable)}",
            "",
        ),
    ]
    if preparation.outliers.any():
        stages[-1] = (
            stages[-1][0],
            f"{counted(cases.counts(preparation.outliers).sum(), 'outlier')} left out of the fit",
        )
        kept = preparation.usable & ~preparation.outliers
        stages.append(
            (f"{counted(cases.counts(kept).sum(), 'case')} fitted, and shown in the SPSS tables\n{sizes(kept)}", "")
        )
    step = STAGE_HEIGHT + 0.08 * max(len(lost) - 1, 0)

    def draw(canvas: "Canvas") -> None:
        width, height = canvas.get_size_inches()
        axes = canvas.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height - 0.25, -0.25))
        axes.set_axis_off()
        box = {"boxstyle": "round,pad=0.5", "linewidth": 0.7}
        axes.plot([2.2, 2.2], [0, step * (len(stages) - 1)], color=INK, linewidth=0.8)
        for number, (text, aside) in enumerate(stages):
            axes.text(
                2.2,
                number * step,
                text,
                ha="center",
                va="center",
                bbox=box | {"facecolor": "#edf3f9", "edgecolor": INK},
            )
            if aside:
                level = (number + 0.5) * step
                axes.plot([2.2, 4.3], [level, level], color=GREY, linewidth=0.8)
                axes.plot([2.2], [(number + 1) * step - 0.235], marker="v", markersize=4, color=INK)
                axes.text(4.3, level, aside, va="center", bbox=box | {"facecolor": "white", "edgecolor": GREY})

    caption = f"The flow of cases into the analysis '{scope.outcome.name}'."
    return Figure("flow_plot", "Participant Flow", caption, draw, step * (len(stages) - 1) + 0.5)


def _missing(scope: Scope) -> Table:
    missing, variables = scope.study.missing, scope.study.dataset.variables
    first_of_input = {variables[i].input.name: i for i in np.flatnonzero(missing.any(axis=0))[::-1]}
    gaps = np.sort(list(first_of_input.values()))
    shown, note = scope.listed(gaps, missing[:, gaps].sum(axis=0))
    rows = [Row((variables[i].input.label,), [*missing[:, i], missing[:, i].sum()]) for i in gaps[shown]]
    heads = [*columns(scope.groups, COUNT, ("Missing in group",)), Column(("Total",), COUNT)]
    filled = scope.outcome.recipe.imputed.any()
    reading = (
        "The step 'impute' fills gaps from the training cases, without the group."
        if filled
        else "A case that lacks any predictor is left out of the fit."
    )
    return Table("missing_values", "Missing Values", ("Variable",), heads, rows, [note], reading=reading)


def _baseline(scope: Scope) -> Table:
    baseline, recipe = scope.study.baseline, scope.outcome.recipe
    shown, note = scope.listed(rows_each=len(scope.groups))

    def cells(j: int, column: int) -> list[float | None]:
        if baseline.indicator[column]:
            return [baseline.means[j, column], None, None, None, None]
        return [baseline.means[j, column], baseline.sds[j, column], *baseline.quartiles[[1, 0, 2], j, column]]

    heads = columns(["Mean", "SD", "Median"], MEASUREMENT) + columns(["Lower", "Upper"], MEASUREMENT, ("Quartiles",))
    rows = [
        Row((recipe.variables[i].label, group), cells(j, recipe.columns[i]))
        for i in shown
        for j, group in enumerate(scope.groups)
    ]
    shares = " The mean of a 0/1 variable is the share of cases with a 1." * bool(
        baseline.indicator[recipe.columns[shown]].any()
    )
    return Table(
        "baseline",
        "Baseline Characteristics",
        ("Variable", "Group"),
        heads,
        rows,
        [f"In original units, before any preprocessing.{shares}", note],
    )
