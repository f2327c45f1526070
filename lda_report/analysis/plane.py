"""Two groups on two variables: where the explorer starts."""

from dataclasses import dataclass

from lda_report.analysis.preparation import refuse_small_groups
from lda_report.arrays import complete_rows
from lda_report.data.dataset import Dataset
from lda_report.errors import InputError
from lda_report.phrases import listing
from lda_report.stats.moments import moments_of


@dataclass(frozen=True)
class Plane:
    """The second group is the one that a positive log likelihood ratio favours."""

    axes: list[str]
    groups: list[str]
    means: list[list[float]]
    sds: list[float]
    correlation: float
    probe: list[float]


WORKED_EXAMPLE = Plane(["x", "y"], ["0", "1"], [[-1, 0], [1, 0]], [1, 1], 0.5, [1, 0])


def plane_of(dataset: Dataset) -> Plane:
    """From the raw values, with the pooled within-groups covariance."""
    if len(dataset.variables) != 2:
        raise InputError("--x and --y must name two different numeric columns.")
    rows = dataset.eligible & complete_rows(dataset.cases.values)
    refuse_small_groups(dataset, rows)
    cases, groups = dataset.cases.rows(rows), dataset.groups
    if cases.groups != 2:
        raise InputError(
            f"The explorer shows two groups, and the data has {listing(groups.codes)}. Pick two with 'groups' in a"
            " spec."
        )
    moments = moments_of(cases.values, cases.group, cases.weight, 2)
    correlation = float(moments.correlations()[0, 1])
    if not moments.varies.all() or abs(correlation) > 1 - 1e-6:
        raise InputError(
            "One of the two variables is constant within the groups, or follows from the other. Choose another pair."
        )
    order = [1, 0] if groups.positive == 0 else [0, 1]
    means = moments.means[order].tolist()
    return Plane(
        [each.label for each in dataset.variables],
        [groups.labels[j] for j in order],
        means,
        moments.pooled_sd.tolist(),
        correlation,
        means[1],
    )
