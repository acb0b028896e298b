"""What must hold for each exercise in the course."""

import ast
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import nbformat
import pytest

from course_lib import check
from course_runtime.checker.evaluation import assess
from course_runtime.checker.execution import run_answer
from course_runtime.checker.registry import COURSE
from course_runtime.paths import MATERIAL

CHAPTERS = COURSE.chapters
every_chapter = pytest.mark.parametrize("chapter", CHAPTERS)
every_exercise = pytest.mark.parametrize(
    ("chapter", "exercise"),
    [pytest.param(n, e, id=f"{n}-{e.name}") for n in CHAPTERS for e in COURSE.exercises(n)],
)


def split_seeds(count):
    """Seed 0 in the default run, and the rest of `range(count)` in the slow one."""
    rest = pytest.param(range(1, count), marks=pytest.mark.slow, id="other-seeds")
    return pytest.mark.parametrize("seeds", [pytest.param([0], id="seed-0"), rest])


def statements(folder, chapter):
    cells = nbformat.read(MATERIAL / folder / f"{chapter}.ipynb", 4).cells
    return [s for cell in cells if cell.cell_type == "code" for s in ast.parse(cell.source).body]


@cache
def definitions(folder, chapter):
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef
    module = ast.Module([s for s in statements(folder, chapter) if isinstance(s, kinds)], [])
    namespace = {"__name__": "__main__"}
    exec(compile(module, folder, "exec"), namespace)
    return namespace


@every_exercise
@split_seeds(8)
def test_the_solution_is_right_for_any_seed(chapter, exercise, seeds):
    for seed in seeds:
        verdict = check(definitions("solutions", chapter)[exercise.name], seed=seed)
        assert verdict.passed, (seed, verdict)


@every_exercise
def test_the_blank_is_not_attempted(chapter, exercise):
    assert check(definitions("exercises", chapter)[exercise.name]).status == "not attempted"


@every_exercise
@split_seeds(3)
def test_each_known_mistake_gets_its_own_message(chapter, exercise, seeds):
    def runner(function, job):  # a mistake may be written in terms of the reference
        return run_answer(function, replace(job, forbidden=()))

    names = {mistake.name for mistake in exercise.mistakes}
    assert len({(m.name, m.message) for m in exercise.mistakes}) == len(names) >= 2
    for mistake in exercise.mistakes:
        for seed in seeds:
            verdict = assess(exercise, partial(runner, mistake.wrong), seed)
            assert (verdict.status, verdict.summary) == ("wrong", mistake.message), mistake.name


@every_exercise
def test_no_solution_depends_on_an_earlier_answer_being_right(chapter, exercise, monkeypatch):
    namespace = definitions("solutions", chapter)
    for other in COURSE.exercises(chapter):
        if other is not exercise:
            monkeypatch.setitem(namespace, other.name, lambda *arguments: None)
    assert check(namespace[exercise.name]).passed


@every_exercise
def test_hints_come_in_stages(chapter, exercise):
    assert len(exercise.hints) >= 2


@every_chapter
def test_the_notebook_asks_for_these_exercises_in_this_order(chapter):
    body, exercises = statements("exercises", chapter), COURSE.exercises(chapter)
    asked = [f"{s.name}({ast.unparse(s.args)})" for s in body if isinstance(s, ast.FunctionDef)]
    signatures = [exercise.signature for exercise in exercises]
    assert [signature for signature in asked if signature in signatures] == signatures
    lines = {ast.unparse(statement) for statement in body}
    assert {f"check({exercise.name})" for exercise in exercises} <= lines
    assert chapter == "00_start_here" or sum(exercise.transfer for exercise in exercises) >= 2
    assert "project" in chapter or sum(exercise.practice for exercise in exercises) == 1


def test_no_two_exercises_share_a_name():
    names = [exercise.name for exercise in COURSE]
    assert [name for name in names if names.count(name) > 1] == []


def test_every_released_exercise_can_still_be_checked():
    """Students' saved notebooks hold these signatures. Add to the list, but never take from it."""
    released = Path(__file__).with_name("released.txt").read_text("utf-8").splitlines()
    current = [f"{int(n[:2])} {e.signature}" for n in CHAPTERS for e in COURSE.exercises(n)]
    assert set(released) <= set(current)
