"""The output folder only grows, and the instructor's entries outlive every run."""

import json
import re
import shutil
import zipfile

import openpyxl
import pytest
from filelock import FileLock

from course_tools.grading import store
from course_tools.grading.notice_kinds import NoticeKind

NO_HALF = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)"


@pytest.fixture(scope="module")
def first_run(run_grade, notebook, tmp_path_factory):
    root = tmp_path_factory.mktemp("record")
    (root / "class").mkdir()
    for name in ("ada", "bo", "cy"):
        (root / "class" / f"{name}.ipynb").write_bytes(notebook(cost=NO_HALF))
    (root / "points.toml").write_text("[points]\ncost = 5")
    run_grade(root / "class", "--out", root / "out", "--points", root / "points.toml")
    return root


@pytest.fixture
def root(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "root")


@pytest.fixture
def grades(read_csv):
    return lambda out: {
        r["student"]: f"{r['score']}/{r['max_score']}" for r in read_csv(out / "grades.csv")
    }


def test_grade_adds_a_submission_with_the_stored_seed_and_points(
    root, run_grade, notebook, grades, read_changes
):
    out, seed = root / "out", json.loads((root / "out/run.json").read_text())["seed"]
    (root / "di.ipynb").write_bytes(notebook())
    output = run_grade(root / "di.ipynb", "--out", out, "--overwrite")
    assert grades(out) == {"ada": "5/10", "bo": "5/10", "cy": "5/10", "di": "10/10"}
    assert str(seed) in output and json.loads((out / "run.json").read_text())["seed"] == seed
    assert read_changes(out) == [("di", None, "10 / 10")]
    assert {path.stem for path in (out / "feedback").iterdir()} == {"ada", "bo", "cy", "di"}
    output = run_grade(root / "class", "--out", out, "--seed", seed + 1, fails=True)
    assert "--seed" in output and str(seed) in output


def test_regrade_lists_the_change_and_keeps_the_old_result(
    root, run_grade, notebook, read_csv, read_changes, read_notices
):
    (root / "class/bo.ipynb").write_bytes(notebook())
    (root / "class/cy.ipynb").write_text("damaged since")
    output = run_grade(root / "class", "--out", out := root / "out")
    assert read_changes(out) == [("bo", "5 / 10", "10 / 10")]
    [notice] = read_notices(out)[NoticeKind.GRADE_CHANGED]
    assert re.search("bo.*5 / 10.*10 / 10", notice) and notice in output
    rows = {(r["student"], r["status"], r["score"]) for r in read_csv(out / "grades.csv")}
    assert {("cy", "graded", "5"), ("cy", "unreadable", "")} < rows
    assert len(list(out.glob("history/*.json"))) == 1


def test_two_students_who_kept_the_notebooks_name_both_stay(root, run_grade, notebook, read_csv):
    for content in (notebook(), notebook(cost=NO_HALF)):
        (root / "01_loss.ipynb").write_bytes(content)
        run_grade(root / "01_loss.ipynb", "--out", root / "out")
    rows = [r for r in read_csv(root / "out/grades.csv") if r["file"] == "01_loss.ipynb"]
    assert sorted((r["status"], r["score"]) for r in rows) == [("graded", "10"), ("graded", "5")]


def test_new_points_need_no_new_run(root, course, grades):
    (root / "points.toml").write_text('[credit]\n"no half" = 0.5')
    course("grade", "--out", root / "out", "--points", root / "points.toml")
    assert set(grades(root / "out").values()) == {"5.5/6"}


def test_grade_rejects_a_locked_output_directory(root, run_grade):
    before = (root / "out/grades.csv").read_bytes()
    with FileLock(root / "out/.lock"):
        assert str(root / "out") in run_grade(root / "class", "--out", root / "out", fails=True)
    assert (root / "out/grades.csv").read_bytes() == before


@pytest.mark.parametrize(
    "writes", [7, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 3, 5, 9, 12, 15))]
)
def test_grade_interrupted_at_any_write_resumes_without_loss(
    writes, root, run_grade, notebook, grades, enter, read_notices, monkeypatch
):
    out, replace, left = root / "out", store.Path.replace, [writes]

    def failing(path, target):
        left[0] -= 1
        if left[0] < 0:
            raise KeyboardInterrupt
        return replace(path, target)

    enter(out, "ada", "cost", 4, "Nearly.")
    (root / "class/bo.ipynb").write_bytes(notebook())
    with monkeypatch.context() as patch:
        patch.setattr(store.Path, "replace", failing)
        assert "--overwrite" in run_grade(root / "class", "--out", out, fails=True)
    run_grade(root / "class", "--out", out)
    changes = read_notices(out)[NoticeKind.GRADE_CHANGED]
    assert any(re.search("bo.*5 / 10.*10 / 10", change) for change in changes)
    assert grades(out) == {"ada": "9/10", "bo": "10/10", "cy": "5/10"}


