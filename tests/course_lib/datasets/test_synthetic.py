import numpy as np
import pytest
import scipy.linalg

from course_lib.datasets import TRUE_THETA, kahan, toy_houses, toy_matrix
from tests.message_data import assert_raises_with


def pivoting_error_and_floor(A, k):
    R = scipy.linalg.qr(A, pivoting=True)[1]
    return np.sum(R[k:, k:] ** 2), np.sum(scipy.linalg.svdvals(A)[k:] ** 2)


def test_toy_houses_have_the_minimiser_and_curvatures_that_the_chapters_quote():
    houses = toy_houses()
    theta = np.linalg.lstsq(houses.X, houses.y)[0]
    assert theta == pytest.approx([4.998573, 1.988609, -1.375981], abs=1e-6)
    curvatures = np.linalg.eigvalsh(houses.X.T @ houses.X / 100)
    assert curvatures == pytest.approx([0.08295, 101.63, 16707.2], rel=1e-4)
    assert houses.names == ("area", "age")


def test_noise_scales_one_fixed_draw():
    clean, one, three = (toy_houses(30, noise) for noise in (0, 1, 3))
    assert clean.y == pytest.approx(clean.X @ TRUE_THETA)
    assert three.y - clean.y == pytest.approx(3 * (one.y - clean.y))
    assert not np.allclose(toy_houses(30, 1, seed=1).y, one.y)
    assert np.linalg.matrix_rank(toy_matrix(0)) == 10
    assert toy_matrix(3) - toy_matrix(0) == pytest.approx(3 * (toy_matrix(1) - toy_matrix(0)))


def test_toy_matrix_has_the_errors_that_the_chapters_quote():
    errors = pivoting_error_and_floor(toy_matrix(), 12)
    assert np.sqrt(errors) == pytest.approx([7.7356, 5.5821], abs=1e-4)


def test_kahans_matrix_defeats_pivoting():
    assert np.linalg.norm(kahan(30), axis=0) == pytest.approx(np.ones(30))
    error, floor = pivoting_error_and_floor(kahan(30), 29)
    assert error / floor == pytest.approx(5.8e5, rel=0.01)


def test_toy_generators_reject_out_of_range_parameter_by_name():
    with assert_raises_with(ValueError, "m", 1, 0):
        toy_houses(0)
    with assert_raises_with(ValueError, "c", 1.5):
        kahan(5, 1.5)
