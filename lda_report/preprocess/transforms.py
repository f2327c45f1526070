"""Fitted column transforms. Each has an entry for every column, and changes only the `active` ones."""

from dataclasses import dataclass, fields, replace
from typing import Literal, Self

import numpy as np

from lda_report.arrays import Bools, Floats, Ints, each_block, take_columns, two_valued
from lda_report.spec.types import PowerName
from lda_report.stats.describe import mean_and_sd, quantiles
from lda_report.stats.power import COLLAPSE, Profile, box_cox_of_logs, yeo_johnson

# Yeo-Johnson has no edge to its domain, and the square root includes its edge.
NEEDS_POSITIVE = ("box_cox", "log", "inverse")


@dataclass(frozen=True)
class Transform:
    """y = f((x + shift) / scale), where f is named by `kind`.

    To standardize, f does nothing. To impute, `shift` holds the value that fills a gap. `floor` is the
    least value seen in training, which stands in for a new value that f cannot take.
    """

    kind: Literal[PowerName, "standardize", "impute"]
    active: Bools
    shift: Floats
    scale: Floats
    power: Floats
    floor: Floats

    @classmethod
    def blank(cls, kind: Literal[PowerName, "standardize", "impute"], active: Bools) -> Self:
        zeros, ones = np.zeros(len(active)), np.ones(len(active))
        return cls(kind, active, zeros, ones, ones.copy(), zeros.copy())

    def take(self, columns: Ints) -> Self:
        return replace(self, **{field.name: getattr(self, field.name)[columns] for field in fields(self)[1:]})

    def outside_domain(self, values: Floats) -> Bools:
        return np.logical_and(self._outside(values + self.shift, self.power), self.active)

    def apply(self, values: Floats) -> None:
        """Transform `values` in place."""
        active = np.flatnonzero(self.active)

        def change(block: slice) -> None:
            columns = active[block]
            run = slice(columns[0], columns[-1] + 1)
            where = run if run.stop - run.start == len(columns) else columns
            values[:, where] = self._of(values[:, where], columns)

        each_block(change, len(active), len(values))

    def _of(self, x: Floats, columns: Ints) -> Floats:
        shift, power = self.shift[columns], self.power[columns]
        if self.kind == "impute":
            return np.where(np.isnan(x), shift, x)
        x = x + shift
        if self.kind != "standardize" and (outside := self._outside(x, power)).any():
            x = np.where(outside, self.floor[columns] + shift, x)
        x /= self.scale[columns]
        match self.kind:
            case "box_cox":
                with np.errstate(divide="ignore"):
                    return box_cox_of_logs(np.log(x, out=x), power)
            case "yeo_johnson":
                return yeo_johnson(x, power)
            case "log":
                return np.asarray(np.log(x))
            case "sqrt":
                return np.asarray(np.sqrt(x))
            case "inverse":
                return np.asarray(1 / np.maximum(x, 1e-60))
        return x

    def _outside(self, shifted: Floats, power: Floats) -> Bools:
        if self.kind == "sqrt":
            return shifted < 0
        if self.kind == "box_cox":
            # Zero is allowed where λ > 0, and gives -1 / λ.
            return np.asarray(shifted < np.where(power > 0, 0.0, 5e-324))
        return shifted <= 0 if self.kind in NEEDS_POSITIVE else np.zeros(shifted.shape, dtype=bool)


def fit_impute(values: Floats, weight: Floats, chosen: Bools) -> Transform:
    """Medians, or the mean of a two-valued column, so that a gap is not filled with the commoner category."""
    transform = Transform.blank("impute", chosen)
    transform.shift[:] = np.nan_to_num(quantiles(values, weight, [0.5])[0])
    for column in np.flatnonzero(two_valued(values)):
        if (present := ~np.isnan(values[:, column])).any() and np.ptp(values[present, column]):
            transform.shift[column] = np.average(values[present, column], weights=weight[present])
    return transform


def fit_standardize(values: Floats, weight: Floats, chosen: Bools) -> Transform:
    mean, sd = mean_and_sd(values, weight)
    return replace(Transform.blank("standardize", chosen & (sd > 0)), shift=-mean, scale=np.where(sd > 0, sd, 1.0))


def fit_power(
    kind: PowerName, values: Floats, weight: Floats, chosen: Bools, shift: float | None, given: Floats
) -> Transform:
    """`given` has the spec's lambdas, and NaN for those to estimate. Two-valued columns are left alone."""
    transform = Transform.blank(kind, chosen & ~two_valued(values))
    transform.floor[:] = values.min(axis=0)
    transform.power[:] = np.nan_to_num(given, nan=0.0)
    if shift is not None:
        transform.shift[:] = shift
    # Also where a stated shift falls short, which can happen in a fold after an earlier step.
    for column in np.flatnonzero(transform.outside_domain(transform.floor)):
        transform.shift[column] = default_shift(values[:, column])
    if kind == "box_cox":
        _scale_to_geometric_mean(transform, values, weight, given)
    if kind in ("box_cox", "yeo_johnson"):
        estimated = np.flatnonzero(transform.active & np.isnan(given))

        def estimate(block: slice) -> None:
            transform.power[estimated[block]] = profile(transform, values, weight, estimated[block]).estimate()

        each_block(estimate, len(estimated), len(values))
    return transform


def default_shift(column: Floats) -> float:
    """Puts the least value at half the gap to the next, which does not depend on the unit."""
    least = column.min()
    return float(max((column[column > least].min() - least) / 2, 1e-12 * abs(least)) - least)


def profile(transform: Transform, values: Floats, weight: Floats, columns: Ints) -> Profile:
    part = take_columns(values, columns)
    if transform.kind == "yeo_johnson":
        return Profile.yeo_johnson(part, weight)
    return Profile.box_cox((part + transform.shift[columns]) / transform.scale[columns], weight)


def _scale_to_geometric_mean(transform: Transform, values: Floats, weight: Floats, given: Floats) -> None:
    """Division keeps x^λ near 1. With a given λ the textbook formula stays, unless it would lose the digits."""
    active = np.flatnonzero(transform.active)

    def scale(block: slice) -> None:
        columns = active[block]
        shifted = take_columns(values, columns) + transform.shift[columns]
        shifted[shifted == 0] = 1.0
        mean_log = weight @ np.log(shifted, out=shifted) / weight.sum()
        # Three digits are as good as the exact mean, and easier to use by hand.
        unit = 10.0 ** (np.floor(mean_log / np.log(10)) - 2)
        textbook = np.abs(given[columns] * mean_log) < COLLAPSE
        transform.scale[columns] = np.where(textbook, 1.0, np.round(np.exp(mean_log) / unit) * unit)

    each_block(scale, len(active), len(values))
