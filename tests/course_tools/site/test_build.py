"""`course site`: its options, its failures, and what it does to the output directory."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from typer.testing import CliRunner

from course_tools import site as site_package
from course_tools.cli import app
from course_tools.exceptions import CourseError
from course_tools.notebooks.sources import read_source
from course_tools.site import bundles, commands, pages, runtime
from course_tools.site.build import build_site
from course_tools.site.cells import for_the_web
from course_tools.site.commands import LiveBuildError, run_command
from course_tools.site.contents import contents_of
from course_tools.site.output_directory import replace_site
from course_tools.site.smoke_test import run_smoke_test

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning:myst_parser.*")

SOURCE_DIRECTORY = Path(site_package.__file__).parent


def parse_html(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def read_tree(root):
    """Return each file's bytes, and None for each directory, by relative path."""
    return {
        path.relative_to(root).as_posix(): path.read_bytes() if path.is_file() else None
        for path in root.rglob("*")
    }


def write_tree(root, texts_by_name):
    for name, text in texts_by_name.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def append_answer(path):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(new_code_cell("my_own_answer = 42"))
    nbformat.write(notebook, path)


def invoke_site(output_directory, *options):
    return CliRunner().invoke(app, ["site", "--out", str(output_directory), *options])


@pytest.fixture
def earlier_site(tmp_path):
    texts = {"index.html": "earlier", "old/page.html": "earlier", "solutions/a.html": "earlier"}
    replace_site(tmp_path / "site", write_tree(tmp_path / "earlier", texts))
    return write_tree(tmp_path / "site", {"CNAME": "mine", "old/notes.txt": "mine"})


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


