"""What the HTML page's form needs in order to classify one new patient."""

from typing import Any

from lda_report.analysis.study import Study
from lda_report.model.file import as_plain
from lda_report.model.scoring import NOTES
from lda_report.phrases import significant

MOST_FIELDS = 60


def form_of(study: Study) -> dict[str, Any] | None:
    lead = study.lead
    if not lead.fit.classifier.savable or not 0 < len(lead.variables) <= MOST_FIELDS:
        return None
    model = study.model
    place = {each.name: number for number, each in enumerate(model.inputs)}
    ranges = {
        each.input.name: ends
        for each, *ends in zip(lead.variables, model.envelope.low, model.envelope.high, strict=True)
    }
    fields = [
        {
            "name": each.name,
            "label": each.label,
            "levels": each.levels,
            "negative": bool(ranges[each.name][0] < 0),
            "range": " to ".join(significant(end, 4) for end in ranges[each.name]),
        }
        for each in model.inputs
    ]
    basis = f"The grey hints give the range of each measurement in the study. {model.basis}"
    sources = [{"input": place[each.input.name], "level": each.level} for each in lead.variables]
    return {"model": as_plain(model), "notes": NOTES, "fields": fields, "sources": sources, "basis": basis}
