"""What the tool tells its user: refusals, findings, and results that cannot be computed."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Literal


class InputError(Exception):
    """The call, spec or data cannot be used. The message says where, what was found and what to change."""


@dataclass(frozen=True)
class Problem:
    """A fault in a spec that shows only against the data. `key` and `value` lead to its line."""

    key: str
    value: str | None
    message: str


class SpecError(InputError):
    """All the ways in which a spec does not fit its data."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(f"{problem.key}: {problem.message}" for problem in problems))
        self.problems = problems


@dataclass(frozen=True)
class Finding:
    """Something the reader should know. `plain` words it for the summary, which shows no others."""

    code: str
    severity: Literal["warning", "note"]
    message: str
    plain: str = ""


@dataclass(frozen=True)
class Unavailable:
    """Stands in for a result that cannot be computed."""

    reason: str


def require(module: str, extra: str) -> ModuleType:
    """Import a library that comes with one of the package's extras."""
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"This needs the library {module}, which is not installed. "
            f'In the lda-report folder, run: pip install ".[{extra}]"'
        ) from None
