"""The seven assumptions, and the evidence behind their verdicts."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lda_report.document.blocks import Block, Figure, Paragraph
from lda_report.document.formats import COUNT, DECIMAL, P_VALUE, TEXT, TWO_PLACES
from lda_report.document.table import Cell, Row, Table, columns, named_columns
from lda_report.phrases import counted
from lda_report.report import drawing
from lda_report.report.scope import Scope
from lda_report.stats.normality import LILLIEFORS_CAP, LILLIEFORS_LEAST, SHAPIRO_RANGE

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas


def assumptions_section(scope: Scope) -> Iterator[Block]:
    yield Paragraph(
        f"These checks are on the cases and variables of the analysis '{scope.outcome.name}', after any preprocessing."
        " With many cases every test rejects, so a verdict weighs the size of a departure too. 'No concern' means that"
        " no evidence of a problem was found. The validated accuracy rests on none of them but the random sample."
    )
    yield _verdicts(scope)
    if len(scope.study.diagnostics.continuous):
        yield _normality(scope)
        yield _brown_forsythe(scope)
    if len(scope.outcome.independent):
        yield _mardia(scope)
    if scope.study.diagnostics.distances_are_telling:
        yield _distances(scope)


def _verdicts(scope: Scope) -> Table:
    rows = []
    for each in scope.study.assumptions:
        remedy = (
            "" if each.verdict == "No concern" else each.remedy if each.needed else "This rule does not rest on it."
        )
        rows.append(
            Row(
                (each.name,),
                [each.verdict, each.evidence, remedy or "No remedy needed." * (each.verdict == "No concern")],
            )
        )
    return Table(
        "assumptions",
        "Assumptions",
        ("Assumption",),
        columns(["Verdict", "Evidence", "Remedy"], TEXT),
        rows,
        wordy=True,
    )


def _sample_note(scope: Scope) -> str:
    evidence = scope.study.diagnostics
    return f"Tested on a sample of at most {evidence.tested.max():,} cases from each group." * evidence.sampled


def _normality(scope: Scope) -> Table:
    evidence = scope.study.diagnostics
    skewed = np.nan_to_num(np.abs(evidence.skewness[:, evidence.continuous])).max(axis=0)
    places, note = scope.listed(evidence.continuous, skewed, len(scope.groups))
    shown = evidence.continuous[places]
    rows = []
    for label, i in zip(scope.labels(shown), shown, strict=True):
        for j, group in enumerate(scope.groups):
            ks_p, shapiro = evidence.ks_p[j, i], evidence.shapiro[j, i]
            cells = [
                evidence.skewness[j, i],
                evidence.kurtosis[j, i],
                Cell(evidence.ks[j, i], mark="b" * bool(np.isnan(ks_p))),
            ]
            cells += [
                Cell(ks_p, mark="a" * bool(ks_p >= LILLIEFORS_CAP)),
                Cell(shapiro, mark="b" * bool(np.isnan(shapiro))),
                evidence.shapiro_p[j, i],
            ]
            rows.append(Row((label, group), cells))
    test = {"Statistic": DECIMAL, "Sig.": P_VALUE}
    heads = [
        *columns(["Skewness", "Kurtosis"]),
        *named_columns(test, ("Kolmogorov-Smirnov",)),
        *named_columns(test, ("Shapiro-Wilk",)),
    ]
    footnotes = ["A lower bound of the true significance."]
    if np.isnan(evidence.shapiro[:, shown] + evidence.ks[:, shown]).any():
        footnotes.append(
            "Not computed: the variable is constant in this group, or the group is outside the test's range"
            f" ({SHAPIRO_RANGE[0]} to {SHAPIRO_RANGE[1]:,} cases for Shapiro-Wilk, {LILLIEFORS_LEAST} or more for"
            " Kolmogorov-Smirnov)."
        )

    reading = (
        f"Skewness is beyond ±1 in some group for {(skewed > 1).sum():,} of"
        f" {counted(len(evidence.continuous), 'variable')}."
    )
    notes = [
        "Kolmogorov-Smirnov has Lilliefors' correction. Two-valued variables are not tested.",
        _sample_note(scope),
        note,
    ]
    return Table("normality", "Tests of Normality", ("Variable", "Group"), heads, rows, notes, footnotes, reading)


def _brown_forsythe(scope: Scope) -> Table:
    evidence = scope.study.diagnostics
    test, (places, note) = evidence.brown_forsythe, scope.listed(evidence.continuous)
    shown = evidence.continuous[places]
    rows = [
        Row((label,), [evidence.sd_ratio[i], test.f[i], test.df1, test.df2, test.p[i]])
        for label, i in zip(scope.labels(shown), shown, strict=True)
    ]
    heads = named_columns(
        {"Largest SD / Smallest": TWO_PLACES, "F": DECIMAL, "df1": COUNT, "df2": COUNT, "Sig.": P_VALUE}
    )
    clear = ((test.p < 0.05) & ~(evidence.sd_ratio < 1.5))[evidence.continuous].sum()
    reading = (
        f"In {clear:,} of {counted(len(evidence.continuous), 'variable')}, one group's SD is at least 1.5 times"
        " another's with p < .05."
    )
    return Table(
        "brown_forsythe",
        "Brown-Forsythe Tests of Equal Variances",
        ("Variable",),
        heads,
        rows,
        [_sample_note(scope), note],
        reading=reading,
    )


def _mardia(scope: Scope) -> Table:
    tests = scope.study.diagnostics.mardia
    heads = named_columns({"b1": DECIMAL, "Chi-square": DECIMAL, "df": COUNT, "Sig.": P_VALUE}, ("Skewness",))
    heads += named_columns({"b2": DECIMAL, "Expected": DECIMAL, "z": DECIMAL, "Sig.": P_VALUE}, ("Kurtosis",))
    rows = [
        Row((label,), list(vars(test).values()) if test else [None] * len(heads), mark="" if test else "a")
        for label, test in zip(scope.groups, tests, strict=True)
    ]
    notes = [f"On {counted(len(scope.outcome.independent), 'variable')} of the rule.", _sample_note(scope)]
    footnotes = ["Not computed: the group has too few cases, or a singular covariance matrix."] * (None in tests)
    return Table("mardia", "Mardia's Tests of Multivariate Normality", ("Group",), heads, rows, notes, footnotes)


def _distances(scope: Scope) -> Figure:
    evidence = scope.study.diagnostics

    def draw(canvas: "Canvas") -> None:
        (axes,) = drawing.add_axes(canvas)
        ends = evidence.expected_distances[[0, -1]]
        axes.plot(ends, ends, color=drawing.GREY, linewidth=0.8)
        axes.plot(evidence.expected_distances, evidence.observed_distances, "o", color=drawing.INK, markersize=2.2)
        axes.set(xlabel=f"Chi-square quantile, {len(scope.outcome.independent)} df", ylabel="Squared distance")

    caption = (
        "Each case's Mahalanobis distance from its group's mean. Normal groups follow the line; points far above it are"
        " outliers or heavy tails."
    )
    return Figure("distance_plot", "Chi-square Q-Q Plot", caption, draw, 2.2, 4.2)
