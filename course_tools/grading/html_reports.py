"""The feedback, the report and the written answers. A page has no script and makes no request."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from statistics import median
from typing import Any

from course_runtime.checker.diagnosis.messages import PATTERNS, WORDS
from course_runtime.checker.evaluation import GENERAL_FAULTS
from course_runtime.checker.verdict import Verdict, inline_html
from course_runtime.markdown import typeset
from course_runtime.templates import create_environment
from course_tools.atomic import write_atomically
from course_tools.grading.rubric import figure
from course_tools.grading.scoring import WAITING, Row, Scoring
from course_tools.grading.store import Entry, Record
from course_tools.notebooks.catalog import Question, Syllabus

COMMONEST = 12

_templates = create_environment("course_tools.grading")
_templates.filters.update(figure=figure, inline_html=inline_html, typeset=typeset)
_templates.filters["verdict"] = lambda fields: Verdict(**fields)._repr_html_()


@dataclass(frozen=True)
class CommonMistake:
    rows: list[Row]
    exercise: str
    name: str
    message: str
    is_known: bool  # one of the exercise's own

    @property
    def is_diagnosis(self) -> bool:
        return not self.is_known and self.name in WORDS | PATTERNS


@dataclass(frozen=True)
class Summary:
    title: str
    students: int
    median: float
    max_score: float
    statuses: dict[str, Counter[str]]  # by exercise
    mistakes: list[CommonMistake]
    is_waiting: bool


def write_pages(rows: list[Row], scoring: Scoring, notices: dict[str, list[str]]) -> None:
    record, syllabus = scoring.record, scoring.syllabus
    works = defaultdict(list)
    context = {"answer": _answers(record), "items": syllabus.items}
    for row in rows:
        chapter = f"Chapter {syllabus.label(row.chapter)}" if row.chapter else "Score"
        title = scoring.scheme.title if scoring.scheme.exercises else chapter
        path = record.folder / "feedback" / row.entry.page
        _write("feedback.html", path, row=row, title=title, **context)
        if row.counts and row.marks:
            works[title].append(row)
    counted = [row for own in works.values() for row in own]
    questions = _questions(counted, scoring)
    _write("written.html", record.folder / "written.html", questions=questions, **context)
    ordered = sorted(works, key=lambda title: works[title][0].chapter)
    _write(
        "report.html",
        record.folder / "report.html",
        rows=rows,
        graded=len(counted),
        seed=record.settings.seed,
        summaries=[_summary(title, works[title], syllabus) for title in ordered],
        notices=notices,
        label=syllabus.label,
    )


def _answers(record: Record) -> Any:
    """Read an answer's words from the record only while its page is written."""
    details = lru_cache(maxsize=2)(lambda key: record.details(record.entries[key]))

    def answer(entry: Entry, item: str) -> dict[str, Any]:
        return details(entry.key).get(item, {})

    return answer


def _questions(
    rows: list[Row], scoring: Scoring
) -> list[tuple[Question, float, list[tuple[Row, Entry]]]]:
    """Each question with its points and its answers. Those without points are there to be read."""
    found = []
    for name, item in scoring.syllabus.items.items():
        if isinstance(item, Question):
            pairs = [
                (row, row.marks[name].entry if name in row.marks else row.entry) for row in rows
            ]
            written = [
                (r, e)
                for r, e in pairs
                if name in e.results and e.results[name].status == "written"
            ]
            if written:
                found.append((item, scoring.scheme.worth(name), written))
    return found


def _summary(title: str, rows: list[Row], syllabus: Syllabus) -> Summary:
    statuses, mistakes = {}, []
    for name in filter(syllabus.exercises.__contains__, rows[0].marks):
        statuses[name] = Counter(row.marks[name].result.status for row in rows)
        made = defaultdict(list)
        for row in rows:
            result = row.marks[name].result
            if result.status == "wrong":
                # "other error" only points to a line, which says nothing about a class.
                diagnosis = "" if result.diagnosis == "other error" else result.diagnosis
                made[diagnosis or result.mistake or "wrong value"].append(row)
        known = {mistake.name: mistake.message for mistake in syllabus.exercises[name].mistakes}
        mistakes += [
            CommonMistake(own, name, m, known.get(m) or _meaning(m), m in known)
            for m, own in made.items()
        ]
    mistakes.sort(key=lambda m: (-len(m.rows), not m.is_known, not m.is_diagnosis))
    middle = median(row.score or 0.0 for row in rows)
    most, is_waiting = rows[0].max_score or 0.0, any(row.status == WAITING for row in rows)
    return Summary(title, len(rows), middle, most, statuses, mistakes[:COMMONEST], is_waiting)


def _meaning(fault: str) -> str:
    """The words for a fault that any answer can have, without any one student's code."""
    if fault in WORDS:
        # At the very end, a name stands for an optional remark, unless a space leads up to it.
        words = re.sub(r"(?<! )\{name\}$", "", WORDS[fault]).format(part="…", name="…")
        return f"They were told: “{words}”."
    words = PATTERNS.get(fault, "")
    return GENERAL_FAULTS.get(fault) or (words and f"{words.capitalize()}.")


def _write(template: str, path: Path, **context: Any) -> None:
    with write_atomically(path) as draft:
        _templates.get_template(template).stream(context).dump(str(draft), "utf-8", "replace")
