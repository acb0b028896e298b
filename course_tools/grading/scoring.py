"""From the record to a row for each file: whose it is, whether it counts, and its score."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from course_tools.grading.gradebook import Gradebook
from course_tools.grading.matching import Match, Matcher
from course_tools.grading.rubric import Scheme, figure
from course_tools.grading.store import Entry, Record, Result
from course_tools.grading.submissions import Identity, from_platform, named_part, plain_names
from course_tools.notebooks.catalog import Syllabus

GRADED, WAITING, SUPERSEDED = "graded", "needs marking", "superseded"
BLANK, EXTRA, UNASSIGNED = "blank", "extra file", "not assigned"
TOTAL = "total"
ABSENT = Result("not attempted")


@dataclass(slots=True)
class Mark:
    """One exercise or question in one row, or the row's total."""

    entry: Entry  # where the answer is
    result: Result
    worth: float
    automatic: float | None
    ref: str  # its row in the instructor's sheet
    by_hand: float | None = None
    comment: str = ""
    is_stale: bool = False  # the answer has changed since it was marked by hand

    @property
    def points(self) -> float:
        return self.automatic or 0.0 if self.by_hand is None else self.by_hand

    @property
    def is_waiting(self) -> bool:
        needs_a_person = self.automatic is None or bool(self.result.review)
        return needs_a_person and self.by_hand is None and self.worth > 0

    @property
    def note(self) -> str:
        if self.is_stale:
            return "the answer has changed since you marked it"
        return self.result.review or ("to mark" if self.is_waiting else self.result.mistake)


@dataclass(eq=False, slots=True)
class Row:
    entry: Entry
    identity: Identity
    match: Match
    status: str = ""
    note: str = ""
    chapter: str = ""
    marks: dict[str, Mark] = field(default_factory=dict)
    score: float | None = None  # None is "not known", which is never the same as 0
    max_score: float | None = None
    total: Mark | None = None  # on the row that stands for its owner
    rivals: list[Row] = field(default_factory=list)  # the owner's files for the same work

    @property
    def student(self) -> str:
        return self.identity.student

    @property
    def owner(self) -> Hashable:
        if self.match.people:
            return self.match.people
        is_named = self.identity.system or named_part(self.entry.file)
        return (self.student, self.identity.id) if is_named else self.entry.key

    @property
    def late(self) -> bool:
        return self.identity.late or any(person.late for person in self.match.people)

    @property
    def counts(self) -> bool:
        return self.status in (GRADED, WAITING)

    @property
    def is_attempted(self) -> bool:
        return any(mark.result.status != ABSENT.status for mark in self.marks.values())

    @property
    def grade(self) -> str:
        return "" if self.score is None else f"{figure(self.score)} / {figure(self.max_score or 0)}"


