"""Grade one submission in Gradescope's layout: source/, submission/ and results/."""

import argparse
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from course_runtime.checker.registry import Catalogue, Folder
from course_tools.exceptions import CourseError, Ungradable
from course_tools.grading.archives import list_files
from course_tools.grading.rubric import Scheme
from course_tools.grading.submission_evaluation import Judged, mark
from course_tools.grading.submissions import COMPANIONS, Submission, sort_out
from course_tools.notebooks.catalog import Syllabus
from course_tools.notebooks.reader import read_notebook
from course_tools.notebooks.submission_parser import read_paper
from course_tools.sandbox.client import Runner
from course_tools.sandbox.factory import open_best_launcher
from course_tools.sandbox.launcher import Launcher
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.worker import NOBODY

LIMITS = Limits(megabytes=500)  # Gradescope's container has 768
MOST_NOTEBOOKS = 30


class Autograder:
    def __init__(self, root: Path) -> None:
        self.root, settings = root, json.loads((root / "source" / "settings.json").read_bytes())
        self.scheme, self.names = Scheme(**settings["scheme"]), settings["exercises"]
        self.seed = settings["seed"]
        self.syllabus = Syllabus(Catalogue(Folder.at(root / "source" / "own")))

    def results(self) -> dict[str, Any]:
        try:
            files = list_files(self.root / "submission")
        except CourseError as error:
            return _unmarked(str(error))
        beside = tuple(file for file in files if file.path.suffix in COMPANIONS)
        notebooks = [
            Submission(s.file, False, beside) for s in sort_out(files)[0] if s.file.is_work
        ]
        attempts, faults = [], []
        # With no bubblewrap the container is the sandbox, and the child runs as another user.
        with open_best_launcher([self.root], LIMITS) as launcher:
            for submission in notebooks[:MOST_NOTEBOOKS]:
                try:
                    attempts.append((submission.file.path.name, *self._mark(submission, launcher)))
                except Ungradable as error:
                    faults.append(f"{submission.file.path.name}: {error.status}. {error}")
        if not attempts:
            return _unmarked("\n".join(faults) or "Hand in your notebook, the .ipynb file itself.")
        name, seed, answers = max(attempts, key=lambda a: sum(map(self._earned, a[2])))
        tests = [self._test(judged) for judged in answers]
        score = sum(map(self._earned, answers))
        return {"score": score, "output": f"Graded {name} with seed {seed}.", "tests": tests}

    def _mark(self, submission: Submission, launcher: Launcher) -> tuple[int, list[Judged]]:
        content = submission.file.read()
        paper = read_paper(read_notebook(content), self.syllabus, tuple(self.names))
        if paper.chapter not in {self.syllabus.exercises[name].chapter for name in self.names}:
            label = self.syllabus.label(paper.chapter)
            raise Ungradable("another chapter", f"It answers chapter {label}, which was not set.")
        # Feedback shows expected values, so a changed file must meet new inputs.
        own_seed = int.from_bytes(hashlib.sha256(content).digest()[:6])
        seed = own_seed if self.seed is None else self.seed
        marked = mark(paper, launcher, seed, submission.companion_files(), self.scheme.earned)
        return seed, [marked.answers[name] for name in self.names]

    def _earned(self, judged: Judged) -> float:
        return self.scheme.earned(judged.verdict)

    def _test(self, judged: Judged) -> dict[str, Any]:
        exercise = self.syllabus.exercises[judged.verdict.exercise]
        chapter = self.syllabus.catalogue.exercises(exercise.chapter)
        before = sum(not other.practice for other in chapter[: chapter.index(exercise)])
        number = f"{before}b" if exercise.practice else before + 1
        review = f"\n\nTell your instructor: {judged.review}." * bool(judged.review)
        return {
            "name": exercise.name,
            "number": f"{self.syllabus.label(exercise.chapter)}.{number}",
            "score": self._earned(judged),
            "max_score": self.scheme.worth(exercise.name),
            "output": f"{judged.verdict!r}{review}",
            "output_format": "text",
            "visibility": "visible",
        }


def _unmarked(reason: str) -> dict[str, Any]:
    """Gradescope requires a score, and shows it at once, so the student can try again."""
    return {"score": 0, "output": f"Nothing could be marked. {reason}", "tests": []}


def _verify_installation(root: Path) -> None:
    """Raise unless a worker starts and, under root, the unprivileged user can import numpy."""
    if os.geteuid() == 0:
        command = [sys.executable, "-I", "-c", "import numpy"]
        try:
            subprocess.run(command, user=NOBODY, group=NOBODY, extra_groups=[], cwd="/", check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(
                f"Answers run as uid {NOBODY}, which cannot use the Python in {sys.prefix} "
                f"({error}). Make that directory and its parents readable by all users."
            )
    with open_best_launcher([root], LIMITS) as launcher, Runner(launcher):
        pass


def main() -> None:
    """Write results/results.json, or with --verify-installation only test the installation."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--verify-installation", action="store_true")
    arguments = parser.parse_args()
    autograder = Autograder(arguments.root)
    if arguments.verify_installation:
        _verify_installation(arguments.root)
    else:
        results = json.dumps(autograder.results(), indent=1)
        (arguments.root / "results" / "results.json").write_text(results)


if __name__ == "__main__":
    main()
