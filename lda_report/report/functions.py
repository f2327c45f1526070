"""The canonical discriminant functions."""

from collections.abc import Iterator

import numpy as np

from lda_report.arrays import Ints
from lda_report.document.blocks import Block, Heading
from lda_report.document.formats import COEFFICIENT, COUNT, DECIMAL, P_VALUE, PERCENT, Format
from lda_report.document.table import Cell, Column, Row, Table, columns, named_columns, rows
from lda_report.phrases import bare, counted, listing, p_value, percent
from lda_report.report.scope import Scope
from lda_report.stats.canonical import Canonical


def function_blocks(scope: Scope, canonical: Canonical) -> Iterator[Block]:
    """Shrinkage changes the metric, so the tests and correlations that assume C itself are left out."""
    yield Heading("Canonical discriminant functions")
    if scope.outcome.recipe.classical:
        yield _eigenvalues(canonical)
        yield _wilks_lambda(scope, canonical)
    yield _standardized(scope, canonical)
    if scope.outcome.recipe.classical:
        yield _structure(scope, canonical)
    if canonical.rotation is not None:
        yield _rotation(canonical)
    yield _unstandardized(scope, canonical)
    yield _centroids(scope, canonical)


def _functions(canonical: Canonical, style: Format = DECIMAL) -> list[Column]:
    return columns((str(k + 1) for k in range(canonical.functions)), style, ("Function",))


def _rotated(canonical: Canonical) -> str:
    return "Rotated " * (canonical.rotation is not None)


def _listed(scope: Scope, canonical: Canonical) -> tuple[Ints, str]:
    return scope.listed(canonical.variables, np.abs(canonical.standardized).max(axis=1))


def _eigenvalues(canonical: Canonical) -> Table:
    figures = zip(
        canonical.eigenvalues, canonical.percent, np.cumsum(canonical.percent), canonical.correlations, strict=True
    )
    body = [
        Row((str(k + 1),), [Cell(value, mark="a" * (k < canonical.functions)), *rest])
        for k, (value, *rest) in enumerate(figures)
    ]
    heads = named_columns(
        {"Eigenvalue": DECIMAL, "% of Variance": PERCENT, "Cumulative %": PERCENT, "Canonical Correlation": DECIMAL}
    )
    reading = (
        f"In this sample, group membership accounts for {percent(canonical.correlations[0] ** 2)} of the variance of"
        " the first function's scores."
    )
    if len(body) > 1 and np.isfinite(canonical.percent[0]):
        reading += f" That function carries {percent(canonical.percent[0] / 100)} of the separation."
    footnote = f"The analysis uses {counted(canonical.functions, 'canonical discriminant function')}."
    return Table("eigenvalues", "Eigenvalues", ("Function",), heads, body, footnotes=[footnote], reading=reading)


def _wilks_lambda(scope: Scope, canonical: Canonical) -> Table:
    tests, last = canonical.tests(), len(canonical.eigenvalues)
    names = [f"{k} through {last}" if k < last else str(k) for k in range(1, last + 1)]
    heads = named_columns({"Wilks' Lambda": DECIMAL, "Chi-square": DECIMAL, "df": COUNT, "Sig.": P_VALUE})
    p = tests[3]
    if p[0] < 0.05:
        reading = f"The groups differ on these variables taken together ({p_value(p[0])})."
        reading += f" The tests support {np.cumprod(p < 0.05).sum()} of the {last} functions at the .05 level." * (
            last > 1
        )
        reading += " The variables were picked for separating these cases, which makes the test too favourable." * (
            scope.outcome.fit.stepwise is not None
        )
    else:
        reading = f"There is no clear evidence that the groups differ on these variables ({p_value(p[0])})."
    return Table(
        "wilks_lambda",
        "Wilks' Lambda",
        ("Test of Function(s)",),
        heads,
        rows(names, zip(*tests, strict=True)),
        reading=reading,
    )


