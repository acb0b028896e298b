"""Which grade reaches whom. No notebook is run: the record is filled in directly."""

import csv
import io
import re

import pytest

from course_runtime.checker.registry import COURSE
from course_tools.exceptions import CourseError
from course_tools.grading.gradebook import read_gradebook
from course_tools.grading.notice_kinds import NoticeKind
from course_tools.grading.store import Entry, Record, Result, Settings

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Loss (501),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,,12.00,(read only)
"Lovelace, Ada",11,007,ada@uni.example,A,+25% time,,
=1+1,12,008,u105,A,,,
"Li, Ming",13,009,ming,A,,3.00,
"Excused, Eve",14,010,eve,A,,EX,
"""
MOODLE = """\
ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Änderbar;Zuletzt geändert
Teilnehmer/in11;Zoé Müller;z@uni.example;Abgegeben;;10,00;Ja;-
Teilnehmer/in12;Bo;b@uni.example;Keine Abgabe;;10,00;Ja;-
"""
GROUPS = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Feedback comments
Participant 1,Ona Vell,o@uni.example,Submitted - 2 days 3 hours late,Otters,,6.000,a;b;c;d;e;f;g;h;i
Participant 2,Hal O'Brix,h@uni.example,Submitted,Herons,,6.000,
Participant 3,Oda Marsh,m@uni.example,Submitted,Otters,,6.000,
"""
ZOE = "Zoé Müller_11_assignsubmission_file/hw.ipynb"
ADA, LI = "lovelaceada_11_900_hw.ipynb", "liming_13_902_hw.ipynb"


def entry(path, right=6, chapter="01_loss", status=""):
    """A file whose first few answers are right, and the rest blank."""
    names = [e.name for e in COURSE.exercises(chapter) if not e.practice] * (not status)
    results = {n: Result("right" if i < right else "not attempted") for i, n in enumerate(names)}
    return Entry(path, "_9" in path, str(right), status, "", chapter * (not status), results)


@pytest.fixture
def upload(course, read_notices, tmp_path):
    """Add entries and fill in a gradebook. Return its grades by id, its text, and the notices."""
    out = tmp_path / "out"
    Record(out, Settings(1)).save_settings()

    def upload(book, entries=(), *options):
        record = Record(out, Settings(1))
        for each in entries:
            record.add(each, {}, "someone")
        (tmp_path / "book.csv").write_text(book, "utf-8")
        course("grade", "--out", out, "--gradebook", tmp_path / "book.csv", *options)
        people = (filled := read_gradebook(out / "upload.csv")).people
        grades = {p.id: p.line[filled.column] for p in people if p.line[filled.column]}
        return grades, (out / "upload.csv").read_text("utf-8"), read_notices(out)

    return upload


def test_canvas_upload_scales_scores_and_keeps_existing_grades(upload):
    entries = [entry(ADA, 5), entry(LI), entry("eve_14_903_hw.ipynb"), entry("x_99_904_hw.ipynb")]
    grades, _, notices = upload(CANVAS, entries)
    assert grades == {"11": "10", "13": "3.00", "14": "EX"}
    assert notices[NoticeKind.NO_SUBMISSION] == ["=1+1"]
    graded, excused = notices[NoticeKind.EXISTING_GRADE_KEPT]
    assert re.search(r"Li, Ming.*3\.00.*12", graded) and re.search("Eve.*EX.*12", excused)
    [unmatched] = notices[NoticeKind.UNMATCHED_SUBMISSION]
    assert "99" in unmatched.partition("x_99_904_hw.ipynb")[2]
    grades, _, notices = upload(CANVAS, [], "--replace-grades")
    assert grades == {"11": "10", "13": "12", "14": "EX"}
    [replaced] = notices[NoticeKind.GRADE_REPLACED]
    assert "Li, Ming" in replaced


def test_canvas_gets_only_who_and_our_column_and_no_byte_order_mark(upload):
    text = upload("\ufeff" + CANVAS, [entry(ADA)])[1]
    header, _, possible, ada, formula, *_ = csv.reader(io.StringIO(text))
    assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Loss (501)"]
    assert (possible[-1], ada[2], ada[-1], formula[0]) == ("12.00", "007", "12", "'=1+1")


