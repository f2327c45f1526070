"""Stepwise selection against a brute-force search that works from each criterion's definition."""

from itertools import combinations

import numpy as np
import pytest
from helpers import analyse, normal_groups
from pytest import approx
from scipy import stats

CRITERIA = ["wilks", "mahalanobis", "smallest_f", "unexplained", "rao"]


class BruteForce:
    def __init__(self, data):
        self.x, self.y = data.drop(columns="g").to_numpy(), data.g.to_numpy()
        self.sizes = np.bincount(self.y)
        self.n, self.g = len(self.y), len(self.sizes)
        self.means = np.array([self.x[self.y == j].mean(axis=0) for j in range(self.g)])
        self.within = (self.x - self.means[self.y]).T @ (self.x - self.means[self.y])
        self.total = np.cov(self.x.T) * (self.n - 1)

    def value(self, criterion, chosen):
        n, g, q = self.n, self.g, len(chosen)
        if not q:
            return 1.0
        within, total = (matrix[np.ix_(chosen, chosen)] for matrix in (self.within, self.total))
        pairs = list(combinations(range(g), 2))
        gaps = [self.means[a, chosen] - self.means[b, chosen] for a, b in pairs]
        distances = np.array([(n - g) * gap @ np.linalg.solve(within, gap) for gap in gaps])
        sizes = np.array([self.sizes[a] * self.sizes[b] / (self.sizes[a] + self.sizes[b]) for a, b in pairs])
        return {
            "wilks": np.linalg.det(within) / np.linalg.det(total),
            "mahalanobis": distances.min(),
            "smallest_f": (distances * sizes * (n - g - q + 1) / (q * (n - g))).min(),
            "unexplained": (4 / (4 + distances)).sum(),
            "rao": (n - g) * np.trace(np.linalg.solve(within, total - within)),
        }[criterion]

    def f(self, without, variable):
        ratio = self.value("wilks", without) / self.value("wilks", [*without, variable])
        return (ratio - 1) * (self.n - self.g - len(without)) / (self.g - 1)

    def search(self, criterion, enter, remove):
        """The model after each step."""
        best, chosen, path = min if criterion in ("wilks", "unexplained") else max, [], []
        while True:
            smaller = [rest for v in chosen if self.f(rest := [u for u in chosen if u != v], v) < remove]
            larger = [[*chosen, v] for v in range(self.x.shape[1]) if v not in chosen and self.f(chosen, v) > enter]
            if not smaller and not larger:
                return path
            chosen = best(smaller or larger, key=lambda model: self.value(criterion, model))
            path.append(chosen)


def with_a_proxy(seed):
    """x7 is a noisy sum of two variables that rise together, so it tends to enter first and to leave later."""
    data = normal_groups([75, 90, 60, 105], 6, 0.3, seed).pipe(lambda d: d.assign(x1=d.x1 + d.g, x2=d.x2 + d.g))
    return data.assign(x7=data.x1 + data.x2 + np.random.default_rng(seed + 99).normal(0, 0.8, len(data)))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_each_criterion_follows_its_definition(criterion):
    removals = 0
    for seed in range(12):
        data = with_a_proxy(seed)
        brute = BruteForce(data)
        expected = brute.search(criterion, 3.84, 2.71)
        results = analyse(data, method="stepwise", criterion=criterion)
        steps = results.study.lead.fit.stepwise.steps[1:]
        assert [list(step.inside.variables) for step in steps] == expected
        printed = results.table("variables_entered").iloc[:, 1 + any(step.removed for step in steps)]
        assert list(printed) == approx([brute.value(criterion, model) for model in expected])
        removals += sum(step.removed for step in steps)
    assert removals > 0


def entered(data, **keys):
    return list(analyse(data, method="stepwise", **keys).table("variables_entered").iloc[:, 0].dropna())


def test_inclusion_levels():
    data = normal_groups([40, 40], 3, 2, seed=1).assign(
        **{f"n{k}": np.random.default_rng(k).normal(size=80) for k in (1, 2, 3)}
    )
    free = entered(data)
    assert not {"n1", "n2", "n3"} & set(free)
    order = entered(data, levels={"n1": 2, "n2": 4, "n3": 3, free[0]: 0})
    assert order[:2] == ["n2", "n1"]
    assert free[0] not in order
    assert "n3" not in order
    assert "n1" in analyse(data, method="stepwise", levels={"n1": 2}).analyses[0]["variables"]
    assert entered(data, levels={free[-1]: 3})[0] == free[-1]


def test_max_steps_and_v_enter():
    data = with_a_proxy(0)
    assert entered(data, max_steps=2) == entered(data)[:2]
    brute = BruteForce(data)
    first, second = (brute.value("rao", model) for model in brute.search("rao", 3.84, 2.71)[:2])
    assert second - first < first
    assert len(entered(data, criterion="rao", v_enter=second - first + 0.01)) == 1
    assert len(entered(data, criterion="rao", v_enter=second - first - 0.01)) > 1


def test_pairwise_f_on_one_variable_is_a_squared_t():
    data = normal_groups([15, 20], 1, 2)
    table = analyse(data, method="stepwise", report={"detail": "full"}).table("pairwise_f")
    t = stats.ttest_ind(data.x1[data.g == 0], data.x1[data.g == 1])
    assert list(table["1"].iloc[:2]) == approx([t.statistic**2, t.pvalue])


def test_a_variable_that_fails_tolerance_has_no_f_to_enter():
    data = normal_groups([30, 30], 2, 2, seed=1).assign(twin=lambda d: 2 * d.x1)
    table = analyse(data, method="stepwise", f_enter=0, report={"detail": "full"}).table("variables_out")
    assert table.index[-1] == ("2", "twin")
    assert np.isnan(table["F to Enter"].iloc[-1])


@pytest.mark.parametrize(
    ("caps", "kept"), [(1, 1), ({"percent": 99}, 1), ({"percent": 99.5}, 2), ({"significance": 1e-20}, 1)]
)
def test_caps_on_functions(iris, caps, kept):
    # Fisher's iris data: the first function has 99.1% of the variance, and the second has p = 5.8e-8.
    results = analyse(iris, functions=caps)
    assert results.table("centroids").shape == (3, kept)
    assert list(results.table("eigenvalues")["Eigenvalue"]) == approx([32.192, 0.285], abs=5e-4)
