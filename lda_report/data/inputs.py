"""Predictor columns to a matrix of variables. Training and prediction both come through here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import Struct

from lda_report.arrays import Bools, Floats
from lda_report.data.codes import Codes, spelling_key
from lda_report.data.names import tidy
from lda_report.data.numbers import MARK_NAMES, OTHER_MARK, Parsed, like_a_number, parse_numbers
from lda_report.data.table import Table
from lda_report.errors import InputError
from lda_report.phrases import counted, shorten
from lda_report.spec.types import BelowLimit

MAX_FAULTS_SHOWN = 10
TRUTHS = {"true": "1", "false": "0", "1": "true", "0": "false"}


class Input(Struct, frozen=True):
    """A predictor column. A categorical one has `levels`, from code to label, with the reference first."""

    name: str
    label: str
    missing: list[str] = []
    missing_ranges: list[tuple[float, float]] = []
    levels: dict[str, str] | None = None


@dataclass(frozen=True)
class Variable:
    """One column of the matrix: a numeric input, or the indicator of one level of a categorical input."""

    name: str
    label: str
    input: Input
    level: str | None = None


def variables_of(inputs: Sequence[Input]) -> list[Variable]:
    variables = []
    for source in inputs:
        if source.levels is None:
            variables.append(Variable(source.name, source.label, source))
        else:
            variables += (
                Variable(f"{source.name}={code}", f"{source.label}: {label}", source, code)
                for code, label in list(source.levels.items())[1:]
            )
    return variables


@dataclass(frozen=True)
class Encoded:
    """`unknown` marks, by input, the rows with a level that it does not have. Their values are missing."""

    values: Floats
    unknown: dict[str, Bools]
    limits: dict[str, int]


def encode(table: Table, inputs: Sequence[Input], columns: Sequence[str], below_limit: BelowLimit | None) -> Encoded:
    """`columns` gives the table's name for each input."""
    values = np.empty((len(table.frame), len(variables_of(inputs))), order="F")
    unknown, limits, faults, position = {}, {}, [], 0
    for source, column in zip(inputs, columns, strict=True):
        cells = table.frame[column]
        missing = source.missing + table.missing_codes.get(column, [])
        ranges = source.missing_ranges + table.missing_ranges.get(column, [])
        if source.levels is None:
            parsed = parse_numbers(cells, table.notation, missing, below_limit)
            values[:, position] = parsed.values
            for low, high in ranges:
                values[(low <= parsed.values) & (parsed.values <= high), position] = np.nan
            if parsed.unread.any():
                faults.append(unread_cell(table, column, parsed))
            if parsed.limits:
                limits[source.name] = parsed.limits
            position += 1
        else:
            found = Codes.of(cells, missing, ranges, list(source.levels))
            level = _as_levels(found, source.levels, table.value_labels.get(column, {})).among(list(source.levels))
            for index in range(1, len(source.levels)):
                values[:, position] = np.where(level < 0, np.nan, level == index)
                position += 1
            unknown[source.name] = level == -2
    if faults:
        more = [f"and {counted(len(faults) - MAX_FAULTS_SHOWN, 'more column')}."] * (len(faults) > MAX_FAULTS_SHOWN)
        raise InputError("\n".join(faults[:MAX_FAULTS_SHOWN] + more))
    return Encoded(values, unknown, limits)


def _as_levels(found: Codes, levels: dict[str, str], file_labels: dict[str, str]) -> Codes:
    """A new file may hold labels in place of codes, or give the same labels other codes."""
    labels = Counter(map(spelling_key, levels.values()))
    by_label = {spelling_key(label): code for code, label in levels.items() if labels[spelling_key(label)] == 1}
    known = set(map(spelling_key, levels))

    def code_for(spelling: str) -> str:
        key = spelling_key(spelling)
        if spelling in file_labels:
            return by_label.get(spelling_key(file_labels[spelling]), spelling)
        return spelling if key in known else by_label.get(key) or TRUTHS.get(key, spelling)

    return replace(found, spellings=list(map(code_for, found.spellings)))


def unread_cell(table: Table, column: str, parsed: Parsed) -> str:
    """Where a column's first unreadable cell is, what it holds, and the key that would handle it."""
    first = int(parsed.unread.argmax())
    cell = shorten(tidy(table.frame[column].iloc[first]))
    decimal = table.notation.decimal
    as_missing = f'add missing: ["{cell}"] to the spec to read it as missing'
    if cell.startswith(("<", "≤")):
        advice = "Say what it means in the spec: below_limit: half, limit or missing."
    elif OTHER_MARK[decimal] in cell and like_a_number(cell):
        advice = (
            f"The file was read with a decimal {MARK_NAMES[decimal]}. Correct the cell, or state the mark in the "
            f'spec: read: {{decimal: "{OTHER_MARK[decimal]}"}} or read: {{decimal: "{decimal}"}}'
        )
    elif np.isnan(parsed.values).all():
        advice = "Correct the column, or list it in the spec under 'categorical' or 'exclude'."
    else:
        advice = f"Correct it, or {as_missing}."
    others = parsed.unread.sum() - 1
    also = f" (nor {'is' if others == 1 else 'are'} {counted(others, 'other cell')} there)" if others else ""
    return (
        f"{table.source}, row {table.frame.index[first]}, column '{column}': '{cell}' is not a usable number{also}."
        f" {advice}"
    )
