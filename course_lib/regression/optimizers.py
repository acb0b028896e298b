"""One loop for batch, mini-batch and stochastic descent, with or without a memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from course_lib.regression.factorizations import SMALL
from course_lib.regression.objective import Bowl
from course_lib.textbook import Array, decay
from course_lib.textbook.optimisers import adam_step, momentum_step, rmsprop_step

ADAPTIVE = ("rmsprop", "adam")


@dataclass
class Settings:
    """The arguments of `gradient_descent`, checked and with the defaults filled in."""

    alpha_0: float
    k: float
    max_iters: int
    tol: float
    stop: str
    batch_size: int | None  # None if every step takes all the rows
    seed: int | None
    optimizer: str
    beta: float
    beta_2: float
    halving: bool  # the step halves whenever noise outweighs progress
    lengthen_memory: bool  # the memory of squared gradients grows to a tenth of the steps
    noisy_rule: bool  # the looser stopping rule applies, for batches with a halving step

    @property
    def limit_factor(self) -> float:
        """Momentum multiplies the stable limit by 1 + β."""
        return 1 + self.beta if self.optimizer == "momentum" else 1


def default_step(bowl: Bowl, settings: Settings) -> float:
    """1/λmax on the full batch, and less where a small batch can be steeper than the whole."""
    X, curvature, size = bowl.data[0], bowl.max_curvature, settings.batch_size
    if curvature == 0:
        return 1.0
    if settings.optimizer in ADAPTIVE:  # here α is a distance: 1% of a rough distance to go
        return 0.01 * float(2 * bowl.costs(bowl.start[None])[0] / curvature) ** 0.5 or 1.0
    if size is None:
        return 1 / curvature
    smallest_batch = size if settings.halving else len(X) % size or size
    curvature += np.vecdot(X, X).max() / smallest_batch
    return (1 - settings.beta if settings.optimizer == "momentum" else 1) / curvature


class Stepper:
    """Takes a stretch of steps at a time, so that they can be judged together."""

    def __init__(self, bowl: Bowl, settings: Settings) -> None:
        self.bowl, self.settings = bowl, settings
        self.theta, self.t, self.scale = bowl.start, 0, 1.0
        self.mean = self.square = np.zeros(len(self.theta))
        self.squared_errors: list[float] = []
        X, y = bowl.data
        self.gradient_at = (
            _batch_gradient(X, y, settings) if settings.batch_size else self._full_gradient()
        )
        self.gradient = self.gradient_at(self.theta)
        plain = settings.optimizer == "plain" and not settings.batch_size
        self.wide = plain and len(X) <= min(X.shape[1] / 2, 600) and settings.max_iters >= 50
        self.epoch = -(-len(y) // (settings.batch_size or len(y)))
        self._open_window(np.inf)

    def take(self, count: int) -> tuple[Array, Array]:
        """The next points, at most `count` of them, and their costs."""
        settings, bowl = self.settings, self.bowl
        if settings.halving:
            count = min(count, self.window_end - self.t)
        self.squared_errors.clear()
        path = self._wide_points(count) if self.wide else self._points(count)
        logged = np.array(self.squared_errors) / (2 * len(bowl.y))
        costs = logged if len(logged) else bowl.costs(path)
        if settings.halving:
            self._halve_if_noisy(path, costs)
        return path, costs

    def summarise(self, budget: float) -> None:
        """Go on from a summary of the rows, once that costs no more than `budget` steps."""
        if self.bowl.summarise(budget) and not self.settings.batch_size:
            self.gradient_at = self._full_gradient()

    def _full_gradient(self) -> Callable[[Array], Array]:
        """The gradient on all the rows. As Hθ − b it takes one small product, not two large."""
        X, y, (m, p) = self.bowl.X, self.bowl.y, self.bowl.X.shape
        if self.bowl.summarised or p <= min(m, 128):
            H, b = X.T @ X / m, y @ X / m
            return lambda theta: H.dot(theta) - b
        rows = np.array(float(m))  # dividing by a Python number would convert it at every step

        def gradient(theta: Array) -> Array:
            errors = X.dot(theta) - y
            if X.size > 4 * SMALL:  # saves reading X again for the cost
                self.squared_errors.append(errors.dot(errors))
            return errors.dot(X) / rows

        return gradient

    def _points(self, count: int) -> Array:
        settings, gradient_at, optimizer = self.settings, self.gradient_at, self.settings.optimizer
        theta, grad, mean, square = self.theta, self.gradient, self.mean, self.square
        first, k, beta = settings.alpha_0 * self.scale, settings.k, settings.beta
        # RMSProp and Adam on batches settle beside the minimiser, unless their memory grows.
        memory = beta if optimizer == "rmsprop" else settings.beta_2
        memory = max(memory, 1 - 10 / (1 + self.t)) if settings.lengthen_memory else memory
        path = np.empty((count, len(theta)))
        alpha: float = np.array(first)  # type: ignore[assignment]  # quicker to multiply by
        for t, point in enumerate(path, self.t):
            if k:
                alpha = decay.learning_rate(first, k, t)
            if optimizer == "plain":
                theta = np.subtract(theta, alpha * grad, point)
            else:
                if optimizer == "momentum":
                    theta, mean = momentum_step(theta, mean, grad, alpha, beta)
                elif optimizer == "rmsprop":
                    theta, square = rmsprop_step(theta, square, grad, alpha, memory)
                else:
                    theta, mean, square = adam_step(
                        theta, mean, square, grad, t + 1, alpha, beta, memory
                    )
                point[:] = theta
            grad = gradient_at(theta)
        self.theta, self.gradient, self.mean, self.square = theta, grad, mean, square
        self.t += count
        return path

    def _wide_points(self, count: int) -> Array:
        """Plain steps, by following the m errors in place of the p coefficients: e ← e − αKe."""
        X, K, settings = self.bowl.X, self.bowl.small_gram, self.settings
        alphas = decay.learning_rate(settings.alpha_0, settings.k, self.t + np.arange(count))  # type: ignore[arg-type]
        errors = np.empty((count + 1, len(X)))
        errors[0] = now = X.dot(self.theta) - self.bowl.y
        for alpha, following in zip(np.ravel(alphas), errors[1:]):
            now = np.subtract(now, alpha * K.dot(now), following)
        path = np.cumsum(errors[:-1].T * alphas / -len(X), axis=1).T @ X
        path += self.theta
        self.squared_errors += np.vecdot(errors[1:], errors[1:]).tolist()
        self.theta, self.gradient, self.t = path[-1], now.dot(X) / len(X), self.t + count
        return path

    def _may_shrink(self) -> bool:
        """Noise hides progress along the flattest direction, so wait until that has settled."""
        settings, alpha = self.settings, self.settings.alpha_0
        if not settings.batch_size or self.scale < 1 or 3 * self.t > settings.max_iters:
            return True
        if settings.optimizer in ADAPTIVE:
            alpha /= np.sqrt(self.square.max())
        elif settings.optimizer == "momentum":
            alpha /= 1 - settings.beta
        return not self.bowl.quick_to_solve or alpha * self.t * self.bowl.min_curvature > 5

    def _open_window(self, cost_before: float) -> None:
        length = max(32, self.t // 6)
        self.window_start, self.window_end = self.t, self.t + length
        if 2 * length >= self.epoch:  # within a whole epoch, most of the noise cancels
            self.window_end += -self.window_end % self.epoch
        self.theta_sum, self.cost_sum, self.cost_before = 0 * self.theta, 0.0, cost_before

    def _halve_if_noisy(self, path: Array, costs: Array) -> None:
        """The cost at a window's mean point shows progress. The mean cost exceeds it by noise."""
        self.theta_sum += path.sum(axis=0)
        self.cost_sum += costs.sum()
        if self.t == self.window_end:
            length = self.t - self.window_start
            cost = self.bowl.costs(self.theta_sum[None] / length)[0]
            noise, progress = self.cost_sum / length - cost, self.cost_before - cost
            if noise > 1.5 * abs(progress) and self._may_shrink():
                self.scale /= 2
            elif progress > 2 * noise:  # the last halving came too soon
                self.scale = min(2 * self.scale, 1)
            self._open_window(cost)


def _batch_gradient(X: Array, y: Array, settings: Settings) -> Callable[[Array], Array]:
    """Each call gives the gradient on the next batch."""
    size, rng = settings.batch_size or len(y), np.random.default_rng(settings.seed)

    def batches() -> Iterator[tuple[Array, Array]]:
        while True:
            order = rng.permutation(len(y))
            for first in range(0, len(y), size):
                rows = order[first : first + size]
                yield X.take(rows, axis=0), y[rows]

    def gradient(theta: Array) -> Array:
        X_batch, y_batch = next(stream)
        # With halving, a short last batch takes a short step, so that all rows count alike.
        rows = size if settings.halving else len(y_batch)
        return (X_batch.dot(theta) - y_batch).dot(X_batch) / rows

    stream = batches()
    return gradient
