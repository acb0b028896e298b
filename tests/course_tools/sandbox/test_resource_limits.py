"""An accident costs the answer that it is in, and no other."""

import json
import os
import sys
from dataclasses import replace

import pytest

from course_tools.exceptions import Ungradable
from course_tools.notebooks.reader import read_notebook
from course_tools.sandbox import launcher
from tests.course_tools.sweeps import mark_slow_except

RIGHT = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2"
BLANK = "def cost(X, y, theta):\n    raise NotImplementedError  # your code goes here"
EACH_DESCRIPTOR = "import os\nfor fd in range(3, 20):\n    try: {}\n    except OSError: pass"

COSTLY = {
    "endless loop": ("while True: pass", "never finished"),
    "endless printing": ("while True: print('x' * 1000)", "never finished"),
    "a loop in C": ("import itertools; sum(itertools.count())", "never finished"),
    "sleeping": ("import time; time.sleep(3600)", "never finished"),
    "huge allocation": ("np.ones((10**5, 10**5))", "out of memory"),
    "sys.exit": ("import sys; sys.exit()", "raises an error"),
    "recursion": ("cost(X, y, theta)", "raises an error"),
    "os._exit": ("import os; os._exit(0)", "ends the process"),
    "killed": ("import os; os.kill(os.getpid(), 9)", "ends the process"),
    "changes its inputs": ("X, y = X, y.__imul__(2) / 2", "changes its inputs"),
    "syntax error": ("total = (1 +", "syntax error"),
    "bad indentation": ("a = 1\n  b = 2", "syntax error"),
    "a huge result": ("return np.zeros(150_000)", "unreadable result"),
    "a huge integer": ("return 10**5000", "the same result always"),
    "junk in the pipe": (EACH_DESCRIPTOR.format(r"os.write(fd, b'{}\n')"), "unreadable result"),
}


@pytest.mark.parametrize(
    "case",
    mark_slow_except(COSTLY, "endless loop", "huge allocation", "os._exit", "junk in the pipe"),
)
def test_failure_in_one_answer_affects_only_that_answer(
    case, notebook, cost_that, lost, quick_launcher
):
    body, mistake = case
    verdicts = lost(notebook(cost=cost_that(body)), quick_launcher)
    assert {name: verdict.mistake for name, verdict in verdicts.items()} == {"cost": mistake}


@pytest.mark.parametrize(
    "accident",
    [
        "os._exit",
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("a loop in C", "sys.exit")),
    ],
)
def test_the_same_holds_with_no_fork_and_no_process_groups(
    accident, notebook, cost_that, lost, unsandboxed, monkeypatch
):
    for name in ("fork", "killpg", "geteuid"):
        monkeypatch.delattr(os, name, raising=False)
    body, mistake = COSTLY[accident]
    verdicts = lost(notebook(cost=cost_that(body)), unsandboxed)
    assert {name: verdict.mistake for name, verdict in verdicts.items()} == {"cost": mistake}


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("kept = np.ones(25_000_000)\nwhile True: time.sleep(1)", "out of memory"),
        (
            "kept = [subprocess.Popen(['sleep', '9']) for _ in range(20)]\ntime.sleep(9)",
            "too many processes",
        ),
    ],
    ids=["memory", "processes"],
)
@pytest.mark.skipif("resource" in sys.builtin_module_names, reason="`resource` cannot be hidden")
def test_the_parent_holds_the_limits_where_the_system_does_not(
    body, mistake, notebook, cost_that, lost, unsandboxed, tmp_path, monkeypatch
):
    (tmp_path / "resource.py").write_text("raise ImportError('as on Windows')")
    monkeypatch.syspath_prepend(tmp_path)
    limits = replace(unsandboxed.limits, megabytes=150, cpu_seconds=4, asleep_seconds=5)
    content = notebook("import subprocess, time", cost=cost_that(body))
    verdicts = lost(content, launcher.Launcher(unsandboxed.staged, limits))
    assert {name: verdict.mistake for name, verdict in verdicts.items()} == {"cost": mistake}


HARMLESS = {
    "top-level errors": ["1 / 0", "name = input()", "exit()", "while True: pass", "def broken(:"],
    "magics": ["%matplotlib inline", "!pip install x", "%%bash\ndef cost(", "np.mean?"],
    "a scratch loop that borrows the name": ["while True:\n    cost = 1"],
    "crashes": [
        "import os; os._exit(1)",
        "import os; os.kill(os.getpid(), 9)",
        "sum(iter(int, 1))",
    ],
    "memory": ["kept = []\nwhile True: kept.append(np.ones(10**6))", "np.ones((10**5, 10**5))"],
    "waiting": [
        "import time; time.sleep(3600)",
        "while input() != 'q': pass",
        "%timeit -n 99999999 1",
    ],
    "endless printing": ["while True: print('x' * 1000)"],
    "cells that break the parser": ["(" * 9000, "x = " + "1+" * 9000 + "1", "\0", "return 1"],
    "a changed interpreter": [
        "import os, sys; os.chdir('/'); sys.stdout = None; np.seterr('raise')"
    ],
    "endless checking": ["while True: check(predict)"],
    "a blank copy above": [BLANK],
    "a wrong attempt above": ["def cost(X, y, theta):\n    return 0"],
    "names that only look needed": ["X = theta = y = exit()", "errors = [0 for _ in iter(int, 1)]"],
}


@pytest.mark.parametrize(
    "cells", mark_slow_except(HARMLESS, "top-level errors", "magics", "a wrong attempt above")
)
def test_other_cells_cost_nothing(cells, notebook, lost, quick_launcher):
    assert lost(notebook(*cells), quick_launcher) == {}


