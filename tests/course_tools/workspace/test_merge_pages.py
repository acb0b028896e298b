"""Merging small synthetic notebooks, whose sections move, split and change, and running them."""

import json
from collections import Counter

import pytest

from course_tools.notebooks.merging import SUPPORT_PREFIX
from course_tools.notebooks.sources import ANSWER_SPACE, cell_id
from course_tools.site.pyodide import uploads
from course_tools.workspace.refresh.linking import merge_pages
from course_tools.workspace.refresh.statements import parse_statements

DECAY = "## 1.1 Decay\n\nA schedule shrinks the learning rate at every step."
BATCHES = "## 1.2 Batches\n\nEach epoch shuffles the rows, and visits them in small batches."
CHECK = "results = {}\ndef check(function):\n    results[function.__name__] = function(4)"


def make_page(*sources):
    """Return cells as the course distributes them. Text begins with `##` or `*`."""
    seen, cells = Counter(), []
    for source in sources:
        seen[source] += 1
        cell_type = "markdown" if source.startswith(("##", "*")) else "code"
        cells.append(
            {"cell_type": cell_type, "source": source, "id": cell_id(source, seen[source])}
        )
    return cells


def make_stub(name):
    return f"def {name}(x):\n    raise NotImplementedError  # your code goes here"


def add_cell(cells, index, source, cell_type="code"):
    cells.insert(index, {"cell_type": cell_type, "source": source, "id": f"added-{len(cells)}"})


def merge(old_pages, new_pages):
    return {name: page.cells for name, page in merge_pages(old_pages, new_pages).items()}


def get_sources(cells):
    return [cell["source"] for cell in cells if not cell["source"].startswith(SUPPORT_PREFIX)]


def run_page(cells):
    namespace = {}
    exec(CHECK, namespace)
    for cell in cells:
        if cell["cell_type"] == "code":
            exec(cell["source"], namespace)
    return namespace


def test_merge_moves_cells_with_their_reworded_section_to_a_new_page():
    loop = "total = 0\nfor row in rows:\n    total += row"
    old = make_page(DECAY, "rows = [1, 2]\nrows.append(3)", BATCHES, loop)
    old[3]["source"] += "\nmine = total * len(rows)"
    add_cell(old, 4, "My note", "markdown")
    reworded = "## 7.4 Batches\n\nAn epoch visits the shuffled rows, a few at a time."
    new = {
        "a": make_page(DECAY),
        "b": make_page("rows = [10, 20]", reworded, loop, "after = total"),
    }
    merged = merge({"a": old}, new)
    assert merged["a"] == new["a"]
    expected = ["rows = [10, 20]", reworded, old[3]["source"], "My note", "after = total"]
    assert get_sources(merged["b"]) == expected
    assert run_page(merged["b"])["mine"] == 60


def test_merge_exchanges_cells_between_pages_whose_sections_swap():
    old = {"a": make_page(DECAY), "b": make_page(BATCHES)}
    add_cell(old["a"], 1, "first = 1")
    add_cell(old["b"], 1, "second = 2")
    merged = merge(old, {"a": make_page(BATCHES), "b": make_page(DECAY)})
    assert get_sources(merged["a"]) == [BATCHES, "second = 2"]
    assert get_sources(merged["b"]) == [DECAY, "first = 1"]


@pytest.mark.parametrize(
    "setup",
    [
        "values = [1, 2]",
        "values = []\nfor n in (1, 2):\n    values.append(n)",
        "values = [0, 2]\nvalues[0] += 1",
        "from math import *\nvalues = [floor(1.5), 2]",
        "def make():\n    return [one, 2]\none = 1\nvalues = make()",
        "n = 2\nvalues = [n for n in range(1, n + 1)]",
    ],
)
def test_merge_gives_old_values_to_added_cell_and_new_values_to_course_cells(setup):
    old = make_page(setup, DECAY)
    add_cell(old, 2, "mine = sum(values)\nvalues = None")
    new = make_page("values = 'abc'", DECAY, "after = values.upper()")
    namespace = run_page(merge({"a": old}, {"a": new})["a"])
    assert (namespace["mine"], namespace["after"]) == (3, "ABC")


