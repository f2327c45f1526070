"""Which variables entered: the tolerance test of direct entry, or the stepwise tables."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lda_report.analysis.outcome import Refused
from lda_report.document.blocks import Block, Heading, Paragraph
from lda_report.document.formats import COEFFICIENT, COUNT, DECIMAL, P_VALUE, TEXT
from lda_report.document.table import Column, Heads, Row, Table, columns, named_columns
from lda_report.phrases import counted, listing
from lda_report.report.scope import Scope
from lda_report.stats.criteria import FTest, Values, group_pairs
from lda_report.stats.stepwise import Candidates, Step, Stepwise

HEADS = {
    "wilks": "Wilks' Lambda",
    "mahalanobis": "Min. D Squared",
    "smallest_f": "Min. F",
    "unexplained": "Residual Variance",
    "rao": "Rao's V",
}
AIMS = {
    "wilks": "minimised Wilks' lambda",
    "mahalanobis": "maximised the Mahalanobis distance between the two closest groups",
    "smallest_f": "maximised the smallest F between two groups",
    "unexplained": "minimised the unexplained variation between pairs of groups",
    "rao": "maximised Rao's V",
}
BY_PAIR = ("mahalanobis", "smallest_f")
F_COLUMNS = {"Statistic": DECIMAL, "df1": COUNT, "df2": DECIMAL, "Sig.": P_VALUE}
MOST_STANDARD_ROWS = 60
MOST_FULL_ROWS = 5000


def selection_blocks(scope: Scope) -> Iterator[Block]:
    stepwise, refused = scope.outcome.fit.stepwise, scope.outcome.refused
    if refused is not None:
        yield Heading("Tolerance")
        yield _failing_tolerance(scope, refused)
    if stepwise is None:
        return
    tables = _StepTables(scope, stepwise)
    yield Heading("Stepwise statistics")
    if len(stepwise.steps) > 1:
        yield tables.entered()
        yield tables.inside()
    else:
        yield Paragraph(f"No variable qualified to enter ({gate_phrase(stepwise)}).")
    if (scope.full or len(stepwise.steps) == 1) and any(len(step.outside.variables) for step in stepwise.steps):
        yield tables.outside()
    if len(stepwise.steps) > 1:
        yield tables.wilks()
        if scope.full:
            yield tables.pairwise()


def gate_phrase(stepwise: Stepwise) -> str:
    gates = stepwise.gates
    name = "probability of F" if gates.by_p else "F"
    return f"{name} to enter {gates.enter:g}, to remove {gates.remove:.3g}"


def _failing_tolerance(scope: Scope, refused: Refused) -> Table:
    places, note = scope.listed(refused.variables)
    labels, limit = scope.labels(refused.variables[places]), scope.outcome.recipe.settings.tolerance
    body = [
        Row((label,), [refused.variance[i], refused.tolerance[i], refused.minimum_tolerance[i]])
        for label, i in zip(labels, places, strict=True)
    ]
    heads = named_columns({"Within-Groups Variance": COEFFICIENT, "Tolerance": DECIMAL, "Minimum Tolerance": DECIMAL})
    reading = (
        f"Direct entry left out {counted(len(refused.variables), 'variable')}, as constant or as too nearly a"
        " combination of the others."
    )
    if len(refused.blamed):
        reading = (
            f"Direct entry left out {counted(len(refused.variables), 'variable')}, and which ones depends on the order"
            " of the columns: each would have pushed a tolerance under the limit, that of"
            f" {listing(scope.labels(refused.blamed), 4)} or its own."
        )
    notes = [f"Variables are tried in list order. The minimum tolerance level is {limit:g}.", note]
    return Table("failing_tolerance", "Variables Failing Tolerance Test", (), heads, body, notes, reading=reading)


def _f_cells(test: FTest) -> list[object]:
    return [test.f, test.df1, test.df2, test.p]


@dataclass(frozen=True)
class _StepTables:
    scope: Scope
    stepwise: Stepwise

    @property
    def moves(self) -> list[tuple[str, Step]]:
        return [(str(number), step) for number, step in enumerate(self.stepwise.steps) if number]

    def entered(self) -> Table:
        stepwise, scope = self.stepwise, self.scope
        removals = any(step.removed for step in stepwise.steps)
        body = []
        for (number, step), before in zip(self.moves, stepwise.steps, strict=False):
            (name,) = scope.labels(np.array([step.moved]))
            names = [None, name] if step.removed else [name, None]
            body.append(Row((number,), [*names[: 1 + removals], *self._criterion_cells(step, before)]))
        heads = columns(["Entered", "Removed"][: 1 + removals], TEXT) + self._criterion_columns()
        note = (
            f"Each step {AIMS[stepwise.criterion]} ({gate_phrase(stepwise)}; at most"
            f" {counted(stepwise.max_steps, 'step')})."
        )
        reading = (
            f"After {counted(len(self.moves), 'step')} the model holds {len(stepwise.entered):,} of"
            f" {counted(len(scope.outcome.recipe.variables), 'candidate')}. The significance levels take no account of"
            " that search, so they overstate the evidence."
        )
        return Table("variables_entered", "Variables Entered/Removed", ("Step",), heads, body, [note], reading=reading)

    def inside(self) -> Table:
        steps, note = self._fitting([(number, step.inside) for number, step in self.moves])
        body = []
        for number, inside in steps:
            for i, label in enumerate(self.scope.labels(inside.variables)):
                # Removing the only variable leaves no model to have a criterion.
                cells = self._value(inside.criterion, i, blank=len(inside.variables) == 1)
                body.append(Row((number, label), [inside.tolerance[i], self._gated(inside)[i], *cells]))
        heads = [Column(("Tolerance",)), self._gate_column("Remove"), *self._value_columns()]
        return Table("variables_in", "Variables in the Analysis", ("Step", ""), heads, body, [note])

    def outside(self) -> Table:
        steps, note = self._fitting([(str(number), step.outside) for number, step in enumerate(self.stepwise.steps)])
        body, cut = [], ""
        for number, outside in steps:
            places, cut = self.scope.listed(outside.variables, outside.f)
            gated = self._gated(outside)
            for i, label in zip(places, self.scope.labels(outside.variables[places]), strict=True):
                cells = self._value(outside.criterion, i, blank=bool(np.isnan(outside.f[i])))
                body.append(
                    Row((number, label), [outside.tolerance[i], outside.minimum_tolerance[i], gated[i], *cells])
                )
        heads = [*columns(["Tolerance", "Min. Tolerance"]), self._gate_column("Enter"), *self._value_columns()]
        failing = "A variable that fails the tolerance test has no F to enter." * any(
            np.isnan(each.f).any() for _, each in steps
        )
        return Table("variables_out", "Variables Not in the Analysis", ("Step", ""), heads, body, [failing, note, cut])

    def wilks(self) -> Table:
        heads = named_columns(
            {"Number of Variables": COUNT, "Lambda": DECIMAL, "df1": COUNT, "df2": COUNT, "df3": COUNT}
        )
        body = [Row((number,), [step.separation.variables, *self._wilks_cells(step)]) for number, step in self.moves]
        return Table("stepwise_wilks", "Wilks' Lambda", ("Step",), heads + self._rao_columns(()), body)

    def pairwise(self) -> Table:
        groups = self.scope.groups
        moves = self.moves if len(self.moves) * 2 * len(groups) <= MOST_FULL_ROWS / 5 else self.moves[-1:]
        body = []
        for number, step in moves:
            figures = np.full((2, len(groups), len(groups)), np.nan)
            for a, b, test in zip(*group_pairs(len(groups)), step.separation.pairwise_f(), strict=True):
                figures[:, a, b] = figures[:, b, a] = test.f, test.p
            for j, label in enumerate(groups):
                body += [Row((number, label, "F"), figures[0, j]), Row((number, label, "Sig."), figures[1, j], P_VALUE)]
        note = "With q variables in the model, each F has q and n − g − q + 1 degrees of freedom."
        return Table(
            "pairwise_f",
            "Pairwise Group Comparisons",
            ("Step", self.scope.study.dataset.groups.column, ""),
            columns(groups),
            body,
            [note],
        )

    def _fitting(self, steps: list[tuple[str, Candidates]]) -> tuple[list[tuple[str, Candidates]], str]:
        """Every step, or the last alone where all would run to many pages."""
        if len(steps) == 1 or sum(len(each.variables) for _, each in steps) <= (
            MOST_FULL_ROWS if self.scope.full else MOST_STANDARD_ROWS
        ):
            return steps, ""
        return steps[-1:], "The last step only." + " 'detail: full' lists every step." * (not self.scope.full)

    def _gate_column(self, move: str) -> Column:
        return Column((f"Sig. of F to {move}",), P_VALUE) if self.stepwise.gates.by_p else Column((f"F to {move}",))

    def _gated(self, candidates: Candidates) -> list[float]:
        return list(candidates.p if self.stepwise.gates.by_p else candidates.f)

    def _value_columns(self) -> list[Column]:
        criterion = self.stepwise.criterion
        return [Column((HEADS[criterion],))] + [Column(("Between Groups",), TEXT)] * (criterion in BY_PAIR)

    def _value(self, values: Values, place: int, blank: bool = False) -> list[object]:
        cells: list[object] = [values.value[place]]
        if values.pair is not None:
            first, second = (side[values.pair[place]] for side in group_pairs(len(self.scope.groups)))
            cells.append(f"{self.scope.groups[first]} and {self.scope.groups[second]}")
        return [None] * len(cells) if blank else cells

    def _is_exact(self, step: Step) -> bool:
        return step.separation.variables <= 2 or len(self.scope.groups) <= 3

    def _rao_columns(self, under: Heads) -> list[Column]:
        kinds = ["Exact F"] + ["Approximate F"] * (not all(map(self._is_exact, self.stepwise.steps)))
        return [column for kind in kinds for column in named_columns(F_COLUMNS, (*under, kind))]

    def _wilks_cells(self, step: Step) -> list[object]:
        separation, moments = step.separation, step.separation.moments
        blank: list[object] = [None] * (len(self._rao_columns(())) - len(F_COLUMNS))
        test = _f_cells(separation.rao_f())
        return [
            separation.wilks_lambda,
            separation.variables,
            moments.groups - 1,
            moments.df,
            *(test + blank if self._is_exact(step) else blank + test),
        ]

    def _criterion_columns(self) -> list[Column]:
        under = (HEADS[self.stepwise.criterion],)
        match self.stepwise.criterion:
            case "wilks":
                return named_columns(
                    {"Statistic": DECIMAL, "df1": COUNT, "df2": COUNT, "df3": DECIMAL}, under
                ) + self._rao_columns(under)
            case "mahalanobis":
                return named_columns({"Statistic": DECIMAL, "Between Groups": TEXT}, under) + named_columns(
                    F_COLUMNS, (*under, "Exact F")
                )
            case "smallest_f":
                return named_columns(F_COLUMNS | {"Between Groups": TEXT}, under)
            case "rao":
                total = named_columns({"Statistic": DECIMAL, "df": COUNT, "Approx. Sig.": P_VALUE}, under)
                return total + named_columns({"Statistic": DECIMAL, "Sig.": P_VALUE}, ("Change in V",))
        return [Column(under)]

    def _criterion_cells(self, step: Step, before: Step) -> list[object]:
        criterion, separation = self.stepwise.criterion, step.separation
        if criterion == "wilks":
            return self._wilks_cells(step)
        if criterion == "rao":
            return list(separation.rao_v_tests(before.separation))
        now = separation.now(criterion)
        if now.pair is None:
            return self._value(now, 0)
        test = _f_cells(separation.pairwise_f()[now.pair[0]])
        return [*self._value(now, 0), *test] if criterion == "mahalanobis" else [*test, self._value(now, 0)[1]]
