"""What both exports share: the library's files, its requirements, and a careful way to write."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from typing import Any

from course_runtime.checker.answer_keys import store
from course_runtime.checker.registry import Folder, read_chapter
from course_runtime.templates import create_environment
from course_tools.exceptions import CourseError
from course_tools.paths import DISTRIBUTION, PACKAGES

# Bytecode, an editor's backup or a checkpoint would give a solution away as well as its source.
LEFTOVERS = ("__pycache__", "*.pyc", ".*", "*~", "#*", "*.bak", "*.orig", "*.rej")


@contextmanager
def new_export(out: Path) -> Iterator[Path]:
    """A folder to fill. It becomes `out`, zipped if that ends in .zip, only once it is complete."""
    if os.path.lexists(out) and not (out.is_dir() and not any(out.iterdir())):
        raise CourseError(f"{out} exists already. Choose another name, or remove it first.")
    if inside := set(PACKAGES).intersection(out.resolve().parents):
        raise CourseError(f"Choose a place outside the library, {inside.pop()}.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".export-", dir=out.parent) as scratch:
            (draft := Path(scratch, "draft")).mkdir()
            yield draft
            if out.suffix.lower() == ".zip":
                Path(shutil.make_archive(str(draft), "zip", draft)).rename(out)
            else:
                out.mkdir(exist_ok=True)
                for entry in draft.iterdir():
                    entry.rename(out / entry.name)
    except OSError as error:
        raise CourseError(f"Cannot write {out}: {error.strerror or error}.") from None


def copy_library(folder: Path) -> None:
    ignore = shutil.ignore_patterns(*LEFTOVERS)
    for package in PACKAGES:
        shutil.copytree(package, folder / package.name, ignore=ignore, copy_function=shutil.copy)


def copy_checks(source: Folder, chapter: str, target: Folder, solutions: bool) -> None:
    """Copy a chapter's checks: with its `solutions`, or else with stored keys in their place."""
    kinds = [Folder.public, Folder.secret, Folder.source] if solutions else [Folder.public]
    for kind in kinds:
        if kind(source, chapter).exists():
            kind(target, chapter).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(kind(source, chapter), kind(target, chapter))
    if not solutions:
        exercises = list(read_chapter(source, chapter).values())
        store(exercises, target.public(chapter).with_suffix(".json"))


def requirements(extra: str = "") -> list[str]:
    """From the installed package's record, since a wheel has no pyproject.toml."""
    lines = (line.partition(";") for line in metadata.requires(DISTRIBUTION) or [])
    marker = f"extra == '{extra}'" if extra else ""
    return [name.strip() for name, _, its in lines if its.strip().replace('"', "'") == marker]


def render(template: str, path: Path, **context: Any) -> None:
    templates = create_environment("course_tools.export", keep_trailing_newline=True)
    templates.filters["repr"] = repr
    text = templates.get_template(f"{template}.jinja").render(context)
    path.write_text(text, "utf-8", newline="\n")
