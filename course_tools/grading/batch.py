"""Mark many submissions at once. Whatever goes wrong with one becomes that one's status."""

from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

from course_runtime.checker.diagnosis.feedback import fresh_cases
from course_runtime.checker.evaluation import answer_key
from course_runtime.checker.execution import error_text
from course_tools.exceptions import Ungradable
from course_tools.grading.notice_kinds import NoticeKind
from course_tools.grading.rubric import Scheme
from course_tools.grading.store import Entry, Record, Result, digest
from course_tools.grading.submission_evaluation import Marked, mark
from course_tools.grading.submissions import Submission, from_platform, plain_names
from course_tools.notebooks.catalog import Syllabus
from course_tools.notebooks.reader import read_notebook
from course_tools.notebooks.submission_parser import Paper, read_paper
from course_tools.sandbox.launcher import Launcher

type Details = dict[str, Any]


@dataclass
class Batch:
    launcher: Launcher
    record: Record
    syllabus: Syllabus
    scheme: Scheme
    jobs: int
    resumed: int = 0
    _pending: dict[Future[Details], tuple[Entry, str]] = field(default_factory=dict)

    def run(self, submissions: list[Submission]) -> Generator[Entry]:
        """Add each submission to the record as it finishes. Only a few are in memory."""
        run = self.record.settings.run
        done = {(e.path, e.digest): e for e in self.record.entries.values() if e.run == run}
        with ThreadPoolExecutor(self.jobs) as pool:
            try:
                for submission, student in zip(submissions, _students(submissions)):
                    entry = Entry(str(submission.file.path), submission.is_canvas, run=run)
                    future = self._begin(submission, entry, done, pool)
                    if future:
                        self._pending[future] = entry, student
                    else:
                        self.resumed += 1
                        yield done[entry.path, entry.digest]
                    yield from self._finished(leaving=2 * self.jobs)
                yield from self._finished(leaving=0)
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
                self.launcher.close()

    def _begin(
        self,
        submission: Submission,
        entry: Entry,
        done: dict[tuple[str, str], Entry],
        pool: ThreadPoolExecutor,
    ) -> Future[Details] | None:
        """Files are read and answer keys worked out here, as neither is safe in a thread."""
        try:
            if not submission.file.is_work:
                raise Ungradable("no notebook", "What was handed in is not an .ipynb file.")
            entry.digest = digest(content := submission.file.read())
            if (entry.path, entry.digest) in done and done[entry.path, entry.digest].chapter:
                return None
            paper = read_paper(read_notebook(content), self.syllabus, tuple(self.scheme.exercises))
            entry.seed = self.record.settings.seed
            for exercise in paper.exercises:
                answer_key(exercise, entry.seed)
                fresh_cases(exercise, entry.seed)
            return pool.submit(self._mark, paper, submission.companion_files(), entry)
        except Exception as error:
            failed: Future[Details] = Future()
            failed.set_exception(error)
            return failed

    def _mark(self, paper: Paper, files: dict[str, bytes], entry: Entry) -> Details:
        marked = mark(paper, self.launcher, entry.seed, files, self.scheme.earned)
        entry.chapter, entry.notices = paper.chapter, _notices(paper, marked)
        details: Details = {}
        for name, judged in marked.answers.items():
            verdict, code = judged.verdict, judged.code
            details[name] = {"verdict": vars(verdict), "code": code}
            entry.results[name] = Result(
                verdict.status,
                digest(code),
                verdict.mistake,
                verdict.share_right,
                judged.review,
                verdict.diagnosis,
            )
        for name, text in paper.written.items():
            details[name] = {"text": text}
            entry.results[name] = Result("written" if text else "not attempted", digest(text))
        return details

    def _finished(self, leaving: int) -> Iterator[Entry]:
        while len(self._pending) > leaving:
            # With no timeout, Windows would not notice Ctrl-C.
            for future in wait(self._pending, 0.5, FIRST_COMPLETED).done:
                entry, student = self._pending.pop(future)
                if isinstance(error := future.exception(), Ungradable):
                    entry.status, entry.note = error.status, str(error)
                elif error:
                    entry.status = "could not grade"
                    entry.note = f"The grader failed: {error_text(error)}"
                self.record.add(entry, {} if error else future.result(), student)
                yield entry


def _students(submissions: list[Submission]) -> list[str]:
    found = [from_platform(s.file.path, s.is_canvas) for s in submissions]
    plain = iter(plain_names([s.file.path for s, known in zip(submissions, found) if not known]))
    return [f"{known.student[:50]} {known.id}" if known else next(plain) for known in found]


def _notices(paper: Paper, marked: Marked) -> list[list[str]]:
    notices: list[list[str]] = [[NoticeKind.MISSING_MODULE, name] for name in marked.missing]
    notices += [[NoticeKind.UNKNOWN_EXERCISE, name] for name in paper.unknown]
    if isinstance(assignment := paper.notebook.assignment, dict):
        notices.append(["assignment", str(assignment.get("title"))[:100]])
    return notices
