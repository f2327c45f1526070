"""SPSS's casewise statistics, for the cases that the spec asks to list."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from lda_report.analysis.outcome import Outcome
from lda_report.arrays import Floats, Ints
from lda_report.model.rules import NormalRule
from lda_report.stats.classify import decide, posteriors


@dataclass(frozen=True)
class Listing:
    """`ranking` has each case's predicted group and the runner-up. The other arrays have a column for each of those."""

    rows: Ints
    ranking: Ints
    probabilities: Floats
    distances: Floats
    df: int
    scores: Floats

    @property
    def typicality(self) -> Floats:
        """P(D > d | G = g) for the predicted group."""
        return special.chdtrc(max(self.df, 1), self.distances[:, 0])


def list_cases(outcome: Outcome, which: str | int) -> tuple[Listing, Listing | None]:
    """The original rows, and the cross-validated ones. `which` is 'all', 'misclassified' or a number."""
    classifier, classified = outcome.fit.classifier, outcome.classified

    def listing(rows: Ints, probabilities: Floats, distances: Floats, df: int, scores: Floats) -> Listing:
        first = decide(probabilities, classifier.costs)
        second = np.where(np.arange(len(classifier.costs)) == first[:, None], -1, probabilities).argmax(axis=1)
        actual = outcome.dataset.cases.group[rows]
        keep = (actual >= 0) & (actual != first) if which == "misclassified" else np.ones(len(rows), dtype=bool)
        if isinstance(which, int):
            keep = np.isin(rows, np.flatnonzero(outcome.shown)[:which])
        ranking = np.column_stack([first, second])[keep]
        picked = (np.take_along_axis(values[keep], ranking, axis=1) for values in (probabilities, distances))
        return Listing(rows[keep], ranking, next(picked), next(picked), df, scores[keep])

    rows, rule = np.flatnonzero(outcome.shown), classifier.rule
    scores, probabilities = classified.scores[rows], classified.probabilities[rows]
    distances = (
        rule.distances(scores) if isinstance(rule, NormalRule) and rule.scored else np.full(probabilities.shape, np.nan)
    )
    original = listing(rows, probabilities, distances, classifier.functions, scores)
    if (left_out := outcome.leave_one_out_distances) is None:
        return original, None
    no_scores = np.full((len(left_out), classifier.functions), np.nan)
    return original, listing(
        outcome.preparation.rows,
        posteriors(-left_out / 2, classifier.priors),
        left_out,
        len(outcome.fit.variables),
        no_scores,
    )
