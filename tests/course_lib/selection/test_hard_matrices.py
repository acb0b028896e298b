"""Matrices built to defeat floating point, judged in 120-digit arithmetic."""

from decimal import Decimal, localcontext
from itertools import combinations

import numpy as np
import pytest
import scipy.linalg
from scipy import sparse

from course_lib import brute_force, reconstruction_error, select_columns, svd_floor
from course_lib.datasets import kahan
from course_lib.selection import backends, select
from course_lib.selection.initialization import STARTS


class Exact:
    """Errors from AᵀA in 120 digits, where squaring the condition number does no harm."""

    def __init__(self, A, n=None, center=False):
        """If n is given, the columns from there on are the targets."""
        self.n, self.targets = n or A.shape[1], slice(n, None)
        with localcontext(prec=120):
            A = np.vectorize(Decimal)(A.astype(float))
            A = A - A.sum(axis=0) / len(A) if center else A
            self.G = A.T @ A

    def error(self, columns):
        with localcontext(prec=120):
            lengths = self.G.diagonal()
            g, rows = lengths, []
            for j in columns:
                if g[j] > Decimal("1e-60") * lengths[j]:
                    rows.append((self.G[j] - sum(v * v[j] for v in rows)) / g[j].sqrt())
                    g = g - rows[-1] ** 2
            return float(sum((g * (g > Decimal("1e-60") * lengths))[self.targets]))

    def best_neighbour(self, columns, keep=()):
        others = [j for j in range(self.n) if j not in columns]
        stays = [s for s in combinations(columns, len(columns) - 1) if set(keep) <= set(s)]
        return min((self.error([*stay, j]) for stay in stays for j in others), default=np.inf)


def low_rank(rng, m, n, rank=3):
    return rng.standard_normal((m, rank)) @ rng.standard_normal((rank, n))


def faint_noise(rng, m, n):
    return low_rank(rng, m, n) + 1e-9 * rng.standard_normal((m, n))


def moderate_noise(rng, m, n):
    return low_rank(rng, m, n) + 10 ** rng.uniform(-5, -2) * rng.standard_normal((m, n))


def twelve_orders(rng, m, n):
    return rng.standard_normal((m, n)) * rng.permutation(np.logspace(-6, 6, n))


def two_giants(rng, m, n):
    A = low_rank(rng, m, n) + rng.standard_normal((m, n))
    A[:, rng.choice(n, 2, replace=False)] *= 1e12
    return A


def near_duplicates(rng, m, n):
    A = rng.standard_normal((m, 4))[:, rng.integers(4, size=n)]
    return A + 10 ** rng.uniform(-10, -6) * rng.standard_normal((m, n))


def hidden_direction(rng, m, n):
    """The direction that matters most is the tiny difference between two long columns."""
    A = rng.standard_normal((m, n)) + 2 * np.outer(shared := rng.standard_normal(m), np.ones(n))
    A[:, 0] = 30 * rng.standard_normal(m)
    A[:, 1] = A[:, 0] + 1e-8 * shared
    return A


def duplicates_and_zeros(rng, m, n):
    A = rng.standard_normal((m, 6))[:, rng.integers(6, size=n)] * 2.0 ** rng.integers(-3, 4, n)
    A[:, rng.choice(n, 2)] = 0
    return A


def small_integers(rng, m, n):
    return rng.integers(-1, 2, (m, 4)) @ rng.integers(-1, 2, (4, n))


def steep_spectrum(rng, m, n):
    return rng.standard_normal((m, 8)) * np.logspace(0, -9, 8) @ rng.standard_normal((8, n))


def rotated_kahan(rng, m, n):
    return rng.standard_normal((m, n)) @ kahan(n, 0.9)


KINDS = [
    faint_noise,
    moderate_noise,
    twelve_orders,
    two_giants,
    near_duplicates,
    hidden_direction,
    duplicates_and_zeros,
    small_integers,
    steep_spectrum,
    rotated_kahan,
]


# Each route runs these kinds by default; the full cross product is marked slow.
QUICK_KINDS = [faint_noise, hidden_direction, duplicates_and_zeros]
each_kind = pytest.mark.parametrize(
    "kind",
    [pytest.param(kind, marks=[] if kind in QUICK_KINDS else pytest.mark.slow) for kind in KINDS],
)


