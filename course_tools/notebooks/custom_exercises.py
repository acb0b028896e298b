"""The exercises that a command works with: the course's, and an instructor's own."""

from functools import partial
from pathlib import Path

from course_runtime.checker.evaluation import assess
from course_runtime.checker.execution import run_answer
from course_runtime.checker.exercise import Exercise
from course_runtime.checker.registry import COURSE, Catalogue, Folder, read_chapter
from course_runtime.checker.solution_loader import Solutions, checked_names
from course_tools.exceptions import CourseError
from course_tools.paths import sources_in


def require_solutions(action: str) -> None:
    if not sources_in(COURSE.folders[0].solutions):
        raise CourseError(
            "This is the student edition, whose inputs and expected results your students hold "
            f"too. {action} from the full course."
        )


def open_catalogue(own: Path | None) -> Catalogue:
    """The course with the exercises in `own`, each of which must be complete and must work."""
    if own is None:
        return COURSE
    folder = Folder.at(own.resolve())
    chapters = {*folder.chapters(), *(source.stem for source in sources_in(folder.solutions))}
    if not chapters:
        raise CourseError(
            f"There are no exercises in {own}. It needs solutions/src/NAME.py and "
            "solutions/checks/NAME.py, as docs/exercises.md shows."
        )
    homes = {exercise.name: exercise.chapter for exercise in COURSE}
    for chapter in sorted(chapters):
        source, declared = folder.source(chapter), read_chapter(folder, chapter)
        if not source.exists():
            raise CourseError(f"{source} is missing. Checks and their source share one name.")
        asked = checked_names(source)
        for name in declared:
            if name in homes:
                raise CourseError(f"`{name}` is an exercise of {homes[name]}. Choose another name.")
            homes[name] = chapter
        inherited = [exercise.name for exercise in COURSE.exercises(chapter)]
        if unasked := [name for name in [*declared, *inherited] if name not in asked]:
            raise CourseError(f"{source} needs a cell `check({unasked[0]})`, on a line of its own.")
        if unknown := [name for name in asked if name not in [*declared, *inherited]]:
            raise CourseError(f"Declare `{unknown[0]}` in {folder.secret(chapter)}.")
        for exercise in declared.values():
            _try_solution(exercise, source)
    return Catalogue(folder)


def _try_solution(exercise: Exercise, source: Path) -> None:
    solution = getattr(Solutions(source), exercise.name)
    verdict = assess(exercise, partial(run_answer, solution))
    if not verdict.passed:
        raise CourseError(f"The solution in {source} does not pass its own check.\n{verdict!r}")
