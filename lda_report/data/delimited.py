"""CSV and other delimited text. The first rows settle the layout, and pandas reads the file."""

import codecs
import csv
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from statistics import median_low
from typing import Any

import pandas as pd

from lda_report.data.names import fold
from lda_report.data.numbers import MARK_NAMES, MISSING, Notation, decimal_mark
from lda_report.data.table import HEADER_SEARCH_ROWS, Table, filled, header_with, locate_header, name_columns
from lda_report.errors import InputError
from lda_report.phrases import counted
from lda_report.spec.load import text_encoding
from lda_report.spec.types import Read

HEAD_BYTES = 4_000_000
HEAD_CELLS = 10_000
SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "vertical bar", " ": "spaces"}
ENCODING_NAMES = {"utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Windows-1252"}


def read_delimited(path: Path, options: Read, wanted: Sequence[str], text_columns: Sequence[str]) -> Table:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    # Cut at a line end, so that no character is left in halves. UTF-16 is known by its first two bytes.
    whole_lines = head if len(head) < HEAD_BYTES else head[: head.rfind(b"\n") // 2 * 2] or head
    encoding = codecs.lookup(options.encoding).name if options.encoding else text_encoding(whole_lines)
    advice = "Save it as CSV UTF-8, or name its encoding in the spec, as in read: {encoding: cp1251}"
    if encoding is None:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. {advice}")
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(head).removeprefix("\ufeff")
        if text[:1000].count("\0") > len(text[:1000]) / 5:
            raise InputError(f"{path} is not text, or is UTF-16 without its byte-order mark. {advice}")
        return _read(path, text, encoding, options, wanted, text_columns)
    except UnicodeError:
        raise InputError(f"{path} is not text in the encoding {encoding}. {advice}") from None
    except (pd.errors.ParserError, csv.Error) as error:
        ragged = re.search(r"Expected (\d+) fields in line (\d+), saw", str(error))
        if ragged:
            raise _too_many_cells(path, int(ragged[2])) from None
        raise InputError(
            f"{path} cannot be split into cells; look for a quote that is never closed. ({error})"
        ) from None


def _read(
    path: Path, text: str, encoding: str, options: Read, wanted: Sequence[str], text_columns: Sequence[str]
) -> Table:
    declared = re.match(r'"?sep=(.)"?\s*[\r\n]', text, re.IGNORECASE)
    lines = list(islice(io.StringIO(text, newline=None), 1000))
    separator = options.separator or (declared[1] if declared else _find_separator(lines, wanted))
    rows = _split(lines, separator)
    header, above = locate_header(rows, wanted, options.columns, str(path))
    body = [row for row in rows[above:] if filled(row)]
    if not body:
        raise InputError(f"{path} has a header and no rows under it.")
    width = max(map(len, body))
    if options.columns and len(header) > width:
        raise InputError(f"{path} has {counted(width, 'column')}, but read.columns names {len(header)}.")
    if not options.columns and _has_row_names(header, body):
        header = ["", *header]
    as_text = {fold(name) for name in text_columns}
    texts = [position for position, name in enumerate(header) if fold(name) in as_text]
    cells = chain.from_iterable((cell for j, cell in enumerate(row) if j not in texts) for row in body)
    decimal = options.decimal or decimal_mark(islice(cells, HEAD_CELLS), separator, str(path))
    positions = list(range(max(len(header), *map(len, rows[above:]))))
    layout: dict[str, Any] = {
        "sep": r"\s+" if separator == " " else separator,
        "encoding": encoding,
        "skiprows": above,
        # Left to find CR line ends for itself, pandas miscounts the skipped rows when one is blank.
        "lineterminator": "\r" if re.match(r"[^\r\n]*\r(?!\n)", text) else None,
        "header": None,
        "names": positions,
        "skip_blank_lines": False,
        "skipinitialspace": separator not in " \t" and any(f'{separator} "' in line for line in lines),
        "keep_default_na": False,
        "compression": None,
    }
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        missing: Any = {position: [""] if position in texts else MISSING for position in positions}
        frame: pd.DataFrame = pd.read_csv(
            path, decimal=decimal, dtype=dict.fromkeys(texts, object), na_values=missing, **layout
        )
    frame.index += above + 1
    named = median_low(map(len, body)) if options.columns else len(header)
    _refuse_stray_cells(path, frame, header, named, rows[above:])

    def as_typed() -> Iterator[pd.DataFrame]:
        chunk_rows = max(1, 500_000 // len(positions))
        with pd.read_csv(path, dtype=object, na_filter=False, chunksize=chunk_rows, **layout) as chunks:
            yield from (chunk.set_axis(chunk.index + above + 1) for chunk in chunks)

    how = {
        "Format": "Delimited text",
        "Encoding": ENCODING_NAMES.get(encoding, encoding),
        "Separator": SEPARATORS.get(separator, separator),
        "Decimal mark": MARK_NAMES[decimal],
        "Column names": "from the spec" if options.columns else f"row {above}",
    }
    table = Table(str(path), frame, how, Notation(decimal, options.decimal is not None))
    return replace(name_columns(table, header), as_typed=as_typed)


def _split(lines: list[str], separator: str) -> list[list[str]]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    rows: list[list[str]] = []
    cells = 0
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        rows.append(row)
        cells += len(row)
        if cells > HEAD_CELLS and len(rows) > HEADER_SEARCH_ROWS:
            break
    return rows


def _find_separator(lines: list[str], wanted: Sequence[str]) -> str:
    """The first that shows a wanted column in a header, or else the first that splits most rows."""
    lines = lines[:HEADER_SEARCH_ROWS]
    splitting: list[str] = []
    for separator in SEPARATORS:
        if any(separator in line for line in lines):
            rows = [row for row in _split(lines, separator) if filled(row)]
            if rows and median_low(map(len, rows)) > 1:
                number = header_with(rows, wanted)
                if number is not None and len(rows[number]) > 1 and (separator != " " or not splitting):
                    return separator
                splitting.append(separator)
    # A file of one column has no separator, and any that it does not hold will do.
    if header_with([[line.strip(' "\n')] for line in lines[:1]], wanted) == 0 and splitting in ([], [","], [" "]):
        return "\t"
    return splitting[0] if splitting else next((mark for mark in "\t;" if mark in "".join(lines)), ",")


def _has_row_names(header: list[str], body: list[list[str]]) -> bool:
    """R's write.table numbers the rows and leaves that column out of the header."""
    numbered = all(row[0] == str(number) and len(row) == len(header) + 1 for number, row in enumerate(body[:20], 1))
    return numbered and any(row[-1].strip() for row in body)


def _refuse_stray_cells(path: Path, frame: pd.DataFrame, header: list[str], named: int, rows: list[list[str]]) -> None:
    """A row with a cell too many has had its values pushed into the wrong columns."""
    stray = frame.iloc[:, named:].map(lambda cell: bool(fold(cell)), na_action="ignore").eq(True).any(axis="columns")
    if stray.any():
        raise _too_many_cells(path, frame.index[stray][0])
    for number, row in zip(frame.index, rows, strict=False):
        if len(row) > len(header) and header[-1:] == [""] and row[len(header) - 1].strip():
            raise _too_many_cells(path, number)


def _too_many_cells(path: Path, row: int) -> InputError:
    return InputError(
        f"{path}, row {row}: there are more cells than column names. "
        "Look for a decimal comma or a separator in text without quotes, or add the missing name to the header."
    )
