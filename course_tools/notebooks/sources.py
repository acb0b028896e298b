"""Turn a jupytext source into the cells of a chapter, a solution or a blank exercise."""

import ast
import hashlib
import inspect
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from course_runtime.checker.registry import COURSE, Catalogue, Folder
from course_runtime.checker.restrictions import in_words
from course_runtime.checker.source_scanning import find_function_names
from course_runtime.questions.rendering import folded

if TYPE_CHECKING:
    from nbformat import NotebookNode

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
SOLUTION = re.compile(r"^( *)# BEGIN SOLUTION\n(.*?)\n *# END SOLUTION$", re.MULTILINE | re.DOTALL)
PLACEHOLDER = r"\1raise NotImplementedError  # your code goes here"
NOTICE = "What to notice (open this after you have tried the demo)"
ANSWER_SPACE = "*Your answer: double-click here to write it.*"


@dataclass(frozen=True)
class SourceCell:
    text: str
    is_code: bool = False
    tags: tuple[str, ...] = ()
    alt: str = ""
    wording: str = ""  # a digest of the question that it asks, so that a change counts as drift

    @property
    def is_illustration(self) -> bool:
        """Code that puts the answers to use, and is neither an answer, a check nor set-up."""
        return self.is_code and not re.search(
            r"(?m)^(def |class |import |from |check\()", self.text
        )


def split_source(source: Path) -> list[SourceCell]:
    """A source's cells, with the textbook's code pasted in where they ask for it."""
    import jupytext

    cells = []
    for read in jupytext.reads(source.read_text("utf-8-sig"), fmt="py:percent").cells:
        tags, alt = tuple(read.metadata.get("tags", [])), read.metadata.get("alt", "")
        cell = SourceCell(read.source, read.cell_type == "code", tags, alt)
        if name := read.metadata.get("name"):
            call = f'ask("{source.stem}", "{name}")'
            cell = SourceCell(call, True, tags, wording=_digest(cell.text))
        if "notice" in tags:
            cell = replace(cell, text=folded(NOTICE, cell.text))
        if "textbook" in tags:
            cell = replace(cell, text="\n\n\n".join(map("\n".join, _definitions(cell.text))))
        if "textbook-solution" in tags:
            [(head, body)] = _definitions(cell.text)
            cell = SourceCell(f"{head}\n    # BEGIN SOLUTION\n{body}\n    # END SOLUTION", True)
        cells.append(cell)
    return _with_rules(cells, source)


def _with_rules(cells: list[SourceCell], source: Path) -> list[SourceCell]:
    """End each exercise's statement with what its check forbids."""
    if source.parents[1].name != "solutions":
        return cells
    folder = Folder.beside(source.parents[1].resolve())
    catalogue = COURSE if folder in COURSE.folders else Catalogue(folder)
    for exercise in catalogue.exercises(source.stem):
        defines = (
            n
            for n, cell in enumerate(cells)
            if cell.is_code and exercise.name in find_function_names(cell.text, include_nested=True)
        )
        statements = [n for n in range(next(defines, 0)) if not cells[n].is_code]
        if statements and exercise.bans:
            cell = cells[statements[-1]]
            cells[statements[-1]] = replace(cell, text=f"{cell.text}\n\n{in_words(exercise.bans)}")
    return cells


def read_source(source: Path, blank: bool = False) -> NotebookNode:
    return as_notebook(split_source(source), blank)


def as_notebook(cells: list[SourceCell], blank: bool) -> NotebookNode:
    """A notebook with no outputs and, if `blank`, no answers."""
    from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

    notebook, seen = new_notebook(metadata={"kernelspec": KERNEL}), Counter[str]()
    for cell in cells:
        if blank and "solution" in cell.tags:
            continue
        if blank and "answer" in cell.tags:
            cell = SourceCell(ANSWER_SPACE)
        text = SOLUTION.sub(PLACEHOLDER if blank else r"\2", cell.text)
        seen[text] += 1
        metadata: dict[str, Any] = {"tags": list(cell.tags), "alt": cell.alt}
        metadata["wording"] = cell.wording
        metadata = {key: value for key, value in metadata.items() if value}
        make = new_code_cell if cell.is_code else new_markdown_cell
        notebook.cells.append(make(text, id=cell_id(text, seen[text]), metadata=metadata))
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    notebook.metadata.built_from = fingerprint(notebook)
    return notebook


def cell_id(text: str, occurrence: int) -> str:
    """Made from a cell's text, so it shows later whether that text has been changed."""
    return _digest(f"{occurrence} {text}")


def fingerprint(notebook: NotebookNode) -> str:
    """A digest of all that an author writes, and of nothing that running a notebook changes."""
    written = [
        (cell.cell_type, cell.source, cell.metadata.get("tags", []), cell.metadata.get("alt"))
        for cell in notebook.cells
    ]
    wordings = [cell.metadata.wording for cell in notebook.cells if "wording" in cell.metadata]
    return _digest(ascii(written + wordings))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _definitions(imports: str) -> list[tuple[str, str]]:
    """The head and body of each function that `imports` names: the code shown is that shipped."""
    functions = [
        resolve_name(f"{line.module}:{alias.name}")
        for line in ast.parse(imports).body
        if isinstance(line, ast.ImportFrom)
        for alias in line.names
    ]
    return [_without_annotations(inspect.getsource(function)) for function in functions]


def _without_annotations(source: str) -> tuple[str, str]:
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    for node in ast.walk(function.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    body = "\n".join(source.splitlines()[function.body[0].lineno - 1 :])
    body = re.sub(r"^( +\w+): [\w\[\], |.]+ = ", r"\1 = ", body, flags=re.MULTILINE)
    parameters = ast.unparse(function.args).replace("e-0", "e-")  # 1e-9, as it was typed
    return f"def {function.name}({parameters}):", body
