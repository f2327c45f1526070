"""The tables of "Enhanced Assumption-Aware Linear Discriminant Analysis for the Wisconsin Breast Cancer Dataset"."""

import numpy as np
import pytest
from helpers import WDBC, analyse, message

import lda_report

TABLE_2 = """
radius_mean 0.468 609.802 0.000
texture_mean 0.811 125.030 0.000
perimeter_mean 0.447 664.430 0.000
area_mean 0.464 618.963 0.000
smoothness_mean 0.873 78.111 0.000
compactness_mean 0.644 295.858 0.000
concavity_mean 0.467 610.864 0.000
concavepoints_mean 0.385 857.109 0.000
symmetry_mean 0.889 67.147 0.000
fractal_dimension_mean 0.997 1.874 0.172
radius_se 0.607 346.413 0.000
texture_se 0.998 0.830 0.363
perimeter_se 0.602 354.119 0.000
area_se 0.486 566.676 0.000
smoothness_se 0.997 1.373 0.242
compactness_se 0.874 77.485 0.000
concavity_se 0.826 113.127 0.000
concavepoints_se 0.798 135.383 0.000
symmetry_se 0.995 2.670 0.103
fractal_dimension_se 0.968 17.925 0.000
radius_worst 0.386 851.722 0.000
texture_worst 0.782 149.464 0.000
perimeter_worst 0.373 902.924 0.000
area_worst 0.386 853.907 0.000
smoothness_worst 0.822 115.914 0.000
compactness_worst 0.645 294.414 0.000
concavity_worst 0.533 470.237 0.000
concavepoints_worst 0.386 854.044 0.000
symmetry_worst 0.827 112.058 0.000
fractal_dimension_worst 0.904 57.242 0.000
"""
TABLE_3 = """
compactness_mean 0.589 0.081 0.001
concavity_mean 0.383 0.148 0.001
radius_se 0.605 0.439 0.001
perimeter_se 0.596 0.425 0.001
area_se 0.484 0.365 0.001
compactness_se 0.807 0.247 0.001
concavity_se 0.581 0.292 0.001
fractal_dimension_se 0.909 0.286 0.001
radius_worst 0.357 0.045 0.001
texture_worst 0.748 0.042 0.001
perimeter_worst 0.343 0.049 0.001
area_worst 0.357 0.040 0.001
compactness_worst 0.585 0.182 0.001
concavity_worst 0.443 0.248 0.001
concavepoints_worst 0.312 0.080 0.001
symmetry_worst 0.699 0.119 0.001
fractal_dimension_worst 0.843 0.144 0.001
"""
TABLE_6 = """
radius_mean -10.812
texture_mean 0.339
perimeter_mean -2.663
area_mean 14.061
smoothness_mean -0.465
concavepoints_mean 1.329
symmetry_mean 0.203
fractal_dimension_mean -0.002
texture_se 0.015
smoothness_se -0.277
concavepoints_se -0.061
symmetry_se 0.169
smoothness_worst 0.893
(Constant) -0.089
"""
TABLE_10 = """
1 1 0.373 902.924 536.000
2 2 0.307 602.982 535.000
3 3 0.284 447.691 534.000
4 4 0.272 356.638 533.000
5 5 0.264 296.697 532.000
6 6 0.250 265.256 531.000
7 5 0.250 318.834 532.000
8 6 0.244 274.900 531.000
9 7 0.239 241.212 530.000
10 8 0.235 215.455 529.000
11 9 0.233 193.146 528.000
12 10 0.230 176.092 527.000
13 11 0.228 161.534 526.000
14 10 0.229 177.899 527.000
"""


def printed(value, decimals=3):
    return pytest.approx(value, abs=0.5001 * 10.0**-decimals)


@pytest.mark.parametrize(
    ("table", "analysis", "columns", "text"),
    [
        ("equality_of_means", "Direct", [0, 1, 4], TABLE_2),
        ("failing_tolerance", "Direct", [0, 1, 2], TABLE_3),
        ("canonical_coefficients", "Direct", [0], TABLE_6),
        ("stepwise_wilks", "Stepwise", [0, 1, 5, 7], TABLE_10),
    ],
    ids=["table 2", "table 3", "table 6", "table 10"],
)
def test_long_tables(paper, table, analysis, columns, text):
    rows = [line.split() for line in text.strip().splitlines()]
    ours = paper.table(table, analysis)
    assert list(ours.index) == [row[0] for row in rows]
    assert ours.iloc[:, columns].to_numpy(float) == printed(np.array([row[1:] for row in rows], dtype=float))


def test_box_m_and_functions(paper):
    assert paper.table("box_m").iloc[0, 0] == printed(627.475)
    assert list(paper.table("log_determinants")["Log Determinant"]) == printed([-26.028, -26.728, -25.117])
    assert list(paper.table("eigenvalues").iloc[0]) == printed([3.022, 100, 100, 0.867])
    assert list(paper.table("wilks_lambda").iloc[0]) == printed([0.249, 737.012, 13, 0])
    assert list(paper.table("centroids").iloc[:, 0]) == printed([-1.335, 2.256])
    assert list(paper.table("priors").iloc[:, 0]) == printed([0.628, 0.372, 1])


def test_classification_table(paper):
    direct = paper.analyses[0]
    assert direct["original"]["counts"] == [[336, 2], [10, 190]]
    assert direct["leave_one_out"]["counts"] == [[335, 3], [11, 189]]
    assert list(paper.table("hit_ratio").iloc[0]) == printed([97.8, 62.8, 78.5], 1)


@pytest.mark.parametrize(("place", "original", "left_out"), [(0, 97.8, 97.4), (1, 97.2, 96.8), (2, 95.6, 94.7)])
def test_accuracies(paper, place, original, left_out):
    analysis = paper.analyses[place]
    assert [100 * analysis[kind]["accuracy"] for kind in ("original", "leave_one_out")] == printed(
        [original, left_out], 1
    )


def test_numbers_of_variables(paper):
    assert [len(analysis["variables"]) for analysis in paper.analyses[:2]] == [13, 10]


def test_the_order_of_columns_is_said_to_matter_and_does(paper, wdbc):
    assert "depends on the order of the columns" in message(paper, "order-dependent")
    forward, backward = (analyse(frame).analyses[0]["variables"] for frame in (wdbc, wdbc.iloc[:, ::-1]))
    assert set(forward) != set(backward)


def test_the_pipeline_with_estimated_lambdas_is_validated_on_every_case():
    steps = [{"box_cox": {"shift": 1e-6}}, "standardize", {"drop_outliers": {"z": 3}}]
    spec = {"group": "diagnosis", "positive": "M", "priors": "size", "method": "direct", "preprocess": steps}
    analysis = lda_report.analyse(WDBC, spec).analyses[0]
    assert analysis["validated"]["cases"] == 569 > analysis["original"]["cases"]
    assert analysis["validated"]["accuracy"] == pytest.approx(0.967, abs=0.005)
    assert analysis["validated"]["sensitivity"] == pytest.approx(0.92, abs=0.015)
