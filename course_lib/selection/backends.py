"""Four ways to get the residual of a set of columns from scratch.

Here A is the problem's whole table. With C = A[:, columns] = QR, the residual is E = A − QB, where
B = QᵀA. Then M = EᵀE, and N is the targets' rows of M: all of M, if A is its own target.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from course_lib.precision import RANK_TOLERANCE
from course_lib.selection.matrix import slices, squares
from course_lib.selection.problem import SHORTEST, Problem
from course_lib.textbook import Array
from course_lib.textbook.greedy import pivoting

SMALL_ENTRIES = 10_000  # up to here the accurate route costs no more than the quick one
SMALL_SIDE = 200  # up to this many targets, even a wide matrix can afford N
MAX_SPARSE_SIDE = 2000  # the largest dense square that is made from a sparse matrix
MAX_GRAM_SIDE = 300  # past this many columns, a target's search needs only a part of AᵀA
BATCH = 16  # rows of AᵀA from one pass over A, for a few times the cost of one


class PrecisionLost(ArithmeticError):
    """AᵀA holds too few digits for this set of columns."""


@dataclass
class Residual:
    """All that the gains depend on. A chosen column that adds nothing has a zero row in T."""

    B: Array
    T: Array  # R⁻¹B: every column's coefficients on the chosen ones
    H: Array  # (CᵀC)⁻¹
    g: Array  # M_jj
    error: float  # the sum of g over the targets
    a: Array  # ‖N_j‖²
    row: Callable[[int], Array]  # j ↦ M_j
    times: Callable[[Array], Array]  # X ↦ XN
    E: Array | None = None  # if the route has it


class Route:
    """A way to the residual of any set of columns."""

    def __init__(self, problem: Problem, energies: Array) -> None:
        self.problem, self.targets = problem, problem.targets
        self.energies = energies  # the squared length of each column
        self.rounding, self.noise = problem.rounding(energies), problem.noise(energies)

    def residual(self, columns: list[int]) -> Residual:
        raise NotImplementedError

    def prefetch(self, j: int, a: Array, g: Array) -> None:
        """Row j of M is needed now. The columns with the largest gains a / g may follow."""

    @cached_property
    def whole(self) -> Residual:
        """The residual of no columns at all, where most starts begin."""
        return self.residual([])

    def _coefficients(
        self, R_inverse: Array, B: Array, columns: list[int], spanned: Array
    ) -> tuple[Array, Array]:
        T = R_inverse @ B
        # The rounding error of a long column must not pass for a need of a short one.
        part = T[:, spanned]
        negligible = part**2 * self.energies[columns, None] <= self.noise[spanned]
        T[:, spanned] = np.where(negligible, 0, part)
        T[:, columns] = np.where(R_inverse.any(axis=1), np.eye(len(columns)), T[:, columns])
        return T, R_inverse @ R_inverse.T

    def _from_products(
        self, B: Array, T: Array, H: Array, g: Array, N: Array, row: Any, E: Array | None = None
    ) -> Residual:
        row = row if self.problem.has_target else N.__getitem__
        return Residual(B, T, H, g, g[self.targets].sum(), squares(N), row, lambda X: X @ N, E)


class GramRoute(Route):
    """From G = AᵀA alone: the quickest for a tall matrix, but it squares every cancellation."""

    def __init__(self, problem: Problem) -> None:
        self.G = problem.gram()
        super().__init__(problem, self.G.diagonal().clip(0))
        self.target_rows = self.G[self.targets]

    def gram_rows(self, columns: list[int]) -> Array:
        return self.G[columns]

    def residual(self, columns: list[int]) -> Residual:
        lengths = np.maximum(np.sqrt(self.energies[columns]), SHORTEST)[:, None]
        rows = self.gram_rows(columns) / lengths
        try:
            L = np.linalg.cholesky(rows[:, columns] / lengths.T)
        except np.linalg.LinAlgError:
            raise PrecisionLost from None
        spanned = self.energies <= self.noise
        rows[:, spanned] = 0
        B, R_inverse = np.linalg.solve(L, rows), np.linalg.inv(L).T / lengths
        T, H = R_inverse @ B, R_inverse @ R_inverse.T
        g = self.energies - squares(B)
        # M_jj is what is left of terms of this size, so it keeps 8 digits if it is 1e-8 of them.
        least = np.maximum(1e-8 * (self.energies + squares(T * lengths)), self.noise)
        lost = (g < least) & ~spanned
        lost[columns] = H.diagonal() * np.maximum(1e-8 * self.energies, self.noise)[columns] > 1
        if lost.any():
            raise PrecisionLost
        spanned[columns] = True
        N = self.target_rows
        if spanned.any():
            N = -B[:, self.targets].T @ B
            N += self.target_rows
            N[spanned[self.targets]] = N[:, spanned] = g[spanned] = 0
        T[:, columns] = np.eye(len(columns))
        return self._from_products(
            B, T, H, g, N, lambda j: (self.gram_rows([j])[0] - B[:, j] @ B) * ~spanned
        )


class PartialGramRoute(GramRoute):
    """The same for a few targets, which need only the rows of G for columns that get chosen."""

    def __init__(self, problem: Problem) -> None:
        n, energies = problem.n, np.zeros(problem.width)
        self.target_rows = np.zeros((problem.target.n, problem.width))
        for rows in slices(problem.m, n):
            block, Y = problem.A.rows(rows), problem.target.rows(rows)
            energies += np.append(squares(block), squares(Y))
            self.target_rows += np.hstack([Y.T @ block, Y.T @ Y])
        Route.__init__(self, problem, energies)
        self.known: dict[int, Array] = {}
        self.likely: set[int] = set()
        # A centred column has the same dot product with a centred column as with the original.
        # That saves centring all of A in each pass, where small means make it safe.
        self.skip_centring = bool(np.all(problem.m * problem.A.shift**2 <= 100 * energies[:n]))

    def gram_rows(self, columns: list[int]) -> Array:
        A, n = self.problem.A, self.problem.n
        if new := [j for j in columns if j not in self.known]:
            G, left = np.zeros((len(new), n)), self.skip_centring * A.shift[new]
            is_view = self.skip_centring and A.unit == 1 and A.data.dtype == np.float64
            for rows in slices(A.m, n, A.m if is_view else 16 * BATCH):
                block = A.rows(rows, centred=not self.skip_centring)
                G += (block[:, new] - left).T @ block
            self.known.update(zip(new, np.hstack([G, self.target_rows[:, new].T])))
        return np.reshape([self.known[j] for j in columns], (len(columns), self.problem.width))

    def prefetch(self, j: int, a: Array, g: Array) -> None:
        if j not in self.known:
            gains = (a / np.maximum(g, self.noise))[: self.problem.n]
            gains[list(self.known)] = -np.inf
            before, self.likely = self.likely, set(np.argsort(-gains)[:BATCH].tolist())
            # A batch is wasted while each pick reorders the gains.
            if j in before and len(before & self.likely) >= BATCH / 2:
                self.gram_rows(sorted({j, *self.likely}))


class FactorRoute(Route):
    """From the residual itself, of a wide A or of a tall A's R factor: accurate for any matrix."""

    def __init__(self, problem: Problem) -> None:
        self.W = problem.factor()
        super().__init__(problem, squares(self.W))

    def residual(self, columns: list[int]) -> Residual:
        Q, R_inverse = independent_span(self.W[:, columns], columns, self)
        B = Q.T @ self.W
        E = -Q @ B
        E += self.W
        g = squares(E)
        spanned = g <= self.noise
        spanned[columns] = True
        E[:, spanned] = g[spanned] = 0
        T, H = self._coefficients(R_inverse, B, columns, spanned)
        F = E[:, self.targets]
        if F.shape[1] <= max(len(E), SMALL_SIDE):
            return self._from_products(B, T, H, g, F.T @ E, lambda j: E[:, j] @ E, E)
        K = F @ F.T  # too wide for N, so go through FFᵀ
        parts = [np.einsum("ij,ij->j", E[:, j], K @ E[:, j]) for j in slices(len(g), len(E))]
        error, a = g[self.targets].sum(), np.concatenate(parts)
        return Residual(B, T, H, g, error, a, lambda j: E[:, j] @ E, lambda X: (X @ F.T) @ E, E)


