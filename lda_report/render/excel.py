"""A document to a workbook: a sheet for each section, with unrounded numbers under number formats."""

import io
import math
import re
from datetime import datetime
from itertools import accumulate
from typing import Any

import xlsxwriter

from lda_report.document.blocks import Block, Document, Heading, Paragraph, Points, Section, Tiles
from lda_report.document.formats import SMALLEST_P
from lda_report.document.table import Table
from lda_report.render.grid import Entry, Grid, Head, flatten

SUPERSCRIPTS = str.maketrans("abcde", "ᵃᵇᶜᵈᵉ")
# Prose is merged across this many columns, and wrapped.
PROSE_COLUMNS = 6
SENTENCE_COLUMNS = 3
COLUMN_WIDTH = 19
FIRST_WIDTH = 32
HEAD = {"font_color": "#264a60", "bg_color": "#e9ecef", "text_wrap": True, "bottom": 1, "bottom_color": "#c9ced4"}
BODY = {"bottom": 1, "bottom_color": "#dfe3e7", "valign": "top"}
ALIGNED: dict[str, dict[str, Any]] = {
    "left": {"align": "left", "indent": 1},
    "center": {"align": "center"},
    "right": {"align": "right"},
}


def render_excel(document: Document) -> bytes:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        # A fixed date, so that the same inputs give the same bytes.
        book.set_properties(
            {"title": document.title, "author": document.options.author, "created": datetime(1980, 1, 1)}
        )
        opening = [Paragraph(document.byline, "small"), *document.summary, Paragraph(document.provenance, "small")]
        styles: dict[str, Any] = {}
        for number, section in enumerate([Section(document.title, opening), *document.sections]):
            name = re.sub(r"[\[\]:*?/\\']", " ", f"{number} {section.title}")[:31].strip() if number else "Summary"
            sheet = _Sheet(book, name, styles, document.options.paper)
            sheet.prose(section.title, bold=True, font_size=14, font_color="#163a5f")
            for block in section.blocks:
                sheet.add(block)
    return output.getvalue()


def number_format(entry: Entry) -> str:
    assert isinstance(entry.value, float)
    decimals = entry.format.decimals(entry.value)
    if entry.format.is_scientific(entry.value) or "e" in entry.text:
        code = "0.00E+00"
    else:
        code = f"{'0' if entry.format.kind in ('count', 'measurement') else '#'}.{'0' * decimals}" if decimals else "0"
    code += f'"{entry.mark.translate(SUPERSCRIPTS)}"' if entry.mark else ""
    return f'[<{SMALLEST_P}]"<.001";{code}' if entry.format.kind == "p" else code


def _first_columns(grid: Grid, wordy: bool) -> list[int]:
    """Where each of the grid's columns starts on the sheet, and where the last ends. Sentences take several."""
    spans = [1] * grid.stub
    for entries in zip(*(line.entries for line in grid.body), strict=True):
        long = wordy and max(len(entry.text) for entry in entries) > 2 * COLUMN_WIDTH
        spans.append(SENTENCE_COLUMNS if long else 1)
    return [0, *accumulate(spans)]


class _Sheet:
    """All text goes through write_string, so that a label such as =1+1 is never a formula."""

    def __init__(self, book: Any, name: str, styles: dict[str, Any], paper: str) -> None:
        self.book, self.styles, self.row = book, styles, 0
        self.sheet = book.add_worksheet(name)
        self.sheet.hide_gridlines(2)
        self.sheet.set_column(0, 0, FIRST_WIDTH)
        self.sheet.set_column(1, 200, COLUMN_WIDTH)
        self.sheet.set_paper(9 if paper == "A4" else 1)
        self.sheet.fit_to_pages(1, 0)

    def add(self, block: Block) -> None:
        match block:
            case Heading():
                self.prose(block.text, bold=True, font_size=11, font_color="#163a5f")
            case Paragraph():
                self.prose("".join(text for text, _ in block.runs), bold=block.style in ("verdict", "alarm"))
            case Points():
                for number, point in enumerate(block.items, 1):
                    self.prose(f"{number}. {' '.join(point).strip()}")
            case Tiles():
                for tile in block.items:
                    self.prose(f"{tile.label}: {tile.figure} {tile.meaning} ({tile.interval})")
            case Table():
                self._table(block)
            case _:
                for swatch in block.key:
                    self.prose(f"{swatch.lead} {swatch.text}")
        self.row += not isinstance(block, Heading)

    def prose(self, text: str, **style: Any) -> None:
        self._text(Head(text, 0, 0, 1, PROSE_COLUMNS), self.row, text_wrap=True, valign="top", **style)
        size = style.get("font_size", 10)
        self.sheet.set_row(self.row, min(409, 1.4 * size * math.ceil(len(text) * size / 1150)))
        self.row += 1

    def _table(self, table: Table) -> None:
        (grid,) = flatten(table, math.inf)
        if table.title:
            self.prose(table.title, bold=True)
        starts = _first_columns(grid, table.wordy)

        def placed(head: Head) -> Head:
            return head._replace(
                column=starts[head.column], columns=starts[head.column + head.columns] - starts[head.column]
            )

        for head in (head for row in grid.head for head in row):
            self._text(placed(head), self.row + head.row, **HEAD, **ALIGNED[grid.alignment(head)])
        for row in grid.head:
            self._fit_row([placed(head) for head in row if head.rows == 1 or len(grid.head) == 1])
        for line in grid.body:
            texts = list(map(placed, line.heads))
            for head in texts:
                self._text(head, self.row, **HEAD, **ALIGNED["left"], valign="top")
            for column, entry in enumerate(line.entries, grid.stub):
                if isinstance(entry.value, float):
                    style = self._style(num_format=number_format(entry), **BODY)
                    self.sheet.write_number(self.row, starts[column], entry.value, style)
                else:
                    texts.append(placed(Head(entry.text, 0, column, mark=entry.mark)))
                    aligned = ALIGNED["left" if entry.format.kind == "text" else "right"]
                    self._text(texts[-1], self.row, text_wrap=True, **aligned, **BODY)
            self._fit_row(texts)
        for text in table.foot:
            self.prose(text, font_size=8, font_color="#55606c")
        if table.reading:
            self.prose(table.reading)

    def _fit_row(self, texts: list[Head]) -> None:
        """Spreadsheets do not size a row to merged cells."""
        rooms = (head.columns * COLUMN_WIDTH + (head.column == 0) * (FIRST_WIDTH - COLUMN_WIDTH) for head in texts)
        lines = max(
            (math.ceil(1.05 * len(head.text) / room) for head, room in zip(texts, rooms, strict=True)), default=1
        )
        if lines > 1:
            self.sheet.set_row(self.row, min(409, 13.5 * lines + 2))
        self.row += 1

    def _text(self, head: Head, row: int, **style: Any) -> None:
        if head.rows > 1 or head.columns > 1:
            self.sheet.merge_range(
                row, head.column, row + head.rows - 1, head.column + head.columns - 1, "", self._style(**style)
            )
        if text := head.text + head.mark.translate(SUPERSCRIPTS):
            self.sheet.write_string(row, head.column, text, self._style(**style))
        else:
            self.sheet.write_blank(row, head.column, None, self._style(**style))

    def _style(self, **properties: Any) -> Any:
        if (key := repr(properties)) not in self.styles:
            self.styles[key] = self.book.add_format({"font_name": "Arial", "font_size": 10} | properties)
        return self.styles[key]