@pytest.mark.parametrize(
    "book", [CANVAS.replace(",11,", ",11.0,"), CANVAS.replace("Points Possible", "")]
)
def test_canvas_with_ids_as_floats_or_no_label_for_the_maximum(upload, book):
    grades, text, _ = upload(book, [entry(ADA, 5)])
    assert grades["11"] == "10" and ",11," in text


def test_upload_replaces_automatic_grade_but_keeps_manual_grade(upload):
    upload(CANVAS, [entry(ADA, 3)])
    assert upload(CANVAS.replace("time,,", "time,6.00,"), [entry(ADA, 4)])[0]["11"] == "8"
    grades, _, notices = upload(CANVAS.replace("time,,", "time,11,"), [], "--replace-grades")
    assert grades["11"] == "11"
    [kept] = notices[NoticeKind.MANUAL_GRADE_KEPT]
    assert "Lovelace, Ada" in kept


@pytest.mark.parametrize("above", ["", "\ufeff", "Bewertungen;;\n\n"])
def test_moodle_upload_keeps_german_headers_and_semicolons(upload, above):
    _, text, notices = upload(above + MOODLE, [entry(ZOE, 5)])
    assert text.endswith(MOODLE.replace("Abgegeben;;", "Abgegeben;8,33;"))
    assert notices[NoticeKind.NO_SUBMISSION] == ["Bo"]


def test_moodle_with_everybody_on_the_same_grade_already(upload):
    grades = upload(MOODLE.replace(";;", ";1,00;"), [entry(ZOE, 3)], "--replace-grades")[0]
    assert grades == {"11": "5", "12": "1,00"}


def test_moodle_upload_gives_group_members_the_group_grade_and_late_flag(upload):
    groups = {"Otters_2": 6, "Herons_3": 1, "Default group": 4}
    entries = [entry(f"{name}_assignsubmission_file/hw.ipynb", n) for name, n in groups.items()]
    grades, _, notices = upload(GROUPS, entries)
    assert grades == {"1": "6", "2": "1", "3": "6"}
    [unmatched], [late] = notices[NoticeKind.UNMATCHED_SUBMISSION], notices[NoticeKind.LATE]
    assert "Default group" in unmatched and "Otters" in late


def test_moodle_upload_rejects_id_with_another_name(upload):
    folders = ["Otters_1", "hbrix Hal OBrix_2"]
    entries = [entry(f"{name}_assignsubmission_file/hw.ipynb") for name in folders]
    grades, _, notices = upload(GROUPS.replace("Otters", "Voles"), entries)
    assert grades == {"2": "6"}
    [unmatched] = notices[NoticeKind.UNMATCHED_SUBMISSION]
    assert "Otters" in unmatched and "Ona Vell" in unmatched


def test_canvas_upload_rejects_id_with_another_students_name(upload):
    grades, _, notices = upload(
        CANVAS, [entry("liming_11_900_hw.ipynb"), entry("team_1_12_901_a.ipynb")]
    )
    assert ("11" in grades, grades["12"]) == (False, "12")
    [unmatched] = notices[NoticeKind.UNMATCHED_SUBMISSION]
    assert "Lovelace, Ada" in unmatched and "Li, Ming" in unmatched


def test_upload_leaves_grade_empty_without_a_score(upload):
    other = entry("x_12_901_hw.ipynb", chapter="02_gradient_descent")
    entries = [entry(ADA, status="unreadable"), other, entry(ZOE)]
    grades, _, notices = upload(CANVAS, entries, "--chapter", 1)
    assert grades.keys() == {"13", "14"}
    unreadable, other_chapter = notices[NoticeKind.UPLOAD_NEEDS_SCORE]
    assert "Lovelace, Ada" in unreadable and "unreadable" in unreadable
    assert "=1+1" in other_chapter and "2" in other_chapter


