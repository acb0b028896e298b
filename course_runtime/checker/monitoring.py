"""Run a function under `sys.monitoring`, and stop it when it exceeds a limit.

An exception raised by a `sys.settrace` function turns tracing off, so a bare `except` would let
an infinite loop continue. A monitoring callback stays registered after it raises.
"""

import sys
import time
from collections.abc import Callable
from threading import get_ident
from types import CodeType, FrameType
from typing import Any

EVENTS = sys.monitoring.events
TOOL_IDS = (3, 4, 5, 2, 1)  # the unassigned IDs first; 0 is the debugger's
STEPS_PER_LIMIT_CHECK = 8  # reading the clocks costs more than a step
CLEANUP_STEPS = 100  # for `finally` blocks and context managers, after the first timeout

# Pyodide has no per-thread CPU clock.
_read_cpu_clock = time.perf_counter if sys.platform == "emscripten" else time.thread_time


class ExecutionTimeout(BaseException):
    """Raised inside a monitored function. `except Exception` does not catch it."""


class Stopwatch:
    """The CPU time that this thread has used since construction, in seconds."""

    def __init__(self) -> None:
        self._cpu_start, self._wall_start = _read_cpu_clock(), time.perf_counter()

    @property
    def elapsed(self) -> float:
        # Windows advances the CPU clock in ticks of 15.6 ms. Wall time bounds the overshoot.
        return min(_read_cpu_clock() - self._cpu_start, time.perf_counter() - self._wall_start)


class Monitor:
    """Base class that reports the calling thread's function calls, steps and returns.

    A step is a new line or a jump in a function for which `on_call` returned True.
    """

    def on_call(self, frame: FrameType) -> bool:
        """Handle the start of any Python function. Return whether to report its steps."""
        raise NotImplementedError

    def on_step(self, frame: FrameType) -> None:
        """Handle a line or a jump."""

    def on_return(self, frame: FrameType) -> None:
        """Handle the exit, by return or by exception, of any function with reported steps."""

    def is_over_limit(self) -> bool:
        """Return whether the function must be stopped."""
        raise NotImplementedError

    def run[T](self, function: Callable[..., T], *arguments: Any) -> T:
        """Call `function(*arguments)` with monitoring on.

        Parameters
        ----------
        function : callable
            The function to run.
        *arguments
            Its positional arguments.

        Returns
        -------
        object
            The function's return value.

        Raises
        ------
        ExecutionTimeout
            If `is_over_limit` became true, even if the function caught the exception.
        """
        self.step_count = self._event_count = self._overdue_count = 0
        self._thread_id, self._stepped_codes = get_ident(), set[CodeType]()
        self._tool_id = tool_id = next(i for i in TOOL_IDS if sys.monitoring.get_tool(i) is None)
        callbacks: dict[int, Callable[..., None]] = {
            EVENTS.PY_START: self._handle_call,
            EVENTS.PY_RESUME: self._handle_call,
            EVENTS.LINE: self._handle_step,
            EVENTS.JUMP: self._handle_step,  # a loop on one line has no LINE events
            EVENTS.PY_RETURN: self._handle_return,
            EVENTS.PY_UNWIND: self._handle_return,
        }
        sys.monitoring.use_tool_id(tool_id, __name__)
        try:
            for event, callback in callbacks.items():
                sys.monitoring.register_callback(tool_id, event, callback)
            sys.monitoring.set_events(
                tool_id, EVENTS.PY_START | EVENTS.PY_RESUME | EVENTS.PY_UNWIND
            )
            result = function(*arguments)
        finally:
            sys.monitoring.free_tool_id(tool_id)  # this also clears its events and callbacks
        if self._overdue_count:
            raise ExecutionTimeout
        return result

    def _handle_call(self, code: CodeType, offset: int) -> None:
        if get_ident() != self._thread_id:
            return
        if self.on_call(sys._getframe(1)) and code not in self._stepped_codes:
            self._stepped_codes.add(code)
            local_events = EVENTS.LINE | EVENTS.JUMP | EVENTS.PY_RETURN
            sys.monitoring.set_local_events(self._tool_id, code, local_events)
        self._enforce_limit()

    def _handle_step(self, *event_details: object) -> None:
        if get_ident() == self._thread_id:
            self.step_count += 1
            self._enforce_limit()
            self.on_step(sys._getframe(1))

    def _handle_return(self, code: CodeType, *event_details: object) -> None:
        if get_ident() == self._thread_id and code in self._stepped_codes:
            self.on_return(sys._getframe(1))

    def _enforce_limit(self) -> None:
        """Raise once. If the function keeps running, raise at every event, in its handlers too."""
        self._event_count += 1
        if self._overdue_count:
            self._overdue_count += 1
            if self._overdue_count > CLEANUP_STEPS:
                raise ExecutionTimeout
        elif self._event_count % STEPS_PER_LIMIT_CHECK == 0 and self.is_over_limit():
            self._overdue_count = 1
            raise ExecutionTimeout
