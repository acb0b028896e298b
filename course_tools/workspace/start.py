"""`course start`: copy the course to a work folder and open it."""

import os
import re
import shutil
import sysconfig
from pathlib import Path

from course_tools.atomic import write_atomically
from course_tools.exceptions import CourseError
from course_tools.paths import (
    FOLDERS,
    course_files,
    find_work_directory,
    get_default_work_directory,
    notebooks,
)

# JupyterLab's options that may be followed by a value, without an equals sign between them.
TAKES_A_VALUE = re.compile(r"--(\w+\.[\w.]+|port|port-retries|ip|browser|config|log-level|sock)")


def split_arguments(arguments: list[str]) -> tuple[Path, list[str]]:
    """The work folder, wherever it stands, and the options that are JupyterLab's."""
    folders, options = list[str](), list[str]()
    for before, argument in zip(["", *arguments], arguments):
        is_option = argument.startswith("-") or TAKES_A_VALUE.fullmatch(before)
        (options if is_option else folders).append(argument)
    if len(folders) > 1:
        raise CourseError(
            f"Name one work folder, not {' and '.join(map(repr, folders))}. Put a name with spaces "
            "in quotes, and join an option to its value, as in --port=8890."
        )
    if not folders:
        return get_default_work_directory(), options
    path = Path(folders[0]).expanduser().resolve()
    # A second copy of the course does not belong inside the first one's `exercises`, say.
    enclosing = find_work_directory(path)
    if enclosing and any(path.is_relative_to(enclosing / name) for name in FOLDERS):
        return enclosing, options
    return path, options


def copy_course(work: Path) -> list[Path]:
    """Copy each file that `work` lacks, and return those. No file that is there is touched."""
    copied = []
    for original, copy in course_files(work):
        if os.path.lexists(copy):
            continue
        try:
            # An interrupted copy would otherwise be kept as if it were a student's work.
            with write_atomically(copy) as temporary_path:
                shutil.copyfile(original, temporary_path)
        except OSError as error:
            raise CourseError(f"Cannot write to {copy.parent}: {error.strerror}.") from None
        copied.append(copy)
    return copied


def open_course(work: Path, jupyter_options: list[str]) -> None:
    """Run JupyterLab on `work`, at chapter 0, until it is stopped."""
    from jupyterlab.labapp import LabApp

    # So that `course` and `pip` in a notebook or terminal mean this installation's.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={work}",
            f"--LabApp.default_url=/lab/tree/notebooks/{notebooks()[0].name}",
            f"--LabApp.app_settings_dir={Path(__file__).parent / 'lab_settings'}",
            "--allow-root",  # in a container, root is often the only user
            *jupyter_options,
        ]
    )
