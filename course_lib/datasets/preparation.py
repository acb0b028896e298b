"""From a table with text and gaps to a matrix of numbers, with an account of every column."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from course_lib.precision import data_precision
from course_lib.regression.columns import is_constant

FEWEST_ROWS = 10
MOST_LABELS = 30  # the commonest labels of a text column get a feature each

_ID_NAME = re.compile(
    r"(.*[\W_])?(?i:id|no|nr)\.?|.*[a-z]I[dD]|(?i:index|order|row|rownames|serial)|#|.*[编序学]号"
)
_DATE_FORMATS = ["ISO8601", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%Y年%m月%d日"]


def numeric_columns(table: pd.DataFrame) -> list[str]:
    """The columns that can be a target: numbers, or true and false."""
    return [name for name, dtype in table.dtypes.items() if dtype.kind in "biuf"]


def as_numbers(column: pd.Series) -> np.ndarray:
    """Floats, with NaN for whatever is missing or infinite."""
    values = column.to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def rows_with_target(
    table: pd.DataFrame, target: str, leave_out: Iterable[str] = ()
) -> pd.DataFrame:
    """The rows that have a target, without the columns in `leave_out`. Prints what it did."""
    leave_out = [leave_out] if isinstance(leave_out, str) else list(leave_out)
    for name in [target, *leave_out]:
        if name not in table.columns:
            close = difflib.get_close_matches(str(name), map(str, table.columns), n=1)
            guess = f" Did you mean {close[0]!r}?" if close else ""
            raise ValueError(f"There is no column {name!r}.{guess} It has {_listed(table)}.")
    if target in leave_out:
        raise ValueError(f"{target!r} is the target, so it cannot be left out.")
    if target not in numeric_columns(table):
        raise ValueError(
            f"The target {target!r} holds text, and regression predicts a number. "
            f"The columns of numbers are: {_listed(numeric_columns(table)) or 'none'}."
        )
    y = as_numbers(table[target])
    known = ~np.isnan(y)
    if known.sum() < FEWEST_ROWS:
        raise ValueError(
            f"Only {known.sum()} rows have a value for {target!r}. "
            f"To fit on some and judge on others takes at least {FEWEST_ROWS}."
        )
    if not _varies(y[known], table[target]):
        raise ValueError(f"{target!r} is the same on every row, so there is nothing to predict.")

    print(f"{known.sum():,} of {len(table):,} rows have a value for {target!r}.")
    if not known.all():
        rows = _listed(table.index[~known])
        print(f"Left out the other {(~known).sum():,}: rows {rows} (the first row of data is 0).")
    if leave_out:
        print(f"Left out, as you asked: {_listed(leave_out)}.")
    if repeats := table[known].duplicated().sum():
        print(f"Rows that repeat an earlier one: {repeats:,}. They are kept: see the pitfalls.")
    return table[known].drop(columns=leave_out)


@dataclass(frozen=True)
class LeftOut:
    name: str
    reason: str

    def features(self, column: pd.Series) -> dict[str, np.ndarray]:
        return {}

    def describe(self, column: pd.Series) -> str:
        return f"LEFT OUT, since {self.reason}"


@dataclass(frozen=True)
class Measured:
    """Numbers, or dates as years. A gap gets the training median, and a feature that marks it."""

    name: str
    median: float
    varies: bool
    had_gaps: bool
    date_format: str | None = None
    remark: str = ""

    def values(self, column: pd.Series) -> np.ndarray:
        if self.date_format:
            years = _years(column, self.date_format)
            if len(unread := column[column.notna() & np.isnan(years)]):
                raise ValueError(
                    f"{self.name!r} held dates in training, but {str(unread.iloc[0])!r} "
                    "is not a date written in the same way."
                )
            return years
        try:
            return as_numbers(column)
        except ValueError as error:
            raise ValueError(
                f"{self.name!r} held numbers in training, but has text here."
            ) from error

    def features(self, column: pd.Series) -> dict[str, np.ndarray]:
        values = self.values(column)
        gaps = np.isnan(values)
        label = f"{self.name} (years)" if self.date_format else self.name
        features = {label: np.where(gaps, self.median, values)} if self.varies else {}
        return features | ({f"{self.name} is missing": gaps} if self.had_gaps else {})

    def describe(self, column: pd.Series) -> str:
        said = "dates, counted in years" if self.date_format else "numbers"
        if gaps := np.isnan(self.values(column)).sum():
            said += f"; {gaps:,} missing, filled with {self.median:.6g}"
            said += " and marked" if self.had_gaps else ""
        return said + self.remark


@dataclass(frozen=True)
class Labelled:
    """Text. The commonest label is the baseline, and each other one gets a feature of 0 or 1."""

    name: str
    baseline: str
    labels: list[str]
    had_rare: bool
    had_gaps: bool

    def is_rare(self, column: pd.Series) -> np.ndarray:
        return (column.notna() & ~column.isin([self.baseline, *self.labels])).to_numpy()

    def features(self, column: pd.Series) -> dict[str, np.ndarray]:
        # The number 2 would not match the label "2", and would quietly pass for the baseline.
        if isinstance(self.baseline, str) and column.dtype.kind in "iuf" and column.notna().any():
            raise ValueError(
                f"{self.name!r} held labels in training, but has numbers here. "
                f"Read these rows with text=[{self.name!r}]."
            )
        features = {
            f"{self.name} = {label}": column.isin([label]).to_numpy() for label in self.labels
        }
        if self.had_rare:
            features[f"{self.name} is rare"] = self.is_rare(column)
        if self.had_gaps:
            features[f"{self.name} is missing"] = column.isna().to_numpy()
        return features

    def describe(self, column: pd.Series) -> str:
        count = len(self.labels)
        said = f"text; {count} label{'s' * (count != 1)} compared with {self.baseline!r}"
        if rare := self.is_rare(column).sum():
            fate = "pooled" if self.had_rare else f"taken as {self.baseline!r}"
            said += f"; {rare:,} row{'s' * int(rare != 1)} with a rare or new label, {fate}"
        if gaps := column.isna().sum():
            fate = "marked" if self.had_gaps else f"taken as {self.baseline!r}"
            said += f"; {gaps:,} missing, {fate}"
        return said


class Recipe:
    """How to turn each column into features. It learns from the training rows, and no others."""

    def __init__(self, training_rows: pd.DataFrame) -> None:
        self.steps = [_learn(name, column) for name, column in training_rows.items()]
        first = training_rows.head(1)
        # The column that each feature comes from.
        self.origins = [s.name for s in self.steps for _ in s.features(first[s.name])]
        if not self.origins:
            raise ValueError(f"No column is left to predict from.\n{self.describe(training_rows)}")

    def apply(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The features of any rows that have the same columns, as floats with no gaps."""
        used = [step for step in self.steps if not isinstance(step, LeftOut)]
        if absent := [step.name for step in used if step.name not in rows.columns]:
            raise ValueError(f"These rows lack the columns {_listed(absent)}.")
        pairs = [pair for step in used for pair in step.features(rows[step.name]).items()]
        names, columns = zip(*pairs)
        return pd.DataFrame(np.column_stack(columns).astype(float), rows.index, list(names))

    def describe(self, rows: pd.DataFrame) -> str:
        """What `apply` does to these rows: a line a column, and one for all that need nothing."""
        said = {step.name: step.describe(rows[step.name]) for step in self.steps}
        lines = [f"{name}: {what}" for name, what in said.items() if what != "numbers"]
        if plain := [name for name, what in said.items() if what == "numbers"]:
            lines.append(f"Used as they are: {_listed(plain)}")
        return "\n".join(lines)


