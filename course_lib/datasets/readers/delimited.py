"""Text files. The csv module reads the first rows, to find the layout, and pandas the data."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from course_lib.datasets.readers import HEAD_ROWS, Job, Rows, check_shape, name_lines, quote, tidy
from course_lib.datasets.readers.header import choose_header, column_names
from course_lib.datasets.readers.number_parsing import find_decimal_mark, is_number

_COMMENT = re.compile(r"[ \t]*(#+|```)[ \t]*")
_HASH_IN_CELL = re.compile(r"[ \t]*#([^ \r\n#]| of )")  # "#,name", "#N/A" and "# of rooms"
# A number beside a wide gap, or two numbers with a space between them, unless like "1 234".
_ALIGNED = re.compile(
    r"(^|\s)-?[\d.?]+(  +\S| (?!\d{3}\b)-?[\d.?]+(\s|$))|\S  +-?[\d.?]+(\s|$)|\d\.\d* -?\d"
)
# Reading in parts is quicker, but before 3.1 pandas cuts short a long row that begins a part.
_IN_PARTS = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)


def read_text(data: bytes, path: Path | None, job: Job) -> tuple[list[str], pd.DataFrame]:
    """The header, and the data by line. A column that is not plainly numbers stays text."""
    raw, data = data, _as_utf8(data, job.encoding)
    sep, width = _find_separator(data, job)
    check_shape(0, width)
    file = io.BytesIO(data)
    comments: Rows = {}
    rows = _rows(file, sep, width, comments, job)
    first_rows = islice(rows, min(HEAD_ROWS, max(10, 20_000 // width)))
    head = {line: list(map(tidy, row)) for line, row in first_rows}
    header, start = choose_header(head, comments, job)
    body = {line: row for line, row in head.items() if line >= start}
    one_short = header and all(len(row) == len(header) + 1 for row in body.values())
    if one_short and sep in " \t" and any(row[-1] for row in body.values()):
        job.notes.append("The header is one name short, as in R: rows begin with a label.")
        header = ["", *header]
    if header and re.match(r"#\w", header[0]) and re.match(r"-?\d+\.\d", body[start][0]):
        job.notes.append(f"Took the '#' off {header[0]!r}.")  # "#rooms" would be whole numbers
        header = [header[0][1:], *header[1:]]
    job.decimal = job.decimal or find_decimal_mark(body.values(), sep, job.notes)
    width = len(header) or (max if job.pad_rows else mode)(map(len, body.values()))
    named = max((j + 1 for j, name in enumerate(header) if name), default=width)
    names = column_names(header, max(width, mode(map(len, body.values()))))  # spare separators

    def refuse_ragged(rows: Iterable[tuple[int, list[str]]]) -> None:
        for line, row in rows:
            short = len(row) < named and not job.pad_rows
            if short or len(row) > len(names) or any(map(str.strip, row[width:])):
                remedy = "pad_rows=True to fill it, or " if short else ""
                raise ValueError(
                    f"Line {line} ({quote(row)}) has {len(row)} cell{'s' * (len(row) > 1)}, but "
                    f"the table has {width} columns. Pass {remedy}skip=[{line}] if it is not data. "
                    f"A name or cell that contains {sep!r} needs quotation marks. "
                    "If every line is cut wrongly, pass sep= or header=."
                )

    def parse(in_parts: bool = _IN_PARTS) -> Any:
        """The table, or None if pandas finds a long row or an open quotation."""
        skip = [line - 1 for line in {*range(1, start), *job.skip, *comments}]
        gaps = {name: [""] if name in job.text else job.missing for name in names}
        try:
            with warnings.catch_warnings(action="error", category=pd.errors.DtypeWarning):
                table = pd.read_csv(  # given a path and a count to skip, it uses several cores
                    path if path and data is raw else io.BytesIO(data),
                    sep=r"\s+" if sep == " " else sep,
                    names=names,
                    skiprows=len(skip) if len(skip) < start else skip,
                    dtype=dict.fromkeys(job.text, str) or None,
                    decimal=job.decimal or "\x7f",  # in no number, so doubtful ones stay text
                    na_values=gaps if job.text else job.missing,
                    keep_default_na=False,
                    skipinitialspace=b'"' in data or f"{sep} ".encode() in data[:10_000],  # slow
                    skip_blank_lines=False,
                    low_memory=in_parts,
                    compression=None,
                )
        except pd.errors.DtypeWarning:  # the parts disagreed on a column's type
            return parse(in_parts=False)
        except pd.errors.ParserError:
            return None
        table.index = np.setdiff1d(np.arange(len(table) + len(skip)), skip, True)[: len(table)] + 1
        return table

    refuse_ragged(body.items())
    check_shape(int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))), len(names))
    table = parse()
    if table is None or not _is_regular(table.loc[max(head) + 1 :], data, file.tell(), sep, named):
        refuse_ragged(rows)  # slow, but it names the line, and finds the remaining comments
        if (table := parse()) is None:
            raise ValueError("A quotation mark is left open, or out of place.")
    if below := [line for line in comments if line > start]:
        job.notes.append(f"Skipped the comments on {name_lines(below)}.")
    return header, table


def _is_regular(rest: pd.DataFrame, data: bytes, offset: int, sep: str, named: int) -> bool:
    """Whether the rows read from `offset` on cannot include a comment or a ragged row."""
    commented = data.find(b"#", offset) >= 0 and data.find(b"\n#", offset - 1) >= 0
    if commented or rest.iloc[:, named:].notna().to_numpy().any():
        return False
    if rest.iloc[:, named - 1].notna().all():
        return True
    # pandas pads a short row in silence, so gaps at the end of rows call for a count.
    chars = np.frombuffer(data, np.uint8)[offset - 1 :]
    cuts = (chars[:-1] <= 32) & (chars[1:] > 32) if sep == " " else chars == ord(sep)
    quotes = np.flatnonzero(chars[:-1] == ord('"'))
    quoted = np.add.reduceat(cuts, quotes, dtype=np.uint32)[::2].sum() if len(quotes) else 0
    blank = max(0, data[-99:][len(data[-99:].rstrip()) :].count(b"\n") - 1)
    return np.count_nonzero(cuts) - quoted == (len(rest) - blank) * (rest.shape[1] - (sep != " "))


def _rows(file: io.BytesIO, sep: str, width: int, comments: Rows, job: Job) -> Iterator[Any]:
    """The rows that hold anything, with their lines. Comments are put in `comments` instead."""
    lines, typed = tee(line.decode().removeprefix("\ufeff") for line in file)
    reader, line, taken = _split(lines, sep), 0, 0
    try:
        for line, row in enumerate(reader, 1):
            (text, *more), taken = islice(typed, reader.line_num - taken), reader.line_num
            if line in job.skip or not any(map(str.strip, row)):
                continue
            comment = None if more else _COMMENT.match(text)
            if not comment or (_HASH_IN_CELL.match(text) and len(row) == width):
                yield line, row
            else:  # it may list the names, and with another separator than the data have
                cuts = [next(_split([text[comment.end() :]], s)) for s in sep.strip(" ") + ",;\t| "]
                names = next((cut for cut in cuts if len(cut) == width > 1), cuts[-1])
                comments[line] = list(map(tidy, names))
    except csv.Error:
        raise ValueError(f"Line {line + 1} has a stray quotation mark or line end.") from None


def _split(lines: Iterable[str], sep: str) -> Any:
    if sep == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=sep, skipinitialspace=True)


def _find_separator(data: bytes, job: Job) -> tuple[str, int]:
    """The one that cuts most of the first lines into equally many cells, and that number."""
    declared = re.match(rb'\W{0,4}sep=([!-~\t])"?\r?\n', data)  # Excel's convention
    given = job.sep or (declared and declared[1].decode())
    every = enumerate(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig"), 1)
    kept = (line for i, line in every if i not in job.skip and line[:2] != "# ")
    first = list(islice(filter(str.strip, kept), HEAD_ROWS))
    plain = [line for line in first if not _COMMENT.match(line)]
    count = 10 + 100_000 // max(map(len, first), default=1)  # of a wide table, fewer
    text = "".join((plain if len(plain) > 1 else first)[:count]).removesuffix("\n")
    lines = re.sub(r'"(?<![^\s,;|]")[^"]*(?:""[^"]*)*"', "text", text).split("\n")

    def fit(sep: str) -> tuple[int, int]:
        if sep == " ":
            widths = [len(line.split()) for line in lines if given or not _has_separator(line)]
        else:
            widths = [line.count(sep) + 1 for line in lines]
        width, fits = (Counter(w for w in widths if w > 1).most_common(1) or [(1, 0)])[0]
        return (fits, width) if 3 * fits > len(lines) and (fits > 1 or sep != " ") else (0, 1)

    # Of two that fit equally well the earlier wins: commas also turn up inside numbers and text.
    best = given or max("\t;| ,，", key=lambda sep: fit(sep)[0])
    if best == "，":
        raise ValueError("Its cells are separated by the wide comma '，'. Replace it with ','.")
    if best == "\t" and not given and all(map(_ALIGNED.search, lines[1:][-3:])):
        # Spaces cut the rows too. If they also cut the header, a tab is just one more space.
        best = " " if fit(" ")[0] == fit(best)[0] or _ALIGNED.search(lines[0]) else best
    return best, fit(best)[1]


def _has_separator(line: str) -> bool:
    cells = line.split(maxsplit=50)[:50] if any(sep in line for sep in ",;|") else []
    return not all(is_number(cell) for cell in cells if re.search("[,;|]", cell))


def _as_utf8(data: bytes, encoding: str) -> bytes:
    advice = (
        "Save it as 'CSV UTF-8', or name its encoding: Excel writes encoding='gb18030' on Chinese "
        "Windows, encoding='cp1252' on Western Windows, and encoding='utf-16' for 'Unicode text'."
    )
    try:
        if encoding != "utf-8":
            data = data.decode(encoding).encode()
        elif not data.isascii():
            data.decode()
    except LookupError:
        raise ValueError(f"encoding={encoding!r} is not an encoding that Python knows.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise ValueError(f"Line {line} is not {encoding} text. {advice}") from None
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise ValueError(f"Line {line} holds a NUL character, which text does not. {advice}")
    if top := re.match(rb'(#.*\n)*#.*".*\n', data):  # a comment may leave a quotation open
        data = re.sub(rb'(?m)^([^"\n]*)"([^"\n]*)$', rb"\1\2", top[0]) + data[top.end() :]
    return re.sub(rb"\r\n?", b"\n", data) if re.search(rb"\r[^\n]", data[:100_000]) else data
