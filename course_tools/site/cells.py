"""Turn a notebook's cells into a page's: demos, questions, boxes to work in, and folded code."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output

from course_runtime.questions.rendering import as_html, ask
from course_tools.notebooks.sources import ANSWER_SPACE
from course_tools.site.editable_cells import boxes_of
from course_tools.site.rendering import render
from course_tools.site.substitutions import FULL_COURSE, reworded

TO_WORK_IN = ("exercises", "assignments")
SECTION_LINK = re.compile(r"(?:(?<=\.ipynb)|(?<=\]\())#[\w-]+(?=\))")  # Jupyter keeps capitals
GOALS = re.compile(r"(?m)^.*\*\*You will learn to\*\*(?s:.*?)^\*\*You need\b.*")
ASSIGNMENT = re.compile(r"[\w, ]+ [-+]?= (?!plt\.)")
MOST_TO_PREPARE_A_FIGURE = 4  # assignments


def _outputs(notebook: NotebookNode) -> Iterator[tuple[NotebookNode, NotebookNode]]:
    """Each output that is more than printed text, with its cell."""
    for cell in notebook.cells:
        yield from ((cell, output) for output in cell.get("outputs", []) if "data" in output)


def for_the_web(
    original: NotebookNode, path: Path, demos: dict[str, Any], note: str
) -> NotebookNode:
    notebook = nbformat.from_dict(original)
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source != ANSWER_SPACE:
            cell.source = reworded(cell.source, is_chapter=path.parent.name == "notebooks")
            cell.source = SECTION_LINK.sub(lambda found: found[0].lower(), cell.source)
        elif cell.cell_type == "code" and (label := _fold_label(cell)):
            cell.metadata.tags = ["hide-input"]
            cell.metadata.mystnb = {"code_prompt_show": label, "code_prompt_hide": label}
    title, _, rest = notebook.cells[0].source.partition("\n")
    if path.parent.name == "solutions":  # one source gives both, under one title
        title = title.replace("Exercises", "Solutions", 1)
    rest = GOALS.sub(r'<div class="goals">\n\n\g<0>\n\n</div>', rest)
    notebook.cells[0].source = f"{title}\n{rest}"
    for cell, output in _outputs(notebook):
        if demo := demos.get(output.metadata.get("demo")):
            _show_only(cell, render("demo.html", demo=demo, root="../"))
        elif "question" in output.metadata:
            _show_only(cell, as_html(ask(*output.metadata.question).question))
        elif "image/png" in output.data:
            alt = cell.metadata.get("alt") or output.metadata.get("image/png", {}).get("alt", "")
            cell.metadata.mystnb = cell.metadata.get("mystnb", {}) | {"image": {"alt": alt}}
        elif output.metadata.get("has_still"):
            _show_only(cell, f'<p class="web-note">The {FULL_COURSE} has a button here.</p>')
    if path.parent.name in TO_WORK_IN:
        boxes = boxes_of(notebook)
        notebook.cells = [
            _html_cell(render("box.html", box=box)) if (box := boxes.get(cell.id)) else cell
            for cell in notebook.cells
            if boxes.get(cell.id, True)
        ]
    notebook.cells.insert(1, _html_cell(note))
    return notebook


def _fold_label(cell: NotebookNode) -> str:
    """Code that only sets up or draws is folded. If it prints or computes much, it also teaches."""
    if cell.source.startswith(("import ", "from ")) and "\nuse_style()" in cell.source:
        return "Set-up code"
    computing = [line for line in cell.source.splitlines() if ASSIGNMENT.match(line)]
    teaches = "print(" in cell.source or len(computing) > MOST_TO_PREPARE_A_FIGURE
    return "Code for this figure" if "alt" in cell.metadata and not teaches else ""


def _html_cell(html: str) -> NotebookNode:
    return _show_only(new_code_cell("pass"), html)  # an empty cell would be left out


def _show_only(cell: NotebookNode, html: str) -> NotebookNode:
    cell.outputs = [new_output("display_data", {"text/html": html})]
    cell.metadata.tags = ["remove-input"]
    return cell
