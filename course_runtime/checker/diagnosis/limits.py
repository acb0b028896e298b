"""Run an edited answer, which may do anything, without harm to the student's kernel."""

from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

import numpy as np

from course_runtime.checker.execution import Outcome, call
from course_runtime.checker.monitoring import ExecutionTimeout, Monitor, Stopwatch
from course_runtime.checker.source_snapshot import FILE_NAME

ITERATIVE = {"svd", "lstsq", "eig", "eigh", "eigvals", "eigvalsh"}  # LAPACK may hang on infinity
DEEPEST = 5  # lists within lists
MOST_ITEMS = 100_000


class Guard(Monitor):
    """Stops a run that takes too many steps or too long, or whose data grow without bound."""

    def __init__(self, seconds: float, max_steps: int) -> None:
        self.seconds, self.max_steps = seconds, max_steps

    def call(self, answer: Callable[..., Any], arguments: tuple[Any, ...]) -> Outcome:
        self._stopwatch = Stopwatch()
        self._largest = 3000 + 20 * max((getattr(each, "size", 0) for each in arguments), default=0)
        try:
            return call(partial(self.run, answer), arguments, quick=True)
        except ExecutionTimeout, MemoryError:
            return Outcome(error="stopped")

    def is_over_limit(self) -> bool:
        return self.step_count > self.max_steps or self._stopwatch.elapsed > self.seconds

    def on_call(self, frame: FrameType) -> bool:
        if frame.f_code.co_name in ITERATIVE and not np.isfinite(frame.f_locals.get("a", 0)).all():
            raise FloatingPointError
        return frame.f_code.co_filename == FILE_NAME

    def on_step(self, frame: FrameType) -> None:
        for value in frame.f_locals.values():
            kind = type(value)
            if kind is np.ndarray:
                if value.size > self._largest:
                    raise MemoryError
            elif kind is list and (len(value) > MOST_ITEMS or _is_too_deep(value, DEEPEST)):
                raise MemoryError  # a list that holds itself hangs or crashes numpy


def _is_too_deep(items: Any, room: int) -> bool:
    for item in items if len(items) < 12 else items[-1:]:
        if type(item) in (list, tuple) and (not room or _is_too_deep(item, room - 1)):
            return True
    return False
