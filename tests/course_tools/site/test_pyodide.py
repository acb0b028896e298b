"""A reader's work on the live site, in Chromium, with real keys and a real pointer."""

import csv
import json
import re

import nbformat
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from course_lib import check
from course_runtime.checker.registry import COURSE
from course_tools.cli import app
from course_tools.paths import MATERIAL

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::PendingDeprecationWarning:myst_parser.*"),
]

TIMEOUT = {"timeout": 90_000}
CORRECT_COST = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2"
DOUBLED_COST = CORRECT_COST.removesuffix(" / 2")


def open_page(page, base_url, name="exercises/01_loss.html"):
    page.goto(base_url + name)
    page.wait_for_selector("body[data-live]", **TIMEOUT)
    return page


def get_box(page, name="cost"):
    return page.locator(f".box.answer[data-key={name}]")


def get_editor(page, name="cost"):
    return get_box(page, name).locator(".cm-content").first


def get_result(page, name="cost"):
    return get_box(page, name).locator(".result").first


def replace_text(field, text):
    """Click `field`, and type `text` over its contents, key by key."""
    keyboard = field.page.keyboard
    field.click()
    keyboard.press("ControlOrMeta+a")
    for index, line in enumerate(text.split("\n")):
        if index:
            keyboard.press("Enter")
            keyboard.press("Shift+Home")  # select the automatic indentation, to type over it
        keyboard.type(line)


def submit_answer(page, source, name="cost"):
    """Type `source`, check it, and return the box's status."""
    replace_text(get_editor(page, name), source)
    get_box(page, name).locator(".primary").first.click()
    expect(get_result(page, name)).to_have_attribute("aria-busy", "false", **TIMEOUT)
    return get_box(page, name).get_attribute("data-status")


def type_scratch_code(page, source):
    get_box(page).locator(".scratch summary").click()
    replace_text(get_box(page).locator(".scratch .cm-content"), source)


def download_notebook(page, path):
    with page.expect_download() as download:
        page.locator(".download-answers").click()
    download.value.save_as(path)
    return path


def upload_notebook(page, path):
    with page.expect_file_chooser() as chooser:
        page.locator(".load-notebook").click()
    chooser.value.set_files(path)
    expect(page.locator(".transfer .sign")).to_have_attribute("aria-busy", "false", **TIMEOUT)
    return page.locator(".transfer .sign")


def grade_notebook(path, output_directory, *options):
    """Run `course grade`, and return the row of grades.csv."""
    arguments = ["grade", path, "--out", output_directory, "--no-sandbox", *options]
    assert CliRunner().invoke(app, [*map(str, arguments)]).exit_code == 0
    [row] = csv.DictReader((output_directory / "grades.csv").read_text("utf-8-sig").splitlines())
    return row


def test_demo_starts_python_on_first_use_and_follows_drag_and_typing(page, base_url):
    urls = []
    page.context.on("request", lambda request: urls.append(request.url))
    demo = open_page(page, base_url, "notebooks/01_loss.html").locator("[data-demo=FitALine]")
    demo.scroll_into_view_if_needed()
    assert not [url for url in urls if "/python/" in url]
    demo.locator(".handle").last.hover()
    page.mouse.down()
    expect(demo.locator(".sign")).not_to_be_empty()
    page.mouse.move(1270, 710, steps=5)
    page.mouse.up()
    expect(demo.get_by_role("textbox", name="intercept")).to_have_value("150", **TIMEOUT)
    expect(demo.locator(".demo-body")).to_have_attribute("aria-busy", "false", **TIMEOUT)
    replace_text(slope := demo.get_by_role("textbox", name="slope"), "1,25")
    page.keyboard.press("Enter")
    expect(slope).to_have_value("1.25", **TIMEOUT)
    assert all(url.startswith(base_url) for url in urls)


def test_enter_inserts_newline_after_name_with_completions(page, base_url):
    replace_text(get_editor(open_page(page, base_url)), "x = y")
    page.wait_for_timeout(1000)  # long enough for a list with `yield` to open
    page.keyboard.type("\nz")
    expect(get_editor(page).locator(".cm-line")).to_have_text(["x = y", "z"])


