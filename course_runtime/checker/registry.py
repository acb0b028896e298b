"""Find exercises: the course's, and those in other folders of the same layout.

A chapter called NAME is made of up to three files:

    exercises/checks/NAME.py   exercises whose code students may see
    solutions/checks/NAME.py   transfer tasks, whose code they never get
    solutions/src/NAME.py      the notebook, which gives their order and their solutions

In a student's copy, exercises/checks/NAME.json takes the place of the last two.
"""

import traceback
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from course_runtime.checker.answer_keys import restore
from course_runtime.checker.execution import error_text
from course_runtime.checker.exercise import Exercise
from course_runtime.checker.solution_loader import Solutions, checked_names
from course_runtime.exceptions import ExerciseError
from course_runtime.paths import MATERIAL


@dataclass(frozen=True)
class Folder:
    """Where one author's exercises are."""

    exercises: Path
    solutions: Path

    @classmethod
    def at(cls, root: Path) -> Folder:
        return cls(root / "exercises", root / "solutions")

    @classmethod
    def beside(cls, notebooks: Path) -> Folder:
        """The exercises for the notebooks in a directory, which may have any name."""
        if notebooks.name == "solutions":
            return cls.at(notebooks.parent)
        return cls(notebooks, notebooks.parent / "solutions")

    def public(self, chapter: str) -> Path:
        return self.exercises / "checks" / f"{chapter}.py"

    def secret(self, chapter: str) -> Path:
        return self.solutions / "checks" / f"{chapter}.py"

    def source(self, chapter: str) -> Path:
        return self.solutions / "src" / f"{chapter}.py"

    def chapters(self) -> list[str]:
        files = [*self.exercises.glob("checks/*"), *self.solutions.glob("checks/*")]
        names = {path.stem for path in files if path.suffix in (".py", ".json")}
        return sorted(name for name in names if name[0].isalnum())


class Catalogue:
    """The exercises of several folders. A chapter is read when it is first needed.

    A later folder adds chapters, or adds exercises to a chapter of the same name.
    """

    def __init__(self, *folders: Folder) -> None:
        self.folders = list(dict.fromkeys([Folder.at(MATERIAL), *folders]))
        self._loaded: dict[str, list[Exercise]] = {}

    @cached_property
    def chapters(self) -> list[str]:
        return list(dict.fromkeys(name for folder in self.folders for name in folder.chapters()))

    def exercises(self, chapter: str) -> list[Exercise]:
        """A chapter's exercises, in the order of its notebook."""
        if chapter not in self._loaded:
            found: dict[str, Exercise] = {}
            for folder in self.folders:
                for name, exercise in read_chapter(folder, chapter).items():
                    earlier = {n: e.textbook for n, e in found.items() if e.textbook}
                    found.setdefault(name, replace(exercise, stand_ins=earlier))
            self._loaded[chapter] = list(found.values())
        return self._loaded[chapter]

    def __iter__(self) -> Iterator[Exercise]:
        for chapter in self.chapters:
            yield from self.exercises(chapter)

    def find(self, name: str) -> Exercise | None:
        return next((exercise for exercise in self if exercise.name == name), None)


COURSE = Catalogue()


def read_chapter(folder: Folder, chapter: str) -> dict[str, Exercise]:
    """The exercises that one folder declares for a chapter."""
    public, secret, source = folder.public(chapter), folder.secret(chapter), folder.source(chapter)
    public_names = _run(public)
    found = _declared(public_names)
    if misplaced := [name for name, exercise in found.items() if exercise.transfer]:
        raise ExerciseError(f"`{misplaced[0]}` is a transfer task, so declare it in {secret}.")
    found |= {name: replace(e, transfer=True) for name, e in _declared(_run(secret)).items()}
    if source.exists():
        found = {name: found[name] for name in checked_names(source) if name in found} | found
        for name, exercise in found.items():
            solution = getattr(Solutions(secret), name)
            found[name] = replace(exercise, reference=exercise.reference or solution)
    elif public.with_suffix(".json").exists():
        found = restore(public.with_suffix(".json"), found)
    for name, exercise in found.items():
        verify = exercise.verify or public_names.get(f"verify_{name}")
        if not (exercise.reference or exercise.stored or verify):
            raise ExerciseError(f"`{name}` has no solution: {source} is missing.")
        found[name] = replace(exercise, verify=verify, chapter=chapter)
    return found


def _declared(names: dict[str, Any]) -> dict[str, Exercise]:
    return {value.name: value for value in names.values() if isinstance(value, Exercise)}


def _run(path: Path) -> dict[str, Any]:
    """The names in a file of checks, if there is one."""
    spec = spec_from_file_location(f"{path.parents[1].name}.checks.{path.stem}", path)
    if not (path.exists() and spec and spec.loader):
        return {}
    try:
        spec.loader.exec_module(module := module_from_spec(spec))
    except Exception as error:
        steps = traceback.extract_tb(error.__traceback__)
        lines = "".join([f", line {s.lineno}" for s in steps if s.filename == str(path)][-1:])
        raise ExerciseError(f"Cannot read {path}{lines}: {error_text(error)}") from error
    return vars(module)
