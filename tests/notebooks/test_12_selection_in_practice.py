"""Chapter 12's algorithms against scikit-learn, and the claims that none of its cells prints."""

import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import r2_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_lib import ColumnSwapSelector, datasets, select_columns
from course_lib.demos.applications import CoreVocabulary, DigitsFromPixels, SensorMap
from course_lib.textbook.applications import (
    pca_rebuild,
    principal_directions,
    random_sets,
    rebuild_rows,
    share_missed,
    tf_idf,
)
from course_lib.textbook.greedy import fast_greedy, pivoting
from course_lib.textbook.validation import forward_selection, lasso, rmse
from tests.message_data import assert_contains, extract_numbers

OZONE = np.split(datasets.ozone().readings, [48])
DIGITS = np.split(datasets.digits().features, [1200])


def missed(train, test, S):
    """The held-out share, with scikit-learn's weights."""
    rebuilt = LinearRegression().fit(train[:, S], train).predict(test[:, S])
    return share_missed(train, test, rebuilt)


def shares_of(demo, noise=0):
    return {name: score @ [1, noise**2] for name, score in demo.contest.scores.items()}


def click(demo, column):
    demo.picture()
    [place] = demo.grips[0].box.place(*demo.places[[column]].T)
    demo.point({"grip": 0, "at": place, "first": True})


@pytest.fixture(scope="module")
def sensors():
    return SensorMap()


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 10**6), st.integers(1, 4))
def test_rebuilding_matches_scikit_learn(seed, k):
    rng = np.random.default_rng(seed)
    train, new = np.split(rng.normal(size=(15, 6)) @ rng.normal(size=(6, 6)) + 5, [11])
    S = rng.permutation(6)[:k].tolist()
    regression, pca = LinearRegression().fit(train[:, S], train), PCA(k).fit(train)
    assert_allclose(rebuild_rows(train, S, new[:, S]), regression.predict(new[:, S]))
    V = principal_directions(train)[:, :k]
    assert_allclose(pca_rebuild(train, V, new), pca.inverse_transform(pca.transform(new)))
    fitted = pca_rebuild(train, V, train)
    explained = r2_score(train, fitted, multioutput="variance_weighted")
    assert share_missed(train, train, fitted) == pytest.approx(100 * (1 - explained))


def test_tf_idf_by_hand():
    weights = tf_idf(np.array([[5.0, 3, 4]]), np.array([[2.0, 1, 0], [7, 0, 3]]))
    assert_allclose(weights, [[0, 0.6, 0.8]])
    assert_allclose(weights * np.hypot(3, 4) * np.log(2), [[0, 2.08, 2.77]], atol=0.005)
    assert np.log(2) == pytest.approx(0.69, abs=0.005)


def test_careful_pixels_halve_the_bill(accepts):
    shares = shares_of(DigitsFromPixels())
    ten = shares["swaps"][9]
    assert round(ten) == 38
    assert accepts("random pixels", 1 + np.argmin(np.abs(shares["random"] - ten)))
    assert shares["random"][19] == pytest.approx(ten, abs=1)
    assert shares["PCA"][6] == pytest.approx(ten, abs=1)
    assert np.abs(shares["pivoting"] - shares["swaps"]).max() < 2


def test_the_opening_picture_does_not_answer_the_question():
    assert DigitsFromPixels().contest.curves["random"].x.max() == 10


def test_many_random_pixels_fall_where_there_is_almost_no_ink():
    assert 0.2 < np.mean(DIGITS[0].mean(axis=0)[random_sets(64, 20)] < 1) < 0.5