class SparseRoute(Route):
    """From products with A = S − shift, for a sparse S. Its residual and AᵀA are too large."""

    def __init__(self, problem: Problem) -> None:
        S, self.shift = problem.as_sparse()
        self.S = S = S.tocsc()
        super().__init__(problem, ((S * S).sum(axis=0) - problem.m * self.shift**2).clip(0))

    @cached_property
    def gram_squares(self) -> Array:
        """‖G_j‖², for G = AᵀA = SᵀS − ssᵀ."""
        S, (m, n) = self.S, self.S.shape
        if m <= MAX_SPARSE_SIDE:
            K = (S @ S.T).toarray()
            parts = [(S[:, j].T * (S[:, j].T @ K)).sum(axis=1) for j in slices(n, m)]
        else:
            rows = S.tocsr()
            parts = [((S[:, j].T @ rows) ** 2).sum(axis=1) for j in slices(n, n, 64)]
        s = np.sqrt(m) * self.shift
        return np.concatenate(parts) + s * (s * (s @ s) - 2 * (S @ s) @ S)

    def dense(self, columns: Any) -> Array:
        return self.S[:, columns].toarray() - self.shift[columns]

    def dots(self, Y: Array) -> Array:
        """YᵀA."""
        return (self.S.T @ Y).T - np.multiply.outer(Y.sum(axis=0), self.shift)

    def combine(self, X: Array) -> Array:
        """AXᵀ."""
        return self.S @ X.T - X @ self.shift

    def residual(self, columns: list[int]) -> Residual:
        Q, R_inverse = independent_span(self.dense(columns), columns, self)

        def outside(Y: Array) -> Array:
            Y = Y - Q @ (Q.T @ Y)
            return Y - Q @ (Q.T @ Y)  # the first pass leaves its rounding errors inside the span

        def times(X: Array) -> Array:
            return self.dots(outside(self.combine(X * ~spanned))) * ~spanned

        def row(j: int) -> Array:
            return times(np.eye(1, len(g), j)[0])

        B = self.dots(Q)
        spanned = self.energies <= self.noise
        B[:, spanned] = 0
        energies = self.energies * ~spanned
        g = energies - squares(B)
        # Where a difference has cancelled, form that column of the residual after all.
        left = 1.0 if self.problem.has_target or not energies.any() else g.sum() / energies.sum()
        cancelled = np.flatnonzero(abs(g * left) < 1e-6 * energies)
        blocks = [cancelled[part] for part in slices(len(cancelled), max(self.S.shape), 8)]
        for block in blocks:
            g[block] = squares(outside(self.dense(block)))
        spanned = g <= self.noise
        spanned[columns] = True
        g[spanned] = 0
        T, H = self._coefficients(R_inverse, B, columns, spanned)
        if self.problem.has_target:
            N = times(np.eye(self.problem.target.n, len(g), self.problem.n))
            return self._from_products(B, T, H, g, N, row)
        a = self.gram_squares + np.sum(B * (B @ B.T @ B - 2 * self.dots(self.combine(B))), axis=0)
        for block in blocks:
            block = block[~spanned[block]]
            a[block] = squares(self.dots(outside(self.dense(block))).T[~spanned])
        return Residual(B, T, H, g, g.sum(), a * ~spanned, row, times)


