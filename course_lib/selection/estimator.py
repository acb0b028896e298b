"""Column selection as a scikit-learn transformer."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from course_lib.selection.matrix import Matrix, squares
from course_lib.selection.problem import Problem
from course_lib.selection.select import select_columns
from course_lib.textbook import Array
from course_lib.validation import as_array, in_column_order


class ColumnSwapSelector(SelectorMixin, BaseEstimator):
    """Keep the `n_components` columns that best rebuild the others, or with `use_target`, y.

    The options are those of `select_columns`, with `random_state` for its seed, but here the
    columns are centred by default, as in PCA. After `fit`:

    columns_: the kept columns in rising order, as `transform` returns them.
    mean_: the mean of each column, or zeros if `center` is false.
    components_: one row for each, with X ≈ mean_ + (transform(X) − mean_[columns_]) @ components_.
    error_: the squared error on the training rows, in X or in the target.
    selection_: the whole result, with the target's coefficients and the history of swaps.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        use_target: bool = False,
        keep: Any = None,
        center: bool = True,
        start: Any = "auto",
        restarts: int | None = None,
        max_swaps: int | None = None,
        candidates: int | None = None,
        tol: float = 1e-10,
        patience: int | None = None,
        refactor_every: int = 50,
        random_state: Any = 0,
        progress: bool = False,
    ) -> None:
        self.n_components = n_components
        self.use_target = use_target
        self.keep = keep
        self.center = center
        self.start = start
        self.restarts = restarts
        self.max_swaps = max_swaps
        self.candidates = candidates
        self.tol = tol
        self.patience = patience
        self.refactor_every = refactor_every
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose the columns. y is ignored unless `use_target` is set."""
        X, y = self._checked(X, reset=True), self._target(y)
        options = self.get_params()
        del options["use_target"]
        problem = Problem(X, y, options.pop("keep"), options.pop("center"), ("X", "y"))
        k = problem.size(options.pop("n_components"), "n_components")
        seed = options.pop("random_state")
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        self.selection_ = select_columns(problem, k, seed=seed, **options)
        self.columns_ = np.sort(self.selection_.columns)
        self.components_ = self.selection_.components[np.argsort(self.selection_.columns)]
        self.error_ = self.selection_.error
        self.mean_ = problem.A.mean * problem.A.unit
        self._target_mean = problem.target.mean * problem.target.unit
        self._labels, self._target_labels = problem.A.labels, problem.target.labels
        return self

    def transform(self, X: Any) -> Any:
        """The kept columns of X, as they are. A DataFrame's columns are matched by name."""
        check_is_fitted(self)
        return super().transform(in_column_order(_unmasked(X), self._labels, "X"))

    def inverse_transform(self, X: Any) -> Array:
        """Rebuild every column from the kept ones, where other selectors fill in zeros."""
        check_is_fitted(self)
        labels = self._labels and [self._labels[j] for j in self.columns_]
        # With pandas output, `transform` gives columns that had no text labels the names x0, x1...
        if set(getattr(X, "columns", [])) == set(names := self.get_feature_names_out()):
            labels = names
        kept = Matrix(in_column_order(X, labels, "X"), "X")
        if kept.n != len(self.columns_):
            raise ValueError(f"X has {kept.n} columns, but {len(self.columns_)} were kept.")
        deviations = kept.rows(slice(None)) * kept.unit - self.mean_[self.columns_]
        return self.mean_ + deviations @ self.components_

    def score(self, X: Any, y: Any = None) -> float:
        """The share of the variation in X, or in the target, that the kept columns explain.

        It is 1 at best, and 0 if they do no better than guessing the training mean.
        """
        check_is_fitted(self)
        X = self._checked(in_column_order(X, self._labels, "X"), reset=False)
        y = self._target(y)
        if hasattr(y, "columns"):
            y = in_column_order(y, self._target_labels, "y")
        problem = Problem(X, y, names=("X", "y"))
        A, target, columns = problem.A, problem.target, self.selection_.columns
        if target.n != len(self._target_mean):
            raise ValueError(f"y has {target.n} columns, but had {len(self._target_mean)} in fit.")
        coefficients = self.selection_.coefficients.reshape(len(columns), -1) * A.unit / target.unit
        mean = self._target_mean / target.unit
        errors, energies = np.zeros((2, target.n))
        for block in problem.blocks():
            deviations = block[:, problem.targets] - mean
            readings = block[:, columns] - self.mean_[columns] / A.unit
            errors += squares(deviations - readings @ coefficients)
            energies += squares(deviations)
        # A column that differs from its mean only by rounding has no variation to explain.
        rounding = problem.m * (target.tolerance * mean) ** 2
        error, energy = errors[errors > rounding].sum(), energies[energies > rounding].sum()
        return float(1 - error / energy) if energy else float(error == 0)

    def _checked(self, X: Any, reset: bool) -> Any:
        # scikit-learn's conversion would drop a table's labels and the precision of its columns.
        is_table = hasattr(X, "columns") or (hasattr(X, "column_labels") and X.ndim == 2)
        options = {"accept_sparse": "csr", "ensure_all_finite": False, "skip_check_array": is_table}
        return validate_data(self, _unmasked(X), reset=reset, **options)

    def _target(self, y: Any) -> Any:
        if self.use_target and y is None:
            # check_estimator requires the text from "requires" to "None" verbatim.
            raise ValueError("use_target=True requires y to be passed, but the target y is None.")
        return y if self.use_target else None

    def _get_support_mask(self) -> Any:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.columns_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = tags.target_tags.multi_output = bool(self.use_target)
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _unmasked(X: Any) -> Any:
    """Refuse masked entries as missing values. scikit-learn would use what lies under the mask."""
    return as_array(X, "X", 2) if np.ma.isMaskedArray(X) and np.ma.is_masked(X) else X
