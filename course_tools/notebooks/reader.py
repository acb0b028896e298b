"""Read the cells of a notebook that may be damaged, or may not be a notebook at all."""

import json
import re
from dataclasses import dataclass, field
from typing import IO, Any

from course_tools.exceptions import Ungradable

MAX_BYTES = 50_000_000
MAX_CODE, MAX_LINES = 300_000, 10_000  # an exercise notebook has a hundredth of that
MAX_PRINTED = 5_000
TICK = re.compile(r"✓ (\w+):")


def too_large() -> Ungradable:
    return Ungradable("too large", f"The file is over the limit of {MAX_BYTES // 10**6} MB.")


@dataclass(frozen=True)
class Cell:
    source: str
    is_code: bool = True
    from_chapter: bool = False  # a chapter's display of the textbook
    printed: str = ""  # its saved output, which holds what was typed at any prompt
    ticks: frozenset[str] = frozenset()  # the exercises that its saved output shows as right
    pictures: dict[str, str] = field(default_factory=dict)  # pasted in, as data addresses


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    assignment: Any = None  # as `course export` wrote it, unless the student has changed it

    @property
    def code(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_code]


def read_capped(file: IO[bytes]) -> bytes:
    content = bytearray()
    while block := file.read(2**20):
        content += block
        if len(content) > MAX_BYTES:
            raise too_large()
    return bytes(content)


def read_notebook(content: bytes) -> Notebook:
    """Faults in a notebook's outputs or metadata do not matter, so nbformat is too strict here."""
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        fault = f"is damaged, or is not a notebook ({error})" if content.strip() else "is empty"
        raise Ungradable("unreadable", f"The file {fault}.") from None
    match data:
        case {"cells": list(listed)} | {"worksheets": [{"cells": list(listed)}, *_]}:  # 4 or 3
            cells = [_cell(cell) for cell in listed if isinstance(cell, dict)]
        case _:
            raise Ungradable("unreadable", "The file is not a Jupyter notebook: it has no cells.")
    assignment = _mapping(data.get("metadata")).get("assignment")
    notebook = Notebook([cell for cell in cells if cell.source.strip()], assignment)
    text = "\n".join(cell.source for cell in notebook.code)
    if len(text) > MAX_CODE or text.count("\n") >= MAX_LINES:
        limit = f"{MAX_LINES:,} lines and {MAX_CODE:,} characters"
        raise Ungradable("too large", f"Its code is over the limit of {limit}.")
    return notebook


def _cell(cell: dict[str, Any]) -> Cell:
    is_code = cell.get("cell_type") == "code"
    source = _text(cell.get("source", cell.get("input", "")))
    if source is None and is_code:
        raise Ungradable("unreadable", "The file is damaged: a code cell does not hold text.")
    outputs = [_mapping(output) for output in _list(cell.get("outputs"))]
    printed = "".join(_text(output.get("text")) or "" for output in outputs)
    shown = [_text(_mapping(output.get("data")).get("text/plain")) or "" for output in outputs]
    pictures = {
        name: f"data:{kind};base64,{''.join(encoded.split())}"
        for name, bundle in _mapping(cell.get("attachments")).items()
        for kind in ("image/png", "image/jpeg")
        if (encoded := _text(_mapping(bundle).get(kind)))
    }
    return Cell(
        re.sub(r"\r\n?", "\n", source or ""),
        is_code,
        "textbook" in _list(_mapping(cell.get("metadata")).get("tags")),
        printed[:MAX_PRINTED],
        frozenset(TICK.findall("\n".join([printed, *shown]))),
        pictures,
    )


def _text(value: Any) -> str | None:
    lines = value if isinstance(value, list) else [value]
    if not all(isinstance(line, str) for line in lines):
        return None
    return "".join(lines).encode(errors="replace").decode()  # JSON allows half a character


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
