"""Rows of a table, with columns added, as plain CSV: UTF-8, commas and decimal points."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from lda_report.data.names import PLAIN_NUMBER
from lda_report.data.numbers import FRACTION, GROUPED, is_numeric
from lda_report.data.table import Table
from lda_report.model.scoring import make_room

CHUNK_ROWS = 20_000
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@].", re.DOTALL)


def as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a cell such as =1+1."""
    return f"'{cell}" if FORMULA.match(cell) and not PLAIN_NUMBER.fullmatch(cell.strip()) else cell


def csv_bytes(rows: Any) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def scored_csv(table: Table, added: pd.DataFrame, without: Sequence[str] = ()) -> Iterator[bytes]:
    """The input's own cells are copied as they were typed, so that an id such as 007 comes back whole."""
    numeric = {j: is_numeric(table.frame[name]) for j, name in enumerate(table.columns) if name not in without}
    names = [*make_room([table.columns[j] for j in numeric], list(added.columns)), *added.columns]
    yield csv_bytes([map(as_text, names)])
    frame = table.frame
    for chunk in (
        table.as_typed()
        if table.as_typed
        else (frame.iloc[start : start + CHUNK_ROWS] for start in range(0, len(frame), CHUNK_ROWS))
    ):
        places = added.index.get_indexer(chunk.index)
        own, more = chunk.iloc[places >= 0], added.iloc[places[places >= 0]]
        columns = [_cells(own.iloc[:, j], table.notation.decimal, numeric[j]) for j in numeric]
        columns += [_cells(more[name], ".", is_numeric(more[name])) for name in more]
        yield csv_bytes(zip(*columns, strict=True))


def _cells(column: "pd.Series[Any]", decimal: str, numeric: bool) -> Sequence[object]:
    if column.dtype.kind == "f":
        return [
            "" if value != value else int(value) if value.is_integer() and abs(value) < 1e15 else value
            for value in column.tolist()
        ]
    if numeric and decimal == ".":
        return column.tolist()
    place, distinct = pd.factorize(column.astype(object))
    texts = [as_text(_with_point(str(cell)) if decimal == "," else str(cell)) for cell in distinct] + [""]
    return [texts[index] for index in place.tolist()]


def _with_point(cell: str) -> str:
    number = FRACTION[","].fullmatch(cell.strip()) or GROUPED[","].fullmatch(cell.strip())
    return cell.replace(".", "").replace(",", ".") if number else cell
