"""Small cases that can be worked by hand, and degenerate data."""

import numpy as np
import pandas as pd
import pytest
from helpers import T1, T2, T2_EIGENVALUE, analyse, codes, eigenvalue, message, noise, normal_groups, page_of, text_of
from pytest import approx

from lda_report import InputError
from lda_report.stats.curves import roc


def test_t1():
    results = analyse(T1)
    assert eigenvalue(results) == approx(3.375)
    assert results.table("wilks_lambda").iloc[0, 0] == approx(0.2286, abs=5e-5)
    assert results.table("canonical_coefficients").loc["x"].item() == approx(1)
    assert list(results.table("centroids").iloc[:, 0]) == approx([-1.5, 1.5])
    assert results.model.predict(pd.DataFrame({"x": [4]}))["p_B"].item() == approx(0.8176, abs=5e-5)


@pytest.mark.parametrize("keys", [{"priors": {"A": 0.9, "B": 0.1}}, {"priors": [9, 1]}, {"costs": {"A": 9}}])
def test_priors_and_costs_move_the_cut_and_not_the_function(keys):
    results = analyse(T1, **keys)
    assert list(results.model.predict(pd.DataFrame({"x": [4.232, 4.233]}))["predicted"]) == ["A", "B"]
    assert results.analyses[0]["cut_score"] == approx(4.232 - 3.5, abs=5e-4)
    assert list(results.table("canonical_coefficients").iloc[:, 0]) == approx([1, -3.5])


def test_unequal_groups_put_the_cut_midway_between_the_centroids():
    data = pd.DataFrame({"g": list("AAAAAABBB"), "x": [1, 2, 3, 1, 2, 3, 4, 5, 6]})
    assert analyse(data).analyses[0]["cut_score"] == approx(0.540, abs=5e-4)


def test_t2():
    results = analyse(T2, report={"detail": "full"})
    assert results.table("pooled_matrices").loc[("Correlation", "x1"), "x2"] == approx(0.696, abs=5e-4)
    assert eigenvalue(results) == approx(T2_EIGENVALUE)


@pytest.mark.parametrize(
    "data", [T2[::-1], T2.assign(x1=T2.x1 * 1e-8), T2.assign(x1=T2.x1 * 1e8), T2.assign(x1=T2.x1 + 1e8)]
)
def test_row_order_units_and_offsets_change_nothing(data):
    plain, changed = analyse(T2), analyse(data)
    for table in ("equality_of_means", "wilks_lambda", "box_m", "standardized_coefficients", "classification_results"):
        assert changed.table(table).to_numpy(float) == approx(plain.table(table).to_numpy(float), rel=1e-7)
    assert list(changed.model.predict(data).sort_index()["predicted"]) == list(plain.model.predict(T2)["predicted"])


def test_three_groups_and_one_predictor_have_one_function():
    assert analyse(normal_groups([5, 5, 5], 1)).table("centroids").shape == (3, 1)


def test_numeric_codes_are_ordered_as_numbers_and_priors_follow_the_label():
    data = pd.DataFrame({"g": [10, 10, 2, 2, 1, 1, 1], "x": [9, 11, 1, 3, 0, 1, 2]})
    priors = analyse(data, priors={10: 0.5, 1: 0.2, 2: 0.3}).table("priors")
    assert list(priors.index) == ["1", "2", "10", "Total"]
    assert priors.iloc[:3, :2].to_numpy() == approx(np.array([[0.2, 3], [0.3, 2], [0.5, 2]]))


def test_a_group_that_is_never_predicted(tmp_path):
    results = analyse(normal_groups([20, 20], 2, 0.3), priors=[1e9, 1], validation=True)
    assert results.analyses[0]["validated"]["counts"] == [[20, 0], [20, 0]]
    assert results.analyses[0]["validated"]["ppv"] is None
    assert "Positive predictive value, % undefined" in text_of(page_of(results, tmp_path))


