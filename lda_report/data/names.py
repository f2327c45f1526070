"""Column names and group codes: tidying, matching and ordering text as people type it."""

import re
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase

from lda_report.errors import Problem, SpecError
from lda_report.phrases import listing, nearest, shorten

INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE | re.ASCII)


def tidy(cell: object) -> str:
    """A cell as text, with single spaces, composed accents and no control characters."""
    if isinstance(cell, float):
        return "" if cell != cell else f"{cell:.15g}"
    return " ".join(INVISIBLE.sub("", unicodedata.normalize("NFC", str(cell))).split())


def fold(name: object) -> str:
    """What is left of a name when letter case and character width do not count."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold()


def code_of(cell: object) -> str:
    """A group or category code. 1, 1.0, 01 and 1,00 are all '1'."""
    text = tidy(cell)
    number = re.sub(r"^(\d+),0{1,2}$", r"\1", unicodedata.normalize("NFKC", text))
    return tidy(float(number) + 0.0) if len(number) < 16 and PLAIN_NUMBER.fullmatch(number) else text


def natural_order(code: str) -> tuple[float, list[tuple[int, str]]]:
    """A sort key that puts 2 before 10, and stage2 before stage10."""
    parts = [(len(part), part) if part.isdecimal() else (0, part) for part in re.split(r"(\d+)", code.casefold())]
    return float(code) if PLAIN_NUMBER.fullmatch(code) else float("inf"), parts


class Names:
    """Finds what a spec names among the columns, variables or groups that there are."""

    def __init__(self, names: Sequence[str], kind: str, problems: list[Problem]) -> None:
        self.names, self.kind, self.problems = list(names), kind, problems
        self._by_fold: dict[str, list[str]] = {}
        for name in names:
            self._by_fold.setdefault(fold(name), []).append(name)

    def get(self, name: str) -> str | None:
        found = self._by_fold.get(fold(name), [])
        return tidy(name) if tidy(name) in found else found[0] if len(found) == 1 else None

    def one(self, key: str, name: str) -> str | None:
        """The name meant, or None with a problem recorded."""
        found = self.get(name) or self.get(code_of(name))
        if found is None:
            twins = self._by_fold.get(fold(name))
            hint = f"It could be {listing(twins)}." if twins else self._hint(name)
            self.problems.append(Problem(key, name, f"there is no {self.kind} '{shorten(name)}'. {hint}"))
        return found

    def matching(self, key: str, pattern: str) -> list[str]:
        """A name, or all that match a pattern with * or ?. Brackets are literal, because units use them."""
        if self.get(pattern) is None and ("*" in pattern or "?" in pattern):
            wanted = fold(pattern).replace("[", "[[]")
            matches = {name for folded, names in self._by_fold.items() if fnmatchcase(folded, wanted) for name in names}
            if matches:
                return [name for name in self.names if name in matches]
        found = self.one(key, pattern)
        return [] if found is None else [found]

    def all_matching(self, key: str, patterns: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(name for pattern in patterns for name in self.matching(key, pattern)))

    def _hint(self, name: str) -> str:
        # The search is slow among thousands of names, and a few suggestions are as many as anyone reads.
        return nearest(name, self.names) if len(self.problems) < 30 else ""


def refuse(problems: list[Problem]) -> None:
    if problems:
        raise SpecError(*problems)
