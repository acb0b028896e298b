"""The grader's end of the line to one child. The child may have written anything on it."""

import io
import json
import pickle
import secrets
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from threading import Event, Thread
from typing import Any, Self

import psutil

from course_runtime.checker.diagnosis.messages import WORDS
from course_runtime.checker.diagnosis.repair_search import Finding, Rate
from course_runtime.checker.execution import Job, Run
from course_tools.exceptions import Ungradable
from course_tools.sandbox.launcher import Launcher
from course_tools.sandbox.limits import Watch
from course_tools.sandbox.protocol import Investigate, Resume, Start, Try
from course_tools.sandbox.response_validation import read_outcome, read_run

STARTING_SECONDS = 120.0
GRACE = 1.25  # the child gets the first chance to stop itself, since it can keep what was printed


class Stopped(Exception):
    """The child is of no more use. Carries a key of evaluation.STOPS."""


class Runner:
    def __init__(self, launcher: Launcher, packages: Iterable[str] = ()) -> None:
        self.launcher, self.limits, self.packages = launcher, launcher.limits, packages
        self.step = ""  # the statement that the child is running
        self._stack, self._is_lost = ExitStack(), False

    def __enter__(self) -> Self:
        """Start a child. No student's code has run yet, so a failure here is not a student's."""
        try:
            self._child = self._stack.enter_context(self.launcher.start(self.packages))
            self._replies = io.BufferedReader(self._child.replies)  # type: ignore[type-var]
            self._ask(None, STARTING_SECONDS, STARTING_SECONDS)
        except (OSError, psutil.Error, Stopped) as error:
            with suppress(OSError, psutil.Error, Stopped):
                self._stack.__exit__(type(error), error, None)
            cause = self.launcher.complaint() or repr(error)
            raise Ungradable("could not grade", f"Python did not start: {cause}") from None
        return self

    def __exit__(self, *error: object) -> None:
        try:
            self._stack.close()
        except OSError as error:
            raise Ungradable("could not grade", f"The sandbox ended early: {error}") from None

    def advance(self, request: Start | Resume, seconds: float) -> Any:
        """Let the notebook run until it offers an answer or ends. `seconds` is for a statement."""

        def note_step(message: Any, watch: Watch) -> bool:
            match message:
                case {"step": str(step), "patient": patient}:
                    self.step = step
                    watch.restart(*[self.limits.loading_seconds if patient else seconds] * 2)
                    return True
            return False

        return self._ask(request, seconds, seconds, note_step)

    def run(self, offer: str, job: Job) -> tuple[Run, bool, bool]:
        """What an answer does, whether it used a placeholder, and whether it spoilt the child."""
        request = Try(offer, job, self.limits.cpu_seconds, secrets.token_hex(8))
        match self._ask(request, GRACE * request.cpu_seconds, self.limits.asleep_seconds):
            case {"ticket": request.ticket, "run": run, "placeholder": used, "spoilt": spoilt}:
                with suppress(ValueError):
                    return read_run(run, job), bool(used), bool(spoilt)
        raise Stopped("garbled")

    def investigate(self, offer: str, job: Job, rate: Rate) -> list[Finding]:
        """What the child finds wrong with an answer. If it stops, later searches find nothing."""
        found: list[Finding] = []

        def serve(message: Any, watch: Watch) -> bool:
            match message:
                case {"input": int(number), "outcome": outcome} if 0 <= number < len(job.inputs):
                    self._send(rate(number, read_outcome(outcome, job.inputs[number])))
                    return True
                case {"finding": [str(kind), int(line), str(words), bool(repair)]} if kind in WORDS:
                    found.append(Finding(kind, line, words[:600] or kind, repair))
                    return len(found) < 5
            return False

        request = Investigate(offer, job, self.limits.diagnosis_seconds)
        if not self._is_lost:
            self._is_lost = True
            with suppress(Stopped):
                self._is_lost = self._ask(request, request.seconds + 1, 5, serve) != "done"
        return list(found)

    def _send(self, request: object) -> None:
        unsent = memoryview(pickle.dumps(request))
        while unsent:
            unsent = unsent[self._child.requests.write(unsent) :]

    def _ask(
        self,
        request: object,
        cpu_seconds: float,
        asleep_seconds: float,
        handled: Callable[[Any, Watch], bool] = lambda message, watch: False,
    ) -> Any:
        """The first reply that is not `handled`. A thread reads, as Windows cannot poll a pipe."""
        done, replies = Event(), list[Any]()
        watch = Watch(self._child.root, self.limits, cpu_seconds, asleep_seconds)

        def talk() -> None:
            try:
                if request:
                    self._send(request)
                while not replies and (line := self._replies.readline(self.limits.reply_bytes)):
                    if not handled(message := json.loads(line), watch):
                        replies.append(message)
            except ValueError, RecursionError:
                replies.append(None)
            except OSError:
                pass
            finally:
                done.set()

        Thread(target=talk, daemon=True).start()
        if broken := watch.until(done.wait):
            raise Stopped(broken)
        if not replies:
            raise Stopped("died")
        return replies[0]
