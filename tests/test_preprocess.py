import numpy as np
import pandas as pd
import pytest
from helpers import analyse, eigenvalue, message, normal_groups, page_of, text_of
from pytest import approx
from scipy import stats

from lda_report import InputError


def positive_data(cases=120):
    data = normal_groups([cases // 2, cases // 2], 3)
    return data.assign(x1=np.exp(data.x1 / 2), x2=(data.x2 + 8) ** 2, x3=data.x3 + 9)


def prepared(results):
    return results.study.lead.fit.prepared.cases.values


@pytest.mark.parametrize("cases", [120, 50_000])
def test_box_cox_lambdas_and_intervals_match_scipy(cases):
    data = positive_data(cases)
    table = analyse(data, preprocess=["box_cox"]).table("transforms")
    for name in ("x1", "x2"):
        _, power, interval = stats.boxcox(data[name], alpha=0.05)
        assert list(table.loc[name].iloc[:3]) == approx([power, *interval], abs=2e-5)


def test_yeo_johnson_matches_scipy():
    data = normal_groups([60, 60], 2).assign(x1=lambda d: np.exp(d.x1 / 2) - 1.5)
    expected = np.column_stack([stats.yeojohnson(data[name])[0] for name in ("x1", "x2")])
    assert prepared(analyse(data, preprocess=["yeo_johnson"])) == approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("step", "function"),
    [
        ("log", np.log),
        ("sqrt", np.sqrt),
        ("inverse", np.reciprocal),
        ("standardize", lambda x: stats.zscore(x, ddof=1)),
        ({"log": {"shift": 2}}, lambda x: np.log(x + 2)),
        ({"box_cox": {"lambdas": {"x*": 0.5}}}, lambda x: stats.boxcox(x, 0.5)),
    ],
)
def test_fixed_transforms(step, function):
    data = positive_data()
    assert prepared(analyse(data, preprocess=[step])) == approx(function(data.drop(columns="g").to_numpy()))


def test_a_step_touches_only_its_variables_and_no_two_valued_column(tmp_path):
    data = positive_data().assign(sex=[1, 2] * 60)
    results = analyse(data, preprocess=[{"log": {"variables": ["x2", "sex"]}}])
    assert prepared(results) == approx(data.assign(x2=np.log(data.x2)).drop(columns="g").to_numpy())
    assert "Left alone, as having two values at most: sex" in text_of(page_of(results, tmp_path))


@pytest.mark.parametrize("step", ["box_cox", "log"])
def test_the_default_shift_does_not_depend_on_the_unit(step):
    data = positive_data().assign(x1=lambda d: d.x1.round(1) - d.x1.round(1).min())
    results = analyse(data, preprocess=[step])
    assert results.table("transforms").loc["x1", "Shift"].item() == approx(np.unique(data.x1)[1] / 2)
    assert eigenvalue(analyse(data.assign(x1=data.x1 * 1e6), preprocess=[step])) == approx(
        eigenvalue(results), rel=1e-6
    )


@pytest.mark.parametrize("step", ["box_cox", "yeo_johnson", {"box_cox": {"lambdas": {"x": -9}}}])
def test_a_narrow_range_far_from_zero_does_not_collapse(step):
    data = pd.DataFrame({"g": [0, 1] * 6, "x": [135, 136, 136, 137, 137, 138, 135, 139, 136, 141, 140, 152]})
    assert stats.spearmanr(prepared(analyse(data, preprocess=[step]))[:, 0], data.x).statistic == approx(1)


def test_a_shift_that_is_too_small_is_refused():
    with pytest.raises(InputError, match=r"'x1' goes down to -.*too small"):
        analyse(normal_groups([9, 9], 1), preprocess=[{"log": {"shift": 0.01}}])


def test_outliers_by_z_are_counted_by_group_and_a_lopsided_loss_is_a_warning(wdbc):
    results = analyse(wdbc, preprocess=[{"drop_outliers": {"z": 3}}])
    kept = wdbc.g[(np.abs(stats.zscore(wdbc.drop(columns="g"), ddof=1)) < 3).all(axis=1)].value_counts()
    assert list(results.table("preprocessing").iloc[-1, 1:3]) == [kept["B"], kept["M"]]
    assert "23% of g = M and 7% of g = B" in message(results, "lopsided-outliers")


def test_outliers_by_mahalanobis_distance():
    data = normal_groups([100, 100], 3)
    residuals = (data - data.groupby("g").transform("mean")).drop(columns="g").to_numpy()
    distances = np.einsum("ij,jk,ik->i", residuals, np.linalg.inv(residuals.T @ residuals / 198), residuals)
    results = analyse(data, preprocess=[{"drop_outliers": {"mahalanobis": 0.05}}])
    assert list(results.study.lead.preparation.outliers) == list(distances > stats.chi2.isf(0.05, 3))


def test_imputation_uses_the_median_of_all_groups_wherever_it_is_listed():
    data = positive_data()
    data.loc[::5, "x1"] = np.nan
    results = analyse(data, preprocess=["log", "impute"])
    assert prepared(results)[:, 0] == approx(np.log(data.x1.fillna(data.x1.median())))
    assert results.analyses[0]["original"]["cases"] == 120


def test_missing_values_are_counted_and_a_heavy_loss_is_a_warning():
    data = positive_data()
    data.loc[60:74, "x2"] = np.nan
    results = analyse(data)
    assert list(results.table("missing_values").loc["x2"]) == [0, 15, 15]
    assert "25% of those with g = 1" in message(results, "missing-values")
