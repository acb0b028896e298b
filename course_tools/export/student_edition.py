"""The student edition: the course with its solutions taken out."""

import shutil
from importlib import metadata
from pathlib import Path

from course_runtime.checker.registry import Folder
from course_runtime.paths import MATERIAL
from course_tools.export.assignment import write_exercises
from course_tools.export.packing import (
    copy_library,
    new_export,
    render,
    requirements,
)
from course_tools.paths import DISTRIBUTION, notebooks, sources_in

FOR_STAFF = {"contributing.md", "exercises.md", "grading.md", "instructors.md", "lectures.md"}
PICTURES = {".png", ".jpg", ".gif", ".svg"}


def export_student_edition(out: Path) -> str:
    with new_export(out) as folder:
        copy_library(folder)
        _copy_material(folder)
        write_exercises(Folder.at(MATERIAL), folder / "exercises")
        _write_packaging(folder)
    return f"The student edition is in {out}. Its README says how to install and start it."


def _copy_material(folder: Path) -> None:
    """Only the course's own files."""
    sources = sources_in(MATERIAL / "notebooks")
    chapters = [MATERIAL / "notebooks" / f"{source.stem}.ipynb" for source in sources]
    docs = [
        path
        for path in (MATERIAL / "docs").rglob("*")
        if path.suffix in PICTURES or (path.suffix == ".md" and path.name not in FOR_STAFF)
        if not any(part.startswith(".") for part in path.relative_to(MATERIAL).parts)
    ]
    for path in [*sources, *(chapter for chapter in chapters if chapter in notebooks()), *docs]:
        copy = folder / path.relative_to(MATERIAL)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def _write_packaging(folder: Path) -> None:
    installed = metadata.distribution(DISTRIBUTION)
    extras = {extra: requirements(extra) for extra in ("present", "site")}
    context = {
        "about": installed.metadata,
        "python_version": installed.metadata["Requires-Python"].removeprefix(">="),
        "needs": requirements(),
        "extras": extras,
    }
    for name in ("pyproject.toml", "environment.yml", "README.md"):
        render(name, folder / name, **context)
    (folder / "LICENSE").write_text(installed.read_text("licenses/LICENSE") or "", "utf-8")
