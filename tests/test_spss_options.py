"""Weights, selection, ungrouped cases, mean substitution and casewise output, against their definitions."""

import numpy as np
import pandas as pd
import pytest
from helpers import T1, analyse, eigenvalue, noise, normal_groups
from pytest import approx
from scipy import stats

SAME_WITH_WEIGHTS = """baseline transforms normality mardia brown_forsythe equality_of_means pooled_matrices
    covariance_matrices box_m eigenvalues wilks_lambda structure_matrix canonical_coefficients
    fisher_coefficients classification_results"""


@pytest.mark.parametrize("method", ["direct", "stepwise"])
def test_whole_weights_give_the_results_of_repeated_rows(method):
    data = normal_groups([20, 25, 15], 4, 0.5).pipe(lambda d: np.exp(d / 3).assign(g=d.g))
    weight = np.random.default_rng(0).integers(0, 5, 60)
    steps = ["box_cox", "standardize", {"drop_outliers": {"z": 2.5}}]
    keys = {"method": method, "priors": "size", "preprocess": steps, "report": {"detail": "full"}}
    weighted, repeated = (
        analyse(data.assign(w=weight), weight="w", **keys),
        analyse(data.loc[data.index.repeat(weight)], **keys),
    )
    for table in SAME_WITH_WEIGHTS.split():
        assert weighted.table(table).to_numpy(float) == approx(
            repeated.table(table).to_numpy(float), rel=1e-5, abs=1e-7, nan_ok=True
        ), table
    assert weighted.analyses[0]["leave_one_out"]["counts"] != weighted.analyses[0]["original"]["counts"]


def test_weights_do_not_let_a_case_train_its_own_test():
    runs = [analyse(noise(40, 25, seed).assign(w=5), weight="w", validation={"repeats": 1}) for seed in range(20)]
    assert np.mean([run.analyses[0]["validated"]["accuracy"] for run in runs]) == approx(0.5, abs=0.06)


def test_a_table_of_tallies_validates_as_its_patients_would():
    tallies = pd.DataFrame({"g": [0, 0, 1, 1], "sign": [0, 1, 0, 1], "w": [40, 10, 10, 40]})
    assert analyse(tallies, weight="w", validation=True).analyses[0]["validated"]["accuracy"] == approx(0.8)


def test_select_fits_on_some_cases_and_reports_the_rest_apart():
    data = normal_groups([40, 40], 3, 0.5).assign(cohort=["train", "train", "Test", "test"] * 20)
    results, alone = (
        analyse(data, select={"column": "cohort", "value": "TRAIN"}, validation=True),
        analyse(data[data.cohort == "train"]),
    )
    assert eigenvalue(results) == approx(eigenvalue(alone))
    rest = data[data.cohort != "train"]
    expected = pd.crosstab(rest.g, alone.model.predict(rest)["predicted"]).to_numpy()
    assert (results.table("classification_results").loc["Cases Not Selected"].to_numpy()[:2, :2] == expected).all()
    assert results.analyses[0]["validated"]["cases"] == 40


def test_ungrouped_cases_get_a_row_and_do_not_count():
    data = pd.concat([T1, pd.DataFrame({"g": [None, "C", "C"], "x": [0, 9, 8]})])
    results = analyse(data, groups=["A", "B"])
    assert eigenvalue(results) == approx(3.375)
    assert list(results.table("classification_results").loc["Original", "Count", "Ungrouped cases"]) == [1, 2, 3]
    assert results.analyses[0]["original"]["cases"] == 6
    assert list(results.table("case_processing")["N"]) == [6, 3, 0, 0, 3, 9]


def test_mean_substitution_classifies_incomplete_cases_and_leaves_the_fit():
    data = normal_groups([20, 20], 2)
    data.loc[:4, "x1"] = np.nan
    plain, filled = analyse(data), analyse(data, mean_substitution=True)
    assert eigenvalue(filled) == eigenvalue(plain)
    assert [each.analyses[0]["original"]["cases"] for each in (plain, filled)] == [35, 40]
    assert list(filled.model.predict(data)["p_1"]) == approx(
        list(plain.model.predict(data.fillna(data.x1.mean()))["p_1"])
    )


def test_separate_covariances_are_those_of_the_scores(iris):
    scored = analyse(iris, classifier="separate").model.predict(iris)
    scores = scored[["score_1", "score_2"]]
    densities = np.column_stack(
        [stats.multivariate_normal(own.mean(), own.cov()).pdf(scores) for _, own in scores.groupby(iris.g)]
    )
    assert scored.filter(like="p_").to_numpy() == approx(densities / densities.sum(axis=1, keepdims=True))


def test_casewise_statistics_of_t1():
    table = analyse(T1, report={"casewise": "all"}).table("casewise")
    # x = 4 is 1 from B's mean and 2 from A's. Without it B's mean is 5.5, and the pooled variance 2.5 / 3.
    assert list(table.loc["Original", "4"]) == approx(
        ["B", "B", stats.chi2.sf(1, 1), 1, 0.8176, 1, "A", 0.1824, 4, 0.5], abs=5e-5
    )
    assert list(table.loc["Cross-validated", "4"].iloc[[5, 8]]) == approx([2.25 * 1.2, 4 * 1.2])


def test_casewise_lists_what_is_asked_at_any_detail(iris):
    def listed(which):
        return list(
            analyse(iris, report={"casewise": which, "detail": "summary"}).table("casewise").loc["Original"].index
        )

    assert listed("misclassified") == ["71", "84", "134"]
    assert listed(2) == ["1", "2"]
    assert "casewise" not in analyse(iris, report={"detail": "full"}).tables


@pytest.mark.parametrize(
    "keys", [{}, {"classifier": "separate"}, {"priors": [1, 5, 2], "costs": {"0": 3}, "rotate": "structure"}]
)
def test_the_territorial_map_agrees_with_the_classifier(keys):
    results = analyse(normal_groups([30, 30, 30], 4, 0.7), **keys)
    scored = results.model.predict(normal_groups([500], 4, 0, seed=9) * 2)
    leads = results.study.lead.territories(scored["score_1"].to_numpy(), scored["score_2"].to_numpy())
    assert ((leads > 0).sum(axis=0) == 1).all()
    assert list(map(str, leads.argmax(axis=0))) == list(scored["predicted"])
    assert scored["predicted"].nunique() == 3
