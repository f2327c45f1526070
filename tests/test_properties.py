"""Any small table and spec give a report or a refusal: never a traceback, and never 'nan' in a sentence."""

import os
import re

import pandas as pd
from helpers import T2, cli, write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lda_report
from lda_report.document.blocks import Figure
from lda_report.document.table import Table
from lda_report.spec.types import Spec

# FUZZ=50 runs fifty times as many examples, chosen afresh.
EFFORT = int(os.environ.get("FUZZ", "1"))
SEEDED = {"derandomize": EFFORT == 1, "deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}

NUMBERS = [
    st.integers(0, 1),
    st.integers(-3, 9),
    st.floats(-100, 100),
    st.floats(0.001, 50) | st.none(),
    st.sampled_from([0, 1e-300, 1e-12, 1, 999, 1e12, -1e29]),
]
TEXT = st.sampled_from(["", " ", "NA", "<1", "a", "A", "1", "1,5", "2.5", "inf", '"', "=1", "Total", "ü", "3 mg", "\n"])
STEPS = ["box_cox", "yeo_johnson", "log", "sqrt", "inverse", "standardize", "impute", "winsorize"]
OPTIONS = {
    "preprocess": st.lists(
        st.sampled_from([*STEPS, {"drop_outliers": {"z": 1.5}}, {"drop_outliers": {"mahalanobis": 0.2}}]), max_size=3
    ),
    "method": st.sampled_from(["direct", "stepwise"]),
    "criterion": st.sampled_from(["wilks", "mahalanobis", "smallest_f", "unexplained", "rao"]),
    "classifier": st.sampled_from(
        ["linear", "separate", "quadratic", "regularized", "kernel", "cuckoo", "knn", "decision_tree"]
    ),
    "shrinkage": st.sampled_from([0, 0.5, "auto"]),
    "f_enter": st.sampled_from([0, 1]),
    "priors": st.just("size"),
    "positive": st.just("a"),
    "prevalence": st.just(0.01),
    "costs": st.just({"a": 5}),
    "rotate": st.sampled_from(["coefficients", "structure"]),
    "functions": st.sampled_from([1, {"significance": 0.01}, {"percent": 50}]),
    "mean_substitution": st.just(True),
    "levels": st.sampled_from([{"x0": 0}, {"x0": 2}]),
    "categorical": st.just(["x0"]),
    "weight": st.just("w"),
    "id": st.just("who"),
    "select": st.just({"column": "part", "value": 1}),
    "below_limit": st.just("half"),
    "report": st.sampled_from([{"detail": "full", "casewise": "all"}, {"casewise": "misclassified"}]),
}


@st.composite
def tables(draw):
    rows = draw(st.integers(4, 16))

    def column(cells):
        return draw(st.lists(cells, min_size=rows, max_size=rows))

    groups = draw(st.sampled_from(["ab", "abc", ["a", "b", "a", "b", None]]))
    frame = {f"x{k}": column(draw(st.sampled_from(NUMBERS))) for k in range(draw(st.integers(1, 5)))}
    frame |= {
        "w": column(st.sampled_from([1, 2, 0.5, 0, 40])),
        "who": column(st.integers(0, 7)),
        "part": column(st.sampled_from([1, 1, 1, 1, 0])),
    }
    return pd.DataFrame(frame | {"g": [groups[row % len(groups)] for row in range(rows)]})


SPECS = st.lists(st.sampled_from(sorted(OPTIONS)), max_size=6, unique=True).flatmap(
    lambda keys: st.fixed_dictionaries({key: OPTIONS[key] for key in keys})
)


def check(data, keys, outputs):
    try:
        results = lda_report.analyse(
            data, {"group": "g", "predictors": ["x*"], "validation": {"folds": 3, "repeats": 1}} | keys
        )
    except lda_report.InputError as refusal:
        texts = [str(refusal)]
    else:
        results.write(*outputs, cases=outputs[0].with_suffix(".csv"))
        texts = [str(results), *(finding.message for finding in results.findings)]
        for block in results._document.blocks():
            if isinstance(block, Table):
                texts += [
                    block.reading,
                    *block.foot,
                    *(cell for row in block.rows for cell in row.cells if isinstance(cell, str)),
                ]
            else:
                texts.append(repr((block.caption, block.key) if isinstance(block, Figure) else block))
    assert [text for text in texts if re.search(r"\b(nan|inf)\b", text, re.IGNORECASE)] == []


@settings(max_examples=250 * EFFORT, **SEEDED)
@given(tables(), SPECS)
def test_any_table_and_spec(tmp_path, data, keys):
    check(data, keys, [tmp_path / "r.json"])


@settings(max_examples=15 * EFFORT, **SEEDED)
@given(tables(), SPECS)
def test_any_report_can_be_drawn(tmp_path, data, keys):
    check(data, keys, [tmp_path / "r.html", tmp_path / "r.xlsx"])


@settings(max_examples=150 * EFFORT, **SEEDED)
@given(
    st.lists(st.lists(TEXT | st.sampled_from("1234"), min_size=1, max_size=4), max_size=9),
    st.sampled_from(",;\t "),
    st.booleans(),
)
def test_any_text_file(tmp_path, rows, separator, tidy_start):
    start = [["g", "x", "y"], *([code, str(k), str(k * k % 5)] for k, code in enumerate("aaa111"))]
    data = write(tmp_path / "data.csv", "\n".join(map(separator.join, start[: 7 if tidy_start else 1] + rows)))
    for command in (["run", data, "--group=g", "-o", tmp_path / "r.json"], ["init", data, "--group=g"]):
        result = cli(*command, status=None)
        assert result.exit_code == 0 or (result.exit_code == 2 and result.stderr.startswith("Error: "))


YAML_VALUES = st.recursive(
    st.sampled_from(
        ["g", "x1", "0", "-1", "0.5", "1e999", "no", "null", "auto", "*a", "&a b", "!!x y", "box_cox", "'", "''", "A"]
    ),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda items: f"[{', '.join(items)}]")
        | st.tuples(
            st.sampled_from(["x1", "A", "name", "log", "z", "folds", "columns", "separator", "[1]"]), inner
        ).map("{{{0[0]}: {0[1]}}}".format)
    ),
    max_leaves=4,
)


@settings(max_examples=200 * EFFORT, **SEEDED)
@given(st.dictionaries(st.sampled_from(Spec.__struct_fields__), YAML_VALUES, max_size=2))
def test_any_spec_text(tmp_path, keys):
    data = write(tmp_path / "data.csv", T2.to_csv(index=False))
    spec = write(
        tmp_path / "spec.yaml",
        "".join(f"{key}: {value}\n" for key, value in ({"group": "g", "validation": "no"} | keys).items()),
    )
    assert cli("run", data, spec, "-o", tmp_path / "r.json", status=None).exit_code in (0, 2)
