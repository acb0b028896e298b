import re
import unicodedata

import pytest

from course_runtime.checker.verdict import Verdict
from course_tools.exceptions import CourseError
from course_tools.grading.rubric import Scheme, read_scheme
from course_tools.paths import MATERIAL


def wrong(exercise, mistake, share=0.0):
    return Verdict(exercise, "wrong", "", mistake, share_right=share)


def test_by_default_it_is_one_point_or_none():
    assert Scheme().earned(Verdict("cost", "right", "")) == 1
    assert Scheme().earned(wrong("cost", "right only sometimes", 0.8)) == 0


def test_the_guides_example(syllabus, tmp_path):
    guide = (MATERIAL / "docs" / "grading.md").read_text("utf-8")
    (tmp_path / "points.toml").write_text(
        re.search(r"```toml\n(default.*?)```", guide, re.DOTALL)[1]
    )
    scheme = read_scheme(tmp_path / "points.toml", syllabus)
    assert scheme.earned(Verdict("huber_cost", "right", "")) == 4
    assert scheme.earned(wrong("cost", "no half")) == 1
    assert scheme.earned(wrong("weighted_cost", "no half")) == 0
    assert scheme.earned(wrong("predict", "changes its inputs")) == 1.5
    assert scheme.earned(wrong("predict", "right only sometimes", 0.4)) == 0.8


@pytest.fixture
def get_error(syllabus, tmp_path):
    """Return the message with which `read_scheme` rejects a points file's text."""

    def get_error(text):
        (tmp_path / "a.toml").write_text(text, "utf-8")
        with pytest.raises(CourseError) as error:
            read_scheme(tmp_path / "a.toml", syllabus)
        return str(error.value)

    return get_error


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[points]\ncosts = 2", ["`costs`", "`cost`"]),
        ("[points]\ncost = -1", ["cost", "-1"]),
        ("default = nan", ["default", "nan"]),
        ('[credit]\n"no half" = 2', ["no half", "2"]),
        ('[credit]\n"predict: no half" = 1', ["predict: no half"]),
        ('[credit]\n"cost: + for -" = 1', ["cost: + for -", "marks.xlsx"]),
        ('exercises = ["costs"]', ["`costs`", "`cost`"]),
        ('exercises = "cost"', ["exercises = ["]),
        ('[points]\n"1.Z" = 1', ["1.Z"]),
        ('[points]\ncost = 1\nexercises = ["cost"]', ["`exercises`", "[points]"]),
        ("default =\xa02", [unicodedata.name("\xa0").lower()]),
        ("\ntitle = “Week 1”", [unicodedata.name("“").lower()]),
        ("```toml", ["```toml"]),
        ("points = 3", ["[points]"]),
        ("cost = 3", ["`cost`"]),
        ("[points", ["]"]),
    ],
)
def test_read_scheme_names_the_file_and_the_invalid_value(text, expected, get_error):
    message = get_error(text)
    assert all(value in message for value in ["a.toml", *expected]), message


def test_read_scheme_suggests_exercises_option_only_for_unknown_items(get_error):
    assert "--exercises" in get_error("[points]\nworst_error = 3")
    assert "--exercises" not in get_error("worst_error = 3")


def test_an_assignment_has_what_is_listed_or_given_points(syllabus, tmp_path):
    (tmp_path / "a.toml").write_text('exercises = ["gradient", 0]\n[points]\n1.B = 2\ncost = 3')
    scheme = read_scheme(tmp_path / "a.toml", syllabus)
    assert {name: scheme.worth(name) for name in scheme.counted(syllabus, "01_loss")} == {
        **{"squared_length": 1, "column_means": 1, "differences": 1},
        **{"cost": 3, "1.B": 2, "gradient": 1},
    }


def test_with_no_choice_a_chapter_counts_whole_and_questions_only_with_points(syllabus):
    counted = Scheme(points={"0.A": 2, "cost": 3}).counted(syllabus, "00_start_here")
    assert counted == ["squared_length", "column_means", "differences", "0.A"]
    assert Scheme().counted(syllabus, "00_start_here") == counted[:3]