def test_tied_scores_have_an_area_of_a_half():
    assert roc(np.array([1, 1, 2, 2.0]), np.array([False, True, False, True]), np.ones(4)).area == 0.5


@pytest.mark.parametrize(
    ("column", "code", "reason"),
    [(0.1, "constant-columns", "constant"), (T2.x1 + T2.x2, "redundant-columns", "combination")],
)
def test_a_useless_column_is_named_and_changes_nothing(column, code, reason):
    results = analyse(T2.assign(x3=column))
    assert eigenvalue(results) == approx(T2_EIGENVALUE)
    assert "'x3'" in message(results, code)
    assert reason in message(results, code)
    assert list(results.table("failing_tolerance").index) == ["x3"]


@pytest.mark.parametrize(
    "data", [T2.assign(copy=[0] * 4 + [1] * 4), noise(100, 3, 0).assign(copy=lambda d: d.g + d.x1 / 100)]
)
def test_a_copy_of_the_group_is_named_as_leakage(data):
    assert "Probable leakage: 'copy'" in message(analyse(data), "leakage")


def test_strong_predictors_are_not_called_leakage(iris, wdbc):
    assert "leakage" not in codes(analyse(iris)) + codes(analyse(wdbc)) + codes(analyse(T1))


def test_folds_go_on_without_a_column_that_varies_in_one_case():
    results = analyse(normal_groups([20, 20], 2, 2).assign(rare=[1] + [0] * 39), validation=True)
    assert results.study.lead.validated.selected[-1] == approx(0.9)
    assert "failed-folds" not in codes(results)
    assert results.analyses[0]["leave_one_out"]["cases"] == 40


def test_identical_groups(tmp_path):
    results = analyse(T1.assign(x=[1, 2, 3, 1, 2, 3]), validation=True)
    assert results.table("wilks_lambda").iloc[0, 0] == approx(1)
    assert "Nothing separates the groups" in text_of(page_of(results, tmp_path))


def test_no_variable_reaches_f_to_enter(tmp_path):
    results = analyse(T2, method="stepwise", f_enter=100, validation=True)
    assert results.analyses[0]["variables"] == []
    assert "No variable qualified to enter" in text_of(page_of(results, tmp_path))


def test_box_m_says_why_it_cannot_run_on_a_small_group(tmp_path):
    results = analyse(normal_groups([3, 30], 5))
    assert len(results.analyses[0]["variables"]) == 5
    assert "Box's M cannot be computed: fewer than two groups" in text_of(page_of(results, tmp_path))


@pytest.mark.parametrize("size", [2, 6000])
def test_a_test_outside_its_range_is_footnoted(size, tmp_path):
    results = analyse(normal_groups([size, 30], 2), validation=True)
    shapiro = results.table("normality")[("Shapiro-Wilk", "Statistic")]
    assert list(shapiro.isna()) == [True, False, True, False]
    assert "3 to 5,000 cases for Shapiro-Wilk" in text_of(page_of(results, tmp_path))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (T1.assign(g="A"), ["'A' has 6"]),
        (T1.assign(g=list("AAAAAB")), ["'B' has 1", "row 6"]),
        (T2.assign(x1=[None] * 4 + [1] * 4, x2=[1] * 4 + [None] * 4), ["'A' has 0", "8 with missing values", "'x1' 4"]),
    ],
)
def test_too_few_cases_are_refused_with_counts_and_causes(data, words):
    with pytest.raises(InputError) as refusal:
        analyse(data)
    assert [word for word in words if word not in str(refusal.value)] == []


def test_a_later_analysis_that_fails_costs_only_itself():
    results = analyse(normal_groups([3, 30], 5), analyses=[{"name": "Fine"}, {"classifier": "quadratic"}])
    assert [analysis["name"] for analysis in results.analyses] == ["Fine"]
    assert "classifier: regularized" in message(results, "analysis-failed")
