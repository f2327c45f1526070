"""`init`: look at a table, try a first analysis, and write the spec that suits them."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import numpy as np

from lda_report.analysis.screening import HEAVY_LOSS, find_leaks, find_undeclared_codes, follows_from
from lda_report.analysis.study import Study, run_study
from lda_report.arrays import complete_rows
from lda_report.data.dataset import Dataset, build_dataset
from lda_report.data.names import tidy
from lda_report.data.roles import IDENTIFIER
from lda_report.data.table import Table
from lda_report.phrases import counted, shorten
from lda_report.spec.load import load_spec
from lda_report.starter.columns import Advice, advise
from lda_report.starter.yaml_text import flow, line

MOST_LISTED = 60
DIRECT, STEPWISE = {"name": "Direct", "method": "direct"}, {"name": "Stepwise", "method": "stepwise"}


def suggest_spec(table: Table, group: str, read: dict[str, Any]) -> str:
    advice = {name: advise(table, name) for name in table.columns if name != group}
    dataset = _dataset(table, _data_keys(group, advice) | {"id": None})
    if dataset.ids is not None:
        name = str(dataset.ids.name)
        advice = {other: Advice("unused", IDENTIFIER) if each.role == "id" else each for other, each in advice.items()}
        advice[name] = Advice("id", "CHECK: it repeats. If it is not the patient, list it under exclude instead")
    _drop_leaks(dataset, advice)
    for name, codes in find_undeclared_codes(dataset).items():
        advice[name].missing += map(tidy, codes)
    # A group of one is most often a typing error, and cannot be analysed.
    sizes = dict(zip(dataset.groups.codes, dataset.cases.counts(), strict=True))
    usable = [code for code, size in sizes.items() if size > 1]
    keys = _data_keys(group, advice) | ({"groups": usable} if 2 <= len(usable) < len(sizes) else {})
    dataset = _dataset(table, keys)
    steps = dict(_imputation(dataset))
    study = _trial(dataset, keys, steps)
    if skewed := dict(_transform(study)):
        steps |= skewed
        study = _trial(dataset, keys, steps)
    source = shorten(tidy(PurePath(table.source).name))
    parts = [
        [
            f"# A spec for {source}: {counted(len(table.frame), 'row')}, {counted(len(table.columns), 'column')}. Read"
            " the lines marked CHECK."
        ],
        [f"read: {flow(read)}"] * bool(read),
        list(_group_lines(dataset, sizes)),
        list(_column_lines(advice, keys)),
        ["preprocess:", *(line(f"  - {step}", why) for step, why in steps.items())] * bool(steps),
        list(_analysis_lines(study)),
    ]
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def _data_keys(group: str, advice: dict[str, Advice]) -> dict[str, Any]:
    def having(*roles: str) -> list[str]:
        return [name for name, each in advice.items() if each.role in roles]

    used = having("numeric", "categorical")
    keys = {
        "group": group,
        "predictors": used,
        "categorical": having("categorical"),
        "id": next(iter(having("id")), None),
    }
    keys["missing"] = {name: advice[name].missing for name in used if advice[name].missing}  # type: ignore[assignment]
    return keys | {"below_limit": "half" if any(advice[name].has_limits for name in used) else None}


def _dataset(table: Table, keys: dict[str, Any]) -> Dataset:
    return build_dataset(table, load_spec(keys | {"method": "direct"})[0])


def _trial(dataset: Dataset, keys: dict[str, Any], steps: dict[str, str]) -> Study:
    return run_study(dataset, load_spec(keys | {"method": "direct", "preprocess": list(steps), "validation": False})[0])


def _drop_leaks(dataset: Dataset, advice: dict[str, Advice]) -> None:
    leaks = find_leaks(dataset)
    reasons = dict.fromkeys(leaks, "gives the group away")
    for leak in leaks:
        reasons = (
            dict.fromkeys(follows_from(dataset, leak), f"follows from {dataset.variables[leak].input.name}") | reasons
        )
    found = {dataset.variables[column].input.name: reason for column, reason in reasons.items()}
    if len(found) < len(dataset.inputs):
        for name, reason in found.items():
            advice[name] = Advice("unused", f"CHECK: {reason}, so it is probably part of the diagnosis")


def _imputation(dataset: Dataset) -> Iterator[tuple[str, str]]:
    cases = dataset.cases
    lost = cases.counts(~complete_rows(cases.values))
    if (lost > HEAVY_LOSS * cases.counts()).any():
        yield "impute", f"or {counted(lost.sum(), 'case')} with gaps would be left out"


def _transform(study: Study) -> Iterator[tuple[str, str]]:
    evidence = study.diagnostics
    # Judged in the largest group, and beyond two standard errors, so that a tiny group's noise does not count.
    largest = evidence.tested.argmax()
    skewed = np.abs(evidence.skewness[largest, evidence.continuous]) > max(1, 2 * np.sqrt(6 / evidence.tested[largest]))
    if skewed.any() and skewed.mean() >= 0.25:
        yield "box_cox", f"clearly skewed: {skewed.sum():,} of {counted(len(skewed), 'variable')}"


def _group_lines(dataset: Dataset, sizes: dict[str, float]) -> Iterator[str]:
    groups = dataset.groups
    labels = dict(zip(groups.codes, groups.labels, strict=True))
    yield line("# title: My study", "the report's heading")
    yield f"group: {flow(groups.column)}"
    yield line("groups:", "code: the label to print")
    for code, size in sizes.items():
        if code in labels:
            yield line(f"  {flow(code)}: {flow(labels[code])}", counted(size, "case"))
        else:
            yield line(f"  # {flow(code)}: {flow(code)}", "CHECK: one case only, so left out")
    if groups.positive is None:
        yield line(
            f"# positive: {flow(groups.codes[-1])}",
            "CHECK: name the condition to detect, for sensitivity and specificity",
        )
    else:
        yield line(f"positive: {flow(groups.codes[groups.positive])}", "CHECK: the condition to detect")
    yield line("# prevalence: 0.1", "how common it is where the rule will be used")


def _column_lines(advice: dict[str, Advice], keys: dict[str, Any]) -> Iterator[str]:
    if keys["id"]:
        yield line(f"id: {flow(keys['id'])}", advice[keys["id"]].comment)
    others = {name: each for name, each in advice.items() if name != keys["id"]}
    unused = {name: each for name, each in others.items() if name not in keys["predictors"]}
    check = "CHECK: keep only what is known before the diagnosis"
    if len(others) <= MOST_LISTED:
        yield line("predictors:", check)
        yield from (line(f"  {'# ' * (name in unused)}- {flow(name)}", each.comment) for name, each in others.items())
    else:
        yield f"# The predictors are the {len(keys['predictors']):,} columns that have no other role. {check}."
        yield from ["exclude:"] * bool(unused)
        yield from (line(f"  - {flow(name)}", each.comment) for name, each in unused.items())
    if keys["categorical"]:
        yield line(f"categorical: {flow(keys['categorical'])}", "each is set against its first level")
    if keys["missing"]:
        yield line("missing:", "CHECK: these are taken to mean 'not recorded'")
        yield from (f"  {flow(name)}: {flow(codes)}" for name, codes in keys["missing"].items())
    if keys["below_limit"]:
        yield line("below_limit: half", "CHECK: a cell such as <0.01 is read as half its limit")


def _analysis_lines(study: Study) -> Iterator[str]:
    verdicts = {each.code: each.verdict for each in study.assumptions}
    yield line("priors: equal", "every group counts the same; 'size' favours the larger ones")
    yield line("analyses:", "the first is summarised and saved")
    shrinkage, regularized = (
        {"name": "Shrinkage", "shrinkage": "auto"},
        {"name": "Regularized", "classifier": "regularized"},
    )
    collinear, unequal = verdicts["multicollinearity"] == "Not met", verdicts["unequal-covariances"]
    if verdicts["small-sample"] == "Not met":
        yield line(f"  - {flow(shrinkage)}", "a group is too small for this many variables")
    elif unequal == "Not met" or (collinear and unequal == "Doubtful"):
        yield line(f"  - {flow(regularized)}", "the groups' covariances differ")
    elif collinear:
        yield line(f"  - {flow(shrinkage)}", "some variables nearly duplicate others")
    elif unequal == "Doubtful":
        yield line(f"  # - {flow(regularized)}", "worth a try: the covariances differ somewhat")
    yield from (f"  - {flow(analysis)}" for analysis in (DIRECT, STEPWISE))
