"""The copy of the library that a child imports. It has no exercises, checks or solutions."""

import shutil
from pathlib import Path

from course_tools.paths import PACKAGES


def stage_library(folder: Path) -> None:
    *libraries, tools = PACKAGES
    for library in libraries:
        shutil.copytree(library, folder / library.name)
    shutil.copytree(tools / "sandbox", folder / tools.name / "sandbox")
    (folder / tools.name / "__init__.py").touch()
    for path in [folder, *folder.rglob("*")]:  # the child may run as another user
        path.chmod(0o755 if path.is_dir() else 0o644)
