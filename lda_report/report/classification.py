"""SPSS's classification tables, and the hit ratio against chance."""

from collections.abc import Iterator

import numpy as np

from lda_report.arrays import Floats
from lda_report.document.blocks import Block, Heading
from lda_report.document.formats import COEFFICIENT, COUNT, DECIMAL, PERCENT, Format
from lda_report.document.table import Column, Heads, Row, Table, columns, named_columns, rows
from lda_report.phrases import percent
from lda_report.report.descriptives import NO_GROUP, NO_VALUE, OUTLIERS
from lda_report.report.scope import Scope
from lda_report.report.score_plots import score_plots

MARGIN_OVER_CHANCE = 1.25
EDITED = "These rates are on winsorized data, edited with knowledge of each case's group, and are inflated."


def classification_blocks(scope: Scope) -> Iterator[Block]:
    outcome = scope.outcome
    if outcome.recipe.classical:
        yield Heading("Classification statistics")
        yield _processing(scope)
    if outcome.fit.classifier.has_probabilities and (outcome.recipe.classical or outcome is scope.study.lead):
        yield _priors(scope)
    if outcome.recipe.classical and outcome.canonical is not None:
        yield _fisher(scope)
    yield from score_plots(scope)
    yield _results(scope)
    yield _hit_ratio(scope)


def _processing(scope: Scope) -> Table:
    outcome = scope.outcome
    processed, dropped = (outcome.dataset.cases.weight > 0).sum(), outcome.preparation.outliers.sum()
    counts: dict[Heads, int] = {("Processed",): processed, ("Excluded", NO_GROUP): 0}
    counts["Excluded", NO_VALUE] = processed - dropped - outcome.shown.sum()
    counts |= {("Excluded", OUTLIERS): dropped} if dropped else {}
    counts[("Used in Output",)] = outcome.shown.sum()
    note = (
        "Missing values were replaced by the means of the analysis cases." * outcome.recipe.settings.mean_substitution
    )
    body = [Row(heads, [count]) for heads, count in counts.items()]
    return Table(
        "classification_processing", "Classification Processing Summary", (), [Column((), COUNT)], body, [note]
    )


def _priors(scope: Scope) -> Table:
    classifier, preparation = scope.outcome.fit.classifier, scope.outcome.preparation
    figures = np.column_stack([classifier.priors, preparation.group_rows, preparation.prepared.moments.counts])
    body = rows([*scope.groups, "Total"], [*figures, figures.sum(axis=0)])
    heads = [
        Column(("Prior",)),
        *named_columns({"Unweighted": COUNT, "Weighted": DECIMAL}, ("Cases Used in Analysis",)),
    ]
    note = ""
    if (classifier.costs != 1).any():
        heads.append(Column(("Cost of a Miss",), Format("measurement")))
        body = [Row(row.heads, [*row.cells, cost]) for row, cost in zip(body, [*classifier.costs, None], strict=True)]
        note = "A case goes to the group with the greatest probability times cost."
    return Table("priors", "Prior Probabilities for Groups", (scope.study.dataset.groups.column,), heads, body, [note])


def _fisher(scope: Scope) -> Table:
    (coefficients, constants), variables = scope.outcome.fisher, scope.outcome.fit.variables
    places, note = scope.listed(variables)
    body = rows([*scope.labels(variables[places]), "(Constant)"], [*coefficients[places], constants])
    settings = scope.outcome.recipe.settings
    basis = "Fisher's linear discriminant functions."
    if (
        settings.classifier == "separate"
        or settings.costs
        or scope.outcome.fit.classifier.functions < min(len(variables), len(scope.groups) - 1)
    ):
        basis += (
            " They use the pooled covariance, every function and no costs, so they may class a case differently from"
            " this analysis."
        )
    return Table(
        "fisher_coefficients",
        "Classification Function Coefficients",
        (),
        columns(scope.groups, COEFFICIENT),
        body,
        [basis, note],
    )


