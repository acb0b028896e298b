"""All that can earn marks: the checked exercises and the written questions, by chapter."""

import re
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

from course_lib.checks import Exercise
from course_runtime.checker.registry import COURSE, Catalogue
from course_tools.exceptions import CourseError
from course_tools.notebooks.sources import SourceCell, split_source


@dataclass(frozen=True)
class Question:
    name: str  # "1.A": its chapter, and its place among that chapter's questions
    chapter: str
    asked: str
    model_answer: str

    @property
    def opening(self) -> str:
        """Its bold title or else its first line, which finds it if the rest has been reworded."""
        title = re.search(r"(?m)^\*\*.+?\*\*", self.asked)
        return title[0] if title and len(title[0]) > 12 else self.asked.partition("\n")[0]


@dataclass(frozen=True)
class Sheet:
    """What a chapter's exercise notebook holds before anybody works in it."""

    cells: frozenset[str]
    illustrations: frozenset[str]  # code cells that define, import and check nothing of their own
    questions: list[Question]


class Syllabus:
    def __init__(self, catalogue: Catalogue = COURSE) -> None:
        self.catalogue = catalogue
        self._sheets: dict[str, Sheet] = {}

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        found: dict[str, Exercise] = {}
        for exercise in self.catalogue:
            found.setdefault(exercise.name, exercise)
        return found

    @cached_property
    def items(self) -> dict[str, Exercise | Question]:
        """Exercises and questions by name, in the course's order."""
        return {item.name: item for name in self.catalogue.chapters for item in self.items_of(name)}

    def items_of(self, chapter: str) -> list[Exercise | Question]:
        return [*self.catalogue.exercises(chapter), *self.sheet(chapter).questions]

    def label(self, chapter: str) -> str:
        """What people call a chapter: the course's by number, and any other by name."""
        return (
            chapter.partition("_")[0].removeprefix("0") if chapter in COURSE.chapters else chapter
        )

    def chapter(self, text: str) -> str:
        """The chapter meant by "4", "04" or "04_feature_scaling"."""
        for name in self.catalogue.chapters:
            if text in (name, self.label(name), f"0{self.label(name)}"):
                return name
        raise CourseError(f"There are no exercises for chapter {text}.")

    def source(self, chapter: str) -> list[SourceCell]:
        """The cells of a chapter's solution notebook. The student edition has none."""
        paths = [folder.source(chapter) for folder in reversed(self.catalogue.folders)]
        return next((split_source(path) for path in paths if path.exists()), [])

    def sheet(self, chapter: str) -> Sheet:
        if chapter not in self._sheets:
            cells = self.source(chapter)
            pairs = [(a, b) for a, b in zip(cells, cells[1:]) if "answer" in b.tags]
            questions = [
                Question(
                    f"{self.label(chapter)}.{letter}",
                    chapter,
                    re.sub(r"^## .*\n+", "", asked.text),
                    answer.text,
                )
                for letter, (asked, answer) in zip(ascii_uppercase, pairs)
            ]
            # An instructor's cell may set up data that an answer needs.
            is_ours = not any(own.source(chapter).exists() for own in self.catalogue.folders[1:])
            self._sheets[chapter] = Sheet(
                frozenset(cell.text for cell in cells if "answer" not in cell.tags),
                frozenset(cell.text for cell in cells if cell.is_illustration and is_ours),
                questions,
            )
        return self._sheets[chapter]
