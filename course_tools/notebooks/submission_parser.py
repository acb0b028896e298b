"""Work out what a notebook answers, from the names in it."""

import re
from collections import Counter
from dataclasses import dataclass

from course_lib.checks import Exercise
from course_runtime.checker.source_scanning import (
    find_checked_exercises,
    find_function_names,
    find_lambda_names,
)
from course_tools.exceptions import Ungradable
from course_tools.notebooks.catalog import Syllabus
from course_tools.notebooks.reader import Notebook
from course_tools.notebooks.written_answers import written_answers


@dataclass(frozen=True)
class Paper:
    notebook: Notebook
    chapter: str  # the one with the most answers
    exercises: list[Exercise]  # the chapter's, and any others that it checks or was asked for
    unknown: list[str]  # functions that it checks, though no exercise has their names
    written: dict[str, str]  # by question
    illustrations: frozenset[str]  # cells that came with the notebook, and only show things


def read_paper(notebook: Notebook, syllabus: Syllabus, asked: tuple[str, ...] = ()) -> Paper:
    code = "\n".join(cell.source for cell in notebook.code if not cell.from_chapter)
    defined = {*find_function_names(code, include_nested=True), *find_lambda_names(code)}
    checked = set(find_checked_exercises(code))
    unknown = sorted(checked & defined - syllabus.exercises.keys())
    # Checks count double, as earlier answers get pasted in as helpers.
    names = [name for name in [*defined, *checked, *checked] if name in syllabus.exercises]
    if checked and not names and not unknown:  # it checks through a variable
        names = sorted(syllabus.exercises.keys() & re.findall(r"(?m)^(\w+) *=", code))
    votes = Counter(syllabus.exercises[name].chapter for name in names)
    asked_chapters = [syllabus.items[name].chapter for name in asked]
    votes = votes or Counter(asked_chapters)
    if not names and unknown:
        raise Ungradable(
            "unknown exercises",
            f"No exercise is called `{unknown[0]}`. An instructor's own exercises need the "
            "`checks` folder that came with them, or --exercises when a class is graded.",
        )
    written = written_answers(notebook, syllabus, {*votes, *asked_chapters})
    if not names and not written.keys() & asked:
        raise Ungradable("no answers", "It holds no function with the name of an exercise.")
    chapter = max(votes, key=lambda chapter: (votes[chapter], chapter))
    exercises = [
        exercise
        for name, exercise in syllabus.exercises.items()
        if exercise.chapter == chapter or name in checked or name in asked
    ]
    illustrations = frozenset().union(*(syllabus.sheet(name).illustrations for name in votes))
    return Paper(notebook, chapter, exercises, unknown, written, illustrations)
