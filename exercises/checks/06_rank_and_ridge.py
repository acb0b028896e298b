"""Exercises on rank and ridge."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from course_lib.checks import Exercise, Formula, Mistake
from course_lib.checks.problems import varied_problems
from course_lib.textbook import Array, shrinkage

type Fit = Callable[[Array, Array], Array]


def _with_singular_values(rng: Generator, m: int, n: int, values: list[float]) -> Array:
    U, V = (np.linalg.qr(rng.normal(size=(size, len(values)))).Q for size in (m, n))
    return (U * values) @ V.T


def _rank_problems(rng: Generator) -> Iterator[tuple[Array, float]]:
    yield np.array([[1.0, 0.0, 2.0], [0.0, 1.0, 3.0], [1.0, 1.0, 5.0], [1.0, 2.0, 8.0]]), 1e-13
    yield rng.normal(size=(7, 3)) * [1, 1e15, 1], 1e-13
    yield _with_singular_values(rng, 4, 7, [3, 2, 1]), 1e-13
    yield _with_singular_values(rng, 12, 5, [3, 2, 1, 1e-9]), 1e-13
    yield _with_singular_values(rng, 9, 4, [3, 2, 1e-8]), 1e-4
    # Many near copies make the largest singular value 20, so a relative tolerance is not absolute.
    yield np.array([np.ones(400), np.resize([0.01, -0.01], 400)]), 0.05
    yield rng.normal(size=(3, 5)) * [1e-15, 1, 1e-15, 1e-15, 1e-15], 1e-13
    yield np.array([[1.0, 2.0], [0.0, 0.0]]), 0.0  # a singular value equal to the cut-off
    X = rng.normal(size=(6, 4)) ** 3
    s = np.linalg.svdvals(_unit(X))
    for factor in (0.999, 1.001):  # a cut-off just below a singular value, and just above
        yield X, float(factor * s[2] / s[0])


def _count(X: Array, tol: float, relative: bool = True) -> int:
    s = np.linalg.svdvals(X)
    return int(np.sum(s > tol * (s[0] if relative else 1)))


def _unit(X: Array, axis: int = 0) -> Array:
    return X / np.linalg.norm(X, axis=axis, keepdims=True)


scaled_rank = Exercise(
    "scaled_rank(X, tol=1e-13)",
    inputs=_rank_problems,
    reference=shrinkage.scaled_rank,
    forbidden=("matrix_rank", "lstsq", "pinv", "orth", "null_space"),
    hints=[
        "`np.linalg.norm(X, axis=0)` gives the length of each column.",
        "`np.linalg.svd(A, compute_uv=False)` gives the singular values, largest first.",
        "A comparison gives an array of True and False, and `np.sum` counts the True ones.",
    ],
    mistakes=[
        Mistake(
            "columns not scaled",
            "One column in huge units makes all the others look like rounding error. Give each "
            "column length 1 before you take the singular values.",
            _count,
        ),
        Mistake(
            "rows scaled",
            "This gives each row length 1. Units belong to columns: check the `axis`.",
            lambda X, tol: _count(_unit(X, axis=1), tol),
        ),
        Mistake(
            "an absolute tolerance",
            "This compares the singular values with `tol` itself. The cut-off is a share of the "
            "largest one.",
            lambda X, tol: _count(_unit(X), tol, relative=False),
        ),
        Mistake(
            "compared with zero",
            "This counts every singular value. Rounding turns a zero into something like 1e-16, "
            "so use the cut-off that `tol` sets.",
            lambda X, tol: min(X.shape),
        ),
        Mistake(
            "a fixed tolerance",
            "It is right for the default tolerance only. Use the argument `tol`.",
            lambda X, tol: _count(_unit(X), 1e-13),
        ),
    ],
)


def _inverse_problems(rng: Generator) -> Iterator[tuple[Array, float]]:
    yield np.array([[2.0, 0.0], [0.0, 0.0], [0.0, 0.0]]), 1e-13
    yield _with_singular_values(rng, 6, 3, [4, 2, 0.5]), 1e-13
    yield np.column_stack([_with_singular_values(rng, 3, 4, [3, 2, 0.7]), np.zeros(3)]), 1e-13
    yield np.column_stack([rng.normal(size=(5, 2)), np.zeros(5)]), 1e-13
    yield _with_singular_values(rng, 8, 4, [500, 100, 30, 0.1]), 1e-2
    yield _with_singular_values(rng, 5, 3, [2, 1, 1e-3]), 1e-2
    yield _with_singular_values(rng, 6, 4, [1e5, 5e4, 1.01e4, 0.99e4]), 0.1
    yield np.array([[0.5, 0.0], [0.0, 0.0], [0.0, -0.1]]), 0.199
    yield np.array([[4.0, 0.0], [0.0, 1.0], [0.0, 0.0]]), 0.25  # one equal to the cut-off


def _invert(X: Array, inverted: Callable[[Array], Array]) -> Array:
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return (Vt.T * inverted(s)) @ U.T


def _untransposed(X: Array, tol: float) -> Array:
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt @ np.diag(np.where(s > tol * s[0], 1 / s, 0)) @ U.T


pseudoinverse = Exercise(
    "pseudoinverse(X, tol=1e-13)",
    inputs=_inverse_problems,
    reference=shrinkage.pseudoinverse,
    forbidden=("pinv", "lstsq"),
    hints=[
        "`U, s, Vt = np.linalg.svd(X, full_matrices=False)`. The third is V transposed already.",
        "Make a mask of the singular values to keep. It picks entries of `s`, columns of `U` and "
        "rows of `Vt`.",
        "With r values kept, the shapes in V Σ⁻¹ Uᵀ are (n, r), (r, r) and (r, m).",
    ],
    mistakes=[
        Mistake(
            "inverting a singular matrix",
            "This inverts XᵀX, which has no inverse when the columns are dependent. Go through the "
            "SVD, where the missing directions can be left out.",
            lambda X, tol: np.linalg.inv(X.T @ X) @ X.T,
        ),
        Mistake(
            "nothing dropped",
            "This divides by every singular value, even one that is zero or rounding error. Leave "
            "out those at or below the cut-off.",
            lambda X, tol: _invert(X, lambda s: 1 / s),
        ),
        Mistake(
            "an absolute tolerance",
            "This compares the singular values with `tol` itself. The cut-off is a share of the "
            "largest one.",
            lambda X, tol: _invert(X, lambda s: np.where(s > tol, 1 / s, 0)),
        ),
        Mistake(
            "a fixed tolerance",
            "It is right for the default tolerance only. Use the argument `tol`.",
            lambda X, tol: shrinkage.pseudoinverse(X),
        ),
        Mistake(
            "Vt for V",
            "The third thing that `svd` returns is V transposed, with a direction in each row. "
            "The product needs them as columns.",
            _untransposed,
        ),
        Mistake(
            "singular values not inverted",
            "This multiplies by the singular values, which stretches again. Undo each stretch.",
            lambda X, tol: _invert(X, lambda s: s * (s > tol * s[0])),
        ),
        Mistake(
            "transposed",
            "The right numbers, transposed. The pseudoinverse turns m targets into n coefficients.",
            lambda X, tol: shrinkage.pseudoinverse(X, tol).T,
        ),
    ],
)


def _ridge_problems(rng: Generator) -> Iterator[tuple[Array, Array, float]]:
    yield np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 3.0]]), np.array([2.0, 3.0, 7.0]), 3.0
    for (X, y, _), lam in zip(varied_problems(rng), [2.0, 0.5, 7.0, 0.0, 40.0, 2e4, 0.004]):
        yield X, y, lam
    yield np.column_stack([np.ones(4), rng.normal(1, 1, (4, 4))]), rng.normal(3, 2, 4), 1.5


def _penalised(X: Array, y: Array, penalty: Array | float) -> Array:
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


def _penalty_without(X: Array, position: int) -> Array:
    return np.diag(np.arange(X.shape[1]) != position % X.shape[1]).astype(float)


ridge = Exercise(
    "ridge(X, y, lam)",
    inputs=_ridge_problems,
    reference=shrinkage.ridge,
    forbidden=("Ridge", "RidgeCV", "ElasticNet", "ridge_regression", "ridge_path"),
    hints=[
        "Start from the normal equation. Only the matrix on its left changes.",
        "`np.eye(n)` is the n × n identity. D differs from it in one entry.",
        "Finish with `np.linalg.solve`, not with an inverse.",
    ],
    mistakes=[
        Mistake(
            "the intercept penalised",
            "This pulls the intercept towards zero along with the slopes. Give it no penalty.",
            lambda X, y, lam: _penalised(X, y, lam * np.eye(X.shape[1])),
        ),
        Mistake(
            "lambda times m",
            "The penalty is m times too strong. Here λ is added to XᵀX, not to XᵀX/m.",
            lambda X, y, lam: shrinkage.ridge(X, y, lam * len(y)),
        ),
        Mistake(
            "lambda over m",
            "The penalty is m times too weak. The 1/m in the cost divides both terms, and cancels.",
            lambda X, y, lam: shrinkage.ridge(X, y, lam / len(y)),
        ),
        Mistake(
            "lambda added to every entry",
            "A number added to a matrix goes into every entry. λ belongs on the diagonal only.",
            _penalised,
        ),
        Mistake(
            "D sized by the rows",
            "D has the wrong size. It is added to XᵀX, which has a row and a column for each "
            "column of `X`, and `len(X)` counts the rows.",
            lambda X, y, lam: _penalised(X, y, lam * np.eye(len(X))),
        ),
        Mistake(
            "the wrong coefficient freed",
            "The last coefficient escapes the penalty. The intercept is the first.",
            lambda X, y, lam: _penalised(X, y, lam * _penalty_without(X, -1)),
        ),
        Mistake(
            "lambda squared",
            "The penalty acts as λ². If you add rows to X, remember that XᵀX squares them.",
            lambda X, y, lam: shrinkage.ridge(X, y, lam**2),
        ),
        Mistake(
            "the penalty subtracted",
            "This subtracts the penalty, which rewards large slopes. Check the sign.",
            lambda X, y, lam: shrinkage.ridge(X, y, -lam),
        ),
    ],
)


def _component_problems(rng: Generator) -> Iterator[tuple[Array, Array, int]]:
    X = np.array([[1.0, 3.0, 1.0], [1.0, -1.0, 1.0], [1.0, 1.0, 2.0], [1.0, 1.0, 0.0]])
    yield X, np.array([7.0, 1.0, 5.0, 3.0]), 1
    for m, p, n_components in [(9, 3, 2), (14, 5, 1), (6, 8, 3), (20, 4, 4), (4, 5, 3)]:
        features = rng.normal(size=(m, p)) * np.geomspace(4, 0.5, p) + rng.uniform(1, 3, p)
        y = features @ rng.normal(size=p) + rng.normal(5, 1, m)
        yield np.column_stack([np.ones(m), features]), y, n_components
    for X, y, _ in list(varied_problems(rng))[-2:]:
        yield X, y, X.shape[1] - 2


def _on_components(X: Array, y: Array, chosen: slice, centre: bool = True) -> Array:
    """Regress y on an intercept and the chosen components, and return theta for the features."""
    features = X[:, 1:] - centre * X[:, 1:].mean(axis=0)
    V = np.linalg.svd(features, full_matrices=False).Vh[: min(len(X) - 1, X.shape[1])][chosen].T
    weights = np.linalg.lstsq(np.column_stack([X[:, 0], X[:, 1:] @ V]), y)[0]
    return np.append(weights[0], V @ weights[1:])


def _standardised_first(X: Array, y: Array, n_components: int) -> Array:
    units = np.append(1, X[:, 1:].std(axis=0))
    return shrinkage.pca_regression(X / units, y, n_components) / units


pca_regression = Exercise(
    "pca_regression(X, y, n_components)",
    inputs=_component_problems,
    reference=shrinkage.pca_regression,
    forbidden=("PCA", "TruncatedSVD"),
    hints=[
        "Set the ones aside, centre the features, and take their SVD. The first rows of `Vt` are "
        "the directions to keep.",
        "The weight of direction i is uᵢᵀy/σᵢ. The slopes are the sum of weight times direction.",
        "The fit passes through the mean row and the mean of y. That gives the intercept.",
    ],
    mistakes=[
        Mistake(
            "features not centred",
            "These directions come from the uncentred features, so the first mostly points at "
            "their mean. Subtract each column's mean before the SVD.",
            lambda X, y, n: _on_components(X, y, slice(n), centre=False),
        ),
        Mistake(
            "the weakest directions kept",
            "This keeps the weakest directions. `svd` lists the strongest first, `eigh` last.",
            lambda X, y, n: _on_components(X, y, slice(-n, None)),
        ),
        Mistake(
            "the intercept left centred",
            "The slopes are right, but this intercept is for centred features. The caller will "
            "multiply your theta by the original `X`.",
            lambda X, y, n: np.append(y.mean(), shrinkage.pca_regression(X, y, n)[1:]),
        ),
        Mistake(
            "no intercept",
            "These are the right slopes. Put the intercept in front of them.",
            lambda X, y, n: shrinkage.pca_regression(X, y, n)[1:],
        ),
        Mistake(
            "features standardised",
            "This divides the features by their deviations, which changes the directions. The "
            "statement asks only for centring.",
            _standardised_first,
        ),
    ],
)


def _validation_problems(rng: Generator) -> Iterator[tuple[Any, ...]]:
    mean_only = Formula("lambda X, y: np.array([y.mean()])")
    yield mean_only, np.ones((4, 1)), np.array([1.0, 2.0, 5.0, 10.0]), 2
    fits = ["lambda X, y: np.linalg.lstsq(X, y)[0]", "lambda X, y: np.linalg.lstsq(X, y)[0] / 2"]
    for number, (m, p, folds) in enumerate([(11, 2, 3), (22, 3, 5), (9, 1, 9), (30, 4, 4)]):
        X = np.column_stack([np.ones(m), rng.normal(size=(m, p))])
        yield Formula(fits[number % 2]), X, X @ rng.normal(size=p + 1) + rng.normal(size=m), folds
    for X, y, _ in list(varied_problems(rng))[-2:]:
        yield Formula(fits[0]), X, y, 3


def _fold_errors(
    fit: Fit, X: Array, y: Array, folds: int, in_runs: bool = False, swapped: bool = False
) -> list[Array]:
    rows = np.arange(len(y))
    parts = np.array_split(rows, folds) if in_runs else [rows[i::folds] for i in range(folds)]
    pairs = [(np.delete(rows, part), part)[:: -1 if swapped else 1] for part in parts]
    return [X[hidden] @ fit(X[seen], y[seen]) - y[hidden] for seen, hidden in pairs]


def _rmse(*errors: Array) -> float:
    return np.sqrt(np.mean(np.concatenate(errors) ** 2))


cross_validated_rmse = Exercise(
    "cross_validated_rmse(fit, X, y, folds)",
    inputs=_validation_problems,
    reference=shrinkage.cross_validated_rmse,
    forbidden=("cross_val_predict", "cross_val_score"),
    hints=[
        "`np.arange(len(y)) % folds == fold` is a mask for the rows of one fold, and `~` flips it.",
        "Fill one array of m errors, a fold at a time. Take the mean and the root at the end.",
    ],
    mistakes=[
        Mistake(
            "scored on the rows fitted",
            "Each row is predicted by a fit that has seen it. Leave the fold out when you fit.",
            lambda fit, X, y, folds: _rmse(X @ fit(X, y) - y),
        ),
        Mistake(
            "the mean of the folds' scores",
            "This averages one RMSE for each fold. Pool all the errors, then take a single RMSE.",
            lambda *problem: np.mean([_rmse(errors) for errors in _fold_errors(*problem)]),
        ),
        Mistake(
            "folds of unequal size count alike",
            "This averages the folds' mean squares, so rows in a short fold count for more. Pool "
            "all the errors first.",
            lambda *problem: np.sqrt(np.mean([np.mean(e**2) for e in _fold_errors(*problem)])),
        ),
        Mistake(
            "no root",
            "This is the mean squared error. One more step brings it back to the units of y.",
            lambda *problem: shrinkage.cross_validated_rmse(*problem) ** 2,
        ),
        Mistake(
            "only the last fold",
            "Only the last fold counts. Inside a loop, `errors = ...` forgets the earlier ones.",
            lambda *problem: _rmse(_fold_errors(*problem)[-1]),
        ),
        Mistake(
            "folds in runs",
            "These folds are runs of neighbouring rows. Put row i in fold i % folds.",
            lambda fit, X, y, folds: _rmse(*_fold_errors(fit, X, y, folds, in_runs=True)),
        ),
        Mistake(
            "fitted to the fold",
            "This fits to one fold and predicts the rest. It should be the other way round.",
            lambda fit, X, y, folds: _rmse(*_fold_errors(fit, X, y, folds, swapped=True)),
        ),
        Mistake(
            "each fold predicts itself",
            "Each fold is predicted from a fit to that same fold. Fit to all the other rows.",
            lambda fit, X, y, k: _rmse(
                *[X[i::k] @ fit(X[i::k], y[i::k]) - y[i::k] for i in range(k)]
            ),
        ),
    ],
)


def _collinear_problems(rng: Generator) -> Iterator[tuple[Array]]:
    yield (np.array([[1.0, 1.0, 0.0], [1.0, 2.0, 1.0], [1.0, 3.0, 1.0]]),)
    for m, p, scale in [(8, 2, 1), (15, 4, 100), (40, 3, 0.01), (6, 1, 5), (25, 6, 1)]:
        shared = rng.normal(size=(m, 1))
        features = shared + rng.normal(size=(m, p)) * np.geomspace(0.1, 1, p) + rng.uniform(1, 3, p)
        yield (np.column_stack([np.ones(m), scale * features]),)


def _factors(
    X: Array,
    top: Callable[[Array], float] = lambda x: len(x) * x.var(),
    residuals: Callable[[Array, Array], Array] = np.subtract,
) -> Array:
    """The exercise's function, with its two gaps as arguments."""
    factors = []
    for j in range(1, X.shape[1]):
        others = np.delete(X, j, axis=1)
        predictions = others @ np.linalg.lstsq(others, X[:, j])[0]
        factors.append(top(X[:, j]) / np.sum(residuals(X[:, j], predictions) ** 2))
    return np.array(factors)


inflation_factors = Exercise(
    "inflation_factors(X)",
    inputs=_collinear_problems,
    practice=True,
    hints=[
        "In this fit, `others` has the role of X, and `feature` has the role of y.",
        "The predictions are `others @ theta`. The distances are `feature - feature.mean()`.",
        "For `top`, square the distances first, and then add them with `np.sum`.",
    ],
    mistakes=[
        Mistake(
            "the mean not subtracted",
            "In step 3 this squares the feature itself. Subtract its mean first.",
            lambda X: _factors(X, top=lambda x: np.sum(x**2)),
        ),
        Mistake(
            "a mean for a sum",
            "In step 3 this takes the mean of the squares, but step 4 divides by a sum. Use a sum "
            "in both.",
            lambda X: _factors(X, top=np.var),
        ),
        Mistake(
            "distances not squared",
            "In step 3 this adds the distances themselves. Square each one first.",
            lambda X: _factors(X, top=lambda x: np.abs(x - x.mean()).sum()),
        ),
        Mistake(
            "predictions for residuals",
            "In step 2 these are the predictions. Subtract them from the feature.",
            lambda X: _factors(X, residuals=lambda feature, predictions: predictions),
        ),
    ],
)
