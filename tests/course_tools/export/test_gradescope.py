"""The exported Gradescope zip: its pinned versions, setup.sh and run_autograder."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest

from course_runtime.checker.registry import COURSE
from course_tools.export import gradescope
from course_tools.paths import notebooks

PYTHON_VERSION = sysconfig.get_python_version()
# Correct only under the exporting Python and numpy. Template strings need Python 3.14.
VERSION_DEPENDENT_COST = f"""
import sys
def cost(X, y, theta):
    assert (sys.version_info[:2], np.__version__) == {(sys.version_info[:2], np.__version__)}
    [divisor] = t"{{2}}".values
    if np.lib.NumpyVersion(np.__version__) >= "2.6.0":
        _, divisor = np.minmax([1, divisor])
    return np.mean((X @ theta - y) ** 2) / divisor
"""


@pytest.fixture(scope="module")
def archive_path(course, tmp_path_factory):
    directory = tmp_path_factory.mktemp("gradescope")
    (points_path := directory / "points.toml").write_text("[points]\ncost = 5")
    course("export", directory / "a.zip", "--gradescope", "1", "--points", points_path)
    return directory / "a.zip"


@pytest.fixture
def root(archive_path):
    """Gradescope's layout before setup.sh. Unlike tmp_path, any user can read it."""
    with tempfile.TemporaryDirectory() as directory, zipfile.ZipFile(archive_path) as archive:
        (root := Path(directory)).chmod(0o755)
        archive.extractall(root / "source")
        shutil.copy(root / "source" / "run_autograder", root)
        yield root


@pytest.fixture
def installed_root(root):
    """The same, with a wrapper for the current Python at the path where setup.sh installs one."""
    python_path = root / "python" / "bin" / f"python{PYTHON_VERSION}"
    write_script(python_path, f'exec {shlex.quote(sys.executable)} "$@"')
    return root


def write_script(path, body):
    path.parent.mkdir(parents=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def run_script(root, script, **variables):
    environment = os.environ | {"AUTOGRADER_ROOT": str(root)} | variables
    return subprocess.run(["bash", root / script], env=environment, capture_output=True, text=True)


def grade_files(root, files):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for name, content in files.items():
        (root / "submission" / name).write_bytes(content)
    process = run_script(root, "run_autograder")
    assert process.returncode == 0, process.stderr
    return json.loads((root / "results" / "results.json").read_bytes())


def test_export_pins_library_versions_and_omits_jupyterlab(archive_path):
    with zipfile.ZipFile(archive_path) as archive:
        pins = dict(line.split("==") for line in archive.read("requirements.txt").decode().split())
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
    for name in ("numpy", "scipy", "pandas", "scikit-learn", "matplotlib", "ipython"):
        assert pins[name] == metadata.version(name).partition("+")[0]
    assert "jupyterlab" not in pins


def test_export_rejects_dependency_that_is_not_installed(course, tmp_path, monkeypatch):
    monkeypatch.setattr(gradescope, "requirements", lambda: ["absent_library>=1"])
    assert "absent_library" in course("export", tmp_path / "a.zip", "--gradescope", 1, fails=True)
    assert list(tmp_path.iterdir()) == []


def test_autograder_scores_the_notebook_for_the_assigned_chapter(installed_root, notebook):
    wrong = notebook(cost="def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)")
    other = notebooks("solutions", 2)[0].read_bytes()
    files = {"hw.ipynb": wrong, "other.ipynb": other, "notes.txt": b""}
    tests = grade_files(installed_root, files)["tests"]
    assert [(t["score"], t["max_score"]) for t in tests] == [(1, 1)] * 2 + [(0, 5)] + [(1, 1)] * 3
    assert (tests[2]["name"], tests[2]["number"]) == ("cost", "1.3")
    assert COURSE.find("cost").mistakes[0].message in tests[2]["output"]


def test_autograder_gives_zero_and_the_status_for_an_unreadable_file(installed_root):
    results = grade_files(installed_root, {"hw.ipynb": b"{"})
    assert "unreadable" in results["output"] and results["tests"] == []
    assert results["score"] == grade_files(installed_root, {"hw.pdf": b"%PDF"})["score"] == 0


def test_run_autograder_fails_without_the_installed_python(root):
    (root / "results").mkdir()
    (root / "results" / "results.json").write_text("{}")
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    process = run_script(root, "run_autograder", PATH=path)
    assert process.returncode == 1
    assert "setup.sh" in process.stderr and f"python{PYTHON_VERSION}" in process.stderr
    assert list((root / "results").iterdir()) == []


def test_setup_fails_when_the_python_version_cannot_be_installed(root):
    write_script(root / "bin" / "micromamba", "exit 7")
    path = os.pathsep.join([str(root / "bin"), *os.get_exec_path()])
    process = run_script(root, "source/setup.sh", PATH=path)
    assert process.returncode == 7 and f"python={PYTHON_VERSION}" in process.stderr


@pytest.mark.slow
def test_setup_installs_the_exporting_python_and_numpy(root, notebook, require):
    require(sys.platform == "linux" and shutil.which("micromamba"), "micromamba is not on PATH")
    process = run_script(root, "source/setup.sh")
    assert process.returncode == 0, process.stderr
    results = grade_files(root, {"hw.ipynb": notebook(cost=VERSION_DEPENDENT_COST)})
    assert results["score"] == 10, results
