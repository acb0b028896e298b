"""From a notebook to a verdict on each exercise. Answer keys and verdicts stay in this process.

A quick run comes first, with placeholders for plots and little patience for a slow statement. If
that may have cost an answer, a full run follows.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from course_lib.checks import Exercise
from course_runtime.checker.diagnosis.feedback import diagnose
from course_runtime.checker.evaluation import examine
from course_runtime.checker.execution import Job, Run
from course_runtime.checker.source_scanning import find_function_names
from course_runtime.checker.verdict import Verdict
from course_tools.exceptions import Ungradable
from course_tools.notebooks.submission_parser import Paper
from course_tools.sandbox.client import Runner, Stopped
from course_tools.sandbox.launcher import Launcher
from course_tools.sandbox.protocol import Resume, Start

MOST_STOPS = 30  # hangs and crashes in one notebook
MOST_OFFERS = 2_000
MOST_TRIES = 40  # of one exercise, so that a loop cannot use `check` to guess
MAX_CODE = 10_000
IMPORT_ERRORS = re.compile(r"`(?:NameError|ImportError|ModuleNotFoundError): [^`]*")


@dataclass(frozen=True)
class Judged:
    verdict: Verdict
    code: str = ""  # the cells that define the answer and its helpers
    review: str = ""  # why a person should look at this failure


@dataclass(frozen=True)
class Marked:
    answers: dict[str, Judged]
    missing: list[str]  # modules that the notebook could not import


def mark(
    paper: Paper,
    launcher: Launcher,
    seed: int,
    files: dict[str, bytes] | None = None,
    earned: Callable[[Verdict], float] = lambda verdict: 0.0,
) -> Marked:
    marking = _Marking(paper, launcher, seed, files or {}, earned)
    marking.run_notebook(quick=True)
    if marking.needs_full_run():
        marking.run_notebook(quick=False)
    return Marked({e.name: marking.result(e) for e in paper.exercises}, marking.missing)


@dataclass
class _Marking:
    paper: Paper
    launcher: Launcher
    seed: int
    files: dict[str, bytes]
    earned: Callable[[Verdict], float]
    best: dict[str, Judged] = field(default_factory=dict)
    evidence: dict[str, tuple[str, Job, Run]] = field(default_factory=dict)  # for the best
    doubtful: set[str] = field(default_factory=set)  # the quick run may have been unfair to these
    failed: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.cells = self.paper.notebook.code
        self.exercises = {exercise.name: exercise for exercise in self.paper.exercises}
        self.ticks = frozenset().union(*(cell.ticks for cell in self.cells))

    def has_passed(self, name: str) -> bool:
        return name in self.best and self.best[name].verdict.passed

    def needs_full_run(self) -> bool:
        return not all(map(self.has_passed, self.doubtful))

    def run_notebook(self, quick: bool) -> None:
        """Whenever a child stops, run the notebook again without what stopped it."""
        self.statuses: dict[str, str] = {}  # by offer, and by version where a repeat is pointless
        self.tries, self.dependent = Counter[str](), set(self.ticks)
        shown = [n for n, cell in enumerate(self.cells) if cell.source in self.paper.illustrations]
        cells = [(cell.source, cell.printed) for cell in self.cells]
        start = Start(cells, [*self.exercises], self.files, quick, frozenset(shown), frozenset())
        words = set(re.findall(r"\w+", "\n".join(source for source, _ in cells)))
        for _ in range(MOST_STOPS):
            with Runner(self.launcher, words) as runner:
                try:
                    if self._follow(runner, start):
                        return None if quick and self.needs_full_run() else self._diagnose(runner)
                except Stopped:
                    start = replace(start, skipped=start.skipped | {runner.step})
        raise Ungradable("could not grade", f"It hung or crashed {MOST_STOPS} times.")

    def _follow(self, runner: Runner, start: Start) -> bool:
        """Whether the notebook ran to its end. An answer may spoil the child before that."""
        limits = self.launcher.limits
        seconds = limits.statement_seconds if start.quick else limits.loading_seconds
        event = runner.advance(start, seconds)
        for _ in range(MOST_OFFERS):
            match event:
                case {"offer": str(offer), "name": str(name)} if name in self.exercises:
                    if offer not in self.statuses and not self._consider(runner, name, event):
                        return False
                    job = Job(name, [], stand_ins=self.exercises[name].stand_ins)
                    status = self.statuses[offer]
                    event = runner.advance(
                        Resume(status, job if status == "wrong" else None), seconds
                    )
                case {"failed": dict(failed), "missing": list(missing), "doubt": doubt}:
                    self.failed = {n: str(failed[n])[:500] for n in self.exercises if n in failed}
                    self.missing = [str(module)[:100] for module in missing[:20]]
                    self.doubtful |= {*self.dependent, *self.failed} if doubt else set()
                    return True
                case _:
                    break
        raise Stopped("garbled")

    def _consider(self, runner: Runner, name: str, event: dict[str, Any]) -> bool:
        """Judge an offer if it could be better. Returns whether the child is still of use."""
        offer, version = event["offer"], f"{name} {event.get('version')}"
        if self.has_passed(name) or version in self.statuses or self.tries[name] >= MOST_TRIES:
            self.statuses[offer] = self.statuses.get(version, self.best[name].verdict.status)
            return True
        self.tries[name] += 1
        stopped = spoilt = False

        def run(job: Job) -> Run:
            nonlocal stopped, spoilt
            try:
                result, used_placeholder, spoilt = runner.run(offer, job)
            except Stopped as stop:
                result, used_placeholder, spoilt = Run(stopped=str(stop)), False, True
            stopped = bool(result.stopped)
            if used_placeholder or event.get("placeholder"):
                self.doubtful.add(name)
            return result

        verdict, job, result = examine(self.exercises[name], run, self.seed)
        self.statuses[offer] = verdict.status
        if stopped or not event.get("reads_data"):
            self.statuses[version] = verdict.status
        if event.get("reads_data") or IMPORT_ERRORS.search(verdict.summary):
            self.dependent.add(name)
        if self._is_better(verdict, at_end=offer.startswith("end")):
            self.best[name], self.evidence[name] = (
                Judged(verdict, self._code(event)),
                (offer, job, result),
            )
        return not spoilt

    def _is_better(self, new: Verdict, at_end: bool) -> bool:
        """Of equals the last to be checked is kept: what follows it is often an experiment."""

        def rank(verdict: Verdict) -> tuple[float, ...]:
            attempted = verdict.status != "not attempted"
            return verdict.passed, self.earned(verdict), attempted, verdict.share_right

        old = self.best.get(new.exercise)
        return old is None or (rank(new), not at_end) > (rank(old.verdict), False)

    def _diagnose(self, runner: Runner) -> None:
        """Only now, as the ratings that a search is given would help an answer to guess."""
        for name, (offer, job, run) in self.evidence.items():
            judged, investigator = self.best[name], partial(runner.investigate, offer)
            verdict = diagnose(
                self.exercises[name], judged.verdict, job, run, self.seed, investigator
            )
            self.best[name] = replace(judged, verdict=verdict)

    def _code(self, event: dict[str, Any]) -> str:
        numbers = event["cells"] if isinstance(event.get("cells"), list) else []
        sources = [cell.source for number, cell in enumerate(self.cells) if number in numbers]
        return "\f".join(sources)[-MAX_CODE:]

    def result(self, exercise: Exercise) -> Judged:
        name = exercise.name
        absent = f"The notebook has no function called `{name}`. Keep the name that it came with."
        judged = self.best.get(name, Judged(Verdict(name, "not attempted", absent)))
        if judged.verdict.status == "not attempted" and (fault := self.failed.get(name)):
            mistake = "syntax error" if fault.startswith("Python") else "raises an error"
            sources = [
                cell.source
                for cell in self.cells
                if name in find_function_names(cell.source, include_nested=True)
            ]
            judged = Judged(
                Verdict(name, "wrong", fault, mistake), "".join(sources[-1:])[:MAX_CODE]
            )
        error = IMPORT_ERRORS.search(judged.verdict.summary)
        lacking = (
            re.findall(r"No module named '([\w.]+)'", error[0]) + self.missing if error else []
        )
        if lacking:
            self.missing = sorted({*self.missing, *lacking})
            summary = f"The grader has no module `{lacking[0]}`. {judged.verdict.summary}"
            verdict = replace(
                judged.verdict, summary=summary, mistake="missing module", diagnosis=""
            )
            return Judged(
                verdict, judged.code, f"it needs {lacking[0]}, which is not installed here"
            )
        if name in self.ticks and not judged.verdict.passed:
            return replace(judged, review="the saved notebook shows a tick, but it fails here")
        return judged
