"""`init`, from a file alone and from SPSS syntax."""

import numpy as np
import pytest
from helpers import T2, WDBC, cli, normal_groups, write
from ruamel.yaml import YAML

import lda_report


def init(folder, content, *options):
    """The spec's keys and text, after checking that it runs unchanged."""
    data = write(folder / "data.csv", content)
    cli("init", data, *options, "-o", folder / "spec.yaml")
    assert lda_report.analyse(data, folder / "spec.yaml").analyses[0]["validated"]
    return YAML(typ="safe").load(folder / "spec.yaml"), (folder / "spec.yaml").read_text()


def test_a_messy_file_gets_a_role_for_each_column(tmp_path):
    data = normal_groups([30, 30, 1], 3).assign(patient=np.arange(61) // 2, sex=list("fm" * 30 + "f"), site="here")
    data = data.assign(
        **{"a: b #c": data.x1.round(2) ** 2, "treated": data.g, "remark": [f"seen {k}x" for k in range(61)]}
    )
    data = data.astype({"x1": object, "x2": object})
    data.loc[0, "x1"], data.loc[1, "x2"], data.loc[2:9, "x3"] = "<0.01", "lost", 999
    keys, text = init(tmp_path, data.to_csv(index=False), "--group", "G")
    assert keys["predictors"] == ["x1", "x2", "x3", "sex", "a: b #c"]
    assert (keys["id"], keys["categorical"], keys["below_limit"], list(keys["groups"])) == (
        "patient",
        ["sex"],
        "half",
        [0, 1],
    )
    assert keys["missing"] == {"x2": ["lost"], "x3": [999]}
    assert keys["preprocess"][0] == "impute"
    assert "gives the group away" in text


def test_the_steps_and_rule_suit_the_data(tmp_path):
    keys, _ = init(tmp_path, WDBC.read_text(), "--group", "diagnosis")
    assert (keys["preprocess"], keys["analyses"][0]["classifier"]) == (["box_cox"], "regularized")


def test_wide_data_leads_with_shrinkage(tmp_path):
    assert (
        init(tmp_path, normal_groups([8, 8], 70).to_csv(index=False), "--group", "g")[0]["analyses"][0]["shrinkage"]
        == "auto"
    )


def test_a_file_without_a_header(tmp_path):
    content = T2.set_axis([904, 311, 57, 2, 88, 431, 12, 70]).to_csv(header=False)
    keys, _ = init(tmp_path, content, "--group", "2")
    assert keys["read"] == {"columns": ["id", "group", "column_3", "column_4"]}


def test_an_existing_spec_is_kept(tmp_path):
    spec = write(tmp_path / "spec.yaml", "mine")
    cli("init", WDBC, "--group", "diagnosis", "-o", spec, status=2)
    assert spec.read_text() == "mine"


def from_syntax(folder, text):
    data = normal_groups([20, 20, 20, 20], 6).assign(w=2, half=[0, 1] * 40)
    return init(folder, data.to_csv(index=False), "--from-syntax", write(folder / "a.sps", text))


def test_a_whole_command_with_abbreviations(tmp_path):
    keys, text = from_syntax(
        tmp_path,
        """* Exported. DISCRIMINANT /GROUPS=nothing.
        WEIGHT BY W.
        disc gro=G(1,4) /var X1 to x4, x6 /* x5 is left out */
          /SEL half(1) /ANA x1 x2 (2) x3 TO x6 (1) /MET=maxm /FIN=2 /FOUT 1.5 /MAXS=4 /TOL=.01
          /ANALYSIS x3 x6
          /PRI 2*.25, .4 .1 /FUNC=2,90 /ROT STRUC /CLASS NONMISS SEP MEANSUB /PLOT CASES(10) MAP /STAT=ALL.
        """,
    )
    stepwise = {
        "method": "stepwise",
        "criterion": "smallest_f",
        "f_enter": 2,
        "f_remove": 1.5,
        "max_steps": 4,
        "tolerance": 0.01,
    }
    assert keys == {
        "group": "g",
        "groups": [1, 2, 3],
        "predictors": ["x1", "x2", "x3", "x4", "x6"],
        "weight": "w",
        "select": {"column": "half", "value": 1},
        "priors": {1: 0.25, 2: 0.25, 3: 0.4},
        "functions": {"max": 2, "percent": 90},
        "rotate": "structure",
        "classifier": "separate",
        "mean_substitution": True,
        "analyses": [stepwise | {"levels": {"x1": 2, "x2": 2}}, {"method": "direct", "predictors": ["x3", "x6"]}],
        "report": {"detail": "full", "casewise": 10},
    }
    assert "Not honoured" not in text


@pytest.mark.parametrize(
    ("before", "after", "named"),
    [
        ("", "/MATRIX=OUT(*)", "/MATRIX"),
        ("", "/MISSING=INCLUDE", "INCLUDE on /MISSING"),
        ("", "/CLASSIFY=UNSELECTED", "UNSELECTED on /CLASSIFY"),
        ("", "/SAVE=CLASS", "--save-cases"),
        ("", "/WIBBLE", "/WIBBLE"),
        ("", "/ANALYSIS=ALL(2) ALL(1) /METHOD=WILKS", "second inclusion level"),
        ("SELECT IF x1 > 0.\n", "", "SELECT IF"),
    ],
)
def test_what_cannot_be_honoured_is_named(tmp_path, before, after, named):
    assert named in from_syntax(tmp_path, f"{before}DISCRIMINANT /GROUPS=g(0 3) /VARIABLES=x1 x2 {after}.")[1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("FREQUENCIES x.", "no DISCRIMINANT"),
        ("DISC /GROUPS=g(0 1).", "no VARIABLES"),
        ("DISC /GROUPS=g(0 1) /VAR=x11.", "Did you mean 'x1'"),
    ],
)
def test_unusable_syntax(tmp_path, text, words):
    data = write(tmp_path / "data.csv", normal_groups([5, 5], 2).to_csv(index=False))
    assert words in cli("init", data, "--from-syntax", write(tmp_path / "a.sps", text), status=2).stderr
