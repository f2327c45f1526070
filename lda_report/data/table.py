"""The cells of a file under their column names, whatever its format."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pandas as pd

from lda_report.data.names import fold, tidy
from lda_report.data.numbers import MISSING_NUMBER, Notation, is_numeric, like_a_number
from lda_report.errors import InputError
from lda_report.phrases import counted, listing, shorten
from lda_report.spec.types import MAX_VARIABLES

HEADER_SEARCH_ROWS = 100
SUMMARY_WORDS = {"total", "totals", "grand total", "sum", "mean", "average", "median", "sd", "count", "min", "max"}

Rows = Sequence[Sequence[object]]


class NoHeaderError(InputError):
    def __init__(self, source: str, width: int) -> None:
        super().__init__(
            f"{source} has no header: its first row holds values, not column names. Name its {width} columns, in "
            "order, under read.columns in the spec, as in read: {columns: [id, diagnosis, radius]}. "
            "With init, give the number of the group column, as in --group 2."
        )
        self.width = width


@dataclass(frozen=True)
class Table:
    """The frame's index holds row numbers as a spreadsheet would show them. `how` says how it was read.

    `as_typed` reads the cells again as text, in chunks, where the frame may have turned 007 into 7.
    """

    source: str
    frame: pd.DataFrame
    how: dict[str, str]
    notation: Notation = field(default_factory=Notation)
    unnamed: frozenset[str] = frozenset()
    labels: dict[str, str] = field(default_factory=dict)
    value_labels: dict[str, dict[str, str]] = field(default_factory=dict)
    missing_codes: dict[str, list[str]] = field(default_factory=dict)
    missing_ranges: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    as_typed: Callable[[], Iterator[pd.DataFrame]] | None = None

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)


def filled(row: Sequence[object]) -> int:
    return sum(cell != "" and not (isinstance(cell, str) and cell.isspace()) for cell in row)


def header_with(rows: Rows, wanted: Sequence[str]) -> int | None:
    """The fullest of the first rows that hold a wanted column. A title may hold its name too, but little else."""
    names = set(map(fold, wanted))
    best, most = None, 0
    for number, row in enumerate(islice(rows, HEADER_SEARCH_ROWS)):
        if filled(row) > most and any(isinstance(cell, str) and fold(cell) in names for cell in row):
            best, most = number, filled(row)
    return best


def first_full_row(rows: Rows) -> int:
    sizes = [filled(row) for row in rows[:HEADER_SEARCH_ROWS]]
    return next((number for number, size in enumerate(sizes) if size >= 0.7 * max(sizes)), 0)


def locate_header(rows: Rows, wanted: Sequence[str], given: list[str] | None, source: str) -> tuple[list[str], int]:
    """The column names, and the number of rows above the data."""
    if not any(map(filled, rows)):
        raise InputError(f"{source} is empty.")
    number = first_full_row(rows)
    numbers = sum(map(like_a_number, rows[number][:200]))
    holds_values = numbers > 0 and 2 * numbers >= filled(rows[number][:200])
    if given is not None:
        # Names from the spec replace a header, where there is one.
        return given, number + (numbers == 0 or (header_with([rows[number]], given) == 0 and not holds_values))
    found = header_with(rows, wanted)
    # A wanted name in a row of values, as when --group 2 meets the value 2, is no header.
    if found is None or all(map(like_a_number, wanted)):
        if holds_values:
            raise NoHeaderError(source, len(rows[number]))
        found = number
    return [tidy(cell) for cell in rows[found]], found + 1


def name_columns(table: Table, header: Sequence[object]) -> Table:
    """Give the frame its names, and drop the rows that hold no case."""
    frame = table.frame
    if frame.shape[1] > MAX_VARIABLES + 100:
        raise InputError(f"{table.source} has {frame.shape[1]:,} columns. The limit is {MAX_VARIABLES:,} variables.")
    given = [tidy(name) for name in header] + [""] * (frame.shape[1] - len(header))
    names = [name or f"column_{number}" for number, name in enumerate(given, 1)]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        places = listing(number for number, name in enumerate(names, 1) if name == twice[0])
        raise InputError(
            f"{table.source}: columns {places} have the same name, '{shorten(twice[0])}'. Rename one in the file."
            + (f" The same goes for {listing(twice[1:])}." if twice[1:] else "")
        )
    unnamed = {name for name, typed in zip(names, given, strict=True) if not typed or typed.startswith("Unnamed: ")}
    frame = frame.set_axis(names, axis="columns")
    while len(names) > 1 and names[-1] in unnamed and frame[names[-1]].isna().all():
        frame = frame.drop(columns=names.pop())
    return replace(table, frame=frame, unnamed=frozenset(unnamed))


def drop_other_rows(table: Table) -> Table:
    """Without blank rows, a row of units under the header, or rows of totals at the foot."""
    frame, skipped = table.frame, []
    blank = np.arange(len(frame))
    for position in np.argsort([dtype.kind != "f" for dtype in frame.dtypes], kind="stable"):
        column = frame.iloc[:, position]
        blank = blank[
            column.isna().to_numpy()[blank] if is_numeric(column) else column.iloc[blank].fillna("").map(tidy) == ""
        ]
        if not len(blank):
            break
    if len(blank):
        frame = frame.drop(index=frame.index[blank])
        skipped.append(counted(len(blank), "blank row"))
    if len(frame) > 2 and _is_units_row(frame):
        names = _two_row_names(table, [tidy(cell) for cell in frame.iloc[0].fillna("")])
        skipped.append(f"row {frame.index[0]} ({'units' if names is None else 'part of the column names'})")
        table = replace(table, frame=frame.iloc[1:])
        table = table if names is None else name_columns(table, names)
        frame = table.frame
    while len(frame) > 2 and _is_totals_row(frame):
        skipped.append(f"row {frame.index[-1]} (totals)")
        frame = frame.iloc[:-1]
    return replace(table, frame=frame, how=table.how | ({"Rows skipped": listing(skipped)} if skipped else {}))


def _is_units_row(frame: pd.DataFrame) -> bool:
    """Words above numbers, no number of its own, and nothing that a later row repeats."""
    top = frame.iloc[:200, :200].to_numpy(dtype=object, na_value="")
    words = [j for j, cell in enumerate(top[0]) if fold(cell) not in MISSING_NUMBER]
    if any(like_a_number(top[0, j]) or top[0, j] in top[1:, j] for j in words):
        return False
    above_numbers = sum(like_a_number(top[1, j]) for j in words)
    return above_numbers >= 2 or above_numbers == len(words) == 1


def _two_row_names(table: Table, lower: list[str]) -> list[str] | None:
    """'Day 1' over 'CRP' and 'Hb' gives 'Day 1 CRP' and 'Day 1 Hb'. None unless a name spans columns in that way."""
    names = ["" if name in table.unnamed else name for name in table.columns]
    spanned = [j for j, word in enumerate(lower) if word and not names[j]]
    joined = list(names)
    for j in spanned:
        start = next((k for k in range(j, -1, -1) if names[k]), j)
        for k in (start, j):
            joined[k] = f"{names[start] if lower[start] else ''} {lower[k]}".strip() or names[k]
    return joined if spanned else None


def _is_totals_row(frame: pd.DataFrame) -> bool:
    """The last row's first cell is a word such as Total, which its column holds nowhere else."""
    for position, cell in enumerate(frame.iloc[-1:, :200].to_numpy(dtype=object, na_value="")[0]):
        if tidy(cell):
            return fold(cell).rstrip(":") in SUMMARY_WORDS and bool((frame.iloc[:, position] == cell).sum() == 1)
    return False
