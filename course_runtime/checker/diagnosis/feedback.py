"""Add a diagnosis to a verdict. Its status, its mistake and its share stay as they are."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from course_runtime.checker.comparison import has_parts, numbers, same
from course_runtime.checker.diagnosis import repair_search, result_analysis
from course_runtime.checker.diagnosis.repair_search import Finding, Rate
from course_runtime.checker.evaluation import answer_key, is_right, matches, same_form, stray_names
from course_runtime.checker.execution import Job, Outcome, Run
from course_runtime.checker.exercise import Case, Exercise
from course_runtime.checker.verdict import Verdict

SECONDS = 0.75
# The faults that have no words of their own for where or why.
VAGUE = {
    "raises an error",
    "the same result always",
    "misses a requirement",
    "wrong shape",
    "not finite",
}
VAGUE |= {"right only sometimes", "wrong value", "never finished", "changes its inputs"}
KEEP_WORDS = {"misses a requirement", "wrong shape", "raises an error", "changes its inputs"}

type Investigator = Callable[[Job, Rate], list[Finding]]


def diagnose(
    exercise: Exercise, verdict: Verdict, job: Job, run: Run, seed: int, investigator: Investigator
) -> Verdict:
    if verdict.mistake not in VAGUE:
        return verdict
    known = answer_key(exercise, seed)
    failed = [not is_right(exercise, c, o) or bool(o.changed) for c, o in zip(known, run.outcomes)]
    first = [*failed, True].index(True) % len(known)  # after a stop, the input that it stopped on
    cases = [known[first], *known[:first], *known[first + 1 :], *fresh_cases(exercise, seed)]
    inquiry = replace(job, inputs=[case.arguments for case in cases])
    found = investigator(inquiry, lambda number, outcome: _rate(exercise, cases[number], outcome))
    found.sort(key=lambda finding: not finding.is_repair)
    pattern = None
    if len(failed) == len(known) and verdict.mistake != "changes its inputs":
        with np.errstate(all="ignore"):
            if not exercise.verify and not any(outcome.error for outcome in run.outcomes):
                pattern = result_analysis.describe(exercise, known, [o.value for o in run.outcomes])
            pattern = pattern or result_analysis.right_only_for(
                exercise, known, [not f for f in failed]
            )
    if not found and not pattern:
        return verdict
    repaired = bool(found) and found[0].is_repair
    found = [f for f in found if not repaired or f.kind not in ("other error", "^ on floats")]
    sentences = [f"{finding.words[0].upper()}{finding.words[1:]}." for finding in found]
    sentences += [pattern[1]] if pattern else []
    sentences += [verdict.summary.removesuffix(stray_names(run))] * (verdict.mistake in KEEP_WORDS)
    summary = "\n".join(dict.fromkeys(sentences))  # two edits of one line may say the same
    summary += stray_names(replace(run, unused=[]) if repaired else run)
    kind = found[0].kind if found else pattern[0]  # type: ignore[index]
    return replace(
        verdict, summary=summary, diagnosis=kind, lines=tuple(f.line for f in found if f.line)
    )


@lru_cache(maxsize=256)
def fresh_cases(exercise: Exercise, seed: int) -> list[Case]:
    """Inputs that an edit has not been fitted to."""
    plain = replace(exercise, mistakes=())
    return [*plain.cases(seed + 1), *plain.cases(seed + 2)]


def _rate(exercise: Exercise, case: Case, outcome: Outcome) -> int:
    if is_right(exercise, case, outcome):
        return repair_search.ALMOST if outcome.changed else repair_search.RIGHT
    is_fresh = len(case.wrong) < len(exercise.mistakes)  # and so no evidence against
    if is_fresh or any(matches(exercise, outcome, known) for known in case.wrong):
        # A choice of columns matches a known mistake too easily by luck.
        return (
            repair_search.NEAR
            if exercise.verify or _is_whole(outcome.value)
            else repair_search.KNOWN
        )
    if exercise.verify or not same_form(outcome.value, case.expected):
        return repair_search.RUNS
    return (
        repair_search.NEAR
        if _is_near(outcome.value, case.expected, exercise.tolerance)
        else repair_search.SHAPED
    )


def _is_whole(value: object) -> bool:
    return isinstance(value, int | list) or (
        isinstance(value, np.ndarray) and value.dtype.kind == "i"
    )


def _is_near(value: object, expected: object, tolerance: float) -> bool:
    """Partly right, or right but for a factor."""
    if isinstance(expected, tuple) and has_parts(value, len(expected)):
        return any(same(a, b, tolerance) for a, b in zip(value, expected))  # type: ignore[call-overload]
    got, wanted = numbers(value), numbers(expected)
    if got is None or wanted is None:
        return False
    with np.errstate(all="ignore"):
        if wanted.size == 1:  # any two numbers differ by a factor, so it must be a simple one
            ratio = np.abs(got / wanted).item()
            simple = np.isclose(max(ratio, 1 / np.float64(ratio)), np.arange(1, 61) / 2, 1e-7).any()
            return (
                bool(simple) or same(got**2, wanted, tolerance) or same(got, wanted**2, tolerance)
            )
        return same(got * np.abs(wanted).sum() / np.abs(got).sum(), wanted, tolerance)
