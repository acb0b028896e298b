import io
import shutil
import threading
from contextlib import redirect_stderr
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from filelock import FileLock

from course_tools.export import student_edition
from course_tools.paths import MATERIAL
from course_tools.site import pages
from course_tools.site.build import build_site
from course_tools.site.serve import server_for

SITE_NAME = "课程 site"  # a URL must escape both the non-ASCII characters and the space


@dataclass
class BuiltSite:
    root: Path
    material_directory: Path

    @classmethod
    def build(cls, root, material_directory, **options):
        with redirect_stderr(io.StringIO()) as stderr:
            build_site(root, **options)
        root.with_name("stderr.txt").write_text(stderr.getvalue(), "utf-8")
        return cls(root, material_directory)

    @property
    def stderr(self):
        return self.root.with_name("stderr.txt").read_text("utf-8")

    @cached_property
    def html(self):
        """The parsed pages, by their paths relative to `root`."""
        return {
            path.relative_to(self.root).as_posix(): BeautifulSoup(
                path.read_text("utf-8"), "html.parser"
            )
            for path in sorted(self.root.rglob("*.html"))
        }

    def list_notebooks(self, *directory_names):
        directories = [self.material_directory / name for name in directory_names]
        return [path for each in directories for path in sorted(each.glob("[0-9][0-9]*.ipynb"))]


def use_course_subset(monkeypatch, directory, chapter_names, doc_names=()):
    """Make `build_site` read a copy of these chapters and docs, with a placeholder edition."""
    patterns = [f"*/{name}.ipynb" for name in chapter_names]
    patterns += [f"*/src/{name}.py" for name in chapter_names]
    patterns += [f"docs/{name}.md" for name in doc_names]
    (directory / "docs").mkdir(parents=True)
    for original in (path for pattern in patterns for path in MATERIAL.glob(pattern)):
        copy = directory / original.relative_to(MATERIAL)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, copy)

    def write_placeholder_edition(path):
        path.parent.mkdir(exist_ok=True)
        with ZipFile(path, "w") as archive:
            archive.writestr("README.md", "")

    monkeypatch.setattr(pages, "MATERIAL", directory)
    monkeypatch.setattr(student_edition, "export_student_edition", write_placeholder_edition)


@pytest.fixture
def small_course(tmp_path, monkeypatch):
    """The directory of a course with only chapter 0, and no library reference."""
    use_course_subset(monkeypatch, tmp_path / "course", ["00_start_here"])
    monkeypatch.setattr(pages, "SECTIONS", {})
    return tmp_path / "course"


@pytest.fixture(scope="session")
def sample_site(tmp_path_factory):
    """A static site with two chapters. It needs neither npm nor a network."""
    directory = tmp_path_factory.mktemp("sample")
    with pytest.MonkeyPatch.context() as monkeypatch:
        chapter_names, doc_names = ["00_start_here", "01_loss"], ["formulas", "glossary"]
        use_course_subset(monkeypatch, directory / "course", chapter_names, doc_names)
        return BuiltSite.build(directory / SITE_NAME, directory / "course", static=True)


@pytest.fixture(scope="session")
def live_site(request, tmp_path_factory, require, mine):
    """The whole course and one assignment, with Python. xdist's workers share one build."""
    require(shutil.which("npm"), "npm is not on PATH")
    base = tmp_path_factory.getbasetemp()
    directory = (base.parent if hasattr(request.config, "workerinput") else base) / "live"
    directory.mkdir(exist_ok=True)
    with FileLock(directory / "build.lock"):
        if (directory / "stderr.txt").exists():
            return BuiltSite(directory / SITE_NAME, MATERIAL)
        points_path = directory / "week 3.toml"
        points_path.write_text('title = "Week 3"\nexercises = ["gradient", "worst_error"]')
        return BuiltSite.build(directory / SITE_NAME, MATERIAL, assignments=[points_path], own=mine)


@pytest.fixture(scope="module")
def site(request):
    """The live site, unless a test's indirect parameter names another fixture."""
    return request.getfixturevalue(getattr(request, "param", "live_site"))


@pytest.fixture(scope="module")
def base_url(site):
    """The site served from below the root, as GitHub Pages serves a project."""
    with server_for(site.root.parent, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{quote(site.root.name)}/"
        server.shutdown()


@pytest.fixture
def page(browser):
    page, errors = browser.new_context().new_page(), []
    page.set_default_timeout(90_000)
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.context.close()
    assert errors == []
