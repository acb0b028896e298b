"""A question as HTML, as Markdown for readers who have no kernel, and as a widget."""

from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from course_runtime.exceptions import ExerciseError
from course_runtime.mime import build_widget_bundle
from course_runtime.paths import MATERIAL
from course_runtime.questions.question import Question, read_questions

FOLDER = Path(__file__).parent
PREDICT = "**Predict first.** "


def ask(chapter: str, name: str) -> Asked:
    """Show one of a chapter's questions."""
    source = MATERIAL / "notebooks" / "src" / f"{chapter}.py"
    if not source.is_file() or name not in (questions := read_questions(source)):
        raise ExerciseError(
            f"The installed course has no question {name!r} in {chapter}. If this notebook is "
            "older than the course, run `course start --refresh`."
        )
    return Asked(chapter, questions[name])


def as_html(question: Question) -> str:
    """question.js brings it to life."""
    from course_runtime.markdown import typeset

    asked = PREDICT * question.is_prediction + question.asked
    return _load_template().render(question=question, asked=asked, typeset=typeset)


@cache
def _load_template() -> Any:
    from course_runtime.templates import create_environment

    # The template inserts typeset HTML, and escapes its other values itself.
    environment = create_environment("course_runtime.questions", ".", autoescape=False)
    return environment.get_template("question.html")


def as_markdown(question: Question) -> str:
    """With the answer folded away."""
    lines = [PREDICT * question.is_prediction + question.asked, ""]
    reasons: list[str] = []
    for letter, option in zip(ascii_uppercase, question.options):
        label = option.said if option.span else letter
        if not option.span:
            lines.append(f"- **{letter}.** {option.text}")
        verdict = f"{label} is right." if option.is_right else f"If you chose {label}:"
        reasons.insert(0 if option.is_right else len(reasons), f"**{verdict}** {option.reason}")
    return "\n".join(lines) + "\n\n" + folded("Decide, then open the answer", "\n\n".join(reasons))


def folded(title: str, markdown: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{markdown}\n\n</details>"


class Asked:
    def __init__(self, chapter: str, question: Question) -> None:
        self.chapter, self.question = chapter, question

    def __repr__(self) -> str:
        return f"A question: {self.question.name}"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from course_runtime.questions.widget import get_question_widget

        live = build_widget_bundle(get_question_widget(as_html(self.question)))
        still = {"text/markdown": as_markdown(self.question), "text/plain": repr(self)}
        return live | still, {"question": [self.chapter, self.question.name], "has_still": True}
