"""Any supported file, or a DataFrame, to a `Table`."""

from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from lda_report.data.delimited import HEAD_CELLS, read_delimited
from lda_report.data.names import Names, code_of, tidy
from lda_report.data.numbers import MARK_NAMES, Notation, decimal_mark
from lda_report.data.table import Rows, Table, drop_other_rows, filled, header_with, locate_header, name_columns
from lda_report.errors import InputError, Problem, SpecError, require
from lda_report.phrases import listing
from lda_report.spec.types import Read

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_table(
    source: Path | pd.DataFrame, options: Read, wanted: Sequence[str], text_columns: Sequence[str] = ()
) -> Table:
    """The header is the row that holds one of the `wanted` columns. `text_columns` hold codes, not quantities."""
    if isinstance(source, pd.DataFrame):
        frame = source.set_axis(pd.RangeIndex(1, len(source) + 1))
        notation = Notation(options.decimal or ".", options.decimal is not None)
        return name_columns(Table("The data", frame, {"Format": "pandas DataFrame"}, notation), list(source.columns))
    if not source.is_file():
        raise InputError(f"{source} is not a file." if source.exists() else f"{source}: there is no such file.")
    if source.suffix.lower() in (".sav", ".zsav"):
        return _read_sav(source, options)
    if source.suffix.lower() in WORKBOOKS:
        return drop_other_rows(_read_workbook(source, options, wanted))
    return drop_other_rows(read_delimited(source, options, wanted, text_columns))


def _read_workbook(path: Path, options: Read, wanted: Sequence[str]) -> Table:
    calamine = require("python_calamine", "excel")
    try:
        with calamine.CalamineWorkbook.from_path(str(path)) as book:
            names = book.sheet_names
            if options.sheet is not None:
                problems: list[Problem] = []
                names = [Names(names, "sheet", problems).one("sheet", options.sheet)]
                if problems:
                    raise SpecError(*problems)
                names = [name for name in book.sheet_names if tidy(name) == tidy(names[0])]
            merges = path.suffix.lower() != ".ods"
            opened = {name: book.get_sheet_by_name(name, load_merged_cells=merges) for name in names}
            sheets = {name: each.to_python(skip_empty_area=False) for name, each in opened.items()}
    except calamine.CalamineError as error:
        raise InputError(f"{path} cannot be opened as a workbook ({error}). Save it again as .xlsx or CSV.") from None
    sheet = _choose_sheet(path, sheets, wanted)
    rows = sheets[sheet]
    header, above = locate_header(rows, wanted, options.columns, str(path))
    if len(header) > len(rows[0]):
        raise InputError(f"{path} has {len(rows[0])} columns, but read.columns names {len(header)}.")
    decimal = options.decimal or decimal_mark(islice(chain.from_iterable(rows[above:]), HEAD_CELLS), "", str(path))
    cells = np.array(rows[above:], dtype=object).reshape(-1, len(rows[0]))
    # A cell merged down a patient's rows holds for all of them.
    for (top, left), (bottom, right) in opened[sheet].merged_cell_ranges if merges else []:
        if above <= top < len(rows) and left == right < len(rows[0]):
            cells[top - above : bottom - above + 1, left] = rows[top][left]
    cells[cells == ""] = np.nan
    frame = pd.DataFrame(cells, index=pd.RangeIndex(above + 1, len(rows) + 1), dtype=object).infer_objects()
    how = {"Format": "Workbook", "Sheet": sheet, "Column names": "from the spec" if options.columns else f"row {above}"}
    if decimal == ",":
        how["Decimal mark"] = f"{MARK_NAMES[decimal]}, in cells that hold text"
    return name_columns(Table(str(path), frame, how, Notation(decimal, options.decimal is not None)), header)


def _choose_sheet(path: Path, sheets: dict[str, Rows], wanted: Sequence[str]) -> str:
    def holds_data(rows: Rows) -> bool:
        number = header_with(rows, wanted)
        return number is not None and sum(filled(row) > 1 for row in rows[number : number + 10]) > 4

    used = [name for name, rows in sheets.items() if any(map(filled, rows))]
    candidates = [name for name in used if holds_data(sheets[name])] or used
    if len(candidates) > 1:
        raise InputError(
            f"{path}: the data could be in the sheets {listing(f'{name!r}' for name in candidates)}. Name one in the "
            f'spec, as in read: {{sheet: {candidates[-1]}}}. With init, add --sheet "{candidates[-1]}".'
        )
    if not candidates:
        raise InputError(f"{path} is empty.")
    return candidates[0]


def _read_sav(path: Path, options: Read) -> Table:
    pyreadstat = require("pyreadstat", "spss")
    try:
        frame, meta = pyreadstat.read_sav(str(path), user_missing=True, encoding=options.encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"{path} cannot be opened as an SPSS data file ({error}).") from None
    spans = {tidy(name): [(span["lo"], span["hi"]) for span in found] for name, found in meta.missing_ranges.items()}
    how = {"Format": "SPSS data file, with its labels and user-missing codes"}
    table = Table(
        str(path),
        frame.set_axis(pd.RangeIndex(1, len(frame) + 1)),
        how,
        labels={tidy(name): tidy(label) for name, label in meta.column_names_to_labels.items() if label},
        value_labels={
            tidy(name): {code_of(code): tidy(label) for code, label in labels.items()}
            for name, labels in meta.variable_value_labels.items()
        },
        missing_codes={name: [code_of(low) for low, high in found if low == high] for name, found in spans.items()},
        missing_ranges={
            name: [(max(low, -1e300), min(high, 1e300)) for low, high in found if low != high]
            for name, found in spans.items()
        },
    )
    return name_columns(table, list(frame.columns))
