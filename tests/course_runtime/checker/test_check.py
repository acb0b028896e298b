"""What `check` says about faults that any answer can have."""

import sys
import threading
import types
import warnings
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

import course_lib
from course_lib import check, hint
from course_runtime.checker import execution, monitoring
from course_runtime.checker.comparison import same
from course_runtime.checker.registry import COURSE

RIGHT = "return np.mean((X @ theta - y) ** 2) / 2"


@pytest.fixture
def cost(answer):
    def cost(*body, above=""):
        lines = "".join(f"\n    {line}" for line in body)
        return answer(f"{above}\ndef cost(X, y, theta):{lines}", "cost")

    return cost


@pytest.mark.parametrize("body", ["raise NotImplementedError", "pass", "...", "return ..."])
def test_a_blank_is_not_attempted(cost, body):
    verdict = check(cost(body))
    assert (verdict.status, verdict.passed) == ("not attempted", False)


@pytest.mark.parametrize(
    ("body", "mistake", "named_values"),
    [
        (["print(np.mean((X @ theta - y) ** 2) / 2)"], "no return", []),
        (["y -= X @ theta", "return np.mean(y**2) / 2"], "changes its inputs", ["`y`"]),
        (["return 3.5"], "the same result always", ["`X`", "`y`", "`theta`"]),
        (["return np.sum((X @ theta - y) ** 2) / 6"], "right only sometimes", ["6"]),
        (["return (X @ theta - y) ** 2 / 2"], "wrong shape", ["(3,)"]),
        (["return {'cost': X @ theta}"], "wrong shape", ["dict"]),
        (["return X @ y @ theta"], "raises an error", ["`return X @ y @ theta`", "ValueError"]),
        (["import json", "return json.loads('')"], "raises an error", ["`return json.loads('')`"]),
        (["import sys", "sys.exit(X)"], "raises an error", ["SystemExit"]),
        (["return cost(X, y, theta)"], "raises an error", ["RecursionError"]),
        (["return np.ones((10**8, 10**8)) * X"], "out of memory", []),
        (["raise KeyboardInterrupt"], "interrupted", []),
        (
            ["from course_lib import cost as J", "return J(X, y, theta)"],
            "calls the library",
            ["`cost`"],
        ),
    ],
)
def test_check_classifies_general_fault_and_names_values(cost, body, mistake, named_values):
    verdict = check(cost(*body))
    assert (verdict.status, verdict.mistake) == ("wrong", mistake)
    assert [value for value in named_values if value not in verdict.message] == []


def test_overwriting_an_entry_of_a_list_is_noticed():
    outcome = execution.call(lambda columns, k: columns.__setitem__(0, k), ([3, 4], 5))
    assert outcome.changed == (0,)
    assert execution.call(lambda groups: groups.__setitem__(0, 1), ([[3], [4]],)).changed == (0,)


def test_the_librarys_own_function_earns_nothing():
    assert check(course_lib.cost).mistake == "calls the library"


def test_a_global_in_place_of_an_argument_is_pointed_out(cost):
    verdict = check(cost("return np.sum((X @ theta - y) ** 2) / (2 * m)", above="m = 100"))
    assert "`m`" in verdict.message


def test_an_unknown_mistake_gets_a_small_example_with_both_values(cost):
    verdict = check(cost("return np.abs(X @ theta - y).max()"))
    assert "theta = [1, 2]" in verdict.example
    expected_line, actual_line = verdict.example.splitlines()[-2:]
    assert expected_line.endswith(" 3.5") and actual_line.endswith(" 4")  # errors 1, -2, 4


INFINITE_LOOPS = {
    "empty": "while True: pass",
    "printing": "while True: print('again')",
    "comprehension": "[0 for _ in iter(int, 1) if False]",
    "bare except": "while True:\n try:\n  X = X + 0\n except: pass",
    "except with continue": "while True:\n try: continue\n except BaseException: continue",
    "nested": "while 1:\n try:\n  while 1:\n   try: np.mean(y)\n   except: pass\n except: pass",
    "suppress": "import contextlib\nwhile True:\n with contextlib.suppress(BaseException): y + 1",
    "retry by recursion": "def f():\n try: f()\n except: f()\nf()",
    "caught then returns": f"try:\n while True: pass\nexcept: pass\n{RIGHT}",
    "inside a library": "np.apply_along_axis(np.mean, 1, np.broadcast_to(1.0, (10**5, 1)))",
}


@pytest.mark.parametrize("source", INFINITE_LOOPS.values(), ids=INFINITE_LOOPS)
def test_run_answer_stops_infinite_loop_and_restores_state(cost, source):
    function, job = cost(*source.splitlines()), execution.Job("cost", [(np.eye(2), [1], [1, 2])])
    state_before = get_interpreter_state()
    for timeout in np.linspace(0.002, 0.01, 20):  # so that it expires at different instructions
        run = execution.run_answer(function, job, timeout)
        assert run.stopped == "time" and len(run.printed) <= execution.MAX_PRINTED
    assert get_interpreter_state() == state_before


def get_interpreter_state():
    tools = [sys.monitoring.get_tool(tool_id) for tool_id in range(6)]
    return tools, sys.gettrace(), sys.stdout, list(warnings.filters), np.geterr()


