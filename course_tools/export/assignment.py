"""Exercise notebooks with their checks, for students who have the course already."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import nbformat

from course_runtime.checker.registry import Folder
from course_runtime.checker.source_scanning import find_function_names
from course_tools.exceptions import CourseError
from course_tools.export.packing import copy_checks, new_export
from course_tools.grading.rubric import Scheme, figure
from course_tools.notebooks.catalog import Question, Syllabus
from course_tools.notebooks.sources import SourceCell, as_notebook, read_source
from course_tools.paths import sources_in

INTRODUCTION = """\
# {title}

This is worth {total} points. Run each set-up cell first. Then write each function, run its cell, \
and run the `check` under it. If you are stuck, run `hint({first})`, say, in a new cell: each call \
gives one more hint. Save the notebook before you hand it in."""
HELPERS = "# Earlier exercises, which you may call unless an exercise's rules say otherwise"


def export_handout(out: Path, syllabus: Syllabus, scheme: Scheme, name: str | None) -> str:
    """One notebook called `name` for an assignment, or else all of the instructor's own."""
    notebook = assignment_notebook(syllabus, scheme) if name else None
    chapters = {syllabus.items[item].chapter for item in scheme.exercises}
    with new_export(out) as folder:
        for own in syllabus.catalogue.folders[1:]:
            if not name:
                write_exercises(own, folder)
            for chapter in chapters.intersection(own.chapters()):
                copy_checks(own, chapter, Folder.beside(folder), solutions=False)
        if notebook:
            nbformat.write(notebook, folder / f"{name}.ipynb")
    return f"Give students {out}. They put all that it holds in their `exercises` folder."


def assignment_notebook(syllabus: Syllabus, scheme: Scheme) -> nbformat.NotebookNode:
    if not scheme.exercises:
        raise CourseError('To hand out an assignment, choose its exercises: exercises = ["cost"].')
    notebook = as_notebook(_assignment(syllabus, scheme), blank=True)
    notebook.metadata.assignment = vars(scheme)
    return notebook


def write_exercises(source: Folder, target: Path) -> None:
    """Every exercise notebook, blanked afresh in case it has been worked in, and its checks."""
    for path in sources_in(source.solutions):
        copy_checks(source, path.stem, Folder.beside(target), solutions=False)
        nbformat.write(read_source(path, blank=True), target / f"{path.stem}.ipynb")


def _assignment(syllabus: Syllabus, scheme: Scheme) -> list[SourceCell]:
    total, first = figure(sum(map(scheme.worth, scheme.exercises))), scheme.exercises[0]
    cells = [SourceCell(INTRODUCTION.format(title=scheme.title, total=total, first=first))]
    for chapter in dict.fromkeys(syllabus.items[name].chapter for name in scheme.exercises):
        cells += _chosen_from(chapter, syllabus, scheme)
    return cells


def _chosen_from(chapter: str, syllabus: Syllabus, scheme: Scheme) -> list[SourceCell]:
    """A chapter's set-up, then each chosen exercise with its statement, then its questions."""
    exercises = {exercise.name: exercise for exercise in syllabus.catalogue.exercises(chapter)}
    chosen = [name for name in exercises if name in scheme.exercises]
    left_out = exercises.keys() - chosen
    opening, *sections = _sections(syllabus.source(chapter), exercises.keys())
    cells = [_opening(cell) for cell in opening]
    # A statement may say "you may call `gradient`", though that exercise has not been set.
    helpers = {
        n: path for c in chosen for n, path in exercises[c].stand_ins.items() if n in left_out
    }
    if helpers:
        lines = [f"from {path.replace(':', ' import ')}" for path in helpers.values()]
        cells.append(SourceCell("\n".join([HELPERS, *lines]), True))
    for section in sections:
        for name in filter(lambda name: _defines(section, name), chosen):
            cells += _without_uses_of(left_out, _with_points(section, scheme.worth(name)))
            break
    for item in map(syllabus.items.get, scheme.exercises):
        if isinstance(item, Question) and item.chapter == chapter:
            heading = SourceCell(f"## Question {item.name}")
            asked = [heading, SourceCell(item.asked), SourceCell("", tags=("answer",))]
            cells += _with_points(asked, scheme.worth(item.name))
    return cells


def _sections(cells: list[SourceCell], names: Collection[str]) -> list[list[SourceCell]]:
    """The opening, then a section for each heading, or each exercise that has none of its own."""
    sections: list[list[SourceCell]] = [[]]
    for cell, following in zip(cells, [*cells[1:], SourceCell("")]):
        is_statement = any(_defines([following], name) for name in names)
        is_taken = len(sections) == 1 or any(_defines(sections[-1], name) for name in names)
        starts = (
            cell.text.startswith("## ") or "answer" in following.tags or (is_statement and is_taken)
        )
        if starts and not cell.is_code:
            sections.append([])
        sections[-1].append(cell)
    return sections


def _defines(cells: list[SourceCell], name: str) -> bool:
    return any(cell.is_code and name in find_function_names(cell.text) for cell in cells)


def _opening(cell: SourceCell) -> SourceCell:
    """A chapter's title becomes a heading, and its instructions give way to the assignment's."""
    if cell.is_code:
        return cell
    kept = [part for part in cell.text.split("\n\n") if not part.startswith("Run the cell below")]
    text = re.sub(r"^# Exercises (?=\d)", "## Chapter ", "\n\n".join(kept))
    return replace(cell, text=re.sub(r"^# ", "## From ", text))


def _with_points(section: list[SourceCell], worth: float) -> list[SourceCell]:
    heading, _, rest = section[0].text.partition("\n")
    points = f"({figure(worth)} point{'s' * (worth != 1)})"
    text = (
        f"{heading} {points}\n{rest}" if heading.startswith("#") else f"{points} {section[0].text}"
    )
    return [replace(section[0], text=text.rstrip()), *section[1:]]


def _without_uses_of(names: set[str], section: list[SourceCell]) -> list[SourceCell]:
    """Without the illustrations that need other answers, and the words that lead up to them."""
    kept: list[SourceCell] = []
    for cell in section:
        if not (cell.is_illustration and names.intersection(re.findall(r"\w+", cell.text))):
            kept.append(cell)
        elif not kept[-1].is_code:
            kept.pop()
    return [cell for cell in kept if not cell.text.startswith("**Next:**")]
