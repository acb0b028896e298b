"""Replace several files of a work directory, so that an interruption loses and repeats nothing.

Cells move between notebooks, so the files must change together. All the new files are staged
beside a backup of the old ones. One rename commits them, and they are then moved into position.
"""

import filecmp
import os
import shutil
from datetime import datetime
from pathlib import Path

from course_tools.exceptions import CourseError
from course_tools.paths import BACKUP_DIRECTORY

UNCOMMITTED, STAGED = ".uncommitted", ".staged"


def replace_files(work: Path, contents: dict[Path, bytes]) -> Path:
    """Write `contents` by path, and return the directory that holds the previous files."""
    draft = work / BACKUP_DIRECTORY / UNCOMMITTED
    shutil.rmtree(draft, ignore_errors=True)
    for path, content in contents.items():
        _write_durably(draft / path.relative_to(work), path.read_bytes())
        _write_durably(draft / STAGED / path.relative_to(work), content)
    backup_directory = draft.rename(draft.with_name(f"{datetime.now():%Y-%m-%d %H.%M.%S.%f}"))
    _install_staged_files(work, backup_directory)
    return backup_directory


def finish_replacement(work: Path) -> list[str]:
    """Complete a replacement that was interrupted after its commit. Return lines about it."""
    lines = []
    for staged in sorted((work / BACKUP_DIRECTORY).glob(f"[0-9]*/{STAGED}")):
        try:
            conflicts = _install_staged_files(work, staged.parent)
        except OSError as error:
            raise CourseError(
                f"Cannot finish an interrupted refresh: {error.filename}: {error.strerror}."
            ) from None
        lines.append(f"Finished an interrupted refresh. The old files are in {staged.parent}.")
        lines += [f"A file that you saved since then is now {path}." for path in conflicts]
    return lines


def _install_staged_files(work: Path, backup_directory: Path) -> list[Path]:
    """Return the new path of each file that had changed since its backup."""
    staged, conflicts = backup_directory / STAGED, []
    for source in sorted(path for path in staged.rglob("*") if path.is_file()):
        name = source.relative_to(staged)
        target = work / name
        if target.exists() and not filecmp.cmp(target, backup_directory / name, shallow=False):
            conflict = target.with_stem(f"{target.stem} (saved after {backup_directory.name})")
            conflicts.append(target.rename(conflict))
        target.parent.mkdir(exist_ok=True)
        source.replace(target)
    shutil.rmtree(staged)
    return conflicts


def _write_durably(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
