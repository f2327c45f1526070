"""Box-Cox and Yeo-Johnson lambdas by maximum likelihood, for many columns at once."""

from dataclasses import dataclass

import numpy as np

from lda_report.arrays import Floats

LAMBDA_BOUND = 3.0
# x^λ under exp(-this) is lost beside the 1 that the transform subtracts from it.
COLLAPSE = 12.0
HALF_CHI_SQUARE_95 = 1.920729410347062
WARM_START_ROWS = 20_000


def box_cox_of_logs(logs: Floats, power: Floats) -> Floats:
    """(x^λ - 1) / λ from ln x, which is its limit at λ = 0."""
    power = np.where(power == 0, 1e-100, power)
    result = logs * power
    np.expm1(np.minimum(result, 150, out=result), out=result)
    result /= power
    return np.asarray(result)


def yeo_johnson(values: Floats, power: Floats) -> Floats:
    return np.copysign(box_cox_of_logs(np.log1p(np.abs(values)), np.where(values < 0, 2 - power, power)), values)


@dataclass(frozen=True)
class Profile:
    """The profile likelihood of λ for each column. `signs` is given for Yeo-Johnson."""

    logs: Floats
    signs: Floats | None
    weight: Floats
    jacobian: Floats
    low: Floats
    high: Floats

    @classmethod
    def box_cox(cls, ratios: Floats, weight: Floats) -> "Profile":
        """`ratios` are positive values divided by about their geometric mean."""
        logs = np.log(ratios)
        bound = np.full(ratios.shape[1], LAMBDA_BOUND)
        return cls(logs, None, weight, weight @ logs / weight.sum(), -bound, bound)

    @classmethod
    def yeo_johnson(cls, values: Floats, weight: Floats) -> "Profile":
        logs, signs = np.log1p(np.abs(values)), np.where(values < 0, -1.0, 1.0)
        jacobian = weight @ (logs * signs) / weight.sum()
        low = -np.minimum(LAMBDA_BOUND, COLLAPSE / np.maximum(jacobian, 1))
        high = 2 + np.minimum(LAMBDA_BOUND, COLLAPSE / np.maximum(-jacobian, 1))
        return cls(logs, signs, weight, jacobian, low, high)

    def deviance(self, power: Floats) -> Floats:
        """-2 ln L / n, up to a constant. It is convex in λ."""
        if self.signs is None:
            y = box_cox_of_logs(self.logs, power)
        else:
            y = box_cox_of_logs(self.logs, 1 + self.signs * (power - 1)) * self.signs
        y -= self.weight @ y / self.weight.sum()
        y *= y
        return np.asarray(np.log(np.maximum(self.weight @ y, 1e-300)) - 2 * power * self.jacobian)

    def estimate(self) -> Floats:
        """Newton's method, bisecting whenever a step leaves the bracket that the slopes have set."""
        power = self._start()
        # A bracket just outside the bounds lets a step land on them.
        left, right, h = self.low - 1e-9, self.high + 1e-9, 1e-3
        for _ in range(40):
            before, here, after = (self.deviance(power + step) for step in (-h, 0, h))
            slope = (after - before) / (2 * h)
            curvature = np.maximum((after - 2 * here + before) / h**2, 1e-9)
            left, right = np.where(slope < 0, power, left), np.where(slope > 0, power, right)
            target = np.clip(power - slope / curvature, self.low, self.high)
            newton = (target == power) | ((left < target) & (target < right))
            target = np.where(newton, target, (left + right) / 2)
            # Newton's error is about the square of its last step.
            settled = np.abs(target - power) < np.where(newton, 1e-3, 1e-6)
            power = target
            if settled.all():
                break
        return power

    def interval(self, power: Floats) -> tuple[Floats, Floats]:
        """Where the log likelihood has fallen by half the 95% point of chi-square, or the bound."""
        least = self.deviance(power)
        rise = 2 * HALF_CHI_SQUARE_95 / self.weight.sum()
        ends = []
        for side, room in ((-1, power - self.low), (1, self.high - power)):
            step = np.minimum(np.sqrt(rise), room)
            for _ in range(30):
                reached = np.maximum(self.deviance(power + side * step) - least, 1e-300)
                step, previous = np.minimum(step * np.sqrt(rise / reached), room), step
                if (np.abs(step - previous) < 1e-5).all():
                    break
            ends.append(power + side * step)
        return ends[0], ends[1]

    def _start(self) -> Floats:
        stride = len(self.logs) // WARM_START_ROWS
        if stride < 2:
            return np.zeros(self.logs.shape[1]) if self.signs is None else np.ones(self.logs.shape[1])
        logs, weight = self.logs[::stride].copy(order="F"), self.weight[::stride].copy()
        signs = None if self.signs is None else self.signs[::stride]
        jacobian = weight @ (logs if signs is None else logs * signs) / weight.sum()
        return Profile(logs, signs, weight, jacobian, self.low, self.high).estimate()
