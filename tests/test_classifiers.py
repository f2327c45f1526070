"""The rules other than SPSS's."""

import numpy as np
import pandas as pd
import pytest
from helpers import analyse, normal_groups
from pytest import approx
from scipy import special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from lda_report import InputError

# P(versicolor) from R's predict(MASS::qda(Species ~ ., iris)) and MASS::lda, version 7.3-58.2, by R's row number.
QDA = {51: 0.999956069241, 69: 0.813090636331, 71: 0.335944183124, 73: 0.699318718889, 78: 0.860998587984}
QDA |= {84: 0.154348330982, 107: 0.0038782015702, 120: 0.0411013085164, 128: 0.151143869751, 134: 0.604961131512}
LDA = {71: 0.253228224738, 84: 0.143391908079, 134: 0.729388128032}


@pytest.mark.parametrize(("classifier", "expected"), [("quadratic", QDA), ("linear", LDA)])
def test_posteriors_agree_with_mass(iris, classifier, expected):
    ours = analyse(iris, classifier=classifier).model.predict(iris)["p_versicolor"]
    assert {row: ours[row - 1] for row in expected} == approx(expected, abs=1e-10)


def by_definition(data, new, pooling, shrinkage):
    x = data.drop(columns="g")
    own = [part.cov().to_numpy() for _, part in x.groupby(data.g)]
    pooled = np.average(own, axis=0, weights=data.g.value_counts().sort_index() - 1)
    matrices = [
        (1 - shrinkage) * ((1 - pooling) * each + pooling * pooled) + shrinkage * np.diag(pooled.diagonal())
        for each in own
    ]
    means = x.groupby(data.g).mean().to_numpy()
    logs = [
        stats.multivariate_normal(mean, matrix).logpdf(new[x.columns])
        for mean, matrix in zip(means, matrices, strict=True)
    ]
    return special.log_softmax(np.array(logs).T, axis=1)


@pytest.mark.parametrize("variables", [4, 60])
@pytest.mark.parametrize(
    "keys", [{"shrinkage": 0.3}, {"shrinkage": 1}, {"shrinkage": "auto"}, {"classifier": "regularized"}]
)
def test_shrunken_rules_follow_their_definition_even_with_more_variables_than_cases(variables, keys):
    data = normal_groups([12, 15, 10], variables, 0.3).pipe(
        lambda d: d.mul(1 + d.g / 2, axis=0).assign(g=d.g, x1=d.x1 * 100)
    )
    new = normal_groups([8], variables, 0.3, seed=1)
    results = analyse(data, **keys)
    tuned = results.table("tuning")["All Cases"].to_numpy().ravel()
    pooling, shrinkage = tuned if len(tuned) == 2 else (1, tuned[0])
    ours = results.model.predict(new).filter(like="p_").to_numpy()
    assert ours == approx(np.exp(by_definition(data, new, pooling, shrinkage)), abs=1e-8)


def test_automatic_shrinkage_is_schafer_and_strimmers():
    data = normal_groups([15, 15], 6)
    residuals = (data - data.groupby("g").transform("mean")).drop(columns="g").to_numpy()
    unit = residuals / np.linalg.norm(residuals, axis=0)
    products, off = unit[:, :, None] * unit[:, None, :], ~np.eye(6, dtype=bool)
    expected = (30 * products.var(axis=0, ddof=1))[off].sum() / (products.sum(axis=0)[off] ** 2).sum()
    assert analyse(data, shrinkage="auto").table("tuning").iloc[0, 0] == approx(expected)


def test_the_regularized_rule_on_wdbc(recommended):
    validated = recommended.analyses[0]["validated"]
    assert validated["cases"] == 569
    assert validated["accuracy"] >= 0.975
    assert validated["sensitivity"] >= 0.955
    assert len({str(tuned) for tuned in recommended.study.lead.validated.tuned}) > 1


