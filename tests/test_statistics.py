"""Our statistics against scipy, scikit-learn and their own definitions."""

import numpy as np
import pytest
from helpers import analyse, normal_groups
from pytest import approx
from scipy import optimize, stats
from sklearn import metrics

from lda_report.stats import curves, normality
from lda_report.stats.box_m import box_m
from lda_report.stats.describe import quantiles, skewness_and_kurtosis
from lda_report.stats.measures import Diagnostic, Performance, proportion
from lda_report.stats.moments import brown_forsythe

RANDOM = np.random.default_rng(0)
SKEWED = RANDOM.lognormal(0, 0.5, (400, 3))
GROUP = np.arange(400) % 3


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 50, 400])
def test_shapiro_wilk(n):
    expected = stats.shapiro(SKEWED[:n], axis=0)
    assert np.array(normality.shapiro_wilk(SKEWED[:n])) == approx(np.array(expected), rel=1e-4)


def test_lilliefors_statistic_and_its_five_percent_point():
    z = stats.zscore(SKEWED, ddof=1)
    assert normality.lilliefors(SKEWED)[0] == approx([stats.kstest(column, "norm").statistic for column in z.T])
    for n in (20, 300):
        p = normality.lilliefors(np.random.default_rng(n).normal(size=(n, 8000)))[1]
        assert (p < 0.05).mean() == approx(0.05, abs=0.012)


@pytest.mark.parametrize("shape", [(200, 3), (30, 8)])
def test_mardia_against_the_sum_over_pairs(shape):
    values = np.random.default_rng(1).gamma(2, size=shape)
    centred = values - values.mean(axis=0)
    products = centred @ np.linalg.inv(np.cov(values.T, bias=True)) @ centred.T
    result = normality.mardia(values)
    assert (result.skewness, result.kurtosis) == approx(((products**3).mean(), (products.diagonal() ** 2).mean()))


def test_moments_and_quantiles_count_weights_as_rows():
    weight = RANDOM.integers(1, 4, 400)
    repeated = np.repeat(SKEWED, weight, axis=0)
    expected = stats.skew(repeated, bias=False), stats.kurtosis(repeated, bias=False)
    assert np.array(skewness_and_kurtosis(SKEWED, weight.astype(float))) == approx(np.array(expected))
    assert quantiles(SKEWED, weight.astype(float), [0.25, 0.5]) == approx(np.quantile(repeated, [0.25, 0.5], axis=0))


def test_brown_forsythe():
    expected = stats.levene(*(SKEWED[j == GROUP, 0] for j in range(3)), center="median")
    ours = brown_forsythe(SKEWED, GROUP, np.ones(400), 3)
    assert (ours.f[0], ours.p[0]) == approx(tuple(expected))


def test_box_m_on_one_variable_is_close_to_bartletts_test():
    samples = [SKEWED[:30, 0], 1.4 * SKEWED[30:70, 0]]
    sscp = np.array([[[np.var(sample) * len(sample)]] for sample in samples])
    assert box_m(np.array([30.0, 40.0]), sscp).test.p == approx(stats.bartlett(*samples).pvalue, rel=0.01)


def test_box_m_leaves_out_a_singular_group():
    data = normal_groups([30, 25, 3], 4)
    assert analyse(data).table("box_m").to_numpy() == approx(analyse(data[data.g < 2]).table("box_m").to_numpy())


def test_leave_one_out_equals_refitting():
    data = normal_groups([9, 12, 7], 3, 0.6)
    values, group = data.drop(columns="g").to_numpy(), data.g.to_numpy()
    expected = []
    for case in range(len(data)):
        x, y = np.delete(values, case, axis=0), np.delete(group, case)
        means = np.array([x[y == j].mean(axis=0) for j in range(3)])
        inverse = np.linalg.inv((x - means[y]).T @ (x - means[y]) / (len(x) - 3))
        expected.append([(values[case] - mean) @ inverse @ (values[case] - mean) for mean in means])
    assert analyse(data).study.lead.leave_one_out_distances == approx(np.array(expected))


