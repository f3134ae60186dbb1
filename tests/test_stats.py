import math
import random

import pytest
from scipy import stats as scipy

from ciphermark import stats

CHANCE = random.Random(1)
A = [CHANCE.gauss(5, 1) for _ in range(7)]
B = [CHANCE.gauss(4, 3) for _ in range(12)]


@pytest.mark.parametrize("freedom", [1, 2, 4, 7.5, 30, 2000])
@pytest.mark.parametrize("alpha", [0.2, 0.05, 1e-3, 1e-7])
def test_critical_values_and_tails_match_scipy(freedom, alpha):
    t = scipy.t.isf(alpha / 2, freedom)
    assert stats.t_critical(alpha, freedom) == pytest.approx(t, rel=1e-6)
    assert stats.t_tail(t, freedom) == pytest.approx(alpha, rel=1e-6)


def test_an_interval_matches_scipy():
    low, high = scipy.ttest_1samp(A, 0).confidence_interval()
    estimate = stats.estimate(A)
    assert (estimate.value - estimate.margin(), estimate.value + estimate.margin()) == pytest.approx((low, high))


def test_a_difference_matches_welch_s_test():
    welch = scipy.ttest_ind(A, B, equal_var=False)
    gap = stats.difference(stats.estimate(A), stats.estimate(B))
    assert (gap.value / gap.error, gap.freedom) == pytest.approx((welch.statistic, welch.df))


@pytest.mark.parametrize("fraction", [0, 0.25, 0.5, 0.99, 1])
def test_quantiles_match_scipy(fraction):
    assert stats.quantile(B, fraction) == pytest.approx(scipy.scoreatpercentile(B, 100 * fraction))


def test_a_trimmed_mean_and_its_error_match_scipy():
    estimate, limits = stats.trimmed(B), (2 / 12, 2 / 12)
    assert estimate.value == pytest.approx(scipy.trim_mean(B, 0.2))
    assert estimate.error == pytest.approx(scipy.mstats.trimmed_stde(B, limits))
    assert stats.trimmed(A).margin() == pytest.approx(stats.estimate(A).margin())


def test_one_observation_has_no_interval():
    assert stats.estimate([3.0]).margin() == math.inf
    assert stats.difference(stats.estimate([3.0]), stats.estimate(A)).margin() == math.inf


def test_the_line_matches_weighted_least_squares():
    from scipy.optimize import curve_fit

    sizes, times = [64, 1400, 16384, 65536], [130, 560, 5100, 21000]
    wanted, _ = curve_fit(lambda x, a, b: a + b * x, sizes, times, sigma=times)
    assert stats.fit_line(sizes, times) == pytest.approx(tuple(wanted), rel=1e-5)


@pytest.mark.parametrize("draws", [8, 30])
def test_the_interval_of_a_skewed_mean_covers_it(draws):
    chance, covered = random.Random(2), 0
    for _ in range(2000):
        estimate = stats.log_of_mean([chance.expovariate(1) for _ in range(draws)])
        covered += abs(estimate.value) <= estimate.margin()
    assert covered >= 0.9 * 2000


def test_the_error_of_a_median_matches_its_scatter():
    chance = random.Random(3)
    sets = [[chance.gauss(0, 1) for _ in range(101)] for _ in range(400)]
    scatter = stats.deviation([stats.median(values) for values in sets])
    assert stats.mean([stats.median_error(values) for values in sets]) == pytest.approx(scatter, rel=0.1)
