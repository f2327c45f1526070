"""The role that each column of a new file should have, and what its owner should check."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from lda_report.data.codes import Codes
from lda_report.data.inputs import unread_cell
from lda_report.data.names import tidy
from lda_report.data.numbers import FRACTION, OTHER_MARK, parse_numbers
from lda_report.data.roles import IDENTIFIER, PATIENT_NAME, TEXT, unfit_reason, words_of
from lda_report.data.table import Table
from lda_report.errors import InputError
from lda_report.phrases import counted, listing, percent, shorten, significant

MOST_LEVELS = 6
MOST_MISSING = 0.4
MOST_ODD_CELLS = 5


@dataclass
class Advice:
    """`missing` lists cells that are neither numbers nor known marks for a gap."""

    role: Literal["numeric", "categorical", "id", "unused"]
    comment: str
    missing: list[str] = field(default_factory=list)
    has_limits: bool = False


def advise(table: Table, name: str) -> Advice:
    declared = table.missing_codes.get(name, [])
    reason = unfit_reason(table, name, declared)
    if reason == IDENTIFIER and PATIENT_NAME.fullmatch(words_of(name)):
        return Advice("id", "rows with one id stay together in validation")
    if reason not in (None, TEXT):
        return Advice("unused", str(reason))
    labels = table.value_labels.get(name, {})
    if reason is None and not labels:
        return _numeric(table, name, declared)
    codes = Codes.of(table.frame[name], declared, table.missing_ranges.get(name, []))
    levels, absent = list(codes.variants()), float((codes.place < 0).mean())
    if reason is None and not set(levels) <= set(labels):
        return _numeric(table, name, declared)
    if absent > MOST_MISSING:
        return Advice("unused", f"{percent(absent, 0)} missing")
    if len(levels) < 2:
        return Advice("unused", "constant")
    if len(levels) > min(MOST_LEVELS, len(codes.place) / 5):
        return Advice("unused", f"{'codes' if labels else TEXT}, with {len(levels):,} different values")
    return Advice("categorical", listing(shorten(labels.get(level, level), 20) for level in levels))


def _numeric(table: Table, name: str, declared: list[str]) -> Advice:
    column = table.frame[name]
    parsed = parse_numbers(column, table.notation, declared, "half")
    odd = list(dict.fromkeys(map(tidy, column[parsed.unread])))
    present = parsed.values[~np.isnan(parsed.values)]
    absent = 1 - len(present) / len(column)
    if len(odd) > MOST_ODD_CELLS or (odd and absent > MOST_MISSING):
        return Advice("unused", f"CHECK: cells such as '{shorten(odd[0], 20)}' are not plain numbers")
    # Such a cell is a measurement. Declaring it missing would lose it, and every other cell of that value.
    if stray := [cell for cell in odd if FRACTION[OTHER_MARK[table.notation.decimal]].fullmatch(cell)]:
        raise InputError(unread_cell(table, name, replace(parsed, unread=column.map(tidy).isin(stray).to_numpy())))
    if absent > MOST_MISSING:
        return Advice("unused", f"{percent(absent, 0)} missing")
    if present.min() == present.max():
        return Advice("unused", "constant")
    comment = f"{significant(present.min())} to {significant(present.max())}"
    if absent:
        comment += f"; {len(column) - len(present):,} missing"
    distinct = np.unique(present[:5000])
    if 2 < len(distinct) <= MOST_LEVELS <= len(present) / 3 and not (distinct % 1).any():
        comment += f"; CHECK: {counted(len(distinct), 'value')}, so list it under categorical if they are codes"
    return Advice("numeric", comment, odd, parsed.limits > 0)
