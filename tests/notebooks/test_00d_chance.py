"""The claims of primer B that none of its cells prints."""

import statistics
from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from course_lib.demos.chance import Correlation, MeanAndSpread, MeansOfSamples
from tests.message_data import assert_contains, contains_value, extract_numbers

SAMPLE = np.array([1, 3, 4, 5, 7])
DIE = np.arange(1, 7)


def test_demos_reproduce_worked_examples():
    assert_contains(MeanAndSpread(numbers=tuple(SAMPLE)).text, 4, 2)
    assert_contains(MeanAndSpread(numbers=tuple(DIE)).text, 3.5)
    demo = Correlation(tilt=0, points=((1, 1), (2, 3), (3, 2)))
    assert extract_numbers(demo.text) == approx([1 / 3, 0.5], abs=0.005)


def test_the_answers_that_are_numbers(accepts):
    assert accepts("lottery", statistics.mean([10, 0, 0, 0, 0]))
    assert accepts("subtract the mean", np.mean(3 * SAMPLE - 12))
    assert accepts("add three", np.std(SAMPLE + 3))
    assert accepts("two numbers", statistics.pstdev([2, 8]))
    assert accepts("two noises", np.std([a + b for a, b in product([-3, 3], [-4, 4])]))
    # The mean of m coins of ±6, whose number of heads is binomial.
    enough = next(m for m in range(1, 99) if 12 * stats.binom.std(m, 0.5) / m <= 1)
    assert accepts("how many", enough)
    assert accepts("covariance", np.cov([0, 2, 4], [5, 2, 2], bias=True)[0, 1])


@pytest.mark.parametrize(
    ("preset", "mean", "spread"), [("Reset", 4, 2), ("Add 3", 7, 2), ("Multiply by 2", 8, 4)]
)
def test_mean_and_spread_band_spans_one_standard_deviation(preset, mean, spread):
    demo = MeanAndSpread()
    demo.press(preset)
    assert (demo.band.x.min(), demo.band.x.max()) == approx((mean - spread, mean + spread))
    assert_contains(demo.text, mean, spread, spread**2)


def test_mean_and_spread_outlier_moves_mean_but_not_median():
    demo = MeanAndSpread(added=1)
    demo.set(**demo.move_number(18, 0, 4))
    assert list(demo.dots.x) == [2, 4, 5, 6, 18]
    assert extract_numbers(demo.text)[:2] == [7, 5]


def test_the_means_close_in_by_the_square_root_law_on_many_seeds():
    assert DIE.std() == approx(1.7, abs=0.05)
    demo = MeansOfSamples()
    assert len(demo.trace.x) == 1  # the opening picture keeps the answer back
    for seed, m in product(range(30), [1, 4, 16, 64, 100]):
        demo.set(seed=seed, **demo.move_dot(m, 0, 0))
        assert len(demo.dots.x) == 300 and demo.marker.y[0] == approx(demo.dots.x.std())
        assert demo.marker.y[0] == approx(DIE.std() / m**0.5, rel=0.15)
    assert demo.marker.y[0] == approx(0.17, rel=0.15)


@pytest.mark.parametrize(
    ("preset", "r"),
    [("A steep line", 1), ("A gentle line", 1), ("A falling line", -1), ("A U shape", 0)],
)
def test_correlation_preset_has_expected_r(preset, r):
    demo = Correlation()
    demo.press(preset)
    assert np.corrcoef(demo.dots.x, demo.dots.y)[0, 1] == approx(r)
    assert extract_numbers(demo.text)[-1] == r


def test_correlation_turns_negative_with_one_outlier():
    demo = Correlation()
    demo.press("A gentle line")
    demo.set(**demo.move_point(4, -6, 8))
    assert (demo.dots.x[8], demo.dots.y[8]) == approx((4, -6))
    r = stats.pearsonr(demo.dots.x, demo.dots.y)[0]
    assert r < 0 and extract_numbers(demo.text)[-1] == round(r, 2)


def test_correlation_of_constant_column_reports_no_r():
    demo = Correlation()
    demo.press("A gentle line")
    demo.set(tilt=0)
    assert extract_numbers(demo.text) == [0]  # the standard deviation, with no covariance or r
    assert not contains_value(demo.text, "nan")