@pytest.fixture(
    params=["factor", "wide", "gram", "partial gram", "sparse gram", "sparse tall", "sparse wide"]
)
def route(request, monkeypatch):
    """Send a small matrix down the route of a large one. Gives its shape and its container."""
    name = request.param
    if name == "partial gram":
        monkeypatch.setattr(backends, "BATCH", 2)
        monkeypatch.setattr(
            select,
            "quickest_route",
            lambda p, k: (backends.PartialGramRoute if p.has_target else backends.GramRoute)(p),
        )
    if name.endswith("gram"):
        monkeypatch.setattr(backends, "SMALL_ENTRIES", 0)
    if name == "wide":
        monkeypatch.setattr(backends, "SMALL_SIDE", 0)
    if name in ("sparse tall", "sparse wide"):
        monkeypatch.setattr(backends, "MAX_SPARSE_SIDE", 9)
    shape = (8, 11) if "wide" in name else (16, 10)
    return shape, sparse.csr_array if name.startswith("sparse") else np.asarray


def assert_swap_optimum(exact, result, k, keep=()):
    assert len(set(result.columns)) == k
    assert result.converged
    assert result.error == pytest.approx(exact.error(result.columns), rel=1e-4, abs=0)
    assert exact.best_neighbour(result.columns, keep) >= result.error * (1 - 1e-4)


@each_kind
def test_default_keeps_every_promise(kind, route, seed=0):
    shape, container = route
    A = kind(np.random.default_rng(seed), *shape)
    exact = Exact(A)
    for k in [1, 3, 5, shape[1]]:
        result = select_columns(container(A), k, restarts=0)
        assert_swap_optimum(exact, result, k)
        assert result.error <= (k + 1) * svd_floor(A, k)
        for start in ["pivoting", "greedy"]:
            plain = select_columns(A, k, start=start, max_swaps=0)
            assert result.error <= plain.error * (1 + 1e-4)


@each_kind
def test_every_start_reaches_a_swap_optimum_by_true_steps(kind, route, seed=1):
    shape, container = route
    A = kind(np.random.default_rng(seed), *shape)
    exact = Exact(A)
    for start in [*STARTS[2:], [0, 1, 2, 3]]:
        result = select_columns(container(A), 4, start=start)
        assert_swap_optimum(exact, result, 4)
        for columns, error in result.replay():
            assert error == pytest.approx(exact.error(columns), rel=1e-4, abs=0)


@each_kind
@pytest.mark.parametrize(("count", "center"), [(0, True), (1, False), (1, True), (3, True)])
def test_targets_centring_and_kept_columns(kind, count, center, route, seed=6):
    (m, n), container = route
    rng = np.random.default_rng(seed)
    A = kind(rng, m, n)
    Y = A[:, :2] @ rng.standard_normal((2, count)) / A.std() + rng.standard_normal((m, count))
    exact = Exact(np.hstack([A, Y]), n if count else None, center)
    options = {"target": Y if count else None, "center": center}
    for k, keep, start in [(2, [], "auto"), (5, [7, 2], "auto"), (4, [1], "random")]:
        result = select_columns(container(A), k, keep=keep, start=start, restarts=1, **options)
        assert result.columns[: len(keep)] == keep
        assert_swap_optimum(exact, result, k, keep)
        error = reconstruction_error(container(A), result.columns, **options)
        assert error == pytest.approx(result.error, rel=1e-4, abs=0)


def test_centring_loses_no_digits_to_an_offset(route):
    shape, container = route
    rng = np.random.default_rng(7)
    A = rng.integers(-999, 999, shape) * (rng.random(shape) < 0.4) / 64
    offsets = 2.0**30 * (np.arange(shape[1]) % 2)
    for target in [None, rng.integers(99, size=len(A))]:
        plain = select_columns(A - A.mean(0), 3, target=target, center=True, restarts=2)
        target = target if target is None else target + 2**30
        moved = select_columns(container(A + offsets), 3, target=target, center=True, restarts=2)
        assert set(moved.columns) == set(plain.columns)
        assert moved.error == pytest.approx(plain.error, rel=1e-11)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("start", ["auto", "random"])
