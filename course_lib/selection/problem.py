"""What is to be explained, and from what: the columns of A, followed by those of any target."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from course_lib.precision import RANK_TOLERANCE
from course_lib.selection.matrix import Matrix, slices, squares
from course_lib.textbook import Array
from course_lib.validation import as_count, require_same_rows

SHORTEST = 1e-55  # lengths are rounded up to this, so that fourth powers stay in range
MAX_GRAM_ROWS = 2500  # a taller block would make its product no quicker
MAX_DENSE_ENTRIES = 10**8  # of the factor of a sparse matrix


class Problem:
    """The table [A target], of `width` columns. Only the first n can be chosen.

    The error is summed over the columns in the slice `targets`: all of A, if it has no target.
    """

    def __init__(
        self,
        A: Any,
        target: Any = None,
        keep: Any = None,
        center: bool = False,
        names: tuple[str, str] = ("A", "target"),
    ) -> None:
        if not isinstance(center, bool | np.bool_):
            raise ValueError(f"center must be True or False, not {center!r}.")
        self.A = self.target = Matrix(A, names[0], center)
        self.m, self.n = self.A.m, self.A.n
        self.parts, self.has_target = [self.A], target is not None
        if self.has_target:
            self.target = Matrix(target, names[1], center)
            if self.target.m != self.m:
                raise ValueError(
                    f"{names[0]} has {self.m} rows, but {names[1]} has {self.target.m}."
                )
            require_same_rows(A, target, *names)
            self.parts.append(self.target)
        shape = target.shape if hasattr(target, "shape") else np.asarray(target).shape
        self.target_is_vector = len(shape) == 1
        self.width = sum(part.n for part in self.parts)
        self.targets = slice(self.width - self.target.n, None)
        self.keep = [] if keep is None else list(dict.fromkeys(self.A.indices(keep, "keep")))
        self._tolerance = np.concatenate([part.tolerance for part in self.parts])
        self._mean = np.concatenate([part.mean for part in self.parts])

    def size(self, k: Any, name: str = "k") -> int:
        """The number of columns to choose, checked."""
        k = as_count(k, name, 1, self.n)
        if k < len(self.keep):
            raise ValueError(f"keep holds {len(self.keep)} columns, but {name} = {k} counts them.")
        return k

    def rounding(self, energies: Array) -> Array:
        """The squared rounding error in columns of these squared lengths. Centring keeps it."""
        return self._tolerance**2 * (energies + self.m * self._mean**2)

    def noise(self, energies: Array) -> Array:
        """The squared residual that counts as zero: the data's rounding error, or our own."""
        ours = RANK_TOLERANCE**2 * np.maximum(energies, SHORTEST**2)
        return np.maximum(ours, self.rounding(energies))

    def unscale(self, error: float) -> float:
        """A sum of squares of the target, back in the caller's units."""
        return float(error) * self.target.unit * self.target.unit

    def blocks(self, min_rows: int = 1) -> Iterator[Array]:
        """The rows as dense float64 blocks, which may be views of the caller's array."""
        for rows in slices(self.m, self.width, min_rows):
            parts = [part.rows(rows) for part in self.parts]
            yield np.hstack(parts) if self.has_target else parts[0]

    def as_sparse(self) -> tuple[Any, Array]:
        """For a sparse A, the table as a sparse matrix and a row to subtract from all its rows."""
        if not self.has_target:
            return self.A.data, self.A.shift
        Y = sparse.csr_array(self.target.rows(slice(None)))
        return sparse.hstack([self.A.data, Y]), np.append(self.A.shift, np.zeros(self.target.n))

    def gram(self) -> Array:
        """The dot products of all pairs of columns."""
        if self.A.is_sparse:
            S, shift = self.as_sparse()
            return (S.T @ S).toarray() - np.outer(self.m * shift, shift)
        n, G = self.n, np.zeros((self.width, self.width))
        for rows in slices(self.m, self.width, min(4 * self.width, MAX_GRAM_ROWS)):
            block = self.A.rows(rows)
            G[:n, :n] += block.T @ block
            if self.has_target:  # apart, since joining the blocks would copy all of A
                Y = self.target.rows(rows)
                G[n:] += np.hstack([Y.T @ block, Y.T @ Y])
            del block  # it may be a large copy, and the next is about to be made
        G[:n, n:] = G[n:, :n].T
        return G

    def factor(self) -> Array:
        """Few rows whose columns have the table's lengths and angles: its R factor, if tall."""
        if self.A.is_sparse and min(self.m, self.n) * self.n > MAX_DENSE_ENTRIES:
            raise ValueError(
                f"This needs the singular values of the sparse {self.m}×{self.n} matrix "
                f"{self.A.name}, from a dense copy; the limit is {MAX_DENSE_ENTRIES:,} entries."
            )
        # With a target, a few passes over a nearly square matrix cost less than its QR.
        most_rows = self.width * (8 if self.has_target and self.n > 500 else 1)
        W: Any = np.zeros((0, self.width))
        for block in self.blocks(4 * self.width):
            W = np.vstack([W, block]) if len(W) else block
            if len(W) > most_rows:
                W = np.linalg.qr(W, mode="r")
        energies = squares(W)
        constant = energies <= self.rounding(energies)
        return W * ~constant if constant.any() else W
