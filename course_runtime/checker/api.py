"""`check` and `hint`, as a student calls them in a notebook."""

import difflib
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from course_runtime.checker.evaluation import examine
from course_runtime.checker.execution import Function, Job, program_of, run_answer
from course_runtime.checker.exercise import Exercise
from course_runtime.checker.introspection import names_for
from course_runtime.checker.registry import COURSE, Catalogue, Folder
from course_runtime.checker.verdict import Verdict, inline_html, panel

_hints_asked: Counter[str] = Counter()


def check(function: Function, name: str | None = None, *, seed: int = 0) -> Verdict:
    """Try an answer on several inputs and say how it did.

    The exercise is the one with the function's name, unless `name` says otherwise. Another `seed`
    gives other inputs.
    """
    if not callable(function):
        summary = "Give `check` the function itself, not its result: `check(cost)`, no more."
        return Verdict("check", "not attempted", summary)
    name = name or _name_of(function, sys._getframe(1).f_globals)
    if (exercise := _find(name)) is None:
        return Verdict(name, "not attempted", _no_such_exercise(name))
    verdict, job, run = examine(exercise, partial(run_answer, function), seed)
    if verdict.status != "wrong":
        return verdict
    from course_runtime.checker.diagnosis import (  # a right answer never waits for these
        feedback,
        worker,
    )

    def investigator(inquiry: Job, rate: Any) -> list[Any]:
        program = program_of(function, inquiry)
        return worker.investigate_apart(program, inquiry, rate, feedback.SECONDS) if program else []

    with suppress(KeyboardInterrupt):
        return feedback.diagnose(exercise, verdict, job, run, seed, investigator)
    return verdict


@dataclass(frozen=True, repr=False)
class Hints:
    """The result of `hint`: the hints given so far."""

    lines: list[str]

    def __repr__(self) -> str:
        return "\n".join(self.lines)

    def _repr_html_(self) -> str:
        return panel("<br>".join(map(inline_html, self.lines)), "#0072B2")


def hint(function: Function | str) -> Hints:
    """The hints for an exercise: one more each time you ask."""
    name = _name_of(function, sys._getframe(1).f_globals)
    if (exercise := _find(name)) is None:
        return Hints([_no_such_exercise(name)])
    _hints_asked[name] += 1
    total, given = len(exercise.hints), exercise.hints[: _hints_asked[name]]
    lines = [f"Hint {number} of {total}. {text}" for number, text in enumerate(given, 1)]
    return Hints(lines + ["Ask again for another."] * (len(given) < total))


def _name_of(function: Function | str, notebook: dict[str, Any]) -> str:
    if isinstance(function, str):
        return function
    names = names_for(function, notebook)
    usual = next((name for name in names if name.isidentifier()), "answer")
    return next(filter(_find, names), usual)


def _local() -> Catalogue:
    """With the `checks` folder beside the notebook, where a kernel starts."""
    return Catalogue(Folder.beside(Path.cwd()))


def _find(name: str) -> Exercise | None:
    return COURSE.find(name) or _local().find(name)


def _no_such_exercise(name: str) -> str:
    close = difflib.get_close_matches(name, [exercise.name for exercise in _local()], 1)
    advice = f"Did you mean `{close[0]}`?" if close else "Keep the name that the notebook gave it."
    return (
        f"No exercise is called `{name}`. {advice} If your instructor wrote this one, keep the "
        "`checks` folder that came with it beside the notebook."
    )