def _standardized(scope: Scope, canonical: Canonical) -> Table:
    places, note = _listed(scope, canonical)
    body = rows(scope.labels(canonical.variables[places]), canonical.standardized[places])
    sizes = np.abs(canonical.standardized[:, 0])
    reading = (
        f"With the others held fixed, {scope.labels(canonical.variables[[sizes.argmax()]])[0]} has the most weight in"
        " the first function."
    )
    if sizes.max() > 1.5:
        reading += (
            " Coefficients far beyond ±1 come from collinear variables that cancel each other, and say little about"
            " importance."
        )
    title = f"{_rotated(canonical)}Standardized Canonical Discriminant Function Coefficients"
    return Table(
        "standardized_coefficients",
        title,
        (),
        _functions(canonical, COEFFICIENT),
        body,
        [note],
        reading=reading * (len(sizes) > 1),
    )


def _structure(scope: Scope, canonical: Canonical) -> Table:
    structure, several = canonical.structure, canonical.functions > 1
    sizes = np.nan_to_num(np.abs(structure), nan=-1)
    shown, note = scope.listed(merit=sizes.max(axis=1))
    shown = shown[sizes[shown, 0] >= 0]
    best = sizes.argmax(axis=1)
    order = shown[np.lexsort((-sizes.max(axis=1)[shown], best[shown]))]
    unused = ~np.isin(order, canonical.variables)
    body = [
        Row(
            (label,),
            [Cell(value, mark="*" * bool(several and k == best[i])) for k, value in enumerate(structure[i])],
            mark="a" * bool(out),
        )
        for label, i, out in zip(scope.labels(order), order, unused, strict=True)
    ]
    notes = [
        "Pooled within-groups correlations between the variables and the functions.",
        "* The variable's largest correlation with any function." * several,
        note,
    ]
    leading = np.argsort(-sizes[:, 0], kind="stable")[: min(3, max(1, int((sizes[:, 0] >= 0.3).sum())))]
    named = (f"{label} ({bare(structure[i, 0], 2)})" for label, i in zip(scope.labels(leading), leading, strict=True))
    reading = f"The first function goes most closely with {listing(named)}."
    footnotes = ["This variable is not in the analysis."] * bool(unused.any())
    return Table(
        "structure_matrix",
        f"{_rotated(canonical)}Structure Matrix",
        (),
        _functions(canonical),
        body,
        notes,
        footnotes,
        reading,
    )


def _rotation(canonical: Canonical) -> Table:
    assert canonical.rotation is not None
    body = rows((str(k + 1) for k in range(canonical.functions)), canonical.rotation)
    body.append(Row(("% of Variance",), list(canonical.rotated_percent), PERCENT))
    note = "Varimax with Kaiser's normalisation. Rotation changes the scores and no case's class."
    return Table(
        "rotation", "Varimax Transformation Matrix", ("Unrotated Function",), _functions(canonical), body, [note]
    )


def _unstandardized(scope: Scope, canonical: Canonical) -> Table:
    places, note = _listed(scope, canonical)
    body = rows(
        [*scope.labels(canonical.variables[places]), "(Constant)"],
        [*canonical.coefficients[places], canonical.constant],
    )
    basis = "Unstandardized coefficients" + (
        ", which apply to the preprocessed values." if scope.outcome.recipe.steps else "."
    )
    return Table(
        "canonical_coefficients",
        "Canonical Discriminant Function Coefficients",
        (),
        _functions(canonical, COEFFICIENT),
        body,
        [basis, note],
    )


def _centroids(scope: Scope, canonical: Canonical) -> Table:
    first = canonical.centroids[:, 0]
    reading = "The groups have the same mean score."
    if np.ptp(first) >= 0.005:
        unit = "within-group standard deviations" if scope.outcome.recipe.classical else "units"
        reading = (
            f"On the first function, {scope.spoken[first.argmax()]} scores {np.ptp(first):.2f} {unit} above"
            f" {scope.spoken[first.argmin()]} in this sample."
        )
    stub, body = (scope.study.dataset.groups.column,), rows(scope.groups, canonical.centroids)
    return Table(
        "centroids",
        "Functions at Group Centroids",
        stub,
        _functions(canonical),
        body,
        ["Each group's mean score."],
        reading=reading,
    )