@pytest.mark.parametrize(
    ("kind", "tables"),
    [(DigitsFromPixels, DIGITS), pytest.param(SensorMap, OZONE, marks=pytest.mark.slow)],
)
def test_demo_curves_match_independent_fit_at_every_k(kind, tables):
    demo, (train, test) = kind(), tables
    A, shares = train - train.mean(axis=0), shares_of(demo)
    for k in demo.controls[0].notches:
        swapped = list(select_columns(A, k, start="greedy").columns)
        demo.set(k=k)
        assert sorted(demo.columns()) == sorted(swapped)
        assert_contains(demo.text, f"{missed(train, test, swapped):.1f}%")
    for k in (1, 9, 30):
        sets = {"greedy": [fast_greedy(A, k)], "pivoting": [pivoting(A, k)]}
        for name, some in (sets | {"random": random_sets(A.shape[1], k)}).items():
            expected = np.mean([missed(train, test, S) for S in some])
            assert shares[name][k - 1] == pytest.approx(expected, rel=1e-5)
        pca = PCA(k, svd_solver="full").fit(train)
        rebuilt = pca.inverse_transform(pca.transform(test))
        assert shares["PCA"][k - 1] == pytest.approx(share_missed(train, test, rebuilt))


@pytest.mark.parametrize(("kind", "tables"), [(DigitsFromPixels, DIGITS), (SensorMap, OZONE)])
def test_click_toggles_column_and_updates_k(kind, tables):
    demo = kind(k=9)
    first = demo.columns()
    click(demo, 7)
    assert demo.columns() == [*first, 7]
    assert (demo.values["k"], demo.values["method"]) == (10, "you")
    assert_contains(demo.text, f"{missed(*tables, [*first, 7]):.1f}%")
    click(demo, 7)
    k, own_error, _, swaps_error = extract_numbers(demo.text)
    assert demo.values["k"] == k == 9 and own_error == swaps_error
    click(demo, first[0])
    assert demo.columns() == first[1:]
    for columns in (first[1:], demo.contest.sets["swaps"][7]):
        assert_contains(demo.text, f"{missed(*tables, columns):.1f}%")

    demo.set(method="greedy", k=3)  # the reader's set is kept for later
    assert not len(demo.contest.curves["you"].x)
    demo.set(method="you")
    assert demo.columns() == first[1:] and demo.values["k"] == 8
    demo.set(k=1)
    click(demo, first[1])  # the last one stays
    assert demo.columns() == [first[1]]
    most = demo.controls[0].high
    demo.set(k=most)
    free = min(set(range(64)) - set(demo.columns()))
    click(demo, free)
    assert len(set(demo.columns())) == demo.values["k"] == most and free in demo.columns()


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "tables"), [(DigitsFromPixels, DIGITS), (SensorMap, OZONE)])
def test_one_manual_swap_can_beat_greedy_and_swaps_on_held_out_rows(kind, tables):
    demo = kind()
    S, n = demo.columns(), len(demo.places)
    moved = [[*S[:i], j, *S[i + 1 :]] for i in range(len(S)) for j in range(n) if j not in S]
    best = min(moved, key=lambda columns: demo.table.score(columns)[0])
    demo.set(own=tuple(best))
    assert missed(*tables, best) < missed(*tables, S)
    _, own_error, greedy_error, swaps_error = extract_numbers(demo.text)
    assert own_error < min(greedy_error, swaps_error)


def test_core_vocabulary_first_terms_peak_in_different_eras():
    demo = CoreVocabulary(k=3)
    assert_contains(demo.text, "results", "economic", "americans")
    terms, shares = datasets.speeches().terms, shares_of(demo)
    words = {k: {terms[j] for j in demo.contest.sets["swaps"][k - 1]} for k in (1, 5, 10)}
    assert "tonight" in words[5]
    peaks = dict(zip(demo.words, demo.years[demo.traces.argmax(axis=1)]))
    assert peaks["results"] < peaks["economic"] < 1960 < min(peaks["americans"], peaks["tonight"])
    assert words[1] == {"americans"} and "americans" not in words[5]
    assert {"gold", "iraq"} <= words[10] - words[5]
    lead = shares["pivoting"] - shares["swaps"]
    assert lead[:5].min() > 2 and abs(lead[9]) < 0.5
    assert shares["PCA"].min() > 200 / 3
    assert datasets.speeches().counts.shape == (237, 1500)


