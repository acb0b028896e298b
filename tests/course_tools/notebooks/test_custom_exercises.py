"""An instructor's exercises, from their own folder to their students' `check`."""

import json
import re
import shutil

import nbformat
import pytest

from course_lib import check, hint
from course_runtime.paths import MATERIAL
from course_tools.grading.notice_kinds import NoticeKind
from course_tools.notebooks.custom_exercises import open_catalogue
from course_tools.notebooks.sources import ANSWER_SPACE

RIGHT = "def worst_error(X, y, theta):\n    return max(abs(X @ theta - y))"
SIGNED = RIGHT.replace("abs", "")


@pytest.fixture
def copy(mine, tmp_path):
    return shutil.copytree(mine, tmp_path / "mine")


def cells(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": source} for source in sources]})


def test_a_build_makes_both_notebooks(course, copy):
    course("build", "--exercises", copy)
    assert "✓ worst_error" in (copy / "solutions/errors.ipynb").read_text("utf-8")
    assert "np.abs" not in (copy / "exercises/errors.ipynb").read_text("utf-8")


def test_exported_handout_checks_answers_without_the_solution(
    course, mine, answer, parse_score, tmp_path, monkeypatch
):
    course("export", work := tmp_path / "exercises", "--exercises", mine)
    everything = "".join(path.read_text("utf-8") for path in work.rglob("*.*"))
    model_answer = (mine / "solutions/src/errors.py").read_text("utf-8").rpartition("# ")[2].strip()
    assert not any(secret in everything for secret in ("np.abs", "lambda", model_answer))
    outside_handout = check(answer(RIGHT, "worst_error"))
    assert not outside_handout.passed and "worst_error" in outside_handout.message
    monkeypatch.chdir(work)
    assert check(answer(RIGHT, "worst_error"), seed=7).passed
    assert check(answer(SIGNED, "worst_error")).mistake == "signed"
    assert open_catalogue(mine).find("worst_error").hints[0] in repr(hint("worst_error"))
    assert parse_score(course("check", work / "errors.ipynb")) == (0, 1)


def test_grade_without_exercises_option_reports_unknown_exercises(
    run_grade, notebook, read_csv, read_notices, tmp_path
):
    (work := tmp_path / "class").mkdir()
    (work / "ada.ipynb").write_text(cells(RIGHT, "check(worst_error)"))
    (work / "bo.ipynb").write_bytes(notebook(after=[RIGHT, "check(worst_error)"]))
    run_grade(work, "--out", tmp_path / "out")
    statuses = [row["status"] for row in read_csv(tmp_path / "out/grades.csv")]
    assert statuses == ["unknown exercises", "graded"]
    [notice] = read_notices(tmp_path / "out")[NoticeKind.UNKNOWN_EXERCISE]
    assert "bo.ipynb" in notice and "worst_error" in notice


def test_a_chapter_of_the_courses_can_be_added_to(
    run_grade, course, copy, notebook, read_csv, tmp_path
):
    (copy / "solutions/checks/errors.py").rename(copy / "solutions/checks/01_loss.py")
    own = (copy / "solutions/src/errors.py").rename(copy / "solutions/src/01_loss.py")
    assert "check(add_intercept)" in course("build", "--exercises", copy, fails=True)
    own.write_text(
        (MATERIAL / "solutions/src/01_loss.py").read_text("utf-8") + own.read_text(), "utf-8"
    )
    (tmp_path / "ada.ipynb").write_bytes(notebook(after=[RIGHT]))
    run_grade(tmp_path / "ada.ipynb", "--out", tmp_path / "out", "--exercises", copy)
    assert [(r["score"], r["chapter"]) for r in read_csv(tmp_path / "out/grades.csv")] == [
        ("7", "1")
    ]


@pytest.mark.parametrize(
    ("directory", "old", "new", "expected"),
    [
        ("src", "check(worst_error)", "", ["src/errors.py", "check(worst_error)"]),
        (
            "src",
            "check(worst_error)",
            "check(worst_error)\ncheck(extra_task)",
            ["extra_task", "checks/errors.py"],
        ),
        ("src", "np.abs", "np.nothing", ["worst_error", "AttributeError"]),
        ("checks", "worst_error(", "cost(", ["cost", "01_loss"]),
        ("checks", "inputs=both_signs", "inputs=typo", ["errors.py", "12", "NameError"]),
        ("checks", "inputs=both_signs", "inputs=lambda: []", ["worst_error", "TypeError"]),
        ("checks", "inputs=", "verify=lambda *given: None, inputs=", ["verify_worst_error"]),
    ],
)
def test_export_names_the_error_in_an_instructors_exercise(
    directory, old, new, expected, course, copy, tmp_path
):
    path = copy / "solutions" / directory / "errors.py"
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    output = course("export", tmp_path / "out", "--exercises", copy, fails=True)
    output = output.replace(str(tmp_path), "").replace("\\", "/")
    assert all(value in output for value in expected), output
    assert not (tmp_path / "out").exists()


def test_exported_assignment_contains_only_the_selected_items(course, parse_score, tmp_path):
    chosen = 'exercises = ["descend", "scaled_descent", "spaced_swaps"]\n[points]\n"4.B" = 2'
    (tmp_path / "mixed.toml").write_text(chosen)
    course("export", tmp_path / "out", "--points", tmp_path / "mixed.toml")
    sources = [cell.source for cell in nbformat.read(tmp_path / "out/mixed.ipynb", 4).cells]
    assert [s for s in sources if "check(" in s and "`" not in s] == [
        f"check({name})" for name in ("descend", "scaled_descent", "spaced_swaps")
    ]
    assert sources.count(ANSWER_SPACE) == 1
    assert any(re.fullmatch(r"## .*4\.B\D+2\D*", source) for source in sources)
    assert any("import gradient" in source for source in sources)
    assert parse_score(course("check", tmp_path / "out/mixed.ipynb")) == (0, 3)
