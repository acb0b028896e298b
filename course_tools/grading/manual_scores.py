"""marks.xlsx, in which the instructor marks written answers and overrides any other mark."""

import math
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from course_tools.exceptions import CourseError
from course_tools.grading.gradebook import number
from course_tools.grading.rubric import figure
from course_tools.grading.scoring import TOTAL, Row
from course_tools.grading.store import Record
from course_tools.grading.tables import Value, write_workbook

SHEET = "marks.xlsx"
WIDTHS = {"student": 32, "item": 24, "mark": 8, "out of": 8, "automatic": 11, "comment": 50}
WIDTHS |= {"note": 60, "ref": 30}


def read_marks(record: Record) -> None:
    """Take the sheet's entries into the record. A row that has been deleted keeps its entry."""
    if not (path := record.folder / SHEET).exists():
        return
    marks, seen = record.settings.marks, dict[str, dict[str, Any]]()
    for place, cells in _rows(path):
        own = {name: value for name, value in cells.items() if name not in WIDTHS and value != ""}
        entry: dict[str, Any] = {"mark": _mark(cells["mark"], place)}
        entry["comment"] = str(cells["comment"]).strip()
        entry |= {"own columns": own} if own else {}
        if entry["mark"] is None and not entry["comment"] and not own:
            entry = {}
        ref, _, version = str(cells["ref"]).partition(" @")
        if entry and not ref:
            raise CourseError(
                f"{place} has no `ref`, so it is nobody's. Use the rows that are there."
            )
        if entry and seen.get(ref, entry) != entry:
            raise CourseError(f"{place} repeats an earlier row, with another mark or comment.")
        if entry:
            is_new = entry["mark"] != marks.get(ref, {}).get("mark") or ref not in marks
            seen[ref] = entry
            marks[ref] = entry | {"version": version if is_new else marks[ref].get("version", "")}
        elif ref not in seen:
            marks.pop(ref, None)


def require_marks_in_range(rows: list[Row]) -> None:
    """Only a total may go beyond its maximum, as a bonus."""
    for row in rows:
        for item, mark in row.marks.items():
            if row.counts and mark.by_hand is not None and mark.by_hand > mark.worth:
                raise CourseError(
                    f"In {SHEET}, {row.student} has {figure(mark.by_hand)} for {item}, which is "
                    f"out of {figure(mark.worth)}. For a bonus, set the total."
                )


def write_marks(rows: list[Row], record: Record) -> None:
    marks, path = record.settings.marks, record.folder / SHEET
    own = list(
        dict.fromkeys(name for mark in marks.values() for name in mark.get("own columns", {}))
    )

    def line(
        student: str, item: str, ref: str, *middle: Value, note: str, version: str = ""
    ) -> list[Value]:
        entry = marks.get(ref, {})
        given = [student, item, entry.get("mark"), *middle, entry.get("comment"), note]
        extra = [entry.get("own columns", {}).get(name) for name in own]
        return [*given, f"{ref} @{version}", *extra]

    def lines() -> Iterator[list[Value]]:
        yield [*WIDTHS, *own]
        listed = [(item, row) for row in rows if row.total for item in [*row.marks, TOTAL]]
        # What waits for a person comes first, question by question, as on the page of answers.
        order = {item: n for n, item in enumerate(dict.fromkeys(item for item, _ in listed))}
        listed.sort(key=lambda pair: (pair[0].isidentifier(), pair[0] == TOTAL, order[pair[0]]))
        used = set()
        for item, row in listed:
            mark = row.marks.get(item) or row.total
            assert mark
            used.add(mark.ref)
            note, version = mark.note, mark.result.version
            yield line(
                row.student, item, mark.ref, mark.worth, mark.automatic, note=note, version=version
            )
        students = {row.entry.key: row.student for row in rows}
        for ref in sorted(marks.keys() - used):
            key, _, item = ref.partition(" ")
            yield line(students.get(key, ""), item, ref, None, None, note="kept, but not in use")

    record.keep_if_edited(path)
    write_workbook(lines(), path, list(WIDTHS.values()), to_fill_in=(2, 5))
    record.note_written(path)


def _rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row under the headings, wherever they have been moved to."""
    header: list[str] = []
    for count, values in enumerate(_values(path), 1):
        cells = [v if isinstance(v, int | float) else str(v or "") for v in values]
        if header:
            yield (
                f"Row {count} of {SHEET}",
                dict.fromkeys(header, "") | dict(zip(header, cells)),
            )
        elif {"ref", "mark", "comment"} <= {str(cell).strip().lower() for cell in cells}:
            names = [str(cell).strip() or f"column {n}" for n, cell in enumerate(cells, 1)]
            header = [name.lower() if name.lower() in WIDTHS else name for name in names]
            if twice := [name for name in header if header.count(name) > 1]:
                raise CourseError(f"{path} has two columns called `{twice[0]}`. Rename yours.")
    if not header:
        raise CourseError(f"{path} has lost its heading `mark`, `comment` or `ref`. Restore it.")


def _values(path: Path, results: bool = False) -> list[tuple[Any, ...]]:
    """A formula gives its result, or stays text if no spreadsheet has worked it out."""
    try:
        with closing(load_workbook(path, read_only=True, data_only=results)) as book:
            sheet = book["marks"] if "marks" in book.sheetnames else book.worksheets[0]
            sheet.reset_dimensions()  # some programs state too small a range
            lines = [tuple(map(_as_shown, row)) for row in sheet.iter_rows()]
    except (OSError, KeyError, ValueError, SyntaxError, zipfile.BadZipFile) as error:
        raise CourseError(f"Cannot read {path} ({error}). Save it as an Excel workbook.") from None
    if results or not any(str(value).startswith("=") for line in lines for value in line):
        return lines
    pairs = (zip(*both) for both in zip(lines, _values(path, results=True)))
    return [tuple(typed if result is None else result for typed, result in line) for line in pairs]


def _as_shown(cell: Any) -> Any:
    """50% is stored as 0.5, which must not pass for half a point."""
    is_percentage = type(cell.value) in (int, float) and "%" in cell.number_format
    return f"{figure(100 * cell.value)}%" if is_percentage else cell.value


def _mark(value: Any, place: str) -> float | None:
    if str(value).strip() == "":
        return None
    points: Any = number(value) if isinstance(value, str) else value
    if type(points) not in (int, float) or not math.isfinite(points) or points < 0:
        raise CourseError(f"{place} has the mark {str(value)!r}. Write a number, 0 or more.")
    return float(points)