def test_merge_restores_value_that_added_cell_deletes_and_todays_page_needs():
    old = make_page("rate = 1", DECAY)
    add_cell(old, 2, "del rate")
    merged = merge({"a": old}, {"a": make_page("rate = 1", DECAY, "after = rate")})
    assert run_page(merged["a"])["after"] == 1


def test_merge_keeps_todays_function_when_edited_version_has_other_parameters():
    old = make_page(DECAY, "def shrink(rate):\n    return rate / 2")
    old[1]["source"] += "\nmine = shrink(8)"
    today = "def shrink(rate, factor):\n    return rate / factor"
    namespace = run_page(merge({"a": old}, {"a": make_page(DECAY, today, "x = shrink(9, 3)")})["a"])
    assert (namespace["mine"], namespace["x"]) == (4, 3)


@pytest.mark.parametrize(
    "todays_cells",
    [
        ["# Yours\nPATH = 'ames'\nTARGET = 'price'\ntable = [PATH.strip()]"],
        ["PATH = 'ames'\nTARGET = 'price'\nLIMIT = 3\ntable = [PATH]", "limit = LIMIT"],
        ["PATH = 'ames'\ntable = [PATH]", "TARGET = 'price'"],
    ],
)
def test_merge_passes_students_settings_to_todays_cells(todays_cells):
    use = "used = (table, TARGET)"
    old = make_page(DECAY, "PATH = 'ames'\nTARGET = 'price'\ntable = [PATH]", use)
    old[1]["source"] = "PATH = 'mine'\nTARGET = 'rent'\ntable = [PATH]"
    add_cell(old, 2, "table = table * 2")
    merged = merge({"a": old}, {"a": make_page(DECAY, *todays_cells, use)})
    assert run_page(merged["a"])["used"] == (["mine", "mine"], "rent")


def test_merge_comments_out_removed_import_and_the_statements_that_use_it():
    old = make_page("from course_lib.textbook.loss import cost, removed", DECAY, "a = removed()")
    old[0]["source"] += "\nimport math"
    old[2]["source"] += "\nb = a + 1\nmine = math.floor(2.5), cost.__name__"
    page = merge_pages({"a": old}, {"a": make_page("import os", DECAY)})["a"]
    assert page.disabled_count == 2 and run_page(page.cells)["mine"] == (2, "cost")
    text = "\n".join(get_sources(page.cells))
    assert all(line in text for cell in old for line in cell["source"].splitlines())


def test_merge_comments_out_question_that_the_course_no_longer_has():
    old = make_page("from course_lib import ask", DECAY, 'ask("01_loss", "removed")')
    old[2]["source"] += "\nmine = 1"
    assert run_page(merge({"a": old}, {"a": make_page(DECAY)})["a"])["mine"] == 1


FIRST = "def first(x):\n    return root(x)"
SECOND = "def second(x):\n    return first(x) + helper()"
HELPER = "def helper():\n    return 1"


@pytest.mark.parametrize("layout", ["same", "reordered", "split"])
@pytest.mark.parametrize("style", ["in_blanks", "retyped", "one_cell", "below_blanks", "no_ids"])
def test_merge_keeps_answers_right_with_their_imports_and_helpers(style, layout):
    first = [DECAY, make_stub("first"), "check(first)"]
    second = [BATCHES, make_stub("second"), "check(second)"]
    old = make_page("from math import sqrt as root", *first, *second)
    if style == "one_cell":
        old[2]["source"] = f"{FIRST}\n{HELPER}\n{SECOND}"
        del old[5]
    elif style == "below_blanks":
        add_cell(old, 6, f"{HELPER}\n{SECOND}")
        add_cell(old, 3, FIRST)
    else:
        old[2]["source"], old[5]["source"] = FIRST, SECOND
        add_cell(old, 6, HELPER)
    for cell in {"retyped": old[2:3] + old[5:6], "no_ids": old}.get(style, []):
        del cell["id"]
    setup = "from math import exp as root"
    new = {
        "same": {"a": make_page(setup, *first, *second)},
        "reordered": {"a": make_page(setup, *second, *first)},
        "split": {"a": make_page(setup, *first), "b": make_page(setup, *second)},
    }[layout]
    assert run_page(old)["results"] == {"first": 2, "second": 3}
    results = {}
    for cells in merge({"a": old}, new).values():
        results |= run_page(cells)["results"]
    assert results == {"first": 2, "second": 3}


