"""Rows of a table, with columns added, as plain CSV: UTF-8, commas and decimal points."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from lda_report.data.names import PLAIN_NUMBER
from lda_report.data.numbers import FRACTION, GROUPED, is_numeric
from lda_report.data.read import WORKBOOKS
from lda_report.data.table import Table
from lda_report.errors import InputError
from lda_report.model.scoring import make_room

CHUNK_ROWS = 20_000
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@].", re.DOTALL)


def check_csv_name(path: Path) -> None:
    if path.suffix.lower() in (*WORKBOOKS, ".sav", ".json", ".html", ".pdf", ".docx"):
        raise InputError(f"{path}: rows are written as CSV, which a spreadsheet opens. End the name in .csv.")


def scored_csv(table: Table, added: pd.DataFrame, without: Sequence[str] = ()) -> Iterator[bytes]:
    """The input's own cells are copied as they were typed, so that an id such as 007 comes back whole."""
    frame, decimal = table.frame, table.notation.decimal
    numeric = {j: is_numeric(frame[name]) for j, name in enumerate(table.columns) if name not in without}
    names = [*make_room([table.columns[j] for j in numeric], list(added.columns)), *added.columns]
    yield _lines([[_as_text(name)] for name in names])
    slices = (frame.iloc[start : start + CHUNK_ROWS] for start in range(0, len(frame), CHUNK_ROWS))
    for chunk in table.as_typed() if table.as_typed else slices:
        places = added.index.get_indexer(chunk.index)
        own, more = chunk.iloc[places >= 0], added.iloc[places[places >= 0]]
        if len(own):
            columns = [_cells(own.iloc[:, j], decimal, numeric[j]) for j in numeric]
            yield _lines(columns + [_cells(more[name]) for name in more])


def _lines(columns: list[list[str]]) -> bytes:
    """Joined by hand, because the csv module takes longer over a large file than all the rest of `predict`."""
    return ("\n".join(map(",".join, zip(*map(_quoted, columns), strict=True))) + "\n").encode()


def _quoted(cells: list[str]) -> list[str]:
    def is_plain(text: str) -> bool:
        return not any(mark in text for mark in ',"\r\n')

    if is_plain("".join(cells)):
        return cells
    return [cell if is_plain(cell) else '"' + cell.replace('"', '""') + '"' for cell in cells]


def _cells(column: "pd.Series[Any]", decimal: str = ".", numbers_as_typed: bool = False) -> list[str]:
    if column.dtype.kind == "f" and not np.isinf(column).any():
        # JSON has the shortest digits that give the number back, and makes them faster than repr does.
        text = msgspec.json.encode(column.to_numpy(float, na_value=np.nan).tolist()).decode()[1:-1] + ","
        return text.replace("null", "").replace(".0,", ",").split(",")[:-1]
    if numbers_as_typed and column.dtype == object and decimal == ".":
        return column.tolist()
    place, distinct = pd.factorize(column.astype(object))
    texts = [_written(cell, decimal) for cell in distinct] + [""]
    return [texts[index] for index in place.tolist()]


def _as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a cell such as =1+1."""
    return f"'{cell}" if FORMULA.match(cell) and not PLAIN_NUMBER.fullmatch(cell.strip()) else cell


def _written(cell: object, decimal: str) -> str:
    text = str(cell)
    if isinstance(cell, float):
        return text.removesuffix(".0")
    if decimal == "," and (FRACTION[","].fullmatch(text.strip()) or GROUPED[","].fullmatch(text.strip())):
        text = text.replace(".", "").replace(",", ".")
    return _as_text(text)
