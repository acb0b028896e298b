"""Decide which of an exercise notebook's cells become boxes to work in, and what each is called.

A box's key names its saved text in the reader's browser, so it must outlast a rewording.
"""

from typing import Any

from nbformat import NotebookNode

from course_runtime.checker.source_scanning import find_check_statements, find_function_names
from course_tools.notebooks.sources import ANSWER_SPACE, SourceCell


def boxes_of(notebook: NotebookNode) -> dict[str, dict[str, Any] | None]:
    """By cell id. A check's cell has none: it becomes the button of the answer that it checks."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    checks = {found[0]: cell for cell in code if (found := find_check_statements(cell.source))}
    boxes: dict[str, dict[str, Any] | None] = {}
    written = 0
    for cell in notebook.cells:
        box = {"cell": cell.id, "key": cell.id, "given": cell.source}
        if cell.source == ANSWER_SPACE:
            boxes[cell.id] = box | {"kind": "written", "key": f"written {(written := written + 1)}"}
        elif cell.cell_type != "code" or cell.id in boxes:
            continue
        elif names := [n for n in find_function_names(cell.source) if n in checks]:
            check = checks[names[-1]]
            boxes[check.id] = None
            about = {"key": names[-1], "check": check.source, "checkCell": check.id}
            boxes[cell.id] = box | about | {"kind": "answer"}
        else:
            is_example = SourceCell(cell.source, True).is_illustration
            boxes[cell.id] = box | {"kind": "example" if is_example else "set-up"}
    return boxes
