"""The validated figure must hold for new patients, whatever the pipeline does to the training data."""

import re

import numpy as np
import pandas as pd
import pytest
from benchmarks.intervals import covered
from helpers import analyse, codes, message, noise, normal_groups, page_of, summary_of, text_of
from pytest import approx
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PowerTransformer

from lda_report.stats.folds import assign_folds


def accuracy(results, kind="validated"):
    return results.analyses[0][kind]["accuracy"]


def test_stepwise_on_noise_validates_at_chance_while_leave_one_out_flatters(tmp_path):
    runs = [analyse(noise(60, 100, seed), method="stepwise", validation={"repeats": 2}) for seed in range(20)]
    assert np.mean([accuracy(run) for run in runs]) == approx(0.5, abs=0.05)
    assert np.mean([accuracy(run, "leave_one_out") for run in runs]) > 0.7
    assert sum("no-better-than-chance" in codes(run) for run in runs) >= 19
    assert "no better than chance" in summary_of(page_of(runs[0], tmp_path))


def test_every_step_is_refitted_in_each_fold_as_scikit_learn_does():
    # With equal priors scikit-learn's other divisor changes no class.
    data = normal_groups([40, 40], 3, 0.4).pipe(lambda d: np.exp(d / 2).assign(g=d.g))
    data.loc[::7, "x1"] = np.nan
    results = analyse(data, preprocess=["impute", "box_cox"], validation={"repeats": 1, "seed": 5})
    folds = assign_folds(data.g.to_numpy(), np.arange(80), 10, np.random.default_rng(5))
    pipeline = make_pipeline(
        SimpleImputer(strategy="median"), PowerTransformer("box-cox"), LinearDiscriminantAnalysis()
    )
    expected = cross_val_predict(pipeline, data.drop(columns="g"), data.g, cv=PredefinedSplit(folds))
    assert list(results.study.lead.validated.predicted[0]) == list(expected)


def test_folds_are_stratified_and_keep_patients_whole():
    patient = np.repeat(np.arange(50), 3)
    folds = assign_folds((patient < 10).astype(int), patient, 5, np.random.default_rng(0))
    assert (folds.reshape(50, 3) == folds[::3, None]).all()
    assert list(np.bincount(folds[patient < 10])) == [6] * 5


def three_rows_each(seed):
    patients = noise(10, 8, seed)
    rows = patients.loc[patients.index.repeat(3)].reset_index(names="who")
    rows[rows.columns[1:-1]] += np.random.default_rng(seed).normal(0, 0.005, (30, 8))
    return rows


def test_near_identical_rows_validate_near_chance_with_an_id_and_get_a_warning_without():
    grouped = [analyse(three_rows_each(seed), id="who", validation={"repeats": 2}) for seed in range(30)]
    assert np.mean([accuracy(run) for run in grouped]) == approx(0.5, abs=0.1)
    loose = analyse(three_rows_each(0), exclude=["who"], validation=True)
    assert accuracy(loose) > 0.9
    assert "'id'" in message(loose, "duplicate-rows")


def test_intervals_count_patients_and_not_rows_or_repeats():
    data = normal_groups([30, 30], 2, 0.8).reset_index(names="who")

    def width(frame, repeats):
        low, high = analyse(frame, id="who", validation={"repeats": repeats}).analyses[0]["validated"]["intervals"][
            "accuracy"
        ]
        return high - low

    assert width(pd.concat([data] * 5), 20) == approx(width(data, 1), rel=0.15)


@pytest.mark.parametrize("cases", [60, 500])
def test_intervals_cover_the_truth(cases):
    assert np.mean([covered(cases, 5, 1.0, "direct", seed) for seed in range(60)], axis=0).min() >= 0.9


def test_without_validation_no_accuracy_is_claimed(tmp_path):
    results = analyse(normal_groups([30, 30], 3))
    page = page_of(results, tmp_path)
    assert results.analyses[0]["validated"] is None
    assert "%" not in summary_of(page) + str(results)
    assert "no accuracy is reported" in text_of(page)


def test_the_summary_and_terminal_give_the_validated_figure_alone(paper, tmp_path):
    figures = {kind: f"{100 * accuracy(paper, kind):.1f}%" for kind in ("validated", "original", "leave_one_out")}
    assert f"right for {figures['validated']}" in summary_of(page_of(paper, tmp_path))
    assert re.search(r"Direct .* accuracy (\S+)", str(paper))[1] == figures["validated"]
    assert len(set(figures.values())) == 3


def test_the_seed_sets_the_folds_and_analyses_share_them():
    data = normal_groups([30, 30], 4, 0.4)
    twins = analyse(data, analyses=[{"name": "a"}, {"name": "b", "preprocess": ["standardize"]}], validation=True)
    first, second = (outcome.validated.predicted for outcome in twins.study.outcomes)
    assert (first == second).all()
    assert (analyse(data, validation={"seed": 1}).study.lead.validated.predicted != first).any()
    assert twins.table("comparison").loc["b", ("Difference from the First", "Points")] == 0


def test_a_difference_is_called_clear_only_when_its_interval_is(tmp_path):
    data = noise(200, 2, 0).assign(signal=lambda d: 3 * d.g + np.random.default_rng(1).normal(size=200))
    analyses = [{"name": "All"}, {"name": "Blind", "predictors": ["x*"]}, {"name": "Lean", "predictors": ["signal"]}]
    text = text_of(page_of(analyse(data, analyses=analyses, validation=True), tmp_path))
    assert "Clearly less accurate than All: Blind. Not clearly different from All: Lean." in text


def test_folds_that_cannot_be_fitted_are_counted_and_still_classified():
    results = analyse(normal_groups([4, 40], 3, 2), classifier="quadratic", validation=True)
    assert "40 of 100 folds" in message(results, "failed-folds")
    assert results.analyses[0]["validated"]["cases"] == 44


def test_very_large_data_holds_out_one_fifth(tmp_path):
    results = analyse(normal_groups([30_000, 30_000], 2), validation=True)
    assert results.analyses[0]["validated"]["cases"] == 12_000
    assert "one held-out fifth" in text_of(page_of(results, tmp_path))


def test_probabilities_are_moved_to_the_prevalence_before_calibration():
    results = analyse(normal_groups([4000, 4000], 2, 0.7), prevalence=0.05, validation=True)
    clinical = results.study.clinical
    assert clinical.calibration(1).mean_gap < 0.01
    assert clinical.calibration(1).shares @ clinical.calibration(1).observed == approx(0.05)
    assert list(clinical.thousand.sum(axis=1)) == [950, 50]


def test_a_rule_without_variables_gets_no_credit_for_folds_that_found_some():
    # The best F is just under the limit, so about half of the folds pass it.
    data = normal_groups([30, 30], 1, seed=1)
    limit = stats.f_oneway(data.x1[data.g == 0], data.x1[data.g == 1]).statistic + 0.01
    (result,) = analyse(data, method="stepwise", f_enter=limit, validation=True).analyses
    assert (result["variables"], result["validated"]["sensitivity"]) == ([], 0)