def quickest_route(problem: Problem, k: int) -> Route:
    """The route to try first. Only those through AᵀA can raise PrecisionLost."""
    m, n, width = problem.m, problem.n, problem.width
    if problem.A.is_sparse:
        if n > MAX_SPARSE_SIDE:
            return SparseRoute(problem)
    elif problem.has_target and n > max(MAX_GRAM_SIDE, 15 * k, 2 * problem.target.n) and m > 2 * k:
        return PartialGramRoute(problem)
    return GramRoute(problem) if m >= width and m * n > SMALL_ENTRIES else FactorRoute(problem)


def independent_span(C: Array, columns: list[int], route: Route) -> tuple[Array, Array]:
    """An orthonormal basis Q of C's span, and R⁻¹ with CR⁻¹ = Q and zero rows for spare columns.

    C holds the route's `columns`. A combination of them that is within their noise counts as zero.
    """
    Q, R = np.linalg.qr(C)
    in_noise_units = R / np.sqrt(route.noise[columns])
    singular_values = np.linalg.svd(in_noise_units, compute_uv=False)
    rank = int(np.sum(singular_values > max(1, RANK_TOLERANCE * singular_values.max(initial=0))))
    needed = list(range(len(columns)))
    if rank < len(columns):
        # A kept column cannot leave, so the spare one should be another.
        weights = np.where(np.isin(columns, route.problem.keep), 1e3, 1)
        needed = pivoting(np.linalg.svd(in_noise_units).Vh[:rank] * weights, rank)
        Q, R = np.linalg.qr(C[:, needed])
    R_inverse = np.zeros((len(columns), rank))
    R_inverse[needed] = np.linalg.inv(R)
    return Q, R_inverse
