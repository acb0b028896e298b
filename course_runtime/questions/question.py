"""Read a chapter's questions from its source. docs/contributing.md has the format."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from course_runtime.exceptions import ExerciseError

_CELL = re.compile(
    r'^# %% \[markdown\] tags=\["(predict|question)"\] name="([^"]+)"\n((?:#(?! %%).*\n)+)', re.M
)
_OPTION = re.compile(r"^- \[([ x])\] ", re.M)
_NUMBER = re.compile(r"= (-?[\d.]+)(?: ± ([\d.]+))?")


@dataclass(frozen=True)
class Option:
    text: str  # Markdown; or "= 40 ± 5" in a question that is answered with a number
    reason: str
    is_right: bool

    @property
    def span(self) -> tuple[float, float] | None:
        """The lowest and the highest number that count as this option, if it is a number."""
        if not (found := _NUMBER.fullmatch(self.text)):
            return None
        value = float(found[1])
        slack = float(found[2] or 0) + 1e-9 * abs(value)
        return value - slack, value + slack

    @property
    def is_a_pass(self) -> bool:
        """Whether it admits to not knowing, which is no mistake."""
        return self.text.startswith("I have not met")

    @property
    def math_label(self) -> str:
        """The text without its `$` delimiters, for a screen reader; "" if it has no formula."""
        label, formula_count = re.subn(r"\$([^$]+)\$", r"\1", self.text)
        return label if formula_count else ""

    @property
    def said(self) -> str:
        return self.text.split()[1].replace("-", "−") if self.span else self.text


@dataclass(frozen=True)
class Question:
    name: str
    asked: str
    options: tuple[Option, ...]
    is_prediction: bool  # a demo follows, so the reader may try that before the explanation

    def __post_init__(self) -> None:
        kinds = {option.span is None for option in self.options}
        if sum(option.is_right for option in self.options) != 1 or len(kinds) != 1:
            raise ExerciseError(
                f"The question {self.name!r} needs one `- [x]` option. Its options must be all "
                "numbers or all text."
            )
        if not all(option.reason for option in self.options):
            raise ExerciseError(f"In the question {self.name!r}, each option needs a `>` reason.")

    @property
    def answer(self) -> Option:
        return next(option for option in self.options if option.is_right)

    @property
    def takes_a_number(self) -> bool:
        return self.answer.span is not None


def read_questions(source: Path) -> dict[str, Question]:
    questions: dict[str, Question] = {}
    for kind, name, commented in _CELL.findall(source.read_text("utf-8-sig") + "\n"):
        if name in questions:
            raise ExerciseError(f"{source.name} has two questions called {name!r}.")
        asked, *rest = _OPTION.split(re.sub(r"(?m)^# ?", "", commented))
        options = tuple(_option(text, tick == "x") for tick, text in zip(rest[::2], rest[1::2]))
        questions[name] = Question(name, asked.strip(), options, kind == "predict")
    return questions


def _option(written: str, is_right: bool) -> Option:
    text, _, quoted = written.partition("\n")
    reason = re.sub(r"(?m)^> ?", "", textwrap.dedent(quoted))
    return Option(text.strip(), reason.strip(), is_right)
