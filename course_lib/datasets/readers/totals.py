"""Catch a row of totals, which would be by far the most influential row of any fit."""

import re

import numpy as np
import pandas as pd

_LABEL = r"(?i)((grand |sub-?)?total[es]?|summ?e?|gesamt|mean|average|[合总總][计計]|平均值?)[:：]?"
_ADVICE = "Line {0} looks like totals: {1}. Pass skip=[{0}], or keep_totals=True if it is data."


def refuse_labelled_totals(table: pd.DataFrame) -> None:
    """Raise if one of the last rows has a word such as "Total", which no other row has there."""
    text = table.tail(10).select_dtypes(exclude="number")
    for line, row in text.dropna(how="all").tail(3).iterrows():
        name, cell = next(((name, c) for name, c in row.items() if isinstance(c, str)), ("", ""))
        if re.fullmatch(_LABEL, cell.strip()) and (table[name] == cell).sum() == 1:
            raise ValueError(_ADVICE.format(line, f"it is labelled {cell!r}"))


def refuse_unlabelled_totals(table: pd.DataFrame) -> None:
    """Raise if the last row is the sum of the rest."""
    numbers = table.select_dtypes("number")
    rest, last = numbers.iloc[:-1], numbers.iloc[-1]
    if len(rest) > 5000 and not (last.abs() > rest.head(5000).abs().sum() / 50).any():
        return  # the total of so many rows would be over 100 times the usual cell
    with np.errstate(all="ignore"):  # infinite cells
        adds_up = np.isclose(np.nansum(rest, axis=0), last, rtol=1e-6, atol=0)
    # Short or sparse columns add up by chance, so they are no evidence either way.
    telling = np.isfinite(last) & ((np.abs(rest.to_numpy()) > 0).sum(axis=0) >= 4)
    if len(sums := last[adds_up & telling]) >= 2 or len(sums) == telling.sum() == 1:
        reason = f"its {sums.iloc[0]:.10g} is the sum of {sums.index[0]!r} above it"
        raise ValueError(_ADVICE.format(table.index[-1], reason))