def _learn(name: str, column: pd.Series) -> LeftOut | Measured | Labelled:
    if column.dtype.kind in "biuf":
        return _learn_numbers(name, column)
    if column.dtype.kind == "M":
        return _learn_numbers(name, column, "ISO8601")
    filled = column.dropna()
    if filled.empty:
        return LeftOut(name, "it has no values in the training rows")
    # A few rows rule out most formats, at a fraction of the cost.
    formats = [f for f in _DATE_FORMATS if _are_dates(filled.head(3), f) and _are_dates(filled, f)]
    if len(formats) > 1:
        return LeftOut(name, f"{filled.iloc[0]!r} may be day or month first: put the year first")
    if formats:
        return _learn_numbers(name, column, formats[0])

    counts = filled.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    common = counts[counts >= 2].head(MOST_LABELS)
    if 2 * counts[counts == 1].sum() > len(filled):
        return LeftOut(name, "most rows have a text of their own, such as a name")
    if len(counts) == 1 and len(filled) == len(column):
        return LeftOut(name, "it is the same in every training row")
    baseline, *labels = common.index
    return Labelled(name, baseline, labels, len(common) < len(counts), len(filled) < len(column))


def _learn_numbers(
    name: str, column: pd.Series, date_format: str | None = None
) -> LeftOut | Measured:
    values = _years(column, date_format) if date_format else as_numbers(column)
    known = values[~np.isnan(values)]
    if len(known) == 0:
        return LeftOut(name, "it has no values in the training rows")
    varies, had_gaps = _varies(known, column), len(known) < len(values)
    if not varies and not had_gaps:
        return LeftOut(name, "it is the same in every training row")
    serial = len(np.unique(known)) == len(values) and np.all(known % 1 == 0)
    if serial and _ID_NAME.fullmatch(str(name)):
        return LeftOut(name, "its name and its values are those of a serial number")
    # The training rows are 60% of the table, so they hold that share of a run 1, 2, 3, ...
    counts_rows = serial and np.ptp(known) < 2 * len(known)
    remark = "; leave it out if it only numbers the rows" if counts_rows else ""
    return Measured(name, float(np.median(known)), varies, had_gaps, date_format, remark)


def _varies(known: np.ndarray, column: pd.Series) -> bool:
    """Whether these values of the column differ by more than the rounding of its type."""
    return not is_constant(known[:, None], data_precision(column, known[:, None]))[0]


def _years(column: pd.Series, date_format: str) -> np.ndarray:
    dates = pd.to_datetime(column, format=date_format, errors="coerce", utc=True)
    return as_numbers(1970 + (dates - pd.Timestamp(0, tz="UTC")).dt.total_seconds() / 31_556_952)


def _are_dates(column: pd.Series, date_format: str) -> bool:
    return not np.isnan(_years(column, date_format)).any()


def _listed(items: Iterable[Any], most: int = 20) -> str:
    items = list(items)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + more