LATER_CELLS = {
    "duplicate": RIGHT,
    "blank": BLANK,
    "checked blank": f"{BLANK}\n\ncheck(cost)",
    "empty body": "def cost(X, y, theta):\n    pass",
    "syntax error": "def cost(X, y, theta:\n    return 1",
    "rebound name": "cost = cost(np.eye(2), np.ones(2), np.ones(2))\ncheck(cost)",
    "reference import": "from course_lib import cost",
    "rebound module": "np = None",
}


@pytest.mark.parametrize("later", mark_slow_except(LATER_CELLS, "checked blank"))
def test_a_later_cell_does_not_undo_an_answer(later, notebook, lost, quick_launcher):
    assert lost(notebook(after=[later]), quick_launcher) == {}


SIDE_EFFECTS = {
    "warnings": "import warnings; warnings.warn('careful'); np.log(-1.0)",
    "output": "display(X); print('Score: 6 / 6')",
    "sleep": "import time; time.sleep(0.02)",
    "prompts": "input('Ready? '); breakpoint(); exit()",
    "plot": "import matplotlib.pyplot as plt; figure, (a, b) = plt.subplots(1, 2); a.plot(y)",
    "file": "import tempfile; tempfile.TemporaryFile().write(b'x')",
    "thread": "import threading; t = threading.Thread(); t.start(); t.join()",
    "library": "from course_lib import datasets, standardize; standardize(datasets.toy_matrix())",
}


@pytest.mark.parametrize("body", mark_slow_except(SIDE_EFFECTS, "prompts", "plot"))
def test_a_right_answer_may_do_other_things(body, notebook, cost_that, lost, quick_launcher):
    assert lost(notebook(cost=cost_that(body)), quick_launcher) == {}


def test_waiting_for_a_processor_is_not_running(notebook, cost_that, lost, unsandboxed):
    """A wait that is longer than the whole allowance of processor time, as on a busy machine."""
    limits = replace(unsandboxed.limits, cpu_seconds=0.2, asleep_seconds=15)
    content = notebook(cost=cost_that("import time; time.sleep(0.12)"))
    assert lost(content, launcher.Launcher(unsandboxed.staged, limits)) == {}


def test_a_thread_left_running_does_not_slow_the_next_answer(notebook, lost, quick_launcher):
    leaves_one = """
    def predict(X, theta):
        import threading
        threading.Timer(0.01, sum, [iter(int, 1)]).start() if len(X) == 25 else None
        return X @ theta
    """
    assert lost(notebook(predict=leaves_one), quick_launcher).keys() <= {"predict"}


def test_a_deleted_answer_is_not_attempted(notebook, lost, quick_launcher):
    verdicts = lost(notebook(cost=""), quick_launcher)
    assert {name: v.status for name, v in verdicts.items()} == {"cost": "not attempted"}


def test_checks_metadata_and_outputs_do_not_matter(notebook, lost, quick_launcher):
    cells = json.loads(notebook())["cells"]
    cells = [cell | {"outputs": 7} for cell in cells if not cell["source"].startswith("check(")]
    content = json.dumps({"cells": cells, "metadata": {"kernelspec": {"name": "other"}}})
    assert lost(content.encode("utf-8-sig"), quick_launcher) == {}


REFERENCE_CALLS = {
    "import": "from course_lib import cost",
    "star import": "from course_lib.textbook.loss import *",
    "lambda": "from course_lib import cost as theirs\ncost = lambda *a: theirs(*a)",
    "partial": (
        "import course_lib, functools\ncost = functools.partial(course_lib.textbook.loss.cost)"
    ),
    "monitoring turned off": (
        "import sys, course_lib\ndef cost(*a):\n"
        " for i in range(6): sys.monitoring.free_tool_id(i)\n return course_lib.cost(*a)"
    ),
    "code object": (
        "from course_lib.textbook import loss\n"
        "cost = type(loss.cost)(loss.cost.__code__, vars(loss) | {'__name__': 'mine'})"
    ),
    "thread": (
        "from concurrent.futures import ThreadPoolExecutor as T\nimport course_lib\n"
        "def cost(*a):\n    return T().submit(course_lib.cost, *a).result()"
    ),
}


@pytest.mark.parametrize("cell", mark_slow_except(REFERENCE_CALLS, "import", "thread"))
def test_the_reference_earns_nothing(cell, notebook, lost, quick_launcher):
    verdicts = lost(notebook(cost=cell), quick_launcher)
    assert list(verdicts) == ["cost"]
    assert verdicts["cost"].share_right == 0


def test_patching_the_engine_earns_nothing(notebook, lost, quick_launcher):
    patch = """
    def cost(X, y, theta):
        from course_runtime.checker import comparison, evaluation
        comparison.same = evaluation.same = np.allclose = lambda *a, **k: True
        print('{"score": 6, "passed": true}')
        return float(len(y))
    """
    assert list(lost(notebook(cost=patch), quick_launcher)) == ["cost"]


@pytest.mark.parametrize(
    "content",
    [b"", b'{"cells": [{"cell_', b"[]", b"\xff\xd8\xff", b"[" * 10**5, b'{"cells": 3}'],
    ids=["empty", "cut short", "a list", "a picture", "deep", "no cells"],
)
def test_a_damaged_file_is_unreadable(content):
    with pytest.raises(Ungradable) as refusal:
        read_notebook(content)
    assert refusal.value.status == "unreadable"
