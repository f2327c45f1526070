"""Repeated rows of one patient must not be split between folds, however the file marks them."""

import numpy as np
import openpyxl
import pytest
from helpers import analyse, cli, codes, message, noise, write

import lda_report

VISITS = 4
WHO = np.repeat(np.random.default_rng(0).permutation(30) * 7 + 100, VISITS)
FIRST_VISIT = np.arange(len(WHO)) % VISITS == 0


@pytest.fixture
def visits():
    """Pure noise, which a rule can learn by heart if it sees a patient's other rows."""
    data = noise(30, 20, 0).pipe(lambda d: d.loc[d.index.repeat(VISITS)].reset_index(drop=True))
    return data + 0.2 * noise(len(data), 20, 1).assign(g=0)


def validated(data, **keys):
    return analyse(data, validation={"repeats": 2}, **keys).analyses[0]["validated"]


MARKS = {
    "record_id": WHO,
    "Hospital No": WHO,
    "USUBJID": [f"A-{who}" for who in WHO],
    "Name": [f"Patient {who}" for who in WHO],
    "Telephone": 7_700_900_001 + 13 * WHO,
    "patient": np.where(FIRST_VISIT, WHO, np.nan),
}


@pytest.mark.parametrize("name", MARKS)
def test_the_patient_column_is_found_by_run_and_by_init(visits, name, tmp_path):
    truth = validated(visits.assign(who=WHO), id="who")
    assert validated(visits)["accuracy"] > truth["accuracy"] + 0.2
    data = visits.assign(id=range(len(WHO)), visit_id=np.arange(len(WHO)) % VISITS, **{name: MARKS[name]})
    assert validated(data) == validated(data, predictors=["x*"]) == truth
    cli("init", write(tmp_path / "data.csv", data.to_csv(index=False)), "--group=g", "-o", tmp_path / "spec.yaml")
    assert lda_report.analyse(tmp_path / "data.csv", tmp_path / "spec.yaml").study.patients == 30


def test_other_columns_that_repeat_are_not_patients():
    data = noise(200, 3, 0)
    days = np.random.default_rng(0).integers(1, 29, 200)
    data = data.assign(seen=[f"2024-02-{day}" for day in days], site_id=days % 6, ward=data.g.map({0: "A", 1: "B"}))
    assert "id-assumed" not in codes(analyse(data))
    data["tag"] = [f"C{day}{group}" for day, group in zip(days, data.g, strict=True)]
    assert "'exclude'" in message(analyse(data), "id-assumed")
    assert "id-assumed" not in codes(analyse(data, exclude=["tag"]))
    assert "id-assumed" not in codes(analyse(data.rename(columns={"tag": "ICD-10"})))


def test_a_few_blank_ids_are_patients_of_their_own(visits):
    results = analyse(visits.assign(who=[None, None, *WHO[2:]]), id="who")
    assert results.study.patients == 32
    assert "blank in 2 rows" in message(results, "blank-ids")


def test_cells_merged_down_a_patients_rows(visits, tmp_path):
    visits.assign(who=WHO)[["who", "g", *visits.columns[:-1]]].to_excel(tmp_path / "data.xlsx", index=False)
    book = openpyxl.load_workbook(tmp_path / "data.xlsx")
    for row in np.flatnonzero(FIRST_VISIT) + 2:
        for column in "AB":
            book.active.merge_cells(f"{column}{row}:{column}{row + VISITS - 1}")
    book.save(tmp_path / "data.xlsx")
    assert validated(tmp_path / "data.xlsx", id="who") == validated(visits.assign(who=WHO), id="who")
