import csv
import io
import json
import re
import textwrap
import zipfile
from functools import cache

import openpyxl
import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from course_runtime.paths import MATERIAL
from course_tools.cli import app
from course_tools.grading.submission_evaluation import mark
from course_tools.notebooks.catalog import Syllabus
from course_tools.notebooks.reader import read_notebook
from course_tools.notebooks.sources import split_source
from course_tools.notebooks.submission_parser import read_paper
from course_tools.paths import notebooks
from course_tools.sandbox.factory import open_best_launcher, open_launcher
from course_tools.sandbox.launcher import find_bubblewrap
from course_tools.sandbox.limits import Limits

QUICK = Limits(
    cpu_seconds=0.4,
    statement_seconds=0.4,
    loading_seconds=3,
    asleep_seconds=1,
    megabytes=400,
    reply_bytes=10**6,
)


@cache
def _parse_source(path, content):
    return tuple(split_source(path))


@pytest.fixture(scope="module", autouse=True)
def cache_parsed_sources():
    """Each command parses every solution source with jupytext. Do that once for each content."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "course_tools.notebooks.catalog.split_source",
            lambda path: list(_parse_source(path, path.read_bytes())),
        )
        yield


@pytest.fixture(scope="session")
def bwrap(require):
    require(find_bubblewrap(), "bubblewrap is not installed")
    return find_bubblewrap()


@pytest.fixture(scope="session")
def quick_launcher():
    """A launcher with short timeouts, which is sandboxed if bubblewrap works here."""
    with open_best_launcher([], QUICK) as launcher:
        yield launcher


@pytest.fixture(scope="session")
def sandboxed(bwrap, quick_launcher, require):
    require(quick_launcher.bwrap, "this system does not let bubblewrap run")
    return quick_launcher


@pytest.fixture(scope="session")
def launcher():
    """A launcher with the default limits, which is sandboxed if bubblewrap works here."""
    with open_best_launcher([]) as launcher:
        yield launcher


@pytest.fixture(scope="session")
def unsandboxed():
    with open_launcher(False, limits=QUICK) as launcher:
        yield launcher


@pytest.fixture(scope="session")
def notebook():
    """Chapter 1, solved, but for the answers named. Other cells go just before `cost`."""
    solved = json.loads(notebooks("solutions", 1)[0].read_bytes())

    def notebook(*extra, after=(), **answers):
        sources = []
        for cell in solved["cells"]:
            source = "".join(cell["source"])
            name = source.removeprefix("def ").partition("(")[0] if source[:4] == "def " else ""
            if cell["cell_type"] == "code":
                sources += [*extra] * (name == "cost") + [answers.get(name, source)]
        cells = [{"cell_type": "code", "source": textwrap.dedent(s)} for s in [*sources, *after]]
        return json.dumps(solved | {"cells": cells}).encode()

    return notebook


@pytest.fixture(scope="session")
def cost_that():
    """A right `cost` that does something else first."""

    def cost_that(body):
        body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
        return f"def cost(X, y, theta):\n{body}\n    return np.mean((X @ theta - y) ** 2) / 2"

    return cost_that


@pytest.fixture(scope="session")
def syllabus():
    return Syllabus()


@pytest.fixture(scope="session")
def marked(syllabus):
    """What becomes of each answer in a notebook file, or in a list of code cells."""

    def marked(content, launcher, **options):
        if isinstance(content, list):
            cells = ["import numpy as np\nfrom course_lib import check, hint", *content]
            cells = [c if isinstance(c, dict) else {"source": textwrap.dedent(c)} for c in cells]
            content = json.dumps({"cells": [{"cell_type": "code"} | c for c in cells]}).encode()
        return mark(read_paper(read_notebook(content), syllabus), launcher, 0, **options).answers

    return marked


@pytest.fixture(scope="session")
def lost(marked):
    """The verdicts that are not "right", by exercise."""

    def lost(content, launcher):
        return {name: j.verdict for name, j in marked(content, launcher).items() if not j.verdict}

    return lost


@pytest.fixture(scope="session")
def zipped():
    def zipped(members, method=zipfile.ZIP_DEFLATED):
        members = members if isinstance(members, dict) else dict.fromkeys(members, b"{}")
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return zipped


@pytest.fixture(scope="session")
def enter():
    """Type into marks.xlsx, as an instructor would."""

    def enter(out, student, item, mark=None, comment=None):
        book = openpyxl.load_workbook(out / "marks.xlsx")
        [row] = [r for r in book.active.rows if (r[0].value, r[1].value) == (student, item)]
        row[2].value, row[5].value = mark, comment
        book.save(out / "marks.xlsx")

    return enter


@pytest.fixture(scope="session")
def course():
    def course(*arguments, fails=False):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.output

    return course


@pytest.fixture(scope="session")
def run_grade(course, quick_launcher):
    """Run `course grade`, with --no-sandbox if bubblewrap does not work here."""
    options = [] if quick_launcher.bwrap else ["--no-sandbox"]
    return lambda *arguments, fails=False: course("grade", *arguments, *options, fails=fails)


@pytest.fixture(scope="session")
def parse_score():
    """Return (score, max_score) from the last line that `course check` prints."""

    def parse_score(output):
        return tuple(map(float, re.findall(r"([\d.]+) / ([\d.]+)", output.splitlines()[-1])[-1]))

    return parse_score


@pytest.fixture(scope="session")
def read_html():
    return lambda path: BeautifulSoup(path.read_text("utf-8"), "html.parser")


@pytest.fixture(scope="session")
def read_notices(read_html):
    """Return the items in an output directory's report.html, by NoticeKind."""

    def read_notices(output_directory):
        return {
            heading.text: [item.text for item in heading.find_next_sibling("ul").select("li")]
            for heading in read_html(output_directory / "report.html").select(".notice")
        }

    return read_notices


@pytest.fixture(scope="session")
def read_changes(read_csv):
    """Return (student, before, after) for each row of changes.csv; None stands for no grade."""

    def read_changes(output_directory):
        path = output_directory / "changes.csv"
        return [
            (row["student"], *(row[k] if " / " in row[k] else None for k in ("before", "after")))
            for row in (read_csv(path) if path.exists() else [])
        ]

    return read_changes


@pytest.fixture(scope="session")
def read_csv():
    def read_csv(path, delimiter=","):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, delimiter=delimiter))

    return read_csv


@pytest.fixture(scope="session")
def mine(tmp_path_factory):
    """An instructor's folder, made from the example in the docs."""
    root = tmp_path_factory.mktemp("own")
    page = (MATERIAL / "docs" / "exercises.md").read_text("utf-8")
    for text, name in re.findall(r"```python\n(# (mine/\S+)\n.*?)```", page, re.DOTALL):
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text(text.partition("\n")[2].lstrip(), "utf-8")
    return root / "mine"
