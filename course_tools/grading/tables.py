"""The table of grades, as CSV and as a workbook. No name in it can become a formula."""

import csv
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from course_tools.atomic import write_atomically
from course_tools.grading.rubric import figure
from course_tools.grading.scoring import Row
from course_tools.grading.store import Record
from course_tools.notebooks.catalog import Syllabus

type Value = str | float | None


def as_text(text: str) -> str:
    """An apostrophe in front stops a spreadsheet from running what looks like a formula."""
    is_risky = text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_risky else text


def write_grades(rows: list[Row], record: Record, syllabus: Syllabus) -> list[Path]:
    """Returns the copies that were kept of tables which somebody had edited."""
    plain, typed = record.folder / "grades.csv", record.folder / "grades.xlsx"
    edited = [copy for path in (plain, typed) if (copy := record.keep_if_edited(path))]
    with write_atomically(plain) as draft:
        append_csv(_lines(rows, syllabus), draft)
    # From a CSV, Excel drops the zeros of 00123 and reads 1-2 as a date. A workbook has types.
    write_workbook(_lines(rows, syllabus), typed, [28, 14])
    for path in (plain, typed):
        record.note_written(path)
    return edited


def append_csv(lines: Iterable[list[Value]], path: Path) -> None:
    with path.open("a", encoding="utf-8-sig", newline="") as file:  # Excel needs the BOM
        csv.writer(file).writerows(map(_for_csv, line) for line in lines)


def write_workbook(
    lines: Iterable[list[Value]], path: Path, widths: list[int], to_fill_in: Collection[int] = ()
) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet(path.stem)
    sheet.freeze_panes = "B2"
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    for count, line in enumerate(lines):
        cells = [WriteOnlyCell(sheet, _printable(v) if isinstance(v, str) else v) for v in line]
        for column, cell in enumerate(cells):
            cell.data_type = "s" if isinstance(cell.value, str) else "n"
            if count == 0:
                cell.font = Font(bold=True)
                if column in to_fill_in:
                    cell.fill = PatternFill("solid", fgColor="FFF2B3")
        sheet.append(cells)
    with write_atomically(path) as draft:
        book.save(draft)


def _lines(rows: list[Row], syllabus: Syllabus) -> Iterator[list[Value]]:
    used = {name for row in rows for name in row.marks}
    items = [name for name in syllabus.items if name in used]
    details = ["chapter", "id", "late", "file", "feedback", "note"]
    yield ["student", "status", "score", "max_score", *items, *details]
    for row in rows:
        line: list[Value] = [row.student, row.status, row.score, row.max_score]
        for mark in map(row.marks.get, items):
            is_known = mark and (mark.automatic, mark.by_hand) != (None, None)
            line.append(mark.points if mark and is_known else None)
        line += [syllabus.label(row.chapter), row.identity.id, "late" * row.late, row.entry.path]
        unmatched = row.match.problem and f"Not matched: {row.match.problem}."
        yield [*line, f"feedback/{row.entry.page}", f"{row.note} {unmatched}".strip()]


def _printable(text: str) -> str:
    return "".join(" " if (c < " " and c != "\n") or c in "\ufffe\uffff" else c for c in text)


def _for_csv(value: Value) -> str:
    if isinstance(value, str):
        return as_text(_printable(value).replace("\n", " "))
    return "" if value is None else figure(value)
