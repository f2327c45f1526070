"""The picture of 1,000 patients: one square each, by what they have and what the rule says."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lda_report.analysis.clinical import Clinical
from lda_report.analysis.study import Study
from lda_report.document.blocks import Figure, Swatch
from lda_report.phrases import percent
from lda_report.report.drawing import INK, colour

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

ACROSS, DOWN = 50, 20
MOST_GROUPS = 5
WHITE, NEUTRAL = "#ffffff", "#b9c6d2"


def thousand_figure(study: Study, clinical: Clinical) -> Figure:
    parts = list(_by_result(study, clinical) if clinical.positive is not None else _by_group(study, clinical))

    def draw(canvas: "Canvas") -> None:
        from matplotlib.patches import PathPatch
        from matplotlib.path import Path

        axes = canvas.add_axes((0, 0, 1, 1), xlim=(-0.2, ACROSS), ylim=(DOWN, -0.2))
        axes.set_axis_off()
        square, start = 0.68 * np.array([[0, 0], [1, 0], [1, 1], [0, 1]]), 0
        for count, swatch in parts:
            corners = np.column_stack(np.divmod(np.arange(start, start + count), DOWN))
            if count:
                squares = Path.make_compound_path_from_polys(corners[:, None] + square)
                axes.add_artist(
                    PathPatch(
                        squares, facecolor=swatch.fill, edgecolor=swatch.edge, linewidth=0.5, capstyle="projecting"
                    )
                )
            start += count

    caption = "Each square is one patient. The groups are as common as in this study."
    if clinical.positive is not None and clinical.prevalence is not None:
        members = study.dataset.groups.members(clinical.positive)
        caption = (
            f"Each square is one patient, in a setting where patients {members} make up {percent(clinical.prevalence)}."
        )
    return Figure("thousand_plot", "", caption, draw, 1.56, 3.9, [swatch for _, swatch in parts])


def _part(count: int, possible: bool, fill: str, edge: str, text: str) -> tuple[int, Swatch]:
    """A result that did happen in testing is never shown as 0."""
    return count, Swatch(fill, edge, "Under 1" if possible and not count else f"{count:,}", text)


def _by_result(study: Study, clinical: Clinical) -> Iterator[tuple[int, Swatch]]:
    assert clinical.positive is not None
    positive, counts, result = clinical.positive, clinical.thousand, clinical.diagnostic(clinical.positive)
    name, own = study.dataset.groups.spoken[positive], colour(positive)
    found, with_it, called = counts[positive, positive], counts[positive].sum(), counts[:, positive].sum()
    yield _part(found, result.true_positive > 0, own, own, f"are {name}, and are found")
    yield _part(with_it - found, result.false_negative > 0, INK, INK, f"are {name}, but are missed")
    yield _part(called - found, result.false_positive > 0, WHITE, INK, f"are not {name}, but get a false alarm")
    yield _part(
        1000 - with_it - called + found, result.true_negative > 0, NEUTRAL, NEUTRAL, f"are not {name}, and are cleared"
    )


def _by_group(study: Study, clinical: Clinical) -> Iterator[tuple[int, Swatch]]:
    counts, tested, groups = clinical.thousand, clinical.validated.performance.counts, study.dataset.groups
    if len(counts) <= MOST_GROUPS:
        for j in range(len(counts)):
            yield _part(
                counts[j, j],
                tested[j, j] > 0,
                colour(j),
                colour(j),
                f"of {counts[j].sum():,} {groups.members(j)} are placed correctly",
            )
    else:
        yield _part(counts.trace(), tested.trace() > 0, NEUTRAL, NEUTRAL, "are put into the right group")
    yield _part(1000 - counts.trace(), tested.trace() < tested.sum(), INK, INK, "are put into a wrong group")
