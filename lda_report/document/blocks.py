"""A document, and the blocks other than tables that it is made of."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from lda_report.document.table import Table
from lda_report.spec.types import FigureId, Report

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

FULL_WIDTH = 6.8


class Italic(str):
    """A run of a paragraph that is set in italics."""


@dataclass(frozen=True)
class Paragraph:
    text: str | Sequence[str]
    style: Literal["body", "small", "verdict", "alarm", "quote", "formula"] = "body"

    @property
    def runs(self) -> list[tuple[str, bool]]:
        """Each run of text, and whether it is italic."""
        return [(run, isinstance(run, Italic)) for run in ([self.text] if isinstance(self.text, str) else self.text)]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Points:
    """A numbered list. Each point is a lead in bold, which may be empty, and its text."""

    items: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Tile:
    label: str
    figure: str
    interval: str
    meaning: str


@dataclass(frozen=True)
class Tiles:
    items: Sequence[Tile]


@dataclass(frozen=True)
class Swatch:
    fill: str
    edge: str
    lead: str
    text: str


@dataclass(frozen=True)
class Figure:
    """`draw` runs only when a format needs the picture. Sizes are in inches. A `key` is set as text beside it."""

    id: FigureId
    title: str
    caption: str
    draw: Callable[["Canvas"], None]
    height: float
    width: float = FULL_WIDTH
    key: Sequence[Swatch] = ()


Block = Paragraph | Heading | Points | Tiles | Figure | Table


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    """`form` gives what the HTML page needs to classify a new patient, if the rule allows that."""

    title: str
    byline: str
    summary: Sequence[Block]
    sections: Sequence[Section]
    provenance: str
    options: Report
    logo: bytes | None
    form: Callable[[], dict[str, Any] | None]

    def blocks(self) -> Iterator[Block]:
        yield from self.summary
        for section in self.sections:
            yield from section.blocks

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks() if isinstance(block, Table)]
