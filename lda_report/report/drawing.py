"""What every figure shares: the groups' colours and marks, and where axes and legends go.

Margins are set by hand, because matplotlib's automatic layout would draw each figure twice.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lda_report.document.blocks import FULL_WIDTH
from lda_report.phrases import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

# Okabe and Ito's colours, which colour-blind readers can tell apart. Marks and dashes do that in grey print.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c7a00", "#555555"]
MARKERS = "os^DvP<X>"
DASHES = ["-", "--", "-.", ":"]
INK, GREY, PALE = "#1c2530", "#8a949f", "#e6e9ec"
LETTER_WIDTH = 0.062
LONGEST_LABEL = 32
LEGEND_ROW = 0.17


def colour(group: int) -> str:
    return COLOURS[group % len(COLOURS)]


def marks(group: int) -> dict[str, Any]:
    return {"color": colour(group), "marker": MARKERS[group % len(MARKERS)]}


def line(group: int) -> dict[str, Any]:
    return {"color": colour(group), "linestyle": DASHES[(group + group // len(COLOURS)) % len(DASHES)]}


def short(labels: Sequence[str]) -> list[str]:
    return [shorten(label, LONGEST_LABEL) for label in labels]


def label_width(labels: Sequence[str]) -> float:
    return 0.25 + LETTER_WIDTH * max(sum(1 + (letter > "\u2e7f") for letter in label) for label in short(labels))


def legend_columns(labels: Sequence[str]) -> int:
    return max(1, min(len(labels), int(FULL_WIDTH / (label_width(labels) + 0.35))))


def legend_height(labels: Sequence[str]) -> float:
    return 0.12 + LEGEND_ROW * math.ceil(len(labels) / legend_columns(labels))


def add_legend(canvas: "Canvas", handles: Sequence[Any], labels: Sequence[str]) -> None:
    canvas.legend(
        handles, short(labels), loc="upper center", ncols=legend_columns(labels), borderaxespad=0.1, labelspacing=0.4
    )


def add_axes(
    canvas: "Canvas",
    columns: int = 1,
    rows: int = 1,
    left: float = 0.6,
    top: float = 0.1,
    bottom: float = 0.45,
    gap: float = 0.6,
) -> list["Axes"]:
    """A grid of axes, row by row. Margins and gaps are in inches."""
    width, height = canvas.get_size_inches()
    each_width = (width - left - 0.15 - gap * (columns - 1)) / columns
    each_height = (height - top - bottom - gap * (rows - 1)) / rows
    return [
        canvas.add_axes(
            (
                (left + column * (each_width + gap)) / width,
                (bottom + (rows - 1 - row) * (each_height + gap)) / height,
                each_width / width,
                each_height / height,
            )
        )
        for row in range(rows)
        for column in range(columns)
    ]


def row_labels(axes: "Axes", labels: Sequence[str]) -> None:
    """Names down the side, the first on top. Plain texts draw several times faster than ticks."""
    axes.set(yticks=[], ylim=(len(labels) - 0.4, -0.6))
    for row, label in enumerate(short(labels)):
        axes.text(-0.01, row, label, transform=axes.get_yaxis_transform(), ha="right", va="center", fontsize=7.5)
