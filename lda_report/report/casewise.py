"""Rows about individual cases. Nothing here is built unless `report.casewise` asks."""

from collections.abc import Iterator

import numpy as np

from lda_report.analysis.casewise import Listing, list_cases
from lda_report.data.dataset import Dataset
from lda_report.data.names import tidy
from lda_report.document.blocks import Block, Paragraph
from lda_report.document.formats import COUNT, DECIMAL, TEXT
from lda_report.document.table import Cell, Column, Row, Table, columns, named_columns
from lda_report.report.classification import EDITED
from lda_report.report.scope import Scope

DISTANCE = "Squared Mahalanobis Distance to Centroid"
MOST_ROWS = 5000


def casewise_blocks(scope: Scope) -> Iterator[Block]:
    outcome, dataset = scope.outcome, scope.study.dataset
    original, left_out = list_cases(outcome, scope.study.spec.report.casewise)
    body = _rows(scope, "Original", original) + (_rows(scope, "Cross-validated", left_out) if left_out else [])
    highest = {
        "Predicted Group": TEXT,
        "P(D>d | G=g)": DECIMAL,
        "df": COUNT,
        "P(G=g | D=d)": DECIMAL,
        DISTANCE: DECIMAL,
    }
    heads = [Column(("Actual Group",), TEXT), *named_columns(highest, ("Highest Group",))]
    heads += named_columns({"Group": TEXT, "P(G=g | D=d)": DECIMAL, DISTANCE: DECIMAL}, ("Second Highest Group",))
    heads += columns((f"Function {k + 1}" for k in range(original.scores.shape[1])), under=("Discriminant Scores",))
    # A rule without distances or probabilities has nothing to put in those columns.
    filled = [
        j
        for j in range(len(heads))
        if any(not isinstance(row.cells[j], float) or np.isfinite(row.cells[j]) for row in body)
    ]
    notes = [
        "** Misclassified." + " u Unselected." * (not dataset.selected.all()),
        "Original rows measure distance on the functions, and cross-validated rows on the variables."
        * (left_out is not None),
        f"The first {MOST_ROWS:,} cases only; --save-cases writes them all." * (len(original.rows) > MOST_ROWS),
        EDITED.replace("rates", "rows") * outcome.fit.prepared.edited,
    ]
    if body:
        body = [Row(row.heads, [row.cells[j] for j in filled]) for row in body]
        yield Table(
            "casewise", "Casewise Statistics", ("", _case_head(dataset)), [heads[j] for j in filled], body, notes
        )
    else:
        yield Paragraph("There is no such case to list.")
    if len(dropped := np.flatnonzero(outcome.preparation.outliers)[:MOST_ROWS]):
        body = [Row((_case_name(dataset, row),), [scope.groups[dataset.cases.group[row]]]) for row in dropped]
        yield Table(
            "outlier_cases", "Cases Dropped as Outliers", (_case_head(dataset),), [Column(("Group",), TEXT)], body
        )


def _case_head(dataset: Dataset) -> str:
    return "Case Number" if dataset.ids is None else str(dataset.ids.name)


def _case_name(dataset: Dataset, row: int) -> str:
    return ("" if dataset.ids is None else tidy(dataset.ids.iloc[row])) or str(row + 1)


def _rows(scope: Scope, kind: str, listing: Listing) -> list[Row]:
    dataset, groups = scope.study.dataset, scope.groups
    probabilities = (
        listing.probabilities if scope.outcome.fit.classifier.has_probabilities else listing.probabilities * np.nan
    )
    typicality, body = listing.typicality, []
    for i, row in enumerate(listing.rows[:MOST_ROWS]):
        actual, (first, second) = dataset.cases.group[row], listing.ranking[i]
        predicted = Cell(groups[first], mark="**" * bool(0 <= actual != first))
        df = listing.df if np.isfinite(typicality[i]) else np.nan
        cells = [
            groups[actual] if actual >= 0 else "ungrouped",
            predicted,
            typicality[i],
            df,
            probabilities[i, 0],
            listing.distances[i, 0],
        ]
        cells += [groups[second], probabilities[i, 1], listing.distances[i, 1], *listing.scores[i]]
        body.append(Row((kind, _case_name(dataset, row)), cells, mark="u" * (not dataset.selected[row])))
    return body
