"""Open an output folder. One in format 1 has no record, so its tables and pages become one."""

import html
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from course_runtime.checker.verdict import Verdict, inline_html
from course_tools.exceptions import CourseError
from course_tools.grading.gradebook import number, read_gradebook, read_lines
from course_tools.grading.store import FORMAT, Entry, Record, Result, Settings, new_seed, read_json
from course_tools.notebooks.catalog import Syllabus

OUTPUTS = ("grades.csv", "grades.xlsx", "upload.csv", "report.html", "feedback", "marks.xlsx")
STATUSES = {"✓": "right", "✗": "wrong", "○": "not attempted"}
SECTION = re.compile(
    r'<b>(.) (\w+)</b>: (.*?)((?:<pre.*?</pre>)*)</div>\s*<div class="points">.*? / (.*?)<',
    re.DOTALL,
)


def read_settings(folder: Path, seed: int | None) -> Settings:
    """The folder's settings, or new ones. Nothing is written."""
    if not (folder / "run.json").exists():
        if taken := [name for name in OUTPUTS if (folder / name).exists()]:
            raise CourseError(f"{folder} holds {taken[0]} but no run.json. Choose another --out.")
        return Settings(new_seed() if seed is None else seed)
    stored = read_json(folder / "run.json")
    if stored.setdefault("format", 1) > FORMAT:
        raise CourseError(f"{folder} was written by a newer version of the course. Upgrade first.")
    return Settings(**stored)


def migrate(record: Record, syllabus: Syllabus) -> None:
    """Fill the record from format 1's files. Until the settings are saved, it can be done again."""
    folder, settings, worths = record.folder, record.settings, dict[str, float]()
    if (folder / "grades.csv").exists():
        _keep_originals(folder)
        for table in folder.glob("grades.*"):
            record.note_written(table)
        header, *lines = read_lines(folder / "grades.csv", "student").lines
        for line in filter(any, lines):
            row = {name: re.sub(r"^'(?=\s*[-=+@＝＋－＠])", "", c) for name, c in zip(header, line)}
            _add(record, row, header[4 : header.index("chapter")], worths, syllabus)
    shares = {r.share_earned for entry in record.entries.values() for r in entry.results.values()}
    # Points can be read off the pages, but the rules for partial credit cannot.
    settings.points = {"points": worths} if shares <= {0.0, 1.0} else None
    settings.format, settings.run = FORMAT, 1


def _keep_originals(folder: Path) -> None:
    (kept := folder / "history" / "format-1").mkdir(parents=True, exist_ok=True)
    for path in (folder / name for name in (*OUTPUTS, "run.json")):
        if path.is_dir():
            shutil.copytree(
                path, kept / path.name, dirs_exist_ok=True, copy_function=shutil.copyfile
            )
        elif path.exists():
            shutil.copyfile(path, kept / path.name)


def _add(
    record: Record,
    row: dict[str, str],
    names: list[str],
    worths: dict[str, float],
    syllabus: Syllabus,
) -> None:
    entry = Entry(row["file"], bool(row["id"]), seed=record.settings.seed, run=1)
    entry.page = Path(row["feedback"]).name
    page = record.folder / "feedback" / entry.page
    sections = SECTION.findall(page.read_text("utf-8")) if page.is_file() else []
    verdicts = {section[1]: _verdict(section, syllabus) for section in sections}
    worths |= {section[1]: float(section[4]) for section in sections}
    earned = {name: points for name in names if (points := number(row[name])) is not None}
    if unknown := earned.keys() - syllabus.exercises.keys():
        raise CourseError(
            f"{record.folder} has marks for `{unknown.pop()}`, which is not one of the course's "
            "exercises. Name your own folder of exercises with --exercises."
        )
    details: dict[str, Any] = {}
    for name, points in earned.items():
        verdict = verdicts.get(name, Verdict(name, "right" if points else "wrong", ""))
        worth = worths.setdefault(name, max(points, 1.0))
        share = points / worth if worth else float(verdict.passed)
        entry.results[name] = Result(verdict.status, "", verdict.mistake, share_earned=share)
        details[name] = {"verdict": vars(verdict), "code": ""}
    if row["chapter"]:
        entry.chapter = syllabus.chapter(row["chapter"])
    else:
        entry.status, entry.note = row["status"], row["note"]
    record.add(entry, details, row["student"])
    if (score := number(row["score"])) is not None and row["status"] != "superseded":
        record.settings.reported[entry.key] = f"{row['score']} / {row['max_score']}".replace(
            ",", "."
        )
        if abs(score - sum(earned.values())) > 1e-3:  # the instructor changed it in grades.csv
            record.settings.marks[f"{entry.key} total"] = {"mark": score, "comment": ""}


def _verdict(section: tuple[str, ...], syllabus: Syllabus) -> Verdict:
    symbol, name, summary, blocks, _ = section
    known = syllabus.exercises[name].mistakes if name in syllabus.exercises else []
    mistake = next((m.name for m in known if inline_html(m.message) == summary), "")
    text = html.unescape(re.sub("</?code>", "`", summary))
    example = html.unescape("\n\n".join(re.findall("<pre.*?>(.*?)</pre>", blocks, re.DOTALL)))
    return Verdict(name, STATUSES[symbol], text, mistake, example)  # type: ignore[arg-type]


def note_upload(record: Record) -> None:
    """Remember the grades in format 1's upload.csv, to tell later changes by hand from them."""
    with suppress(CourseError):
        column = (record.settings.gradebook or {}).get("column")
        book = read_gradebook(record.folder / "upload.csv", column)
        for person in book.people:
            record.settings.uploaded[f"{book.title} {person.id}"] = [person.line[book.column]]
