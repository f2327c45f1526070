"""The saved model, `predict`, and the rule as it is printed."""

import csv
import json
import math
import re

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from helpers import ROOT, SAMPLES, T1, T2, WDBC, analyse, cli, noise, normal_groups, page_of, text_of, write, write_spec
from pytest import approx

import lda_report

RULES = [
    {},
    {"method": "stepwise"},
    {"classifier": "separate"},
    {"classifier": "quadratic"},
    {"classifier": "regularized"},
]
RULES += [{"shrinkage": "auto"}, {"classifier": "cuckoo"}, {"method": "stepwise", "f_enter": 1e9}]


@pytest.mark.parametrize("keys", RULES)
def test_a_saved_model_scores_as_the_report_did(tmp_path, wdbc, keys):
    results = analyse(wdbc, preprocess=["box_cox", "standardize", {"drop_outliers": {"z": 3}}], **keys)
    results.write(model=tmp_path / "model.json", cases=tmp_path / "cases.csv")
    cli("predict", tmp_path / "model.json", WDBC, "-o", tmp_path / "scored.csv")
    scored, saved, fitted = (
        pd.read_csv(tmp_path / "scored.csv"),
        pd.read_csv(tmp_path / "cases.csv"),
        results.study.lead.classified,
    )
    assert list(scored["predicted"]) == list(saved["predicted"]) == ["BM"[group] for group in fitted.predicted]
    assert scored.filter(like="score_").to_numpy() == approx(fitted.scores, abs=1e-9)
    if keys.get("classifier") != "cuckoo":
        assert scored[["p_B", "p_M"]].to_numpy() == approx(fitted.probabilities, abs=1e-9)
    alone = lda_report.load_model(tmp_path / "model.json").predict(wdbc.iloc[[77], ::-1].drop(columns="g"))
    assert alone.filter(regex="^(p_|score)").to_numpy() == approx(
        scored.filter(regex="^(p_|score)").to_numpy()[[77]], abs=1e-12
    )


def test_a_format_1_file_still_opens():
    # Fitted to T1 with a z-score step, for which P(B | x) = 1 / (1 + exp(-3 (x - 3.5))).
    scored = lda_report.load_model(ROOT / "tests/fixtures/model_format_1.json").predict(pd.DataFrame({"x": [2, 4]}))
    assert list(scored["p_B"]) == approx([1 / (1 + math.exp(4.5)), 1 / (1 + math.exp(-1.5))])


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer than this lda-report"),
        (lambda text: text[:300], "damaged"),
        (lambda text: text.replace("3.5", "3.6"), "damaged"),
        (lambda text: "[1, 2]", "not an lda-report model"),
    ],
)
def test_a_newer_or_damaged_model_is_refused(tmp_path, spoil, words):
    model = write(tmp_path / "model.json", spoil((ROOT / "tests/fixtures/model_format_1.json").read_text()))
    assert (
        words
        in cli("predict", model, write(tmp_path / "new.csv", "x\n1\n"), "-o", tmp_path / "out.csv", status=2).stderr
    )


def test_a_rule_made_of_patients_is_not_saved(tmp_path):
    with pytest.raises(lda_report.InputError, match="cannot be saved"):
        analyse(T2, classifier="kernel").write(tmp_path / "report.json", model=tmp_path / "model.json")
    assert list(tmp_path.iterdir()) == []


def test_every_row_comes_back_with_its_note():
    data = normal_groups([60, 60], 2).assign(x1=lambda d: d.x1 + 10, sex=["f", "m"] * 60)
    data["x2"] = data.x1 + data.x2 / 10
    model = analyse(data, categorical=["sex"], preprocess=[{"log": {"variables": ["x1"]}}]).model
    middle, top, low = data.x1.median(), data.x1.max(), data.x2.min()
    rows = [
        (middle, middle, "F "),
        (None, middle, "f"),
        (top + 0.1, top, "m"),
        (top, low, "m"),
        (middle, middle, "x"),
        (-1, low, "f"),
    ]
    scored = model.predict(pd.DataFrame(rows, columns=["X1", "x2", "sex"]))
    assert list(scored["predicted"].isna()) == [False, True, False, False, True, False]
    assert list(scored["note"][:5]) == [
        "",
        "not classified, missing: x1",
        "outside the training range: x1",
        "far from every group",
        "not classified, unknown category: sex",
    ]
    assert "taken as the training minimum: x1" in scored["note"][5]
    assert scored["p_1"][5] == approx(
        model.predict(pd.DataFrame({"x1": [data.x1.min()], "x2": low, "sex": "f"}))["p_1"].item()
    )


