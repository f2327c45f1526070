"""Cuckoo search for the weights of a linear score, by squared error against two targets."""

import math
from dataclasses import dataclass

import numpy as np

from lda_report.arrays import Floats

TARGETS = (0.1, 0.85)
CUT = sum(TARGETS) / 2
NESTS = 25
ITERATIONS = 500
STEP_SIZE = 1.0
LEVY_EXPONENT = 0.2
ABANDONED = 0.25


@dataclass(frozen=True)
class Search:
    """The best weights, the best mean squared error at each iteration, and the least that is possible."""

    weights: Floats
    errors: Floats
    least_squares_error: float


def cuckoo_search(products: Floats, target_square: float, seed: int) -> Search:
    """Search on whitened features, whose mean products with the target are all that the error depends on.

    With features that are orthonormal under the case weights, the constant among them, the mean squared
    error of weights w is mean(t²) - 2 w'products + w'w.
    """
    random = np.random.default_rng(seed)
    nests = random.uniform(-1, 1, (NESTS, len(products)))

    def error(weights: Floats) -> Floats:
        return np.asarray(target_square + np.einsum("ij,ij->i", weights, weights - 2 * products))

    def keep_better(trial: Floats) -> None:
        np.clip(trial, -1, 1, out=trial)
        trial_errors = error(trial)
        better = trial_errors < errors
        nests[better], errors[better] = trial[better], trial_errors[better]

    errors = error(nests)
    history = np.empty(ITERATIONS)
    for iteration in range(ITERATIONS):
        # One length for each nest: with a tail this heavy, one for each weight would spoil nearly every flight.
        keep_better(nests + STEP_SIZE * _levy_steps(random, (NESTS, 1)) * (nests - nests[errors.argmin()]))
        first, second = nests[random.integers(NESTS, size=(2, NESTS))]
        found = random.random(nests.shape) < ABANDONED
        keep_better(nests + random.random(nests.shape) * (first - second) * found)
        history[iteration] = errors.min()
    return Search(nests[errors.argmin()], history, float(target_square - products @ products))


def _levy_steps(random: np.random.Generator, shape: tuple[int, ...]) -> Floats:
    """Mantegna's algorithm for steps with a Lévy tail."""
    beta = LEVY_EXPONENT
    above = math.gamma(1 + beta) * math.sin(math.pi * beta / 2)
    below = math.gamma((1 + beta) / 2) * beta * 2 ** ((beta - 1) / 2)
    u, v = random.standard_normal((2, *shape))
    return np.asarray(u * (above / below / np.abs(v)) ** (1 / beta))
