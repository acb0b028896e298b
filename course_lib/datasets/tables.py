"""Read a table as people really save them, without guessing in silence."""

from collections.abc import Iterable
from itertools import zip_longest
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from course_lib.datasets.readers import Job, check_bytes, name_lines
from course_lib.datasets.readers.delimited import read_text
from course_lib.datasets.readers.number_parsing import MISSING
from course_lib.datasets.readers.totals import refuse_labelled_totals, refuse_unlabelled_totals
from course_lib.datasets.readers.type_inference import convert_columns


def read_table(
    path: str | PathLike[str] | bytes | memoryview,
    name: str = "the upload",
    *,
    header: int | Literal["auto"] | None = "auto",
    sep: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    missing: Iterable[str | float] = (),
    text: Iterable[str] = (),
    skip: Iterable[int] = (),
    pad_rows: bool = False,
    keep_totals: bool = False,
    quiet: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV, space-separated or xlsx file of up to 100 MB into a DataFrame.

    `path` is the file's path, or its bytes, with a `name` for messages. What the reader decides
    (a title skipped, no header) is printed unless `quiet`, and kept in `table.attrs["notes"]`.
    Where the file can be read in two ways, a ValueError says which of these settles it:

    header       the line that holds the names, counting from 1, or False if none does
    sep          the character between cells; " " stands for any run of spaces and tabs
    decimal      "." or ","
    day_first    whether 01/02/2024 is in February
    encoding     of a text file that is not UTF-8
    sheet        the name of the workbook's sheet
    missing      more cell values that mean "no value"
    text         the names of columns to keep as text, exactly as typed
    skip         lines to leave out, counting from 1
    pad_rows     fill short rows with missing values
    keep_totals  keep a row that looks like totals
    """
    if sep is not None and (len(sep) != 1 or not sep.isascii()):
        raise ValueError(f"sep must be one ASCII character, such as ';' or ' ', not {sep!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    skipped = set(_as_list(skip))
    if not all(isinstance(line, int) and line > 0 for line in skipped):
        raise ValueError(f"skip takes line numbers, which count from 1, not {skip!r}.")
    gaps, kept, notes = MISSING.union(map(str, _as_list(missing))), _as_list(text), list[str]()
    job = Job(header, sep, decimal, day_first, encoding, gaps, kept, skipped, pad_rows, notes)
    data, file, name = _load(path, name)

    try:
        if data.startswith(b"PK\x03\x04"):  # an xlsx workbook is a zip archive
            from course_lib.datasets.readers.workbook import read_sheet  # slow to import

            names, table = read_sheet(data, sheet, job)
        else:
            names, table = read_text(data, file, job)
        if not keep_totals:
            refuse_labelled_totals(table)
        table = _without_empty_parts(convert_columns(table, job), names, notes)
        if not keep_totals:
            refuse_unlabelled_totals(table)
    except ValueError as error:
        raise ValueError(f"Cannot read {name}. {error}") from None

    table.index = pd.RangeIndex(len(table))
    table.attrs["notes"] = notes
    if notes and not quiet:
        print(*notes, sep="\n")
    return table


def _load(path: Any, name: str) -> tuple[bytes, Path | None, str]:
    file = Path(path).expanduser() if isinstance(path, str | PathLike) else None
    if file:
        if not file.is_file():
            problem = "is a folder" if file.is_dir() else "does not exist"
            raise FileNotFoundError(f"{file.absolute()} {problem}. Give the path of a table.")
        name = file.name
    elif not isinstance(path, bytes | bytearray | memoryview):
        raise TypeError(f"read_table takes a path or a file's bytes, not {type(path).__name__}.")
    check_bytes(file.stat().st_size if file else len(path), name)
    if (suffix := Path(name).suffix.lower()) in (".ods", ".numbers", ".xlsb", ".xls"):
        raise ValueError(f"Cannot read {suffix} files. Open {name} and save it as xlsx or CSV.")
    return file.read_bytes() if file else bytes(path), file, name


def _without_empty_parts(table: pd.DataFrame, header: list[str], notes: list[str]) -> pd.DataFrame:
    """Drop the rows and nameless columns that hold nothing, and make whole numbers integers."""
    spare = []
    for j, (name, typed) in enumerate(zip_longest(table.columns.tolist(), header)):
        if not typed and pd.isna(table.iat[0, j]) and table[name].isna().all():
            spare.append(name)
        elif header and name != typed:
            fault = f"repeats the name {typed!r}" if typed else "has no name"
            notes.append(f"Column {j + 1} {fault}, so it is called {name!r}.")
    if spare:
        notes.append(f"Left out {len(spare)} column{'s' * bool(spare[1:])} with no name or values.")
    suspects = table[table.select_dtypes("number").iloc[:, :3].isna().all(axis=1)]
    if len(empty := suspects.index[suspects.isna().all(axis=1)]) == len(table):
        raise ValueError("Every cell below the header is empty or missing.")
    if len(empty):
        notes.append(f"Left out {name_lines(empty.tolist())}, with no values.")
    table = table.drop(index=empty, columns=spare) if spare or len(empty) else table
    floats = table.select_dtypes("float")
    floats = floats.loc[:, (floats.head() % 1 == 0).all()]  # the first rows rule out most columns
    whole = floats.columns[((np.trunc(floats) == floats) & (floats.abs() < 2**53)).all()]
    return table.astype(dict.fromkeys(whole, np.int64)) if len(whole) else table


def _as_list(values: Any) -> list:
    return [values] if isinstance(values, str | int | float) else list(values)
