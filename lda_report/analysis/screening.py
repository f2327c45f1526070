"""Signs in the raw data that the result would mislead: leakage, undeclared codes, repeated patients, gaps."""

from collections.abc import Iterator

import numpy as np

from lda_report.analysis.validation import identical_rows_are_likely
from lda_report.arrays import Bools, Floats, Ints, two_valued
from lda_report.data.dataset import Cases, Dataset
from lda_report.errors import Finding
from lda_report.phrases import counted, listing, percent

USUAL_CODES = np.array([-9999, -999, -99, -88, -9, -8, -1, 88, 99, 777, 888, 999, 9999, 99999, 99.9, 999.9])
SCREENED_PER_GROUP = 5000
MOST_CODES = 12
HEAVY_LOSS = 0.1


def screen(dataset: Dataset, usable: Bools, missing: Floats) -> Iterator[Finding]:
    names = [variable.name for variable in dataset.variables]
    if len(leaks := find_leaks(dataset)):
        message = f"Probable leakage: {listing(repr(names[i]) for i in leaks)} gives the group away almost exactly."
        labels = listing(dataset.variables[i].label for i in leaks)
        plain = (
            f"The group can be read straight from {labels}. If that is known only after the diagnosis, this report"
            " overstates the rule."
        )
        yield Finding(
            "leakage", "warning", f"{message} If it is not known before the diagnosis, list it under 'exclude'.", plain
        )
    if codes := find_undeclared_codes(dataset):
        where = listing(f"{listing(f'{code:g}' for code in found)} in '{name}'" for name, found in codes.items())
        name, found = next(iter(codes.items()))
        advice = f"If so, declare them, as in missing: {{{name}: [{', '.join(f'{code:g}' for code in found)}]}}."
        plain = f"Some values look like codes for 'not recorded' but were used as measurements: {where}."
        yield Finding(
            "undeclared-codes", "warning", f"These look like codes for a missing value: {where}. {advice}", plain
        )
    if dataset.ids is None and (copies := _count_copies(dataset, usable)):
        message = (
            f"{counted(copies, 'row')} duplicate another row, or nearly. If they are the same patients, the validated"
            " accuracy is too high"
        )
        plain = (
            "Some patients seem to be in the data more than once. If so, the rule is less accurate than this report"
            " says."
        )
        yield Finding(
            "duplicate-rows", "warning", f"{message}: name the patient column with 'id', or remove them.", plain
        )
    patient = dataset.cases.patient
    if dataset.ids is not None and (shared := len(np.intersect1d(patient[usable], patient[~dataset.selected]))):
        message = (
            f"Rows of {counted(shared, 'patient')} are both selected and unselected, so the hold-out figures flatter"
            " the rule."
        )
        yield Finding("hold-out-overlap", "warning", message)
    if missing.any():
        yield _missing_finding(dataset, usable, missing)


