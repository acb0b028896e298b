"""The result of a descent, which explains itself."""

import textwrap
import warnings
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from course_lib.regression.objective import Bowl
from course_lib.regression.optimizers import ADAPTIVE, Settings
from course_lib.regression.suggestions import Suggestion, suggest_parameter_changes
from course_lib.textbook import Array

_TROUBLES = {
    "grows": "The loss grows",
    "crawls": "The loss crawls",
    "jagged": "The loss is jagged",
    "plateaus": "The loss plateaus above its minimum",
    "bounces": "Theta bounces from side to side of the valley",
    "recovering": "The loss rose above its start and is now falling",
}
_RULES = {"loss_change": "the change in the loss", "gradient_norm": "the norm of the gradient"}
# A run counts as having arrived once its coefficients are right to about three digits.
NEAR = 1e-3
# The stopping rule for batches: how close the coefficients and the cost must both be.
NOISY_TOL, NOISY_COST = 1e-2, 5e-5


class ConvergenceWarning(UserWarning):
    """Someone took the theta of a run that was meant to converge and did not."""


@dataclass(frozen=True, repr=False, eq=False)
class DescentResult:
    """Row t of `path` is theta after t steps, and `costs[t]` is its cost on all the rows."""

    path: Array
    costs: Array
    status: str
    last_alpha: float
    settings: Settings
    bowl: Bowl
    repeat: partial[DescentResult]  # the same run, but for the arguments given

    @property
    def theta(self) -> Array:
        """The last point. If it is no answer, reading it warns; `path[-1]` never does."""
        if self.status == "diverged" or (self.status == "max_iters" and self.stop != "none"):
            size = self.bowl.column_sizes
            uneven = size.max() > 10 * size[size > 0].min(initial=np.inf)
            hint = " The features differ in size: standardise them." * bool(uneven)
            text = f"{self._ending}.{hint} Print the result's .message to learn what to change."
            warnings.warn(text, ConvergenceWarning, stacklevel=2)
        return self.path[-1].copy()

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    @property
    def converged(self) -> bool:
        return self.status == "converged"

    @property
    def alpha_0(self) -> float:
        return self.settings.alpha_0

    @property
    def k(self) -> float:
        return self.settings.k

    @property
    def stop(self) -> str:
        return self.settings.stop

    @property
    def limit(self) -> float | None:
        """The largest stable fixed step on the full batch; None if the step adapts."""
        adapts = self.settings.optimizer in ADAPTIVE
        return None if adapts else self.bowl.limit * self.settings.limit_factor

    @cached_property
    def symptom(self) -> str | None:
        """One of "grows", "crawls", "jagged", "plateaus" and "singular", or None if all is well."""
        if self.status == "diverged":
            return "grows"
        if (self.converged or self.stop == "none") and self._arrived:
            return "singular" if self.bowl.singular else None
        late = self.costs[self.steps // 2 :]
        rises = np.diff(late) > 1e-10 * late[1:]
        quarter = max(1, len(late) // 4)
        # Small rises on a steady fall are no trouble: it is the fall that is too slow.
        steady_fall = self.settings.batch_size and late[-quarter:].max() < late[:quarter].min()
        jagged = rises.sum() > max(1, len(rises) / 10) and not steady_fall
        falling = late[-2:].min() < late[:2].min() * (1 - 1e-9)
        # A stable step comes back from any height. An adaptive one can hop up there for ever.
        recovering = falling and not jagged and self.settings.optimizer not in ADAPTIVE
        if late.min() > self.costs[0] and not recovering:
            return "grows"
        if jagged:
            return "jagged"
        # Decay is to blame if it has halved a step that was large enough for the current direction.
        move = self.path[-1] - self.path[self.steps // 2]
        curvature = np.mean((self.bowl.X @ move) ** 2)
        stalled = (
            self.k * self.steps > 1 and self.alpha_0 * self.steps * curvature >= 3 * move @ move
        )
        level = not falling and self._bounces
        return "plateaus" if stalled or level or self.converged else "crawls"

    @cached_property
    def message(self) -> str:
        """What happened and what to do, in plain words."""
        said, bowl = self._ending, self.bowl
        if self.converged and self.stop in _RULES:
            said += f", when {_RULES[self.stop]} fell below tol, "
            said += f"{'near' if self._arrived else 'but NOT at'} the minimiser"
        elif self.converged and self.settings.noisy_rule:
            said += f", to within {NOISY_TOL:.0%} of the minimiser (batches are noisy)"
        elif self.status == "max_iters" and self.stop == "none":
            said += f" and ended {'near' if self._arrived else 'short of'} the minimiser"
        elif self.status == "max_iters" and bowl.quick_to_solve:
            said += f": the cost is {abs(self.costs[-1] - bowl.least_cost):.3g} "
            said += f"above its minimum of {bowl.least_cost:.6g}"
        if self.symptom is None:
            return f"{said}."
        if (self.symptom == "grows" or not self.converged) and self.limit:
            limit = np.format_float_scientific(self.limit, 2, trim="-", exp_digits=1)
            limit = f"{self.limit:.3g}" if 1e-3 <= self.limit < 1e3 else limit
            said += f". A fixed step on all the rows is stable below the limit {limit}"
            said += "" if self.symptom == "grows" else f"; the last was {self.last_alpha:.3g}"
        return f"{said}. {self._format_advice(self.symptom)}."

    @property
    def suggestions(self) -> list[Suggestion]:
        """The changes that `message` suggests. Each access may repeat the run to verify them."""
        if self.symptom is None or self.symptom == "singular":
            return []
        with np.errstate(all="ignore"):
            return suggest_parameter_changes(self, self._refine_symptom(self.symptom))

    @property
    def _ending(self) -> str:
        steps = f"{self.steps:,} step{'s' * (self.steps != 1)}"
        if self.status == "diverged":
            return f"Diverged after {steps} with alpha_0 = {self.alpha_0:.3g}"
        if self.converged:
            return f"Stopped after {steps}" if self.stop in _RULES else f"Converged in {steps}"
        return f"Took {steps}" if self.stop == "none" else f"Did NOT converge in {steps}"

    def _format_advice(self, symptom: str) -> str:
        if symptom == "singular":
            return "XᵀX is singular, so other coefficients fit just as well: see diagnose(X)"
        changes = ", or ".join(suggestion.text for suggestion in self.suggestions)
        fallback = "solve directly, with least_squares(X, y)"
        return f"{_TROUBLES[self._refine_symptom(symptom)]}: {changes or fallback}"

    def _refine_symptom(self, symptom: str) -> str:
        """Return the key of `_TROUBLES` for `symptom`, which may be a special case of it."""
        if symptom == "crawls" and self.costs[self.steps // 2 :].min() > self.costs[0]:
            return "recovering"
        return "bounces" if symptom in ("crawls", "plateaus") and self._bounces else symptom

    @property
    def _bounces(self) -> bool:
        moves = np.diff(self.path[-3:], axis=0)
        return not self.settings.batch_size and len(moves) == 2 and moves[0] @ moves[1] < 0

    @cached_property
    def _arrived(self) -> bool:
        if self.converged and self.stop == "distance":
            return True
        bowl, theta = self.bowl, self.path[-1]
        with np.errstate(all="ignore"):
            return bowl.may_be_near(theta, NEAR) and bool(
                bowl.near(theta[None], bowl.nearest_minimiser(theta, self.steps), NEAR)[0]
            )

    def __repr__(self) -> str:
        lines = [f"DescentResult(status={self.status!r})", *textwrap.wrap(self.message, 88)]
        if self.status != "diverged":
            label = "theta" if self._arrived else "last theta (not the minimiser)"
            lines.append(f"{label} = {np.array2string(self.path[-1], precision=4, threshold=12)}")
        return "\n".join(lines)
