"""Fitted rules. Each takes prepared values and gives the evidence for each group, before priors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import Struct

from lda_report.arrays import Floats, blocks
from lda_report.stats.classify import squared_distances


class NormalRule(Struct, tag="normal", tag_field="kind"):
    """Normal groups on the axes (x - origin) @ axes.

    With no `whiteners`, every group's covariance there is the identity and the rule is linear. `scored`
    says that the axes are canonical functions, whose values mean something to a reader.
    """

    origin: Floats
    axes: Floats
    centres: Floats
    scored: bool = True
    whiteners: Floats | None = None
    log_determinants: Floats | None = None

    def __post_init__(self) -> None:
        # The empty list that a model file holds for a rule of no variables has lost its shape.
        self.axes = self.axes.reshape(len(self.origin), self.centres.shape[1])

    def scores(self, values: Floats) -> Floats:
        return np.asarray((values - self.origin) @ self.axes)

    def distances(self, scores: Floats) -> Floats:
        if self.whiteners is None:
            return squared_distances(scores, self.centres)
        pairs = zip(self.centres, self.whiteners, strict=True)
        return np.array([(((scores - centre) @ white) ** 2).sum(axis=1) for centre, white in pairs]).T

    def evidence_at(self, scores: Floats) -> Floats:
        if self.log_determinants is None:
            # The square of the score is the same for every group, and would swamp the rest in a wild case.
            return np.asarray((self.centres @ scores.T - (self.centres**2).sum(axis=1)[:, None] / 2).T)
        return np.asarray(-(self.distances(scores) + self.log_determinants) / 2)

    def evidence(self, values: Floats) -> Floats:
        return self.evidence_at(self.scores(values))


class CutRule(Struct, tag="cut", tag_field="kind"):
    """A linear score for two groups, which gives a class and no probability. Above `cut` is group `high`."""

    origin: Floats
    weights: Floats
    constant: float
    cut: float
    high: int

    def scores(self, values: Floats) -> Floats:
        return np.asarray((values - self.origin) @ self.weights + self.constant)[:, None]

    def evidence(self, values: Floats) -> Floats:
        margin = self.scores(values) - self.cut
        return np.hstack([-margin, margin] if self.high else [margin, -margin])


@dataclass(frozen=True)
class KernelFeatures:
    """Gaussian similarities to a few training cases."""

    origin: Floats
    scale: Floats
    landmarks: Floats
    gamma: float

    def of(self, values: Floats) -> Floats:
        return np.asarray(np.exp(-self.gamma * squared_distances((values - self.origin) / self.scale, self.landmarks)))


@dataclass(frozen=True)
class KernelRule:
    features: KernelFeatures
    linear: NormalRule

    def evidence(self, values: Floats) -> Floats:
        parts = blocks(len(values), len(self.features.landmarks))
        return np.vstack([self.linear.evidence(self.features.of(values[rows])) for rows in parts])


@dataclass(frozen=True)
class Comparator:
    """A scikit-learn classifier. Dividing out the training shares lets it take the same priors as the others."""

    origin: Floats
    scale: Floats
    estimator: Any
    shares: Floats

    def evidence(self, values: Floats) -> Floats:
        # scikit-learn's trees work in single precision.
        probabilities = self.estimator.predict_proba(np.clip((values - self.origin) / self.scale, -1e30, 1e30))
        return np.asarray(np.log(np.maximum(probabilities, 1e-12) / self.shares))


Rule = NormalRule | CutRule | KernelRule | Comparator
