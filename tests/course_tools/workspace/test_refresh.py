"""Finding a work directory, showing its progress, and refreshing those of both releases."""

import json
import lzma
import os
import random
import re
import shutil
import subprocess
import sys
from functools import cache
from itertools import count
from pathlib import Path

import matplotlib
import nbformat
import pytest
from typer.testing import CliRunner

from course_runtime.checker.registry import COURSE
from course_tools import paths
from course_tools.cli import app
from course_tools.notebooks.catalog import Syllabus
from course_tools.notebooks.merging import find_stub_names
from course_tools.notebooks.sources import ANSWER_SPACE
from course_tools.paths import (
    BACKUP_DIRECTORY,
    MATERIAL,
    find_work_directory,
    format_command,
    notebooks,
)
from course_tools.workspace.refresh import find_outdated_notebooks
from course_tools.workspace.refresh.statements import parse_statements

RELEASES = ["0.1.0", "0.2.0"]
EXERCISES_1 = Path("exercises", "01_loss.ipynb")
LESSON_5 = Path("notebooks", "05_decay_and_stopping.ipynb")
RIGHT_COST = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2"
RUN_NOTEBOOKS = """
import json, sys
import matplotlib.pyplot as plt
for path in sys.argv[1:]:
    namespace = {"__name__": "__main__", "display": print}
    with open(path, encoding="utf-8") as file:
        cells = json.load(file)["cells"]
    for index, cell in enumerate(cells):
        if cell["cell_type"] == "code":
            exec(compile("".join(cell["source"]), f"{path}, cell {index}", "exec"), namespace)
    plt.close("all")
"""


@cache
def read_releases():
    """Return `{version: {path: notebook}}` as JSON: each released notebook, without outputs."""
    return lzma.decompress(Path(__file__).with_name("released_notebooks.json.xz").read_bytes())


def load_release(version):
    return {Path(path): notebook for path, notebook in json.loads(read_releases())[version].items()}


def write_notebooks(work, notebooks_by_path):
    for path, notebook in notebooks_by_path.items():
        (work / path).parent.mkdir(parents=True, exist_ok=True)
        (work / path).write_text(json.dumps(notebook), "utf-8")


