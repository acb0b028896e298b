"""feedback.zip, named so that Moodle's or Canvas's bulk upload gives each page to its student."""

import io
import json
import zipfile
from collections import defaultdict
from pathlib import Path

from course_tools.atomic import write_atomically
from course_tools.grading.archives import is_zip
from course_tools.grading.scoring import GRADED, Row
from course_tools.grading.submissions import Identity


def write_returns(rows: list[Row], folder: Path) -> int:
    """Pack the finished pages. Returns how many files the zip holds."""
    pages = defaultdict(list)
    for row in rows:
        if row.status == GRADED and not row.match.problem and (identity := _address(row)):
            pages[identity].append(folder / "feedback" / row.entry.page)
    if pages or (folder / "feedback.zip").exists():
        with (
            write_atomically(folder / "feedback.zip") as draft,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            for identity, own in pages.items():
                (_for_moodle if identity.system == "Moodle" else _for_canvas)(
                    archive, identity, own
                )
    return len(pages)


def _address(row: Row) -> Identity | None:
    """Canvas takes feedback only on a file that it holds, and Moodle only under a number."""
    for identity in (each.identity for each in row.rivals):
        if identity.system == "Moodle" and identity.id:
            return Identity(identity.student, "Moodle", identity.id)
        if identity.attachment and identity.part.lower().endswith((".ipynb", ".zip")):
            return identity
    return None


def _for_moodle(archive: zipfile.ZipFile, identity: Identity, pages: list[Path]) -> None:
    folder = f"{identity.student.replace('_', ' ')}_{identity.id}_assignsubmission_file_"
    for number, page in enumerate(pages, 1):
        archive.write(page, f"{folder}/feedback{f'-{number}' * (number > 1)}.html")


def _for_canvas(archive: zipfile.ZipFile, identity: Identity, pages: list[Path]) -> None:
    """Canvas names the feedback after the student's own file, so it must be a file of that kind."""
    # It takes the first two numbers for the student and the file, so a group's name may have none.
    before, numbers, after = identity.part.partition(f"_{identity.id}_{identity.attachment}_")
    name = (
        identity.student.replace("_", "-") if any(map(str.isdigit, before.split("_"))) else before
    )
    if is_zip(identity.part):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as inner:
            for number, page in enumerate(pages, 1):
                inner.write(page, f"feedback-{number}.html")
        archive.writestr(name + numbers + after, packed.getvalue())
    else:
        archive.writestr(name + numbers + after, _as_notebook(pages[0]))


def _as_notebook(page: Path) -> str:
    body = page.read_text("utf-8").partition("<main>")[2].rpartition("</main>")[0]
    shown = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cell: dict[str, object] = {
        "cell_type": "code",
        "metadata": {},
        "execution_count": None,
        "outputs": [shown],
    }
    cells = [{**cell, "source": "# Your feedback"}]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