def count_rows(under: Heads, labels: list[str], counts: Floats) -> list[Row]:
    """A table of counts as SPSS sets it out: the counts, and then each row's percents."""
    totals = counts.sum(axis=1, keepdims=True)
    counts = np.hstack([counts, totals])
    percents = 100 * counts / np.where(totals > 0, totals, np.nan)
    return rows(labels, counts, (*under, "Count")) + [
        Row((*under, "%", label), list(row), PERCENT) for label, row in zip(labels, percents, strict=True)
    ]


def count_columns(scope: Scope) -> list[Column]:
    return [*columns(scope.groups, COUNT, ("Predicted Group Membership",)), Column(("Total",), COUNT)]


def _results(scope: Scope) -> Table:
    outcome, split = scope.outcome, scope.study.spec.select is not None

    def original(under: Heads, counts: Floats, selected: bool) -> list[Row]:
        ungrouped = outcome.ungrouped(selected)
        if ungrouped.any():
            return count_rows((*under, "Original"), [*scope.groups, "Ungrouped cases"], np.vstack([counts, ungrouped]))
        return count_rows((*under, "Original"), scope.groups, counts)

    under, which = (("Cases Selected",), "selected ") if split else ((), "")
    body = original(under, outcome.original.counts, True)
    notes = [f"{percent(outcome.original.accuracy.value)} of {which}original grouped cases were classified correctly."]
    if outcome.leave_one_out is not None:
        body += count_rows((*under, "Cross-validated"), scope.groups, outcome.leave_one_out.counts)
        notes.append(
            f"{percent(outcome.leave_one_out.accuracy.value)} of {which}cross-validated cases were, each by functions"
            " fitted without it."
        )
    if split:
        counts = outcome.hold_out.counts if outcome.hold_out else np.zeros_like(outcome.original.counts)
        body += original(("Cases Not Selected",), counts, False)
        notes += (
            [f"{percent(outcome.hold_out.accuracy.value)} of unselected grouped cases were."]
            if outcome.hold_out
            else []
        )
    reading = "These cases built the rule, so this table may flatter it."
    if outcome.leave_one_out is not None:
        reading = (
            "This table may flatter the rule. Its cross-validation, like SPSS's, keeps any transforms, dropped outliers"
            " and chosen variables that came from all the data."
        )
    if outcome.performance is not None:
        reading += f" With every step refitted, the accuracy is {percent(outcome.performance.accuracy.value)}."
    stub = ("",) * (2 + split) + (scope.study.dataset.groups.column,)
    return Table(
        "classification_results",
        "Classification Results",
        stub,
        count_columns(scope),
        body,
        [" ".join(notes), EDITED * outcome.fit.prepared.edited],
        reading=reading,
    )


def _hit_ratio(scope: Scope) -> Table:
    outcome = scope.outcome
    kinds = {"Original": outcome.original, "Leave-one-out": outcome.leave_one_out, "Validated": outcome.performance}
    body = [
        Row(
            (name,),
            [100 * each.accuracy.value, 100 * each.largest_share, 100 * MARGIN_OVER_CHANCE * each.largest_share],
        )
        for name, each in kinds.items()
        if each is not None
    ]
    reading = "Without validation, no hit ratio here can be taken to hold for new cases."
    if (validated := outcome.performance) is not None:
        accuracy, chance = validated.accuracy.value, validated.largest_share
        reading = f"The validated hit ratio of {percent(accuracy)} "
        if not validated.beats_chance:
            reading += "cannot be told from chance in a sample of this size."
        elif accuracy >= MARGIN_OVER_CHANCE * chance:
            reading += "meets the usual mark of a quarter above the largest group's share."
        elif accuracy > chance:
            reading += "is above the largest group's share, but not by the usual quarter" + (
                ", which no rule could reach here." if MARGIN_OVER_CHANCE * chance > 1 else "."
            )
        else:
            reading += "is no more than the largest group's share."
    heads = columns(["Hit Ratio, %", "Largest Group, %", "1.25 × Largest Group, %"], PERCENT)
    return Table(
        "hit_ratio",
        "Hit Ratio Against Chance",
        (),
        heads,
        body,
        [EDITED.replace("These", "The unvalidated") * outcome.fit.prepared.edited],
        reading=reading,
    )
