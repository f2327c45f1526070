"""SPSS syntax to commands, subcommands and words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from lda_report.data.names import Names
from lda_report.errors import InputError, Problem
from lda_report.phrases import listing

WORD = re.compile(r"""'[^']*'|"[^"]*"|[()*/]|[^\s()*/,=]+""")


@dataclass(frozen=True)
class Subcommand:
    name: str
    words: list[str]

    def __str__(self) -> str:
        return f"/{self.name} {' '.join(self.words)}".strip()

    def numbers(self) -> list[float]:
        """With n*x standing for n copies of x."""
        numbers: list[float] = []
        try:
            for word in re.sub(r" ?\* ?", "*", " ".join(w for w in self.words if w not in "()")).split():
                copies, _, value = word.rpartition("*")
                numbers += [float(value)] * min(int(copies or 1), 1000)
        except ValueError:
            numbers = []
        if not numbers:
            raise InputError(f"{self}: expected a number.")
        return numbers


def keyword(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a word stands for, in full or by its first three or more letters."""
    word = word.upper()
    matches = [choice for choice in choices if choice == word or (len(word) >= 3 and choice.startswith(word))]
    return word if word in matches else matches[0] if matches else None


def commands(text: str) -> Iterator[list[str]]:
    """Each command's words. A command ends at a period that ends a line, or at a blank line."""
    text = re.sub(r"/\*.*?(\*/|$)", " ", "\n".join(text.splitlines()), flags=re.MULTILINE)
    for command in re.split(r"\.[ \t]*(?:\n|\Z)|\n[ \t]*\n(?!\s*/)", text):
        words = WORD.findall(command)
        if words and words[0] != "*" and words[0].upper() != "COMMENT":
            yield words


def subcommands(words: list[str], names: Sequence[str]) -> Iterator[Subcommand]:
    """An unknown one keeps the name that it was typed with."""
    starts = [0] + [place + 1 for place, word in enumerate(words) if word == "/"]
    for start, stop in zip(starts, [*starts[1:], len(words) + 1], strict=True):
        if part := words[start : stop - 1]:
            yield Subcommand(keyword(part[0], names) or part[0].upper(), part[1:])


def variable_list(words: Sequence[str], known: Sequence[str], where: str) -> list[str]:
    """Names, with ALL and 'a TO b' taken in the order of `known`."""
    problems: list[Problem] = []
    names = Names(known, "variable", problems)
    chosen: list[str] = []
    for place, word in enumerate(words):
        if word.upper() == "ALL":
            chosen += known
        elif word.upper() == "TO":
            if not 0 < place < len(words) - 1:
                raise InputError(f"{where}: TO needs a variable on each side.")
        elif (name := names.one(where, word)) is not None:
            if chosen and words[place - 1].upper() == "TO" and not problems:
                first, last = known.index(chosen[-1]), known.index(name)
                if last < first:
                    raise InputError(
                        f"{where}: in {chosen[-1]} TO {name}, the first comes later. The order is {listing(known, 12)}."
                    )
                chosen += known[first + 1 : last]
            chosen.append(name)
    if problems:
        raise InputError("\n".join(f"{where}: {problem.message}" for problem in problems))
    return list(dict.fromkeys(chosen))
