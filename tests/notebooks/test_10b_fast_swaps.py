"""Chapter 10b's derivation, its counterexamples, and the claims that none of its cells prints."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_lib import datasets
from course_lib.demos.swaps import ShortcutAndExact
from course_lib.textbook import swaps
from course_lib.textbook.greedy import greedy
from course_lib.textbook.projection import reconstruction_error
from course_runtime.figures.number_format import understand

SMALL = np.array([[5.0, 3, 2, 6], [0, 4, 1, -2], [0, 0, 1, 2]])
TOY = datasets.toy_matrix()


def factors(A, columns):
    Q, R = np.linalg.qr(A[:, columns])
    return Q, R, Q.T @ A


def plotted(demo, curve):
    """The errors that a reader would read off the chart's tick labels."""
    ticks = [(tick.y, understand(tick.text)) for tick in demo.chart.up if np.isfinite(tick.y)]
    return np.interp(curve.y, *np.transpose(ticks), left=np.nan, right=np.nan)


def test_the_example_by_hand():
    assert_allclose(
        swaps.swap_gains(SMALL, [0, 1]), [[0, -53, -11, 3], [-21, 0, -11, -5]], atol=1e-9
    )
    z, E = SMALL.T @ [0.8, -0.6, 0], SMALL * [[0], [0], [1]]
    assert_allclose(z, [4, 0, 1, 6], atol=1e-12)
    assert_allclose((E.T @ E + np.outer(z, z))[3], [24, 0, 8, 40], atol=1e-12)
    assert_allclose(E[:, 3] + z[3] * np.array([0.8, -0.6, 0]), [4.8, -3.6, 2])
    assert_allclose(E.T @ E[:, 3], [0, 0, 2, 4])
    assert (E.T @ E @ z)[3] == pytest.approx(26)
    assert_allclose(20 * np.linalg.inv(SMALL[:2, :2]), [[4, -3], [0, 5]], atol=1e-12)


def test_the_swap_by_hand():
    Q, R, B = swaps.delete_column(np.eye(3)[:, :2], SMALL[:2, :2], SMALL[:2], 0)
    assert_allclose(Q[:, 0], [0.6, 0.8, 0])
    assert_allclose(swaps.insert_column(Q, R, B, SMALL, 3)[1], [[5, 2], [0, np.sqrt(40)]])


def test_the_number_of_swaps_on_the_digits():
    digits = datasets.digits().features
    pixels = greedy(digits, 10)
    assert np.delete(swaps.swap_gains(digits, pixels), pixels, axis=1).size == 540


def test_the_answers_that_are_numbers(accepts):
    loss = reconstruction_error(SMALL, [0]) - reconstruction_error(SMALL, [0, 1])
    assert accepts("the other loss", loss)
    assert accepts("rotate a pair", (swaps.givens(5, 12) @ [5, 12])[0])
    R = np.delete(factors(TOY, range(6))[1], 2, axis=1)
    assert accepts("count the rotations", np.count_nonzero(np.tril(R, -1)))
    stays, column = np.linalg.inv([[3.0, 4], [0, 1]])[:, [1]], np.array([1.0, 3])
    assert accepts("a component from the inverse", np.linalg.lstsq(stays, column)[1][0].round(9))
    A = np.array([[2.0, 1, 1], [0, 1, 2]])  # z is its first row, and M₁ is its second
    gain = swaps.naive_swap_gain(A, [0], 0, 1)
    assert gain == pytest.approx(2.5) and accepts("a gain from z and M", gain)


def test_a_newcomer_with_no_part_along_u_regains_what_it_would_add():
    A = np.random.default_rng(0).normal(size=(6, 5))
    u = factors(A, [0, 1])[0][:, 1]
    A[:, 4] -= (u @ A[:, 4]) * u
    regained, added = (
        reconstruction_error(A, S) - reconstruction_error(A, [*S, 4]) for S in ([0], [0, 1])
    )
    assert regained == pytest.approx(added) and added > 0


