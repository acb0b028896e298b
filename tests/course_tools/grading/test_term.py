"""The three weeks of the instructor's guide, on each platform."""

import csv
import inspect
import io
import json
import re
import tomllib
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup

from course_lib.textbook import descent, normal
from course_runtime.markdown import typeset
from course_runtime.paths import MATERIAL
from course_tools.grading.notice_kinds import NoticeKind
from course_tools.notebooks.sources import ANSWER_SPACE

CLASS = {4711: ("Ona", "Vell"), 4712: ("Hal", "Brix"), 4713: ("Oda", "Marsh")}
ONA, HAL, ODA = CLASS
ANSWERS = {
    "gradient": inspect.getsource(descent.gradient),
    "descend": inspect.getsource(descent.descend),
    "normal_equation": inspect.getsource(normal.normal_equation),
    "huber_gradient": "def huber_gradient(X, y, t, d):\n return (X@t-y).clip(-d, d) @ X / len(y)",
    "worst_error": "def worst_error(X, y, theta):\n return max(abs(X @ theta - y))",
}


class Platform:
    """Holds a grade out of 100 for each student and week, as the real one would."""

    def __init__(self):
        self.grades, self.late = {}, set()

    def take(self, out, week):
        with (out / "upload.csv").open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file):
                self.take_row(row, week)
        return [self.grades.get((student, week), "") for student in CLASS]


class Canvas(Platform):
    def name(self, student, week):
        first, last = CLASS[student]
        late = "LATE_" * ((student, week) in self.late)
        return f"{(last + first).lower()}_{late}{student}_{week}{student}_hw.ipynb"

    def gradebook(self, week):
        weeks = (1, 2, 3)
        lines = [
            ["Student", "ID", "SIS Login ID", "Section", *(f"Week {w} (50{w})" for w in weeks)]
        ]
        lines.append(["  Points Possible", "", "", "", *["100.00"] * 3])
        for id_, (first, last) in CLASS.items():
            grades = [self.grades.get((id_, w), "") for w in weeks]
            lines.append([f"{last}, {first}", id_, f"{first[0]}{last}".lower(), "A", *grades])
        return lines

    def take_row(self, row, week):
        for heading, grade in row.items():
            if row["ID"] and heading.startswith("Week"):
                self.grades[int(row["ID"]), int(heading[5])] = grade

    def feedback(self, archive):
        """Canvas takes the first two numbers in a name for the student and the file."""
        pages = {}
        for name in archive.namelist():
            student, attachment = [part for part in name.split("_") if part.isdigit()][:2]
            assert attachment.endswith(student)
            nbformat.validate(notebook := nbformat.reads(archive.read(name), 4))
            pages[int(student)] = notebook.cells[0].outputs[0].data["text/html"]
        return pages


