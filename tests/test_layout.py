"""Formats and grids, without any statistics."""

import pytest

from lda_report.document.formats import COEFFICIENT, COUNT, DECIMAL, MEASUREMENT, P_VALUE, PERCENT
from lda_report.document.table import Column, Row, Table, columns
from lda_report.phrases import percent
from lda_report.render.grid import PAGE_WIDTH, flatten


@pytest.mark.parametrize(
    ("style", "value", "text"),
    [
        (DECIMAL, 0.2486, ".249"),
        (DECIMAL, -0.0004, ".000"),
        (DECIMAL, -10.8124, "-10.812"),
        (PERCENT, 6.25, "6.3"),
        (P_VALUE, 0.00099, "<.001"),
        (P_VALUE, 0.001, ".001"),
        (COEFFICIENT, -0.002, "-.002"),
        (COEFFICIENT, 0.00012345, ".000123"),
        (COEFFICIENT, 4.5e-9, "4.50E-9"),
        (COUNT, 338.0, "338"),
        (COUNT, 352.84, "352.8"),
        (MEASUREMENT, 0.0743149, "0.07431"),
        (MEASUREMENT, 13030.4, "13030"),
        (DECIMAL, None, ""),
    ],
)
def test_formats(style, value, text):
    assert style.text(value) == text


def test_a_percent_is_never_rounded_to_all_or_none():
    assert [percent(share, 0) for share in (0, 0.001, 0.996, 1)] == ["0%", "<1%", ">99%", "100%"]


def test_nested_heads_span_and_repeated_row_heads_are_blank():
    heads = [*columns("AB", under=("Predicted",)), Column(("Total",))]
    (grid,) = flatten(
        Table("priors", "T", ("", "g"), heads, [Row(path, [1, 2, 3]) for path in [("n", "A"), ("n", "B"), ("All",)]])
    )
    assert [[(head.text, head.rows, head.columns) for head in row] for row in grid.head] == [
        [("", 2, 1), ("g", 2, 1), ("Predicted", 1, 2), ("Total", 2, 1)],
        [("A", 1, 1), ("B", 1, 1)],
    ]
    assert [[(head.text, head.columns) for head in line.heads] for line in grid.body] == [
        [("n", 1), ("A", 1)],
        [("", 1), ("B", 1)],
        [("All", 2)],
    ]


def test_a_wide_table_becomes_panels_that_lose_no_cell():
    grids = flatten(
        Table("priors", "T", (), columns(f"variable_{k}" for k in range(40)), [Row(("a" * 200,), range(40))])
    )
    assert max(grid.width for grid in grids) <= PAGE_WIDTH
    assert [entry.value for grid in grids for entry in grid.body[0].entries] == list(range(40))
