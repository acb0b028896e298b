"""Tell the title, the header and the data apart, from the first rows of a file."""

import re
from collections import defaultdict
from itertools import count
from statistics import median_low, mode

import numpy as np

from course_lib.datasets.readers import Job, Rows, name_lines, quote
from course_lib.datasets.readers.number_parsing import NO_NUMBER, is_number, parse

# Signs that a comment, with its cells on lines of their own, is a sentence and no list of names.
_PROSE = re.compile(
    r"(?im)^[\W\d]*$|:( |$)|\w{4}[.!]\Z|\n(the|an|is|are|was|by|of|in|on|for|from|with|and)\n"
)


def choose_header(head: Rows, comments: Rows, job: Job) -> tuple[list[str], int]:
    """The header's cells, if there is one, and the first line of data."""
    if not head:
        raise ValueError(f"It is empty{', but for comments' * bool(comments)}.")
    header, rows = job.header, head | comments
    if header not in ("auto", None, *rows) and header is not False:
        raise ValueError(
            f"header={header!r} is not one of its first lines that hold anything. "
            "Lines count from 1, and header=False says that there is no header."
        )
    header, above = _find_header(head, comments, job) if header == "auto" else (header, header or 0)
    if not (start := next((line for line in head if line > above), 0)):
        raise ValueError(f"It has no data below the header, {quote(head[max(head)])}.")
    if titles := sorted(line for line in rows if line < start and line != header):
        title = quote(head.get(titles[0]) or [" ".join(rows[titles[0]]) or "#"])
        job.notes.insert(0, f"Skipped {name_lines(titles)} above the table: {title}.")
    return rows[header] if header else [], start


def _find_header(rows: Rows, comments: Rows, job: Job) -> tuple[int | None, int]:
    """The header's line, and the last line above the data. Names are words above numbers."""
    gaps = job.missing | NO_NUMBER
    filled = {line: len(row) - row.count("") for line, row in rows.items()}
    lower = list(rows)[len(rows) // 2 :]
    width, usual = mode(len(rows[i]) for i in lower), median_low(filled[i] for i in lower)
    rank = {line: (len(row) == width, filled[line]) for line, row in rows.items()}

    numeric = {}  # the units of each column that holds mostly numbers
    for j in range(0, width, 1 + width // 100):  # of a wide table, a sample
        cells = [cell for line in lower[-25:] for cell in rows[line][j : j + 1] if cell not in gaps]
        if cells and 2 * (units := [parse(cell)[0] for cell in cells]).count(None) <= len(cells):
            numeric[j] = {"", *units} - {None}  # so above plain numbers, "5km time" is a word
    numbers, words = {}, {}  # how many each line has in those columns, down to the first data
    for line, row in rows.items():
        used = [j for j in numeric if j < len(row) and row[j] not in gaps]
        numbers[line] = sum(parse(row[j])[0] in numeric[j] for j in used)
        words[line] = len(used) - numbers[line]
        if data := rank[line] >= (True, usual) and numbers[line] >= max(words[line], 1):
            break

    if wordy := [i for i in words if data and words[i] > numbers[i] and 2 * filled[i] >= usual]:
        line = max(reversed(wordy), key=rank.__getitem__)
        if line - 1 in wordy and rank[line - 1] == rank[line]:
            raise ValueError(
                f"Line {line - 1} ({quote(rows[line - 1])}) and line {line} ({quote(rows[line])}) "
                f"could each be the header. Pass header={line} if the first is a title, "
                f"skip=[{line}] if the second holds units, or header={line - 1} if it is data."
            )
    else:  # a title is a short row that begins with a word
        short = [i for i in rows if len(rows[i]) != width or filled[i] == 1 < usual]
        starts = {line: next(filter(None, rows[line])) for line in short}
        titles = [i for i, cell in starts.items() if not is_number(cell) and cell not in gaps]
        line = next((line for line in rows if line not in titles), min(rows))

    shown, advice = f"{line} ({quote(rows[line])})", "If they are not names, pass header=False."
    if data and not wordy:
        for i, names in reversed(comments.items()):  # as numpy's savetxt writes them
            fits = i < line and len(names) == width and not words[line]
            if fits and not _PROSE.search("\n".join(names)):
                job.notes.append(f"Took the names from line {i} ({quote(names)}). {advice}")
                return i, line - 1
        below = next((rows[i] for i in rows if i > line), [])
        if (_counts_up(rows[line]) and not _counts_up(below)) != bool(words[line]):
            raise ValueError(
                f"Line {shown} could be a header or a row of data. "
                f"Pass header={line} if it holds the names, or header=False if it is data."
            )
        if not words[line]:
            job.notes.append(f"Found no header. If line {line} is one, pass header={line}.")
            return None, line - 1
    if numbers[line] or not wordy:
        job.notes.append(f"Took line {shown} as the names. {advice}")
    return line, line


def _counts_up(row: list[str]) -> bool:
    """Whether the row's numbers run like labels do: 0, 1, 2, or years, or wavelengths."""
    values = np.array([[*found.values()][0] for _, found in map(parse, row[:200]) if found])
    if len(values) < 2 or not np.isfinite(values).all():
        return False
    steps = np.diff(values)
    years = np.isin(values, range(1900, 2101)).all()
    even = (len(values) >= 3 or values.tolist() == [0, 1]) and np.allclose(steps, steps[0])
    return bool((np.all(steps > 0) or np.all(steps < 0)) and (years or even or len(values) >= 8))


def column_names(header: list[str], width: int) -> list[str]:
    """The names as typed, except that a missing one is made up and a repeated one numbered."""
    names: dict[str, None] = {}
    in_header, copies = set(header), defaultdict[str, count](lambda: count(2))
    for j, typed in enumerate(header + [""] * (width - len(header))):
        name = stem = typed or f"column {j + 1}"
        while name in names or (name != typed and name in in_header):
            name = f"{stem} ({next(copies[stem])})"
        names[name] = None
    return list(names)
