"""A document to Word, with tables that can be edited."""

import io
import warnings
import zipfile
from datetime import datetime

import docx
from docx.document import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from lda_report.document.blocks import Block, Document, Figure, Heading, Paragraph, Points, Tiles
from lda_report.document.formats import TEXT
from lda_report.document.table import Column, Row, Table
from lda_report.render.grid import Grid, Head, flatten
from lda_report.render.html import UNBROKEN_ROWS, environment
from lda_report.render.pictures import picture

PAPERS = {"A4": (Mm(210), Mm(297)), "Letter": (Inches(8.5), Inches(11))}
NAVY, ALARM = RGBColor(0x16, 0x3A, 0x5F), RGBColor(0x9B, 0x1C, 0x1C)
TWIPS_PER_EM = 160
# A fixed date, so that the same inputs give the same bytes.
NO_DATE = datetime(1980, 1, 1)


def render_word(document: Document) -> tuple[bytes, list[str]]:
    """The file, and the characters that its figures could not draw."""
    writer = _Writer(document)
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph")
        for block in document.summary:
            writer.add(block)
        for section in document.sections:
            writer.file.add_heading(section.title, 1)
            for block in section.blocks:
                writer.add(block)
    writer.small(document.provenance)
    words = (str(warning.message).split() for warning in caught)
    return _without_dates(writer.file), list(dict.fromkeys(chr(int(each[1])) for each in words if each[0] == "Glyph"))


class _Writer:
    def __init__(self, document: Document) -> None:
        self.file = file = docx.Document()
        self.table_template = environment().get_template("word_table.xml")
        page = file.sections[0]
        page.page_width, page.page_height = PAPERS[document.options.paper]
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(18)
        footer = page.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
        for name, size in {"Normal": 10, "Title": 20, "Heading 1": 14, "Heading 2": 11, "Caption": 9}.items():
            style = file.styles[name]
            # A theme font on the style would overrule the name.
            style.element.get_or_add_rPr()._remove_rFonts()
            style.font.name, style.font.size = "Arial", Pt(size)
            if name != "Normal":
                style.font.color.rgb = NAVY
        file.styles["Normal"].paragraph_format.space_after = Pt(6)
        properties = file.core_properties
        properties.title, properties.author, properties.comments = (
            document.title[:255],
            document.options.author[:255],
            "",
        )
        properties.created = properties.modified = NO_DATE
        if document.logo:
            file.add_picture(io.BytesIO(document.logo), height=Mm(14))
        file.add_heading(document.title, 0)
        self.small(document.byline)

    def add(self, block: Block) -> None:
        match block:
            case Heading():
                self.file.add_heading(block.text, 2)
            case Paragraph(style="small"):
                self.small("".join(text for text, _ in block.runs))
            case Paragraph():
                paragraph = self.file.add_paragraph()
                for text, italic in block.runs:
                    run = paragraph.add_run(text)
                    run.italic, run.bold = italic, block.style in ("verdict", "alarm")
                    run.font.color.rgb = ALARM if block.style == "alarm" else None
            case Points():
                for lead, text in block.items:
                    paragraph = self.file.add_paragraph(style="List Bullet")
                    paragraph.add_run(f"{lead} " if lead else "").bold = True
                    paragraph.add_run(text)
            case Tiles():
                rows = [Row((tile.label,), [tile.figure, tile.interval, tile.meaning]) for tile in block.items]
                self._table(Table("summary_groups", "", (), [Column((), TEXT)] * 3, rows, wordy=True))
            case Figure():
                self._figure(block)
            case Table():
                self._table(block)

    def small(self, text: str) -> WordParagraph:
        paragraph = self.file.add_paragraph()
        paragraph.add_run(text).font.size = Pt(8)
        return paragraph

    def _title(self, text: str) -> None:
        paragraph = self.file.add_paragraph(text, "Caption")
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        layout = paragraph.paragraph_format
        layout.keep_with_next, layout.space_before, layout.space_after = True, Pt(8), Pt(3)

    def _figure(self, figure: Figure) -> None:
        if figure.title:
            self._title(figure.title)
        paragraph = self.file.add_paragraph()
        paragraph.alignment, paragraph.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
        paragraph.add_run().add_picture(io.BytesIO(picture(figure, "png")), width=Inches(figure.width))
        for swatch in figure.key:
            paragraph = self.file.add_paragraph()
            paragraph.paragraph_format.space_after = Pt(1)
            paragraph.add_run("■ " if swatch.fill == swatch.edge else "□ ").font.color.rgb = RGBColor.from_string(
                swatch.edge[1:]
            )
            paragraph.add_run(f"{swatch.lead} ").bold = True
            paragraph.add_run(swatch.text)
        self.small(figure.caption)

    def _table(self, table: Table) -> None:
        for number, grid in enumerate(flatten(table)):
            if table.title:
                self._title(f"{table.title} (continued)" if number else table.title)
            widths = [round(width * TWIPS_PER_EM) for width in grid.widths]
            xml = self.table_template.render(
                grid=grid, head=_with_merges(grid), widths=widths, unbroken=len(grid.body) <= UNBROKEN_ROWS
            )
            self.file.element.body.sectPr.addprevious(parse_xml(xml))
        self.small("\n".join(table.foot)).paragraph_format.space_before = Pt(3)
        if table.reading:
            self.file.add_paragraph(table.reading)


def _with_merges(grid: Grid) -> list[list[Head]]:
    """Word wants a cell in every row that a head spans."""
    heads = [head for row in grid.head for head in row]
    spanning = ([head for head in heads if head.row <= level < head.row + head.rows] for level in range(len(grid.head)))
    return [sorted(row, key=lambda head: head.column) for row in spanning]


def _without_dates(file: WordFile) -> bytes:
    dated, output = io.BytesIO(), io.BytesIO()
    file.save(dated)
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(output, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return output.getvalue()
