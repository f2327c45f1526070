"""From distances to probabilities, classes and counts, with leave-one-out in closed form."""

import numpy as np

from lda_report.arrays import Floats, Ints, each_block
from lda_report.stats.canonical import whitener
from lda_report.stats.moments import Moments


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """A row for each point and a column for each centre. Both should lie about the origin."""
    squares = np.einsum("ij,ij->i", points, points) + (centres**2).sum(axis=1)[:, None] - 2 * centres @ points.T
    return np.asarray(np.maximum(squares, 0).T)


def posteriors(log_densities: Floats, priors: Floats) -> Floats:
    # Group by group, because numpy reduces slowly along a short last axis.
    logs = np.ascontiguousarray(log_densities.T) + np.log(priors)[:, None]
    shares = np.exp(logs - logs.max(axis=0))
    return np.asarray((shares / shares.sum(axis=0)).T)


def decide(probabilities: Floats, costs: Floats) -> Ints:
    """The group of least expected cost. A tie, to rounding error, goes to the first."""
    first_wins = 1 - 1e-12 * np.arange(len(costs))
    return np.asarray((probabilities * (costs * first_wins)).argmax(axis=1))


def confusion(actual: Ints, predicted: Ints, weight: Floats, groups: int) -> Floats:
    """Counts with a row for each actual group and a column for each predicted one."""
    return np.bincount(actual * groups + predicted, weight, groups * groups).reshape(groups, groups)


def leave_one_out_distances(moments: Moments, variables: Ints, values: Floats, group: Ints, weight: Floats) -> Floats:
    """Each case's squared distance to every group, with that case taken out of the means and of C.

    `values` holds `variables` only. Of a row that stands for several cases, one is taken out. With
    d = x - mean_j, W loses dd' n_j / (n_j - 1), and the Sherman-Morrison formula gives the new inverse.
    """
    white = whitener(moments, variables) / np.sqrt(moments.df)
    centres = moments.deviations[:, variables] @ white
    distances = np.empty((len(values), moments.groups), order="F")

    def measure(rows: slice) -> None:
        own, taken = group[rows], np.minimum(weight[rows], 1.0)
        each = np.arange(len(own))
        plain = squared_distances((values[rows] - moments.grand_mean[variables]) @ white, centres)
        leverage = plain[each, own]
        # (x - mean_k)'d, by the law of cosines.
        products = (plain + leverage[:, None] - squared_distances(centres, centres)[own]) / 2
        stretch = moments.counts[own] / (moments.counts[own] - taken)
        # The floor is reached when a variable varies in this case alone; it then adds the same to each group.
        gain = taken * stretch / np.maximum(1 - taken * stretch * leverage, 1e-8)
        moved = plain + gain[:, None] * products**2
        moved[each, own] *= stretch**2
        distances[rows] = moved * (moments.df - taken)[:, None]

    each_block(measure, len(values), min(values.shape[1], 100) + moments.groups)
    return distances
