"""Chapter 10's counterexamples, and the claims that none of its cells prints."""

from math import comb

import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_lib import ColumnSwapSelector, datasets, select_columns
from course_lib.demos.swaps import DigitSwaps, SwapGainMap
from course_lib.textbook import swaps
from course_lib.textbook.greedy import deflate, greedy, greedy_gains, pivoting
from course_lib.textbook.projection import reconstruction_error, svd_floor
from course_runtime.figures.number_format import understand
from tests.message_data import assert_contains, contains_value, extract_numbers

SMALL = np.array([[5.0, 3, 2, 6], [0, 4, 1, -2], [0, 0, 1, 2]])
TOY = datasets.toy_matrix()


@pytest.fixture(scope="module")
def digits():
    return np.linalg.qr(datasets.digits().features, mode="r")


def test_the_example_by_hand():
    assert greedy(SMALL, 2) == [0, 1]
    E = deflate(SMALL, 1)
    assert_allclose(SMALL.T @ [0.6, 0.8, 0], [3, 5, 2, 2])
    assert_allclose(E.T, [[3.2, -2.4, 0], [0, 0, 0], [0.8, -0.6, 1], [4.8, -3.6, 2]], atol=1e-12)
    assert_allclose(np.sum(E**2, axis=0), [16, 0, 2, 40], atol=1e-12)
    assert_allclose(E.T @ E[:, 3], [24, 0, 8, 40], atol=1e-12)
    assert greedy_gains(E)[3] == pytest.approx(56)


def test_the_answers_that_are_numbers(accepts):
    A = np.array([[3.0, 0, 0], [0, 2, 4]])
    assert accepts("a swap by hand", swaps.naive_swap_gain(A, [0], 0, 1))
    errors = {(0, 1): 9, (0, 2): 7, (0, 3): 8, (1, 2): 6, (1, 3): 10, (2, 3): 5}
    path = [(0, 1)]
    for _ in range(2):
        path.append(min((S for S in errors if len({*S} & {*path[-1]}) == 1), key=errors.get))
    assert accepts("follow the search", errors[path[1]] - errors[path[2]])


def test_the_numbers_of_swaps_and_of_sets():
    n = datasets.digits().features.shape[1]
    assert 10 * (n - 10) == 540 and comb(n, 10) == pytest.approx(151e9, abs=0.5e9)


def test_a_blank_pixel_stops_the_short_functions_but_not_the_library(digits):
    with pytest.raises(np.linalg.LinAlgError):
        swaps.swap_search(digits, [0, 20])
    assert 0 not in select_columns(digits, 2, start=[0, 20]).columns


def test_two_helpful_swaps_together_can_do_harm():
    A = np.array([[3.0, 0, 0, 0], [0, 3, 0, 0], [0, 0, 2.5, 2.5]])
    gains = swaps.swap_gains(A, [0, 1])
    assert min(gains[0, 2], gains[1, 3]) > 0
    assert reconstruction_error(A, [2, 3]) > reconstruction_error(A, [0, 1])


@pytest.mark.slow
def test_the_toy_matrix_is_typical():
    counts, different = [], 0
    for seed in range(30):
        A = datasets.toy_matrix(seed=seed)
        one, other = (select_columns(A, 12, start=start) for start in ("greedy", "pivoting"))
        counts.append(len(one.history))
        different += set(one.columns) != set(other.columns)
    assert different == 24 and 6 <= np.median(counts) <= 8


@pytest.mark.slow
def test_other_random_starts_on_the_digits(digits):
    inked, ends = np.flatnonzero(digits.any(axis=0)), []
    for seed in range(30):
        start = np.random.default_rng(seed).choice(inked, 10, replace=False).tolist()
        ends.append(reconstruction_error(digits, swaps.swap_search(digits, start)))
    ratios = np.sort(np.round(np.array(ends) / svd_floor(digits, 10), 3))
    assert (ratios[0], ratios[28]) == (1.443, 1.449) and len(set(ratios[:29])) >= 3
    assert 1.449 < ratios[29] < 1.578


@pytest.mark.slow
def test_the_selector_does_almost_as_well_on_any_test_rows():
    images = datasets.digits().features
    for seed in range(30):
        training, test = np.split(np.random.default_rng(seed).permutation(images), [1200])
        selector = ColumnSwapSelector(10).fit(training)
        assert selector.score(test) == pytest.approx(selector.score(training), abs=0.03)


