"""Fill in a copy of a gradebook, and account for everybody who got no grade in it."""

import csv
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from course_tools.atomic import write_atomically
from course_tools.grading.gradebook import Gradebook, Person, number
from course_tools.grading.notice_kinds import NoticeKind
from course_tools.grading.rubric import figure
from course_tools.grading.scoring import BLANK, EXTRA, WAITING, Row, Scoring
from course_tools.grading.tables import as_text

EMPTY = ("", "-")


@dataclass
class Upload:
    book: Gradebook
    scoring: Scoring
    replace: bool  # numbers that were in the gradebook when we first saw it
    filled: int = 0
    problems: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def __str__(self) -> str:
        scoring, total = self.scoring, self.scoring.total
        chapters = " and ".join(f"chapter {scoring.syllabus.label(c)}" for c in scoring.chapters)
        work = scoring.scheme.title if scoring.scheme.exercises else chapters or "no chapter"
        text = f'upload.csv has {self.filled} new grades for {work} under "{self.book.title}"'
        if self.book.out_of not in (None, total):
            text += f", scaled from {figure(total)} points to {figure(self.book.out_of or 0)}"
        return f"{text}."

    def fill(self, rows: list[Row]) -> None:
        handed_in = defaultdict(list)
        for row in rows:
            for person in row.match.people:
                handed_in[person].append(row)
            if row.match.problem and row.status not in (BLANK, EXTRA):
                self.problems[NoticeKind.UNMATCHED_SUBMISSION].append(
                    f"{row.student} ({row.entry.path}): {row.match.problem}"
                )
        for person in self.book.people:
            if (score := self._score(person, handed_in[person])) is not None:
                total = self.scoring.total
                self._enter(person, round(score * (self.book.out_of or total) / (total or 1), 2))

    def write(self, path: Path) -> None:
        book, table = self.book, self.book.table
        with (
            write_atomically(path) as draft,
            draft.open("w", encoding=table.encoding, newline="") as file,
        ):
            writer = csv.writer(file, delimiter=table.delimiter)
            for line in filter(None, table.lines):
                cells = [line[column] for column in book.kept]
                safe = [c if c == "-" or number(c) is not None else as_text(c) for c in cells]
                # Moodle's last column is the instructor's own comment, which may begin with a dash.
                writer.writerow(safe[:-1] + cells[-1:] if book.system == "Moodle" else safe)

    def _score(self, person: Person, own: list[Row]) -> float | None:
        is_whole = bool(self.scoring.scheme.exercises)
        wanted = [""] if is_whole else self.scoring.chapters
        best = {}
        for row in sorted((row for row in own if row.counts), key=lambda row: row.score or 0.0):
            if is_whole or not row.marks:  # a total by hand, for a file that has no score
                best = dict.fromkeys(wanted[1:]) | {wanted[0]: row} if wanted else {}
            elif row.chapter in wanted:
                best[row.chapter] = row
        counted = [row for row in best.values() if row]
        failures = "; ".join(
            r.status for r in own if r.score is None and r.status not in (BLANK, EXTRA)
        )
        if not own:
            self.problems[NoticeKind.NO_SUBMISSION].append(person.name)
        elif any(row.status == WAITING for row in counted):
            self.problems[NoticeKind.UPLOAD_NEEDS_MARKS].append(person.name)
        elif not best or (failures and len(best) < len(wanted)):
            reason = failures or f"handed in chapter {self.scoring.syllabus.label(own[0].chapter)}"
            self.problems[NoticeKind.UPLOAD_NEEDS_SCORE].append(f"{person.name} ({reason})")
        else:
            if len(best) < len(wanted):
                self.problems[NoticeKind.MISSING_CHAPTER].append(person.name)
            return sum(row.score or 0.0 for row in counted)
        return None

    def _enter(self, person: Person, grade: float) -> None:
        """Our own earlier grade is replaced. One that was changed by hand since then never is."""
        there = person.line[self.book.column].strip()
        key = f"{self.book.title} {person.id}"
        first, *ours = history = self.scoring.record.settings.uploaded.setdefault(key, [there])
        value, change = number(there), f"{person.name} (has {there}, earned {figure(grade)})"
        is_ours = value is not None and value in map(number, ours)
        is_original = value is not None and value == number(first)
        if there in EMPTY or (value != grade and (is_ours or (is_original and self.replace))):
            person.line[self.book.column] = figure(grade).replace(
                ".", ".,"[self.book.decimal_comma]
            )
            self.filled += 1
            if there not in EMPTY:
                self.problems[NoticeKind.GRADE_REPLACED].append(change)
        elif value != grade:
            is_existing = is_original or there == first
            kind = NoticeKind.EXISTING_GRADE_KEPT if is_existing else NoticeKind.MANUAL_GRADE_KEPT
            self.problems[kind].append(change)
            return
        if is_ours:  # the platform has caught up, so an older grade would be somebody's choice
            del history[1 : 1 + list(map(number, ours)).index(value)]
        history += [figure(grade)] * (figure(grade) not in history[1:])
