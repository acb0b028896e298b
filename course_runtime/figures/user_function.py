"""A student's function in the place of ours."""

from collections.abc import Callable
from typing import Any

import numpy as np


class AnswerFailed(Exception):
    """A student's function failed in a demo. The readout says why."""


def guarded(function: Callable[..., Any], shape: tuple[int, ...]) -> Callable[..., Any]:
    """Wrap a student's function, so that its failure is a readout and not a traceback."""

    def call(*arguments: Any) -> Any:
        name = getattr(function, "__name__", "function")
        copies = [np.copy(a) if isinstance(a, np.ndarray) else a for a in arguments]
        try:
            with np.errstate(all="ignore"):
                result = function(*copies)
            if result is None:
                raise ValueError("it returned nothing")
            if np.size(result) != np.prod(shape):
                wanted = f"shape {shape}" if shape else "one number"
                raise ValueError(f"it returned shape {np.shape(result)}, not {wanted}")
            return np.asarray(result, dtype=float).reshape(shape)
        except NotImplementedError:
            raise AnswerFailed(f"Write {name}, then run this cell again.") from None
        except Exception as error:
            raise AnswerFailed(f"Your {name} failed here ({error}). Try check({name}).") from None

    return call