def test_an_imputed_value_is_noted():
    scored = analyse(T2, preprocess=["impute"]).model.predict(pd.DataFrame({"x1": [None, 4.5], "x2": 3}))
    assert list(scored["note"]) == ["missing, filled from the training data: x1", ""]
    assert scored["p_B"][0] == scored["p_B"][1]


def scored_rows(folder, text):
    analyse(T1).write(model=folder / "model.json")
    cli("predict", folder / "model.json", write(folder / "new.csv", text), "-o", folder / "out.csv")
    with (folder / "out.csv").open(newline="") as file:
        return list(csv.reader(file))


def test_the_inputs_cells_come_back_as_typed_and_never_as_formulas(tmp_path):
    header, *rows = scored_rows(tmp_path, "id,x,note,=A1\n007,4.0,=1+1,-3\n008,NA,@home,-3\n")
    assert header == ["id", "x", "input_note", "'=A1", "predicted", "p_A", "p_B", "score_1", "note"]
    assert [row[:5] for row in rows] == [["007", "4.0", "'=1+1", "-3", "B"], ["008", "NA", "'@home", "-3", ""]]


@pytest.mark.parametrize("text", ["x\n4\n", "X;other\n4,0;a\n", "New patients\n\nname\tx\nAda\t4\n", "x\n4,0\n"])
def test_one_new_case_in_any_form(tmp_path, text):
    header, row = scored_rows(tmp_path, text)
    assert float(row[header.index("p_B")]) == approx(0.8176, abs=5e-5)


def test_a_missing_column_is_named(tmp_path):
    analyse(T2).write(model=tmp_path / "model.json")
    new = write(tmp_path / "new.csv", "x1,x_2\n1,2\n")
    assert (
        "no column 'x2'. Did you mean 'x_2'?"
        in cli("predict", tmp_path / "model.json", new, "-o", tmp_path / "o.csv", status=2).stderr
    )


def test_a_model_reads_a_file_without_a_header_as_its_training_file_was_read(tmp_path):
    data = write(tmp_path / "data.csv", T2.to_csv(index=False, header=False))
    cli(
        "run",
        data,
        write_spec(tmp_path / "spec.yaml", group="g", read={"columns": list(T2)}),
        "--save-model",
        tmp_path / "model.json",
    )
    assert list(lda_report.load_model(tmp_path / "model.json").predict(data)["p_B"]) == approx(
        list(analyse(T2).model.predict(T2)["p_B"])
    )


def test_a_useless_model_says_so_when_it_is_used(tmp_path):
    data = write(tmp_path / "data.csv", noise(40, 3, 0).to_csv(index=False))
    cli("run", data, "--group", "g", "--save-model", tmp_path / "model.json")
    assert "no better than chance" in cli("predict", tmp_path / "model.json", data, "-o", tmp_path / "out.csv").stderr


def test_no_patient_id_is_in_any_report_or_model_unless_asked(tmp_path):
    data = pd.read_csv(SAMPLES / "anaemia.csv").assign(patient=lambda d: "Secret" + d.patient)
    spec = {
        "group": "cause",
        "id": "patient",
        "preprocess": [{"drop_outliers": {"z": 2.5}}],
        "report": {"detail": "full"},
    }
    outputs = [tmp_path / name for name in ("report.html", "report.json", "model.json")]
    lda_report.analyse(data, spec).write(*outputs[:2], model=outputs[2])
    assert [path.name for path in outputs if "Secret" in path.read_text()] == []
    assert len(json.dumps(json.loads(outputs[2].read_text()))) < 6000
    asked = lda_report.analyse(data, spec | {"report": {"casewise": "misclassified"}})
    assert asked.table("outlier_cases").index[0].startswith("Secret")


def printed_table(page, table_id):
    panels = re.findall(rf'data-id="{table_id}">.*?</table>', page, re.DOTALL)
    (body,) = (panel[panel.index("<tbody") :] for panel in panels)
    return [
        [text_of(cell) for cell in re.findall(r"<t[hd].*?</t[hd]>", row)]
        for row in re.findall("<tr>.*?</tr>", body, re.DOTALL)
    ]


def evaluate(formula, x):
    def yeo_johnson(x, k):
        return ((x + 1) ** k - 1) / k if x >= 0 else -((1 - x) ** (2 - k) - 1) / (2 - k)

    return eval(formula.replace("^", "**"), {"x": x, "ln": math.log, "sqrt": math.sqrt, "YJ": yeo_johnson})


