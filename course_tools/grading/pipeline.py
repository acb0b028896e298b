"""The steps of `course grade`, in order."""

import os
import shutil
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import track

from course_tools.atomic import write_atomically
from course_tools.exceptions import CourseError
from course_tools.grading import manual_scores, migration, notifications
from course_tools.grading.archives import list_files
from course_tools.grading.batch import Batch
from course_tools.grading.feedback_archive import write_returns
from course_tools.grading.gradebook import Gradebook, read_gradebook
from course_tools.grading.gradebook_export import Upload
from course_tools.grading.html_reports import write_pages
from course_tools.grading.notice_kinds import NoticeKind
from course_tools.grading.rubric import Scheme, as_scheme, read_scheme
from course_tools.grading.scoring import Scoring
from course_tools.grading.store import Record
from course_tools.grading.submissions import Submission, sort_out
from course_tools.grading.tables import write_grades
from course_tools.notebooks.catalog import Syllabus
from course_tools.notebooks.custom_exercises import open_catalogue, require_solutions
from course_tools.sandbox.factory import USUAL_LIMITS, open_launcher
from course_tools.sandbox.limits import Limits

MOST_JOBS = 8
LISTED = 15  # of each kind of notice, in the terminal; the report has them all


@dataclass(frozen=True)
class Options:
    seed: int | None = None
    points: Path | None = None
    exercises: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    chapters: Sequence[str] = ()  # those that the gradebook's column is for
    replace_grades: bool = False
    overwrite: bool = False
    sandbox: bool = True
    jobs: int | None = None
    limits: Limits = USUAL_LIMITS


def grade_class(source: Path | None, out: Path, options: Options) -> str:
    """Add everything in `source` to the record in `out`, write the results, and say how it went."""
    require_solutions("Grade")
    out = out.resolve()
    if source is None and not (out / "run.json").exists():
        raise CourseError(f"{out} holds no grades yet, so name the submissions to grade.")
    submissions, left_out = _submissions(source, out, options) if source else ([], [])
    is_new = not out.exists()
    try:
        out.mkdir(parents=True, exist_ok=True)
        with FileLock(out / ".lock", blocking=False):
            run = _Run(out, options)
            said = run.grade(source, submissions) if source else []
            return "\n".join([*said, *run.publish(left_out)])
    except Timeout:
        raise CourseError(f"Another run is grading into {out}. Wait for it to end.") from None
    except OSError as error:
        raise CourseError(
            f"Cannot write {error.filename2 or error.filename or out}: {error.strerror}. If it is "
            "open, close it. Then run the command again: finished results are kept."
        ) from None
    finally:
        if is_new and not (out / "run.json").exists():
            with suppress(OSError):
                (out / ".lock").unlink(missing_ok=True)
                out.rmdir()


def _submissions(source: Path, out: Path, options: Options) -> tuple[list[Submission], list[str]]:
    if source.resolve() == out:
        raise CourseError("The results need a folder of their own: choose another --out.")
    ours = (
        path.resolve()
        for path in (out, options.points, options.gradebook, options.exercises)
        if path
    )
    submissions, left_out = sort_out(list_files(source, tuple(ours)))
    if not submissions:
        raise CourseError(f"There is no notebook (.ipynb) in {source}.")
    return submissions, left_out


