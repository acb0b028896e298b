"""Read a Canvas gradebook or a Moodle grading worksheet, in any language."""

import codecs
import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low

from course_tools.exceptions import CourseError

MAX_BYTES = 20_000_000
ASSIGNMENT = re.compile(r"(.*\S) *\(\d+\)", re.DOTALL)  # Canvas: the title, then its id
PARTICIPANT = re.compile(r"\D+?(\d+)")  # Moodle: "Participant 12", "Teilnehmer/in12"
LATE = re.compile(r"(?i)\d.*\b(late|verspätet|zu spät|retard|tarde|retraso|ritardo|te laat)\b")
CANVAS_IDENTITY = (
    *("STUDENT", "LASTNAME", "FIRSTNAME", "ID", "SIS USER ID", "SIS LOGIN ID", "INTEGRATION ID"),
    *("ROOT ACCOUNT", "SECTION"),
)


@dataclass(frozen=True, eq=False)
class Person:
    line: list[str]  # the gradebook's own row
    id: str
    name: str
    known_as: list[str]  # names, logins and addresses
    groups: tuple[str, ...] = ()  # the cells that could name a Moodle group
    late: bool = False


@dataclass(frozen=True)
class Table:
    lines: list[list[str]]
    delimiter: str
    encoding: str


@dataclass(frozen=True)
class Gradebook:
    system: str
    table: Table
    kept: list[int]  # the columns that go back
    column: int
    title: str
    out_of: float | None
    decimal_comma: bool
    people: list[Person]


def read_gradebook(path: Path, column: str | None = None) -> Gradebook:
    try:
        for table in _readings(path):
            for top, header in enumerate(table.lines[:20]):
                body = [line for line in table.lines[top + 1 :] if any(map(str.strip, line))]
                if body and any(header[1:]) and (book := _recognise(table, top, body, column)):
                    return book
        raise ValueError(
            "it is neither a Canvas gradebook (with an ID column and one for the assignment) nor "
            "a Moodle grading worksheet (with an Identifier column first). Use it as it was "
            "downloaded, with its students, and its columns in their order."
        )
    except ValueError as error:
        raise CourseError(f"Cannot use {path.name}: {error}") from None


def read_lines(path: Path, first_heading: str) -> Table:
    """A table of ours, which a spreadsheet may have saved with another separator."""
    for table in _readings(path):
        if table.lines and table.lines[0][:1] == [first_heading]:
            return table
    raise CourseError(f"Cannot use {path}: its first heading should be `{first_heading}`.")


def number(text: str) -> float | None:
    is_number = re.fullmatch(r"-?\d+([.,]\d+)?", text.strip())
    return float(text.replace(",", ".")) if is_number else None


