"""What to change in a run of descent that went wrong. A quick run is repeated to test each cure."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from course_lib.regression.columns import centre, intercept_column, lengths
from course_lib.regression.optimizers import ADAPTIVE, default_step

if TYPE_CHECKING:
    from course_lib.regression.result import DescentResult


class Suggestion(NamedTuple):
    """A suggested change: its description, and the `gradient_descent` arguments to replace."""

    text: str
    arguments: dict[str, Any]


# For each trouble, the settings to try, safest first.
_REMEDIES = {
    "grows": ["lower alpha_0", "standardise"],
    "recovering": ["take more steps", "lower alpha_0"],
    "bounces": ["lower alpha_0", "add decay", "raise k"],
    "jagged": ["use larger batches", "add decay", "raise k", "lower alpha_0"],
    "plateaus": ["lower k", "use the default stopping rule"],
    "crawls": ["standardise", "raise alpha_0", "use momentum", "take more steps"],
}


def suggest_parameter_changes(run: DescentResult, trouble: str) -> list[Suggestion]:
    """Return the changes that bring `run` closer to the minimum."""
    possible = dict(_possible_cures(run))
    usual = [possible.pop(name) for name in _REMEDIES[trouble] if name in possible]
    if run.steps > 20_000 or run.steps * run.bowl.X.size > 2e8 or run.bowl.data[0].size > 2e6:
        return usual if trouble in ("crawls", "plateaus") else usual[:1]
    helpful = [change for change in usual if _helps(run, change.arguments)]
    return helpful or [change for change in possible.values() if _helps(run, change.arguments)]


def _possible_cures(run: DescentResult) -> Iterator[tuple[str, Suggestion]]:
    settings, X = run.settings, run.bowl.data[0]
    alpha, k, size = settings.alpha_0, settings.k, settings.batch_size

    def setting(words: str, name: str, value: Any) -> tuple[str, Suggestion]:
        value = float(f"{value:.2g}") if isinstance(value, float) else value
        return words, Suggestion(f"{words} ({name}={value!r})", {name: value})

    has_ones = bool(intercept_column(X))
    scaled = np.where((X == 1).all(axis=0), 1, centre(X)[0]) if has_ones else X
    spread, full = lengths(scaled), lengths(X)
    if full.max() > 3 * spread[spread > 0].min(initial=np.inf):
        words = "standardise the features" if has_ones else "scale the features to the same size"
        words += " (with alpha_0=None)" if run.repeat.keywords["alpha_0"] else ""
        scaled = scaled * len(X) ** 0.5 / np.where(spread > 0, spread, 1)
        yield "standardise", Suggestion(words, {"X": scaled, "alpha_0": None, "theta_0": None})
    if run.converged:
        words = "use the default stopping rule"
        defaults = {"stop": "distance", "tol": None}
        yield words, Suggestion(f"{words} (remove stop and tol)", defaults)
    elif run.status == "max_iters":
        yield setting("take more steps", "max_iters", 4 * max(run.steps, 25))
    if size:
        yield setting("use larger batches", "batch_size", min(4 * size, len(X)))
    if settings.halving:  # setting alpha_0 or k would turn the halving off
        return
    stable = float(default_step(run.bowl, settings))
    grows = run.symptom == "grows"
    yield setting("lower alpha_0", "alpha_0", min(alpha / 4, stable) if grows else alpha / 4)
    if settings.optimizer in ADAPTIVE or alpha < stable / 2:
        yield setting("raise alpha_0", "alpha_0", max(2 * alpha, stable))
    yield setting("raise k", "k", 4 * k) if k else setting("add decay", "k", 20 / max(run.steps, 1))
    if k * run.steps > 1:
        yield setting("lower k", "k", k / 10)
    if settings.optimizer == "plain" and not size:
        yield setting("use momentum", "optimizer", "momentum")


def _helps(run: DescentResult, change: dict[str, Any]) -> bool:
    trial = run.repeat(**change)
    if trial.status == "diverged" or trial.costs[-1] > trial.costs[0]:
        return False
    arrived = trial.converged and trial.stop == "distance"
    better = _excess(trial) < 0.95 * _excess(run)
    return bool(better[0] and (arrived or better[1]))


def _excess(run: DescentResult) -> Any:
    """The cost above the minimum: at the end and, since that may be luck, over the last tenth."""
    late = run.costs[-1 - run.steps // 10 :]
    return np.abs(np.array([late[-1], late.mean()]) - run.bowl.least_cost)