@dataclass
class Scoring:
    record: Record
    syllabus: Syllabus
    scheme: Scheme
    book: Gradebook | None
    chapters: list[str]  # those that were set; worked out from the class if none are named

    def rows(self) -> list[Row]:
        rows = self._identified()
        for row in rows:
            self._score(row)
        self.chapters = self.chapters or _commonest(rows)
        by_owner = defaultdict(list)
        for row in rows:
            by_owner[row.owner].append(row)
        for own in by_owner.values():
            self._settle(own)
        return sorted(
            rows, key=lambda r: (r.student.casefold(), r.identity.attachment, r.entry.path)
        )

    @property
    def total(self) -> float:
        """What the chapters that were set, or the chosen exercises, are worth together."""
        chapters = [""] if self.scheme.exercises else self.chapters
        names = [
            name for chapter in chapters for name in self.scheme.counted(self.syllabus, chapter)
        ]
        return sum(map(self.scheme.worth, names))

    def _identified(self) -> list[Row]:
        entries = list(self.record.entries.values())
        ids = {person.id for person in self.book.people} if self.book else set()
        found = [from_platform(entry.file, entry.is_canvas, ids) for entry in entries]
        paths = list(dict.fromkeys(e.file for e, known in zip(entries, found) if not known))
        names = dict(zip(paths, plain_names(paths)))
        identities = [known or Identity(names[e.file]) for e, known in zip(entries, found)]
        matcher = Matcher(self.book, identities) if self.book else None
        return [
            Row(entry, identity, matcher.match(identity, entry.file) if matcher else Match())
            for entry, identity in zip(entries, identities)
        ]

    def _score(self, row: Row) -> None:
        entry = row.entry
        row.status, row.note, row.chapter = entry.status, entry.note, entry.chapter
        if entry.status:
            return
        if entry.chapter not in self.syllabus.catalogue.chapters:
            row.status, row.note = (
                UNASSIGNED,
                f"Name the folder of {entry.chapter} with --exercises.",
            )
            return
        names = self.scheme.counted(self.syllabus, entry.chapter)
        row.marks = {name: self._mark(entry, name) for name in names}
        chapters = {self.syllabus.items[name].chapter for name in names}
        if entry.chapter in chapters or row.is_attempted:
            _add_up(row)
        else:
            label = self.syllabus.label(entry.chapter)
            row.status, row.note, row.marks = UNASSIGNED, f"It answers chapter {label}.", {}

    def _mark(self, entry: Entry, name: str) -> Mark:
        result, worth = entry.results.get(name, ABSENT), self.scheme.worth(name)
        share = result.share_earned
        if share is None:
            wrong = self.scheme.share(name, result.mistake, result.share_right)
            share = {"right": 1.0, "wrong": wrong}.get(result.status, 0.0)
        if name not in entry.results and not entry.digest:
            result = Result("wrong", review="it was graded before this counted; grade it again")
        automatic = None if result.status == "written" else round(worth * share, 4)
        return Mark(entry, result, worth, automatic, f"{entry.key} {name}")

    def _settle(self, own: list[Row]) -> None:
        """Of one student's notebooks for one piece of work, the best counts.

        Not the latest: a blank or a stale copy often comes in the same upload as the real one. On a
        tie, one with more written answers comes first, then one on time, then the latest.
        """
        scored = [row for row in own if row.marks]
        works = defaultdict(list)
        for row in scored:
            works["" if self.scheme.exercises else row.chapter].append(row)
        for chapter, rivals in works.items():
            is_unused = chapter and chapter not in self.chapters and len(works) > 1
            if is_unused and not any(row.is_attempted for row in rivals):
                for row in rivals:
                    row.status, row.marks, row.score, row.max_score = BLANK, {}, None, None
                continue
            best = max(rivals, key=_rank)
            for row in rivals:
                if row is not best:
                    row.status, row.note = SUPERSEDED, f"{best.entry.file.name} counts instead."
            if self.scheme.exercises:
                self._fill_gaps(best, rivals)
            self._finish(best, [best, *(row for row in rivals if row is not best)])
        for row in own:
            if scored and row.status == "no notebook":
                row.status, row.note = EXTRA, ""
        if not scored:
            self._finish(own[0], own)

    def _fill_gaps(self, best: Row, rivals: list[Row]) -> None:
        """An assignment may be handed in as several chapters' notebooks."""
        for name, mark in best.marks.items():
            if (
                mark.result.status == ABSENT.status
                or self.syllabus.items[name].chapter != best.chapter
            ):
                others = [row.marks[name] for row in rivals if row.chapter != best.chapter]
                best.marks[name] = max(
                    [mark, *others], key=lambda m: (m.points, m.result.status != ABSENT.status)
                )

    def _finish(self, row: Row, rivals: list[Row]) -> None:
        """Apply what the instructor entered for any of the owner's versions."""
        row.rivals = rivals
        for name, mark in row.marks.items():
            self._apply(mark, name, rivals)
        if row.marks:
            _add_up(row)
        worth = self.total if row.max_score is None else row.max_score
        row.total = Mark(row.entry, ABSENT, worth, row.score, f"{row.entry.key} {TOTAL}")
        self._apply(row.total, TOTAL, rivals)
        if row.total.by_hand is not None:
            row.status, row.score, row.max_score = GRADED, row.total.by_hand, worth
        elif waiting := [name for name, mark in row.marks.items() if mark.is_waiting]:
            row.status, row.note = WAITING, f"Waiting for your mark: {', '.join(waiting)}."

    def _apply(self, mark: Mark, name: str, rivals: list[Row]) -> None:
        entered = self.record.settings.marks
        refs = (f"{row.entry.key} {name}" for row in rivals)
        mark.ref = next((ref for ref in refs if ref in entered), mark.ref)
        if entry := entered.get(mark.ref):
            mark.by_hand, mark.comment = entry["mark"], entry["comment"]
            is_changed = entry.get("version", "") not in ("", mark.result.version)
            mark.is_stale = is_changed and mark.by_hand is not None


def _add_up(row: Row) -> None:
    row.status, row.score = GRADED, round(sum(mark.points for mark in row.marks.values()), 4)
    row.max_score = sum(mark.worth for mark in row.marks.values())


def _rank(row: Row) -> tuple[float, ...]:
    written = sum(mark.result.status == "written" for mark in row.marks.values())
    latest = row.entry.run, row.identity.attachment
    return row.score or 0.0, written, row.is_attempted, not row.late, *latest


def _commonest(rows: list[Row]) -> list[str]:
    """The chapters that over half of the class worked on, or else the commonest."""
    worked = [row for row in rows if row.is_attempted] or [row for row in rows if row.marks]
    pairs = {(row.owner, row.chapter) for row in worked}
    counts, students = Counter(chapter for _, chapter in pairs), {owner for owner, _ in pairs}
    most = sorted(chapter for chapter in counts if 2 * counts[chapter] > len(students))
    return most or sorted(counts, key=lambda chapter: (-counts[chapter], chapter))[:1]