def test_M_holds_the_schur_complement():
    Q, _, B = factors(TOY, range(12))
    C, D, E = TOY[:, :12], TOY[:, 12:], TOY - Q @ B
    schur = D.T @ D - D.T @ C @ np.linalg.solve(C.T @ C, C.T @ D)
    assert_allclose(E.T @ E, TOY.T @ TOY - B.T @ B, atol=1e-8)
    assert_allclose(E.T @ E, np.pad(schur, (12, 0)), atol=1e-8)


@pytest.mark.parametrize("i", range(4))
def test_the_five_steps(i):
    A, columns = np.random.default_rng(i).normal(size=(9, 7)), [5, 0, 3, 6]
    staying = np.delete(columns, i)
    Q, R, B = factors(A, columns)
    w = np.linalg.inv(R)[i]
    u = Q @ w / np.linalg.norm(w)
    z, E = A.T @ u, A - Q @ B
    new_Q, _, new_B = swaps.delete_column(Q, R, B, i)
    new_E = A - new_Q @ new_B
    assert_allclose(u @ A[:, staying], 0, atol=1e-12)
    assert_allclose(new_E, E + np.outer(u, z), atol=1e-12)
    assert_allclose(new_E.T @ new_E, E.T @ E + np.outer(z, z), atol=1e-12)
    assert 1 / np.linalg.norm(w) == pytest.approx(np.linalg.norm(new_E[:, columns[i]]))
    assert np.allclose(abs(z), abs(B[i])) == (i == 3)

    M = new_E.T @ new_E
    v = M[1] / np.sqrt(M[1, 1])
    last_Q, _, last_B = factors(A, [*staying, 1])
    assert_allclose(A.T @ (A - last_Q @ last_B), M - np.outer(v, v), atol=1e-12)


def test_striking_out_a_row_damages_the_column_that_stays():
    Q, R, B = factors(SMALL, [0, 1])
    assert_allclose(Q[:, 1:] @ R[1:, 1], [0, 4, 0], atol=1e-12)
    Q, R, _ = swaps.delete_column(Q, R, B, 0)
    assert_allclose(Q @ R[:, 0], [3, 4, 0], atol=1e-12)


def test_R_B_and_the_residual_norms_do_not_determine_the_gain():
    twins, strangers = np.array([[4.0, 0, 0], [0, 3, 3], [0, 0, 0]]), np.diag([4.0, 3, 3])
    kept = []
    for A in (twins, strangers):
        Q, R, B = factors(A, [0])
        kept.append(np.concatenate([R[0], B[0], np.linalg.norm(A - Q @ B, axis=0)]))
    assert_allclose(*kept)
    assert [swaps.swap_gains(A, [0])[0, 1] for A in (twins, strangers)] == pytest.approx([2, -7])


def test_the_shortcut_cycles():
    A, columns, errors = np.diag([3.0, 2, 1]), [0, 1], []
    for _ in range(4):
        errors.append(reconstruction_error(A, columns))
        scores = swaps.shortcut_gains(A, columns)
        assert scores.min() >= 0 < scores.max()
        i, j = divmod(scores.argmax(), 3)
        columns[i] = j
    assert errors == pytest.approx([1, 4, 1, 4])


def test_the_shortcut_never_beats_its_start_and_overlooks_the_best_swap():
    demo = ShortcutAndExact()
    assert demo.best.x[0] < 1
    demo.press("12 swaps")
    heights = plotted(demo, demo.shortcut_curve) / reconstruction_error(TOY, greedy(TOY, 12))
    assert_allclose(heights[::2], 1)
    assert len(heights) == 13 and (heights[1::2] > 1.02).all()
    assert demo.best.x[0] < 1 and len(set(demo.sets)) == 2
    demo.press("k = 10")
    errors = plotted(demo, demo.shortcut_curve)
    assert np.isfinite(errors).all() and round(errors[1] / errors[0]) == 3


@pytest.mark.slow
def test_the_shortcut_never_beats_its_start_on_other_toy_matrices():
    for seed in range(30):
        A = datasets.toy_matrix(seed=seed)
        S = greedy(A, 12)
        start = reconstruction_error(A, S)
        for _ in range(12):
            i, j = divmod(swaps.shortcut_gains(A, S).argmax(), 50)
            S[i] = j
            assert reconstruction_error(A, S) > start * (1 - 1e-9)