def _readings(path: Path) -> list[Table]:
    """The file under each separator, the likeliest first: that which splits most lines alike."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise CourseError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
        content = path.read_bytes()
        text = content.decode("utf-8-sig")
        split = {d: list(csv.reader(io.StringIO(text, newline=""), delimiter=d)) for d in ",;\t"}
    except OSError as error:
        raise CourseError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError, csv.Error:
        advice = "Use it as it was downloaded, or save it as CSV UTF-8."
        raise CourseError(f"Cannot use {path.name}: it is not UTF-8 text. {advice}") from None
    encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
    tables = []
    for delimiter in sorted(
        split, key=lambda d: -median_low([*map(len, filter(any, split[d]))] or [0])
    ):
        width = max(map(len, split[delimiter]), default=0)
        lines = [line + [""] * (width - len(line)) if line else line for line in split[delimiter]]
        tables.append(Table(lines, delimiter, encoding))
    return tables


def _recognise(
    table: Table, top: int, body: list[list[str]], wanted: str | None
) -> Gradebook | None:
    header = [heading.strip() for heading in table.lines[top]]
    if assignments := [i for i, heading in enumerate(header) if ASSIGNMENT.fullmatch(heading)]:
        if assignments[0] < 2 or "ID" in map(str.upper, header[assignments[0] :]):
            raise ValueError("the students' names and IDs must come before the assignments.")
        column = _chosen(header, assignments, wanted)
        system, (kept, most, people) = "Canvas", _canvas(header[: assignments[0]], body, column)
        table = Table(table.lines[top:], table.delimiter, "utf-8")  # some versions refuse a BOM
    elif PARTICIPANT.fullmatch(body[0][0].strip()) and not PARTICIPANT.fullmatch(header[0]):
        system, (column, most, people) = "Moodle", _moodle(header, body, wanted)
        kept = list(range(len(header)))
    else:
        return None
    if not people:
        raise ValueError("it lists no student with an ID. Keep the columns in their order.")
    if twice := [id_ for id_, n in Counter(person.id for person in people).items() if n > 1]:
        raise ValueError(f"it lists the id {twice[0]} twice.")
    if most.strip() and number(most) is None:
        raise ValueError(f"the maximum for {header[column]} must be one number, not {most!r}.")
    # Moodle never separates thousands, and may be set to show three decimals.
    if system == "Canvas" and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", most.strip()):
        raise ValueError(f"the maximum {most!r} could be read two ways. Write it as 1000 or 1.5.")
    decimal_comma = "," in most or ("." not in most and table.delimiter == ";")
    return Gradebook(
        system, table, kept, column, header[column], number(most), decimal_comma, people
    )


def _canvas(
    first_headings: list[str], body: list[list[str]], column: int
) -> tuple[list[int], str, list[Person]]:
    """Only the columns that say who a student is go back: any other would undo later edits."""
    headings = [heading.upper() for heading in first_headings]
    ids = headings.index("ID") if "ID" in headings else 1
    kept = [i for i, heading in enumerate(headings) if i <= ids or heading in CANVAS_IDENTITY]
    logins = [i for i, heading in enumerate(headings) if i >= ids and "ID" in heading.split()]
    for line in body:  # pandas saves 11 as 11.0, since the row of maxima has no id
        line[ids] = line[ids].strip().removesuffix(".0").removesuffix(".00")
    people = [
        Person(line, line[ids], name, [name, *(line[i] for i in logins)])
        for line, name in ((line, ", ".join(line[:ids])) for line in body)
        if line[ids].isdecimal()
    ]
    # "Points Possible", in whatever language, has no id, but a label or a number, which
    # "Manual Posting" lacks.
    maxima = [
        line[column] for line in body if not line[ids] and (line[0].strip() or number(line[column]))
    ]
    return [*kept, column], maxima[0] if maxima else "", people


def _moodle(
    header: list[str], body: list[list[str]], wanted: str | None
) -> tuple[int, str, list[Person]]:
    """Whatever the language, the grade stands just before a maximum that is the same for all."""
    listed = [
        (line, found[1]) for line in body if (found := PARTICIPANT.fullmatch(line[0].strip()))
    ]
    columns = [{line[i].strip() for line, _ in listed} for i in range(len(header))] + [set()]
    maxima = {i: min(c) for i, c in enumerate(columns) if len(c) == 1 and number(min(c))}
    if wanted or "Grade" in header:
        column = _chosen(header, list(range(1, len(header))), wanted or "Grade")
    elif maxima and all(number(cell or "0") is not None for cell in columns[max(maxima) - 1]):
        column = max(maxima) - 1
    else:
        raise ValueError("no column looks like the grade. Name it with --column.")
    if header[column + 1 : column + 2] == ["Scale"]:
        raise ValueError("the assignment is graded on a scale. Set its grade type to Point.")
    # With anonymous marking there is no name or address, and the status comes second.
    name = 1 if column > 3 or header[1].casefold() == "full name" else 0
    people = [
        Person(
            line,
            id_,
            line[name].strip(),
            line[:column],
            tuple(line[name + 2 : column]),
            any(map(LATE.search, line[name + 1 : column])),
        )
        for line, id_ in listed
    ]
    beside = sorted(columns[column + 1])
    return (
        column,
        " or ".join(beside) if any(map(number, beside)) or "Maximum Grade" in header else "",
        people,
    )


def _chosen(header: list[str], choices: list[int], wanted: str | None) -> int:
    def names(heading: str) -> list[str]:
        return [heading.casefold(), ASSIGNMENT.sub(r"\1", heading).casefold()]

    found = [i for i in choices if wanted is None or wanted.strip().casefold() in names(header[i])]
    if len(found) != 1:
        listed = "".join(f"\n  {header[i]}" for i in found or choices)
        raise ValueError(f"say which column to fill in, with --column. The choices are:{listed}")
    return found[0]
