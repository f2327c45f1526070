"""The summary for clinicians: two pages at most, in plain words, from validated figures alone."""

from collections.abc import Iterator

import numpy as np

from lda_report.analysis.baseline import Driver
from lda_report.analysis.clinical import Clinical
from lda_report.analysis.study import Study
from lda_report.document.blocks import Block, Heading, Paragraph, Points, Tile, Tiles
from lda_report.document.formats import COUNT, MEASUREMENT, TEXT, Format
from lda_report.document.table import Cell, Column, Row, Table, columns
from lda_report.phrases import counted, percent, shorten
from lda_report.report.scope import span
from lda_report.report.thousand import thousand_figure
from lda_report.stats.measures import Estimate

MOST_CAUTIONS = 6
MOST_DRIVERS = 5
MOST_GROUP_ROWS = 8
MOST_GROUP_COLUMNS = 5


def summary(study: Study) -> Iterator[Block]:
    clinical, stop = study.clinical, study.disqualification
    if stop is not None:
        yield Paragraph(shorten(stop.plain, 330), "alarm")
    elif clinical is not None:
        yield Paragraph(headline(study, clinical), "verdict")
    yield Heading("What was studied")
    yield Paragraph(_studied(study))
    if clinical is not None:
        yield Heading("How well the rule works on new patients")
        yield from _performance(study, clinical)
    yield Heading("Be careful")
    yield Points([("", text) for text in _cautions(study)])
    if clinical is not None and len(study.lead.variables):
        yield Heading("Of 1,000 patients")
        yield thousand_figure(study, clinical)
    if study.drivers:
        yield Heading("The measurements that matter most")
        yield _drivers(study)


def headline(study: Study, clinical: Clinical) -> str:
    performance, names = clinical.validated.performance, study.dataset.groups.spoken
    if clinical.positive is not None:
        result = clinical.diagnostic(clinical.positive)
        return (
            f"Tested on patients it had not seen, the rule found {percent(result.sensitivity.value, 0)} of those"
            f" {study.dataset.groups.members(clinical.positive)} and correctly cleared"
            f" {percent(result.specificity.value, 0)} of the others."
        )
    rates = performance.percents.diagonal() / 100
    weakest = f" It did least well for {names[rates.argmin()]}, where it found {percent(rates.min(), 0)}." * bool(
        rates.min() < 1
    )
    return (
        f"Tested on patients it had not seen, the rule put {percent(performance.accuracy.value, 0)} into the right"
        f" group.{weakest}"
    )


def _studied(study: Study) -> str:
    lead, dataset = study.lead, study.dataset
    counts = study.baseline.counts
    sizes = dataset.groups.sizes(counts, 6)
    who = counted(counts.sum(), "patient")
    if (patients := study.patients) < lead.preparation.usable.sum():
        who = f"{counted(counts.sum(), 'record')} from {counted(patients, 'patient')}"
    text = f"The study covers {who} whose group is known: {sizes}."
    if left_out := int((~lead.preparation.usable & dataset.selected).sum()):
        text += f" It leaves out {counted(left_out, 'record')} without a usable group or complete measurements."
    used, offered = ({variable.input.name for variable in each} for each in (lead.variables, lead.recipe.variables))
    if used:
        share = (
            counted(len(used), "measurement")
            if used == offered
            else f"{len(used):,} of {counted(len(offered), 'measurement')}"
        )
        text += f" From them a rule was built that uses {share} to say which group a patient belongs to."
    if study.clinical is not None:
        text += (
            " To test it, patients were set aside, the rule was built again without them, and its answers for them were"
            " checked."
        )
    return text


def _range(estimate: Estimate) -> str:
    return "" if np.isnan(estimate.value) else f"Likely range {span(estimate, 0)}"


def _tile(label: str, estimate: Estimate, meaning: str, undefined: str = "") -> Tile:
    if np.isnan(estimate.value):
        return Tile(label, "–", "", f"Undefined: {undefined}")
    return Tile(label, percent(estimate.value, 0), _range(estimate), meaning)


def _performance(study: Study, clinical: Clinical) -> Iterator[Block]:
    performance, names = clinical.validated.performance, study.dataset.groups.spoken
    overall = (
        f"Overall it was right for {percent(performance.accuracy.value)} of patients (likely range"
        f" {span(performance.accuracy)}). Always answering with the largest group would be right for"
        f" {percent(performance.largest_share)}."
    )
    if clinical.positive is not None:
        name, members = names[clinical.positive], study.dataset.groups.members(clinical.positive)
        result, derived = clinical.diagnostic(clinical.positive), clinical.predictive(clinical.positive)
        yield Tiles(
            [
                _tile("Sensitivity", result.sensitivity, f"of patients {members} are found"),
                _tile("Specificity", result.specificity, "of the other patients are correctly cleared"),
                _tile(
                    "Positive predictive value",
                    derived["ppv"],
                    f"of those it calls {name} really are",
                    "the rule never names this group",
                ),
                _tile(
                    "Negative predictive value",
                    derived["npv"],
                    f"of those it clears are really not {name}",
                    "the rule never clears anyone",
                ),
            ]
        )
        source = "as in this study" if clinical.prevalence is None else "the rate stated for this report"
        overall += (
            f" The two predictive values hold where patients {members} make up"
            f" {percent(clinical.mix[clinical.positive])}, {source}."
        )
    yield Paragraph(f"{overall} A likely range is a 95% confidence interval.")
    if clinical.positive is None or len(names) > 2:
        yield _by_group(study, clinical)


