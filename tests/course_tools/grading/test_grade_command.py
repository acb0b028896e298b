import re
import zipfile

import openpyxl
import pytest

from course_runtime.checker.registry import COURSE
from course_tools.grading import batch
from course_tools.grading.notice_kinds import NoticeKind
from course_tools.paths import notebooks
from course_tools.sandbox import factory

NO_HALF = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)"
MARKUP = "<img src=x onerror=alert(1)>"
NOISY = f"def cost(X, y, theta):\n    print('{MARKUP}')\n    raise ValueError('`{MARKUP}` \\ud800')"
NAMES = ["=1+1", "@sum", "00123", "李明", 'Zoé, "Z"', MARKUP, "CON", "con"]


@pytest.fixture(scope="module")
def graded(run_grade, notebook, tmp_path_factory):
    root = tmp_path_factory.mktemp("plain")
    work = dict.fromkeys(NAMES, notebook(cost=NO_HALF)) | {
        "ada": notebook(),
        "noisy": notebook(cost=NOISY),
        "cut": notebook()[:200],
        "second": notebooks("solutions", 2)[0].read_bytes(),
    }
    with zipfile.ZipFile(root / "class.zip", "w") as archive:
        for name, content in work.items():
            archive.writestr(f"{name}.ipynb", content)
    return root / "out", run_grade(root / "class.zip", "--out", root / "out")


@pytest.fixture
def folder(notebook, tmp_path):
    (folder := tmp_path / "class").mkdir()
    for name in ("ada", "bo", "cy"):
        (folder / f"{name}.ipynb").write_bytes(notebook(cost=NO_HALF))
    return folder


def test_grades_csv_has_a_row_and_a_page_for_each_submission(graded, read_csv, read_notices):
    out, output = graded
    rows = {row["student"]: row for row in read_csv(out / "grades.csv")}
    assert list(rows["ada"])[:5] == ["student", "status", "score", "max_score", "add_intercept"]
    short = {name: (r["status"], r["score"], r["max_score"], r["cost"]) for name, r in rows.items()}
    second = str(sum(not e.practice for e in COURSE.exercises("02_gradient_descent")))
    assert short == {
        "ada": ("graded", "6", "6", "1"),
        "cut": ("unreadable", "", "", ""),
        "second": ("graded", second, second, ""),
        **dict.fromkeys(["'=1+1", "'@sum", *NAMES[2:], "noisy"], ("graded", "5", "6", "0")),
    }
    assert (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert re.search(r"\b11\b.*\b12\b", output)
    [notice] = read_notices(out)[NoticeKind.NO_SCORE]
    assert "cut.ipynb" in notice and "unreadable" in notice
    assert NoticeKind.NO_SCORE in output and notice in output
    pages = {
        row["feedback"].casefold() for row in rows.values() if (out / row["feedback"]).exists()
    }
    assert len(pages) == len(rows)


def test_the_workbook_keeps_names_as_typed(graded):
    cells = next(openpyxl.load_workbook(graded[0] / "grades.xlsx").active.columns)
    assert {cell.value for cell in cells if cell.data_type == "s"} >= set(NAMES)


def test_report_links_to_feedback_and_escapes_markup_in_a_browser(graded, browser):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((graded[0] / "report.html").as_uri())
    chart = page.locator(".chart [data-exercise=cost]").get_by_role("img")
    assert chart.is_visible()
    assert re.findall(r"\d+", chart.get_attribute("aria-label")) == ["1", "9", "0"]
    assert {
        bar.get_attribute("data-status"): bar.get_attribute("width")
        for bar in chart.locator("rect").all()
    } == {"right": "1", "wrong": "9", "not attempted": "0"}
    mistake = page.locator(".ruled tbody tr").first
    assert mistake.get_attribute("data-exercise") == "cost"
    assert mistake.get_attribute("data-mistake") == "no half"
    assert mistake.locator(".number").inner_text() == "8"
    mistake.locator("summary").click()
    page.get_by_role("link", name=MARKUP).click()
    assert page.locator("h1").inner_text() == MARKUP
    assert COURSE.find("cost").mistakes[0].message in page.inner_text("body")
    page.goto((graded[0] / "feedback" / "noisy.html").as_uri())
    assert f"print('{MARKUP}')" in page.inner_text("body")
    assert (page.locator("img").count(), len(requests)) == (0, 3)


def test_grade_fills_the_gradebook_from_a_canvas_download(
    run_grade, notebook, read_csv, read_notices, tmp_path
):
    blank = notebooks("exercises", 1)[0].read_bytes()
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        archive.writestr("ada_11_900_01_loss.ipynb", notebook(cost=NO_HALF))
        archive.writestr("ada_11_901_01_loss-1.ipynb", blank)
        archive.writestr("bo_LATE_12_902_01_loss.ipynb", notebook())
        archive.writestr("cy_13_903_01_loss.pdf", b"%PDF")
    (tmp_path / "book.csv").write_text("Student,ID,Loss (5)\nAda,11,\nBo,12,\nCy,13,\nDi,14,\n")
    (tmp_path / "points.toml").write_text('[points]\ncost = 3\n[credit]\n"cost: no half" = 0.5')
    options = ["--gradebook", tmp_path / "book.csv", "--points", tmp_path / "points.toml"]
    run_grade(tmp_path / "submissions.zip", "--out", tmp_path / "out", *options)
    assert [
        (r["status"], r["score"], r["late"]) for r in read_csv(tmp_path / "out/grades.csv")
    ] == [
        ("graded", "6.5", ""),
        ("superseded", "0", ""),
        ("graded", "8", "late"),
        ("no notebook", "", ""),
    ]
    assert [r["Loss (5)"] for r in read_csv(tmp_path / "out/upload.csv")] == ["6.5", "8", "", ""]
    notices = read_notices(tmp_path / "out")
    [unscored] = notices[NoticeKind.UPLOAD_NEEDS_SCORE]
    assert "Cy" in unscored and "no notebook" in unscored
    assert notices[NoticeKind.NO_SUBMISSION] == ["Di"]


def test_a_fault_in_the_grader_is_a_status(run_grade, folder, read_csv, tmp_path, monkeypatch):
    faults, mark = [RuntimeError("out of ink")], batch.mark

    def failing_once(*arguments):
        if faults:
            raise faults.pop()
        return mark(*arguments)

    monkeypatch.setattr(batch, "mark", failing_once)
    run_grade(folder, "--out", tmp_path / "out", "--jobs", 1)
    rows = [(row["status"], row["score"]) for row in read_csv(tmp_path / "out" / "grades.csv")]
    assert rows == [("could not grade", ""), ("graded", "5"), ("graded", "5")]


def test_grade_without_bubblewrap_requires_no_sandbox_option(
    course, folder, read_csv, tmp_path, monkeypatch
):
    monkeypatch.setattr(factory, "find_bubblewrap", lambda: None)
    line = ["grade", folder / "ada.ipynb", "--out", tmp_path / "out"]
    assert "--no-sandbox" in course(*line, fails=True)
    assert not (tmp_path / "out").exists()
    course(*line, "--no-sandbox")
    [row] = read_csv(tmp_path / "out" / "grades.csv")
    assert (row["status"], row["score"]) == ("graded", "5")


def test_grade_distinguishes_missing_and_empty_directories(course, tmp_path):
    arguments = ["grade", source := tmp_path / "class", "--out", tmp_path / "out"]
    missing_output = course(*arguments, fails=True)
    source.mkdir()
    empty_output = course(*arguments, fails=True)
    assert str(source) in missing_output and str(source) in empty_output
    assert missing_output != empty_output
    assert not (tmp_path / "out").exists()
