"""Which codes of the group column count, their order and labels, and each row's group."""

from difflib import SequenceMatcher

import numpy as np
from msgspec import Struct

from lda_report.arrays import Floats, Ints
from lda_report.data.codes import Codes, spelling_key
from lda_report.data.names import Names, code_of, tidy
from lda_report.data.table import Table
from lda_report.errors import Finding, InputError, Problem
from lda_report.phrases import counted, listing, shorten
from lda_report.spec.types import MAX_GROUPS, Spec


class Groups(Struct, frozen=True):
    """`positive` is the index of the condition being detected, where that is known."""

    column: str
    codes: list[str]
    labels: list[str]
    positive: int | None = None

    @property
    def spoken(self) -> list[str]:
        """Labels for a sentence. A bare code such as 1 says nothing there, so it takes its column's name."""
        if self._are_bare:
            return [f"{shorten(self.column, 20)} = {label}" for label in self.labels]
        return [shorten(label, 50) for label in self.labels]

    @property
    def _are_bare(self) -> bool:
        return all(len(label) <= 3 for label in self.labels)

    def members(self, group: int) -> str:
        """What follows 'patients' to pick out one group."""
        return f"{'with' if self._are_bare else 'in the group'} {self.spoken[group]}"

    def sizes(self, counts: Floats, most: int) -> str:
        return listing((f"{name} ({count:,.0f})" for name, count in zip(self.spoken, counts, strict=True)), most)

    def find(self, key: str, name: str, problems: list[Problem]) -> int | None:
        """The index of the group that a spec names by its code or its label."""
        codes, label = Names(self.codes, "group", problems), Names(self.labels, "group", []).get(name)
        if label is not None and codes.get(code_of(name)) is None:
            return self.labels.index(label)
        code = codes.one(key, name)
        return None if code is None else self.codes.index(code)


def read_groups(
    table: Table, column: str, spec: Spec, missing: list[str], problems: list[Problem], findings: list[Finding]
) -> tuple[Groups, Ints]:
    """The groups, and each row's index among them; -1 for a row whose code is missing or not listed."""
    given = dict.fromkeys(spec.groups, "") if isinstance(spec.groups, list) else spec.groups or {}
    listed = {code_of(code): tidy(label) for code, label in given.items()}
    if len(listed) > MAX_GROUPS or (not listed and table.frame[column].head(5000).nunique() > 10 * MAX_GROUPS):
        raise _too_many(table, column, len(listed) or table.frame[column].nunique())
    found = Codes.of(table.frame[column], missing, table.missing_ranges.get(column, []), list(listed))
    variants = found.variants()
    codes = list(listed or variants)
    if len(codes) > MAX_GROUPS:
        raise _too_many(table, column, len(codes))
    group = found.among(codes)
    if listed:
        present = Names(found.spellings, f"code in the column '{column}' called", problems)
        for index in np.setdiff1d(np.arange(len(codes)), group):
            present.one("groups", codes[index])
    else:
        findings += _check_spellings(table, column, found, variants)
    findings += _ungrouped(table, found, group)
    labels = [listed.get(code) or table.value_labels.get(column, {}).get(code) or code for code in codes]
    if len(set(labels)) < len(labels):
        labels = [
            f"{label} ({code})" if labels.count(label) > 1 else label for label, code in zip(labels, codes, strict=True)
        ]
    groups = Groups(column, codes, labels)
    if spec.positive is not None:
        positive = groups.find("positive", spec.positive, problems)
    else:
        positive = codes.index("1") if sorted(codes) == ["0", "1"] else None
        if positive is None and spec.prevalence is not None:
            problems.append(Problem("prevalence", None, "say which group it is the prevalence of, with 'positive'."))
    return Groups(column, codes, labels, positive), np.maximum(group, -1)


def _too_many(table: Table, column: str, count: int) -> InputError:
    return InputError(
        f"{table.source}: the group column '{column}' has {count:,} different values, and the limit is {MAX_GROUPS} "
        "groups. It looks like a measurement or an id; 'group' must name the column of diagnoses or classes."
    )


def _check_spellings(table: Table, column: str, found: Codes, variants: dict[str, list[str]]) -> list[Finding]:
    findings, counts = [], found.counts()
    for code, same in variants.items():
        spelt = listing(f"'{spelling}' ({counts[spelling]:,})" for spelling in same)
        # In a code as short as the genotypes AA, Aa and aa, letter case may be the whole meaning.
        if len(same) > 1 and len(spelling_key(code)) <= 2 and spelling_key(code) != "no":
            raise InputError(
                f"{table.source}: the column '{column}' holds {spelt}, which differ only in spelling. List the real "
                f"codes in the spec, as in groups: [{', '.join(variants)}]; other spellings then join them."
            )
        if len(same) > 1:
            findings.append(Finding("group-spellings", "note", f"The spellings {spelt} were read as one group."))
        for other in variants:
            alike = SequenceMatcher(None, spelling_key(code), spelling_key(other)).ratio() >= 0.8
            if alike and 10 * counts[code] <= counts[other] and not any(map(str.isdigit, code)):
                message = f"The small group '{code}' ({counted(counts[code], 'row')}) is spelt much like '{other}'."
                findings.append(
                    Finding("group-spellings", "warning", f"{message} If it is a typing error, correct it.")
                )
    return findings


def _ungrouped(table: Table, found: Codes, group: Ints) -> list[Finding]:
    findings = []
    if (absent := group == -1).any():
        rows = (
            listing(table.frame.index[absent][:1000])
            if absent.sum() <= 6
            else f"the first is {table.frame.index[absent][0]}"
        )
        message = f"The group is missing in {counted(absent.sum(), 'row')} (row numbers: {rows})."
        findings.append(Finding("ungrouped-rows", "note", f"{message} They are classified, but not fitted or scored."))
    if (other := group == -2).any():
        codes = listing(f"'{shorten(found.spellings[place])}'" for place in np.unique(found.place[other]))
        message = (
            f"Codes that 'groups' does not list were left out of the fit: {codes}, in {counted(other.sum(), 'row')}."
        )
        plain = (
            f"The study left out {counted(other.sum(), 'case')} from other groups. The rule cannot recognise those"
            " groups."
        )
        findings.append(Finding("unlisted-groups", "warning", message, plain))
    return findings
