"""A ban is printed where it is enforced, and catches a shortcut but not a self-test."""

import json

import pytest

from course_lib import check
from course_runtime.checker.registry import COURSE
from course_runtime.checker.restrictions import in_words
from course_tools.paths import notebooks


@pytest.mark.parametrize("path", notebooks("exercises"), ids=lambda path: path.stem)
def test_every_ban_is_in_its_statement(path):
    cells = ["".join(cell["source"]) for cell in json.loads(path.read_text("utf-8"))["cells"]]
    exercises = [exercise for exercise in COURSE if exercise.chapter == path.stem]
    assert exercises
    for exercise in exercises:
        [blank] = [
            n
            for n, cell in enumerate(cells)
            if f"def {exercise.name}(" in cell and "```" not in cell
        ]
        heading = max(n for n in range(blank) if cells[n].startswith("## ") or "\n## " in cells[n])
        assert in_words(exercise.bans) in "\n".join(cells[heading:blank]), exercise.name


def test_a_self_test_against_a_banned_function_is_allowed(answer):
    source = """
    def normal_equation(X, y):
        theta = np.linalg.solve(X.T @ X, X.T @ y)
        theirs = np.linalg.lstsq(X, y)[0]
        assert np.allclose(theta, theirs)
        return {}
    """
    assert check(answer(source.format("theta"), "normal_equation")).passed
    assert check(answer(source.format("theirs"), "normal_equation")).mistake == "calls the library"


def test_a_refusal_uses_the_name_that_the_student_wrote(answer):
    source = """
    from sklearn.linear_model import LinearRegression
    def normal_equation(X, y):
        return LinearRegression(fit_intercept=False).fit(X, y).coef_
    """
    verdict = check(answer(source, "normal_equation"))
    assert "`LinearRegression`" in verdict.summary and "`_" not in verdict.summary


def test_a_compiled_function_is_caught_by_its_name(answer):
    source = """
    from scipy import special
    def huber_cost(X, y, theta, delta):
        return special.huber(delta, X @ theta - y).mean()
    """
    assert check(answer(source, "huber_cost")).mistake == "calls the library"
