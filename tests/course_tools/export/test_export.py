import json
import os
import pickle
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from course_runtime.checker.evaluation import answer_key, judge
from course_runtime.checker.execution import Job, run_answer
from course_runtime.checker.registry import COURSE
from course_tools.notebooks.sources import SOLUTION
from course_tools.paths import MATERIAL, PACKAGES, notebooks

COMMAND = "from course_tools.cli import app; app()"
STORED = [exercise for exercise in COURSE if not exercise.textbook]


def python(site, *arguments, given=None, exit_code=0):
    """Run Python with the course that is in `site`, and not the one under test."""
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONUTF8": "1"}
    line = [sys.executable, "-P", "-c", *map(str, arguments)]
    done = subprocess.run(line, env=environment, input=given, capture_output=True)
    assert done.returncode == exit_code, done.stderr.decode()
    return done.stderr if exit_code else done.stdout


def install(project, target):
    """Build the project's wheel and unpack it, which is all that installing one does."""
    [wheel] = WheelBuilder(str(project)).build(directory=str(target), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(target)
    Path(wheel).unlink()
    return target


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    """The student edition, as exported by the full course's installed wheel."""
    root = tmp_path_factory.mktemp("export")
    python(install(MATERIAL, root / "full"), COMMAND, "export", root / "学生 edition")
    return root / "学生 edition"


@pytest.fixture(scope="module")
def installed(edition):
    return install(edition, edition.parent / "student")


def test_student_edition_contains_no_solution(edition):
    top = {"course_lib", "course_runtime", "course_tools", "notebooks", "exercises", "docs"}
    top |= {"README.md", "LICENSE"}
    assert {path.name for path in edition.iterdir()} == top | {"pyproject.toml", "environment.yml"}
    paths = [path for path in edition.rglob("*") if path.is_file()]
    assert [p for p in paths if p.suffix == ".pyc"] == []
    assert "MIT" in (edition / "LICENSE").read_text("utf-8")
    everything = b"".join(path.read_bytes() for path in paths)
    for source in MATERIAL.glob("solutions/src/*.py"):
        for body in (match[2] for match in SOLUTION.finditer(source.read_text("utf-8"))):
            if "\n" in body:
                assert body.encode() not in everything
                assert json.dumps(body)[1:-1].encode() not in everything
    for path in MATERIAL.glob("solutions/checks/[0-9]*.py"):
        assert path.read_bytes() not in everything


def test_student_edition_installs_starts_and_checks(installed, parse_score, tmp_path):
    assert "course_tools.cli:app" in next(installed.glob("*/entry_points.txt")).read_text()
    assert "Requires-Dist: jupyterlab" in next(installed.glob("*/METADATA")).read_text("utf-8")
    python(installed, COMMAND, "start", tmp_path, "--copy-only")
    for folder in ("notebooks", "exercises"):
        assert {p.name for p in (tmp_path / folder).iterdir()} == {
            p.name for p in notebooks(folder)
        }
    assert not (tmp_path / "solutions").exists()
    output = python(installed, COMMAND, "check", notebooks("solutions", 1)[0])
    assert parse_score(output.decode()) == (6, 6)


def test_student_edition_rejects_grade_command(installed, tmp_path):
    arguments = ["grade", notebooks("solutions", 1)[0], "--out", tmp_path, "--no-sandbox"]
    assert b"Traceback" not in python(installed, COMMAND, *arguments, exit_code=1)
    assert list(tmp_path.iterdir()) == []


JUDGE = """
import pickle, sys
from course_runtime.checker import evaluation
from course_runtime.checker.registry import COURSE
verdicts = []
for name, seed, inputs, run in pickle.load(sys.stdin.buffer):
    exercise = COURSE.find(name)
    assert exercise.reference is None and not any(m.wrong for m in exercise.mistakes)
    cases = evaluation.answer_key(exercise, seed)
    assert repr([case.arguments for case in cases]) == inputs and exercise.cases(99)
    verdicts.append(evaluation.judge(exercise, cases, run))
pickle.dump(verdicts, sys.stdout.buffer)
"""


@pytest.mark.parametrize("stride", [10, pytest.param(1, marks=pytest.mark.slow)])
def test_stored_keys_give_the_same_verdicts_as_the_solutions(stride, installed):
    asked, expected = [], []
    for exercise in STORED[::stride]:
        cases = answer_key(exercise, seed := len(exercise.name) % 3)
        job = Job(exercise.name, [case.arguments for case in cases])
        answers = [exercise.reference, exercise.mistakes[0].wrong, lambda *given: given[:1]]
        for run in map(partial(run_answer, job=job), filter(None, answers)):
            asked.append((exercise.name, seed, repr(job.inputs), run))
            expected.append(judge(exercise, cases, run))
    assert pickle.loads(python(installed, JUDGE, given=pickle.dumps(asked))) == expected
    assert {verdict.status for verdict in expected} == {"right", "wrong"}


def test_export_rejects_nonempty_directory_and_path_inside_the_library(course, tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    assert str(tmp_path) in course("export", tmp_path, fails=True)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
    assert str(PACKAGES[0]) in course("export", PACKAGES[0] / "copy", fails=True)
    assert not (PACKAGES[0] / "copy").exists()
