"""A model: a classifier together with all that it needs to read and check a file of new cases."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Generic

import numpy as np
import pandas as pd
from msgspec import structs

from lda_report.arrays import Bools, Floats, blocks, take_columns
from lda_report.data.groups import Groups
from lda_report.data.inputs import Input, encode, variables_of
from lda_report.data.names import Names
from lda_report.data.read import read_table
from lda_report.data.table import NoHeaderError, Table
from lda_report.errors import InputError, Problem
from lda_report.model.envelope import Envelope
from lda_report.model.fit import Classifier, SomeRule
from lda_report.phrases import listing, percent
from lda_report.spec.types import BelowLimit, Read

NOTES = {
    "unknown": "not classified, unknown category: ",
    "missing": "not classified, missing: ",
    "filled": "missing, filled from the training data: ",
    "range": "outside the training range: ",
    "moved": "beyond the transform, taken as the training minimum: ",
    "far": "far from every group",
}
MOST_NAMED = 8


@dataclass(frozen=True)
class Scored:
    """The added columns and, by input, how many rows are outside its range or in a category that it lacks."""

    added: pd.DataFrame
    outside: dict[str, int]
    unknown: dict[str, int]


@dataclass(frozen=True)
class Model(Generic[SomeRule]):
    """`variables` names the rule's variables among those that `inputs` make. `caution` travels with it."""

    title: str
    analysis: str
    caution: str
    groups: Groups
    inputs: list[Input]
    variables: list[str]
    below_limit: BelowLimit | None
    read: Read
    classifier: Classifier[SomeRule]
    envelope: Envelope

    def predict(self, data: pd.DataFrame | str | PathLike[str]) -> pd.DataFrame:
        """The input's rows in order, with `predicted`, `p_<group code>`, `score_<k>` and `note` added."""
        if not isinstance(data, pd.DataFrame | str | PathLike):
            raise InputError("predict takes a DataFrame or a path. For one case, give pd.DataFrame([case]).")
        table = self.read_cases(data if isinstance(data, pd.DataFrame) else Path(data), Read())
        added = self.score(table).added
        frame = data if isinstance(data, pd.DataFrame) else table.frame.reset_index(drop=True)
        frame = frame.set_axis(make_room(list(frame.columns), list(added.columns)), axis="columns")
        return pd.concat([frame, added.set_axis(frame.index)], axis="columns")

    @property
    def basis(self) -> str:
        """What a reader of the probabilities must know."""
        shares = zip(self.groups.spoken, self.classifier.priors, strict=True)
        priors = listing((f"{percent(share, 0)} for {name}" for name, share in shares), 8)
        text = f"The probabilities assume that the chances before the test are {priors}."
        if np.ptp(self.classifier.costs):
            text += " The stated costs of a miss also count, so the answer may not be the most probable group."
        return text if self.classifier.has_probabilities else ""

    def read_cases(self, source: Path | pd.DataFrame, options: Read) -> Table:
        """A file that does not explain itself is read in the way that the training file was."""
        wanted = [column.name for column in self.inputs]
        texts = [column.name for column in self.inputs if column.levels is not None]
        try:
            table = read_table(source, options, wanted, texts)
            self._columns(table)
        except InputError as error:
            stated = {key: value for key, value in structs.asdict(options).items() if value is not None}
            if self.read == Read():
                raise
            try:
                table = read_table(source, structs.replace(self.read, **stated), wanted, texts)
            except InputError:
                raise error from None
            # Names from the spec may stand in for a missing header, but never overrule a different one.
            if self.read.columns and not options.columns and not isinstance(error, NoHeaderError):
                raise
        return table

    def score(self, table: Table) -> Scored:
        encoded = encode(table, self.inputs, self._columns(table), self.below_limit)
        place = {variable.name: index for index, variable in enumerate(variables_of(self.inputs))}
        raw = take_columns(encoded.values, np.array([place[name] for name in self.variables], dtype=int))
        result = self.classifier.classify(raw)
        unknown = np.zeros((len(raw), len(self.variables)), dtype=bool, order="F")
        for index, name in enumerate(self._input_names):
            unknown[:, index] = encoded.unknown.get(name, False)
        # A category that training never saw is not a missing value, and nothing may fill it in.
        classified = (result.predicted >= 0) & ~unknown.any(axis=1)
        # Nor does a row of nothing but filled values describe a patient.
        classified &= ~np.isnan(raw).all(axis=1) | (not self.variables)
        columns: dict[str, object] = {
            "predicted": np.array([*self.groups.codes, None])[np.where(classified, result.predicted, -1)]
        }
        if self.classifier.has_probabilities:
            columns |= {
                f"p_{code}": np.where(classified, p, np.nan)
                for code, p in zip(self.groups.codes, result.probabilities.T, strict=True)
            }
        columns |= {f"score_{k}": np.where(classified, score, np.nan) for k, score in enumerate(result.scores.T, 1)}
        notes, outside = np.full(len(raw), "", dtype=object), (raw < self.envelope.low) | (raw > self.envelope.high)
        for rows in blocks(len(raw), raw.shape[1]):
            notes[rows] = self._notes(raw[rows], unknown[rows], outside[rows], classified[rows])
        added = pd.DataFrame(columns | {"note": notes}, index=table.frame.index)
        return Scored(added, self._rows_by_input(outside), self._rows_by_input(unknown))

    def _rows_by_input(self, flagged: Bools) -> dict[str, int]:
        return {name: int(rows) for name, rows in zip(self._input_names, flagged.sum(axis=0), strict=True) if rows}

    @cached_property
    def _input_names(self) -> list[str]:
        source = {variable.name: variable.input.name for variable in variables_of(self.inputs)}
        return [source[name] for name in self.variables]

    def _columns(self, table: Table) -> list[str]:
        problems: list[Problem] = []
        names = Names(table.columns, "column", problems)
        columns = [names.one("", column.name) or "" for column in self.inputs]
        if problems:
            lines = [f"{table.source} lacks columns that the model needs:", *(p.message for p in problems[:MOST_NAMED])]
            raise InputError(
                "\n  ".join(lines + [f"and {len(problems) - MOST_NAMED} more."] * (len(problems) > MOST_NAMED))
            )
        return columns

    def _notes(self, raw: Floats, unknown: Bools, outside: Bools, classified: Bools) -> list[str]:
        values, moved = np.array(raw, order="F"), np.zeros(raw.shape, dtype=bool)
        for transform in self.classifier.transforms:
            moved |= transform.outside_domain(values)
            transform.apply(values)
        values = self.classifier.substituted(values)
        flags = {
            "unknown": unknown,
            "missing": (np.isnan(values) | np.isnan(raw).all(axis=1, keepdims=True)) & ~unknown,
            "filled": np.isnan(raw) & classified[:, None],
            "range": outside,
            "moved": moved,
        }
        far = classified & (self.envelope.distances(values) > self.envelope.limit)
        marks = np.column_stack([*flags.values(), far])
        noted = np.flatnonzero(marks.any(axis=1))
        # Rows with the same marks share one note, so that a file that is all out of range stays quick.
        packed = np.ascontiguousarray(np.packbits(marks[noted], axis=1))
        _, first, kind = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
        texts = [self._note({name: each[row] for name, each in flags.items()}, far[row]) for row in noted[first]]
        notes = np.full(len(raw), "", dtype=object)
        notes[noted] = np.array(texts, dtype=object)[kind]
        return list(notes)

    def _note(self, flags: dict[str, Bools], far: bool) -> str:
        parts = []
        for kind, flagged in flags.items():
            if names := list(dict.fromkeys(self._input_names[column] for column in flagged.nonzero()[0])):
                more = f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
                parts.append(NOTES[kind] + ", ".join(names[:MOST_NAMED]) + more)
        return "; ".join([*parts, NOTES["far"]] if far else parts)


def make_room(columns: list[str], added: list[str]) -> list[str]:
    """The input's column names, with input_ before any that an added column would hide."""
    renamed = []
    for name in columns:
        new = name
        while new in added or (new != name and new in columns):
            new = f"input_{new}"
        renamed.append(new)
    return renamed
