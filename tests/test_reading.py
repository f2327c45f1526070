"""Files as people save them give the clean file's result, or a message that names the cause."""

import pandas as pd
import pyreadstat
import pytest
from helpers import T2, T2_EIGENVALUE, analyse, cli, codes, eigenvalue, message, normal_groups, write
from pytest import approx

from lda_report import InputError

# A change of unit leaves the eigenvalue as it is, so a misread cell shows there.
DATA = T2.assign(g=["Bénin"] * 4 + ["Malin"] * 4, x1=T2.x1 * 0.435 - 1, x2=T2.x2 * 321.5).round(3)
CLEAN = DATA.to_csv(index=False)
HEADER, *ROWS = CLEAN.splitlines()
EUROPEAN = DATA.to_csv(index=False, sep=";", decimal=",")


def lines(*parts):
    return "\n".join(parts) + "\n"


def with_x2(text):
    return DATA.assign(x2=[text, *DATA.x2[1:]]).to_csv(index=False)


def read(folder, content, **keys):
    return analyse(write(folder / "data.csv", content), **keys)


def refusal(folder, content, **keys):
    with pytest.raises(InputError) as error:
        read(folder, content, **keys)
    return str(error.value)


AS_CLEAN = {
    "semicolons and decimal commas": EUROPEAN,
    "quoted decimal commas": DATA.to_csv(index=False, decimal=","),
    "thousands": DATA.assign(x2=DATA.x2.map("{:,}".format)).to_csv(index=False),
    "European thousands": EUROPEAN.replace("1286,0", "1.286,0").replace("1929,0", "1 929"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned by spaces": DATA.to_string(index=False),
    "R's write.table": DATA.set_axis(range(1, 9)).to_csv(sep=" ", index_label=False),
    "spaces after commas": CLEAN.replace(",", ", "),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "sep=": "sep=;\n" + EUROPEAN,
    "CR": CLEAN.replace("\n", "\r"),
    "CR under a title": ("Results\n\n" + CLEAN).replace("\n", "\r"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "title": lines("Study of g, by ward; 2024", "", "g", HEADER, *ROWS),
    "blank rows": lines(HEADER, "", *ROWS[:3], ",,", "  ", *ROWS[3:], ",,", ""),
    "comma after the header": lines(HEADER + ",", *ROWS),
    "comma after the rows": lines(HEADER, *(row + "," for row in ROWS)),
    "totals": lines(HEADER, *ROWS, "Total,8.095,9645"),
    "units": lines(HEADER, ",mmol/L,mg", *ROWS),
    "case and spaces in names": lines(" G ,X1,x2 ", *ROWS),
    "spellings of a group": CLEAN.replace("Bénin", "bénin ", 1).replace("Malin", "MALIN", 1),
    "decomposed accent": CLEAN.replace("é", "e\u0301", 1),
    "typographic minus": CLEAN.replace("-", "−"),
    "percents": DATA.assign(x1=DATA.x1.astype(str) + "%").to_csv(index=False),
}


@pytest.mark.parametrize("content", AS_CLEAN.values(), ids=AS_CLEAN)
def test_read_as_the_clean_file(tmp_path, content):
    results = read(tmp_path, content)
    assert eigenvalue(results) == approx(T2_EIGENVALUE)
    assert list(results.table("centroids").index) == ["Bénin", "Malin"]
    assert results.table("case_processing")["N"].iloc[-1] == 8


def test_the_report_says_how_the_file_was_read(tmp_path):
    how = read(tmp_path, EUROPEAN.encode("cp1252")).table("reading").loc["Read as"].item()
    assert "encoding: Windows-1252; separator: semicolon; decimal mark: comma" in how


def test_an_ambiguous_comma_is_refused_until_the_spec_settles_it(tmp_path):
    content = "g;x\nA;1,286\nA;2\nA;3\nB;4\nB;5\nB;6\n"
    assert "'1,286' could be a decimal or a number in the thousands" in refusal(tmp_path, content)
    for mark, mean in {",": 6.286 / 3, ".": 1291 / 3}.items():
        assert read(tmp_path, content, read={"decimal": mark}).table("group_statistics").iloc[0, 0] == approx(mean)


def test_a_stated_encoding(tmp_path):
    content = CLEAN.replace("Bénin", "Норма").encode("cp1251")
    assert "Норма" in read(tmp_path, content, read={"encoding": "cp1251"}).table("centroids").index
    assert "cp1251" in message(read(tmp_path, content), "encoding")


def test_no_header(tmp_path):
    assert "read.columns" in refusal(tmp_path, lines(*ROWS))
    assert eigenvalue(read(tmp_path, lines(*ROWS), read={"columns": ["g", "a", "b"]})) == approx(T2_EIGENVALUE)


@pytest.mark.parametrize("mark", ["", " ", "NA", "n/a", "?", ".", "#NULL!", "#N/A"])
def test_marks_for_a_missing_value(tmp_path, mark):
    results = read(tmp_path, CLEAN + f"Malin,100,{mark}\n")
    assert eigenvalue(results) == approx(T2_EIGENVALUE)
    assert list(results.table("missing_values").loc["x2"]) == [0, 1, 1]


@pytest.mark.parametrize(
    ("spellings", "groups"),
    [
        ("None Mild Severe", "Mild None Severe"),
        ("1 1.0 2 02", "1 2"),
        ("+ -", "+ -"),
        ("TRUE FALSE", "FALSE TRUE"),
        ("No no Yes Yes", "No Yes"),
    ],
)
def test_group_codes(tmp_path, spellings, groups):
    data = normal_groups([12], 1).assign(g=(spellings.split() * 6)[:12])
    assert list(read(tmp_path, data.to_csv(index=False)).table("centroids").index) == groups.split()


def test_short_codes_that_differ_in_case_are_not_merged_unasked(tmp_path):
    content = normal_groups([12], 1).assign(g=["AA", "Aa", "aa"] * 4).to_csv(index=False)
    assert "'AA' (4), 'Aa' (4) and 'aa' (4)" in refusal(tmp_path, content)
    assert len(read(tmp_path, content, groups=["AA", "Aa", "aa"]).table("centroids")) == 3


@pytest.mark.parametrize(
    ("cell", "key"),
    [("<0.01", "below_limit"), ("12 mg", 'missing: ["12 mg"]'), ("inf", 'missing: ["inf"]'), ("3,5", "decimal")],
)
def test_one_odd_cell_is_named_with_the_key_that_handles_it(tmp_path, cell, key):
    error = refusal(tmp_path, with_x2(cell))
    assert f"row 2, column 'x2': '{cell}'" in error
    assert key in error
    assert read(tmp_path, with_x2(cell), missing=[cell]).analyses[0]["original"]["cases"] == 7


@pytest.mark.parametrize(("meaning", "value"), [("half", 50), ("limit", 100), ("missing", "")])
def test_below_limit(tmp_path, meaning, value):
    assert eigenvalue(read(tmp_path, with_x2("<100"), below_limit=meaning)) == approx(
        eigenvalue(read(tmp_path, with_x2(value)))
    )


def test_a_row_with_a_cell_too_many_is_named(tmp_path):
    assert "row 10: there are more cells" in refusal(tmp_path, CLEAN + "Malin,1,5,2\n")
    assert "row 1602: there are more cells" in refusal(tmp_path, lines(HEADER, *ROWS * 200, "Malin,1,5,2"))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (DATA.assign(id=range(501, 509)).to_csv(index=False), "id"),
        (DATA.assign(PatientID=[7, 3, 9, 1, 55, 61, 72, 80]).to_csv(index=False), "PatientID"),
        (DATA.to_csv(), "column_1"),
        (DATA.assign(comment=None).to_csv(index=False), "comment"),
        (DATA.assign(seen="2024-01-05").to_csv(index=False), "seen"),
    ],
)
def test_columns_that_are_no_predictors_are_left_out_and_said_so(tmp_path, content, name):
    results = read(tmp_path, content)
    assert eigenvalue(results) == approx(T2_EIGENVALUE)
    assert f"'{name}'" in message(results, "columns-left-out")