def test_check_gives_verdict_on_infinite_loop_with_bare_except(cost, monkeypatch):
    monkeypatch.setattr(execution, "CPU_SECONDS", 0.05)
    assert check(cost(*INFINITE_LOOPS["bare except"].splitlines())).mistake == "never finished"


def test_timeout_lets_finally_block_run(cost, monkeypatch):
    monkeypatch.setattr(execution, "CPU_SECONDS", 0.05)
    body = ["try:", " while True: pass", "finally:", " closed.append(True)"]
    function = cost(*body, above="closed = []")
    assert check(function).mistake == "never finished"
    assert function.__globals__["closed"] == [True]


def test_timeout_does_not_reach_other_threads(cost, monkeypatch):
    monkeypatch.setattr(execution, "CPU_SECONDS", 0.2)
    function = cost("while not is_done(): pass", above="is_done = bool")
    is_finished = threading.Event()
    other = types.FunctionType(function.__code__, {"is_done": is_finished.is_set})
    with ThreadPoolExecutor() as pool:
        future = pool.submit(other, 0, 0, 0)
        try:
            assert check(function).mistake == "never finished"
        finally:
            is_finished.set()
    assert future.exception() is None


def test_stopwatch_does_not_overshoot_with_coarse_cpu_clock(monkeypatch):
    cpu_readings, wall_readings = iter([0.0, 0.0156]), iter([5.0, 5.001])
    monkeypatch.setattr(monitoring, "_read_cpu_clock", lambda: next(cpu_readings))
    monkeypatch.setattr(monitoring, "time", SimpleNamespace(perf_counter=wall_readings.__next__))
    assert monitoring.Stopwatch().elapsed == pytest.approx(0.001)


def test_a_slow_first_import_is_not_an_endless_loop(cost, monkeypatch, tmp_path):
    slow = "from time import thread_time as now\nend = now() + 0.4\nwhile now() < end: pass"
    (tmp_path / "slow_package.py").write_text(slow)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(execution, "CPU_SECONDS", 0.3)
    assert check(cost("import slow_package", RIGHT)).passed


def test_a_real_number_in_complex_form_is_accepted(cost):
    assert check(cost(f"{RIGHT} + 0j")).passed


@pytest.mark.filterwarnings("error")
def test_a_right_answer_may_warn_and_print(cost):
    verdict = check(cost("print('<b>')", "np.ones(1) / 0", RIGHT))
    assert verdict.passed and "&lt;b&gt;" in verdict._repr_html_()


def test_a_wrong_earlier_answer_costs_nothing_and_is_put_back(cost):
    function = cost(
        "return np.mean((predict(X, theta) - y) ** 2) / 2", above="def predict(X, theta): return 0"
    )
    assert check(function).passed
    assert function.__globals__["predict"](1, 2) == 0
    assert "add_intercept" not in function.__globals__


def test_an_earlier_answer_with_extra_powers_may_be_used(cost):
    own = "def predict(X, theta, minus=0): return X @ theta - minus"
    assert check(cost("return np.mean(predict(X, theta, y) ** 2) / 2", above=own)).passed


def test_a_misspelt_name_and_a_result_are_explained(answer):
    misspelled, result = check(answer("def costs(): pass", "costs")), check(3.5)
    assert misspelled.status == "not attempted" and "`cost`" in misspelled.message
    assert (result.exercise, result.status) == ("check", "not attempted")


def test_hints_come_one_at_a_time():
    first, second = hint("huber_cost"), hint("huber_cost")
    hints = COURSE.find("huber_cost").hints
    assert [text in repr(first) for text in hints] == [True, False, False]
    assert [text in repr(second) for text in hints] == [True, True, False]


@pytest.mark.parametrize(
    ("actual", "expected", "equal"),
    [
        ([1, 2], np.array([1.0, 2.0]), True),
        (np.array([[1.0], [2.0]]), np.array([1.0, 2.0]), False),
        (np.array([0.6, 0.8]), (0.6, 0.8), True),
        ([np.ones(2), 3], (np.ones(2), 3.0), True),
        (1e-13, 0.0, True),
        (4.3e-7, 8.6e-7, False),
        (np.nan, 1.0, False),
        ("1", 1.0, False),
        (" Diverged", "diverged", True),
        ([[1], [2, 3]], np.ones(2), False),
    ],
)
def test_comparison(actual, expected, equal):
    assert same(actual, expected, 1e-6) == equal


def test_a_lambda_and_a_decorated_answer_are_found_by_the_notebooks_name(answer):
    wrapped = f"""
    def logged(function):
        return lambda *arguments: function(*arguments)

    @logged
    def cost(X, y, theta):
        {RIGHT}
    """
    for source in (wrapped, f"cost = lambda X, y, theta: {RIGHT.removeprefix('return')}"):
        namespace = answer(source, "cost").__globals__ | {"check": check}
        assert eval("check(cost)", namespace).passed


def test_a_body_that_only_prints_is_not_told_about_a_raise(cost):
    assert check(cost("print(1)")).mistake == "no return"


def test_endless_printing_makes_a_short_verdict(cost, monkeypatch):
    monkeypatch.setattr(execution, "CPU_SECONDS", 0.1)
    assert repr(check(cost("while True: print(len(y))"))).count("\n") < 25
