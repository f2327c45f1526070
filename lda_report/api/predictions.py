"""`predict` from file to file, and what its user should hear about the result."""

from collections.abc import Iterator
from pathlib import Path

from lda_report.api.cases_csv import check_csv_name, scored_csv
from lda_report.api.outputs import check_outputs, write_all
from lda_report.api.results import refusing
from lda_report.data.table import Table
from lda_report.errors import Finding
from lda_report.model.file import SavedModel, load_model
from lda_report.model.scoring import Scored
from lda_report.phrases import counted, listing
from lda_report.spec.types import Read


def write_predictions(model_file: Path, data: Path, read: Read, output: Path) -> tuple[str, list[Finding]]:
    """A line that sums up the result, and the findings."""
    check_csv_name(output)
    check_outputs([output], [model_file, data])
    model = load_model(model_file)
    with refusing():
        table = model.read_cases(data, read)
    scored = model.score(table)
    added = scored.added
    write_all({output: lambda: scored_csv(table, added)}, progress=True)
    counts = added["predicted"].value_counts()
    parts = model.groups.sizes(counts.reindex(model.groups.codes, fill_value=0).to_numpy(), 8)
    rest = f"{len(added) - counts.sum():,} not classified; {(added['note'] != '').sum():,} with a note"
    return f"{counted(len(added), 'row')}: {parts}; {rest}", list(_findings(model, table, scored))


def _findings(model: SavedModel, table: Table, scored: Scored) -> Iterator[Finding]:
    if model.caution:
        yield Finding("model-caution", "warning", model.caution)
    if names := [repr(name) for name, rows in scored.outside.items() if 2 * rows > len(scored.added)]:
        message = f"Most rows are outside the training range in {listing(names)}, so their classes are unreliable."
        yield Finding("other-units", "warning", f"{message} Check the unit: a workbook holds 6.3% as 0.063.")
    for each in model.inputs:
        if each.levels and each.name in scored.unknown:
            message = f"'{each.name}' has an unknown category in {counted(scored.unknown[each.name], 'row')}."
            yield Finding("unknown-category", "warning", f"{message} The model knows {listing(each.levels, 12)}.")
    if skipped := table.how.get("Rows skipped"):
        yield Finding("rows-skipped", "note", f"Skipped as holding no case: {skipped}.")
    if model.basis:
        yield Finding("priors", "note", model.basis)
