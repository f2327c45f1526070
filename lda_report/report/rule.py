"""The rule written out, so that a reader can apply it by hand."""

from collections.abc import Iterator

import numpy as np

from lda_report.analysis.by_hand import Equation, WorkedCase, equation_of, work_a_case
from lda_report.document.blocks import Block, Paragraph
from lda_report.document.formats import TEXT, Format
from lda_report.document.table import Column, Row, Table, columns, rows
from lda_report.errors import Unavailable
from lda_report.phrases import counted, fixed, percent, significant
from lda_report.preprocess.transforms import Transform
from lda_report.report.scope import LISTED_IN_FULL, Scope

ELSEWHERE = "Apply it with --save-model and 'lda-report predict'."


def rule_blocks(scopes: list[Scope]) -> Iterator[Block]:
    """For the lead analysis or, where that has no equation, for the first that has."""
    lead = scopes[0].outcome
    if isinstance(equation := equation_of(lead), Unavailable):
        advice = f" {ELSEWHERE}" if lead.variables and lead.fit.classifier.savable else ""
        yield Paragraph(
            f"The rule of the analysis '{lead.name}' cannot be written as one equation, because"
            f" {equation.reason}.{advice}"
        )
    for scope in scopes if lead.variables else []:
        if isinstance(equation := equation_of(scope.outcome), Equation):
            yield from scope.owning(_written_out(scope, equation))
            return


def _written_out(scope: Scope, equation: Equation) -> Iterator[Block]:
    outcome = scope.outcome
    if outcome is not scope.study.lead:
        accuracy = (
            f"its validated accuracy is {percent(outcome.performance.accuracy.value)}"
            if outcome.performance
            else "it is not validated"
        )
        yield Paragraph(
            f"What follows is the linear rule '{outcome.name}'. It is not the rule of the summary: {accuracy}.",
            "verdict",
        )
    if len(outcome.variables) > LISTED_IN_FULL and not scope.full:
        yield Paragraph(
            f"The rule has {counted(len(outcome.variables), 'term')}, which 'detail: full' writes out."
            f" {ELSEWHERE * (outcome is scope.study.lead)}"
        )
        return
    case = work_a_case(outcome, equation, scope.study.baseline)
    # Collinear variables give large terms that cancel, and those need more digits.
    size = np.abs(case.products).sum() + np.abs(equation.constants).max() + np.abs(equation.weights).max()
    digits = Format("measurement", int(min(15, 6 + np.log10(max(size, 1)))))
    if scope.study.disqualification is not None:
        yield Paragraph(scope.study.disqualification.plain, "alarm")
    yield Paragraph(
        f"To apply the analysis '{outcome.name}' by hand, transform each measurement x as shown, multiply by its"
        " weight, and add up with the constant."
    )
    yield Paragraph(_decision(scope, equation), "formula")
    yield _equation(scope, equation, digits)
    yield _worked_case(scope, equation, case, digits)


def _decision(scope: Scope, equation: Equation) -> str:
    basis = "priors and costs" if scope.outcome.recipe.settings.costs else "priors"
    if equation.cut is None:
        return (
            "Each group has its own score, and the patient goes to the group with the highest. The constants include"
            f" the {basis}."
        )
    text = (
        f"If the score is above the cut score of {fixed(equation.cut, 4)}, the rule says {scope.spoken[equation.high]};"
        f" otherwise {scope.spoken[1 - equation.high]}."
    )
    return text + f" The cut follows from the {basis}." * scope.outcome.fit.classifier.has_probabilities


def _score_heads(scope: Scope, equation: Equation, name: str, style: Format) -> list[Column]:
    return [Column((name,), style)] if equation.cut is not None else columns(scope.groups, style, (name,))


def formula(transforms: list[Transform], column: int, digits: int) -> str:
    def number(value: float) -> str:
        return significant(value, digits)

    text = "x"
    for transform in transforms:
        if not transform.active[column] or transform.kind == "impute":
            continue
        shift, scale, power = transform.shift[column], transform.scale[column], transform.power[column]
        if shift:
            text = f"({text} {'-' if shift < 0 else '+'} {number(abs(shift))})"
        if scale != 1:
            text = f"({text} / {number(scale)})"
        inner = _unwrapped(text)
        match transform.kind:
            case "box_cox" if abs(power) > 1e-9:
                text = f"(({text}^{number(power)} - 1) / {number(power)})"
            case "box_cox" | "log":
                text = f"ln({inner})"
            case "sqrt":
                text = f"sqrt({inner})"
            case "inverse":
                text = f"(1 / {text})"
            case "yeo_johnson":
                text = f"YJ({inner}, {number(power)})"
    return _unwrapped(text)


def _unwrapped(text: str) -> str:
    return text[1:-1] if text.startswith("(") else text


def _equation(scope: Scope, equation: Equation, digits: Format) -> Table:
    variables, transforms = scope.outcome.variables, equation.transforms
    texts = [
        "1 if so, otherwise 0" if each.level is not None else formula(transforms, i, digits.digits)
        for i, each in enumerate(variables)
    ]
    fills = [transform for transform in transforms if transform.kind == "impute"][:1]
    heads = [Column(("Transform",), TEXT), *_score_heads(scope, equation, "Weight", digits)]
    heads += [Column(("If Missing, Use",), digits)] * len(fills)
    body = [
        Row(
            (each.label,),
            [texts[i], *equation.weights[i], *(fill.shift[i] if fill.active[i] else None for fill in fills)],
        )
        for i, each in enumerate(variables)
    ]
    body.append(Row(("(Constant)",), [None, *equation.constants, *[None] * len(fills)]))
    notes = [
        "Any final z-scores are folded into the weights and the constant."
        * (len(transforms) < len(scope.outcome.fit.classifier.transforms)),
        "YJ(x, k) is ((x + 1)^k - 1) / k for x of 0 or more, and -((1 - x)^(2 - k) - 1) / (2 - k) below 0."
        * any("YJ" in text for text in texts),
    ]
    return Table("equation", "The Rule", ("Measurement x",), heads, body, notes)


def _worked_case(scope: Scope, equation: Equation, case: WorkedCase, digits: Format) -> Table:
    labels, terms = [each.label for each in scope.outcome.variables], Format("fixed", 4)
    body = rows(labels, np.column_stack([case.raw, case.transformed, case.products]))
    body += rows(["(Constant)", "Score"], [[None, None, *equation.constants], [None, None, *case.scores]])
    heads = [
        Column(("Value",), Format("measurement", 10)),
        Column(("Transformed",), digits),
        *_score_heads(scope, equation, "Times Weight", terms),
    ]
    if equation.cut is None:
        why = f"The highest score is {fixed(case.scores.max(), 3)}"
    else:
        why = (
            f"The score of {fixed(case.scores[0], 3)} is {'above' if case.predicted == equation.high else 'not above'}"
            " the cut"
        )
    note = f"A made-up patient with the median values of {scope.spoken[case.group]}."
    return Table(
        "worked_case",
        "A Worked Case",
        ("Measurement x",),
        heads,
        body,
        [note],
        reading=f"{why}, so the rule says {scope.spoken[case.predicted]}.",
    )
