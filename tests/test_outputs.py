"""The PDF, Word and Excel files, and the options that shape a report."""

import base64
import csv
import json
import re
import zipfile

import docx
import openpyxl
import pdfplumber
import pytest
from helpers import T2, analyse, codes, normal_groups, page_of, summary_of, text_of, write
from PIL import Image
from pytest import approx

from lda_report import InputError

MARGIN = 17 / 25.4 * 72
AWKWARD = ["<b>x</b>", "{{ 7*7 }}", "$x$", "=1+1", "_</script>"]


def pdf_of(results, folder):
    results.write(folder / "report.pdf")
    return pdfplumber.open(folder / "report.pdf")


def outside_the_margins(pdf):
    return [
        c["text"] for page in pdf.pages for c in page.chars if c["x0"] < MARGIN - 1 or c["x1"] > page.width - MARGIN + 1
    ]


def test_a_30_by_30_matrix_stays_inside_the_page(wdbc, tmp_path):
    results = analyse(wdbc, report={"tables": ["pooled_matrices"]})
    with pdf_of(results, tmp_path) as pdf:
        assert outside_the_margins(pdf) == []
        words = [word["text"] for page in pdf.pages for word in page.extract_words()]
    words = words[words.index("Matrices") :]
    assert sum(bool(re.fullmatch(r"-?\d*\.\d{3,}|-?\d\.\d\dE-\d+", word)) for word in words) == 2 * 30 * 30


def test_the_demo_pdf_is_well_set(recommended, tmp_path):
    titles = {table.title for table in recommended._document.tables} | {
        block.text for block in recommended._document.blocks() if type(block).__name__ == "Heading"
    }
    with pdf_of(recommended, tmp_path) as pdf:
        assert outside_the_margins(pdf) == []
        assert {char["fontname"].partition("+")[2].split("-")[0] for char in pdf.pages[0].chars} == {"Liberation"}
        assert len(list(pdf.doc.get_outlines())) > 10
        for page in pdf.pages[:-1]:
            *body, footer = sorted(page.extract_text_lines(), key=lambda line: line["bottom"])
            assert f"Page {page.page_number} of {len(pdf.pages)}" in footer["text"]
            assert body[-1]["bottom"] > 0.68 * page.height
            assert body[-1]["text"] not in titles
    assert (tmp_path / "report.pdf").stat().st_size < 1_000_000


@pytest.mark.parametrize("groups", [2, 5, 40])
def test_the_summary_keeps_to_two_pages(groups, tmp_path):
    data = normal_groups([12] * groups, 12, 1.5).pipe(
        lambda d: (2**d).assign(g=[f"{'Long diagnosis ' * 6}{g}" for g in d.g])
    )
    data.loc[::6, "x1"], data.loc[1::9, "x2"] = None, 9999
    labels = {name: f"{name} {'and a long label ' * 8}" for name in data}
    results = analyse(
        data,
        title="A title " * 50,
        labels=labels,
        validation={"repeats": 1},
        report={"detail": "summary", "paper": "Letter"},
    )
    with pdf_of(results, tmp_path) as pdf:
        assert len(pdf.pages) <= 2
        assert (pdf.pages[0].width, pdf.pages[0].height) == (612, 792)
        assert outside_the_margins(pdf) == []


def test_page_one_has_no_jargon_and_says_what_matters(paper, tmp_path):
    summary = summary_of(page_of(paper, tmp_path)).lower()
    assert (
        re.findall(
            r"wilks|lambda|eigen|canonical|covarian|collinear|cross-valid|prior|box|mahalanobis|toleran", summary
        )
        == []
    )
    assert re.search(r"1,000 patients \d+ are malignant, and are found", summary)
    assert "higher in malignant" in summary


def test_no_markup_shows_in_the_text(paper, tmp_path):
    text = text_of(page_of(paper, tmp_path))
    assert "(p < .001)" in text
    assert re.findall(r"</?[a-z]+[ >]|&\w+;", text) == []


def test_each_level_of_detail_adds_tables():
    summary, standard, full = (
        set(analyse(T2, report={"detail": level}).tables) for level in ("summary", "standard", "full")
    )
    assert summary < standard < full
    assert "eigenvalues" in standard - summary
    assert "pooled_matrices" in full - standard
    assert set(analyse(T2, report={"tables": ["pooled_matrices", "box_m"]}).tables) - summary == {
        "pooled_matrices",
        "box_m",
    }


def test_greek_cyrillic_and_accents_reach_the_pdfs_tables_and_figures(tmp_path):
    names = ["Καλοήθης", "Злокачественная", "Bénin łagodny"]
    results = analyse(
        normal_groups([9, 9, 9], 2), groups=dict(enumerate(names)), report={"tables": ["centroids", "scores_plot"]}
    )
    with pdf_of(results, tmp_path) as pdf:
        table, figure = (
            " ".join(page.extract_text() for page in pdf.pages)
            .split("Group Centroids")[1]
            .split("Canonical Discriminant")
        )
    assert [name for name in names if name not in table or name.replace(" ", "") not in figure.replace(" ", "")] == []
    assert "missing-glyphs" not in codes(results)


