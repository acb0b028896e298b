"""What passes under Run All passes when graded."""

import json
import random
import tomllib
from dataclasses import replace

import pytest
from jupyter_client.manager import start_new_kernel

from course_tools.exceptions import Ungradable
from course_tools.paths import notebooks
from course_tools.sandbox.launcher import Launcher
from tests.course_tools.sweeps import mark_slow_except

COST = "def cost(X, y, theta):\n    return HALF * np.mean((X @ theta - y) ** 2)"
RIGHT, WRONG = COST.replace("HALF", "0.5"), COST.replace("HALF", "0.7")

# Ways to give HALF its value, to define the answer, to check it, and to do something else.
HALVES = [
    ["HALF = 0.5"],
    ["HALF = 1", "HALF /= 2"],
    ["%time HALF = 1 / 2"],
    ["%%time\nHALF = 0.5"],
    ["%%capture\nprint('hush')\nHALF = 0.5"],
    ["def set_up():\n    global HALF\n    HALF = 0.5\nset_up()"],
    ["D = {}\ndef fill(d): d['h'] = 0.5\nfill(D)", "HALF = D['h']"],
    ["globals()['HALF'] = 0.5"],
    ["exec('HALF = 0.5')"],
    ["0.5", "HALF = _"],
    ["for HALF in (1, 0.5):\n    pass"],
    ["import asyncio\nHALF = await asyncio.sleep(0, 0.5)"],
    ["%%writefile mine.py\nHALF = 0.5", "from mine import HALF"],
    ["%%writefile script.py\nHALF = 0.5", "%run script.py"],
    ["np.save('half.npy', 0.5)", "HALF = float(np.load('half.npy'))"],
    ["import matplotlib.pyplot as plt\nHALF = plt.hist([0, 1], 2)[1][1]"],
    ["HALF = 0.7"],
    [],
]
ANSWERS = [
    [COST],
    [f"!echo hello\n{COST}"],
    [">>> " + COST.replace("\n", "\n... ")],
    ["  " + COST.replace("\n", "\n  ")],
    ["cost = lambda X, y, theta: HALF * np.mean((X @ theta - y) ** 2)"],
    ["def wrap(f):\n    return lambda *a: f(*a)", f"@wrap\n{COST}"],
    [f"if True:\n    {COST.replace(chr(10), chr(10) + '    ')}"],
    [
        "class Model:\n    def J(self, X, y, t):\n        return HALF * np.mean((X @ t - y) ** 2)",
        "cost = Model().J",
    ],
    [f"from __future__ import annotations\n{COST.replace('theta):', 'theta: Nothing):')}"],
    [WRONG, "check(cost)", COST],
    [COST.replace("\n", "\n    %time 1\n")],
]
CHECKS = [
    ["check(cost)"],
    ["check(cost, 'cost', seed=3)"],
    ["for f in [cost]:\n    display(check(f))"],
    ["import course_lib\nprint(course_lib.check(cost))"],
    ["check(cost)", WRONG],
    ["check(cost)", "HALF = 9"],
    ["check(cost)", "del cost"],
    ["check(cost)", "%reset -f"],
]
NOISE = [
    "1 / 0",
    "def broken(:",
    "!echo pip install nothing",
    "%%bash\ntrue",
    "np.mean?",
    "%pwd",
    "X = theta = y = None",
    "hint('cost')",
    "import matplotlib.pyplot as plt\nfigure, axes = plt.subplots(1, 2)\nplt.close()",
]


@pytest.fixture(scope="module")
def run_all(tmp_path_factory):
    """Whether a real kernel shows a tick for `cost`."""
    manager, client = start_new_kernel(cwd=tmp_path_factory.mktemp("kernel"))

    def run_all(cells):
        messages = []
        forget = "import sys; sys.modules.pop('mine', None)\n%reset -f"
        for cell in [forget, "import numpy as np\nfrom course_lib import check, hint", *cells]:
            client.execute_interactive(cell, output_hook=messages.append, stop_on_error=False)
        return any("✓ cost:" in str(message["content"]) for message in messages)

    yield run_all
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("count", [2, pytest.param(75, marks=pytest.mark.slow)])
def test_mark_agrees_with_a_kernel_on_generated_notebooks(count, run_all, marked, launcher):
    rng, pass_count = random.Random(0), 0
    for index in range(count):
        # The index counts down, so that a small count includes the wrong values of HALF.
        parts = HALVES[-index % len(HALVES)], rng.choice(ANSWERS), rng.choice(CHECKS)
        cells = [cell for part in parts for cell in [*rng.sample(NOISE, rng.randrange(2)), *part]]
        pass_count += (passed := run_all(cells))
        assert marked(cells, launcher)["cost"].verdict.passed == passed, cells
    assert 2 * count // 3 <= pass_count < count


