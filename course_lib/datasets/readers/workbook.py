"""One sheet of an xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any

import openpyxl
import pandas as pd

from course_lib.datasets.readers import HEAD_ROWS, Job, check_bytes, check_shape, tidy
from course_lib.datasets.readers.header import choose_header, column_names


def read_sheet(data: bytes, name: str | None, job: Job) -> tuple[list[str], pd.DataFrame]:
    """The header, and the cells by row number. Numbers stay numbers, and all else is text."""
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        check_bytes(sum(part.file_size for part in parts), "Unpacked, the workbook")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheet = _choose({sheet.title: sheet for sheet in book.worksheets}, name, job)
            rows = {line: row for line, row in _filled_rows(sheet) if line not in job.skip}
    except zipfile.BadZipFile, KeyError, OSError, SyntaxError:
        raise ValueError("This is not an xlsx workbook. Unpack it, or save it again.") from None
    cells = pd.DataFrame([*zip_longest(*rows.values())], columns=list(rows), dtype=object).T
    head = cells.head(HEAD_ROWS).map(lambda cell: "" if cell is None else str(cell))
    header, start = choose_header(head.T.to_dict("list"), {}, job)
    cells.columns = column_names(header, cells.shape[1])
    return header, cells.reindex([i for i in range(start, max(rows) + 1) if i not in job.skip])


def _choose(sheets: dict[str, Any], name: str | None, job: Job) -> Any:
    if name is not None:
        if name not in sheets:
            raise ValueError(f"There is no sheet {name!r}. The sheets are {list(sheets)}.")
        return sheets[name]
    visible = [title for title in sheets if sheets[title].sheet_state == "visible"]
    heads = {t: [row for _, row in islice(_filled_rows(sheets[t]), 20)] for t in visible}
    used = [title for title in visible if heads[title]]
    tables = [t for t in used if heads[t][19:] or any([*map(type, r)] != [str] for r in heads[t])]
    if len(choice := tables or used) > 1:
        raise ValueError(f"The sheets {choice} all hold data. Choose one: sheet={choice[0]!r}.")
    if choice != used:
        job.notes.append(f"Read the sheet {choice[0]!r}: the others hold only a few lines of text.")
    return sheets[[*choice, *sheets][0]]


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list]]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table off
    width = 0
    for line, values in enumerate(sheet.values, 1):
        row = [v if v is None or type(v) in (int, float) else _as_text(v) for v in values]
        while row and row[-1] is None:
            row.pop()
        if row:
            check_shape(line, width := max(width, len(row)))
            yield line, row


def _as_text(value: Any) -> str | None:
    return tidy(value) or None if type(value) is str else str(value).removesuffix(" 00:00:00")
