"""What each column of a table is for: the roles that the spec gives, and the predictors that are left."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lda_report.arrays import Floats
from lda_report.data.codes import Codes
from lda_report.data.inputs import Input
from lda_report.data.names import Names, fold, tidy
from lda_report.data.numbers import MISSING_NUMBER, holds_numbers, is_numeric
from lda_report.data.table import Table
from lda_report.errors import Problem
from lda_report.spec.types import MAX_CATEGORIES, Spec

PERSON = r"(patient|pat|pt|subject|subj|participant|person|individual|animal)"
NUMBERED = r"(id|no|nr|num|number|code)"
PATIENT_NAME = re.compile(rf"id|mrn|pid|u?subjid|{PERSON}( ?{NUMBERED})?")
ID_NAME = re.compile(
    rf"(.* )?(id|identifier|mrn)( .*)?|(case|sample|record|study|row|obs|serial|hospital|nhs|chart)( ?{NUMBERED})?"
    r"|(fall|patienten|studien) ?(nummer|nr)|ssn|accession.*|code|no|nr|index|#|"
)
# Whole numbers this long, and all of about one length, are telephone or record numbers or dates.
SERIAL_DIGITS = 8

IDENTIFIER = "an identifier or row counter"
EMPTY = "empty"
TEXT = "text or dates"
UNNAMED = "no name in the header"


@dataclass(frozen=True)
class Roles:
    """`predictors` has each analysis's columns. `left_out` gives the reason for each that nobody asked to drop."""

    group: str | None
    id: str | None
    weight: str | None
    select: str | None
    inputs: list[Input]
    predictors: list[list[str]]
    missing: dict[str, list[str]]
    left_out: dict[str, str]
    excluded: set[str]