def test_noise_takes_away_the_lead_of_swaps(sensors):
    def lead(noise):
        shares = shares_of(sensors, noise)
        return shares["pivoting"][11] - shares["swaps"][11]

    assert lead(0) > lead(8.9) > 0 > lead(9.1) > lead(10)
    train, test = OZONE
    A, expected = train - train.mean(axis=0), []
    for S in (sensors.contest.sets[method][11] for method in ("pivoting", "swaps")):
        miss = np.sum((rebuild_rows(train, S, test[:, S]) - test) ** 2) / len(test)
        expected.append([miss, np.sum((np.linalg.pinv(A[:, S]) @ A) ** 2)])
    assert np.round(expected).tolist() == [[21_154, 285], [10_122, 420]]
    gap, slope = np.subtract(*expected)
    assert (round(gap, -3), round(-slope)) == (11_000, 135)
    assert np.sqrt(-gap / slope) == pytest.approx(9, abs=0.1)


def test_the_fat_shows_in_differences_between_wavelengths():
    meats = datasets.meat_spectra()
    slopes = select_columns(meats.features, 5, target=meats.y, center=True).coefficients
    assert abs(slopes.sum()) < 0.01 * np.abs(slopes).sum()


def test_there_are_75_million_sets_of_five_wavelengths():
    assert round(math.comb(datasets.meat_spectra().features.shape[1], 5), -6) == 75_000_000


def test_the_curves_average_over_the_noise_and_the_map_shows_one_draw(sensors):
    train, test = OZONE
    sensors.set(k=8, noise=7, month=2)
    S, V = sensors.columns(), principal_directions(train)[:, :8]
    draws = test + np.random.default_rng(0).normal(0, 7, (200, *test.shape))
    rebuilt = {
        "swaps": rebuild_rows(train, S, draws[..., S]),
        "PCA": pca_rebuild(train, V, draws),
    }
    for name, rows in rebuilt.items():
        mean = np.mean([share_missed(train, test, draw) for draw in rows])
        assert sensors.contest.curves[name].y[-1] == pytest.approx(mean, rel=0.02)
    month = rebuild_rows(train, S, (test + 7 * sensors.unit_noise)[1, S]) - train.mean(axis=0)
    real = test[1] - train.mean(axis=0)
    for shown, field in {"rebuilt": month, "real": real, "rebuilt − real": month - real}.items():
        sensors.set(shown=shown)
        assert_allclose(sensors.field.values.ravel(), field, atol=1e-6)


def test_pivoting_takes_the_rim_and_too_many_sensors_are_erratic(sensors):
    assert sensors.table.A.shape == (48, 576)
    rows, columns = np.divmod(sensors.contest.sets["pivoting"][11], 24)
    assert np.sum(np.minimum.reduce([rows, 23 - rows, columns, 23 - columns]) <= 1) >= 10
    assert np.sum(rows >= 12) > 6
    assert shares_of(sensors)["swaps"][[37, 39]].round().tolist() == [24, 72]


def test_a_column_can_beat_pca_on_a_new_row():
    train, new = np.array([[2.0, 2], [-2, -2], [1, -1], [-1, 1]]), np.array([[5.0, 3]])
    assert_allclose(rebuild_rows(train, [0], new[:, :1]), new)
    assert_allclose(pca_rebuild(train, principal_directions(train)[:, :1], new), [[4, 4]])


def test_the_numbers_by_hand(accepts):
    roof = LinearRegression().fit([[10], [12], [14]], [4, 8, 12])
    assert accepts("rebuild the roof", roof.predict([[9]]).round(9)[0])
    assert accepts("cosine of two profiles", cosine_similarity([[2, 0]], [[3, 4]]).item())
    assert cosine_similarity([[3, 4]], [[8, 6]]).item() == pytest.approx(0.96)
    assert_allclose(np.array([3, 4]) / 5 * np.array([8, 6]) / 10, 0.48)
    noise = np.array([[-3], [3]])  # mean 0, standard deviation 3
    assert accepts("noise on two weights", np.mean(np.sum((noise * [1, 2]) ** 2, axis=1)))