def test_the_two_starts_end_at_different_optima():
    starts = greedy(TOY, 12), pivoting(TOY, 12)
    sets = [*starts, *(swaps.swap_search(TOY, start) for start in starts)]
    norms = np.sqrt([*(reconstruction_error(TOY, S) for S in sets), svd_floor(TOY, 12)])
    assert_allclose(norms, [8.9593, 7.7356, 7.8884, 7.6563, 5.5821], atol=5e-5)
    assert swaps.swap_gains(TOY, starts[0]).max() < np.sum(TOY**2) / 1000


def click(demo, x, y):
    demo.picture()
    [place] = demo.grips[0].box.place(np.array([x], float), np.array([y], float))
    demo.point({"grip": 0, "at": place, "first": True})


def pixels(demo):
    return (8 * demo.chosen.y + demo.chosen.x).astype(int).tolist()


def plotted(demo, curve):
    """The errors that a reader would read off the chart's tick labels."""
    ticks = [(tick.y, understand(tick.text)) for tick in demo.chart.up if np.isfinite(tick.y)]
    return np.interp(curve.y, *np.transpose(ticks), left=np.nan, right=np.nan)


@pytest.mark.parametrize("noise", [0.1, 0.37, 2])
def test_swap_gain_map_replays_library_search_to_swap_optimum(noise):
    demo = SwapGainMap()
    for k in range(4, 15):
        demo.set(k=k, noise=noise, swap=99)
        sets, errors = zip(*select_columns(datasets.toy_matrix(noise), k, start="greedy").replay())
        assert list(map(list, demo.sets)) == list(sets)
        assert_allclose(plotted(demo, demo.curve), errors)
        assert demo.values["swap"] == demo.ranges["swap"].high == len(sets) - 1
        assert not np.any(demo.gains.values > 1e-9) and np.isnan(demo.best.x).all()


@pytest.mark.parametrize("start", ["random", "greedy", "pivoting"])
def test_the_digits_visit_the_librarys_sets(digits, start):
    demo, blank = DigitSwaps(), {0, 32, 39}  # which of two blank pixels leaves first is a tie
    for k in range(4, 15):
        demo.set(k=k, start=start, swap=99)
        sets, errors = zip(*select_columns(digits, k, start=start).replay())
        assert [set(S) - blank for S in demo.sets] == [set(S) - blank for S in sets]
        assert_allclose(plotted(demo, demo.curve), np.divide(errors, svd_floor(digits, k)))
        assert demo.ranges["swap"].high == len(sets) - 1


def test_the_stripe_on_the_map():
    demo, helpful = SwapGainMap(), []
    for swap in range(8):
        demo.set(swap=swap)
        helpful.append(np.nonzero(demo.gains.values > 0)[0])
    counts = [len(positions) for positions in helpful]
    assert (counts[0], counts[3], counts[7]) == (45, 1, 0) and all(counts[:7])
    stripe = np.bincount(helpful[0]).argmax()
    assert np.sum(helpful[0] == stripe) > 0.75 * (50 - 12) and stripe not in helpful[1]
    start = greedy(TOY, 12)
    assert np.argmin([reconstruction_error(TOY, np.delete(start, i)) for i in range(12)]) == stripe
    assert "62.2" in demo.text


@pytest.mark.parametrize("i, j, is_improvement", [(6, 0, True), (0, 30, False)])
def test_swap_gain_map_click_swaps_and_search_continues(i, j, is_improvement):
    demo, start = SwapGainMap(), greedy(TOY, 12)
    mine = [*start[:i], j, *start[i + 1 :]]
    click(demo, j, i)
    assert demo.values["swap"] == 1 and demo.chosen.x.tolist() == mine
    errors = [reconstruction_error(TOY, S) for S in (start, mine)]
    assert (errors[1] < errors[0]) == is_improvement
    assert_contains(demo.text, round(errors[1], 1), 62.2)
    assert_allclose(plotted(demo, demo.curve), errors)
    demo.set(swap=99)
    assert demo.chosen.x.tolist() == swaps.swap_search(TOY, mine)
    demo.set(swap=1)
    assert demo.chosen.x.tolist() == mine
    demo.set(swap=0)
    click(demo, 1, 2)  # a new branch takes the place of the old one
    assert demo.values["history"] == (tuple(start), (*start[:2], 1, *start[3:]))
    demo.set(k=11)
    assert demo.values["history"] == ()