def test_verdicts_and_hints_match_notebook(page, base_url, answer):
    result = get_result(open_page(page, base_url))
    for source in (
        DOUBLED_COST,
        CORRECT_COST.replace("- y", "+ y"),
        CORRECT_COST.replace("theta -", "thta -"),
    ):
        assert submit_answer(page, source) == "wrong"
        assert check(answer(source, "cost")).summary.replace("`", "") in result.inner_text()
    hints = get_box(page).locator(".result").nth(1)
    for hint in COURSE.find("cost").hints[:2]:
        expect(hints).not_to_contain_text(hint.replace("`", ""))
        get_box(page).locator(".show-hint").click()
        expect(hints).to_contain_text(hint.replace("`", ""), **TIMEOUT)


def test_errors_name_their_cause_and_output_stays_text(page, base_url):
    result = get_result(open_page(page, base_url))
    assert submit_answer(page, "x = 1\n" * 6 + "def cost(X, y, theta)") == "wrong"
    expect(result.locator(".error")).to_contain_text(re.compile(r"\b7\b.*SyntaxError", re.S))
    assert submit_answer(page, f"import pandas\n{CORRECT_COST}") == "wrong"
    expect(result.locator(".error")).to_contain_text(re.compile("pandas.*numpy", re.S))
    assert submit_answer(page, "def huber_cost(*args): 1", "huber_cost") == "wrong"
    expect(get_result(page, "huber_cost").locator(".error")).to_contain_text("pandas")
    assert submit_answer(page, f"print('<b>hello</b>')\n{CORRECT_COST}") == "right"
    expect(result).to_contain_text("<b>hello</b>")


def test_answer_is_used_by_demo_and_scratch_box(page, base_url):
    submit_answer(open_page(page, base_url), DOUBLED_COST)
    example = page.locator(".box.example", has_text="FitALine(cost=cost)")
    example.locator(".primary").click()
    example.get_by_role("button", name="Best fit").click()
    expect(example.locator(".readout")).to_contain_text(re.compile(r"\b138\b"), **TIMEOUT)
    type_scratch_code(page, "cost(np.eye(2), np.zeros(2), np.full(2, 3))")
    page.keyboard.press("Shift+Enter")
    expect(get_box(page).locator(".scratch .result").first).to_contain_text("9.0", **TIMEOUT)


def test_infinite_loops_end_with_verdict(page, base_url):
    result = get_result(open_page(page, base_url))
    assert submit_answer(page, "while True:\n    print('again')") == "wrong"
    expect(result.locator(".error")).to_be_visible()
    for body in (
        "    while True:\n        X = X + 0",
        "    while True:\n        try:\n            X = X + 0\n        except:\n            pass",
        "    return cost(X, y, theta)",
    ):
        source = f"def cost(X, y, theta):\n{body}"
        assert submit_answer(page, source) == "wrong", body
        assert get_editor(page).locator(".cm-line").all_text_contents() == source.split("\n")
        expect(result.locator("b").first).to_contain_text("cost")
        expect(result.locator(".error")).to_have_count(0)


def test_stop_button_interrupts_native_loop_and_keeps_code(page, base_url):
    replace_text(
        get_editor(open_page(page, base_url)), "import itertools\nmax(itertools.repeat(0))"
    )
    get_box(page).locator(".primary").first.click()
    get_box(page).locator(".stop-python").click()
    expect(get_result(page).locator(".error")).to_have_attribute("data-failure", "stopped")
    expect(get_editor(page)).to_contain_text("itertools.repeat")
    assert submit_answer(page, CORRECT_COST) == "right"


def test_failed_runtime_download_is_reported_and_retried(page, base_url):
    open_page(page, base_url)
    for file_name in ("course.zip", "*.wasm.packed"):
        page.context.route(f"**/{file_name}", lambda route: route.abort())
        assert submit_answer(page, CORRECT_COST) == ""
        expect(get_result(page).locator(".error")).to_have_attribute("data-failure", "loading")
        page.context.unroute_all()
    assert submit_answer(page, CORRECT_COST) == "right"