def test_merge_leaves_blank_alone_when_another_page_has_a_helper_of_that_name():
    new = {"a": make_page(DECAY, make_stub("first"), "check(first)"), "b": make_page(BATCHES)}
    old = make_page(BATCHES)
    add_cell(old, 1, f"{FIRST}\ncheck(first)")
    assert merge({"b": old}, new)["a"] == new["a"]


def test_merge_keeps_written_answers_with_reordered_and_removed_questions():
    slope, noise = "**A. The slope.** Why is it zero?", "**B. Noise.** How large can errors get?"
    removed = "**C. Outliers.** Name one remedy."
    old = make_page(slope, ANSWER_SPACE, noise, ANSWER_SPACE, removed, ANSWER_SPACE)
    old[1]["source"], old[3]["source"], old[5]["source"] = "Flat.", "Huge.", "Clip."
    add_cell(old, 1, "My note", "markdown")
    today = [noise.replace("B.", "A."), ANSWER_SPACE, slope.replace("A.", "B."), ANSWER_SPACE]
    expected = [today[0], "Huge.", removed, "Clip.", today[2], "My note", "Flat."]
    assert get_sources(merge({"a": old}, {"a": make_page(*today)})["a"]) == expected


def test_merge_keeps_both_edits_when_the_destination_cell_is_already_edited():
    old, destination = make_page(BATCHES, "size = 32"), make_page(BATCHES, "size = 32")
    old[1]["source"], destination[1]["source"] = "size = 8", "size = 64"
    merged = merge({"a": old}, {"a": make_page(DECAY), "b": destination})
    assert get_sources(merged["b"]) == [BATCHES, "size = 64", "size = 8"]


def test_merge_for_a_second_upgrade_does_not_accumulate_support_cells():
    old = make_page("rate = 1", DECAY)
    add_cell(old, 2, "mine = rate")
    once = merge({"a": old}, {"a": make_page("rate = 2", DECAY, "after = rate")})
    twice = merge(once, {"a": make_page("rate = 3", DECAY, "after = rate")})
    namespace = run_page(twice["a"])
    assert len(twice["a"]) == len(once["a"]) and (namespace["mine"], namespace["after"]) == (1, 3)


@pytest.mark.parametrize(
    ("source", "expected_reads"),
    [
        ("%matplotlib inline\n!ls\nprint(a)", {"print", "a"}),
        ("%%time\nb = a", {"a"}),
        ("%timeit -n 5 f(a)", {"f", "a"}),
        ("b = (a\n%c)", {"a", "c"}),
        ("def broken(:", set()),
    ],
)
def test_parse_statements_finds_reads_despite_magics(source, expected_reads):
    assert {name for found in parse_statements(source) for name in found.reads} == expected_reads


def test_upload_puts_answer_and_helper_in_the_box_of_a_reworded_exercise():
    old = make_page(DECAY, make_stub("first"), "check(first)")
    old[1]["source"] = FIRST
    add_cell(old, 1, HELPER)
    blank = make_page(DECAY, make_stub("first") + " now", "check(first)")
    boxes = [{"cell": blank[1]["id"], "key": "first", "kind": "answer"}]
    result = uploads.read(json.dumps({"cells": old}), {"cells": blank}, boxes)
    assert result == {"found": {"first": f"{HELPER}\n\n{FIRST}"}}
