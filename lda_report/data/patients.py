"""Which rows come from one patient. If they were split between folds, validation would flatter the rule."""

import re
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from lda_report.arrays import Ints
from lda_report.data.names import fold
from lda_report.data.numbers import MISSING_NUMBER, is_numeric
from lda_report.data.roles import ID_NAME, IDENTIFIER, PATIENT_NAME, TEXT, Roles, unfit_reason, words_of
from lda_report.data.table import Table
from lda_report.errors import Finding
from lda_report.phrases import counted

MOST_SEARCHED = 100
FEWEST_PATIENTS = 10
# A finer diagnosis keeps to one group as a patient does.
DIAGNOSIS_NAME = re.compile("diagnos|dx|icd|snomed|type|histo|patholog|stage|grade|class|cause|comment|note")
# With this share of the ids blank, in runs no longer than this, an id was written on a patient's first row only.
WRITTEN_ONCE = 0.2
LONGEST_RUN = 50


def find_patients(table: Table, roles: Roles, group: Ints, findings: list[Finding]) -> tuple[str | None, Ints]:
    """The patient column, named or found, and a number for each row's patient."""
    name = roles.id or _search(table, roles, group, findings)
    if name is None:
        return None, np.arange(len(group))
    written = _numbered(table.frame[name])
    patient = _carried_down(written)
    if blank := int((written < 0).sum()):
        taken = "a patient of its own" if patient is written else "the patient of the row above"
        message = f"The id '{name}' is blank in {counted(blank, 'row')}, and each was taken as {taken}."
        findings.append(Finding("blank-ids", "warning", f"{message} If that is wrong, fill them in."))
    return name, np.where(patient < 0, patient.max() + 1 + np.arange(len(group)), patient)


def _search(table: Table, roles: Roles, group: Ints, findings: list[Finding]) -> str | None:
    """An unused column that repeats: one named for patients, or else one that behaves as if it were."""
    used = {roles.group, roles.weight, roles.select, *(each.name for each in roles.inputs)}
    unused = islice((name for name in table.columns if name not in used), MOST_SEARCHED)
    for name in sorted(unused, key=lambda name: not PATIENT_NAME.fullmatch(words_of(name))):
        column, reason = table.frame[name], unfit_reason(table, name, [])
        if reason not in (IDENTIFIER, TEXT) or column.is_unique:
            continue
        personal = reason == IDENTIFIER and PATIENT_NAME.fullmatch(words_of(name))
        named = personal or (reason == IDENTIFIER and ID_NAME.fullmatch(words_of(name)))
        patient = _carried_down(_numbered(column)) if named else _numbered(column)
        rows, patients = int((patient >= 0).sum()), int(patient.max()) + 1
        # A site or a visit number repeats too, but has few values, each in many rows.
        many = patients >= max(FEWEST_PATIENTS, np.sqrt(rows))
        ruled_out = named or name in roles.excluded or DIAGNOSIS_NAME.search(fold(name))
        guessed = many and not ruled_out and _keeps_group(patient, group)
        if patients < rows and (personal or (named and many) or guessed):
            message = f"The column '{name}' repeats, so it was taken as the patient id, and its rows kept in one fold."
            message += " If it is not one, list it under 'exclude'." * guessed
            findings.append(Finding("id-assumed", "warning" if guessed else "note", message))
            return name
    return None


def _numbered(column: "pd.Series[Any]") -> Ints:
    """From 0, with -1 for a blank."""
    place, cells = pd.factorize(column)
    if is_numeric(column):
        return place
    keys = pd.Series([None if key in MISSING_NUMBER else key for key in map(fold, cells)], dtype=object)
    return np.asarray(np.append(pd.factorize(keys)[0], -1)[place])


def _carried_down(patient: Ints) -> Ints:
    rows = np.arange(len(patient))
    last_written = np.maximum.accumulate(np.where(patient >= 0, rows, 0))
    once = (patient < 0).mean() >= WRITTEN_ONCE and (rows - last_written).max() <= LONGEST_RUN
    return patient[last_written] if once else patient


def _keeps_group(patient: Ints, group: Ints) -> bool:
    """Whether rows with one value nearly always share their group, far beyond what chance would give."""
    known = (patient >= 0) & (group >= 0)
    order = np.argsort(patient[known], kind="stable")
    patient, group = patient[known][order], group[known][order]
    pairs = np.diff(patient) == 0
    by_chance = pairs.sum() * (1 - ((np.bincount(group) / len(group)) ** 2).sum())
    return bool(by_chance >= 4 and (np.diff(group)[pairs] != 0).sum() <= 0.2 * by_chance)
