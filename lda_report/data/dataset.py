"""A table and its spec to cases: values, group, weight, patient, and whether each row may be fitted."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lda_report.arrays import Bools, Floats, Ints, take_columns, take_rows
from lda_report.data.codes import Codes
from lda_report.data.groups import Groups, read_groups
from lda_report.data.inputs import Input, Variable, encode, unread_cell, variables_of
from lda_report.data.names import Names, refuse
from lda_report.data.numbers import parse_numbers
from lda_report.data.patients import find_patients
from lda_report.data.roles import TEXT, Roles, assign_roles
from lda_report.data.table import Table
from lda_report.errors import Finding, InputError, Problem
from lda_report.phrases import listing
from lda_report.spec.types import MAX_VARIABLES, Spec

MAX_WEIGHT = 1e12
LIMIT_MEANINGS = {"half": "half the limit", "limit": "the limit", "missing": "missing"}


@dataclass(frozen=True)
class Cases:
    """`group` is -1 for a case without one. Rows of one patient share a number in `patient`."""

    values: Floats
    group: Ints
    weight: Floats
    patient: Ints
    groups: int

    def __len__(self) -> int:
        return len(self.group)

    def rows(self, chosen: Bools) -> "Cases":
        return self if chosen.all() else self.take(np.flatnonzero(chosen))

    def take(self, rows: Ints) -> "Cases":
        return Cases(take_rows(self.values, rows), self.group[rows], self.weight[rows], self.patient[rows], self.groups)

    def columns(self, columns: Ints) -> "Cases":
        return replace(self, values=take_columns(self.values, columns))

    def sample(self, most: int, seed: int = 0) -> "Cases":
        """At most `most` rows of each group, drawn at random, in their order."""
        random = np.random.default_rng(seed)
        keep = np.ones(len(self), dtype=bool)
        for j in np.flatnonzero(np.bincount(self.group) > most):
            members = np.flatnonzero(self.group == j)
            keep[members] = False
            keep[random.choice(members, most, replace=False)] = True
        return self.rows(keep)

    def counts(self, chosen: Bools | None = None) -> Floats:
        """The weighted number of cases in each group."""
        weight = self.weight if chosen is None else self.weight * chosen
        return np.bincount(self.group + 1, weight, self.groups + 1)[1:]


@dataclass(frozen=True)
class Dataset:
    """Every row of the table. `columns` has each analysis's variables, as indices into `variables`."""

    source: str
    how: dict[str, str]
    groups: Groups
    inputs: list[Input]
    columns: list[Ints]
    cases: Cases
    selected: Bools
    row_numbers: Ints
    ids: "pd.Series[Any] | None"
    left_out: dict[str, str]
    findings: list[Finding] = field(default_factory=list)

    @cached_property
    def variables(self) -> list[Variable]:
        return variables_of(self.inputs)

    @cached_property
    def eligible(self) -> Bools:
        """Rows that may be fitted if their values allow: selected, in a group, and of some weight."""
        return np.asarray(self.selected & (self.cases.group >= 0) & (self.cases.weight > 0))


def build_dataset(table: Table, spec: Spec) -> Dataset:
    problems: list[Problem] = []
    findings: list[Finding] = []
    roles = assign_roles(table, spec, problems)
    if roles.group is None:
        refuse(problems)
    assert roles.group is not None
    groups, group = read_groups(table, roles.group, spec, roles.missing[roles.group], problems, findings)
    selected = _selected(table, roles, spec, problems)
    refuse(problems)
    variables = variables_of(roles.inputs)
    columns = _columns(table, roles, variables)
    encoded = encode(table, roles.inputs, [source.name for source in roles.inputs], spec.below_limit)
    id_column, patient = find_patients(table, roles, group, findings)
    ids = None if id_column is None else table.frame[id_column].copy()
    cases = Cases(encoded.values, group, _weights(table, roles), patient, len(groups.codes))
    findings += _reading_findings(table, roles, groups, encoded.limits, spec)
    row_numbers = table.frame.index.to_numpy()
    return Dataset(
        table.source,
        table.how,
        groups,
        roles.inputs,
        columns,
        cases,
        selected,
        row_numbers,
        ids,
        roles.left_out,
        findings,
    )


def _columns(table: Table, roles: Roles, variables: list[Variable]) -> list[Ints]:
    if len(variables) > MAX_VARIABLES:
        raise InputError(
            f"There are {len(variables):,} variables, and the limit is {MAX_VARIABLES:,}. Use 'predictors'."
        )
    by_input: dict[str, list[int]] = {}
    for index, variable in enumerate(variables):
        by_input.setdefault(variable.input.name, []).append(index)
    columns = [np.array([i for name in names for i in by_input.get(name, [])], dtype=int) for names in roles.predictors]
    if not all(map(len, columns)):
        reasons = listing(f"'{name}' ({reason})" for name, reason in roles.left_out.items())
        raise InputError(
            f"{table.source} has no predictor to analyse. {f'Left out: {reasons}. ' if reasons else ''}"
            "Name numeric columns under 'predictors', and text columns under 'categorical'."
        )
    return columns


def _selected(table: Table, roles: Roles, spec: Spec, problems: list[Problem]) -> Bools:
    if spec.select is None or roles.select is None:
        return np.ones(len(table.frame), dtype=bool)
    codes = Codes.of(table.frame[roles.select])
    value = Names(list(codes.variants()), f"value in the column '{roles.select}' called", problems).one(
        "select", spec.select.value
    )
    return np.asarray(codes.among([value or ""]) == 0)


def _weights(table: Table, roles: Roles) -> Floats:
    """As in SPSS, a row whose weight is missing counts for nothing."""
    if roles.weight is None:
        return np.ones(len(table.frame))
    parsed = parse_numbers(table.frame[roles.weight], table.notation, roles.missing[roles.weight])
    if parsed.unread.any():
        raise InputError(unread_cell(table, roles.weight, parsed))
    if (wrong := (parsed.values < 0) | (parsed.values > MAX_WEIGHT)).any():
        raise InputError(
            f"{table.source}, row {table.frame.index[wrong][0]}, column '{roles.weight}': a weight counts cases, so it "
            f"must lie between 0 and {MAX_WEIGHT:g}, not {parsed.values[wrong][0]:g}."
        )
    return np.nan_to_num(parsed.values)


def _reading_findings(table: Table, roles: Roles, groups: Groups, limits: dict[str, int], spec: Spec) -> list[Finding]:
    findings = []
    for reason in dict.fromkeys(roles.left_out.values()):
        names = listing((f"'{name}'" for name, why in roles.left_out.items() if why == reason), 10)
        advice = " To use a text column, list it under 'categorical'." if reason == TEXT else ""
        findings.append(Finding("columns-left-out", "note", f"Columns left out ({reason}): {names}.{advice}"))
    if limits and spec.below_limit:
        where = listing(f"'{name}' ({count:,})" for name, count in limits.items())
        message = f"Values below a limit, such as <0.01, were read as {LIMIT_MEANINGS[spec.below_limit]} in {where}."
        findings.append(Finding("below-limit", "note", message))
    accented = [text for text in (*table.columns, *groups.codes) if not text.isascii()]
    if accented and table.how.get("Encoding") == "Windows-1252" and not spec.read.encoding:
        message = f"The file was read as Western European text, which gives '{accented[0]}'. If that is garbled,"
        findings.append(Finding("encoding", "note", f"{message} name the encoding, as in read: {{encoding: cp1251}}."))
    return findings
