"""The Python interface. The command line is its first caller."""

from lda_report.api.results import Results, analyse
from lda_report.model.file import load_model
from lda_report.model.scoring import Model

__all__ = ["Model", "Results", "analyse", "load_model"]
