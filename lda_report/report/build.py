"""The order of a report, and what each level of detail holds."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from lda_report.analysis.study import Study
from lda_report.document.blocks import Block, Document, Figure, Heading, Paragraph, Points, Section
from lda_report.document.table import Table
from lda_report.model.classifiers import MOST_PER_GROUP
from lda_report.phrases import counted, shorten
from lda_report.report.assumptions import assumptions_section
from lda_report.report.box import box_blocks, function_box_blocks
from lda_report.report.casewise import casewise_blocks
from lda_report.report.classification import classification_blocks
from lda_report.report.comparison import comparison_blocks
from lda_report.report.descriptives import descriptive_blocks
from lda_report.report.form import form_of
from lda_report.report.functions import function_blocks
from lda_report.report.methods import methods_section
from lda_report.report.preprocessing import preprocessing_blocks
from lda_report.report.rule import rule_blocks
from lda_report.report.sample import sample_section
from lda_report.report.scope import Scope, rule_name
from lda_report.report.selection import selection_blocks
from lda_report.report.summary import summary
from lda_report.report.tuning import tuning_blocks
from lda_report.report.validation import validation_blocks
from lda_report.spec.types import Report
from lda_report.version import __version__


def build_document(study: Study, options: Report, checksums: dict[str, str], logo: bytes | None) -> Document:
    """Choosing tables by id overrides the detail. The summary, with its cautions, is never cut."""
    scopes = [
        Scope(study, outcome, options.detail == "full" or options.tables is not None) for outcome in study.outcomes
    ]
    sections = list(_sections(scopes)) if options.detail != "summary" or options.tables is not None else []
    if options.casewise != "none":
        sections += (
            Section(f"Individual cases: {scope.outcome.name}", scope.owning(casewise_blocks(scope))) for scope in scopes
        )
    if options.tables is not None:
        wanted = {*options.tables, "casewise", "outlier_cases"}
        sections = [
            replace(each, blocks=[b for b in each.blocks if isinstance(b, Table | Figure) and b.id in wanted])
            for each in sections
        ]
    source = PurePath(study.dataset.source).name
    sums = "".join(f" SHA-256 of the {name}: {value}." for name, value in checksums.items())
    title = shorten(" ".join(study.spec.title.split()), 160)
    byline = [shorten(options.author, 160), shorten(options.date), f"Data: {shorten(source)}" * ("data" in checksums)]
    return Document(
        title=title or f"Discriminant analysis of {shorten(study.dataset.groups.column)}",
        byline=" · ".join(filter(None, byline)),
        summary=scopes[0].owning(summary(study)),
        sections=[section for section in sections if section.blocks],
        provenance=f"Made by lda-report {__version__}.{sums}",
        options=options,
        logo=logo,
        form=lambda: form_of(study),
    )


def _sections(scopes: list[Scope]) -> Iterator[Section]:
    lead, study = scopes[0], scopes[0].study
    if study.findings:
        yield Section(
            "Warnings and notes",
            [Points([(f"{each.severity.capitalize()}.", each.message) for each in study.findings])],
        )
    yield Section("Data and participants", list(sample_section(lead)))
    yield Section("Preprocessing", list(_preprocessing(scopes)))
    yield Section("Assumptions", lead.owning(assumptions_section(lead)))
    for scope in scopes:
        yield Section(f"Analysis: {scope.outcome.name}", scope.owning(_analysis(scope, scopes)))
    yield Section("Validation", [*lead.owning(validation_blocks(lead)), *comparison_blocks(lead)])
    yield Section("The rule written out", list(rule_blocks(scopes)))
    yield Section("Methods and results, to paste", list(methods_section(lead)))


def _preprocessing(scopes: list[Scope]) -> Iterator[Block]:
    study = scopes[0].study
    owners = [scope for scope in scopes if study.first_with_preparation(scope.outcome) is scope.outcome]
    for scope in owners:
        if scope.outcome.preparation.steps:
            if len(owners) > 1:
                yield Heading(f"For the analysis '{scope.outcome.name}'")
            yield from scope.owning(preprocessing_blocks(scope))


def _analysis(scope: Scope, scopes: list[Scope]) -> Iterator[Block]:
    outcome = scope.outcome
    name = rule_name(outcome)
    text = (
        f"{name[0].upper()}{name[1:]}, on {len(outcome.variables):,} of"
        f" {counted(len(outcome.recipe.variables), 'candidate variable')}"
    )
    text += ", chosen stepwise." if outcome.fit.stepwise else "."
    # Analyses that share their prepared cases share their descriptive tables, which the first classical one shows.
    sharing = [each.outcome for each in scopes if each.outcome.preparation is outcome.preparation]
    describer = next((each for each in sharing if each.recipe.classical), sharing[0])
    if describer is not outcome:
        text += f" Its cases and group statistics are those shown for '{describer.name}'."
    if not outcome.recipe.classical:
        text += " SPSS's tests do not apply to this rule."
    if outcome.fit.fitted.sampled:
        text += f" It learnt from at most {MOST_PER_GROUP:,} cases of each group, and might do better on all of them."
    yield Paragraph(text)
    if describer is outcome:
        yield from descriptive_blocks(scope)
    if outcome.recipe.classical:
        yield from box_blocks(scope)
    yield from selection_blocks(scope)
    if not outcome.recipe.classical:
        yield from tuning_blocks(scope)
    if outcome.canonical is not None:
        yield from function_blocks(scope, outcome.canonical)
        if outcome.recipe.settings.classifier == "separate":
            yield from function_box_blocks(scope)
    yield from classification_blocks(scope)