def test_the_kernel_rule_separates_rings_and_names_the_variables_that_matter():
    random = np.random.default_rng(0)
    group, angle = np.arange(300) % 2, random.uniform(0, 2 * np.pi, 300)
    radius = 1 + 2 * group + random.normal(0, 0.25, 300)
    data = pd.DataFrame(
        {"g": group, "z": random.normal(size=300), "x": radius * np.cos(angle), "y": radius * np.sin(angle)}
    )
    results = analyse(data, analyses=[{"classifier": "kernel"}, {}], validation={"repeats": 1})
    kernel, linear = (analysis["validated"]["accuracy"] for analysis in results.analyses)
    assert kernel > 0.97
    assert linear == approx(0.5, abs=0.1)
    assert list(results.table("summary_variables")["Direction"]) == ["Varies most in g = 1"] * 2 + [
        "No clear difference on its own"
    ]
    assert results.table("summary_variables").index[-1] == "z"


@pytest.mark.parametrize(
    "keys", [{"classifier": "quadratic"}, {"classifier": "regularized"}, {"classifier": "kernel"}, {"shrinkage": 0.5}]
)
def test_other_rules_show_no_table_that_assumes_spss_s(iris, keys):
    tables = set(analyse(iris, report={"detail": "full"}, **keys).tables)
    assert not tables & {"eigenvalues", "wilks_lambda", "fisher_coefficients", "structure_matrix"}
    assert {"importance", "classification_results"} <= tables


def test_the_comparators_run_on_the_same_folds(iris):
    names = ["logistic", "svm", "random_forest", "decision_tree", "knn"]
    results = analyse(
        iris, analyses=[{}, *({"classifier": name} for name in names)], validation={"folds": 3, "repeats": 1}
    )
    assert min(analysis["validated"]["accuracy"] for analysis in results.analyses) > 0.9
    assert results.table("comparison")[("Difference from the First", "Upper")].count() == 5


def test_a_comparator_with_priors_by_size_is_scikit_learns_own():
    data = normal_groups([50, 20], 3, 0.5)
    z = scale(data.drop(columns="g")) * np.sqrt(69 / 70)
    ours = analyse(data, classifier="logistic", priors="size").model.predict(data)["p_1"]
    assert list(ours) == approx(LogisticRegression().fit(z, data.g).predict_proba(z)[:, 1], abs=1e-6)


def least_squares_ratio(data, positive, **keys):
    """Cuckoo search's squared error over that of least squares on the same variables."""
    results = analyse(data, classifier="cuckoo", positive=positive, **keys)
    target, design = (
        np.where(data.g == positive, 0.85, 0.1),
        data[results.analyses[0]["variables"]].assign(one=1).to_numpy(),
    )
    design = design / np.linalg.norm(design, axis=0)
    least = np.mean((design @ np.linalg.lstsq(design, target)[0] - target) ** 2)
    return np.mean((results.model.predict(data)["score_1"] - target) ** 2) / least


@pytest.mark.parametrize("keys", [{"seed": 0}, {"seed": 1, "tolerance": 1e-9}])
@pytest.mark.parametrize("positive", ["M", "B"])
def test_cuckoo_search_converges_to_least_squares(wdbc, positive, keys):
    assert 1 - 1e-9 <= least_squares_ratio(wdbc, positive, **keys) < 1.01


def test_cuckoo_scores_are_cut_and_never_shown_as_probabilities(wdbc, iris):
    results = analyse(wdbc, classifier="cuckoo", positive="M", validation={"repeats": 1}, report={"casewise": 3})
    scored = results.model.predict(wdbc)
    assert list(scored["predicted"]) == list(np.where(scored["score_1"] > 0.475, "M", "B"))
    assert scored.filter(regex="^p_").empty
    assert "P(G" not in str(list(results.table("casewise").columns))
    assert "Brier" not in str(list(results.table("measures").index))
    with pytest.raises(InputError, match="takes two groups"):
        analyse(iris, classifier="cuckoo")
