import json

import jsonschema
import pytest
from helpers import SAMPLES, T2, cli, write
from ruamel.yaml import YAML

import lda_report
from lda_report.spec.load import load_spec


def faults(folder, text):
    with pytest.raises(lda_report.InputError) as error:
        lda_report.analyse(T2, write(folder / "spec.yaml", text))
    return str(error.value).replace(f"{folder / 'spec.yaml'}, ", "").splitlines()


def test_every_fault_is_given_at_once_with_its_line_and_the_nearest_name(tmp_path):
    text = (
        "group: g\nmethd: direct\npriors: sise\npreprocess:\n  - boxcox\n  - drop_outliers: {z: three}\n"
        "prevalence: 20\n"
    )
    expected = [
        ("line 2:", "'method'?"),
        ("line 3:", "'size'?"),
        ("line 5:", "'box_cox'?"),
        ("line 6:", "a number"),
        ("line 7:", "below 1"),
    ]
    for fault, (line, hint) in zip(faults(tmp_path, text), expected, strict=True):
        assert fault.startswith(line)
        assert hint in fault


def test_a_key_at_the_wrong_level_is_shown_its_place(tmp_path):
    assert "It belongs under 'report'." in faults(tmp_path, "group: g\ndetail: full\n")[0]


def test_misspelt_columns_and_groups_get_their_lines(tmp_path):
    assert faults(tmp_path, "group: g\npredictors:\n  - x1\n  - x22\nlabels: {xx1: One}\npositive: BB\n") == [
        "line 4: predictors: there is no column 'x22'. Did you mean 'x2'?",
        "line 5: labels: there is no column 'xx1'. Did you mean 'x1'?",
        "line 6: positive: there is no group 'BB'. Did you mean 'B'?",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "'group' is required"),
        ("- group\n", "keys and values"),
        ("group: g\ngroup: h\n", "line 2: 'group' is given twice"),
        ("group: g\n\ttitle: x\n", "line 2: not valid YAML"),
        ("group: g\nf_enter: 2\nf_remove: 3\n", "line 3: f_remove"),
        ("group: g\npriors: {A: 1}\n", "line 2: priors: give one for each"),
        ("group: g\nprevalence: 0.1\n", "with 'positive'"),
        ("group: g\nreport: {tables: [eigenvalue]}\n", "Did you mean 'eigenvalues'?"),
        ("group: g\ntitle: " + "[" * 5000, "nested deeper than the limit"),
        ("group: g\n" + "#" * 1_000_001, "larger than the limit"),
        ("group: g\nanalyses: [" + "{}," * 51 + "]", "more than 50 entries"),
        (
            "group: g\nexclude: &a [" + "x," * 600 + "]\nmissing: {" + ",".join(f"k{k}: *a" for k in range(600)) + "}",
            "200,000 values",
        ),
    ],
    ids=lambda value: value[:25],
)
def test_refusals(tmp_path, text, words):
    assert words in faults(tmp_path, text)[0]


def test_codes_stay_text_and_numbers_are_numbers(tmp_path):
    text = "group: ' G '\ngroups: {no: Healthy, yes: Ill}\npositive: yes\ntolerance: 1e-6\nvalidation: no\n"
    results = lda_report.analyse(T2.assign(g=["yes"] * 4 + ["no"] * 4), write(tmp_path / "spec.yaml", text))
    assert list(results.table("centroids").index) == ["Healthy", "Ill"]
    assert results.study.spec.tolerance == 1e-6
    assert results.analyses[0]["validated"] is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_ways_of_saving_a_spec(tmp_path, encoding, end):
    spec, _ = load_spec(write(tmp_path / "spec.yaml", f"group:\u00a0g{end}title: Café{end}".encode(encoding)))
    assert (spec.group, spec.title) == ("g", "Café")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, [("Direct", "direct"), ("Stepwise", "stepwise")]),
        ({"method": "stepwise"}, [("Stepwise", "stepwise")]),
        ({"analyses": [{}, {"name": "B"}, {}]}, [("Direct", "direct"), ("B", "direct"), ("Direct 3", "direct")]),
        (
            {"method": "stepwise", "analyses": [{"name": "A"}, {"method": "direct"}]},
            [("A", "stepwise"), ("Direct", "direct")],
        ),
    ],
)
def test_analyses_inherit_from_the_top(keys, expected):
    assert [(each.name, each.method) for each in load_spec({"group": "g"} | keys)[0].analyses] == expected


def test_the_schema_takes_the_samples_and_rejects_a_wrong_key():
    schema = json.loads(cli("schema").stdout)
    for path in SAMPLES.glob("*.yaml"):
        jsonschema.validate(json.loads(json.dumps(YAML(typ="safe").load(path))), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"group": "g", "methd": "direct"}, schema)
