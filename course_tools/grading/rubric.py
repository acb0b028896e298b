"""The points file: which exercises an assignment has, and what each verdict is worth."""

import difflib
import math
import re
import tomllib
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from course_lib.checks import Exercise
from course_runtime.checker.diagnosis.messages import PATTERNS, WORDS
from course_runtime.checker.verdict import Verdict
from course_tools.exceptions import CourseError
from course_tools.notebooks.catalog import Syllabus

# Faults that any exercise can show and that may deserve some credit.
GENERAL_MISTAKES = ("changes its inputs", "right only sometimes", "wrong shape", "no return")


@dataclass(frozen=True)
class Scheme:
    """By default an exercise is worth one point if wholly right, and a written answer none."""

    default: float = 1.0
    points: dict[str, float] = field(default_factory=dict)
    credit: dict[str, float] = field(default_factory=dict)  # mistake -> a share of the points
    per_input: bool = False
    exercises: list[str] = field(default_factory=list)  # if none are chosen, a chapter counts whole
    title: str = "Assignment"

    def worth(self, item: str) -> float:
        return self.points.get(item, self.default if item.isidentifier() else 0.0)

    def share(self, exercise: str, mistake: str, share_right: float) -> float:
        """The share of an exercise's points that a wrong answer earns."""
        general = self.credit.get(mistake, share_right * self.per_input)
        return self.credit.get(f"{exercise}: {mistake}", general)

    def earned(self, verdict: Verdict) -> float:
        share = self.share(verdict.exercise, verdict.mistake, verdict.share_right)
        return round(self.worth(verdict.exercise) * (1.0 if verdict.passed else share), 4)

    def counted(self, syllabus: Syllabus, chapter: str) -> list[str]:
        """The exercises and written questions that count in a notebook for this chapter."""
        names = self.exercises or [
            item.name
            for item in syllabus.items_of(chapter)
            if item.name in self.points or not (isinstance(item, Exercise) and item.practice)
        ]
        return [name for name in names if name.isidentifier() or self.worth(name)]


def read_scheme(path: Path | None, syllabus: Syllabus) -> Scheme:
    if path is None:
        return Scheme()
    try:
        text = path.read_text("utf-8-sig")
        return as_scheme(tomllib.loads(text), syllabus)
    except OSError as error:
        raise CourseError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise CourseError(f"Cannot read {path}: save it as UTF-8 text.") from None
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"In {path.name}: {error}{_at_fault(text, str(error))}") from None
    except ValueError as error:
        raise CourseError(f"In {path.name}: {error}") from None


def as_scheme(settings: dict[str, Any], syllabus: Syllabus) -> Scheme:
    """A scheme from a points file's settings, or a ValueError that says what is wrong with them."""
    _require_known(settings, vars(Scheme()), "setting")
    scheme = Scheme(**settings)
    if not isinstance(scheme.points, dict) or not isinstance(scheme.credit, dict):
        raise ValueError("`points` and `credit` are tables: write [points] on a line of its own.")
    if not isinstance(scheme.per_input, bool):
        raise ValueError("`per_input` is true or false.")
    if not isinstance(scheme.exercises, list) or not isinstance(scheme.title, str):
        raise ValueError('write `exercises = ["cost", "predict"]` and `title = "Week 1"`.')
    if misplaced := vars(Scheme()).keys() & {*scheme.points, *scheme.credit}:
        raise ValueError(f"move `{misplaced.pop()}` above [points] and [credit].")
    points = _flat(scheme.points)
    _require_known(points, syllabus.items, "exercise or question")
    mistakes = _mistakes(syllabus)
    for name in scheme.credit:
        if name not in mistakes and name.rpartition(": ")[2] in WORDS | PATTERNS:
            raise ValueError(f"`{name}` is a diagnosis, which earns no credit. Use marks.xlsx.")
    _require_known(scheme.credit, mistakes, "mistake")
    for name, value in {"default": scheme.default, **points}.items():
        if not _is_within(value, math.inf):
            raise ValueError(f"`{name}` must be a number of points, 0 or more, not {value!r}.")
    for name, value in scheme.credit.items():
        if not _is_within(value, 1):
            raise ValueError(f"the credit for `{name}` must be from 0 to 1, not {value!r}.")
    chosen = {name for entry in scheme.exercises for name in _chosen(str(entry), syllabus)}
    chosen |= points.keys() if chosen else set()
    return replace(scheme, points=points, exercises=[n for n in syllabus.items if n in chosen])


def figure(points: float) -> str:
    return f"{points:.4f}".rstrip("0").removesuffix(".")


def _at_fault(text: str, error: str) -> str:
    """The line, and the name of a curly quote or a no-break space, which looks like a plain one."""
    if not (place := re.search(r"line (\d+), column (\d+)", error)):
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2])
    found = line[column - 1 : column]
    name = "" if found.isascii() else unicodedata.name(found, "").lower()
    return f"\n  {line}" + f"\nRetype the {name} there as plain text." * bool(name)


def _flat(points: dict[str, Any]) -> dict[str, Any]:
    """TOML reads `1.A = 2`, without quotes, as a table called 1."""
    flat: dict[str, Any] = {}
    for name, value in points.items():
        inner = value if isinstance(value, dict) else {"": value}
        flat |= {f"{name}.{letter}".rstrip("."): number for letter, number in inner.items()}
    return flat


def _chosen(entry: str, syllabus: Syllabus) -> list[str]:
    """A chapter stands for all of its exercises, except those for practice."""
    chapters = {n: c for c in syllabus.catalogue.chapters for n in (c, syllabus.label(c))}
    _require_known([entry], [*syllabus.items, *chapters], "exercise or question")
    if entry in syllabus.items:
        return [entry]
    return Scheme().counted(syllabus, chapters[entry])


def _mistakes(syllabus: Syllabus) -> set[str]:
    return {
        prefix + mistake
        for name, exercise in syllabus.exercises.items()
        for mistake in [*GENERAL_MISTAKES, *(known.name for known in exercise.mistakes)]
        for prefix in ("", f"{name}: ")
    }


def _is_within(value: Any, most: float) -> bool:
    return type(value) in (int, float) and math.isfinite(value) and 0 <= value <= most


def _require_known(names: Collection[str], allowed: Collection[str], kind: str) -> None:
    for name in names:
        if name not in allowed:
            close = difflib.get_close_matches(name, allowed, 1)
            advice = f" Did you mean `{close[0]}`?" if close else ""
            own = " If it is your own, name its folder with --exercises." * (kind != "setting")
            raise ValueError(f"there is no {kind} called `{name}`.{advice}{own}")
