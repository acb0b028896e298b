"""`course check` on a work folder: how far the student is, and what to do next."""

from pathlib import Path

from course_runtime.checker.registry import Catalogue, Folder
from course_runtime.checker.verdict import SYMBOLS, Verdict
from course_tools.exceptions import CourseError
from course_tools.notebooks.catalog import Syllabus
from course_tools.paths import (
    BACKUP_DIRECTORY,
    FOLDERS,
    find_work_directory,
    format_command,
    notebooks,
)
from course_tools.sandbox.factory import open_best_launcher
from course_tools.sandbox.limits import Limits
from course_tools.workspace.check import verdicts_in
from course_tools.workspace.refresh import format_refresh_advice

KEY = "✓ right   ✗ not right yet   ○ not attempted. Only saved work counts."


def show_progress(folder: Path, seed: int = 0) -> str:
    work = _resolve_directory(folder.resolve())
    syllabus = Syllabus(Catalogue(Folder.at(work)))
    chapters: dict[str, list[Verdict] | str] = {}
    with open_best_launcher([work / "exercises"], Limits(diagnosis_seconds=0)) as launcher:
        for chapter in syllabus.catalogue.chapters:
            path = work / "exercises" / f"{chapter}.ipynb"
            try:
                found = verdicts_in(path, syllabus, launcher, seed)[2]
            except CourseError as error:
                chapters[chapter] = str(error)
                continue
            names = [exercise.name for exercise in syllabus.catalogue.exercises(chapter)]
            chapters[chapter] = [found.get(n, Verdict(n, "not attempted", "")) for n in names]

    width = max(map(len, chapters))
    lines = [f"{name:{width}}  {_row(verdicts)}" for name, verdicts in chapters.items()]
    marked = {name: found for name, found in chapters.items() if isinstance(found, list)}
    every = [verdict for verdicts in marked.values() for verdict in verdicts]
    parts = [
        f"Your course is in {work}",
        "\n".join(lines),
        f"{sum(map(bool, every))} of {len(every)} right.  {KEY}",
    ]
    if advice := format_refresh_advice(work):
        parts.append(advice)
    return "\n\n".join([*parts, _next_step(marked, work)])


def _resolve_directory(path: Path) -> Path:
    """A clone or a student edition can be checked too, if it is named."""
    enclosing = find_work_directory(path) if path.is_dir() else None
    if enclosing and path.is_relative_to(enclosing / BACKUP_DIRECTORY):
        return enclosing
    for directory in (path, path.parent if path.name in FOLDERS else None, enclosing):
        if directory and (directory / "exercises").is_dir():
            return directory
    raise CourseError(
        f"{path} is not a work directory: it has no `exercises` in it. Name yours, as in "
        f"`course check DIR`, or create one there with\n  {format_command('start', path)}"
    )


def _row(verdicts: list[Verdict] | str) -> str:
    if isinstance(verdicts, str):
        return verdicts
    marks = " ".join(SYMBOLS[verdict.status] for verdict in verdicts)
    return f"{sum(map(bool, verdicts)):2} of {len(verdicts):2}  {marks}"


def _next_step(chapters: dict[str, list[Verdict]], work: Path) -> str:
    """Carry on in the furthest chapter begun. Earlier gaps are left until the end."""
    names = list(chapters)
    begun = [
        n
        for n, name in enumerate(names)
        if any(v.status != "not attempted" for v in chapters[name])
    ]
    furthest = max(begun, default=0)
    for name in names[furthest:] + names[:furthest]:
        if all(chapters[name]):
            continue
        path = Path("exercises", f"{name}.ipynb")
        if wrong := [v.exercise for v in chapters[name] if v.status == "wrong"]:
            return (
                f"Next: mend `{wrong[0]}` in {path}. To see what is wrong with it, run its check, "
                f"or\n  {format_command('check', work / path)}"
            )
        if any(chapters[name]):
            blank = next(verdict.exercise for verdict in chapters[name] if not verdict)
            return f"Next: write `{blank}` in {path}."
        return f"Next: read {', '.join(_reading_for(name, names))}, then do {path}."
    return "Every exercise is right. Well done!"


def _reading_for(chapter: str, with_exercises: list[str]) -> list[str]:
    """A chapter's notebook, and those after it that have no exercises of their own."""
    names = [path.stem for path in notebooks()]
    pages = [
        n
        for n in names
        if n == chapter or (n[:2] == chapter[:2] and n > chapter and n not in with_exercises)
    ]
    return [str(Path("notebooks", f"{name}.ipynb")) for name in pages] or ["its statement"]