def shuffled(n, seed):
    return np.random.RandomState(seed).permutation(n)


def pivots_and_swaps(train, k):
    A = train - train.mean(axis=0)
    return pivoting(A, k), list(select_columns(A, k, start="greedy").columns)


def held_out(train, test, sets):
    return [share_missed(train, test, rebuild_rows(train, S, test[:, S])) for S in sets]


@pytest.mark.slow
def test_aimed_features_diagnose_better_on_every_shuffle():
    cancer, wrong = datasets.breast_cancer(), np.zeros((30, 2))
    for seed, fold in np.ndindex(30, 4):
        seen = shuffled(569, seed) % 4 != fold
        Z = (cancer.features - cancer.features[seen].mean(0)) / cancer.features[seen].std(0)
        for i, target in enumerate([cancer.y[seen], None]):
            S = select_columns(Z[seen], 5, target=target, center=True, start="greedy").columns
            X = np.column_stack([np.ones(569), Z[:, S]])
            guess = X[~seen] @ np.linalg.lstsq(X[seen], cancer.y[seen])[0]
            wrong[seed, i] += np.sum((guess > 0.5) != cancer.y[~seen])
    assert np.median(wrong, axis=0).tolist() == [23, 32]
    assert np.sum(wrong[:, 0] < wrong[:, 1]) == 30


@pytest.mark.slow
@pytest.mark.parametrize(
    ("m", "medians", "wins"),
    [
        (130, [[2.3, 2.7, 2.9], [2.6, 3.0, 3.2]], [27, 3, 0]),
        (20, [[1.2, 1.6, 2.0], [4.5, 4.5, 3.8]], [4, 6, 20]),
    ],
)
def test_swaps_against_forward_selection_and_the_lasso(m, medians, wins):
    meats, errors = datasets.meat_spectra(), []
    distinct = np.unique(meats.features, axis=0, return_index=True)[1]
    for seed in range(30):
        train, test = np.split(np.random.RandomState(seed).permutation(distinct), [m])
        Z = (meats.features - meats.features[train].mean(0)) / meats.features[train].std(0)
        y = meats.y - meats.y[train].mean()
        searched = select_columns(Z[train], 5, target=y[train]).columns
        sets = [searched, forward_selection(Z[train], y[train], 5)]
        guesses = [Z[:, S] @ np.linalg.lstsq(Z[train][:, S], y[train])[0] for S in sets]
        guesses.append(Z @ lasso(Z[train], y[train], 5))
        errors.append([[rmse(y[rows], guess[rows]) for guess in guesses] for rows in (train, test)])
    assert_allclose(np.median(errors, axis=0), medians, atol=0.05)
    assert np.bincount(np.round(errors, 6)[:, 1].argmin(axis=1), minlength=3).tolist() == wins


@pytest.mark.slow
@pytest.mark.parametrize(("k", "wins"), [(3, range(28, 31)), (20, range(11))])
def test_swaps_lead_only_for_the_first_words(k, wins):
    counts, won = datasets.speeches().counts, 0
    for seed in range(30):
        seen, hidden = np.split(shuffled(237, seed), [178])
        used = counts[:, counts[seen].any(axis=0)]
        table = tf_idf(used, used[seen])
        pivoted, swapped = held_out(table[seen], table[hidden], pivots_and_swaps(table[seen], k))
        won += swapped < pivoted
    assert won in wins


