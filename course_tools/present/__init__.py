"""`course present`: a chapter's demos, one to a screen, for a projector."""

import tempfile
from importlib.util import find_spec
from pathlib import Path

from course_tools.exceptions import CourseError


def present_chapter(chapter: int, port: int, browser: bool) -> None:
    """Serve the chapter on the first free port from `port` on, until it is stopped."""
    if find_spec("voila") is None:
        raise CourseError(
            "Lecture mode needs Voilà. Install the `present` extra: in the course's folder, run\n"
            '  python -m pip install ".[present]"\n'
            "or, from anywhere,\n"
            "  python -m pip install voila"
        )
    if not 1 <= port <= 65535:
        raise CourseError(f"A port is a number from 1 to 65535, not {port}.")

    import nbformat

    from course_tools.present.lecture_notebook import lecture
    from course_tools.present.server import serve

    with tempfile.TemporaryDirectory() as folder:
        notebook = Path(folder, "lecture.ipynb")
        nbformat.write(lecture(chapter), notebook)
        serve(notebook, port, browser)
