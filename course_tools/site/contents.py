"""The book's contents, for the menu and the front page."""

import re
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from course_tools.paths import chapter_of

PART_TWO = 8  # its first chapter
TITLE = re.compile(r"# (?:Exercises |Primer )?(\d+[a-z]?|[A-Z])(, continued)?\. ([^:\n]+)")
QUESTIONS = {
    "0": "How much Python do you need?",
    "A": "What does a matrix do to a vector?",
    "A2": "Can a matrix be undone, and what does it only stretch?",
    "B": "How far can you trust an average?",
    "1": "How wrong is a line?",
    "2": "Which way is downhill?",
    "2b": "How long may a step be?",
    "3": "Can one equation give the best fit?",
    "4": "Why do the units change the speed?",
    "5": "When should the steps shrink, and when do you stop?",
    "5b": "Can each step read just a few rows?",
    "6": "What if two columns say the same thing?",
    "6b": "Which directions in a table are strong?",
    "6c": "How do you keep a fit from following the noise?",
    "7": "Which method suits which table?",
    "7b": "Can descent arrive in fewer steps?",
    "7c": "What will this house sell for?",
    "8": "How well do a few columns rebuild the rest?",
    "9": "Which column should you pick next?",
    "10": "Can you improve a choice that you have made?",
    "10b": "Can you score every swap without trying any?",
    "11": "How bad can the result be?",
    "11b": "Can any method stay near the floor on every matrix?",
    "12": "Does the choice work on new rows?",
    "12b": "Which settings are worth their cost?",
    "13": "What does a table of your own say?",
}


@dataclass(frozen=True)
class Entry:
    """A page with no number goes by its whole title."""

    path: Path
    number: str = ""
    name: str = ""

    @property
    def question(self) -> str:
        return QUESTIONS.get(self.number, "")


def contents_of(notebooks: dict[Path, NotebookNode], docs: list[Path]) -> dict[str, list[Entry]]:
    chapters, exercises, solutions = (
        [_entry(path, each) for path, each in notebooks.items() if path.parent.name == folder]
        for folder in ("notebooks", "exercises", "solutions")
    )
    sheets = [path for path in docs if path.stem in ("formulas", "glossary")]
    return {
        "Part I: Fit": [each for each in chapters if chapter_of(each.path) < PART_TWO],
        "Part II: Choose": [each for each in chapters if chapter_of(each.path) >= PART_TWO],
        "Assignments": [Entry(path) for path in notebooks if path.parent.name == "assignments"],
        "Exercises": exercises,
        "Solutions": solutions,
        "Reference": [Entry(path) for path in (*sheets, Path("library.rst"), Path("textbook.md"))],
        "Guides": [Entry(path) for path in docs if path not in sheets],
    }


def _entry(path: Path, notebook: NotebookNode) -> Entry:
    title = TITLE.match(notebook.cells[0].source)
    return Entry(path, title[1] + "2" * bool(title[2]), title[3]) if title else Entry(path)