def test_swap_gain_map_click_on_empty_cell_makes_no_swap():
    demo, start = SwapGainMap(), greedy(TOY, 12)
    click(demo, 1, 13)
    click(demo, start[3], 0)
    assert demo.chosen.x.tolist() == start and extract_numbers(demo.text) == [start[3]]


@pytest.mark.slow
def test_another_first_swap_can_end_below_the_best_swaps():
    demo, ends = SwapGainMap(), []
    for i, j in np.argwhere(demo.gains.values > 0):
        demo.press("Reset")
        click(demo, j, i)
        ends.append(reconstruction_error(TOY, list(demo.sets[-1])))
    assert min(ends) < 62


def test_a_long_history_of_bad_swaps_stays_in_the_frame():
    demo = SwapGainMap(k=10)
    for _ in range(30):
        i, j = divmod(np.nanargmin(demo.gains.values), 50)
        click(demo, j, i)
        assert demo.curve.x.max() <= 1 and np.isfinite(plotted(demo, demo.curve)).all()
    assert demo.values["swap"] == 30


def test_swap_gain_map_uses_student_gains_and_flags_errors():
    right = SwapGainMap(gains=swaps.swap_gains, swap=2)
    assert right.text == SwapGainMap(swap=2).text
    wrong = SwapGainMap(gains=lambda A, columns: np.full((len(columns), 50), np.nan))
    assert "check(swap_gains)" in wrong.text and np.isnan(wrong.gains.values).all()


def test_digit_swaps_reaches_same_optimum_from_random_and_greedy_starts(digits):
    demo, ends = DigitSwaps(), {}
    for start, first, last in [("greedy", 1.578, 1.449), ("random", 2.139, 1.449)]:
        demo.set(start=start, swap=0)
        assert_contains(demo.text, first)
        demo.set(swap=99)
        assert extract_numbers(demo.text)[-2:] == [last, 1.578]
        ends[start] = set(pixels(demo))
    assert ends["random"] == ends["greedy"] == set(swaps.swap_search(digits, greedy(digits, 10)))
    assert demo.values["swap"] == 9 and set(demo.chosen.x) <= {2, 3, 4, 5}
    assert plotted(demo, demo.greedy_level) == pytest.approx([1.578] * 2, abs=5e-4)
    demo.press("Pivoting, all swaps")
    assert "1.476" in demo.text and set(pixels(demo)) != ends["greedy"]


@pytest.mark.parametrize(
    "clicks, new", [([46, 43], 43), ([43, 46], 43), ([52, 46, 43], 43), ([46, 0], 0)]
)
def test_digit_swaps_two_clicks_swap_chosen_and_free_pixel(digits, clicks, new):
    demo = DigitSwaps()
    start = pixels(demo)
    for pixel in clicks:
        assert pixels(demo) == start
        click(demo, pixel % 8, pixel // 8)
    mine = [new if pixel == 46 else pixel for pixel in start]
    assert pixels(demo) == mine and demo.values["swap"] == 1 and not len(demo.ring.x)
    ratio = reconstruction_error(digits, mine) / svd_floor(digits, 10)
    assert extract_numbers(demo.text)[-2:] == [round(ratio, 3), 1.578] and ratio > 1.578


def test_digit_swaps_second_click_or_slider_clears_selection():
    demo = DigitSwaps()
    for let_go in (lambda: click(demo, 6, 5), lambda: demo.set(swap=1)):
        click(demo, 6, 5)
        assert demo.values["clicked"] == 46 and contains_value(demo.text, 46)
        let_go()
        assert demo.values["clicked"] is None and demo.values["history"] == ()


def test_pivoting_and_the_swap_optima_on_the_digits_can_be_beaten(digits):
    sets = pivoting(digits, 10), [10, 21, 26, 27, 36, 37, 42, 43, 52, 61]
    ratios = [reconstruction_error(digits, S) / svd_floor(digits, 10) for S in sets]
    assert_allclose(ratios, [1.550, 1.443], atol=5e-4)
    assert np.flatnonzero(~digits.any(axis=0)).tolist() == [0, 32, 39]


def test_the_number_of_swaps_against_k():
    digits = datasets.digits().features
    for k in range(2, 25, 2):
        count = {
            start: len(select_columns(digits, k, start=start).history)
            for start in ("random", "greedy", "pivoting")
        }
        assert max(count["greedy"], count["pivoting"]) <= 10 and k / 2 <= count["random"] <= 2 * k
