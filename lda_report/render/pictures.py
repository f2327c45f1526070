"""A figure to SVG or PNG, drawn by matplotlib in the report's style."""

import io
import warnings
from functools import cache
from typing import Any, Literal

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure as Canvas

from lda_report.document.blocks import Figure
from lda_report.resources import resource

FONTS = ["Liberation Sans", "DejaVu Sans"]
STYLE: dict[Any, Any] = {
    "font.family": FONTS,
    "font.size": 8,
    "text.parse_math": False,
    "text.color": "#1c2530",
    "axes.edgecolor": "#6b7785",
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 8.5,
    "axes.titley": 1.0,
    "xtick.color": "#47525e",
    "ytick.color": "#47525e",
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.3,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "lda-report",
}


@cache
def _settings() -> dict[Any, Any]:
    """Over matplotlib's own defaults, so that a user's matplotlibrc changes nothing."""
    for face in ("Regular", "Bold"):
        font_manager.fontManager.addfont(resource("templates") / f"fonts/LiberationSans-{face}.ttf")
    return {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"} | STYLE


def picture(figure: Figure, kind: Literal["svg", "png"]) -> bytes:
    output = io.BytesIO()
    with matplotlib.rc_context(_settings()), warnings.catch_warnings():
        # SVG keeps text as text, and whatever shows it finds a font of its own.
        if kind == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
        canvas = Canvas((figure.width, figure.height))
        figure.draw(canvas)
        metadata = dict.fromkeys(("Date", "Creator", "Format", "Type") if kind == "svg" else ("Software",))
        canvas.savefig(output, format=kind, dpi=200, metadata=metadata)
    # Arial has the same letter widths, and is what most readers' browsers have.
    return output.getvalue().replace(
        b"'Liberation Sans', 'DejaVu Sans'", b"'Liberation Sans', Arial, 'DejaVu Sans', sans-serif"
    )
