"""The library behind the course Fit and Choose.

Names load on first use, so that the mathematics never pays for pandas, scikit-learn or widgets.
"""

from importlib import import_module
from typing import Any

_NAMES = {
    "regression.loss": ["add_intercept", "cost", "gradient"],
    "regression.scaling": ["standardize", "apply_scaling", "unscale_theta"],
    "regression.descent": ["gradient_descent", "learning_rate", "step_limit"],
    "regression.solvers": ["normal_equation", "least_squares", "fit_by_blocks"],
    "regression.shrinkage": ["ridge", "ridge_path", "pca_regression"],
    "regression.diagnostics": ["diagnose"],
    "selection.objective": ["reconstruction_error", "explained_energy", "svd_floor", "brute_force"],
    "selection.select": ["select_columns"],
    "selection.estimator": ["ColumnSwapSelector"],
    "datasets.tables": ["read_table"],
    "checks": ["check", "hint"],
}
_HOMES = {name: f"{__name__}.{module}" for module, names in _NAMES.items() for name in names}
_HOMES["ask"] = "course_runtime.questions"
_PACKAGES = ["checks", "datasets", "demos", "regression", "selection", "textbook"]

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, *_PACKAGES]
