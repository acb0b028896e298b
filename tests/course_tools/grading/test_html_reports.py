"""What the pages say, and that a student's text stays text in them."""

import pytest

from course_runtime.checker.verdict import Verdict
from course_runtime.markdown import typeset
from course_tools.grading.store import Record, Settings

TAG = "<img src=x onerror=f()>"
PLUS = "def cost(X, y, theta):\n    print({!r})\n    return np.mean((X @ theta + y) ** 2) / 2"


@pytest.fixture(scope="module")
def output_directory(run_grade, notebook, zipped, tmp_path_factory):
    root = tmp_path_factory.mktemp("pages")
    raises = f"def predict(X, theta):\n    raise ValueError({TAG!r})"
    files = {
        f"{TAG}.ipynb": notebook(cost=PLUS.format(TAG), predict=raises),
        "王小明.ipynb": notebook(cost=PLUS.format("")),
    }
    (root / "class.zip").write_bytes(zipped(files))
    run_grade(root / "class.zip", "--out", root / "out", "--seed", 1)
    return root / "out"


def test_feedback_shows_the_diagnosis_with_its_line(output_directory):
    record = Record(output_directory, Settings(1))
    [entry] = [entry for entry in record.entries.values() if entry.path == "王小明.ipynb"]
    verdict = Verdict(**record.details(entry)["cost"]["verdict"])
    assert (verdict.diagnosis, list(verdict.lines)) == ("+ for -", [3])
    assert verdict._repr_html_() in (output_directory / "feedback/王小明.html").read_text("utf-8")


def test_report_counts_diagnoses_and_mistakes(output_directory, read_html):
    rows = read_html(output_directory / "report.html").select(".ruled [data-exercise]")
    assert [(row.attrs, row.select_one(".number").text) for row in rows] == [
        ({"data-exercise": "cost", "data-diagnosis": "+ for -"}, "2"),
        ({"data-exercise": "predict", "data-mistake": "raises an error"}, "1"),
    ]


def test_pages_escape_names_output_and_diagnoses(output_directory, read_html):
    assert not any("<img" in path.read_text("utf-8") for path in output_directory.rglob("*.html"))
    [page] = map(read_html, output_directory.glob("feedback/img*"))
    assert page.h1.text == TAG
    assert any(TAG in output.text for output in page.select("[data-item=cost] div pre"))
    quoted_code = [code.text for code in page.select("[data-item=predict] div code")]
    assert f"raise ValueError({TAG!r})" in quoted_code


@pytest.mark.parametrize(
    "text",
    [
        TAG,
        *(f"$\\{name}{{{TAG}}}$" for name in ("text", "operatorname", "color", "unknown")),
        f"\\begin{{align}}x \\tag{{{TAG}}}\\end{{align}}",
        r"$\href{javascript:f()}{x}$",
        "[a](https://example.org) <https://example.org> ![a](https://example.org/a.png)",
    ],
)
def test_a_written_answer_stays_text(text):
    assert not any(tag in typeset(text) for tag in ("<img", "<a ", "href="))


def test_a_pasted_picture_is_shown():
    assert "<img" in typeset("![a](data:image/png;base64,AAAA)")


@pytest.mark.parametrize(
    "latex",
    ["{" * 9000, r"\newcommand{\a}{" + "{" * 20 + r"\a" + "}" * 21 + r"\a", "\ud800"],
    ids=["deep", "macro", "half a character"],
)
def test_a_formula_that_would_stop_the_run_is_shown_as_its_source(latex):
    assert f"<code>{latex}</code>" in typeset(f"${latex}$")
