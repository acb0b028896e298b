"""The course's packages and built notebooks, and the work directories made from them."""

import os
import re
import shlex
from pathlib import Path

from course_runtime.module_paths import (
    LIBRARY_PACKAGE,
    RUNTIME_PACKAGE,
    TOOLS_PACKAGE,
    get_package_directory,
)
from course_runtime.paths import MATERIAL
from course_tools.exceptions import CourseError

PACKAGES = [
    get_package_directory(name).resolve()
    for name in (LIBRARY_PACKAGE, RUNTIME_PACKAGE, TOOLS_PACKAGE)
]
DISTRIBUTION = "fit-and-choose"
USUAL_FOLDER = "~/fit-and-choose"
FOLDERS = ("notebooks", "exercises", "solutions", "docs")
BACKUP_DIRECTORY = "before-refresh"


def chapter_of(path: Path) -> int:
    """The number that a notebook's name begins with."""
    return int(path.name[:2])


def notebooks(folder: str = "notebooks", chapter: int | None = None) -> list[Path]:
    """The built notebooks in one of the course's folders, or those of one chapter."""
    found = sorted((MATERIAL / folder).glob("[0-9][0-9]*.ipynb"))
    return [path for path in found if chapter in (None, chapter_of(path))]


def course_files(work: Path) -> list[tuple[Path, Path]]:
    """Each file that a work folder gets from the course, with its place there."""
    found = [path for folder in FOLDERS for path in sorted((MATERIAL / folder).glob("*.*"))]
    return [(path, work / path.relative_to(MATERIAL)) for path in found if path.is_file()]


def is_course_source(directory: Path) -> bool:
    """Return whether `directory` is a clone, a student edition or the installed material."""
    return directory == MATERIAL or (
        (directory / LIBRARY_PACKAGE).is_dir() and (directory / "notebooks" / "src").is_dir()
    )


def find_work_directory(start: Path) -> Path | None:
    """Return the work directory that is or contains `start`, or None.

    A work directory has no marker file. It is recognized by an `exercises` directory beside a
    `notebooks` directory that holds one of the course's lessons.
    """
    lesson_names = [path.name for path in notebooks()]
    for directory in (start, *start.parents):
        if (
            (directory / "exercises").is_dir()
            and any((directory / "notebooks" / name).is_file() for name in lesson_names)
            and directory.parent.name != BACKUP_DIRECTORY
            and not is_course_source(directory)
        ):
            return directory
    return None


def get_default_work_directory() -> Path:
    """Return the work directory that contains the current directory, or else `USUAL_FOLDER`."""
    return find_work_directory(Path.cwd()) or Path(USUAL_FOLDER).expanduser().resolve()


def format_command(subcommand: str, path: Path, *options: str) -> str:
    """Return a `course` command on `path`, quoted so that it can be pasted into a shell."""
    quoted = f'"{path}"' if os.name == "nt" else shlex.quote(str(path))
    return " ".join(["course", subcommand, quoted, *options])


def sources_in(folder: Path) -> list[Path]:
    """The jupytext sources of a folder's notebooks, without editors' hidden copies."""
    return sorted(path for path in folder.glob("src/*.py") if path.name[0].isalnum())


def parse_chapter(text: str) -> int:
    """The chapter meant by "4", "04", "04_feature_scaling" or the path of its notebook."""
    known = sorted({chapter_of(path) for path in notebooks()})
    number = re.match(r"\d+", Path(text).name)
    if number is None or int(number[0]) not in known:
        raise CourseError(f"There is no chapter {text!r}. They run from 0 to {known[-1]}.")
    return int(number[0])
