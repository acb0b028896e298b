"""The answers in a notebook that the student loads into a page."""

import json
import textwrap
from typing import Any

from course_runtime.checker.source_scanning import find_function_names
from course_tools.exceptions import Ungradable
from course_tools.notebooks.merging import carry_over
from course_tools.notebooks.reader import read_notebook

type Json = dict[str, Any]


def read(text: str, blank: Json, boxes: list[Json]) -> Json:
    """What belongs in each of the page's boxes, by its key. A box has its cell's id, and a kind."""
    try:
        code = "\n".join(cell.source for cell in read_notebook(text.encode()).code)
        uploaded = _with_whole_sources(json.loads(text))
    except Ungradable as error:
        return {"error": str(error)}
    except KeyError, TypeError:
        return {"error": "The file is damaged, or comes from a very old Jupyter."}
    answers = [box for box in boxes if box["kind"] == "answer"]
    defined = find_function_names(code, include_nested=True)
    if answers and not any(box["key"] in defined for box in answers):
        return {
            "error": "This notebook has none of this page's exercises. Is it another chapter's?"
        }

    given = {cell["id"]: cell["source"] for cell in _with_whole_sources(blank)["cells"]}
    carry_over(uploaded, blank)
    by_cell = {box["cell"]: box for box in boxes if box["kind"] != "scratch"}
    scratch = {box["cell"]: box["key"] for box in boxes if box["kind"] == "scratch"}
    found: dict[str, list[str]] = {}
    # A cell of the student's own joins the written answer or the check that it follows.
    # Just before an answer or its check, it is a helper, and joins that answer.
    target, waiting = next(iter(scratch.values()), ""), list[Json]()
    end: Json = {"id": None}
    for cell in [*blank["cells"], end]:
        box = by_cell.get(cell["id"])
        if not box and cell["id"] and cell["source"] != given.get(cell["id"]):
            waiting.append(cell)
            if cell["id"] not in scratch:
                continue
        home = box["key"] if box and box["kind"] == "answer" else target
        is_prose = any(b["key"] == home and b["kind"] == "written" for b in boxes)
        found.setdefault(home, []).extend(_as_text(own, is_prose) for own in waiting)
        waiting = []
        if box:
            found.setdefault(box["key"], []).append(cell["source"])
            target = box["key"] if box["kind"] in ("answer", "written") else target
        target = scratch.get(cell["id"], target)
    return {"found": {key: "\n\n".join(parts) for key, parts in found.items() if parts}}


def _as_text(cell: Json, is_prose: bool) -> str:
    is_note = cell["cell_type"] != "code" and not is_prose
    return textwrap.indent(cell["source"], "# ") if is_note else cell["source"]


def _with_whole_sources(notebook: Json) -> Json:
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
    return notebook
