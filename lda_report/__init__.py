"""Discriminant analysis with SPSS's tables, a validated accuracy and a first page for clinicians."""

from importlib import import_module
from typing import TYPE_CHECKING

from lda_report.errors import InputError
from lda_report.version import __version__

if TYPE_CHECKING:
    from lda_report.api import Model, Results, analyse, load_model

__all__ = ["InputError", "Model", "Results", "__version__", "analyse", "load_model"]


def __getattr__(name: str) -> object:
    # Imported on use, so that `lda-report --help` does not wait for numpy and pandas.
    if name in __all__:
        return getattr(import_module("lda_report.api"), name)
    raise AttributeError(f"module 'lda_report' has no attribute {name!r}")
