"""SPSS's stepwise selection: one move a step, removal first, ties broken by list order."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from lda_report.arrays import Bools, Floats, Ints
from lda_report.spec.types import Criterion, Settings
from lda_report.stats.criteria import LEAST_IS_BEST, Separation, Values
from lda_report.stats.moments import Moments
from lda_report.stats.sweep import Sweep

F_TO_REMOVE = 2.71


@dataclass(frozen=True)
class Gates:
    """The limits for entry and removal: on F, or on its p-value."""

    by_p: bool
    enter: float
    remove: float

    @classmethod
    def of(cls, settings: Settings) -> "Gates":
        """SPSS's default for removal, unless the limit for entry would make that one cycle."""
        if settings.p_enter or settings.p_remove:
            enter = settings.p_enter or 0.05
            return cls(True, enter, settings.p_remove or (0.1 if enter < 0.1 else min(2 * enter, 1.0)))
        default = F_TO_REMOVE if settings.f_enter > F_TO_REMOVE else 0.7 * settings.f_enter
        return cls(False, settings.f_enter, default if settings.f_remove is None else settings.f_remove)


@dataclass(frozen=True)
class Candidates:
    """The variables that could enter, or leave, and what each move would give."""

    variables: Ints
    tolerance: Floats
    minimum_tolerance: Floats
    f: Floats
    df: tuple[int, float]
    criterion: Values

    @property
    def p(self) -> Floats:
        return special.fdtrc(*self.df, self.f)


@dataclass(frozen=True)
class Step:
    """The model after a move. Step 0 has no move."""

    moved: int | None
    removed: bool
    separation: Separation
    inside: Candidates
    outside: Candidates


@dataclass(frozen=True)
class Stepwise:
    criterion: Criterion
    gates: Gates
    max_steps: int
    steps: list[Step]

    @property
    def entered(self) -> Ints:
        return self.steps[-1].inside.variables


def select_stepwise(moments: Moments, settings: Settings, levels: Ints) -> Stepwise:
    gates = Gates.of(settings)
    max_steps = settings.max_steps or int((levels > 1).sum() + 2 * (levels == 1).sum())
    sweep = Sweep(moments)
    steps = [_survey(sweep, settings, None, removed=False)]
    while len(steps) <= max_steps:
        leaving = _best_removal(steps[-1], settings, gates, levels)
        moved = leaving if leaving is not None else _best_entry(steps[-1], settings, gates, levels)
        if moved is None:
            break
        if leaving is None:
            sweep.enter(moved)
        else:
            sweep.remove(moved)
        steps.append(_survey(sweep, settings, moved, removed=leaving is not None))
    return Stepwise(settings.criterion, gates, max_steps, steps)


def _survey(sweep: Sweep, settings: Settings, moved: int | None, removed: bool) -> Step:
    moments = sweep.moments
    separation = Separation(moments, sweep.separation(), len(sweep.entered))

    def candidates(variables: Ints, own: Floats, least: Floats, changes: Floats, sign: int) -> Candidates:
        f, df2 = separation.partial_f(changes, sign)
        criterion = separation.after(settings.criterion, changes, sign)
        return Candidates(variables, own, least, f, (moments.groups - 1, df2), criterion)

    own = sweep.entered_tolerance()
    inside = candidates(np.array(sweep.entered, dtype=int), own, own, sweep.losses(), -1)
    waiting = np.ones(len(sweep.tolerance), dtype=bool)
    waiting[sweep.entered] = False
    others = np.flatnonzero(waiting)
    least = sweep.minimum_tolerance(others)
    # A variable that fails tolerance has no F to enter.
    passes = (least >= settings.tolerance) & (len(sweep.entered) + 1 <= moments.df)
    gains = np.where(passes, sweep.gains(others), np.nan)
    outside = candidates(others, np.maximum(sweep.tolerance[others], 0), least, gains, 1)
    return Step(moved, removed, separation, inside, outside)


def _best_removal(step: Step, settings: Settings, gates: Gates, levels: Ints) -> int | None:
    inside = step.inside
    weak = inside.p > gates.remove if gates.by_p else inside.f < gates.remove
    return _best(inside, weak & (levels[inside.variables] == 1), settings.criterion)


def _best_entry(step: Step, settings: Settings, gates: Gates, levels: Ints) -> int | None:
    outside = step.outside
    level = levels[outside.variables]
    strong = outside.p < gates.enter if gates.by_p else outside.f > gates.enter
    if settings.criterion == "rao":
        strong &= outside.criterion.value - step.separation.now("rao").value > settings.v_enter
    # An even level is forced in, and has only the tolerance to pass.
    eligible = (level > 0) & np.where(level % 2 == 0, ~np.isnan(outside.f), strong)
    if not eligible.any():
        return None
    top = level[eligible].max()
    eligible &= level == top
    return int(outside.variables[eligible][0]) if top % 2 == 0 else _best(outside, eligible, settings.criterion)


def _best(candidates: Candidates, eligible: Bools, criterion: Criterion) -> int | None:
    if not eligible.any():
        return None
    merit = candidates.criterion.value[eligible] * (-1 if criterion in LEAST_IS_BEST else 1)
    tied = merit >= merit.max() - 1e-12 * abs(merit.max())
    return int(candidates.variables[eligible][tied].min())
