"""Search in a second Python, since an edited answer can crash numpy, and the kernel with it."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from typing import IO, Any

from course_runtime.checker.diagnosis.repair_search import Finding, Rate, Spent, investigate
from course_runtime.checker.execution import Job, Outcome
from course_runtime.checker.source_snapshot import Program

PATIENCE = 4.0  # seconds by the clock, after which the worker is taken to hang


def investigate_apart(program: Program, job: Job, rate: Rate, seconds: float) -> list[Finding]:
    until = time.time() + seconds
    if sys.platform == "emscripten":  # a browser has no processes, and restarts Python itself
        return list(investigate(program, job, rate, _spent(until)))
    found: list[Finding] = []
    with suppress(OSError):
        worker = _worker()
        assert worker.stdin and worker.stdout
        (watchdog := threading.Timer(PATIENCE, worker.kill)).start()
        try:
            _send((program, job, until), worker.stdin)
            while message := pickle.load(worker.stdout):
                if isinstance(message, Finding):
                    found.append(message)
                else:
                    _send(rate(*message), worker.stdin)
        except BaseException as error:
            _stop(worker)
            if not isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise
        finally:
            watchdog.cancel()
    return found


def _spent(until: float) -> Spent:
    start = time.time()
    seconds = max(until - start, 0.3)  # after a slow start
    return lambda: (time.time() - start) / seconds


@cache
def _worker() -> subprocess.Popen[bytes]:
    """Started at the first wrong answer, and kept for the next."""
    settings = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    worker = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | settings,
        start_new_session=True,  # an interrupt is for the kernel
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    atexit.register(_stop, worker)
    return worker


def _stop(worker: subprocess.Popen[bytes]) -> None:
    _worker.cache_clear()
    with suppress(OSError), worker:
        worker.kill()


def _send(message: Any, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # LAPACK writes its complaints there

    def rate(number: int, outcome: Outcome) -> int:
        _send((number, outcome), replies)
        return pickle.load(requests)

    while requests.peek(1):  # type: ignore[union-attr]
        program, job, until = pickle.load(requests)
        for finding in investigate(program, job, rate, _spent(until)):
            _send(finding, replies)
        _send(None, replies)


if __name__ == "__main__":
    _serve()
