"""Write the sources that Sphinx reads. Nothing is executed: a page shows the saved outputs."""

import inspect
import pkgutil
import re
import shutil
from collections.abc import Sequence
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from rich.progress import track

import course_lib
from course_lib import datasets, textbook
from course_lib.demos import all_demos
from course_runtime.checker.registry import Catalogue
from course_runtime.module_paths import LIBRARY_PACKAGE, RUNTIME_PACKAGE
from course_tools.exceptions import CourseError
from course_tools.export.assignment import assignment_notebook
from course_tools.grading.rubric import read_scheme
from course_tools.notebooks.catalog import Syllabus
from course_tools.notebooks.custom_exercises import require_solutions
from course_tools.notebooks.sources import fingerprint, read_source
from course_tools.paths import MATERIAL, sources_in
from course_tools.site.bundles import write_checks, write_demo
from course_tools.site.cells import TO_WORK_IN, for_the_web
from course_tools.site.contents import contents_of
from course_tools.site.rendering import render

FRONT_PAGE_DEMO = "FitALine"
FULL_COURSE = "fit-and-choose.zip"
SECTIONS = {
    "regression": "Regression",
    "selection": "Column selection",
    "datasets": "Data",
    "checker": "Checking answers",
    "questions": "Questions",
}


def read_notebooks(solutions: bool) -> dict[Path, NotebookNode]:
    """The course's own notebooks, by their path in the site, with no reader's edits."""
    names = [source.stem for source in sorted(MATERIAL.glob("notebooks/src/[0-9][0-9]*.py"))]
    folders = ["notebooks", "exercises", *["solutions"] * solutions]
    paths = [Path(folder, f"{name}.ipynb") for folder in folders for name in names]
    found = {path: _read(path) for path in paths if (MATERIAL / path).exists()}
    if solutions and not any(path.parent.name == "solutions" for path in found):
        raise CourseError("This edition of the course has no solutions. Leave out --solutions.")
    return found


def read_assignments(points: Sequence[Path], catalogue: Catalogue) -> dict[Path, NotebookNode]:
    """A notebook for each points file or, with none, for each chapter of the instructor's own."""
    if points:
        require_solutions("Publishing an assignment")
    syllabus = Syllabus(catalogue)
    found = [
        (path.stem, assignment_notebook(syllabus, read_scheme(path, syllabus))) for path in points
    ]
    for own in [] if points else catalogue.folders[1:]:
        found += [(path.stem, read_source(path, blank=True)) for path in sources_in(own.solutions)]
    pages = {
        Path("assignments", re.sub(r"[^\w-]", "_", name) + ".ipynb"): each for name, each in found
    }
    if len(pages) < len(found):
        raise CourseError("Two assignments have the same file name. Rename one.")
    return pages


def write_pages(
    notebooks: dict[Path, NotebookNode], catalogue: Catalogue, source: Path, built: Path
) -> dict[Path, list[str]]:
    """Fill `source` for Sphinx. What needs no Sphinx goes to `built`, beside any Python.

    Returns the archives that each exercise page unpacks, by its notebook's path in the site.
    """
    code = {path: _code_of(notebook) for path, notebook in notebooks.items()}
    used = set(re.findall(r"\w+", " ".join(code.values())))
    demos = {}
    for name in track([name for name in all_demos() if name in used], "Drawing the demos"):
        with closing(all_demos()[name]()) as demo:
            demos[name] = write_demo(demo, built / "demos")
    has_python = (built / "python").is_dir()
    archives_by_page = {}
    for path, notebook in notebooks.items():
        needs = []
        if path.parent.name in TO_WORK_IN:
            checks = path.with_suffix(".zip")
            write_checks(catalogue, code[path], built / checks)
            nbformat.write(notebook, built / path)
            needs = [checks.as_posix(), *["python/data.zip"] * ("datasets" in code[path])]
            needs += [f"demos/{name}.zip" for name in demos if name in code[path]]
            archives_by_page[path] = needs
        note = render("asleep.html", has_python=has_python, needs=needs, root="../")
        (source / path.parent).mkdir(parents=True, exist_ok=True)
        nbformat.write(for_the_web(notebook, path, demos, note), source / path)
    front = {
        "contents": contents_of(notebooks, _copy_docs(source)),
        "front_demo": render("demo.html", demo=demos[FRONT_PAGE_DEMO], root="")
        if FRONT_PAGE_DEMO in demos
        else "",
        "note": render("asleep.html", has_python=has_python, needs=[], root=""),
        "full_course": FULL_COURSE if (built / FULL_COURSE).exists() else "",
    }
    modules = [
        import_module(f"{textbook.__name__}.{module.name}")
        for module in pkgutil.iter_modules(textbook.__path__)
    ]
    contexts: dict[str, dict[str, Any]] = {
        "index.md": front,
        "library.rst": {"sections": _library()},
        "textbook.md": {"sources": {module: inspect.getsource(module) for module in modules}},
    }
    for name, context in contexts.items():
        (source / name).write_text(render(name, **context), "utf-8")
    return archives_by_page


def _code_of(notebook: NotebookNode) -> str:
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def _copy_docs(source: Path) -> list[Path]:
    hidden = shutil.ignore_patterns(".*")
    shutil.copytree(MATERIAL / "docs", source / "docs", ignore=hidden, copy_function=shutil.copy)
    return [path.relative_to(source) for path in sorted(source.glob("docs/*.md"))]


def _read(path: Path) -> NotebookNode:
    source = MATERIAL / "solutions" / "src" / f"{path.stem}.py"
    if path.parent.name == "exercises" and source.exists():
        return read_source(source, blank=True)  # from source: the notebook may hold answers
    notebook = nbformat.read(MATERIAL / path, 4)
    if fingerprint(notebook) != notebook.metadata.get("built_from"):
        raise CourseError(
            f"{MATERIAL / path} has been worked in, and the site would publish that work. "
            "Move it somewhere safe and restore the original, or build from a fresh copy."
        )
    return notebook


def _library() -> dict[str, list[tuple[str, Any]]]:
    """By section, each public function with its full name, and the classes that they return."""
    public = [
        (f"{package.__name__}.{name}", getattr(package, name))
        for package in (course_lib, datasets)
        for name in package.__all__
        if callable(getattr(package, name))
    ]
    for _, function in [*public]:
        result: Any = inspect.get_annotations(function).get("return")
        module = getattr(result, "__module__", "")
        if module.startswith((LIBRARY_PACKAGE, RUNTIME_PACKAGE)) and all(
            result is not known for _, known in public
        ):
            public.append((f"{module}.{result.__name__}", result))
    return {
        title: [entry for entry in public if entry[1].__module__.split(".")[1] == package]
        for package, title in SECTIONS.items()
    }