def _by_group(study: Study, clinical: Clinical) -> Table:
    def text(estimate: Estimate) -> str:
        return (
            "undefined"
            if np.isnan(estimate.value)
            else f"{percent(estimate.value, 0)} ({span(estimate, 0).replace('%', '')})"
        )

    performance, names = clinical.validated.performance, study.dataset.groups.spoken
    shown = np.sort(np.argsort(performance.percents.diagonal(), kind="stable")[:MOST_GROUP_ROWS])
    rows = []
    for j in shown:
        result, derived = clinical.diagnostic(j), clinical.predictive(j)
        estimates = (result.sensitivity, result.specificity, derived["ppv"], derived["npv"])
        rows.append(Row((names[j],), [text(estimate) for estimate in estimates]))
    heads = [
        "Found (sensitivity)",
        "Others kept out (specificity)",
        "Right when it names this group",
        "Right when it rules this group out",
    ]
    cut = f" These are the {len(shown)} of {len(names)} groups that it finds least often." * (len(shown) < len(names))
    note = f"Likely ranges are in brackets. The last two columns are the predictive values.{cut}"
    return Table("summary_groups", "", ("Group",), columns(heads, TEXT), rows, [note], wordy=True)


def _cautions(study: Study) -> list[str]:
    found = [finding.plain for finding in study.findings if finding.plain and finding is not study.disqualification]
    if len(found) > MOST_CAUTIONS:
        found[MOST_CAUTIONS - 1 :] = [
            f"There are {len(found) - MOST_CAUTIONS + 1} lesser cautions, which the standard report lists."
        ]
    if study.clinical is not None and study.spec.prevalence is None:
        found.append(
            "The predictive values depend on how common each group is. They will differ where the mix of patients"
            " differs."
        )
    found.append(
        "All of these patients come from one data set. Check the rule on patients from your own setting before you rely"
        " on it."
    )
    return [shorten(text, 300) for text in found]


def _drivers(study: Study) -> Table:
    baseline, names, drivers = study.baseline, study.dataset.groups.spoken, study.drivers[:MOST_DRIVERS]
    shown = list(range(len(names))) if len(names) <= MOST_GROUP_COLUMNS else []
    rows = []
    for driver in drivers:
        if baseline.indicator[driver.column]:
            typical = [Cell(percent(baseline.means[j, driver.column], 0), Format("fixed")) for j in shown]
        else:
            typical = [Cell(baseline.quartiles[1, j, driver.column], MEASUREMENT) for j in shown]
        label = shorten(study.dataset.variables[driver.column].label, 50)
        rows.append(Row((label,), [*typical, direction(study, driver)]))
    heads = [Column((shorten(names[j], 42),), COUNT) for j in shown]
    note = "Ranked by how well each tells the groups apart on its own. That is an association, and not a cause."
    if shown:
        shares = ", and a percent is the share of patients" * any(
            baseline.indicator[driver.column] for driver in drivers
        )
        note = f"A number is the group's middle (median) value in the measurement's own unit{shares}. {note}"
    if study.clinical is None or not study.clinical.validated.performance.beats_chance:
        note += " The rule has not been shown to beat guessing, so these differences may be accidents of this sample."
    return Table(
        "summary_variables", "", ("Measurement",), [*heads, Column(("Direction",), TEXT)], rows, [note], wordy=True
    )


def direction(study: Study, driver: Driver) -> str:
    names, positive = study.dataset.groups.spoken, study.dataset.groups.positive
    more, less, most, least = (
        ("More common", "Less common", "Most common", "least")
        if study.baseline.indicator[driver.column]
        else ("Higher", "Lower", "Highest", "lowest")
    )
    if driver.highest is None or driver.lowest is None:
        return "No clear difference on its own" if driver.widest is None else f"Varies most in {names[driver.widest]}"
    if len(names) > 2:
        return f"{most} in {names[driver.highest]}, {least} in {names[driver.lowest]}"
    return f"{less} in {names[driver.lowest]}" if driver.lowest == positive else f"{more} in {names[driver.highest]}"
