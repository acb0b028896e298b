"""Gather a chapter's demos, questions and answers into the notebook that Voilà runs."""

from string import ascii_uppercase
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from course_runtime.markdown import typeset
from course_runtime.questions import Question, ask
from course_runtime.questions.math_style import build_math_stylesheet
from course_runtime.questions.rendering import as_html
from course_tools.exceptions import CourseError
from course_tools.notebooks.sources import KERNEL
from course_tools.paths import notebooks


def lecture(chapter: int) -> NotebookNode:
    """A cell for each screen: it shows the demo, and its metadata holds the text."""
    screens = []
    for path in notebooks(chapter=chapter):
        cells = nbformat.read(path, as_version=4).cells
        for predict, demo in zip(cells, cells[1:]):
            if "demo" in demo.metadata.get("tags", []):
                name = _saved("demo", demo, path.name)
                screens.append(_screen(ask(*_saved("question", predict, path.name)).question, name))
    if not screens:
        raise CourseError(f"Chapter {chapter} has no demos to present.")
    metadata = {"kernelspec": KERNEL, "chapter": chapter, "math_css": build_math_stylesheet()}
    return new_notebook(cells=screens, metadata=metadata)


def _screen(question: Question, name: str) -> NotebookNode:
    right = question.answer
    letter = ascii_uppercase[question.options.index(right)]
    named = f"Answer: {right.said}" if right.span else letter
    spelt_out = "" if right.span else f"{right.text.removesuffix('.')}."
    answer = typeset(f"**{named}.** {spelt_out} {right.reason}")
    text = {"question": as_html(question), "answer": answer}
    code = f"from course_tools.present.layout import DemoLayout\nDemoLayout({name!r})"
    return new_code_cell(code, metadata=text)


def _saved(kind: str, cell: NotebookNode, notebook: str) -> Any:
    """The name under which a cell's saved output shows a demo or a question."""
    for output in cell.get("outputs", []):
        if name := output.get("metadata", {}).get(kind):
            return name
    raise CourseError(
        f"In {notebook}, the cell `{cell.source}` has no saved {kind}. "
        "Run that notebook and save it, or rebuild it with `course build`."
    )
