"""`course check`: score your own notebook, just as a class is graded."""

from contextlib import suppress
from pathlib import Path

from course_runtime.checker.diagnosis.feedback import SECONDS
from course_runtime.checker.registry import Catalogue, Folder
from course_runtime.checker.verdict import Verdict
from course_tools.exceptions import CourseError, Ungradable
from course_tools.grading.archives import file_on_disk
from course_tools.grading.rubric import Scheme, figure
from course_tools.grading.submission_evaluation import mark
from course_tools.grading.submissions import COMPANIONS, Submission
from course_tools.notebooks.catalog import Syllabus
from course_tools.notebooks.reader import read_capped, read_notebook
from course_tools.notebooks.submission_parser import Paper, read_paper
from course_tools.sandbox.factory import open_best_launcher
from course_tools.sandbox.launcher import Launcher
from course_tools.sandbox.limits import Limits


def check_notebook(path: Path, seed: int = 0) -> str:
    """What `check` says of each answer in the saved notebook, and the score."""
    syllabus = Syllabus(Catalogue(Folder.beside(path.resolve().parent)))
    with open_best_launcher([path.parent], Limits(diagnosis_seconds=SECONDS)) as launcher:
        paper, scheme, verdicts = verdicts_in(path, syllabus, launcher, seed)
    names = [name for name in scheme.counted(syllabus, paper.chapter) if name.isidentifier()]
    title = scheme.title if scheme.exercises else f"Chapter {syllabus.label(paper.chapter)}"
    earned, most = (
        sum(scheme.earned(verdicts[name]) for name in names),
        sum(map(scheme.worth, names)),
    )
    practised = [
        e.name for e in paper.exercises if e.practice and verdicts[e.name].status != "not attempted"
    ]
    said = [repr(verdict) for name, verdict in verdicts.items() if name in {*names, *practised}]
    said += map(_unknown, paper.unknown)
    if written := sum(scheme.worth(name) for name in scheme.exercises if name not in names):
        said.append(f"Your instructor marks the written answers: {figure(written)} more points.")
    return "\n\n".join([*said, f"{title}. Score: {figure(earned)} / {figure(most)}"])


def verdicts_in(
    path: Path, syllabus: Syllabus, launcher: Launcher, seed: int
) -> tuple[Paper, Scheme, dict[str, Verdict]]:
    try:
        with path.open("rb") as file:
            notebook = read_notebook(read_capped(file))
        scheme = _assignment(notebook.assignment)
        asked = [name for name in scheme.exercises if name.isidentifier()]
        if unknown := [name for name in asked if name not in syllabus.exercises]:
            raise Ungradable("unknown exercises", _unknown(unknown[0]))
        paper = read_paper(notebook, syllabus, tuple(asked))
        beside = [file_on_disk(p.name, p) for p in path.parent.iterdir() if p.suffix in COMPANIONS]
        files = Submission(file_on_disk(path.name, path), False, tuple(beside)).companion_files()
        answers = mark(paper, launcher, seed, files, scheme.earned).answers
    except OSError as error:
        raise CourseError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
    except Ungradable as error:
        raise CourseError(f"Cannot check {path.name}. {error}") from None
    return paper, scheme, {name: judged.verdict for name, judged in answers.items()}


def _assignment(settings: object) -> Scheme:
    """The points that `course export` put in the notebook."""
    with suppress(TypeError, AttributeError):
        scheme = Scheme(**settings)  # type: ignore[arg-type]
        sum(map(scheme.worth, scheme.exercises))  # fails if the metadata has been damaged
        return scheme
    return Scheme()


def _unknown(name: str) -> str:
    return (
        f"No exercise is called `{name}`. If your instructor wrote it, keep the `checks` "
        "folder that came with it beside the notebook."
    )
