"""Cells to numbers. A cell is a number, is missing, or is refused; nothing is guessed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lda_report.arrays import Bools, Floats
from lda_report.data.names import PLAIN_NUMBER, fold, tidy
from lda_report.errors import InputError
from lda_report.spec.types import BelowLimit

LARGEST = 1e30
# Missing in any column. A dash and the like are real codes in a text column, and missing in a numeric one.
# The word none is neither, because among counts it may mean 0.
MISSING = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "<NA>", "?", ".", "#NULL!", "#N/A"]
MISSING += ["#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"]
MISSING_NUMBER = {*map(fold, MISSING), "missing", "n.a.", "-", "--", "–", "—"}

LIKE_A_NUMBER = re.compile(r"[<>≤≥~$€£(]?=? ?[-+−]?\.?\d[\d.,]*(e[-+]?\d+)?[-)]? ?[%a-zµμ°/]{0,8}|[-+]?inf(inity)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
OTHER_MARK = {".": ",", ",": "."}
MARK_NAMES = {".": "point", ",": "comma"}


def _grouped(decimal: str) -> re.Pattern[str]:
    return re.compile(rf"[-+]?[1-9]\d{{0,2}}([{OTHER_MARK[decimal]} '’]\d{{3}})+(\{decimal}\d*)?")


GROUPED = {decimal: _grouped(decimal) for decimal in ".,"}
FRACTION = {decimal: re.compile(rf"<? ?[-+−]?\d*\{decimal}\d+([eE][-+]?\d+)?%?") for decimal in ".,"}


@dataclass(frozen=True)
class Notation:
    """A file's decimal mark, and whether the spec stated it."""

    decimal: str = "."
    stated: bool = False


def decimal_mark(cells: Iterable[object], separator: str, source: str) -> str:
    """The mark that the cells prove. 1,286 proves neither, and 0,435 or 1,28 proves a comma."""
    proofs, doubtful = {".": 0, ",": 0}, {}
    for cell in cells:
        if isinstance(cell, str) and ("." in cell or "," in cell):
            text = cell.strip()
            if THOUSANDS.fullmatch(text):
                doubtful["," if "," in text else "."] = text
                continue
            for mark in ".,":
                proofs[mark] += bool(FRACTION[mark].fullmatch(text) or (mark in text and GROUPED[mark].fullmatch(text)))
    if any(proofs.values()):
        return "," if proofs[","] > proofs["."] else "."
    if example := doubtful.get(",") or (doubtful.get(".") if separator == ";" else None):
        raise InputError(
            f"{source}: '{example}' could be a decimal or a number in the thousands, and no other cell settles "
            """it. Give the decimal mark in the spec: read: {decimal: ","} or read: {decimal: "."}"""
        )
    return "."


@dataclass(frozen=True)
class Parsed:
    """NaN where a cell is missing or `unread`. `limits` counts cells such as <0.01."""

    values: Floats
    unread: Bools
    limits: int = 0


def parse_numbers(
    column: "pd.Series[Any]", notation: Notation, missing: Sequence[str] = (), below_limit: BelowLimit | None = None
) -> Parsed:
    values, unread, limits = np.full(0, np.nan), np.zeros(len(column), dtype=bool), 0
    if is_numeric(column):
        values = column.to_numpy(dtype=float, na_value=np.nan)
    else:
        place, distinct = pd.factorize(column.astype(object))
        reader = _CellReader(notation, {fold(code) for code in missing}, below_limit)
        numbers, refused, limited = reader.read_all(list(distinct))
        values, unread, limits = numbers[place], refused[place], int(limited[place].sum())
    codes = [float(code) for text in missing if PLAIN_NUMBER.fullmatch(code := text.replace(notation.decimal, "."))]
    if codes:
        values = np.where(np.isin(values, codes), np.nan, values)
    if np.fmax.reduce(values, initial=0) > LARGEST or np.fmin.reduce(values, initial=0) < -LARGEST:
        huge = np.abs(values) > LARGEST
        if "inf" not in {fold(code).lstrip("+-")[:3] for code in missing}:
            unread = unread | huge
        values = np.where(huge, np.nan, values)
    return Parsed(values, unread, limits)


def is_numeric(column: "pd.Series[Any]") -> bool:
    return pd.api.types.is_any_real_numeric_dtype(column.dtype)


def like_a_number(cell: object) -> bool:
    """True for a number, and for text such as '<0.01' or '12 mg' that was meant as one."""
    text = fold(cell)
    return bool(LIKE_A_NUMBER.fullmatch(text) or any(pattern.fullmatch(text) for pattern in GROUPED.values()))


def holds_numbers(column: "pd.Series[Any]", missing: Sequence[str] = ()) -> bool:
    """Whether a column was meant as numeric: half of its cells, or of its different values, are."""
    if is_numeric(column):
        return True
    absent = MISSING_NUMBER | {fold(code) for code in missing}
    counts = column.dropna().head(2000).astype(object).value_counts()
    cells = [(like_a_number(cell), count) for cell, count in counts.items() if fold(cell) not in absent]
    numbers = [count for numeric, count in cells if numeric]
    return bool(numbers) and (2 * len(numbers) >= len(cells) or 2 * sum(numbers) >= sum(n for _, n in cells))


@dataclass(frozen=True)
class _CellReader:
    notation: Notation
    missing: set[str]
    below_limit: BelowLimit | None

    def read_all(self, cells: list[object]) -> tuple[Floats, Bools, Bools]:
        """Values, refusals and limits for a column's different cells, with one more entry for an empty cell."""
        values = np.full(len(cells) + 1, np.nan)
        refused, limited, grouped, percent = np.zeros((4, len(values)), dtype=bool)
        decimal = self.notation.decimal
        for i, cell in enumerate(cells):
            if isinstance(cell, int | float | np.number) and not isinstance(cell, bool):
                values[i] = cell
                continue
            if decimal == "." and isinstance(cell, str) and PLAIN_NUMBER.fullmatch(cell):
                values[i] = float(cell)
                continue
            text = unicodedata.normalize("NFKC", tidy(cell)).replace("−", "-")
            if text.casefold() in MISSING_NUMBER or text.casefold() in self.missing:
                continue
            limited[i] = self.below_limit is not None and text.startswith(("<", "≤"))
            percent[i] = text.endswith("%")
            text = text.lstrip("<≤= ") if limited[i] else text
            text = text.removesuffix("%").rstrip()
            if GROUPED[decimal].fullmatch(text):
                grouped[i] = bool(THOUSANDS.fullmatch(text))
                text = re.sub(rf"[^-\d{decimal}]", "", text)
            refused[i] = OTHER_MARK[decimal] in text or not PLAIN_NUMBER.fullmatch(text.replace(",", "."))
            values[i] = np.nan if refused[i] else float(text.replace(",", "."))
        present = ~np.isnan(values)
        # 12% beside 0.12, or 1,286 among small numbers, may be the same quantity written another way.
        if (present & ~percent).any():
            refused |= percent
        if not self.notation.stated and 0 < np.abs(values[present & ~grouped]).max(initial=0) < 100:
            refused |= grouped
        values[limited] *= {"half": 0.5, "limit": 1.0}.get(self.below_limit or "", np.nan)
        values[refused] = np.nan
        return values, refused, limited