def test_two_chapters_are_added_but_blank_notebooks_are_not_handed_in(upload):
    folder = "lovelaceada_11_900_all.zip/exercises"
    entries = [
        entry(f"{folder}/{name}.ipynb", 6 * (name == "01_loss"), name) for name in COURSE.chapters
    ]
    assert upload(CANVAS, entries)[0]["11"] == "12"
    second = entry(f"{folder}/02_gradient_descent.ipynb", 2, "02_gradient_descent")
    assert upload(CANVAS.replace("12.00", ""), [second])[0]["11"] == "8"


@pytest.mark.parametrize(
    "path",
    [
        *("Ada_Lovelace.ipynb", "ada.ipynb", "007.ipynb", "ADA@uni.example.ipynb", "ada (1).ipynb"),
        *("ada/01_loss.ipynb", "ada/hw1.ipynb", "week1/ada.ipynb", "hw1 - Lovelace Ada.ipynb"),
    ],
)
def test_a_plain_file_is_matched_by_name_or_login(upload, path):
    assert upload(CANVAS, [entry(path)])[0]["11"] == "12"


def test_upload_uses_the_best_of_one_students_files(upload, read_html, tmp_path):
    paths = {"week1/u105.ipynb": 1, "week2/u105.ipynb": 4, "x_12_901_hw.ipynb": 2}
    assert upload(CANVAS, [entry(*pair) for pair in paths.items()])[0]["12"] == "8"
    pages = map(read_html, tmp_path.glob("out/feedback/*"))
    assert sorted(
        (page.select_one(".score")["data-status"], " / 6" in page.text) for page in pages
    ) == [
        ("graded", True),
        *[("superseded", False)] * 2,
    ]


@pytest.mark.parametrize("path", ["A.ipynb", "ming/ada.ipynb", "hw_11.ipynb"])
def test_upload_reports_unknown_or_ambiguous_name_as_unmatched(upload, path):
    grades, _, notices = upload(CANVAS, [entry(path)])
    assert grades.keys() == {"13", "14"}
    [unmatched] = notices[NoticeKind.UNMATCHED_SUBMISSION]
    assert path in unmatched


def test_one_of_several_assignments_must_be_named(upload, tmp_path):
    book = CANVAS.replace("Final Score", "Descent (502)").replace("(read only)", "6")
    assert upload(book, [entry(ADA, 5)], "--column", "descent")[0] == {"11": "5"}
    with pytest.raises(CourseError, match=r"(?s)--column.*Loss \(501\).*Descent \(502\)"):
        read_gradebook(tmp_path / "book.csv")


# By cause: the file's contents, and the data that the error message must contain.
INVALID_GRADEBOOKS = {
    "unknown format": ([b"", b"name,mark\nAda,3\n"], "Identifier"),
    "column order": (
        [
            b"Section,Notes,Loss (501),ID,Student\nA,1,3.00,11,Ada\n",
            b"Student,Loss (501)\nAda,3.00\n",
        ],
        "ID",
    ),
    "encoding": ([MOODLE.encode("cp1252")], "UTF-8"),
    "ambiguous maximum": ([CANVAS.replace("12.00", '"1,000"').encode()], "1,000"),
    "non-numeric maximum": ([CANVAS.replace("12.00", "#REF!").encode()], "#REF!"),
    "duplicate id": ([CANVAS.replace(",13,", ",11,").encode()], "11"),
    "no grade column": ([MOODLE.replace("10,00", "9", 1).encode()], "--column"),
    "scale": ([b"Identifier,Full name,Grade,Scale\nParticipant 1,Ada,,Good\n"], "Point"),
}


def test_read_gradebook_gives_each_cause_its_own_error(tmp_path):
    causes_by_message = {}
    for cause, (contents, expected) in INVALID_GRADEBOOKS.items():
        for content in contents:
            (path := tmp_path / "book.csv").write_bytes(content)
            with pytest.raises(CourseError) as error:
                read_gradebook(path)
            message = str(error.value)
            assert path.name in message and expected in message, cause
            assert causes_by_message.setdefault(message, cause) == cause
    assert len(causes_by_message) == len(INVALID_GRADEBOOKS)
