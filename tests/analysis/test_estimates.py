import statistics

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkit.analysis.estimates import Distribution, student_t, wilson_interval


# The worked examples of Newcombe, Statistics in Medicine 17 (1998), for the score method.
@pytest.mark.parametrize(
    ("wins", "trials", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ],
)
def test_known_wilson_intervals(wins, trials, low, high):
    assert wilson_interval(wins, trials) == pytest.approx((low, high), abs=5e-5)


@given(st.integers(0, 10**10), st.integers(0, 10**10), st.integers(1, 10**4))
def test_unknown_deals_widen_the_interval_both_ways(wins, losses, unknown):
    trials = wins + losses + unknown
    interval = wilson_interval(wins, trials, unknown)
    assert interval.low == wilson_interval(wins, trials).low
    assert interval.high == wilson_interval(wins + unknown, trials).high
    assert 0 <= interval.low < interval.high <= 1


def test_a_clean_sweep_reaches_exactly_0_or_1():
    assert {wilson_interval(0, trials).low for trials in range(1, 500)} == {0}
    assert {wilson_interval(trials, trials).high for trials in range(1, 500)} == {1}


@pytest.mark.parametrize(
    ("degrees", "value"),
    [(1, 12.706205), (2, 4.302653), (10, 2.228139), (1000, 1.962339), (10_000, 1.960201)],
)
def test_known_values_of_students_t(degrees, value):
    assert student_t(degrees) == pytest.approx(value, abs=1e-6)


@given(st.lists(st.integers(-60, 200), min_size=2), st.floats(0, 1))
def test_a_distribution_equals_its_sample(sample, share):
    distribution = Distribution.of(pl.DataFrame({"moves": sample, "deals": 1}), "moves")
    assert distribution.size == len(sample)
    assert distribution.mean == pytest.approx(statistics.fmean(sample))
    assert distribution.deviation == pytest.approx(statistics.stdev(sample))
    assert distribution.quantile(share) == pytest.approx(np.quantile(sample, share), abs=1e-9)


def test_the_interval_of_a_mean():
    distribution = Distribution.of(pl.DataFrame({"moves": [1, 2, 3], "deals": 1}), "moves")
    assert distribution.mean_interval == pytest.approx((-0.484138, 4.484138), abs=1e-6)


def test_one_value_has_no_spread():
    distribution = Distribution.of(pl.DataFrame({"moves": [80], "deals": 1}), "moves")
    assert (distribution.deviation, distribution.mean_interval) == (None, None)
    assert distribution.quantile(0.95) == 80