def test_manual_marks_survive_regrade_and_sheet_deletion(
    root, course, run_grade, notebook, grades, enter, read_changes, read_notices
):
    enter(out := root / "out", "ada", "cost", "2,5", "=Half <b>marks</b>")
    enter(out, "bo", "total", 11)
    course("grade", "--out", out)
    (out / "marks.xlsx").unlink()
    (root / "class/ada.ipynb").write_bytes(notebook(cost=f"{NO_HALF} * 3"))
    run_grade(root / "class", "--out", out)
    assert grades(out) == {"ada": "7.5/10", "bo": "11/10", "cy": "5/10"}
    [notice] = read_notices(out)[NoticeKind.STALE_MARK]
    assert "ada.ipynb" in notice and "cost" in notice
    assert "=Half &lt;b&gt;marks" in (out / "feedback/ada.html").read_text("utf-8")
    enter(out, "bo", "total", None)
    course("grade", "--out", out)
    assert read_changes(out)[-1] == ("bo", "11 / 10", "5 / 10")


def test_the_sheet_may_be_sorted_and_given_a_title_and_a_column(root, course, grades, enter):
    enter(out := root / "out", "cy", "cost", 1)
    header, *lines = openpyxl.load_workbook(out / "marks.xlsx").active.values
    book = openpyxl.Workbook()
    for line in [
        ["Week 1"],
        [],
        ["Marker", *map(str.upper, header)],
        *(["Jo", *n] for n in lines[::-1]),
    ]:
        book.active.append(line)
    book.save(out / "marks.xlsx")
    course("grade", "--out", out)
    assert grades(out)["cy"] == "6/10"
    assert {line[-1] for line in openpyxl.load_workbook(out / "marks.xlsx").active.values} == {
        "Marker",
        "Jo",
    }


@pytest.mark.parametrize(
    ("mark", "expected"), [("good", "good"), (-1, "-1"), (50, r"ada.*\b50\b.*cost.*\b5\b")]
)
def test_grade_rejects_an_invalid_mark_and_keeps_the_sheet(mark, expected, root, course, enter):
    enter(root / "out", "ada", "cost", mark)
    before = (root / "out/marks.xlsx").read_bytes()
    output = course("grade", "--out", root / "out", fails=True).replace(str(root), "")
    assert "marks.xlsx" in output and re.search(expected, output)
    assert (root / "out/marks.xlsx").read_bytes() == before


@pytest.mark.parametrize(
    ("coordinate", "value", "style", "expected"),
    [("C2", 0.5, "0%", "50%"), ("I1", "Mark", "General", "`mark`")],
    ids=["percentage", "duplicate column"],
)
def test_grade_rejects_an_ambiguous_sheet(coordinate, value, style, expected, root, course):
    book = openpyxl.load_workbook(path := root / "out/marks.xlsx")
    book.active[coordinate], book.active[coordinate].number_format = value, style
    book.save(path)
    assert expected in course("grade", "--out", root / "out", fails=True)


def test_a_sheet_that_understates_its_size_is_read_whole(root, course, enter, grades, zipped):
    enter(out := root / "out", "cy", "cost", 1)
    with zipfile.ZipFile(out / "marks.xlsx") as book:
        parts = {name: book.read(name) for name in book.namelist()}
    small = {n: re.sub(rb'(?<=dimension ref=")[^"]+', b"A1:H2", part) for n, part in parts.items()}
    (out / "marks.xlsx").write_bytes(zipped(small))
    course("grade", "--out", out)
    assert grades(out)["cy"] == "6/10"


def test_grade_moves_an_edited_grades_csv_to_history(root, course, read_notices):
    (root / "out/grades.csv").write_text("edited")
    course("grade", "--out", root / "out")
    [backup] = root.glob("out/history/*grades.csv")
    assert backup.read_text() == "edited"
    assert read_notices(root / "out")[NoticeKind.EDITED_OUTPUT] == [backup.name]


@pytest.fixture
def format_1(tmp_path, request):
    return shutil.copytree(request.path.with_name("format_1"), tmp_path / "out")


def test_grade_migrates_format_1_without_loss(
    format_1, run_grade, notebook, read_csv, read_changes, read_html, tmp_path
):
    before = read_csv(format_1 / "grades.csv")
    feedback_path = format_1 / before[0]["feedback"]
    (late := tmp_path / "di_14_904_01_loss.ipynb").write_bytes(notebook())
    assert "--points" in run_grade(late, "--out", format_1, fails=True)
    run_grade(late, "--out", format_1, "--points", format_1 / "points.toml")
    after = read_csv(format_1 / "grades.csv")
    assert after[:-1] == before and (after[-1]["student"], after[-1]["score"]) == ("di", "8")
    assert json.loads((format_1 / "run.json").read_text())["seed"] == 4321
    assert read_changes(format_1) == [("di", None, "8 / 8")]
    # This text is stored in the fixture, so it does not depend on the current messages.
    assert "Exactly twice too large" in feedback_path.read_text("utf-8")
    assert read_html(format_1 / "report.html").select("[data-mistake='no half']")
    assert read_csv(format_1 / "history/format-1/grades.csv") == before


def test_grade_migrates_released_output_without_changes(
    shared, course, read_csv, read_changes, tmp_path
):
    out = tmp_path / "out"
    shutil.copytree(shared / "cases/released_grades", out, copy_function=shutil.copyfile)
    for folder in (out, out / "feedback"):
        folder.chmod(0o755)
    before = read_csv(out / "grades.csv")
    course("grade", "--out", out)
    assert read_changes(out) == []
    assert read_csv(out / "grades.csv") == before