class _Run:
    def __init__(self, out: Path, options: Options) -> None:
        """Put the options together with what the folder remembers, and refuse any that clash."""
        self.out, self.options = out, options
        self.settings = settings = migration.read_settings(out, options.seed)
        if options.seed not in (None, settings.seed) and not options.overwrite:
            raise CourseError(
                f"{out} was graded with seed {settings.seed}. Leave out --seed, so that all meet "
                "the same inputs, or pass --overwrite to change it."
            )
        if options.exercises:
            settings.exercises = str(options.exercises.resolve())
        self.own = Path(settings.exercises) if settings.exercises else None
        self.syllabus = Syllabus(open_catalogue(self.own))
        self.record = Record(out, settings)
        is_format_1 = settings.format == 1
        if is_format_1:
            migration.migrate(self.record, self.syllabus)
        settings.seed = settings.seed if options.seed is None else options.seed
        self.scheme = self._scheme()
        self.book = self._gradebook()
        if is_format_1:
            migration.note_upload(self.record)
        manual_scores.read_marks(self.record)

    def _scheme(self) -> Scheme:
        if self.options.points:
            scheme = read_scheme(self.options.points, self.syllabus)
        elif self.settings.points is None:
            raise CourseError(
                f"{self.out} was graded with partial credit, under rules that it did not keep. "
                "Pass the same --points file, once."
            )
        else:
            try:
                scheme = as_scheme(self.settings.points, self.syllabus)
            except ValueError as error:
                raise CourseError(f"In the points that {self.out} remembers: {error}") from None
        self.settings.points = vars(scheme)
        return scheme

    def _gradebook(self) -> Gradebook | None:
        options, earlier = self.options, self.settings.gradebook
        if not (options.gradebook or earlier):
            if options.column or options.chapters or options.replace_grades:
                raise CourseError("--column, --chapter and --replace-grades go with --gradebook.")
            return None
        if options.gradebook and options.gradebook.resolve() in [
            self.out / n for n in migration.OUTPUTS
        ]:
            raise CourseError(f"The results would replace {options.gradebook}. Move or rename it.")
        self.settings.gradebook = chosen = earlier or {"column": None, "chapters": []}
        chosen["column"] = options.column or chosen["column"]
        chosen["chapters"] = (
            sorted({*map(self.syllabus.chapter, options.chapters)}) or chosen["chapters"]
        )
        return read_gradebook(options.gradebook or self.record.gradebook, chosen["column"])

    def _save(self) -> None:
        if self.options.gradebook and self.settings.gradebook:
            with write_atomically(self.record.gradebook) as draft:
                shutil.copyfile(self.options.gradebook, draft)
            self.settings.gradebook["date"] = time.strftime("%Y-%m-%d %H:%M")
        self.record.save_settings()

    def grade(self, source: Path, submissions: list[Submission]) -> list[str]:
        options, settings = self.options, self.settings
        private = [source, self.out, Path.cwd(), *filter(None, [self.own])]
        with ExitStack() as stack:
            launcher = stack.enter_context(open_launcher(options.sandbox, private, options.limits))
            settings.run += settings.finished or options.overwrite or not settings.run
            settings.finished = False
            self._save()
            jobs = options.jobs or min(os.cpu_count() or 1, MOST_JOBS)
            batch = Batch(launcher, self.record, self.syllabus, self.scheme, jobs)
            entries = stack.enter_context(closing(batch.run(submissions)))
            shown = track(entries, "Grading", len(submissions), console=Console(stderr=True))
            count = sum(not entry.status for entry in shown)
        settings.finished = True
        said = [f"Graded {count} of {len(submissions)} submissions, with seed {settings.seed}."]
        resumed = f"{batch.resumed} of them had been finished by an interrupted run."
        manual_scores.read_marks(self.record)  # the instructor may have gone on marking meanwhile
        return said + [resumed] * bool(batch.resumed)

    def publish(self, left_out: list[str]) -> list[str]:
        """Write every table and page afresh from the record."""
        record, remembered = self.record, self.settings.gradebook or {}
        scoring = Scoring(
            record, self.syllabus, self.scheme, self.book, remembered.get("chapters", [])
        )
        rows = scoring.rows()
        manual_scores.require_marks_in_range(rows)
        self._save()
        manual_scores.write_marks(rows, record)
        told, said = (
            notifications.about_rows(rows, scoring),
            [f"The folder now holds {len(rows)} files."],
        )
        for copy in write_grades(rows, record, self.syllabus):
            told[NoticeKind.EDITED_OUTPUT].append(copy.name)
        if self.book:
            upload = Upload(self.book, scoring, self.options.replace_grades)
            upload.fill(rows)
            record.save_settings()  # before a grade can reach the platform, it is known as ours
            upload.write(self.out / "upload.csv")
            told |= upload.problems
            said.append(str(upload))
            if not self.options.gradebook:
                said.append(
                    f"It is made from the gradebook of {remembered['date']}. If grades have been "
                    "entered since, pass a new export with --gradebook."
                )
        elif (self.out / "upload.csv").exists():
            said.append(
                "upload.csv is from an earlier run: pass --gradebook to bring it up to date."
            )
        if left_out:
            told[NoticeKind.IGNORED_FILE] = left_out
        changes = notifications.note_changes(rows, record)
        everything: dict[str, list[str]] = {NoticeKind.GRADE_CHANGED: changes} if changes else {}
        everything |= told
        write_pages(rows, scoring, everything)
        if count := write_returns(rows, self.out):
            said.append(
                f"feedback.zip has {count} students' pages, for the platform's bulk upload."
            )
        record.save_settings()
        for heading, items in everything.items():
            shown = items if heading == NoticeKind.GRADE_CHANGED else items[:LISTED]
            more = [f"and {len(items) - len(shown)} more, in the report"] * (
                len(items) > len(shown)
            )
            said.append("\n  ".join([f"\n{heading}:", *shown, *more]))
        return [*said, f"\nThe grades are in {self.out / 'grades.csv'}. Start with report.html."]
