"""What `check` says about a wrong answer that matches no known mistake."""

import random
import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from course_lib import check
from course_runtime.checker.diagnosis import feedback, worker
from course_runtime.checker.evaluation import examine
from course_runtime.checker.execution import run_answer
from course_runtime.checker.registry import COURSE

EARLY_RETURN = """def cost(X, y, theta):
    total = 0
    for row, target in zip(X, y):
        total += (row @ theta - target) ** 2
        return total / (2 * len(y))
"""


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """What a search finds must not depend on how busy the machine is."""
    monkeypatch.setattr(feedback, "SECONDS", 20)
    monkeypatch.setattr(worker, "PATIENCE", 60)


@pytest.fixture
def cost(answer):
    def cost(*body):
        return answer("\n    ".join(["def cost(X, y, theta):", *body]), "cost")

    return cost


def test_the_line_and_the_kind_of_fault_are_given(answer):
    verdict = check(answer(EARLY_RETURN, "cost"))
    assert (verdict.lines, verdict.diagnosis) == ((5,), "early return")


@pytest.mark.parametrize(
    ("body", "lines", "diagnosis"),
    [
        (["e = X @ theta + y", "return e @ e / (2 * len(y))"], (2,), "+ for -"),
        (["m, e = len(y), X @ theta - y", "return 1 // (2 * m) * (e @ e)"], (3,), "// for /"),
        (["e = X @ theta - y", "return np.mean(e ^ 2) / 2"], (3,), "^ for **"),
        (
            ["error = X @ theta - y", "return np.mean(eror**2) / 2"],
            (3,),
            "undefined name",
        ),
        (["e = X @ theta + y", "return e @ e / len(y)"], (2, 3), "+ for -"),
        (["return np.mean((X @ theta - y) ** 2) / 2 + 1"], (2,), "wrong constant"),
        (["return np.median(np.sin(X @ theta) * y)"], (), ""),
    ],
)
def test_a_slip_is_placed_and_nonsense_is_not(cost, body, lines, diagnosis):
    verdict = check(cost(*body))
    assert (verdict.lines, verdict.diagnosis) == (lines, diagnosis)


def test_a_fault_in_a_helper_is_found_there(answer):
    source = """def errors(X, y, theta):
    return X @ theta + y

def cost(X, y, theta):
    return np.mean(errors(X, y, theta) ** 2) / 2
"""
    verdict = check(answer(source, "cost"))
    assert verdict.lines == (2,)
    assert "`errors`" in verdict.summary


def test_a_known_mistake_keeps_its_name_and_its_message(cost):
    verdict = check(cost("return np.mean((X @ theta - y) ** 2)"))
    [known] = [m for m in COURSE.find("cost").mistakes if m.name == verdict.mistake]
    assert (verdict.summary, verdict.diagnosis) == (known.message, "")


def test_a_diagnosis_changes_only_the_words(answer):
    function = answer(EARLY_RETURN, "cost")
    plain, _, _ = examine(COURSE.find("cost"), partial(run_answer, function), 0)
    assert replace(check(function), summary=plain.summary, diagnosis="", lines=()) == plain


def test_the_search_leaves_the_notebook_as_it_was(answer):
    source = """calls = []
def cost(X, y, theta):
    calls.append(np.random.random())
    return np.mean((X @ theta + y) ** 2) / 2
"""
    states = []
    for diagnosed in (False, True):
        np.random.seed(0)  # noqa: NPY002
        random.seed(0)
        function = answer(source, "cost")
        if diagnosed:
            assert check(function).lines == (4,)
        else:
            examine(COURSE.find("cost"), partial(run_answer, function), 0)
        names = function.__globals__
        states.append((list(names), names["calls"], np.random.random(), random.random()))  # noqa: NPY002
    assert states[0] == states[1]


def test_an_answer_that_writes_a_file_is_not_searched(cost, tmp_path):
    log = tmp_path / "log"
    verdict = check(cost(f"open({str(log)!r}, 'a').write('x')", "return np.sum(X @ theta + y)"))
    assert verdict.lines == ()
    assert len(log.read_text()) == len(COURSE.find("cost").cases(0))


def test_a_dead_worker_costs_one_diagnosis(answer):
    function = answer(EARLY_RETURN, "cost")
    worker._worker().kill()
    assert (check(function).status, check(function).lines) == ("wrong", (5,))


def test_it_needs_only_numpy_and_no_second_process(tmp_path):
    script = tmp_path / "student.py"
    script.write_text(f"""{EARLY_RETURN}
import sys
import numpy
sys.modules.update(dict.fromkeys(["scipy", "sklearn", "pandas", "matplotlib", "IPython"]))
from course_lib import check
from course_runtime.checker.diagnosis import feedback, worker
feedback.SECONDS, worker.subprocess, sys.platform = 20, None, "emscripten"
print(check(cost).lines)
""")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert done.stdout == "(5,)\n", done.stderr


def test_of_two_faults_one_is_placed_if_the_other_is_a_known_mistake(answer, monkeypatch):
    monkeypatch.setattr(feedback, "SECONDS", 3)  # this search runs to the end of its time
    source = """def cross_validated_rmse(fit, X, y, folds):
    theta, errors = fit(X, y), []
    for fold in range(folds):
        errors += list(X[fold::folds] @ theta - y[fold::folds])
    return np.mean(np.square(errors))
"""
    verdict = check(answer(source, "cross_validated_rmse"))
    assert (verdict.lines, verdict.diagnosis) == ((5,), "power missing")
