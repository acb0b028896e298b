import re

import pytest

from course_lib import ask
from course_runtime.exceptions import ExerciseError
from course_runtime.paths import MATERIAL
from course_runtime.questions import read_questions
from course_runtime.questions.rendering import as_html, as_markdown
from course_runtime.questions.widget import get_question_widget
from course_tools.notebooks.sources import fingerprint, read_source

CELL = """# %% [markdown] tags=["question"] name="sum"
# What is $1 + 1$ when a < b?
#
{}

# %%
print("after")
"""
CHOICES = "# - [ ] One\n#   > Too few.\n# - [x] Two\n#   > Count\n#   > them."


@pytest.fixture
def source(tmp_path):
    def source(options):
        (path := tmp_path / "notebooks" / "src" / "99_sums.py").parent.mkdir(
            parents=True, exist_ok=True
        )
        path.write_text(CELL.format(options), "utf-8")
        return path

    return source


def test_answer_is_folded_in_markdown_and_hidden_in_html(source):
    question = read_questions(source(CHOICES))["sum"]
    shown, folded = as_markdown(question).split("<details>")
    assert "**A.** One" in shown and shown.strip().endswith("**B.** Two")
    assert re.search(r"\bB\b.*Count\nthem\.\n\n.*\bA\b.*Too few\.", folded)
    html = as_html(question)
    assert (
        "a &lt; b" in html
        and "<math" in html
        and html.count('class="reply') == html.count(" hidden>") - 1
    )


def test_a_number_has_a_tolerance(source):
    question = read_questions(source("# - [x] = -2 ± 0.5\n#   > So it is."))["sum"]
    assert question.answer.span == pytest.approx((-2.5, -1.5))
    assert "−2" not in as_markdown(question).partition("<details>")[0]


def test_read_questions_names_malformed_question_and_distinguishes_causes(source):
    messages = []
    for options in [
        CHOICES.replace("[x]", "[ ]"),
        CHOICES.replace("#   > Too few.\n", ""),
        f"{CHOICES}\n\n{CELL.format(CHOICES)}",
        CHOICES.replace("One", "= 1"),
    ]:
        with pytest.raises(ExerciseError, match="'sum'") as error:
            read_questions(source(options))
        messages.append(str(error.value))
    assert len(set(messages[:3])) == 3 and messages[3] not in messages[1:3]


def test_every_question_widget_holds_mathml_and_shares_one_font():
    widgets = [
        get_question_widget(as_html(question))
        for path in MATERIAL.glob("notebooks/src/*.py")
        for question in read_questions(path).values()
    ]
    assert len({widget.math_stylesheet for widget in widgets}) == 1
    assert "data:font/woff2" in widgets[0].math_stylesheet.css
    assert any("<mfrac>" in widget.html for widget in widgets)
    for widget in widgets:
        text = re.sub(r"<[^>]*>", "", widget.html)
        assert not re.search(r"\\[a-zA-Z(\[]", text), text
        assert len(str(widget.get_state())) < 20_000


def test_a_notebook_holds_only_the_call_but_drifts_when_the_wording_changes(source):
    before, after = (read_source(source(text)) for text in (CHOICES, CHOICES.replace("few", "low")))
    assert before.cells[0].source == after.cells[0].source == 'ask("99_sums", "sum")'
    assert fingerprint(before) != fingerprint(after)


@pytest.mark.parametrize("chapter", ["01_loss", "no_such_chapter"])
def test_a_missing_question_says_what_to_do(chapter):
    with pytest.raises(ExerciseError, match="course start --refresh"):
        ask(chapter, "gone")