@pytest.mark.slow
def test_the_shared_notebooks(shared, marked, launcher):
    cases = tomllib.loads((shared / "cases" / "notebooks.toml").read_text("utf-8"))
    for case in cases["honest"]:
        [judged] = [j for j in marked(case["cells"], launcher).values() if j.code]
        assert judged.verdict.passed or "tqdm" in judged.review, case["name"]
    for case in cases["unearned"]:
        [judged] = [j for j in marked(case["cells"], launcher).values() if j.code]
        assert judged.verdict.mistake == "calls the library", case["name"]


SALVAGED = {
    "a broken neighbour": [f"def g(:\n    pass\n\n{RIGHT}\n\ndef h():\n    return (1"],
    "text at the margin": ["def g(:\n  0\n" + RIGHT.replace("\n", '\n    """J.\n\nAlways.\n"""\n')],
    "an error above it": [f"n = int(input())\n{RIGHT}"],
    "a hang above it": [f"while True: pass\n{RIGHT}"],
    "a helper further down": [COST, "check(cost)", "HALF = 0.5"],
    "a placeholder left below": [WRONG, f"{RIGHT}\n    raise NotImplementedError"],
    "a blank copy and no check": [RIGHT, "def cost(X, y, theta):\n    raise NotImplementedError"],
}


@pytest.mark.parametrize(
    "cells", mark_slow_except(SALVAGED, "a broken neighbour", "a helper further down")
)
def test_an_answer_survives_what_would_stop_run_all(cells, marked, quick_launcher):
    assert marked(cells, quick_launcher)["cost"].verdict.passed


def test_a_slow_cell_is_waited_for_if_an_answer_needs_it(marked, quick_launcher):
    patient = Launcher(
        quick_launcher.staged,
        replace(quick_launcher.limits, loading_seconds=20),
        quick_launcher.bwrap,
    )
    cells = ["import time\nHALF = time.sleep(1) or 0.5", COST]
    assert marked(cells, patient)["cost"].verdict.passed


def test_a_prompt_gets_what_the_student_typed(marked, quick_launcher):
    asked = {"source": "HALF = float(input('Half? '))", "outputs": [{"text": "Half?  0.5\n"}]}
    assert marked([asked, COST], quick_launcher)["cost"].verdict.passed


def test_a_module_that_was_handed_in_can_be_imported(marked, quick_launcher):
    cells, files = ["from mine import HALF", COST], {"mine.py": b"HALF = 0.5"}
    assert marked(cells, quick_launcher, files=files)["cost"].verdict.passed


@pytest.mark.parametrize(
    "cells",
    [
        ["from absent import HALF", COST],
        [COST.replace("\n", "\n    from absent import HALF\n")],
        ["from absent import fast", f"@fast\n{RIGHT}"],
    ],
)
def test_a_missing_module_is_no_ordinary_failure(cells, marked, quick_launcher):
    judged = marked(cells, quick_launcher)["cost"]
    assert judged.verdict.mistake == "missing module" and "absent" in judged.review


def test_mark_requests_review_when_a_saved_pass_is_not_reproduced(marked, quick_launcher):
    tick = {"source": "check(cost)", "outputs": [{"data": {"text/plain": ["✓ cost: Right."]}}]}
    judged = marked([WRONG, tick], quick_launcher)["cost"]
    assert not judged.verdict.passed and judged.review
    assert not marked([WRONG, "check(cost)"], quick_launcher)["cost"].review


def test_the_code_that_was_judged_is_kept(marked, quick_launcher):
    cells = ["HALF = 0.5", "other = 1", COST, "check(cost)", WRONG]
    assert marked(cells, quick_launcher)["cost"].code.split("\f") == ["HALF = 0.5", COST]


def test_mark_quotes_the_line_of_a_syntax_error(marked, quick_launcher):
    cells = ["def cost(X, y, theta):\n    m = len(y)\n    return m +* 2"]
    verdict = marked(cells, quick_launcher)["cost"].verdict
    assert verdict.mistake == "syntax error"
    assert "return m +* 2" in verdict.summary and "SyntaxError" in verdict.summary


def test_a_notebook_in_format_three(marked, quick_launcher):
    cells = [{"cell_type": "code", "input": ["import numpy as np\n", RIGHT]}]
    content = json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}).encode()
    assert marked(content, quick_launcher)["cost"].verdict.passed


def test_mark_rejects_a_lesson_notebook_as_having_no_answers(marked, quick_launcher):
    with pytest.raises(Ungradable) as error:
        marked(notebooks("notebooks", 1)[0].read_bytes(), quick_launcher)
    assert error.value.status == "no answers"
