"""Modified winsorization (MW-GD), against its paper's tables and against its own flattery."""

import numpy as np
import pandas as pd
import pytest
from helpers import SAMPLES, analyse, codes, noise, page_of, text_of
from pytest import approx

import lda_report
from lda_report.preprocess.winsorize import flag, slopes_of
from lda_report.spec.types import Winsorize

# The paper's Tables 1 and 3, by group, variable and number of pairs replaced.
BANKS = [
    [
        [428.70, 421.08, 415.50, 412.28, 408.90, 406.20],
        [329.48, 317.32, 307.60, 298.32, 290.30, 282.70],
        [536.34, 533.90, 533.70, 533.56, 534.46, 535.42],
        [821.32, 824.50, 827.40, 830.36, 833.62, 835.56],
    ],
    [
        [341.50, 335.24, 329.66, 324.76, 319.86, 315.44],
        [177.20, 173.20, 169.16, 166.68, 166.22, 165.94],
        [368.46, 366.92, 365.20, 362.94, 360.68, 358.66],
        [778.70, 785.80, 790.74, 794.22, 797.30, 800.12],
    ],
]
PUPILS = [
    [
        [67.27, 67.40, 67.43, 67.47, 67.53, 67.60],
        [69.77, 70.07, 70.17, 70.13, 70.13, 70.17],
        [73.30, 73.43, 73.60, 73.67, 73.70, 73.73],
    ],
    [
        [51.47, 51.27, 51.07, 50.97, 50.77, 50.73],
        [62.40, 62.53, 62.70, 62.83, 63.00, 63.23],
        [63.93, 63.97, 63.73, 63.60, 63.50, 63.30],
    ],
]


@pytest.mark.parametrize(
    ("means", "size", "published", "flagged"),
    [
        (BANKS, 50, [[-1.088, -2.316, -0.022, 0.725], [-1.295, -0.569, -0.500, 1.036]], [False, True, False, False]),
        (PUPILS, 30, [[0.009, 0.009, 0.013], [-0.023, 0.024, -0.020]], [False] * 3),
    ],
)
def test_the_published_means_give_the_published_slopes(means, size, published, flagged):
    slopes = slopes_of(np.swapaxes(means, 1, 2), np.tile(200 * np.arange(6) / size, (2, 1)))
    assert slopes == approx(np.array(published), abs=0.00051)
    assert list(flag(slopes, np.ones(len(flagged)), Winsorize(rule="raw"))[2]) == flagged


def test_winsorized_means_by_hand():
    data = pd.DataFrame({"g": [0] * 7 + [1] * 7, "x": [1, 2, 3, 4, 5, 9, 32, *range(7)]})
    means = analyse(data, preprocess=["winsorize"]).table("winsorized_means").loc["0"].iloc[:3]
    assert means.to_numpy() == approx(np.array([[0, 56 / 7], [200 / 7, 31 / 7], [400 / 7, 28 / 7]]))


def test_the_default_rule_flags_the_same_variables_in_any_unit_and_the_raw_rule_does_not(wdbc):
    def flagged(unit, rule):
        data = (wdbc.drop(columns="g") * unit).assign(g=wdbc.g)
        return list(
            analyse(data, preprocess=[{"winsorize": {"rule": rule}}])
            .table("winsorized_slopes")["Flagged"]
            .to_numpy()
            .ravel()
        )

    assert flagged(0.01, "scaled") == flagged(1, "scaled") == flagged(1e4, "scaled")
    assert [flagged(unit, "raw").count("yes") for unit in (0.01, 1, 100, 1e4)] == [0, 3, 10, 19]


def test_on_noise_the_edited_rate_is_inflated_and_the_validated_one_is_not():
    step = {"winsorize": {"variables": ["*"]}}
    runs = [analyse(noise(60, 5, seed), preprocess=[step], validation={"repeats": 1}).analyses[0] for seed in range(20)]
    assert np.mean([run["validated"]["accuracy"] for run in runs]) == approx(0.5, abs=0.05)
    assert np.mean([run["original"]["accuracy"] for run in runs]) > 0.63


def test_on_heavily_skewed_data_the_gain_is_real():
    gains, step = [], {"winsorize": {"variables": ["*"]}}
    for seed in range(12):
        data = noise(100, 4, seed).pipe(lambda d: np.exp(1.5 * d.add(0.7 * d.g, axis=0)).assign(g=d.g))
        edited, plain = analyse(data, analyses=[{"preprocess": [step]}, {}], validation={"repeats": 1}).analyses
        gains.append(edited["validated"]["accuracy"] - plain["validated"]["accuracy"])
    assert np.mean(gains) > 2 * np.std(gains) / np.sqrt(len(gains)) > 0


def test_the_sample_report_marks_rates_on_edited_data(tmp_path):
    results = lda_report.analyse(SAMPLES / "skewed.csv", SAMPLES / "skewed.yaml")
    assert "edited-data" in codes(results)
    assert text_of(page_of(results, tmp_path)).count("are inflated") >= 5
    assert list(results.table("mahalanobis_screen").iloc[:, 0]) == approx([9.49, 13.28], abs=0.005)
