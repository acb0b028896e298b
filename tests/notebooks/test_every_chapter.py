"""The form that all chapters share. nbval runs them; this reads them."""

import re
from collections import Counter

import nbformat
import pytest

from course_lib.demos import all_demos
from course_runtime.questions import read_questions
from course_runtime.questions.rendering import as_markdown
from course_tools.paths import chapter_of, notebooks

every_chapter = pytest.mark.parametrize("path", notebooks(), ids=lambda path: f"ch{path.stem}")
every_notebook = pytest.mark.parametrize(
    "path",
    notebooks() + notebooks("solutions"),
    ids=lambda path: f"ch{path.stem}-{path.parent.name}",
)


def cells(path, kind=None):
    return [cell for cell in nbformat.read(path, 4).cells if kind in (None, cell.cell_type)]


def prose(path):
    return "\n\n".join(cell.source for cell in cells(path, "markdown"))


def questions(path):
    return list(read_questions(path.parent / "src" / f"{path.stem}.py").values())


def outputs(path):
    return [output for cell in cells(path, "code") for output in cell.outputs]


def test_each_chapter_leads_to_its_exercises():
    for path in notebooks("exercises"):
        pages = notebooks(chapter=chapter_of(path))
        assert any(f"../exercises/{path.name}" in prose(page) for page in pages)


@every_chapter
def test_questions_are_asked_once_without_links_or_overlapping_answers(path):
    asked = [o.metadata.question[1] for o in outputs(path) if "question" in o.get("metadata", {})]
    assert asked == [question.name for question in questions(path)]
    for question in questions(path):
        assert "](" not in as_markdown(question), "a link inside a widget would reload JupyterLab"
        spans = sorted(option.span for option in question.options if option.span)
        assert all(one[1] < other[0] for one, other in zip(spans, spans[1:])), question.name


def test_the_right_option_cannot_be_guessed_from_its_place_or_its_length():
    choices = [q for path in notebooks() for q in questions(path) if not q.takes_a_number]
    places = Counter(question.options.index(question.answer) for question in choices)
    longest = sum(max(q.options, key=lambda option: len(option.text)).is_right for q in choices)
    assert max(longest, *places.values()) < 0.45 * len(choices)


@every_chapter
def test_each_demo_has_a_question_before_it_and_an_answer_after(path):
    tags = ["".join(cell.metadata.get("tags", [])) for cell in cells(path)]
    places = [i for i, tag in enumerate(tags) if tag == "demo"]
    assert len(places) == sum("demo" in output.get("metadata", {}) for output in outputs(path))
    assert all(tags[i - 1 : i + 2] == ["predict", "demo", "notice"] for i in places)


def test_every_demo_is_in_its_chapter():
    for name, demo in all_demos().items():
        shown = [o for path in notebooks(chapter=demo.chapter) for o in outputs(path)]
        assert name in [output.get("metadata", {}).get("demo") for output in shown]


@every_notebook
def test_pictures_have_alt_text_and_nothing_warns(path):
    for output in outputs(path):
        assert output.get("name") != "stderr", output.text
        if "image/png" in output.get("data", {}):
            assert output.metadata["image/png"].get("alt")


@every_notebook
def test_no_merge_left_its_markers(path):
    assert not re.search(r"(?m)^(<{7}|>{7}) ", prose(path))


@every_notebook
def test_links_lead_somewhere(path):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose(path))
    assert [link for link in links if not (path.parent / link).exists()] == []
    for target, section in re.findall(r"\]\(([\w./]+\.ipynb|)#([^)]+)\)", prose(path)):
        headings = re.findall(r"(?m)^#+ (.*)", prose(path.parent / (target or path.name)))
        assert section in [heading.replace(" ", "-") for heading in headings], target


def test_the_notebooks_stay_small():
    every = notebooks() + notebooks("exercises") + notebooks("solutions")
    assert sum(path.stat().st_size for path in every) < 15e6