@pytest.mark.parametrize("code", [999, -9])
def test_undeclared_codes_get_a_warning(code):
    data = T2.assign(x1=[code, *T2.x1[1:]])
    assert f"missing: {{x1: [{code}]}}" in message(analyse(data), "undeclared-codes")
    for missing in ([code], {"X1": [code]}):
        declared = analyse(data, missing=missing)
        assert "undeclared-codes" not in codes(declared)
        assert eigenvalue(declared) == approx(eigenvalue(analyse(T2[1:])))


def test_two_columns_of_one_name(tmp_path):
    assert "columns 2 and 3 have the same name, 'x1'" in refusal(tmp_path, CLEAN.replace("x2", "x1"))


def test_patterns_exclusions_and_labels():
    data = normal_groups([9, 9], 3).assign(**{"age [y]": range(18, 0, -1)})
    results = analyse(data, predictors=["AGE [*", "x?"], exclude=["x2"], labels={"x3": "Third"})
    assert list(results.table("equality_of_means").index) == ["age [y]", "x1", "Third"]


def test_a_categorical_column_becomes_indicators_against_its_reference():
    data = normal_groups([12, 12], 1).assign(site=list("abc" * 4 + "abbb" * 3))
    results = analyse(data, categorical={"site": "b"})
    assert results.analyses[0]["variables"] == ["x1", "site=a", "site=c"]
    assert eigenvalue(results) == approx(
        eigenvalue(analyse(data.assign(a=1 * (data.site == "a"), c=1 * (data.site == "c"))))
    )