def find_leaks(dataset: Dataset) -> Ints:
    """Variables that barely vary within groups, or whose few values each belong to one group."""
    cases = _sample(dataset, dataset.eligible)
    order = np.argsort(cases.values, axis=0, kind="stable")
    distinct = 1 + (np.diff(np.take_along_axis(cases.values, order, axis=0), axis=0) > 0).sum(axis=0)
    coded = (distinct > 1) & (distinct <= min(MOST_CODES, len(cases) // 5))
    leaks = [column for column in np.flatnonzero(coded) if _determines(cases.values[:, column], cases.group)]
    with np.errstate(invalid="ignore", divide="ignore"):
        present = ~np.isnan(cases.values)
        centred = np.nan_to_num(cases.values - np.nansum(cases.values, axis=0) / present.sum(axis=0))
        members = (cases.group == np.arange(cases.groups)[:, None]).astype(float)
        explained = np.nansum((members @ centred) ** 2 / (members @ present), axis=0) / (centred**2).sum(axis=0)
    near_copies = (distinct > 1) & (explained > (0.99 if len(cases) >= 20 else 1 - 1e-9))
    return np.union1d(np.array(leaks, dtype=int), np.flatnonzero(near_copies))


def follows_from(dataset: Dataset, source: int) -> list[int]:
    """Two-valued variables that only recode a variable of several values, as its indicators do."""
    values = _sample(dataset, dataset.eligible & ~np.isnan(dataset.cases.values[:, source])).values
    if not 2 < len(np.unique(values[:, source])) <= MOST_CODES:
        return []
    binary = np.flatnonzero(two_valued(values))
    return [
        int(i)
        for i in binary
        if _determines(values[:, source], (values[:, i] == np.fmax.reduce(values[:, i])).astype(int))
    ]


def _determines(values: Floats, outcome: Ints) -> bool:
    """Whether knowing the value removes at least 90% of the errors of always guessing the commonest outcome."""
    present = ~np.isnan(values)
    level = np.unique(values[present], return_inverse=True)[1]
    table = np.zeros((level.max(initial=0) + 1, outcome.max(initial=0) + 1))
    np.add.at(table, (level, outcome[present]), 1)
    blind = table.sum() - table.sum(axis=0).max()
    return bool(blind >= 3 and table.sum() - table.max(axis=1).sum() <= 0.1 * blind)


def find_undeclared_codes(dataset: Dataset) -> dict[str, list[float]]:
    """Usual codes such as 999 that stand at a column's end, well apart from its other values."""
    values, found = dataset.cases.values, {}
    ends = np.array([np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)])
    for column in np.flatnonzero(np.isin(ends, USUAL_CODES).any(axis=0)):
        distinct, counts = np.unique(values[:, column], return_counts=True)
        suspect = np.isin(distinct, USUAL_CODES)
        rest = distinct[~suspect & ~np.isnan(distinct)]
        if len(rest) < 2:
            continue
        gap = np.maximum(distinct - rest[-1], rest[0] - distinct)
        lone_negative = (distinct < 0) & (rest[0] >= 0) & ((distinct < -1) | ((rest[0] > 1) & (len(rest) > 3)))
        apart = (gap > np.ptp(rest) * np.where(counts > 1, 0.5, 1.5)) & (np.abs(distinct) > 1)
        if (codes := distinct[suspect & (lone_negative | apart)]).size:
            found[dataset.variables[column].name] = codes.tolist()
    return found


def _sample(dataset: Dataset, rows: Bools) -> Cases:
    chosen = np.flatnonzero(rows)
    numbered = Cases(
        chosen[:, None], dataset.cases.group[chosen], dataset.cases.weight[chosen], chosen, dataset.cases.groups
    )
    return dataset.cases.take(numbered.sample(SCREENED_PER_GROUP).patient)


def _count_copies(dataset: Dataset, usable: Bools) -> int:
    """Rows closer to another than chance allows. Copies are neighbours along any direction, so one sort finds them."""
    rows = np.flatnonzero(usable)
    cases = dataset.cases.take(rows[:20_000])
    if identical_rows_are_likely(cases):
        return 0
    values = np.nan_to_num(cases.values[:, :200])
    sd = values.std(axis=0)
    z = (values - values.mean(axis=0))[:, sd > 0] / sd[sd > 0]
    z = z[np.argsort(z @ np.random.default_rng(0).normal(size=z.shape[1]))]
    # The effective number of dimensions, which correlation lowers, sets how close strangers can come.
    dimensions = z.shape[1] ** 2 / max(float(((z.T @ z / len(z)) ** 2).sum()), 1.0)
    near = min(0.05, (0.001 / len(z) ** 2) ** (1 / max(dimensions, 1)))
    copy = np.zeros(len(z), dtype=bool)
    for apart in range(1, min(6, len(z))):
        copy[apart:] |= (np.abs(z[apart:] - z[:-apart]) <= near).all(axis=1)
    return int(copy.sum()) if copy.sum() >= 0.02 * len(z) else 0


def _missing_finding(dataset: Dataset, usable: Bools, missing: Floats) -> Finding:
    totals, cases = missing.sum(axis=0), dataset.cases
    worst = {dataset.variables[i].input.name: totals[i] for i in np.argsort(-totals, kind="stable") if totals[i]}
    message = f"Missing values: {listing(f'{count:,.0f} in {name!r}' for name, count in worst.items())}."
    lost = cases.counts(dataset.eligible & ~usable)
    shares = lost / cases.counts(dataset.eligible)
    if not lost.any():
        return Finding("missing-values", "note", f"{message} They were imputed.")
    message += f" They leave out {counted(lost.sum(), 'case')}"
    if shares.max() <= HEAVY_LOSS:
        return Finding("missing-values", "note", f"{message}.")
    loss = f"{percent(shares.max(), 0)} of those {dataset.groups.members(int(shares.argmax()))}"
    plain = (
        f"Patients with incomplete measurements were left out, among them {loss}. The rule may work less well for"
        " patients like them."
    )
    return Finding(
        "missing-values",
        "warning",
        f"{message}, among them {loss}. Add the step 'impute', or 'exclude' the worst columns.",
        plain,
    )
