"""Box's test, on the variables or on the canonical functions."""

from collections.abc import Iterator

import numpy as np

from lda_report.document.blocks import Block, Heading, Paragraph
from lda_report.document.formats import COUNT, DECIMAL, P_VALUE
from lda_report.document.table import Column, Row, Table, columns, named_columns, rows
from lda_report.errors import Unavailable
from lda_report.phrases import p_value
from lda_report.report.scope import Scope
from lda_report.stats.box_m import BoxM


def box_blocks(scope: Scope) -> Iterator[Block]:
    if isinstance(box := scope.outcome.box_m, BoxM):
        yield Heading("Box's test of equality of covariance matrices")
        yield from _tables(scope, box, on_functions=False)


def function_box_blocks(scope: Scope) -> Iterator[Block]:
    covariances = scope.outcome.function_covariances
    numbers = [str(k + 1) for k in range(covariances.shape[1])]
    body = [
        row for label, matrix in zip(scope.groups, covariances, strict=True) for row in rows(numbers, matrix, (label,))
    ]
    stub, note = (scope.study.dataset.groups.column, "Function"), "Pooled over the groups, this matrix is the identity."
    yield Heading("Box's test of equality of covariance matrices of the functions")
    yield Table(
        "function_covariances",
        "Group Covariances of Canonical Discriminant Functions",
        stub,
        columns(numbers),
        body,
        [note],
    )
    yield from _tables(scope, scope.outcome.function_box_m, on_functions=True)


def _tables(scope: Scope, box: BoxM, on_functions: bool) -> Iterator[Block]:
    singular = np.isnan(box.log_determinants)
    body = [
        Row((label,), [box.ranks[j], box.log_determinants[j]], mark="a" * bool(singular[j]))
        for j, label in enumerate(scope.groups)
    ]
    body.append(
        Row(
            ("(identity matrix)" if on_functions else "Pooled within-groups",),
            [box.variables, box.pooled_log_determinant],
        )
    )
    footnote = "Singular: the group has too few cases, or a variable is constant in it."
    footnote += " The others are tested against their own pooled matrix." * (not isinstance(box.test, Unavailable))
    yield Table(
        "function_log_determinants" if on_functions else "log_determinants",
        "Log Determinants",
        (scope.study.dataset.groups.column,),
        named_columns({"Rank": COUNT, "Log Determinant": DECIMAL}),
        body,
        footnotes=[footnote] * bool(singular.any()),
    )
    if isinstance(test := box.test, Unavailable):
        yield Paragraph(f"Box's M cannot be computed: {test.reason}.")
        return
    body = [Row(("Box's M",), [box.m]), Row(("F", "Approx."), [test.f]), Row(("F", "df1"), [test.df1], COUNT)]
    body += [Row(("F", "df2"), [test.df2]), Row(("F", "Sig."), [test.p], P_VALUE)]
    if test.p < 0.001:
        reading = (
            f"The groups' covariance matrices differ ({p_value(test.p)}). The test also reacts to non-normality, and to"
            " small differences in large samples."
        )
    else:
        reading = (
            "There is no evidence at the .001 level, which is usual for this sensitive test, that the covariance"
            f" matrices differ ({p_value(test.p)})."
        )
    yield Table("function_box_m" if on_functions else "box_m", "Test Results", (), [Column(())], body, reading=reading)