def test_every_format_gives_the_same_numbers(tmp_path, wdbc):
    write(tmp_path / "clean.csv", wdbc.to_csv(index=False))
    write(tmp_path / "european.csv", wdbc.to_csv(index=False, sep=";", decimal=","))
    pyreadstat.write_sav(wdbc, str(tmp_path / "data.sav"))
    with pd.ExcelWriter(tmp_path / "data.xlsx") as book:
        pd.DataFrame({"About": ["Read me"]}).to_excel(book, sheet_name="Notes")
        wdbc.to_excel(book, sheet_name="Cases", index=False, startrow=2, startcol=1)
    first, *others = (analyse(path).table("canonical_coefficients").to_numpy() for path in sorted(tmp_path.iterdir()))
    assert others == [approx(first, rel=1e-9)] * 3


def test_a_workbook_with_two_likely_sheets_asks_which(tmp_path):
    with pd.ExcelWriter(tmp_path / "data.xlsx") as book:
        T2[1:].to_excel(book, sheet_name="Draft", index=False)
        T2.to_excel(book, sheet_name="Final", index=False)
    with pytest.raises(InputError, match="'Draft' and 'Final'"):
        analyse(tmp_path / "data.xlsx")
    assert eigenvalue(analyse(tmp_path / "data.xlsx", read={"sheet": "final"})) == approx(T2_EIGENVALUE)


def test_a_sav_file_brings_its_labels_and_missing_codes(tmp_path):
    data = pd.concat(
        [T2.assign(g=[1] * 4 + [2] * 4), pd.DataFrame({"g": [1, 2, 9], "x1": [99, 1, 1], "x2": [1, -5, 1]})]
    )
    gaps = {"x1": [99], "x2": [{"lo": -9, "hi": -1}], "g": [9]}
    labels = {"column_labels": {"x1": "Urea"}, "variable_value_labels": {"g": {1: "Well", 2: "Ill"}}}
    pyreadstat.write_sav(data, str(tmp_path / "data.sav"), missing_ranges=gaps, **labels)
    results = analyse(tmp_path / "data.sav")
    assert eigenvalue(results) == approx(T2_EIGENVALUE)
    assert results.table("group_statistics").index[0] == ("Well", "Urea")


@pytest.mark.parametrize("name", ["a.xlsx", "a.sav", "a.csv"])
def test_a_file_that_is_not_what_it_says(tmp_path, name):
    assert (
        name
        in cli(
            "run", write(tmp_path / name, bytes(range(256)) * 9), "--group", "g", "-o", tmp_path / "r.json", status=2
        ).stderr
    )


def test_limits(tmp_path):
    assert "200 different values, and the limit is 50 groups" in refusal(
        tmp_path, normal_groups([200], 2).to_csv(index=False), group="x1"
    )
    wide = lines(",".join(["g", *(f"x{k}" for k in range(30_000))]), *[",".join(["1"] * 30_001)] * 2)
    assert "The limit is 20,000 variables" in refusal(tmp_path, wide)


def test_a_header_of_two_rows(tmp_path):
    results = read(tmp_path, lines("g,Day 1,", ",CRP,Hb", *ROWS))
    assert results.analyses[0]["variables"] == ["Day 1 CRP", "Day 1 Hb"]
    assert eigenvalue(results) == approx(T2_EIGENVALUE)


def test_a_stray_decimal_comma_never_takes_good_cells_with_it(tmp_path):
    content = with_x2("321,5")
    assert read(tmp_path, content, missing=["321,5"]).analyses[0]["original"]["cases"] == 7
    assert "row 2, column 'x2'" in cli("init", tmp_path / "data.csv", "--group=g", status=2).stderr


def test_none_among_counts_may_mean_zero_and_is_not_guessed(tmp_path):
    assert "'none' is not a usable number" in refusal(tmp_path, with_x2("none"))


def test_serial_numbers_are_left_out_and_large_counts_are_not():
    odd = [71, 13, 55, 97, 29, 41, 83, 39]
    data = T2.assign(born=[19_500_000 + 101 * k for k in odd], cells=[4_000_000_000 + 10**7 * k for k in odd])
    assert analyse(data).analyses[0]["variables"] == ["x1", "x2", "cells"]
