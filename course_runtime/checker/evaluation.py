"""Decide what a run shows: right, not attempted, or which mistake."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from course_runtime.checker.comparison import form, has_parts, numbers, same, show
from course_runtime.checker.conversion import Labeled, strip_labels
from course_runtime.checker.execution import Job, Outcome, Run
from course_runtime.checker.exercise import Case, Exercise
from course_runtime.checker.restrictions import METHODS
from course_runtime.checker.verdict import Verdict
from course_runtime.text import join_words

STOPS = {
    "time": (
        "never finished",
        "It was still running long after a right answer would have finished, so it was stopped. "
        "Look for a loop whose condition never becomes false.",
    ),
    "interrupt": (
        "interrupted",
        "You interrupted it, and nothing in the notebook is lost. If it seemed stuck, look for a "
        "loop whose condition never becomes false.",
    ),
    "memory": (
        "out of memory",
        "It asked for far more memory than these small inputs need. Check the shape of each array "
        "that it builds.",
    ),
    # Only an answer that runs in a process of its own can be seen to end in these ways.
    "died": (
        "ends the process",
        "Python itself stopped while this was running. In a notebook the kernel would have died.",
    ),
    "processes": (
        "too many processes",
        "It started many other processes, so it was stopped. No exercise needs any.",
    ),
    "garbled": (
        "unreadable result",
        "Its result could not be read: it is far too large, or the answer wrote over it.",
    ),
}

# What each fault that any answer can have means, for the class report.
GENERAL_FAULTS = dict(STOPS.values()) | {
    "calls the library": "It calls a ready-made function that does what the exercise asks for.",
    "changes its inputs": "The results are right, but it overwrites an argument.",
    "missing module": "It needs a module that the grader does not have.",
    "misses a requirement": "The result breaks one of the statement's conditions.",
    "no return": "It returns nothing, and perhaps prints its result.",
    "not finite": "Its result holds NaN or infinity.",
    "raises an error": "It stops with an error.",
    "right only sometimes": "It is right on some inputs, and wrong on others.",
    "syntax error": "Python cannot read it.",
    "the same result always": "It gives one result, whatever the input.",
    "wrong shape": "Its result has the wrong shape, or the wrong number of parts.",
    "wrong value": "Its result has the right shape, and the wrong value.",
}

answer_key = lru_cache(maxsize=256)(Exercise.cases)


def assess(exercise: Exercise, runner: Callable[[Job], Run], seed: int = 0) -> Verdict:
    return examine(exercise, runner, seed)[0]


def examine(
    exercise: Exercise, runner: Callable[[Job], Run], seed: int
) -> tuple[Verdict, Job, Run]:
    """Have `runner` run an answer, wherever that answer lives, and judge what comes back.

    The textbook stands in for earlier answers, so that one mistake is charged once. An answer that
    works only with its author's own earlier functions is right as well.
    """
    cases = answer_key(exercise, seed)
    inputs = [case.arguments for case in cases]
    job = Job(exercise.name, inputs, exercise.bans, exercise.stand_ins, exercise.parameters)
    verdict = judge(exercise, cases, run := runner(job))
    clash = any(f"{name}()" in each.error for name in job.stand_ins for each in run.outcomes)
    if not verdict.passed and (run.stand_ins_used or clash) and not run.stopped:
        unaided = judge(exercise, cases, runner(replace(job, stand_ins={})))
        verdict = unaided if unaided.passed else verdict
    return verdict, job, run


def judge(exercise: Exercise, cases: list[Case], run: Run) -> Verdict:
    def wrong(mistake: str, summary: str, example: str = "", share: float = 0.0) -> Verdict:
        return Verdict(exercise.name, "wrong", summary, mistake, example, run.printed, share)

    if run.stopped:
        return wrong(*STOPS[run.stopped])
    if all(outcome.error.startswith("NotImplementedError") for outcome in run.outcomes):
        summary = "Not attempted yet. Put your code in place of `raise NotImplementedError`."
        return Verdict(exercise.name, "not attempted", summary)
    if _does_nothing(exercise, run):
        return Verdict(exercise.name, "not attempted", "Not attempted yet: it does nothing so far.")
    if run.banned_calls:
        return wrong("calls the library", _breach(run.banned_calls[0], run.banned_calls[-1]))
    trials = list(zip(cases, run.outcomes, strict=True))
    failures = [trial for trial in trials if not is_right(exercise, *trial)]
    share = 1 - len(failures) / len(cases)
    changed = sorted({position for outcome in run.outcomes for position in outcome.changed})
    if not failures and not changed:
        return Verdict(exercise.name, "right", _praise(run), printed=run.printed, share_right=1.0)
    if not failures:
        return wrong(
            "changes its inputs",
            f"The results are right, but it overwrites `{exercise.parameters[changed[0]]}`, which "
            "belongs to the caller. `a -= b`, `a[i] = b` and `a.append(b)` all change `a` in "
            "place: work on a copy, or build a new value.",
        )
    for number, mistake in enumerate(exercise.mistakes):
        if all(matches(exercise, outcome, case.wrong[number]) for case, outcome in trials):
            return wrong(mistake.name, mistake.message, share=share)
    name, summary = _general_fault(exercise, run, *failures[0], share)
    if name == "no return":
        return wrong(name, summary)
    return wrong(name, summary + stray_names(run), _example(exercise, *failures[0]), share)


def _does_nothing(exercise: Exercise, run: Run) -> bool:
    is_idle = len(run.unused) >= len(exercise.parameters) and not run.printed
    return is_idle and all(o.value is None and not o.error for o in run.outcomes)


def _breach(called: str, ban: str) -> str:
    if ban in METHODS:
        return f"The statement says not to {METHODS[ban][0]}, and this does."
    how = f"`{ban}`" if called in ("", ban) else f"`{called}`, which calls `{ban}`"
    return (
        f"This uses the ready-made {how}. The statement rules that out: write those steps yourself."
    )


def _praise(run: Run) -> str:
    count = len(run.outcomes)
    praise = f"Right on all {count} inputs." if count > 1 else "Right."
    if not run.stand_ins_used:
        return praise
    return f"{praise} (The course's {_listed(run.stand_ins_used)} stood in for yours.)"


def is_right(exercise: Exercise, case: Case, outcome: Outcome) -> bool:
    if outcome.error:
        return False
    if exercise.verify:
        return not _complaint(exercise, case, outcome.value)
    return same(outcome.value, case.expected, exercise.tolerance, exercise.unordered)


def _complaint(exercise: Exercise, case: Case, value: Any) -> str | None:
    if exercise.verify is None:
        return None
    try:
        with np.errstate(all="ignore"):
            return exercise.verify(strip_labels(value), *case.arguments, *case.held_back)
    except ArithmeticError, AttributeError, LookupError, TypeError, ValueError:
        return f"It returns {form(value)}, which is not what the statement asks for."


def matches(exercise: Exercise, outcome: Outcome, known: Outcome) -> bool:
    if outcome.error or known.error:
        return outcome.error == known.error
    return same(outcome.value, known.value, exercise.tolerance, exercise.unordered)


def _general_fault(
    exercise: Exercise, run: Run, case: Case, outcome: Outcome, share_right: float
) -> tuple[str, str]:
    """The name and the words for a failure that is none of the exercise's own known mistakes."""
    if outcome.error:
        place = f" at the line `{outcome.line}`" if outcome.line else ""
        return "raises an error", f"It stopped{place} with `{outcome.error}`."
    if all(each.value is None and not each.error for each in run.outcomes):
        return "no return", "It returns nothing. End it with `return`: printing is not returning."
    first = run.outcomes[0]
    if len(run.outcomes) > 1 and all(matches(exercise, each, first) for each in run.outcomes):
        return "the same result always", "It gives the same result whatever it is given."
    if complaint := _complaint(exercise, case, outcome.value):
        return "misses a requirement", complaint
    if not same_form(outcome.value, case.expected):
        return "wrong shape", (
            f"It returns {form(outcome.value)} where {form(case.expected)} is expected."
        )
    if (got := numbers(outcome.value)) is not None and not np.isfinite(got).all():
        return "not finite", "Its result holds NaN or infinity. Look for a division by zero."
    if share_right:
        return "right only sometimes", (
            "It is right on some inputs but not on this one. The formula may work only in easy "
            "cases, or hold a fixed number where a size belongs."
        )
    return "wrong value", "Not yet. Work this input by hand, and find where your code parts ways."