def test_areas_intervals_and_mcc():
    positive, score = GROUP == 0, (SKEWED[:, 0] + (GROUP == 0)).round(1)
    assert curves.roc(score, positive, np.ones(400)).area == approx(metrics.roc_auc_score(positive, score))
    exact = stats.binomtest(17, 20).proportion_ci()
    assert (proportion(17, 20, 20).low, proportion(17, 20, 20).high) == approx(tuple(exact))
    guess = np.where(SKEWED[:, 1] > 1, GROUP, np.arange(400) % 2)
    counts = metrics.confusion_matrix(GROUP, guess).astype(float)
    assert Performance(counts, counts.sum(axis=1)).mcc == approx(metrics.matthews_corrcoef(GROUP, guess))


def test_net_benefit_by_hand():
    # At .25, three of four are treated: both positives and one negative.
    curve = curves.roc(np.array([0.9, 0.25, 0.5, 0.1]), np.array([True, True, False, False]), np.ones(4))
    assert curve.net_benefit(np.array([0.25, 0.6]), 0.5) == approx([2 / 4 - 1 / 4 / 3, 1 / 4])


def test_predictive_values_follow_bayes_at_a_stated_prevalence():
    derived = Diagnostic(90, 10, 80, 20, 100, 100).derived(0.1)
    assert derived["ppv"].value == approx(0.09 / (0.09 + 0.18))
    assert derived["npv"].value == approx(0.72 / (0.72 + 0.01))
    # Simel's interval for a likelihood ratio, from the variance of its log.
    margin = np.exp(1.96 * np.sqrt(1 / 90 - 1 / 100 + 1 / 20 - 1 / 100))
    assert tuple(vars(derived["lr_positive"]).values()) == approx((4.5, 4.5 / margin, 4.5 * margin), rel=0.05)


# Tables 1 and 2 of "Comparison Analysis of Linear Discriminant Analysis and Cuckoo-Search Algorithm in the
# Classification of Breast Cancer from Digital Mammograms": TP, FN, TN, FP; then ER, SE, SP, ACC, PR, MCC.
@pytest.mark.parametrize(
    "row",
    [
        (26, 14, 30, 10, 30, 65, 75, 70, 72.22, 40.20),
        (32, 8, 34, 6, 17.5, 80, 85, 82.5, 84.21, 65.08),
        (34, 6, 28, 12, 22.5, 85, 70, 77.5, 73.91, 55.63),
        (32, 8, 36, 4, 15, 80, 90, 85, 88.89, 70.35),
        (30, 10, 24, 16, 32.5, 75, 60, 67.5, 65.22, 35.40),
        (28, 12, 30, 10, 27.5, 70, 75, 72.5, 73.68, 45.06),
        (40, 0, 38, 2, 2.5, 100, 95, 97.5, 95.24, 95.12),
        (36, 4, 26, 14, 22.5, 90, 65, 77.5, 72, 56.80),
        (36, 4, 34, 6, 12.5, 90, 85, 87.5, 85.71, 75.09),
        (34, 6, 32, 8, 17.5, 85, 80, 82.5, 80.95, 65.08),
    ],
)
def test_published_counts_give_published_measures(row):
    tp, fn, tn, fp, *measures = row
    performance = Performance(np.array([[tn, fp], [fn, tp]], dtype=float), np.array([40, 40]))
    assert performance.against_rest(1).percents() == approx(measures, abs=0.005)


@pytest.mark.parametrize("kind", ["coefficients", "structure"])
def test_rotation_maximises_varimax_and_changes_no_class(kind):
    data = normal_groups([20, 20, 20], 5)
    plain, rotated = analyse(data), analyse(data, rotate=kind)
    assert rotated.model.predict(data).filter(like="p_").to_numpy() == approx(
        plain.model.predict(data).filter(like="p_").to_numpy()
    )
    table = "standardized_coefficients" if kind == "coefficients" else "structure_matrix"

    def criterion(loadings, angle=0.0):
        turned = loadings @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        return np.var(turned**2 / (turned**2).sum(axis=1, keepdims=True), axis=0).sum()

    best = optimize.brute(lambda angle: -criterion(plain.table(table).to_numpy(), angle[0]), [(0, np.pi / 2)], Ns=200)
    assert criterion(rotated.table(table).to_numpy()) == approx(
        criterion(plain.table(table).to_numpy(), best[0]), rel=1e-6
    )
