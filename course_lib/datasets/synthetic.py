"""Synthetic problems whose right answers are known."""

import numpy as np

from course_lib.datasets.dataset import Dataset

# The intercept, the price per unit of area, and the price per year of age.
TRUE_THETA = np.array([5.0, 2.0, -1.5])
TRUE_THETA.flags.writeable = False


def toy_houses(m: int = 100, noise: float = 5.0, seed: int = 42) -> Dataset:
    """m houses priced at 5 + 2·area − 1.5·age, plus normal noise of deviation `noise`.

    For one m and seed, `noise` scales the same draw, so a slider moves the points smoothly.
    """
    if m < 1:
        raise ValueError(f"m is the number of houses and must be at least 1, not {m}.")
    random = np.random.RandomState(seed)
    area = random.uniform(50, 200, m)
    age = random.uniform(1, 30, m)
    features = np.column_stack([area, age])
    price = TRUE_THETA[0] + features @ TRUE_THETA[1:] + noise * random.standard_normal(m)
    return Dataset(features, price, ("area", "age"))


def toy_matrix(noise: float = 0.1, seed: int = 42) -> np.ndarray:
    """A 100×50 matrix of rank 10, plus `noise` times one fixed standard normal draw."""
    random = np.random.RandomState(seed)
    low_rank = random.standard_normal((100, 10)) @ random.standard_normal((10, 50))
    return low_rank + noise * random.standard_normal((100, 50))


def kahan(n: int, c: float = 0.285) -> np.ndarray:
    """Kahan's n×n triangular matrix, on which pivoting chooses very badly.

    Every column has length 1, and the residuals tie again after each pick. Column j is shrunk by
    (1 − 1e-10)^j so that the ties break from left to right, whatever the rounding.
    """
    if n < 1 or not 0 <= c < 1:
        raise ValueError(f"Kahan's matrix needs n ≥ 1 and 0 ≤ c < 1, not n = {n} and c = {c}.")
    powers = np.arange(n)
    triangle = np.eye(n) - c * np.triu(np.ones((n, n)), 1)
    return np.sqrt(1 - c**2) ** powers[:, None] * triangle * (1 - 1e-10) ** powers
