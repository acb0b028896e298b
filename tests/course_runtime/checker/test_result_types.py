"""Results that are not plain arrays: compared by label, or refused when the exercise is built."""

import json
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from course_lib.checks import Exercise
from course_runtime.checker.answer_keys import restore, store
from course_runtime.checker.comparison import same
from course_runtime.checker.conversion import MAX_ENTRIES, MAX_TEXT_LENGTH, convert_to_plain
from course_runtime.checker.evaluation import assess
from course_runtime.checker.execution import run_answer
from course_runtime.checker.serialization import decode_outcome, encode_outcome
from course_runtime.exceptions import ExerciseError

NAMES = ["area", "age", "rooms"]


def make_exercise(solution, **options):
    def generate_inputs(rng):
        return [(rng.normal(size=3),), (rng.normal(size=3),)]

    return Exercise("summarize(v)", generate_inputs, reference=solution, **options)


def run_through_json(function, job):
    """Run an answer as the sandbox does, with its results sent as JSON."""
    run = run_answer(function, job)
    sent = json.loads(json.dumps([encode_outcome(outcome) for outcome in run.outcomes]))
    return replace(run, outcomes=list(map(decode_outcome, sent)))


def make_dict(v):
    return {"mean": v.mean(), "large": 1e9 * v[0], "all": v}


def make_series(v):
    return pd.Series(v, NAMES)


def make_frame(v):
    return pd.DataFrame({"value": v, "sign": np.where(v > 0, "plus", "minus")}, NAMES)


def make_dated(v):
    return pd.Series(v, pd.date_range("2024-01-01", periods=3))


RIGHT = {
    "dict in another order": (make_dict, lambda v: dict(reversed(make_dict(v).items()))),
    "Series in another order": (make_series, lambda v: make_series(v)[::-1]),
    "dict for Series": (make_series, lambda v: dict(zip(NAMES, v))),
    "array for default index": (pd.Series, np.array),
    "Series for array": (np.array, make_series),
    "frame in another order": (make_frame, lambda v: make_frame(v).iloc[::-1, ::-1]),
    "dates in another order": (make_dated, lambda v: make_dated(v)[::-1]),
    "nested": (lambda v: (make_series(v), v), lambda v: (make_series(v)[::-1], make_series(v))),
    "set": (lambda v: {*NAMES, f"{v[0]}"}, lambda v: {f"{v[0]}", *NAMES[::-1]}),
}
WRONG = {
    "empty dict": (make_dict, lambda v: {}),
    "small entry beside a large one": (make_dict, lambda v: make_dict(v) | {"mean": v.sum()}),
    "extra key": (make_dict, lambda v: make_dict(v) | {"more": 1}),
    "type name as text": (make_dict, lambda v: "<dict>"),
    "reversed labels": (make_series, lambda v: pd.Series(v, NAMES[::-1])),
    "no labels": (make_series, np.array),
    "repeated label": (make_series, lambda v: pd.concat([0 * make_series(v), make_series(v)])),
    "list of Series": (lambda v: [make_series(v)], lambda v: [pd.Series(v, NAMES[::-1])]),
    "swapped columns": (make_frame, lambda v: make_frame(v).set_axis(["sign", "value"], axis=1)),
    "reversed row labels": (make_frame, lambda v: make_frame(v).set_axis(NAMES[::-1])),
    "shifted dates": (make_dated, lambda v: make_dated(v).shift(1, "D")),
    "plot for a number": (np.mean, lambda v: Figure().add_subplot(title=str(v))),
    "dict for array": (np.array, lambda v: dict(enumerate(v))),
}


@pytest.mark.parametrize(
    ("solution", "answer", "status"),
    [pytest.param(*pair, "right", id=name) for name, pair in RIGHT.items()]
    + [pytest.param(*pair, "wrong", id=name) for name, pair in WRONG.items()],
)
def test_verdict_is_the_same_in_notebook_sandbox_and_export(solution, answer, status, tmp_path):
    exercise = make_exercise(solution)
    store([exercise], tmp_path / "chapter.json")
    exported = restore(tmp_path / "chapter.json", {})["summarize"]
    runs = [(exercise, run_answer), (exercise, run_through_json), (exported, run_answer)]
    verdicts = [assess(each, partial(run, lambda v: answer(v))) for each, run in runs]
    assert [verdict.status for verdict in verdicts] == [status] * 3
    assert len({verdict.message for verdict in verdicts}) == 1


INCOMPARABLE = {
    "Axes": lambda v: Figure().add_subplot(),
    "complex": lambda v: (1.0, {"roots": v * 1j}),
    "generator": lambda v: (entry for entry in v),
    f"{MAX_ENTRIES:,}": lambda v: np.resize(v, MAX_ENTRIES + 1),
    f"{MAX_TEXT_LENGTH:,}": lambda v: "x" * MAX_TEXT_LENGTH + str(v),
    "Series": lambda v: pd.Series(v, ["a", "a", "b"]),
    "None": lambda v: None,
}


@pytest.mark.parametrize(("cause", "solution"), INCOMPARABLE.items(), ids=INCOMPARABLE)
def test_cases_refuses_solution_whose_result_cannot_be_compared(cause, solution):
    with pytest.raises(ExerciseError, match=f"`summarize`.*{cause}"):
        make_exercise(solution).cases(0)


def test_opaque_result_matches_nothing():
    plot = convert_to_plain(Figure())
    assert not same(plot, plot, 1e-6) and not same([plot], [plot], 1e-6)


def test_verify_receives_series_as_array():
    received = []
    exercise = make_exercise(None, verify=lambda value, v: received.append(type(value)))
    assert assess(exercise, partial(run_answer, make_series)).passed
    assert set(received) == {np.ndarray}


def test_export_that_stored_only_a_type_name_is_refused(tmp_path):
    store([make_exercise(lambda v: "<dict>")], tmp_path / "chapter.json")  # as 0.2.0 wrote it
    with pytest.raises(ExerciseError, match="summarize.json"):
        restore(tmp_path / "chapter.json", {})["summarize"].cases(0)