@pytest.mark.slow
def test_anchors_on_many_splits_of_the_words():
    counts, losses, scores = datasets.speeches().counts, 0, []
    for seed in range(30):
        halves = np.split(shuffled(1500, seed), 2)
        train, test = (tf_idf(counts[:, half], counts[:, half]).T for half in halves)
        (pivots, swaps), blind = pivots_and_swaps(train, 6), random_sets(237, 6)
        pivoted, *random = held_out(train, test, [pivots, *blind])
        losses += pivoted > np.mean(random)
        A, truth = train - train.mean(axis=0), np.corrcoef(test.T)
        profiles = [np.linalg.qr(A[:, S]).Q.T @ A for S in (swaps, blind[seed % 10])] + [A]
        offers = [np.argmax(cosine_similarity(F.T) - 9 * np.eye(237), axis=1) for F in profiles]
        scores.append([truth[range(237), offer].mean() for offer in offers])
    assert losses == 29
    assert_allclose(np.median(scores, axis=0), [0.34, 0.32, 0.45], atol=0.005)


@pytest.mark.slow
def test_the_sensors_on_every_choice_of_held_out_years():
    years, shares, crossings = datasets.ozone().readings.reshape(6, 12, -1), [], []
    for pair in combinations(range(6), 2):
        train, test = np.vstack(np.delete(years, pair, axis=0)), np.vstack(years[list(pair)])
        A, twelve = train - train.mean(axis=0), pivots_and_swaps(train, 12)
        shares.append(held_out(train, test, [*twelve, *pivots_and_swaps(train, 40)]))
        errors = [np.sum((rebuild_rows(train, S, test[:, S]) - test) ** 2) / 24 for S in twelve]
        sizes = [np.sum((np.linalg.pinv(A[:, S]) @ A) ** 2) for S in twelve]
        crossings.append(np.sqrt(-np.subtract(*errors) / np.subtract(*sizes)))
    assert len(shares) == 15 and np.median(shares, axis=0).round().tolist() == [17, 12, 17, 36]
    assert all(s[1] < s[0] and s[2] < s[3] for s in shares)
    assert np.median(crossings) == pytest.approx(4.6, abs=0.05) and np.argmax(crossings) == 14


def test_the_six_anchors_and_their_suggestions():
    speeches = datasets.speeches()
    even, odd = speeches.counts[:, ::2], speeches.counts[:, 1::2]
    train, test = tf_idf(even, even).T, tf_idf(odd, odd).T
    A, years = train - train.mean(axis=0), list(speeches.years)
    pivots = pivoting(A * (1 - 1e-9 * np.arange(237)), 6)
    anchors = sorted(pivots_and_swaps(train, 6)[1])
    assert [years[j] for j in anchors] == [1812, 1851, 1894, 1974, 1998, 2023]
    swapped, pivoted, *random = held_out(train, test, [anchors, pivots, *random_sets(237, 6)])
    assert [swapped, np.mean(random), pivoted] == pytest.approx([82.5, 88.5, 93.8], abs=0.05)
    similarity = cosine_similarity(A.T @ np.linalg.qr(A[:, anchors]).Q) - 9 * np.eye(237)
    offers = [years[similarity[years.index(year)].argmax()] for year in (1813, 1863, 1942, 2010)]
    assert offers == [1812, 1874, 1943, 2012]


def test_twenty_words_from_swaps_lead_only_on_the_training_rows():
    counts, hidden = datasets.speeches().counts, np.arange(237) % 4 == 3
    table = tf_idf(counts, counts[~hidden])
    sets = pivots_and_swaps(table[~hidden], 20)
    training, new = (held_out(table[~hidden], table[rows], sets) for rows in (~hidden, hidden))
    assert training[1] < training[0] and new[1] > new[0]


def test_logistic_regression_makes_fewer_mistakes():
    cancer, folds = datasets.breast_cancer(), PredefinedSplit(np.arange(569) % 4)
    selector = ColumnSwapSelector(5, start="greedy")
    steps = make_pipeline(StandardScaler(), selector, LogisticRegression())
    assert np.sum(cross_val_predict(steps, cancer.features, cancer.y, cv=folds) != cancer.y) == 20