def test_site_without_npm_fails_and_keeps_earlier_site(
    small_course, earlier_site, empty_cache, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    expected = read_tree(earlier_site)
    result = invoke_site(earlier_site)
    assert result.exit_code == 1
    assert re.search(r"\bnpm\b", result.output) and "--static" in result.output
    assert read_tree(earlier_site) == expected
    assert read_tree(empty_cache) == {}


def test_static_site_needs_no_npm_and_has_solutions_only_on_request(
    small_course, tmp_path, empty_cache, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    root = tmp_path / "site"
    result = invoke_site(root, "--static", "--solutions")
    assert result.exit_code == 0, result.output
    assert "return v @ v" in parse_html(root / "solutions" / "00_start_here.html").text
    assert not (root / "python").exists()

    shutil.rmtree(small_course / "solutions")  # as in a student edition
    note = "# Note\n\nSee [the key](lectures.md).\n\nTake `a`, $b$, $c$, $d$."
    (small_course / "docs" / "note.md").write_text(note)
    build_site(root, static=True)
    assert not (root / "solutions").exists()
    assert "solutions/" not in (root / "searchindex.js").read_text("utf-8")
    exercises = parse_html(root / "exercises" / "00_start_here.html")
    assert exercises.select_one(".asleep[data-python=false] a[href$='#get-the-full-course']")
    assert "def squared_length" in exercises.select_one(".box.answer").text
    unlinked, punctuated = parse_html(root / "docs" / "note.html").article("p")
    assert str(unlinked) == "<p>See the key.</p>"
    assert punctuated.text == "Take a, b, c, d."
    with pytest.raises(CourseError, match="--solutions"):
        build_site(root, solutions=True, static=True)


def test_build_site_names_invalid_formula_and_keeps_earlier_site(small_course, earlier_site):
    expected = read_tree(earlier_site)
    (small_course / "docs" / "note.md").write_text("# Note\n\nIt is $\\thetta$.")
    with pytest.raises(CourseError, match=r"\\thetta.*docs/note"):
        build_site(earlier_site, static=True)
    assert read_tree(earlier_site) == expected


def test_build_site_never_publishes_edited_notebooks(small_course, tmp_path):
    exercise_path = small_course / "exercises" / "00_start_here.ipynb"
    append_answer(exercise_path)
    shutil.copyfile(exercise_path, exercise_path.with_stem("00_start_here-Copy1"))
    _, blank = pages.read_notebooks(solutions=False).values()
    assert blank == read_source(small_course / "solutions/src/00_start_here.py", blank=True)
    append_answer(lesson_path := small_course / "notebooks" / "00_start_here.ipynb")
    with pytest.raises(CourseError, match=re.escape(str(lesson_path))):
        build_site(tmp_path / "site", static=True)


@pytest.mark.parametrize("target", [".", "index.html", "index.html/below"])
def test_site_rejects_output_directory_with_other_files(small_course, tmp_path, target):
    directory = write_tree(tmp_path / "mine", {"index.html": "mine"})
    result = invoke_site(directory / target, "--static")
    assert result.exit_code == 1 and str(directory / target) in result.output
    assert read_tree(directory) == {"index.html": b"mine"}


def test_build_site_names_missing_package_and_its_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "course_tools.site.build.find_spec", lambda name: None if name == "furo" else name
    )
    with pytest.raises(CourseError, match=r"furo.*\[site\]"):
        build_site(tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_replace_site_removes_only_its_own_files(earlier_site, tmp_path):
    replace_site(earlier_site, write_tree(tmp_path / "new", {"index.html": "new", "a/b": "new"}))
    tree = read_tree(earlier_site)
    assert tree.pop(".course-site").splitlines() == [b"a", b"a/b", b"index.html"]
    assert tree == {
        "CNAME": b"mine",
        "old": None,
        "old/notes.txt": b"mine",
        "index.html": b"new",
        "a": None,
        "a/b": b"new",
    }


def test_replace_site_rolls_back_when_rename_fails(earlier_site, tmp_path):
    expected = read_tree(earlier_site)
    texts = {"a/b": "new", "index.html": "new", "old": "a file, where the site has a directory"}
    with pytest.raises(OSError):
        replace_site(earlier_site, write_tree(tmp_path / "new", texts))
    assert read_tree(earlier_site) == expected


def test_replace_site_keeps_earlier_site_when_copy_fails(earlier_site, tmp_path):
    expected = read_tree(earlier_site)
    built = write_tree(tmp_path / "new", {"index.html": "new"})
    (built / "unreadable").symlink_to("missing")
    with pytest.raises(OSError):
        replace_site(earlier_site, built)
    assert read_tree(earlier_site) == expected


def test_run_command_reports_exit_status_and_stderr(tmp_path):
    (tmp_path / "fail.py").write_text("import sys; sys.stderr.write('E404'); sys.exit(37)")
    with pytest.raises(LiveBuildError, match="(?s)37.*E404"):
        run_command(tmp_path, sys.executable, "fail.py")


def test_run_command_reports_timeout(tmp_path, monkeypatch):
    monkeypatch.setattr(commands, "TIMEOUT_SECONDS", 0.125)
    with pytest.raises(LiveBuildError, match="0.125"):
        run_command(tmp_path, sys.executable, "-c", "import time; time.sleep(60)")


def test_lock_file_pins_every_package_by_hash_without_url():
    manifest = json.loads((SOURCE_DIRECTORY / "package.json").read_text())
    packages = json.loads((SOURCE_DIRECTORY / "package-lock.json").read_text())["packages"]
    assert packages.pop("")["dependencies"] == manifest["dependencies"]
    assert [name for name, entry in packages.items() if "integrity" not in entry] == []
    assert [name for name, entry in packages.items() if "resolved" in entry] == []


@pytest.mark.slow
def test_download_numpy_works_in_environment_without_pip(require, tmp_path):
    require(shutil.which("npm"), "npm is not on PATH")  # as for every test that uses a registry
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python = tmp_path / "env" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    shutil.copytree(Path(sys.modules["platformdirs"].__file__).parent, tmp_path / "platformdirs")
    shutil.copy(SOURCE_DIRECTORY / "requirements.txt", tmp_path)
    code = "import pathlib, course_tools.site.runtime as r; r._download_numpy(pathlib.Path.cwd())"
    environment = os.environ | {"PYTHONPATH": str(SOURCE_DIRECTORY.parents[1])}
    subprocess.run([python, "-c", code], cwd=tmp_path, env=environment, check=True)
    assert len([*tmp_path.glob("numpy-*wasm32.whl")]) == 1


@pytest.mark.slow
def test_site_fails_and_keeps_earlier_site_when_pyodide_cannot_load_demo(
    require, small_course, earlier_site, monkeypatch
):
    require(shutil.which("npm"), "npm is not on PATH")
    add_prepared = bundles._add_prepared
    # The host can unpickle an nbformat object, and Pyodide cannot.
    monkeypatch.setattr(
        bundles, "_add_prepared", lambda path, name, _: add_prepared(path, name, new_notebook())
    )
    expected = read_tree(earlier_site)
    result = invoke_site(earlier_site)
    assert result.exit_code == 1
    assert all(name in result.output for name in ("DotProduct", "nbformat", "--static"))
    assert read_tree(earlier_site) == expected


@pytest.mark.slow
@pytest.mark.parametrize("module_path", ["course_tools/site/pyodide", "course_runtime/checker"])
def test_run_smoke_test_rejects_bundle_that_pyodide_cannot_import(live_site, tmp_path, module_path):
    shutil.copytree(live_site.root / "python", tmp_path / "python")
    shutil.copytree(live_site.root / "exercises", tmp_path / "exercises")
    with (
        ZipFile(live_site.root / "python" / "course.zip") as original,
        ZipFile(tmp_path / "python" / "course.zip", "w") as modified,
    ):
        for name in original.namelist():
            suffix = b"\nimport scipy" if name == f"{module_path}/__init__.py" else b""
            modified.writestr(name, original.read(name) + suffix)
    with pytest.raises(LiveBuildError, match="scipy"):
        run_smoke_test(tmp_path, {Path("exercises/01_loss.ipynb"): ["exercises/01_loss.zip"]})


@pytest.mark.parametrize(
    ("title", "number", "name"),
    [
        ("1. The loss: how wrong is a line?", "1", "The loss"),
        ("Exercises 7c. Project: price the houses", "7c", "Project"),
        ("Primer A, continued. Inverses", "A2", "Inverses"),
        ("A title with no number", "", ""),
    ],
)
def test_contents_of_splits_title_into_number_and_short_name(title, number, name):
    notebook = new_notebook(cells=[new_markdown_cell(f"# {title}\n\nText.")])
    [entry] = [
        entry
        for entries in contents_of({Path("exercises/01_a.ipynb"): notebook}, []).values()
        for entry in entries
        if entry.path.suffix == ".ipynb"
    ]
    assert (entry.number, entry.name) == (number, name)


@pytest.mark.parametrize(
    ("code", "metadata", "is_hidden"),
    [
        ("import numpy as np\nuse_style()", {}, True),
        ("import numpy as np\nprint('Ready')", {}, False),
        ("x = [1, 2]\nplt.plot(x)", {"alt": "A line"}, True),
        ("print(x.mean())\nplt.plot(x)", {"alt": "A line"}, False),
    ],
)
def test_for_the_web_hides_only_set_up_and_plotting_code(code, metadata, is_hidden):
    cells = [new_markdown_cell("# A"), new_code_cell(code, metadata=metadata)]
    cell = for_the_web(new_notebook(cells=cells), Path("notebooks/01_a.ipynb"), {}, "").cells[-1]
    assert ("hide-input" in cell.metadata.get("tags", [])) == is_hidden
