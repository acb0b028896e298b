"""A Gradescope autograder zip. `autograder` is what runs inside it."""

import json
import re
import sysconfig
from importlib import metadata
from pathlib import Path

from course_runtime.checker.registry import Folder
from course_tools.exceptions import CourseError
from course_tools.export.packing import copy_checks, copy_library, new_export, render, requirements
from course_tools.grading.rubric import Scheme, figure
from course_tools.notebooks.catalog import Syllabus

# Dependencies that only serve or execute notebooks. The autograder runs cells in its own shell.
JUPYTER_DEPENDENCIES = {
    *("ipykernel", "jupyter-client", "jupyter-server", "jupyterlab"),
    *("nbclient", "nbconvert", "tornado"),
}


def export_autograder(
    chapter: str, out: Path, syllabus: Syllabus, scheme: Scheme, seed: int | None
) -> str:
    if out.suffix.lower() != ".zip":
        raise CourseError(f"Gradescope takes a zip: try {out.name}.zip.")
    counted = scheme.counted(syllabus, chapter := syllabus.chapter(chapter))
    names = [name for name in counted if name in syllabus.exercises]
    python_version, pins = sysconfig.get_python_version(), _pin_requirements()
    with new_export(out) as folder:
        copy_library(folder)
        for source, target in zip(syllabus.catalogue.folders, [folder, folder / "own"]):
            for each in source.chapters():
                copy_checks(source, each, Folder.at(target), solutions=True)
        settings = {"exercises": names, "seed": seed, "scheme": vars(scheme)}
        (folder / "settings.json").write_text(json.dumps(settings, indent=1))
        (folder / "requirements.txt").write_text("\n".join(pins) + "\n")
        for script in ("setup.sh", "run_autograder"):
            render(script, folder / script, python_version=python_version)
            (folder / script).chmod(0o755)
    total = figure(sum(map(scheme.worth, names)))
    written = " Mark the written questions in Gradescope itself." * (names != counted)
    return (
        f"Upload {out} to Gradescope, and set the autograder's points to {total}. "
        f"It installs Python {python_version} and this environment's library versions. "
        f"It holds the solutions, so keep it from students.{written}"
    )


def _pin_requirements() -> list[str]:
    """Return `name==version` for each dependency that the autograder or an answer may import."""
    names = [re.split(r"[^\w.-]", requirement)[0] for requirement in requirements()]
    try:
        # A local version label, as in 2.6.0+mkl, identifies a build that PyPI does not have.
        return [
            f"{name}=={metadata.version(name).partition('+')[0]}"
            for name in names
            if name not in JUPYTER_DEPENDENCIES
        ]
    except metadata.PackageNotFoundError as error:
        raise CourseError(
            f"Cannot pin `{error.name}` for the autograder: it is not installed. "
            "Reinstall the course with its dependencies."
        ) from None
