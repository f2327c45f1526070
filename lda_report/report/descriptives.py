"""SPSS's opening tables: the cases, the group statistics and the covariance matrices."""

from collections.abc import Iterator

import numpy as np

from lda_report.document.blocks import Block, Paragraph
from lda_report.document.formats import COEFFICIENT, COUNT, DECIMAL, P_VALUE, PERCENT, Format
from lda_report.document.table import Cell, Row, Table, columns, named_columns, rows
from lda_report.phrases import counted
from lda_report.report.scope import LARGEST_MATRIX, Scope

NO_GROUP = "Missing or out-of-range group codes"
NO_VALUE = "At least one missing discriminating variable"
OUTLIERS = "Dropped as outliers"


def descriptive_blocks(scope: Scope) -> Iterator[Block]:
    yield _case_processing(scope)
    yield _group_statistics(scope)
    yield _equality_of_means(scope)
    if scope.full and len(scope.outcome.recipe.variables) <= LARGEST_MATRIX:
        yield from _matrices(scope)
    elif scope.full:
        yield Paragraph(
            f"Covariance and correlation matrices are printed for at most {LARGEST_MATRIX} variables.", "small"
        )


def _case_processing(scope: Scope) -> Table:
    dataset, preparation = scope.study.dataset, scope.outcome.preparation
    counted_rows = dataset.cases.weight > 0
    pool, grouped, complete = counted_rows & dataset.selected, dataset.cases.group >= 0, preparation.complete
    excluded = {
        NO_GROUP: (pool & ~grouped & complete).sum(),
        NO_VALUE: (pool & grouped & ~complete).sum(),
        "Both missing or out-of-range group codes and at least one missing discriminating variable": (
            (pool & ~grouped & ~complete).sum()
        ),
    }
    occasional = {"Unselected": (counted_rows & ~dataset.selected).sum(), OUTLIERS: preparation.outliers.sum()}
    excluded |= {reason: count for reason, count in occasional.items() if count}
    total = counted_rows.sum()
    counts: dict[tuple[str, ...], int] = {("Valid",): len(preparation.rows)}
    counts |= {("Excluded", reason): count for reason, count in excluded.items()}
    counts |= {("Excluded", "Total"): total - len(preparation.rows), ("Total",): total}
    body = [Row(heads, [count, 100 * count / total]) for heads, count in counts.items()]
    return Table(
        "case_processing",
        "Analysis Case Processing Summary",
        ("Unweighted Cases",),
        named_columns({"N": COUNT, "Percent": PERCENT}),
        body,
    )


def _group_statistics(scope: Scope) -> Table:
    preparation, (shown, note) = scope.outcome.preparation, scope.listed(rows_each=len(scope.groups))
    moments, decimals = preparation.prepared.moments, preparation.decimals
    parts = list(
        zip(scope.groups, moments.means, preparation.group_sd, preparation.group_rows, moments.counts, strict=True)
    )
    parts.append(("Total", moments.grand_mean, moments.total_sd, len(preparation.rows), moments.n))

    def style(value: float, places: int) -> Format:
        # A mean that is zero but for rounding error is not a small coefficient.
        return Format("coefficient" if abs(value) > 1e-14 else "fixed", places)

    body = [
        Row(
            (group, label),
            [
                Cell(means[i], style(means[i], decimals[i] + 2)),
                Cell(sds[i], style(sds[i], decimals[i] + 3)),
                unweighted,
                weighted,
            ],
        )
        for group, means, sds, unweighted, weighted in parts
        for label, i in zip(scope.labels(shown), shown, strict=True)
    ]
    heads = columns(["Mean", "Std. Deviation"]) + named_columns(
        {"Unweighted": COUNT, "Weighted": DECIMAL}, ("Valid N (listwise)",)
    )
    notes = ["After preprocessing, and so not always in the original units." * bool(preparation.steps), note]
    stub = (scope.study.dataset.groups.column, "Preprocessed variable" * bool(preparation.steps))
    return Table("group_statistics", "Group Statistics", stub, heads, body, notes)


def _equality_of_means(scope: Scope) -> Table:
    tests, (shown, note) = scope.outcome.preparation.anova, scope.listed()
    body = [
        Row(
            (label,),
            [
                Cell(tests.wilks_lambda[i], mark="a" * bool(np.isnan(tests.f[i]))),
                tests.f[i],
                tests.df1,
                tests.df2,
                tests.p[i],
            ],
        )
        for label, i in zip(scope.labels(shown), shown, strict=True)
    ]
    heads = named_columns({"Wilks' Lambda": DECIMAL, "F": DECIMAL, "df1": COUNT, "df2": COUNT, "Sig.": P_VALUE})
    differing = int((tests.p < 0.05).sum())
    reading = (
        f"Taken one at a time, the group means differ (p < .05) for {differing:,} of"
        f" {counted(len(tests.p), 'variable')}"
    )
    if differing:
        reading += f", most clearly for {scope.labels(np.array([np.nanargmax(tests.f)]))[0]}"
    reading += ". Chance alone gives that for one variable in twenty."
    footnotes = ["Not computed: the variable is constant within every group."] * bool(np.isnan(tests.f[shown]).any())
    return Table("equality_of_means", "Tests of Equality of Group Means", (), heads, body, [note], footnotes, reading)


def _matrices(scope: Scope) -> Iterator[Table]:
    moments = scope.outcome.fit.prepared.moments
    labels = [variable.label for variable in scope.outcome.recipe.variables]
    pooled, groups, total = scope.outcome.preparation.covariances()
    correlations = np.where(np.outer(moments.varies, moments.varies), moments.correlations(), np.nan)
    body = rows(labels, pooled, ("Covariance",)) + [
        Row(row.heads, row.cells, DECIMAL) for row in rows(labels, correlations, ("Correlation",))
    ]
    heads = columns(labels, COEFFICIENT)
    yield Table(
        "pooled_matrices",
        "Pooled Within-Groups Matrices",
        (),
        heads,
        body,
        [f"The covariance matrix has {moments.df:,g} degrees of freedom."],
    )
    body = [
        row
        for name, matrix in zip([*scope.groups, "Total"], [*groups, total], strict=True)
        for row in rows(labels, matrix, (name,))
    ]
    note = f"The total covariance matrix has {moments.n - 1:,g} degrees of freedom."
    yield Table(
        "covariance_matrices", "Covariance Matrices", (scope.study.dataset.groups.column, ""), heads, body, [note]
    )
