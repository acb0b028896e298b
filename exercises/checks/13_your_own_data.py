"""Exercises on preparing a table and judging a model."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from course_lib.checks import Exercise, Mistake, Solutions
from course_lib.textbook import Array
from course_lib.textbook.loss import add_intercept
from course_lib.textbook.shrinkage import ridge
from course_lib.textbook.validation import rmse
from course_runtime.checker.comparison import form, numbers

solution = Solutions(__file__)


def _tables_with_gaps(rng: Generator) -> Iterator[tuple[Array, Array]]:
    gap = np.nan
    yield np.array([[1, 10], [2, gap], [9, 30]]), np.array([[gap, 50], [7, gap]])
    yield (
        np.array([[0, gap, -4], [0, 3, -1], [5, gap, gap]]),
        np.array([[0, gap, gap], [gap, 0, -2]]),
    )
    for m, p, scale in [(7, 2, 1), (12, 4, -1e6), (30, 1, 0.01), (25, 12, 1)]:
        training, new = (scale * rng.exponential(np.arange(1, p + 1), (rows, p)) for rows in (m, 5))
        for table in (training, new):
            table[rng.integers(len(table), size=p), np.arange(p)] = gap
        yield training, new


def _filled(new: Array, values: Any) -> Array:
    return np.where(np.isnan(new), values, new)


fill_gaps = Exercise(
    "fill_gaps(training, new)",
    inputs=_tables_with_gaps,
    forbidden=("Recipe",),
    hints=[
        "`np.nanmedian` ignores gaps. Which `axis` gives one median for each column?",
        "`np.isnan(new)` marks the gaps, and `np.where(marks, a, b)` takes `a` where marked.",
    ],
    mistakes=[
        Mistake(
            "new rows filled from themselves",
            "These are the medians of `new`. A model may learn from the training rows only.",
            lambda training, new: _filled(new, np.nanmedian(new, axis=0)),
        ),
        Mistake(
            "medians of all the rows",
            "The medians are taken over both tables together, so the new rows leak into them.",
            lambda training, new: _filled(new, np.nanmedian(np.vstack([training, new]), axis=0)),
        ),
        Mistake(
            "means for medians",
            "These are means, which one extreme value can change a lot. The task asks for medians.",
            lambda training, new: _filled(new, np.nanmean(training, axis=0)),
        ),
        Mistake(
            "no axis",
            "Every gap gets the same number, the whole table's median. Each column has its own.",
            lambda training, new: _filled(new, np.nanmedian(training)),
        ),
        Mistake(
            "the gaps remain",
            "The gaps are still NaN. `new == np.nan` is never true, not even at a gap: numpy has a "
            "special function for finding them.",
            lambda training, new: new,
        ),
        Mistake(
            "a median of the gaps too",
            "`np.median` of a column with a gap is itself NaN. Take it over the known values only.",
            lambda training, new: _filled(new, np.median(training, axis=0)),
        ),
        Mistake(
            "zeros in the gaps",
            "The gaps hold 0, which may be far from any real value. Look at `training` instead.",
            lambda training, new: _filled(new, 0.0),
        ),
    ],
)


def _label_lists(rng: Generator) -> Iterator[tuple[list[str], list[str]]]:
    yield ["oil", "gas", "wood", "gas"], ["wood", "gas", "solar", "oil"]
    yield ["tram", "bus", "car", "car"], ["bus", "car", "tram"]
    yield ["peat", "oil", "gas", "oil", "gas", "oil", "coal"], ["coal", "gas", "peat"]
    yield ["no", "yes", "no"], ["yes"]
    towns = ["Ely", "Ayr", "Rye", "Bath", "York", "Hull", "Looe"]
    for count in (2, 4, 6):
        seen = [str(town) for town in rng.permutation(towns)]
        training = seen[:count] * 2 + [max(seen[:count])]
        yield training, [str(town) for town in rng.choice(seen, 5)] + [seen[-1]]


def _labels(training: list[str]) -> list[str]:
    return sorted(set(training) - {max(training, key=training.count)})


def _indicators(new: list[str], labels: list[str]) -> Array:
    return np.array([[float(cell == label) for label in labels] for cell in new])


indicator_columns = Exercise(
    "indicator_columns(training, new)",
    inputs=_label_lists,
    forbidden=("Recipe",),
    hints=[
        "First settle the list of labels that get a column. It depends on `training` alone.",
        "`sorted(set(training))` lists the labels, and `training.count(label)` counts one.",
        "Entry (i, j) is 1 when `new[i]` equals label j. That covers unseen labels too.",
    ],
    mistakes=[
        Mistake(
            "no baseline",
            "Every label has a column, so on the training rows they add up to the column of ones. "
            "One label must go without.",
            lambda training, new: _indicators(new, sorted(set(training))),
        ),
        Mistake(
            "the first label as baseline",
            "The label left out is the first in the alphabet. It should be the commonest.",
            lambda training, new: _indicators(new, sorted(set(training))[1:]),
        ),
        Mistake(
            "the last label as baseline",
            "The label left out is the last in the alphabet, which is what `max` of a list of "
            "words gives. Compare their counts instead.",
            lambda training, new: _indicators(new, sorted(set(training))[:-1]),
        ),
        Mistake(
            "labels in order of appearance",
            "The right columns, in the order that `training` first mentions them. Sort the labels.",
            lambda training, new: _indicators(new, sorted(_labels(training), key=training.index)),
        ),
        Mistake(
            "labels from the new rows",
            "There is a column for a label seen only in `new`, but it has no fitted coefficient.",
            lambda training, new: _indicators(
                new, sorted(set(training + new) - {max(training, key=training.count)})
            ),
        ),
        Mistake(
            "rows for columns",
            "The table is on its side. It needs a row for each entry of `new`.",
            lambda training, new: _indicators(new, _labels(training)).T,
        ),
        Mistake(
            "the training rows encoded",
            "These are the indicators of `training`. It supplies the labels, and `new` the rows.",
            lambda training, new: _indicators(training, _labels(training)),
        ),
    ],
)


def _splits(rng: Generator) -> Iterator[tuple[Any, ...]]:
    features, y = np.array([[1.0], [6.0], [5.0], [9.0]]), np.array([2.0, 5.0, 6.0, 10.0])
    yield features, y, np.array([0, 2]), np.array([1, 3]), 2.0
    for m, p in [(12, 4), (30, 1), (25, 5)]:
        features = rng.normal(3, rng.uniform(2, 9, p), (m, p))
        train, test = np.split(rng.permutation(m), [2 * m // 3])
        y = 5 + features @ rng.normal(size=p) + rng.normal(size=m)
        yield features, y, train, test, float(rng.integers(2, 9))
    # Unlike units, negative numbers, and rows that are in neither set.
    features, rows = rng.normal(-2, 1, (20, 3)) * [1e4, 1, 0.5], rng.permutation(20)
    yield features, rng.normal(-1e4, 1e4, 20), rows[:12], rows[12:17], 0.5


def _score(Z: Array, y: Array, train: Any, test: Any, lam: float) -> float:
    X = add_intercept(Z)
    return rmse(y[test], X[test] @ ridge(X[train], y[train], lam))


def _scaled(features: Array, rows: Any, ddof: int = 0) -> Array:
    return (features - features[rows].mean(axis=0)) / features[rows].std(axis=0, ddof=ddof)


def _tested_on(other: Array, features: Array, y: Array, train: Any, test: Any, lam: float) -> float:
    """The score when the test rows are taken from `other`, and so miss the training scale."""
    Z = _scaled(features, train)
    Z[test] = other[test]
    return _score(Z, y, train, test, lam)


held_out_rmse = Exercise(
    "held_out_rmse(features, y, train, test, lam)",
    inputs=_splits,
    hints=[
        "`features[train]` picks the training rows. `standardize` returns them scaled, with the "
        "mean and deviation that it used.",
        "Scale the test rows with that same mean and deviation. Both sets then need their ones.",
        "`test` should appear only after `ridge` has returned.",
    ],
    mistakes=[
        Mistake(
            "scaled before the split",
            "The mean and deviation come from all the rows, so the test rows leak into the fit.",
            lambda F, y, *rest: _score(_scaled(F, slice(None)), y, *rest),
        ),
        Mistake(
            "test rows scaled by their own statistics",
            "The test rows are standardised afresh, so the same house gets different numbers in "
            "the two sets. Theta was fitted on the training scale.",
            lambda F, y, train, test, lam: _tested_on(_scaled(F, test), F, y, train, test, lam),
        ),
        Mistake(
            "test rows not scaled",
            "Theta was fitted to standardised rows, and is then applied to raw ones.",
            lambda F, *rest: _tested_on(F, F, *rest),
        ),
        Mistake(
            "the sample deviation",
            "Your deviation divides by one less than the number of rows, as pandas does. The "
            "course's `standardize` divides by the number of rows, and that changes ridge's fit.",
            lambda F, y, train, *rest: _score(_scaled(F, train, ddof=1), y, train, *rest),
        ),
        Mistake(
            "not scaled",
            "Ridge was fitted to the raw features, where the penalty depends on their units.",
            _score,
        ),
        Mistake(
            "the training error",
            "This is the error on the rows that were fitted.",
            lambda F, y, train, test, lam: solution.held_out_rmse(F, y, train, train, lam),
        ),
        Mistake(
            "fitted on all the rows",
            "Theta was fitted on the test rows too, so they are no longer unseen.",
            lambda F, y, train, test, lam: _score(_scaled(F, train), y, slice(None), test, lam),
        ),
        Mistake(
            "no root",
            "This is the mean squared error, in squared units. One step is missing.",
            lambda *problem: solution.held_out_rmse(*problem) ** 2,
        ),
        Mistake(
            "no mean",
            "This is the length of the error vector, which grows with the number of test rows. "
            "Average the squares before you take the root.",
            lambda F, y, train, test, lam: (
                solution.held_out_rmse(F, y, train, test, lam) * len(test) ** 0.5
            ),
        ),
    ],
)


def _columns_and_targets(rng: Generator) -> Iterator[tuple[Array, Array]]:
    yield np.array([[1.0, 12.0], [2.0, 6.0], [3.0, 12.0]]), np.array([2.0, 6.0, 7.0])
    for m, p, scale in [(8, 3, 1), (5, 5, 1e4), (30, 2, -0.01), (6, 11, 1)]:
        features = scale * rng.normal(rng.uniform(-9, 9, p), rng.uniform(1, 5, p), (m, p))
        yield features, features @ rng.normal(size=p) + scale * rng.normal(20, 3, m)


def _gains(E: Array, y: Array, top: int = 2, bottom: int = 2) -> Array:
    """The gains of the columns of E as they are, with the two powers open to mistakes."""
    return ((y - y.mean()) @ E) ** top / np.linalg.norm(E, axis=0) ** bottom


first_pick_gains = Exercise(
    "first_pick_gains(features, y)",
    inputs=_columns_and_targets,
    practice=True,
    hints=[
        "Run the example, and print `E` and `r`. Compare them with the table in the chapter.",
        "Each column of `E` should add up to zero. Does it?",
        "Print `features.mean()`. How many means is that, and how many do you need?",
    ],
    mistakes=[
        Mistake(
            "one mean for the whole table",
            "The bug is still there. Look at the line that makes `E`: does each of its columns "
            "add up to zero?",
            lambda F, y: _gains(F - F.mean(), y),
        ),
        Mistake(
            "rows centred",
            "This subtracts the mean of each row. Each column needs its own mean.",
            lambda F, y: _gains(F - F.mean(axis=1, keepdims=True), y),
        ),
        Mistake(
            "columns not centred",
            "The columns are not centred at all. The line has an intercept, so they must be.",
            _gains,
        ),
        Mistake(
            "product not squared",
            "The columns are centred now, but the top of the fraction has lost its square.",
            lambda F, y: _gains(F - F.mean(axis=0), y, top=1),
        ),
        Mistake(
            "length not squared",
            "The columns are centred now, but this divides by each length, not by its square.",
            lambda F, y: _gains(F - F.mean(axis=0), y, bottom=1),
        ),
    ],
)

ALLOWANCE = 2  # times the error of the course's own model: room for an unlucky choice of λ


def verify_predict_unseen(
    value: Any, features: Array, y: Array, new: Array, actual: Array, benchmark: float
) -> str | None:
    predictions = numbers(value)
    if predictions is None or predictions.shape != actual.shape:
        return f"It returns {form(value)}, where each of the {len(new)} new rows needs one number."
    if not np.isfinite(predictions).all():
        return (
            "Some predictions are NaN or infinite. Both tables have gaps, and one column is "
            "constant, so its deviation is 0. Fill the gaps, then remove that column from both."
        )
    error, (m, p) = rmse(actual, predictions), features.shape
    if error <= ALLOWANCE * benchmark:
        return None
    if abs(predictions.mean() - y.mean()) < 0.01 * y.std():
        advice = (
            "Your predictions average out at the training mean, but the new rows are not typical. "
            "Were they scaled by their own statistics?"
        )
    elif abs(predictions.mean() - actual.mean()) > 3 * y.std():
        advice = "They are all off to one side: check the intercept, and the scaling of `new`."
    elif benchmark < 0.1 * y.std():
        advice = (
            "This table has very little noise, so it needs a small penalty. No one λ suits every "
            "table: let cross-validation choose it, and let it try 1."
        )
    elif 2 * p > m:
        advice = "With so many columns the penalty matters: let cross-validation choose it."
    else:
        advice = "Check what goes into the gaps, and that you standardise before you penalise."
    return (
        f"On the table of {m} rows and {p} columns, your RMSE on the new rows is {error:.3g}, and "
        f"{ALLOWANCE * benchmark:.3g} would pass. {advice}"
    )