@pytest.mark.parametrize("name", ["report.pdf", "report.docx"])
def test_text_that_no_font_can_draw_gets_a_warning(tmp_path, name):
    results = analyse(T2, groups={"A": "a\U0010fffd", "B": "b"}, report={"tables": ["scores_plot"]})
    results.write(tmp_path / name)
    assert "missing-glyphs" in codes(results)


def test_users_text_stays_text_everywhere(tmp_path):
    data = normal_groups([9] * 5, 5).set_axis([*AWKWARD, "g"], axis=1).assign(g=lambda d: [AWKWARD[g] for g in d.g])
    results = analyse(data, title=AWKWARD[0], analyses=[{"name": "=1+1"}], report={"author": AWKWARD[1]})
    results.write(tmp_path / "r.xlsx", tmp_path / "r.docx", cases=tmp_path / "cases.csv")
    page = page_of(results, tmp_path)
    figures = "".join(base64.b64decode(source).decode() for source in re.findall(r'svg\+xml;base64,([^"]*)', page))
    cells = [cell for sheet in openpyxl.load_workbook(tmp_path / "r.xlsx") for row in sheet.rows for cell in row]
    word = [cell.text for table in docx.Document(tmp_path / "r.docx").tables for cell in table._cells]
    for text in AWKWARD:
        assert text in text_of(page)
        assert text in text_of(figures)
        assert text in [cell.value for cell in cells]
        assert text in word
    assert "<b>x" not in page + figures
    assert page.count("</script>") == 2
    assert [cell.value for cell in cells if cell.data_type == "f"] == []
    with (tmp_path / "cases.csv").open() as file:
        assert {cell for row in csv.reader(file) for cell in row if cell.endswith("=1+1")} == {"'=1+1", "p_=1+1"}


def test_the_workbook_holds_real_numbers_under_formats(paper, tmp_path):
    paper.write(tmp_path / "r.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "r.xlsx")["5 Analysis  Direct"].rows)
    start = next(k for k, row in enumerate(rows) if row[0].value == "Test of Function(s)")
    _, wilks, chi_square, df, p = rows[start + 1][:5]
    assert (wilks.value, chi_square.value, df.value) == approx((0.249, 737.012, 13), abs=5e-4)
    assert wilks.value != 0.249
    assert [cell.number_format for cell in (wilks, df, p)] == ["#.000", "0", '[<0.001]"<.001";#.000']


def test_the_word_file_holds_real_tables_and_every_figure(paper, tmp_path):
    paper.write(tmp_path / "r.docx")
    file = docx.Document(tmp_path / "r.docx")
    assert ["1", ".249", "737.012", "13", "<.001"] in [
        [cell.text for cell in table.rows[-1].cells] for table in file.tables
    ]
    assert len(file.inline_shapes) == page_of(paper, tmp_path).count("<figure")


def test_the_results_file(paper, tmp_path):
    paper.write(tmp_path / "r.json")
    content = json.loads((tmp_path / "r.json").read_text())
    box = next(table for table in content["tables"] if table["id"] == "box_m")
    assert (content["format"], box["analysis"], box["rows"][1], box["columns"]) == (1, "Direct", ["F", "Approx."], [[]])
    analysis = content["analyses"][0]
    assert analysis["original"].keys() == analysis["leave_one_out"].keys() == analysis["validated"].keys()
    assert set(content["findings"][0]) == {"code", "severity", "message"}


def test_logo_author_and_date(tmp_path, monkeypatch):
    Image.new("RGB", (60, 20), "red").save(tmp_path / "logo.png")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    results = analyse(T2, report={"logo": tmp_path / "logo.png", "author": "Statistics Unit", "detail": "summary"})
    with pdf_of(results, tmp_path) as pdf:
        assert "Statistics Unit · 1970-01-02" in pdf.pages[0].extract_text()
        assert len(pdf.pages[0].images) == 1
    results.write(tmp_path / "r.docx")
    assert any(name.startswith("word/media/") for name in zipfile.ZipFile(tmp_path / "r.docx").namelist())


def with_template(folder, block):
    (folder / "own").mkdir()
    write(
        folder / "own/report.html",
        f'{{% extends "lda-report/report.html" %}}{{% block footer %}}{block}{{% endblock %}}',
    )
    return analyse(T2, report={"templates": folder / "own", "detail": "summary"})


def test_own_templates_extend_ours(tmp_path):
    text = text_of(page_of(with_template(tmp_path, "Internal use. {{ super() }}"), tmp_path))
    assert "What was studied" in text
    assert "Internal use. Made by lda-report" in text


@pytest.mark.parametrize("block", ["{{ nothing }}", "{% if %}", "{{ document.__class__.__mro__ }}"])
def test_a_faulty_template_is_refused(tmp_path, block):
    with pytest.raises(InputError, match="templates"):
        page_of(with_template(tmp_path, block), tmp_path)


def test_the_pdf_takes_no_local_file_that_a_template_names(tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "private.png")
    with pdf_of(with_template(tmp_path, f'<img src="{(tmp_path / "private.png").as_uri()}">'), tmp_path) as pdf:
        assert pdf.pages[0].images == []
