"""Decide whether a column holds numbers or text, and convert it."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from course_lib.datasets.readers import Job, quote, tidy
from course_lib.datasets.readers.number_parsing import NO_NUMBER, parse

# "<5", "about 120", "12 kg" and "1.5k" are amounts, where "PC 1759" and "851A" may be codes.
_AMOUNT = re.compile(r"[\W\d]*|[^\W\d]{4,}\.? [\d.,]+|\d[\d.,]* \D+|\d+[.,]\d+\D+")
_DATE = re.compile(r"(?!\d{4}-\d\d-\d\d)(?=.*\d{4})\w+[-./ 年]\w+,?[-./ 月]\d+日?")


def convert_columns(table: pd.DataFrame, job: Job) -> pd.DataFrame:
    """Convert, in place, the columns that are not yet numbers. The index holds line numbers."""
    if unknown := [name for name in job.text if name not in table]:
        raise ValueError(f"text= names {unknown[0]!r}, but the columns are {quote([*table])}.")
    for name, column in table.select_dtypes(exclude="number").items():
        if (converted := _convert(column, job)) is not column:
            table[name] = converted
    codes = [value for code in job.missing for value in parse(code)[1].values()]  # -999, -999.0
    return table.mask(table.isin(codes) & (table.dtypes != "boolean")) if codes else table


def _convert(typed: pd.Series, job: Job) -> pd.Series:
    if typed.dtype == bool:
        return typed.astype("boolean")
    gaps, cells = {""} if typed.name in job.text else job.missing, np.asarray(typed).tolist()
    cells = set(cells) if len(set(cells[:1000])) < 900 else cells  # few labels: see each once
    filled = [cell for cell in cells if cell == cell and cell is not None]
    column, text = typed, list(map(str, filled)) if typed.dtype == object else filled
    if "\n" in (joined := "".join(text)):
        advice = "If they should not, a stray quotation mark has swallowed some rows."
        job.notes.append(f"Some cells of {typed.name!r} run over several lines. {advice}")
    is_tidy = tidy(joined) == joined and list(map(str.strip, text)) == filled
    if not is_tidy or typed.dtype == object or not gaps.isdisjoint(text):
        text = list(map(tidy, text))
        column = typed.map({old: new for old, new in zip(filled, text) if new not in gaps})
    if column.name in job.text:
        return column
    # A sample shows most text for what it is, at a fraction of the cost.
    if not (_is_text(column.iloc[:: 1 + len(column) // 200], job) or _is_text(column, job)):
        stored_as_number = typed.map(type).isin([int, float])  # a workbook's 1.234 is not in doubt
        return _as_numbers(column.astype(object).mask(stored_as_number, typed), job)
    if all(cell.lower() in ("true", "false") or cell in gaps for cell in text):
        return column.map({cell: cell.lower() == "true" for cell in text}).astype("boolean")
    return _as_dates(column, job)


def _sort_cells(column: pd.Series) -> tuple[str, dict, list]:
    """The commonest unit, the values of the cells that are numbers in it, and the other cells."""
    cells = Counter(cell for cell in column.dropna().tolist() if cell not in NO_NUMBER)
    parsed = {cell: parse(cell) for cell in cells}
    units = Counter(parsed[cell][0] for cell in cells.elements() if parsed[cell][1])
    unit = max(units, key=units.__getitem__, default="") or ""
    numbers = {cell: values for cell, (its_unit, values) in parsed.items() if its_unit == unit}
    return unit, numbers, [cell for cell in cells if cell not in numbers]


def _is_text(column: pd.Series, job: Job) -> bool:
    """Whether most cells are no numbers, or the odd ones are codes rather than mistakes."""
    unit, numbers, strays = _sort_cells(column)
    if not (numbers and strays):
        return bool(strays)
    share = column.isin(strays).sum() / column.isin([*strays, *numbers]).sum()
    words = [cell for cell in strays if not _AMOUNT.fullmatch(cell)]
    # "120k" and "90k" are one kind of stray, but "12A" and "14B" are two codes.
    codes = {parse(cell)[0] or cell for cell in words if re.search(r"\d", cell)}
    if is_text := (
        share > 0.5
        or (unit[:1].isalpha() and len(numbers) <= len(strays))  # "1Fam" among other labels
        or (len(words) > 5 and share > 0.1)
        or (len(codes) > 1 and all(map(str.isdigit, numbers)))
    ):
        job.notes.append(
            f"Kept {column.name!r} as text, since only some of its cells look like numbers: "
            f"{_place(column, *numbers)}, but {_place(column, *strays)}."
        )
    return is_text


def _as_numbers(column: pd.Series, job: Job) -> pd.Series:
    name, (unit, numbers, strays) = column.name, _sort_cells(column)
    if strays:
        raise ValueError(
            f"Column {name!r} holds numbers{f' in {unit}' if unit else ''}, but "
            f"{_place(column, *strays)}. Correct the file, or pass missing={strays[:5]} if "
            f"that means no value, skip=[{column.isin(strays).idxmax()}] if the line is not "
            f"data, or text=[{name!r}] if the column is text."
        )
    unfit = {mark: [cell for cell in numbers if mark not in numbers[cell]] for mark in ".,"}
    if not (marks := [mark for mark in unfit if not unfit[mark]]):
        raise ValueError(
            f"Column {name!r} mixes decimal marks: {_place(column, *unfit[','])} and "
            f"{_place(column, *unfit['.'])}. Correct the file, or pass text=[{name!r}]."
        )
    mark = job.decimal if job.decimal in marks else marks[0]
    if doubtful := next((cell for cell in numbers if len({*numbers[cell].values()}) > 1), None):
        where, value = f"L{_place(column, doubtful)[1:]} in column {name!r}", numbers[doubtful]
        if len(marks) > 1 and job.decimal is None:
            raise ValueError(
                f"{where}. Pass decimal='.' if that is {value['.']:g}, "
                f"or decimal=',' if it is {value[',']:g}."
            )
        job.notes.append(f"{where}, which was read as {value[mark]:g}.")
    if unit:
        job.notes.append(f"Read {name!r} as numbers, dropping the {unit!r} from each cell.")
    if blanks := sorted(NO_NUMBER.intersection(column)):
        job.notes.append(f"Read {', '.join(map(repr, blanks))} in {name!r} as missing.")
    return column.map({cell: values[mark] for cell, values in numbers.items()}).astype(float)


def _as_dates(column: pd.Series, job: Job) -> pd.Series:
    """Respell dates such as 31/01/2024 as 2024-01-31. Any other text is returned as it is."""
    if not _DATE.fullmatch(first := next(c for c in np.asarray(column) if isinstance(c, str))):
        return column
    (codes, cells), readings = pd.factorize(np.asarray(column)), set()
    parts = pd.Index(cells).str.replace("[-./, 年月日]+", " ", regex=True).str.strip()
    spellings = {"%d %m %Y", "%m %d %Y", "%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"}
    for spelling in spellings - {{True: "%m %d %Y", False: "%d %m %Y", None: ""}[job.day_first]}:
        with suppress(ValueError):
            readings.add(tuple(pd.to_datetime(parts, format=spelling).astype(str).tolist()))
    where = f"{column.name!r} (which has {first!r})"
    if len(readings) == 1:
        job.notes.append(f"Read {where} as dates, and put the year first.")
        return (
            pd.Series([*readings.pop(), np.nan]).take(codes).set_axis(column.index)
        )  # a gap is -1
    if readings:
        job.notes.append(f"Kept {where} as typed. To read its dates, pass day_first=True or False.")
    return column


def _place(column: pd.Series, first: Any, *others: Any) -> str:
    return f"line {(column == first).idxmax()} has {first!r}"
