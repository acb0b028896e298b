"""What one answer may use, and the watch that the parent keeps on it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

from course_runtime.checker.execution import CPU_SECONDS

TICK = 0.1  # seconds between two looks at a child


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = CPU_SECONDS  # the child stops itself here, if it still can
    statement_seconds: float = 2.0  # for a top-level statement, in the quick run
    loading_seconds: float = 20.0  # for an import, and for any statement in the full run
    diagnosis_seconds: float = 0.25  # less than in a notebook, since a class has many answers
    asleep_seconds: float = 15.0
    wall_seconds: float = 120.0  # for the whole wait, however the time is spent
    megabytes: int = 1024
    processes: int = 16
    reply_bytes: int = 16_000_000


class Watch:
    """Says when a family of processes has broken a limit. Waiting for a processor costs nothing."""

    def __init__(self, root: psutil.Process, limits: Limits, cpu: float, asleep: float) -> None:
        self.root, self.limits, self.wall = root, limits, 0.0
        self.restart(cpu, asleep)

    def restart(self, cpu_seconds: float, asleep_seconds: float) -> None:
        """Give a new allowance. The limit on the whole wait stays."""
        self.spent: dict[int, float] = {}
        self.used = self.asleep = 0.0
        self.cpu_seconds, self.asleep_seconds = cpu_seconds, asleep_seconds

    def until(self, is_done: Callable[[float], bool]) -> str:
        """Wait for `is_done(timeout)`. Return a key of evaluation.STOPS, or "" on success."""
        while not is_done(TICK):
            if broken := self._look():
                return broken
        return ""

    def _look(self) -> str:
        members, memory, is_runnable, used_before = family(self.root), 0, False, self.used
        if len(members) > self.limits.processes:
            return "processes"
        for member in members:
            with suppress(psutil.Error), member.oneshot():
                spent = sum(member.cpu_times()[:2])
                self.used += max(0.0, spent - self.spent.get(member.pid, spent))
                self.spent[member.pid] = spent
                memory += _own_memory(member)
                is_runnable |= member.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        # Counted in ticks and not by the clock, so that a laptop may be shut in mid-run.
        self.wall += TICK
        if not psutil.LINUX:  # elsewhere psutil reports a blocked process as running
            self.asleep += max(0.0, TICK - (self.used - used_before))
        elif not is_runnable:
            self.asleep += TICK
        if memory > self.limits.megabytes * 2**20:
            return "memory"
        overdue = self.asleep > self.asleep_seconds or self.wall > self.limits.wall_seconds
        return "time" if overdue or self.used > self.cpu_seconds else ""


def family(root: psutil.Process) -> list[psutil.Process]:
    try:
        return [root, *root.children(recursive=True)]
    except psutil.Error:
        return []


def _own_memory(process: psutil.Process) -> int:
    memory = process.memory_info()
    return memory.rss - getattr(memory, "shared", 0)
