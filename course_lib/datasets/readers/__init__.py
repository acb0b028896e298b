"""The parts of `read_table`: two kinds of file, the search for the header, and the cells."""

import unicodedata
from dataclasses import dataclass
from typing import Any

MAX_BYTES, MAX_CELLS, MAX_COLUMNS = 100_000_000, 50_000_000, 50_000
HEAD_ROWS = 200  # the layout of a file is decided from its first rows
type Rows = dict[int, list[str]]  # the rows that hold anything, by line, counting from 1


@dataclass
class Job:
    """The arguments of one call of `read_table`, and the notes of what it has decided."""

    header: Any
    sep: str | None
    decimal: str | None  # as given, or as the file's first rows prove it
    day_first: bool | None
    encoding: str
    missing: frozenset[str]
    text: list[str]
    skip: set[int]
    pad_rows: bool
    notes: list[str]


def check_bytes(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{what} is larger than the limit of {MAX_BYTES // 10**6} MB.")


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        limits = f"The limits are {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells."
        raise ValueError(f"The table reaches {rows:,} rows by {columns:,} columns. {limits}")


def tidy(text: str) -> str:
    """Remove the differences that nobody can see: outer spaces, and how an accent is stored."""
    return unicodedata.normalize("NFC", text.replace("\u00a0", " ")).strip()


def quote(row: list[str]) -> str:
    text = ", ".join(filter(None, row))
    return repr(text if len(text) <= 60 else text[:59] + "…")


def name_lines(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 5} more" if len(numbers) > 5 else ""
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"
