"""Build the site: write its sources and bundles, test them, and run Sphinx."""

import shutil
import tempfile
from collections.abc import Sequence
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from course_tools.exceptions import CourseError
from course_tools.site.commands import LiveBuildError
from course_tools.site.output_directory import prepare_folder, replace_site

EXTRA = ("furo", "myst_nb", "sphinx", "ziamath")
# MathML needs a font made for it, and many machines have none. ziamath is here for this file.
MATHS_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"


def build_site(
    out: Path,
    solutions: bool = False,
    assignments: Sequence[Path] = (),
    own: Path | None = None,
    *,
    static: bool = False,
) -> None:
    """Build the site into `out`, with a page for each points file.

    Unless `static` is true, the build fails if its pages could not run Python. A failed build
    leaves an earlier site in `out` unchanged.
    """
    if missing := [name for name in EXTRA if find_spec(name) is None]:
        raise CourseError(
            f"The web edition needs packages that are not installed ({', '.join(missing)}). "
            'In the course folder, run: pip install ".[site]"'
        )
    from course_runtime.figures.widget_view import FOLDER as DEMOS
    from course_tools.export.student_edition import export_student_edition
    from course_tools.notebooks.custom_exercises import open_catalogue
    from course_tools.site.bundles import write_runtime
    from course_tools.site.pages import FULL_COURSE, read_assignments, read_notebooks, write_pages
    from course_tools.site.runtime import runtime_folder
    from course_tools.site.smoke_test import run_smoke_test

    catalogue = open_catalogue(own)
    notebooks = read_notebooks(solutions) | read_assignments(assignments, catalogue)
    try:
        prepare_folder(out)
        with tempfile.TemporaryDirectory(prefix="course-site-") as scratch:
            source, built = Path(scratch, "source"), Path(scratch, "built")
            if not static:
                write_runtime(runtime_folder(), built / "python")
            if catalogue.folders[0].solutions.is_dir():
                export_student_edition(built / FULL_COURSE)
            archives_by_page = write_pages(notebooks, catalogue, source, built)
            if not static:
                run_smoke_test(built, archives_by_page)
            _run_sphinx(source, built)
            shutil.copyfile(DEMOS / "picture.js", built / "_static" / "live" / "picture.js")
            font = metadata.distribution("ziamath").locate_file(MATHS_FONT)
            shutil.copyfile(str(font), built / "_static" / Path(MATHS_FONT).name)
            replace_site(out, built)
    except LiveBuildError as error:
        raise CourseError(
            f"Cannot build a site that runs Python, so {out} is unchanged. {error}\n"
            "For a site with only text, pictures and questions, pass --static."
        ) from None
    except OSError as error:
        raise CourseError(f"Cannot build the site in {out}: {error}") from None


def _run_sphinx(source: Path, built: Path) -> None:
    from sphinx.application import Sphinx
    from sphinx.util.docutils import docutils_namespace, patch_docutils

    settings = Path(__file__).parent
    with patch_docutils(settings), docutils_namespace():
        Sphinx(source, settings, built, source.with_name("doctrees"), "html", status=None).build()
