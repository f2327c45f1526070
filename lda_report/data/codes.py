"""A column of group or category codes, with the spellings of one code brought together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lda_report.arrays import Ints
from lda_report.data.names import PLAIN_NUMBER, code_of, fold, natural_order
from lda_report.data.numbers import MISSING


def spelling_key(code: str) -> str:
    return fold(code).rstrip(".") or code


@dataclass(frozen=True)
class Codes:
    """The different codes as they are spelt, and each row's place among them; -1 where it is missing."""

    spellings: list[str]
    place: Ints

    @classmethod
    def of(
        cls,
        column: "pd.Series[Any]",
        missing: Sequence[str] = (),
        ranges: Sequence[tuple[float, float]] = (),
        listed: Sequence[str] = (),
    ) -> "Codes":
        """A code in `listed` is never missing, so that a group may be called NA."""
        place, cells = pd.factorize(column)
        absent = ({*MISSING} | {fold(code_of(code)) for code in missing}) - {*listed, *map(fold, listed)}

        def is_missing(code: str) -> bool:
            in_range = ranges and PLAIN_NUMBER.fullmatch(code) and any(a <= float(code) <= b for a, b in ranges)
            return bool(in_range) or code in absent or (fold(code) in absent and fold(code) not in MISSING)

        numbers: dict[str, int] = {}
        codes = map(code_of, cells.tolist())
        lookup = [-1 if is_missing(code) else numbers.setdefault(code, len(numbers)) for code in codes]
        return cls(list(numbers), np.array([*lookup, -1])[place])

    def counts(self) -> Counter[str]:
        counts = np.bincount(self.place + 1, minlength=len(self.spellings) + 1)[1:]
        return Counter(dict(zip(self.spellings, counts.tolist(), strict=True)))

    def variants(self) -> dict[str, list[str]]:
        """Each code, in natural order and its commonest spelling, with all of its spellings."""
        by_key: dict[str, list[str]] = {}
        for spelling, _ in self.counts().most_common():
            by_key.setdefault(spelling_key(spelling), []).append(spelling)
        return {same[0]: same for same in sorted(by_key.values(), key=lambda same: natural_order(same[0]))}

    def among(self, codes: Sequence[str]) -> Ints:
        """Each row's index in `codes`; -1 where it is missing and -2 where it is some other code."""
        exact = {code: index for index, code in enumerate(codes)}
        keys = Counter(map(spelling_key, codes))
        loose = {spelling_key(code): index for code, index in exact.items() if keys[spelling_key(code)] == 1}
        lookup = [exact.get(spelling, loose.get(spelling_key(spelling), -2)) for spelling in self.spellings]
        return np.asarray(np.array([*lookup, -1])[self.place])