def test_answers_and_progress_persist_across_tabs_and_reloads(page, base_url):
    open_page(page, base_url)
    other_tab = open_page(page.context.new_page(), base_url)
    submit_answer(page, CORRECT_COST)
    replace_text(other_tab.locator("textarea").first, "The mean, 平均.")
    replace_text(get_editor(other_tab, "predict"), "# half an idea")
    expect(get_editor(other_tab)).to_contain_text("np.mean")
    other_tab.close()
    open_page(page, base_url)
    expect(page.locator("textarea").first).to_have_value("The mean, 平均.")
    expect(get_editor(page, "predict")).to_have_text("# half an idea")
    expect(get_box(page)).to_have_attribute("data-status", "right")

    question = page.locator("form.question:not(.prediction):has(.key)").first
    open_page(page, base_url, "notebooks/01_loss.html")
    question.locator(".key").click()
    open_page(page, base_url, "notebooks/01_loss.html")
    expect(question.locator(".right")).to_be_visible()
    progress = page.locator(".sidebar-tree a[href*='exercises/01'] .progress")
    expect(progress).to_have_text(re.compile(rf"^1\D+{len(COURSE.exercises('01_loss'))}$"))
    expect(page.locator(".sidebar-tree .current-page .progress")).to_have_text(re.compile(r"^1\D"))


def test_full_storage_shows_alert_and_check_still_runs(page, base_url):
    page.add_init_script("Storage.prototype.setItem = () => { throw Error('full'); }")
    assert submit_answer(open_page(page, base_url), CORRECT_COST) == "right"
    expect(page.locator(".unsaved[role=alert]")).to_be_visible()


def test_downloaded_notebook_is_graded_and_uploads_back(page, base_url, tmp_path):
    replace_text(get_editor(open_page(page, base_url)), CORRECT_COST)
    replace_text(page.locator("textarea").nth(1), "It rises by 10.")
    type_scratch_code(page, "print('trying')")
    path = download_notebook(page, tmp_path / "ada.ipynb")
    nbformat.validate(notebook := nbformat.read(path, 4))
    (points_path := tmp_path / "points.toml").write_text('[points]\ncost = 1\n"1.B" = 1')
    assert grade_notebook(path, tmp_path / "out", "--points", points_path)["cost"] == "1"
    assert "It rises by 10." in (tmp_path / "out" / "written.html").read_text("utf-8")

    index = [cell.source for cell in notebook.cells].index(CORRECT_COST)
    notebook.cells.insert(index, nbformat.v4.new_code_cell("HALF = 0.5"))
    notebook.cells.insert(index + 3, nbformat.v4.new_markdown_cell("My note"))
    nbformat.write(notebook, path)
    page.evaluate("localStorage.clear()")  # as in another browser
    replace_text(get_editor(open_page(page, base_url)), "# newer work")
    with page.expect_download() as backup:
        expect(upload_notebook(page, path)).to_have_attribute("data-outcome", "loaded")
    assert "# newer work" in backup.value.path().read_text("utf-8")
    sources = {cell.source for cell in nbformat.read(download_notebook(page, path), 4).cells}
    assert sources >= {
        f"HALF = 0.5\n\n{CORRECT_COST}",
        "It rises by 10.",
        "# My note\n\nprint('trying')",
    }

    messages = []
    other_chapter = (MATERIAL / "exercises" / "02_gradient_descent.ipynb").read_text("utf-8")
    for content in ("{", json.dumps({"cells": [3]}), other_chapter):
        path.write_text(content, "utf-8")
        expect(status := upload_notebook(page, path)).to_have_attribute("data-outcome", "rejected")
        messages.append(status.inner_text())
    assert messages[-1] not in messages[:-1]
    expect(get_editor(page)).to_contain_text("HALF")


def test_assignment_page_is_checked_and_graded(page, base_url, site, mine, tmp_path):
    open_page(page, base_url, "assignments/week_3.html")
    source = "def worst_error(X, y, theta):\n    return max(abs(X @ theta - y))"
    assert submit_answer(page, source.replace("abs", ""), "worst_error") == "wrong"
    assert submit_answer(page, source, "worst_error") == "right"
    assert page.locator(".box.answer").count() == 2
    path = download_notebook(page, tmp_path / "ada.ipynb")
    options = ["--points", site.root.with_name("week 3.toml"), "--exercises", mine]
    row = grade_notebook(path, tmp_path / "out", *options)
    assert (row["gradient"], row["worst_error"]) == ("0", "1")
