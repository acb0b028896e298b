"""What the instructor must be told about a class, and which grades have changed."""

import time
from collections import defaultdict

from course_tools.grading.notice_kinds import NoticeKind
from course_tools.grading.scoring import BLANK, EXTRA, SUPERSEDED, Row, Scoring
from course_tools.grading.store import Record
from course_tools.grading.tables import Value, append_csv

Notices = defaultdict[str, list[str]]


def about_rows(rows: list[Row], scoring: Scoring) -> Notices:
    notices: Notices = defaultdict(list)
    for row in rows:
        who = f"{row.student} ({row.entry.file.name})"
        if row.status == SUPERSEDED:
            notices[NoticeKind.DUPLICATE_SUBMISSION].append(f"{who}: {row.note}")
        elif row.score is None and row.status not in (BLANK, EXTRA):
            notices[NoticeKind.NO_SCORE].append(f"{who}: {row.status}. {row.note}")
        if row.counts:
            for heading, item in _about_answers(row, scoring):
                notices[heading].append(f"{who}: {item}" if item else who)
    unmarked = [m for row in rows if row.counts for m in row.marks.values() if m.automatic is None]
    if count := sum(mark.is_waiting for mark in unmarked):
        notices[NoticeKind.UNMARKED_WRITTEN_ANSWERS].append(
            f"{count} in all. Read written.html, fill in marks.xlsx, and run the command again."
        )
    return notices


def _about_answers(row: Row, scoring: Scoring) -> list[tuple[str, str]]:
    found: list[tuple[str, str]] = [(NoticeKind.LATE, "")] * row.late
    for name, mark in row.marks.items():
        if mark.is_waiting and mark.result.review:
            found.append((NoticeKind.NEEDS_REVIEW, f"{name}: {mark.note}"))
        if mark.is_stale:
            found.append((NoticeKind.STALE_MARK, name))
    for heading, item in row.entry.notices:
        if heading != "assignment":
            found.append((heading, item))
        elif not scoring.scheme.exercises:
            found.append((NoticeKind.MISSING_POINTS_FILE, item))
    answered = [n for n, result in row.entry.results.items() if result.status in ("right", "wrong")]
    practice = {name for name, exercise in scoring.syllabus.exercises.items() if exercise.practice}
    others = [name for name in answered if name not in row.marks and name not in practice]
    if others and not scoring.scheme.exercises:
        found.append((NoticeKind.OTHER_CHAPTER, ", ".join(others)))
    return found


def note_changes(rows: list[Row], record: Record) -> list[str]:
    """Each grade that differs from the last run's. They are added to changes.csv too."""
    reported, changes, now = record.settings.reported, [], dict[str, str]()
    for row in (row for row in rows if row.total):
        before = next((reported[r.entry.key] for r in row.rivals if r.entry.key in reported), "")
        if reported and before != row.grade:
            changes.append((row, before or "no grade", row.grade or "no grade"))
        now |= {rival.entry.key: row.grade for rival in row.rivals}
    for row in rows:
        if reported.get(row.entry.key) and row.entry.key not in now:
            changes.append((row, reported[row.entry.key], row.status))
    if changes:
        path, stamp = record.folder / "changes.csv", time.strftime("%Y-%m-%d %H:%M")
        lines: list[list[Value]] = [[stamp, r.student, r.entry.path, a, b] for r, a, b in changes]
        header: list[Value] = ["when", "student", "file", "before", "after"]
        append_csv(lines if path.exists() else [header, *lines], path)
    record.settings.reported = now
    return [f"{row.student}: {before} to {after}" for row, before, after in changes]