def run_course(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.output


def refresh_directory(work):
    return run_course("start", work, "--copy-only", "--refresh")


def run_notebooks(paths):
    result = subprocess.run(
        [sys.executable, "-c", RUN_NOTEBOOKS, *paths],
        cwd=paths[0].parent,
        env=os.environ | {"MPLBACKEND": "Agg", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def read_sources(path):
    return ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]


def read_files(work):
    return {path.relative_to(work): path.read_bytes() for path in work.glob("*/*.ipynb")}


def find_index(cells, text):
    return next(index for index, cell in enumerate(cells) if text in cell["source"])


def make_code_cell(source):
    return dict(nbformat.v4.new_code_cell(source))


def solve_exercises(release, name):
    """Return the release's exercise notebook `name`, with its solutions typed into the blanks."""
    notebook = release[Path("exercises", name)]
    solutions = [c for c in release[Path("solutions", name)]["cells"] if c["cell_type"] == "code"]
    for cell in notebook["cells"]:
        for function in find_stub_names(cell):
            cell["source"] = solutions[find_index(solutions, f"def {function}(")]["source"]
    return notebook


def count_right_answers(progress):
    """Return the first number of the last `N of M` in the output of `course check DIR`."""
    return int(re.findall(r"(\d+) of +\d+", progress)[-1])


@pytest.fixture
def work(tmp_path):
    run_course("start", tmp_path / "my 课程", "--copy-only")
    return tmp_path / "my 课程"


@pytest.fixture
def home(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def small_course(tmp_path, monkeypatch):
    """Today's course is chapter 5's pages and one exercise notebook."""
    for path in [*notebooks(chapter=5), MATERIAL / EXERCISES_1]:
        copy = tmp_path / "material" / path.relative_to(MATERIAL)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    monkeypatch.setattr(paths, "MATERIAL", tmp_path / "material")


@pytest.mark.parametrize("keeps_ids", [True, False])
def test_refresh_keeps_every_answer_and_note_in_position(work, keeps_ids):
    old = load_release("0.1.0")[EXERCISES_1]
    cells = old["cells"]
    cells[find_index(cells, "def cost(")]["source"] = RIGHT_COST
    cells[find_index(cells, "**B. ") + 1]["source"] = "It moves up by 10."
    cells[find_index(cells, "## 1.2")]["source"] += "\n\nMy note: ask about this."
    cells.insert(find_index(cells, "check(cost)") + 1, make_code_cell("print('my test')"))
    picture = {"sketch.png": {"image/png": "AAAA"}}
    cells.insert(
        0, nbformat.v4.new_markdown_cell("![](attachment:sketch.png)", attachments=picture)
    )
    if not keeps_ids:  # as when the student deletes a cell and types a new one
        cells[find_index(cells, "def cost(")]["id"] = "retyped"
    write_notebooks(work, {EXERCISES_1: old})
    (work / "docs" / "glossary.md").write_text("my glossary")
    before = (work / EXERCISES_1).read_bytes()

    assert format_command("start", work, "--refresh") in run_course("start", work, "--copy-only")
    assert (work / EXERCISES_1).read_bytes() == before
    assert str(EXERCISES_1) in refresh_directory(work)

    new = nbformat.read(work / EXERCISES_1, 4)
    nbformat.validate(new)
    text = [cell.source for cell in new.cells]
    assert new.cells[0].attachments == picture and any("My note" in source for source in text)
    check = text.index("check(cost)")
    assert text[check - 1 : check + 2] == [RIGHT_COST, "check(cost)", "print('my test')"]
    assert text[find_index(new.cells, "**B. ") + 1] == "It moves up by 10."
    assert text.count(ANSWER_SPACE) == len(Syllabus().sheet("01_loss").questions) - 1
    missing = [source for source in read_sources(MATERIAL / EXERCISES_1) if source not in text]
    assert all(source.startswith(("def cost(", "## 1.2")) for source in missing)

    refreshed = read_files(work)
    refresh_directory(work)
    assert read_files(work) == refreshed
    [backups] = (work / BACKUP_DIRECTORY).iterdir()
    assert (backups / EXERCISES_1).read_bytes() == before
    assert (backups / "docs" / "glossary.md").read_text() == "my glossary"


@pytest.mark.parametrize("version", ["0.1.0", pytest.param("0.2.0", marks=pytest.mark.slow)])
def test_refresh_replaces_unedited_notebooks_and_skips_damaged_one(tmp_path, version):
    write_notebooks(tmp_path, load_release(version))
    (tmp_path / EXERCISES_1).write_text("{")
    assert str(EXERCISES_1) in refresh_directory(tmp_path)
    assert (tmp_path / EXERCISES_1).read_text() == "{"
    for path in read_files(tmp_path).keys() - {EXERCISES_1}:
        assert read_sources(tmp_path / path) == read_sources(MATERIAL / path)


def test_refresh_keeps_answers_right_that_need_the_old_import_cell(tmp_path):
    path = Path("exercises", "13_your_own_data.ipynb")
    write_notebooks(tmp_path, {path: solve_exercises(load_release("0.1.0"), path.name)})
    refresh_directory(tmp_path)
    assert run_course("check", tmp_path / path).count("✓") == 5


def test_refresh_moves_edited_cell_to_the_new_page_of_its_section(tmp_path):
    old = load_release("0.1.0")[LESSON_5]
    cell = old["cells"][find_index(old["cells"], "for epoch in range(1, 9)")]
    cell["source"] = cell["source"].replace("batch_size=5", "batch_size=7")
    write_notebooks(tmp_path, {LESSON_5: old})
    refresh_directory(tmp_path)
    [page] = [p for p in tmp_path.glob("*/*.ipynb") if cell["source"] in read_sources(p)]
    assert any("def minibatch_epoch(" in source for source in read_sources(page))
    cells = nbformat.read(page, 4).cells[: read_sources(page).index(cell["source"]) + 1]
    namespace = {}
    with matplotlib.rc_context():
        exec("\n".join(c.source for c in cells if c.cell_type == "code"), namespace)
    assert namespace["epoch"] == 8


@pytest.mark.slow
@pytest.mark.parametrize("version", RELEASES)
def test_refresh_keeps_path_and_target_in_effect(tmp_path, version):
    path = Path("notebooks", "13_your_own_data.ipynb")
    old = load_release(version)[path]
    cell = old["cells"][find_index(old["cells"], "PATH = ")]
    cell["source"] = cell["source"].replace("datasets.AMES_TABLE", '"rents.csv"')
    cell["source"] = cell["source"].replace("Price ($)", "monthly rent")
    old["metadata"]["built_from"] = "outdated"
    write_notebooks(tmp_path, {path: old})
    draw = random.Random(0).random
    rows = [(draw(), draw(), draw()) for _ in range(200)]
    lines = ["area,age,monthly rent", *(f"{a},{b},{9 * a - b + c}" for a, b, c in rows)]
    (tmp_path / "notebooks" / "rents.csv").write_text("\n".join(lines))
    refresh_directory(tmp_path)
    assert "monthly rent = " in run_notebooks([tmp_path / path])


@pytest.mark.parametrize("edits_after_interruption", [False, True])
def test_refresh_interrupted_at_any_rename_loses_and_duplicates_nothing(
    tmp_path, small_course, monkeypatch, edits_after_interruption
):
    old = load_release("0.1.0")[LESSON_5]
    for text, source in [("def minibatch_epoch", "moved = 1"), ("def learning_rate", "kept = 1")]:
        old["cells"].insert(find_index(old["cells"], text) + 1, make_code_cell(source))
    write_notebooks(tmp_path / "expected", {LESSON_5: old})
    refresh_directory(tmp_path / "expected")

    for allowed_renames in count():
        work = tmp_path / str(allowed_renames)
        write_notebooks(work, {LESSON_5: old})
        run_course("start", work, "--copy-only")
        calls = count()

        def rename(source, target, replace=os.replace, calls=calls, limit=allowed_renames):
            if next(calls) == limit:
                raise KeyboardInterrupt
            replace(source, target)

        with monkeypatch.context() as patch:
            patch.setattr(os, "rename", rename)
            patch.setattr(os, "replace", rename)
            result = CliRunner().invoke(app, ["start", str(work), "--copy-only", "--refresh"])
        if result.exit_code == 0:
            break
        if edits_after_interruption:
            notebook = json.loads((work / LESSON_5).read_bytes())
            notebook["cells"].append(make_code_cell("late = 1"))
            write_notebooks(work, {LESSON_5: notebook})
        refresh_directory(work)
        if edits_after_interruption:
            assert sum(read_sources(work / p).count("late = 1") for p in read_files(work)) == 1
        else:
            assert read_files(work) == read_files(tmp_path / "expected")
    assert allowed_renames >= 3  # the commit, and two pages


@pytest.mark.parametrize("subdirectory", [".", "exercises", "data/raw", f"{BACKUP_DIRECTORY}/1"])
def test_commands_use_the_work_directory_that_contains_the_current_directory(
    tmp_path, small_course, home, monkeypatch, subdirectory
):
    work, release = tmp_path / "my course", load_release("0.1.0")
    for directory in (work, work / BACKUP_DIRECTORY / "1"):
        write_notebooks(directory, {path: release[path] for path in (LESSON_5, EXERCISES_1)})
    (work / subdirectory).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(work / subdirectory)
    monkeypatch.setattr(
        "course_tools.workspace.progress.show_progress", lambda path, seed: str(path)
    )
    assert run_course("check") == f"{work}\n"
    run_course("start", "--copy-only", "--refresh")
    assert not find_outdated_notebooks(work) and not home.exists()


def test_start_given_the_exercises_subdirectory_makes_no_nested_copy(work):
    run_course("start", work / "exercises", "--copy-only")
    assert not (work / "exercises" / "notebooks").exists()


def test_course_source_is_not_a_work_directory(work, home, monkeypatch):
    for name in ("course_lib", "notebooks/src"):  # as in a clone and in the student edition
        (work / name).mkdir()
    write_notebooks(work, {EXERCISES_1: load_release("0.1.0")[EXERCISES_1]})
    monkeypatch.chdir(work)
    assert find_work_directory(work / "exercises") is None is find_work_directory(MATERIAL)
    assert str(home / "fit-and-choose") in run_course("start", "--copy-only")
    assert "--refresh" not in run_course("start", ".", "--copy-only")
    result = CliRunner().invoke(app, ["start", ".", "--copy-only", "--refresh"])
    assert result.exit_code == 1 and find_outdated_notebooks(work) == [work / EXERCISES_1]


def test_check_directory_names_the_next_step(work):
    for path in (work / "exercises").iterdir():
        if not path.name.startswith(("01", "02")):
            path.write_text("{")  # each is reported, and costs no sandbox run

    def check_progress():
        progress = run_course("check", work / "exercises")
        assert "13_your_own_data.ipynb" in progress
        return count_right_answers(progress), progress.rpartition("\n\n")[2]

    right_count, step = check_progress()
    assert right_count == 0 and str(Path("notebooks", "01_loss.ipynb")) in step

    notebook = nbformat.read(work / EXERCISES_1, 4)
    cell = notebook.cells[find_index(notebook.cells, "def cost(")]
    for answer, expected in [
        (RIGHT_COST[:-4], ["`cost`", format_command("check", work / EXERCISES_1)]),
        (RIGHT_COST, ["`add_intercept`", str(EXERCISES_1)]),
    ]:
        cell.source = answer
        nbformat.write(notebook, work / EXERCISES_1)
        right_count, step = check_progress()
        assert right_count == (answer == RIGHT_COST) and all(text in step for text in expected)

    shutil.copyfile(MATERIAL / "solutions" / EXERCISES_1.name, work / EXERCISES_1)
    right_count, step = check_progress()
    assert right_count == len(COURSE.exercises("01_loss"))
    assert str(Path("exercises", "02_gradient_descent.ipynb")) in step


def test_check_rejects_directory_without_exercises(tmp_path):
    result = CliRunner().invoke(app, ["check", str(tmp_path)])
    assert result.exit_code == 1 and format_command("start", tmp_path) in result.output


def make_outdated_release(version):
    """Return a release whose every notebook is refreshed, even one that has not changed since."""
    release = load_release(version)
    for notebook in release.values():
        notebook["metadata"]["built_from"] = "outdated"
    return release


@pytest.mark.slow
@pytest.mark.parametrize("version", RELEASES)
def test_refresh_keeps_every_answer_of_a_solved_release_right(tmp_path, version):
    release = make_outdated_release(version)
    exercises = [path for path in release if path.parent.name == "exercises"]
    answer_count = sum(
        len(find_stub_names(c)) for path in exercises for c in release[path]["cells"]
    )
    for path in exercises:
        solve_exercises(release, path.name)
    write_notebooks(tmp_path, release)
    before = count_right_answers(run_course("check", tmp_path))
    refresh_directory(tmp_path)
    assert count_right_answers(run_course("check", tmp_path)) == before == answer_count


@pytest.mark.slow
@pytest.mark.parametrize(("edit_rate", "add_rate"), [(1, 0), (0, 1), (0.35, 0.25)])
@pytest.mark.parametrize("version", RELEASES)
def test_refresh_leaves_every_edited_lesson_running(tmp_path, version, edit_rate, add_rate):
    release, draw, markers = make_outdated_release(version), random.Random(0).random, []
    lessons = {path: lesson for path, lesson in release.items() if path.parent.name == "notebooks"}
    for lesson in lessons.values():
        cells, lesson["cells"] = lesson["cells"], []
        for cell in cells:
            lesson["cells"].append(cell)
            if cell["cell_type"] == "code" and draw() < edit_rate:
                markers.append(f"print('mine {len(markers)}')")
                cell["source"] += f"\n{markers[-1]}"
            if cell["cell_type"] == "code" and draw() < add_rate:
                names = {name for found in parse_statements(cell["source"]) for name in found.binds}
                markers.append(f"mine_{len(markers)}_ = [{', '.join(sorted(names))}]")
                lesson["cells"].append(make_code_cell(markers[-1]))
    write_notebooks(tmp_path, lessons)
    refresh_directory(tmp_path)
    pages = sorted(tmp_path.glob("notebooks/*.ipynb"))
    text = "\n".join(source for page in pages for source in read_sources(page))
    assert [marker for marker in markers if text.count(marker) != 1] == []
    run_notebooks(pages)
