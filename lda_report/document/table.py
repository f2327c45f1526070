"""Pivot tables. A row or column is its path of heads, outermost first; a cell is a raw value and its format."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

from lda_report.document.formats import DECIMAL, Format, Value
from lda_report.spec.types import TableId

Heads = tuple[str, ...]


@dataclass(frozen=True)
class Cell:
    """A value with its own format, or with a footnote mark."""

    value: Any
    format: Format | None = None
    mark: str = ""


@dataclass(frozen=True)
class Column:
    heads: Heads
    format: Format = DECIMAL


@dataclass(frozen=True)
class Row:
    """`cells` holds raw values or `Cell`s. `format` overrides the columns', and `mark` follows the last head."""

    heads: Heads
    cells: Sequence[Any]
    format: Format | None = None
    mark: str = ""


@dataclass(frozen=True)
class Table:
    """`footnotes` are lettered from a; `notes` are not. `reading` says what the numbers mean here.

    A `wordy` table holds sentences, and takes the full width.
    """

    id: TableId
    title: str
    stub: Heads
    columns: Sequence[Column]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    footnotes: Sequence[str] = ()
    reading: str = ""
    wordy: bool = False
    analysis: str | None = field(default=None, kw_only=True)

    def cells(self, row: Row) -> Iterator[tuple[Value, Format, str]]:
        """Each cell's value, format and mark. NaN and infinity are empty cells."""
        for column, cell in zip(self.columns, row.cells, strict=True):
            style, mark = row.format or column.format, ""
            if isinstance(cell, Cell):
                cell, style, mark = cell.value, cell.format or style, cell.mark
            if cell is None or isinstance(cell, str):
                yield cell, style, mark
            else:
                yield (float(cell) if math.isfinite(cell) else None), style, mark

    @property
    def foot(self) -> list[str]:
        lettered = (f"{letter}. {text}" for letter, text in zip(ascii_lowercase, self.footnotes, strict=False))
        return [*filter(None, self.notes), *lettered]

    def as_data(self) -> dict[str, Any]:
        """The table as the results file holds it."""
        return {
            "id": self.id,
            "analysis": self.analysis,
            "title": self.title,
            "rows": [list(row.heads) for row in self.rows],
            "columns": [list(column.heads) for column in self.columns],
            "values": [[_whole(value, style) for value, style, _ in self.cells(row)] for row in self.rows],
        }


def _whole(value: Value, style: Format) -> Value:
    return int(value) if style.kind == "count" and isinstance(value, float) and value.is_integer() else value


def columns(heads: Iterable[str], style: Format = DECIMAL, under: Heads = ()) -> list[Column]:
    return [Column((*under, head), style) for head in heads]


def named_columns(formats: dict[str, Format], under: Heads = ()) -> list[Column]:
    return [Column((*under, head), style) for head, style in formats.items()]


def rows(heads: Iterable[str], cells: Iterable[Any], under: Heads = ()) -> list[Row]:
    return [Row((*under, head), list(values)) for head, values in zip(heads, cells, strict=True)]