def test_rounding_is_not_taken_for_variation(dtype, start, route):
    (m, n), container = route
    rng = np.random.default_rng(8)
    begin, length = 1e4 + rng.random(m), rng.random(m)
    totals = rng.dirichlet(np.ones(6), (m, n - 4)).astype(dtype).sum(axis=2)
    A = np.column_stack([begin, begin + length, length, 3 * length, totals]).astype(dtype)
    y = rng.standard_normal(m)
    result = select_columns(container(A), 4, target=y, center=True, start=start)
    assert np.ptp(totals) > 0 and (result.rank, result.converged) == (2, True)
    assert abs(result.coefficients).max() < 20
    exact = Exact(np.column_stack([begin, length, y]), 2, center=True).error([0, 1])
    assert result.error == pytest.approx(exact, rel=0.01)
    for error in [
        reconstruction_error(container(A), range(n), target=y, center=True),
        brute_force(container(A), 3, target=y, center=True).error,
    ]:
        assert error == pytest.approx(exact, rel=0.01)


@pytest.mark.parametrize("kind", KINDS)
def test_objective_and_brute_force_are_exact(kind, seed=2):
    A = kind(np.random.default_rng(seed), 12, 8)
    exact = Exact(A)
    for k in [2, 5]:
        errors = {subset: exact.error(subset) for subset in combinations(range(8), k)}
        for subset, error in errors.items():
            assert reconstruction_error(A, subset) == pytest.approx(error, rel=1e-4, abs=0)
        assert brute_force(A, k).error == pytest.approx(min(errors.values()), rel=1e-4, abs=0)


@pytest.mark.parametrize("kind", [faint_noise, near_duplicates, hidden_direction, two_giants])
def test_tall_matrices_leave_the_gram_route_in_time(kind):
    A = kind(np.random.default_rng(3), 1100, 10)
    assert_swap_optimum(Exact(A), select_columns(A, 4), 4)


@pytest.mark.parametrize("n", [30, 60, 90])
def test_kahan_stays_within_the_bound(n):
    A = kahan(n, 0.285)
    result = select_columns(A, n - 1)
    assert result.error == pytest.approx(Exact(A).error(result.columns), rel=1e-3, abs=0)
    assert result.error <= n * svd_floor(A, n - 1)
    assert select_columns(A, n - 1, start="pivoting", max_swaps=0).columns == list(range(n - 1))


@pytest.mark.parametrize("noise", [1e-15, 1e-14, 1e-13, 3e-13, 1e-12])
def test_noise_at_the_edge_of_rounding_ends_cleanly(noise, route, seed=4):
    shape, container = route
    rng = np.random.default_rng(seed)
    A = low_rank(rng, *shape) + noise * rng.standard_normal(shape)
    result = select_columns(container(A), 5, start="random", restarts=1, tol=0)
    assert len(set(result.columns)) == 5
    assert 0 <= result.error <= min(result.start_error, 1e-20)


@pytest.mark.parametrize("k", [14, 16, 20])
def test_k_near_the_numerical_rank_of_a_smooth_matrix(k):
    A = scipy.linalg.hilbert(60)
    result = select_columns(A, k, restarts=0)
    assert result.error == pytest.approx(reconstruction_error(A, result.columns), abs=1e-26)
    assert result.error <= (k + 1) * svd_floor(A, k) + 1e-25


@pytest.mark.parametrize("scale", [1e-150, 1e-80, 1e-8, 1e8, 1e80, 1e150])
def test_overall_scale_changes_nothing(scale, route):
    shape, container = route
    A = np.random.default_rng(5).standard_normal(shape)
    plain, scaled = (select_columns(container(B), 3, restarts=0) for B in (A, A * scale))
    assert scaled.columns == plain.columns
    assert scaled.error / scale**2 == pytest.approx(plain.error)
    assert reconstruction_error(container(A * scale), plain.columns) / scale**2 == pytest.approx(
        plain.error
    )
    assert svd_floor(container(A * scale), 3) / scale**2 == pytest.approx(svd_floor(A, 3))
