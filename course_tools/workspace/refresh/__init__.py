"""`course start --refresh`: update a work directory, and keep all that was written in it.

statements   the names that each statement of a cell reads and binds
dataflow     which statement gave each name its value
removed_api  statements that use what the course no longer has
linking      merged notebooks in which every cell finds the values that it expects
transaction  replacing several files, so that an interruption loses nothing
"""

import filecmp
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import nbformat

from course_tools.exceptions import CourseError
from course_tools.notebooks.merging import Json
from course_tools.paths import course_files, format_command, is_course_source
from course_tools.workspace.refresh.linking import MergedPage, merge_pages
from course_tools.workspace.refresh.transaction import replace_files


def find_outdated_notebooks(work: Path) -> list[Path]:
    """Return the notebooks in `work` that were built from another version of the course."""
    return [
        copy
        for original, copy in course_files(work)
        if copy.suffix == ".ipynb"
        and _get_version(_read_notebook(copy)) not in (None, _get_version(_read_notebook(original)))
    ]


def format_refresh_advice(work: Path) -> str | None:
    """Return how to refresh `work`, or None if it is up to date or is not a work directory."""
    if is_course_source(work) or not (outdated := find_outdated_notebooks(work)):
        return None
    return (
        f"Notebooks that are older than the course: {len(outdated)}. They may fail, for example "
        "with an ImportError, until you refresh them. Your answers and notes stay. "
        f"Close JupyterLab, then run\n  {format_command('start', work, '--refresh')}"
    )


def refresh(work: Path) -> Iterator[str]:
    """Update the outdated notebooks and the docs in `work`, and yield a line about each."""
    contents: dict[Path, bytes] = {}
    report: dict[Path, str] = {}
    files = course_files(work)
    for directory in sorted({copy.parent for _, copy in files}):
        originals = {c.name: o for o, c in files if c.parent == directory and c.suffix == ".ipynb"}
        for path, content, line in _merge_directory(directory, originals):
            report[path] = line
            contents |= {path: content} if content else {}
    for original, copy in files:
        if copy.suffix != ".ipynb" and copy.is_file() and not filecmp.cmp(copy, original, False):
            contents[copy], report[copy] = original.read_bytes(), "refreshed."
    try:
        backup_directory = replace_files(work, contents) if contents else None
    except OSError as error:
        raise CourseError(
            f"Cannot refresh {error.filename or work}: {error.strerror}. Nothing is lost. "
            f"Fix that, then run\n  {format_command('start', work, '--refresh')}"
        ) from None
    yield from (f"{path.relative_to(work)}: {line}" for path, line in sorted(report.items()))
    yield f"The old files are in {backup_directory}." if backup_directory else "Nothing to refresh."


def _merge_directory(
    directory: Path, originals: dict[str, Path]
) -> Iterator[tuple[Path, bytes | None, str]]:
    """Yield each notebook's path, its new content if it has any, and a line for the report."""
    old_pages, notebooks = {}, {}
    for name, original in originals.items():
        copy, today = _read_notebook(directory / name), _read_notebook(original)
        if copy is None or today is None or _get_version(copy) is None:
            yield directory / name, None, "skipped, because it is damaged or is not the course's."
        elif _get_version(copy) == _get_version(today):
            notebooks[name] = copy  # up to date, but it may receive cells from another page
        else:
            old_pages[name], notebooks[name] = copy["cells"], today
    if not old_pages:
        return
    new_pages = {name: notebook["cells"] for name, notebook in notebooks.items()}
    for name, page in merge_pages(old_pages, new_pages).items():
        if name in old_pages or page.cells != new_pages[name]:
            notebook = nbformat.from_dict(notebooks[name] | {"cells": page.cells})
            text = nbformat.v4.writes(notebook, ensure_ascii=False) + "\n"
            yield directory / name, text.encode(errors="backslashreplace"), _describe(name, page)


def _describe(name: str, page: MergedPage) -> str:
    parts = ["refreshed."]
    for origin, count in Counter(page.origins).items():
        where = "kept" if origin == name else f"moved here from {origin}"
        parts.append(f"Cells of yours {where}: {count}.")
    if page.disabled_count:
        parts.append(
            "Cells with lines turned into comments, because they use something that the course "
            f"no longer has: {page.disabled_count}."
        )
    return " ".join(parts)


def _read_notebook(path: Path) -> Json | None:
    """Return None for a missing or damaged file. A notebook need not pass nbformat's validation."""
    with suppress(OSError, ValueError, AttributeError, TypeError, KeyError, RecursionError):
        notebook: Json = json.loads(path.read_bytes())
        notebook["metadata"] = dict(notebook["metadata"])
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
            cell["cell_type"], cell["metadata"] = (
                str(cell["cell_type"]),
                dict(cell.get("metadata") or {}),
            )
            if cell["cell_type"] == "code":
                cell["outputs"] = [o for o in cell.get("outputs") or [] if "output_type" in o]
                cell.setdefault("execution_count", None)
        return notebook
    return None


def _get_version(notebook: Json | None) -> str | None:
    return notebook["metadata"].get("built_from") if notebook else None
