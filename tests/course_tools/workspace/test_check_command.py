import json
import subprocess
import sys

import pytest

from course_lib import check
from course_runtime.checker.diagnosis import feedback, worker
from course_runtime.checker.verdict import SYMBOLS
from course_tools.paths import notebooks
from tests.course_tools.sweeps import mark_slow_except

ANSWERS = [
    "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)",
    "def cost(X, y, theta):\n    print('hello')\n    return X.nothing  # why?",
    "m = 3\ndef cost(X, y, theta):\n    return np.sum((X @ theta - y) ** 2) / (2 * m)",
    "def cost(X, y, theta):\n    return (X @ theta - y).astype('f4'), [1, None]",
    "import course_lib\ndef cost(X, y, theta):\n    return course_lib.cost(X, y, theta)",
]


@pytest.fixture(autouse=True)
def extend_diagnosis_timeouts(monkeypatch):
    """`check` limits its search by wall-clock time, so under load it would omit a diagnosis."""
    monkeypatch.setattr(feedback, "SECONDS", 10.0)
    monkeypatch.setattr(worker, "PATIENCE", 60.0)


@pytest.mark.parametrize(
    "source", [*ANSWERS[:2], *(pytest.param(a, marks=pytest.mark.slow) for a in ANSWERS[2:])]
)
def test_the_grader_uses_the_notebooks_words(source, answer, notebook, lost, launcher):
    assert lost(notebook(cost=source), launcher) == {"cost": check(answer(source, "cost"))}


@pytest.mark.parametrize(
    "path",
    mark_slow_except({path.stem: path for path in notebooks("solutions")}, "10_column_swapping"),
)
def test_solutions_get_full_marks_and_blanks_none(path, lost, marked, launcher):
    solved, blank = path.read_bytes(), (path.parents[1] / "exercises" / path.name).read_bytes()
    assert lost(solved, launcher) == {}
    assert {judged.verdict.status for judged in marked(blank, launcher).values()} == {
        "not attempted"
    }


def test_check_without_bubblewrap_prints_each_verdict_and_the_score(
    course, notebook, answer, parse_score, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    (path := tmp_path / "我的 作业.ipynb").write_bytes(notebook(cost=ANSWERS[1]))
    output = course("check", path)
    verdict = repr(check(answer(ANSWERS[1], "cost")))
    assert verdict in output
    # Every other paragraph before the score is the verdict on a right answer.
    paragraphs = list(filter(None, output.replace(verdict, "").split("\n\n")))
    assert all(paragraph.startswith(SYMBOLS["right"]) for paragraph in paragraphs[:-1])
    assert parse_score(output) == (5, 6)


def test_check_distinguishes_missing_damaged_and_empty_notebooks(course, tmp_path):
    path = tmp_path / "homework.ipynb"
    outputs = [course("check", path, fails=True)]
    for content in ("{", json.dumps({"cells": []})):
        path.write_text(content)
        outputs.append(course("check", path, fails=True))
    assert all(path.name in output for output in outputs)
    assert len(set(outputs)) == 3


def test_the_command_starts_without_numpy():
    program = "import sys, course_tools.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