def same_form(actual: Any, expected: Any) -> bool:
    if isinstance(expected, tuple):
        return has_parts(actual, len(expected)) and all(map(same_form, actual, expected))
    if not isinstance(expected, Labeled):
        actual = strip_labels(actual)
    return form(list(actual) if isinstance(actual, tuple) else actual) == form(expected)


def stray_names(run: Run) -> str:
    notes = ""
    if run.unused:
        notes += f" It never uses {_listed(run.unused, 'or')}."
    if run.globals_read:
        notes += (
            f" It reads {_listed(run.globals_read)} from the notebook: a global variable stays "
            "the same when the check passes in new data."
        )
    return notes


def _example(exercise: Exercise, case: Case, outcome: Outcome) -> str:
    if exercise.verify and any(getattr(given, "size", 0) > 200 for given in case.arguments):
        return ""  # too large to work by hand, and the complaint has said what is wrong
    rows = [(f"{name} =", value) for name, value in zip(exercise.parameters, case.arguments)]
    if exercise.verify is None:
        rows.append(("expected:", case.expected))
    if not outcome.error:
        rows.append(("yours:", outcome.value))
    width = max((len(label) for label, _ in rows), default=0)
    indent = "\n" + " " * (width + 1)
    lines = (f"{label:>{width}} " + show(value).replace("\n", indent) for label, value in rows)
    return "\n".join(lines)[:4000]


def _listed(names: list[str], last: str = "and") -> str:
    return join_words([f"`{name}`" for name in names], last)
