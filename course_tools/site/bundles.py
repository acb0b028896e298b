"""The files that Python in a page unpacks: the library, each demo, and each page's checks."""

import json
import pickle
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from course_lib import datasets
from course_lib.demos import Demo
from course_runtime.checker.registry import Catalogue, Folder
from course_runtime.checker.source_scanning import find_check_statements
from course_tools.export.packing import copy_checks
from course_tools.paths import PACKAGES
from course_tools.site.pyodide.demos import FROM_SCIKIT_LEARN, describe

LIBRARY, RUNTIME, TOOLS = PACKAGES
TOOLS_IN_PAGE = (
    "__init__ exceptions notebooks/__init__ notebooks/sources notebooks/merging notebooks/reader "
    "site/__init__ site/pyodide/*"
)


def write_library(folder: Path) -> None:
    code = [*LIBRARY.rglob("*.py"), *RUNTIME.rglob("*.py"), *RUNTIME.rglob("*.toml")]
    code += [path for name in TOOLS_IN_PAGE.split() for path in TOOLS.glob(f"{name}.py")]
    own = [path for path in code if "/." not in f"/{path.relative_to(LIBRARY.parent).as_posix()}"]
    _zip(folder / "course.zip", LIBRARY.parent, own)
    _zip(folder / "data.zip", LIBRARY.parent, LIBRARY.glob("datasets/data/*.npz"))
    for name in FROM_SCIKIT_LEARN:
        _add_prepared(folder / "data.zip", name, getattr(datasets, name)())


def write_demo(demo: Demo, folder: Path) -> dict[str, Any]:
    """Its still, what the page shows before Python starts, and what Python then needs."""
    name = type(demo).__name__
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.png").write_bytes(demo.png(150))
    (folder / f"{name}.json").write_text(json.dumps(describe(demo)))
    _add_prepared(folder / f"{name}.zip", name, demo)
    size = [round(100 * inches) for inches in demo.size]
    return {"name": name, "title": demo.title, "alt": demo.alt, "text": demo.text, "size": size}


def write_checks(catalogue: Catalogue, code: str, path: Path) -> None:
    """The checks that this code calls, as a student's copy has them: with no solutions."""
    checked = set(find_check_statements(code))
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for folder in catalogue.folders:
            # An instructor's own go beside the notebook, which in a page is `work`.
            is_ours = folder is catalogue.folders[0]
            target = Folder.at(root) if is_ours else Folder.beside(root / "work")
            for chapter in folder.chapters():
                if checked & {exercise.name for exercise in catalogue.exercises(chapter)}:
                    copy_checks(folder, chapter, target, solutions=False)
        _zip(path, root, [found for found in root.rglob("*") if found.is_file()])


def write_runtime(runtime: Path, folder: Path) -> None:
    shutil.copytree(runtime, folder, dirs_exist_ok=True)
    write_library(folder)


def _add_prepared(path: Path, name: str, made: object) -> None:
    with ZipFile(path, "a", ZIP_DEFLATED) as archive:
        archive.writestr(f"prepared/{name}.pickle", pickle.dumps(made, protocol=5))


def _zip(path: Path, root: Path, files: Iterable[Path]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(files):
            archive.write(file, file.relative_to(root))