class Moodle(Platform):
    def name(self, student, week):
        return f"{' '.join(CLASS[student])}_{student}_assignsubmission_file/hw.ipynb"

    def gradebook(self, week):
        lines = [["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]]
        for id_, (first, last) in CLASS.items():
            status = "Submitted" + " - 2 days 3 hours late" * ((id_, week) in self.late)
            address, grade = f"{first[0]}{last}@uni.example", self.grades.get((id_, week), "")
            lines.append(
                [f"Participant {id_}", f"{first} {last}", address, status, grade, "100.00"]
            )
        return lines

    def take_row(self, row, week):
        if row["Grade"]:
            self.grades[int(row["Identifier"].split()[1]), week] = row["Grade"]

    def feedback(self, archive):
        parts = {name: name.split("/")[0].split("_") for name in archive.namelist()}
        assert all(part[2:4] == ["assignsubmission", "file"] for part in parts.values())
        return {int(part[1]): archive.read(name).decode() for name, part in parts.items()}


def worked(path, written="", **answers):
    """A handout as a student returns it."""
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if name := re.match(r"def (\w+)", source):
            cell["source"] = "Array = None\n" + (ANSWERS | answers)[name[1]]
        elif source == ANSWER_SPACE and written:
            cell["source"] = written
    return json.dumps(notebook).encode()


@pytest.mark.parametrize("kind", [pytest.param(Canvas, marks=pytest.mark.slow), Moodle])
def test_instructor_guide_workflow_gives_expected_grades(
    kind,
    course,
    run_grade,
    notebook,
    mine,
    enter,
    zipped,
    parse_score,
    read_changes,
    read_csv,
    read_html,
    read_notices,
    syllabus,
    tmp_path,
    monkeypatch,
):
    monkeypatch.chdir(tmp_path)
    platform = kind()
    guide = (MATERIAL / "docs" / "instructors.md").read_text("utf-8")
    week2, week3, credit = re.findall(r"```toml\n(.*?)```", guide, re.DOTALL)

    def grade(week, *arguments, handed_in=None):
        if handed_in:
            files = {platform.name(student, week): file for student, file in handed_in.items()}
            (tmp_path / "submissions.zip").write_bytes(zipped(files))
            arguments += ("submissions.zip", *["--column", f"Week {week}"] * (kind is Canvas))
        csv.writer(text := io.StringIO()).writerows(platform.gradebook(week))
        (tmp_path / "gradebook.csv").write_text(text.getvalue(), "utf-8", newline="")
        run_grade("--out", f"week{week}", "--gradebook", "gradebook.csv", *arguments)
        output_directory = tmp_path / f"week{week}"
        return platform.take(output_directory, week), read_notices(output_directory)

    # Week 1: a whole chapter, then one notebook by email.
    assert grade(1, handed_in={HAL: notebook(), ODA: notebook(cost="")})[0] == ["", "100", "83.33"]
    (tmp_path / "ovell.ipynb").write_bytes(notebook(cost="", predict="", huber_cost=""))
    assert grade(1, "ovell.ipynb")[0] == ["50", "100", "83.33"]
    assert read_changes(tmp_path / "week1") == [("ovell", None, "3 / 6")]

    # Week 2: an assignment of 7 points, 2 of them for a written answer.
    (tmp_path / "week2.toml").write_text(week2)
    course("export", "week2-handout", "--points", "week2.toml")
    handout, wrong = tmp_path / "week2-handout/week2.ipynb", "def descend(*given): return 0"
    work = {
        ONA: worked(handout, "It is $\\frac{1}{2}$ <script>"),
        HAL: worked(handout, descend=wrong),
    }
    grades, notices = grade(2, "--points", "week2.toml", handed_in=work)
    assert grades == ["", "57.14", ""]
    [notice] = notices[NoticeKind.UNMARKED_WRITTEN_ANSWERS]
    assert re.findall(r"\d+", notice) == ["1"]
    page = read_html(tmp_path / "week2/written.html")
    [written] = page.select(".answer")
    assert written.mfrac and "<script>" in written.text
    model_answer = BeautifulSoup(typeset(syllabus.items["2.A"].model_answer), "html.parser")
    assert model_answer.text in page.aside.text
    ona, hal = (
        r["student"]
        for id_ in (ONA, HAL)
        for r in read_csv(tmp_path / "week2/grades.csv")
        if r["id"] == str(id_)
    )
    enter(tmp_path / "week2", ona, "2.A", 1.5, "Say why.")
    enter(tmp_path / "week2", hal, "descend", 0.5)
    assert grade(2)[0] == ["92.86", "64.29", ""]
    platform.late.add((ODA, 2))
    grades, _ = grade(2, handed_in=work | {ODA: worked(handout)})
    assert grades == ["92.86", "64.29", "71.43"]
    assert [r["id"] for r in read_csv(tmp_path / "week2/grades.csv") if r["late"]] == [str(ODA)]
    pages = platform.feedback(zipfile.ZipFile(tmp_path / "week2/feedback.zip"))
    assert ["Say why." in pages[student] for student in CLASS] == [True, False, False]
    assert "6.5 / 7" in pages[ONA] and "def descend(*given)" in pages[HAL]

    # Week 3: an exercise of the instructor's own, a grade raised by hand, and a regrade.
    (tmp_path / "week3.toml").write_text(week3)
    options = ["--points", "week3.toml", "--exercises", mine]
    course("export", "week3-handout", *options)
    handout, signed = (
        tmp_path / "week3-handout/week3.ipynb",
        ANSWERS["worst_error"].replace("abs", ""),
    )
    work = dict.fromkeys([HAL, ODA], worked(handout, worst_error=signed)) | {ONA: worked(handout)}
    handout.write_bytes(work[HAL])
    output = course("check", handout)
    assert parse_score(output) == (1, 2) and tomllib.loads(week3)["title"] in output
    assert grade(3, *options, handed_in=work)[0] == ["100", "50", "50"]
    platform.grades[ODA, 3] = "90"
    (tmp_path / "week3.toml").write_text(week3 + credit)
    grades, notices = grade(3, "--points", "week3.toml", "--replace-grades")
    assert grades == ["100", "75", "90"]
    [notice] = notices[NoticeKind.MANUAL_GRADE_KEPT]
    assert "Marsh" in notice
    assert [platform.grades[ONA, week] for week in (1, 2, 3)] == ["50", "92.86", "100"]