@pytest.mark.parametrize(
    "steps",
    [[], ["box_cox", "standardize"], ["standardize", "yeo_johnson"], ["sqrt", "inverse"], ["log", "standardize"]],
)
def test_the_worked_case_follows_from_the_printed_numbers_alone(wdbc, steps, tmp_path):
    results = analyse(wdbc, preprocess=steps, positive="M", priors="size", costs={"M": 3})
    page = page_of(results, tmp_path)
    (*terms, constant), (*values, _, total) = printed_table(page, "equation"), printed_table(page, "worked_case")

    def score(xs):
        return float(constant[2]) + sum(
            evaluate(term[1], float(x)) * float(term[2]) for term, x in zip(terms, xs, strict=True)
        )

    assert score(value[1] for value in values) == approx(float(total[3]), abs=1e-3)
    assert [float(value[1]) for value in values] == approx(
        list(wdbc[wdbc.g == "M"][[value[0] for value in values]].median())
    )
    cut, above, below = re.search(
        r"cut score of (\S+), the rule says g = (\w); otherwise g = (\w)", text_of(page)
    ).groups()
    by_hand = [above if score(row) > float(cut) else below for row in wdbc[[term[0] for term in terms]].to_numpy()]
    assert by_hand == list(results.model.predict(wdbc)["predicted"])


def test_the_printed_rule_for_three_groups(iris, tmp_path):
    results = analyse(iris, priors=[1, 2, 1], costs={"virginica": 4})
    *terms, constant = printed_table(page_of(results, tmp_path), "equation")
    scores = iris.iloc[:, :4].to_numpy() @ np.array([term[2:] for term in terms], dtype=float) + np.array(
        constant[2:], dtype=float
    )
    assert list(iris.g.unique()[scores.argmax(axis=1)]) == list(results.model.predict(iris)["predicted"])


def test_a_row_without_any_measurement_is_not_classified():
    scored = analyse(T2, preprocess=["impute"]).model.predict(pd.DataFrame({"x1": [None], "x2": None}))
    assert scored["predicted"].isna().all()
    assert scored["note"].item() == "not classified, missing: x1, x2"


def test_categories_are_matched_by_their_labels(tmp_path):
    data = normal_groups([20, 20], 1).assign(sex=[1, 1, 1, 2] * 5 + [1, 2, 2, 2] * 5, smokes=[True, False] * 20)

    def saved(name, frame, labels):
        pyreadstat.write_sav(frame.astype(float), str(tmp_path / name), variable_value_labels={"sex": labels})
        return tmp_path / name

    model = analyse(saved("a.sav", data, {1: "Female", 2: "Male"}), categorical=["sex", "smokes"]).model
    recoded = saved("b.sav", data.assign(sex=3 - data.sex), {2: "Female", 1: "Male"})
    worded = data.assign(sex=data.sex.map({1: "female", 2: "Male"}))
    expected = list(model.predict(tmp_path / "a.sav")["p_1"])
    assert [list(model.predict(each)["p_1"]) for each in (recoded, worded)] == [approx(expected)] * 2


def test_predict_warns_of_another_unit_and_of_unknown_categories(tmp_path):
    analyse(T2.assign(sex=list("fmmfmmfm")), categorical=["sex"]).write(model=tmp_path / "model.json")
    new = write(tmp_path / "new.csv", T2.assign(x2=T2.x2 * 100, sex=list("fmmfmmfx")).to_csv())
    said = cli("predict", tmp_path / "model.json", new, "-o", tmp_path / "out.csv").stderr
    assert "Most rows are outside the training range in 'x2'," in said
    assert "'sex' has an unknown category in 1 row. The model knows f and m." in said
    assert "50% for g = A" in said
    assert ".csv" in cli("predict", tmp_path / "model.json", new, "-o", tmp_path / "out.xlsx", status=2).stderr


def test_the_warning_of_another_unit_gives_whole_names_however_many(tmp_path):
    data = normal_groups([20, 20], 10).rename(columns={"x1": "HbA1c, %"})
    analyse(data).write(model=tmp_path / "model.json")
    new = write(tmp_path / "new.csv", (data + 100).to_csv(index=False))
    said = cli("predict", tmp_path / "model.json", new, "-o", tmp_path / "out.csv").stderr
    assert "range in 'HbA1c, %', 'x2', 'x3', 'x4', 'x5' and 5 more," in said
