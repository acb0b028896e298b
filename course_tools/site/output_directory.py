"""The folder that a site goes into. A list of our files says which a later build may replace."""

import shutil
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from course_tools.exceptions import CourseError

MANIFEST = ".course-site"
STAGING_PREFIX = f"{MANIFEST}-staging-"


def prepare_folder(out: Path) -> None:
    """Make sure that `out` is new, empty, or a site that we built."""
    is_ours = (out / MANIFEST).is_file() or any(out.glob(f"{STAGING_PREFIX}*"))
    if out.exists() and not is_ours and (out.is_file() or any(out.iterdir())):
        raise CourseError(
            f"{out} exists and is not a site that `course site` built, so it was left alone. "
            "Choose a new or empty folder with --out."
        )
    out.mkdir(parents=True, exist_ok=True)


def replace_site(out: Path, built: Path) -> None:
    """Replace the earlier site's files with those in `built`. Others, such as a CNAME, stay.

    The files are first copied to a staging directory in `out`, and then renamed. If a step
    fails, the earlier ones are undone.
    """
    prepare_folder(out)
    manifest = out / MANIFEST
    old_names = set(manifest.read_text("utf-8").splitlines()) if manifest.exists() else set()
    new_names = _list_names(built)
    replaced_paths = [
        out / name for name in _list_names(out) if name in old_names or name in new_names
    ]
    with (
        tempfile.TemporaryDirectory(prefix=STAGING_PREFIX, dir=out) as staging_name,
        ExitStack() as rollback,
    ):

        def move_file(source: Path, target: Path) -> None:
            source.rename(target)
            rollback.callback(target.rename, source)

        staged = shutil.copytree(built, Path(staging_name, "new"))
        (staged / MANIFEST).write_text("\n".join(new_names), "utf-8")
        for index, path in enumerate(filter(Path.is_file, [manifest, *replaced_paths])):
            move_file(path, Path(staging_name, f"old-{index}"))
        for name in [MANIFEST, *new_names]:
            if (staged / name).is_file():
                move_file(staged / name, out / name)
            elif not (out / name).is_dir():
                (out / name).mkdir()
                rollback.callback((out / name).rmdir)
        rollback.pop_all()
    for path in filter(Path.is_dir, reversed(replaced_paths)):
        with suppress(OSError):  # the directory is not empty
            path.rmdir()


def _list_names(directory: Path) -> list[str]:
    """Return the relative paths under `directory`, each parent before its children."""
    return sorted(path.relative_to(directory).as_posix() for path in directory.rglob("*"))
