"""The claims of primer A's second page that none of its cells prints."""

import numpy as np
import pytest
from pytest import approx

from course_lib.demos.linear_algebra import FindEigenvectors, MoveTheGrid
from tests.message_data import extract_numbers


def tip(line):
    return np.array([line.x[-1], line.y[-1]])


def test_the_inverse_and_a_singular_matrix(accepts):
    A, singular = np.array([[2, 1], [2, 2]]), np.column_stack([(2, 2), (1, 1)])
    assert np.linalg.inv(A) == approx(np.array([[1, -0.5], [-1, 1]]))
    assert not np.any(singular @ [1, -2])
    assert [np.linalg.matrix_rank(np.c_[singular, y]) for y in [(4, 6), (4, 4)]] == [2, 1]
    assert accepts("solve a system", np.linalg.solve([[1, 1], [1, 3]], [5, 11])[1])
    [entry] = [n for n in range(-20, 20) if np.linalg.matrix_rank([[1, 2], [3, n]]) == 1]
    assert accepts("make it singular", entry)


def test_move_the_grid_reports_determinant_and_area(drag):
    demo = MoveTheGrid()
    assert extract_numbers(demo.text)[-2:] == [2, 2]
    drag(demo, (1, 2), (1.05, 0.93))
    assert extract_numbers(demo.text)[-1] == 0
    assert demo.lines.x == approx(demo.lines.y, nan_ok=True)
    demo.press("Orange at (1, 0)")
    assert extract_numbers(demo.text)[-2:] == [-2, 2]
    drag(demo, (2, 2), (-1, 3))
    x, y = demo.shaded.x, demo.shaded.y
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2  # the shoelace formula
    assert tip(demo.arrows[0].line) == approx([-1, 3]) and extract_numbers(demo.text)[-1] == approx(
        area
    )


@pytest.mark.parametrize("rows", FindEigenvectors.MATRICES)
def test_find_eigenvectors_highlights_only_eigenvectors(rows):
    demo, A = FindEigenvectors(rows=rows), np.array(FindEigenvectors.MATRICES[rows])
    found = {}
    for angle in demo.ranges["angle"].notches[:60]:
        demo.set(angle=angle)
        if np.isfinite(demo.found.x).any():
            found[angle] = extract_numbers(demo.text)[-1]
    # `eig` may return a complex dtype even when every imaginary part is zero.
    values, (x, y) = map(np.real_if_close, np.linalg.eig(A))
    assert found == approx(dict(zip(np.degrees(np.arctan2(y, x)).round() % 180, values)))
    assert (np.ptp(list(found)) == 90) == np.array_equal(A, A.T)


def test_eigenvectors_have_longest_and_shortest_product(drag):
    demo, lengths = FindEigenvectors(), []
    assert not np.isfinite(demo.found.x).any()  # the opening picture keeps the answer back
    for angle in range(180):
        demo.set(angle=angle)
        lengths.append(np.linalg.norm(tip(demo.product.line)))
    assert (np.argmax(lengths), np.argmin(lengths)) == (45, 135)
    demo.press("Rows swapped")
    drag(demo, (1, 0), (-1, 1.02))
    assert extract_numbers(demo.text)[-1] == -1


def test_component_of_av_along_v_lies_between_eigenvalues():
    demo, components = FindEigenvectors(), []
    for angle in range(360):
        demo.set(angle=angle)
        components.append(tip(demo.v.line) @ tip(demo.product.line))
    assert [components[0], min(components), max(components)] == approx([2, 1, 3])


def test_splitting_along_eigenvectors(accepts):
    A, u = np.array([[2, 1], [1, 2]]), np.array([3, 1])
    V = np.linalg.eigh(A).eigenvectors
    assert (V * (V.T @ u)).T == approx(np.array([[1, -1], [2, 2]])) and list(A @ u) == [7, 5]
    assert accepts("larger eigenvalue", np.linalg.eigvalsh([[5, 2], [2, 5]]).max())
    v = V[:, 1]
    assert accepts("one step", v @ (v - 0.1 * A @ v))
    many = np.linalg.matrix_power(V @ np.diag([0.5, -2]) @ V.T, 10)
    shrunk, grown = np.abs(V.T @ many @ u)
    assert shrunk < 0.01 and grown > 1000