def words_of(name: str) -> str:
    """'PatientID' and 'patient_id' as 'patient id'."""
    return " ".join(re.split(r"[\s_.\-]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))).strip()


def is_identifier(table: Table, name: str) -> bool:
    """Known by its name or, for a numeric column, by being a counter or a serial number."""
    column = table.frame[name]
    numbers = column.head(1000).dropna().to_numpy(dtype=float) if is_numeric(column) else None
    if numbers is not None and ((numbers != numbers.round()) | np.isinf(numbers)).any():
        return False
    if PATIENT_NAME.fullmatch(words_of(name)) or ID_NAME.fullmatch(words_of(name)):
        # Few values in many rows make a category, as with a column 'patient' that says yes or no.
        return column.head(1000).nunique() > min(2, len(column) // 3)
    if numbers is not None and _are_serial(numbers):
        return True
    if numbers is None or len(np.unique(numbers)) < len(numbers):
        return False
    first_and_unnamed = name in table.unnamed and name == table.frame.columns[0]
    return first_and_unnamed or (len(numbers) >= 20 and bool(np.ptp(numbers) == len(numbers) - 1))


def _are_serial(numbers: Floats) -> bool:
    """A measurement that is as large is either rounded, like cells in a litre, or a small one with an offset."""
    if len(numbers) < 5 or np.ptp(numbers) < 1000:
        return False
    short, long = np.log10(np.maximum(np.quantile(numbers, [0.1, 0.9]), 1)).astype(int) + 1
    return bool(short >= SERIAL_DIGITS and long - short <= 1 and (numbers % 10 != 0).mean() > 0.5)


def unfit_reason(table: Table, name: str, missing: list[str]) -> str | None:
    """Why a column is no predictor unless the spec names it."""
    column = table.frame[name]
    if _is_empty(column):
        return EMPTY
    if is_identifier(table, name):
        return IDENTIFIER
    if name in table.unnamed and table.how.get("Column names") != "from the spec":
        return UNNAMED
    return None if holds_numbers(column, missing) else TEXT


def _is_empty(column: "pd.Series[Any]") -> bool:
    if is_numeric(column):
        return bool(pd.isna(column.iloc[:1]).all() and column.isna().all())
    return all(fold(cell) in MISSING_NUMBER for cell in column.dropna())


def assign_roles(table: Table, spec: Spec, problems: list[Problem]) -> Roles:
    names = Names(table.columns, "column", problems)
    select = spec.select.column if spec.select else None
    named = {"group": spec.group, "id": spec.id, "weight": spec.weight, "select": select}
    role = {key: names.one(key, name) for key, name in named.items() if name is not None}
    for key, column in role.items():
        if key != "group" and column is not None and column == role["group"]:
            problems.append(Problem(key, None, f"'{column}' is the group column, and cannot have a second role."))
    taken = {column: key for key, column in role.items() if column is not None}
    excluded = set(names.all_matching("exclude", spec.exclude))
    references = dict.fromkeys(spec.categorical) if isinstance(spec.categorical, list) else spec.categorical
    categorical = {name: level for key, level in references.items() for name in names.matching("categorical", key)}
    labels = {names.one("labels", name): tidy(label) for name, label in spec.labels.items()}
    missing = _missing_codes(table, spec, names)
    left_out: dict[str, str] = {}

    def choose(patterns: list[str] | None) -> list[str]:
        chosen = []
        for pattern in ["*"] if patterns is None else patterns:
            exact = patterns is not None and names.get(pattern) is not None
            for name in table.columns if patterns is None else names.matching("predictors", pattern):
                if name in taken and exact:
                    problems.append(Problem("predictors", pattern, f"'{name}' is the {taken[name]} column."))
                if name in taken or name in excluded:
                    continue
                reason = unfit_reason(table, name, missing[name])
                if reason == EMPTY or (reason and not exact and name not in categorical):
                    left_out[name] = reason
                else:
                    chosen.append(name)
        if patterns == spec.predictors:
            chosen += (name for name in categorical if name not in {*taken, *excluded, *left_out})
        return list(dict.fromkeys(chosen))

    # As with SPSS's VARIABLES, a list at the top counts for listwise deletion even where no analysis uses it.
    lists = [spec.predictors] * (spec.predictors is not None) + [analysis.predictors for analysis in spec.analyses]
    chosen = {key: choose(patterns) for key, patterns in {repr(patterns): patterns for patterns in lists}.items()}
    used = list(dict.fromkeys(name for columns in chosen.values() for name in columns))
    inputs = [
        Input(
            name,
            labels.get(name) or table.labels.get(name, name),
            missing[name],
            table.missing_ranges.get(name, []),
            _levels(table, name, categorical[name], missing[name], problems) if name in categorical else None,
        )
        for name in used
    ]
    left_out = {name: reason for name, reason in left_out.items() if name not in used}
    predictors = [chosen[repr(analysis.predictors)] for analysis in spec.analyses]
    others = role.get("id"), role.get("weight"), role.get("select")
    return Roles(role["group"], *others, inputs, predictors, missing, left_out, excluded)


def _missing_codes(table: Table, spec: Spec, names: Names) -> dict[str, list[str]]:
    everywhere = spec.missing if isinstance(spec.missing, list) else []
    missing = {name: everywhere + table.missing_codes.get(name, []) for name in table.columns}
    if isinstance(spec.missing, dict):
        for pattern, codes in spec.missing.items():
            for name in names.matching("missing", pattern):
                missing[name] += codes
    return missing


def _levels(
    table: Table, name: str, reference: str | None, missing: list[str], problems: list[Problem]
) -> dict[str, str]:
    variants = Codes.of(table.frame[name], missing, table.missing_ranges.get(name, [])).variants()
    # Two-letter codes that differ in case, such as genotypes, are different levels.
    codes = [
        code
        for first, same in variants.items()
        for code in (same if len(first) == 2 and fold(first) != "no" else [first])
    ]
    if len(codes) > MAX_CATEGORIES:
        message = f"'{name}' has {len(codes):,} different values, and the limit is {MAX_CATEGORIES}."
        problems.append(Problem("categorical", name, message))
        return {}
    if reference is not None and (
        first := Names(codes, f"level of '{name}' called", problems).one("categorical", reference)
    ):
        codes.sort(key=lambda code: code != first)
    return {code: table.value_labels.get(name, {}).get(code, code) for code in codes}
