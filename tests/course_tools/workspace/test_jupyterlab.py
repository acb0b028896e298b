"""Demos, questions and the upload button through `course start`, in Chromium and in Firefox."""

import json
import re
from contextlib import contextmanager

import nbformat
import numpy as np
import psutil
import pytest
from playwright.sync_api import expect
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.jupyterlab_harness import (
    IS_READY,
    TOKEN,
    click_menu_item,
    open_notebook_page,
    running_lab,
)
from course_lib.demos import all_demos
from course_lib.demos.loss import FitALine
from course_lib.demos.upload import MEMORY
from course_tools.notebooks.sources import KERNEL
from course_tools.paths import notebooks
from tests.course_tools.live_demos import (
    TIMEOUT,
    UNRELIABLE_SOCKETS,
    drag_first_slider,
    drop_socket,
    expect_connection,
    expect_demo_to_respond,
    expect_picture,
    slow_down,
    suspend_process,
)

LESSON = "notebooks/01_loss.ipynb"
WIDGET_CELLS = [
    "import os; from course_lib import ask; print(os.getpid())",
    "from course_lib.demos.loss import FitALine; FitALine()",
    "ask('02b_step_limit', 'limit of a tilted bowl')",
    "from course_lib.demos.own_data import upload_button; upload_button()",
]


@pytest.fixture(scope="module")
def work_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("my 课程")


@pytest.fixture(scope="module")
def address(chromium, work_directory):
    with running_lab(work_directory) as address:
        yield address


@pytest.fixture(scope="module")
def open_notebook(browser, address):
    @contextmanager
    def open_notebook(path, height, slowdown=None):
        # `height` must hold the whole notebook, since JupyterLab hides cells that are out of view.
        with browser.new_page(viewport={"width": 1300, "height": height}) as page:
            page.add_init_script(UNRELIABLE_SOCKETS)
            open_notebook_page(page, f"{address}/lab/tree/{path}?token={TOKEN}&reset")
            if slowdown:
                slow_down(page, slowdown)
            click_menu_item(page, "Run", "runmenu:run-all")
            yield page
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")

    return open_notebook


def find_demo(page, demo):
    return page.locator(".demo", has=page.get_by_role("img", name=demo.alt))


def type_answer(question, text):
    question.locator("input").click(click_count=3)
    question.page.keyboard.type(f"{text}\n")


def upload_file(page, path):
    page.locator(".jp-OutputArea-output").first.click()  # a grip's hint may collapse on blur
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a table").click()
    chooser.value.set_files(path)


def expect_upload(page, file_name):
    expect(page.locator("[data-file-name]")).to_have_attribute(
        "data-file-name", file_name, **TIMEOUT
    )


class TestWidgetsLoadedPastAnywidgetTimeout:
    """One widget of each kind, on a page that was blocked while each of them loaded."""

    @pytest.fixture(scope="class")
    @classmethod
    def page(cls, open_notebook, work_directory):
        cells = [nbformat.v4.new_code_cell(source) for source in WIDGET_CELLS]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, work_directory / "widgets.ipynb")
        with open_notebook("widgets.ipynb", 1700, "blocked") as page:
            page.locator("[data-file-name]").wait_for()
            assert page.evaluate("blockCount") == 3
            yield page

    @pytest.fixture
    def kernel(self, page):
        return psutil.Process(int(page.locator(".jp-OutputArea-output").first.inner_text()))

    @pytest.fixture
    def demo(self, page):
        page.locator(".demo .reset").click()
        expect_picture(page.locator(".demo"), FitALine())
        return page.locator(".demo")

    def test_demo_follows_its_controls(self, page):
        expect_demo_to_respond(page.locator(".demo"), FitALine())

    def test_question_shows_mathml_in_embedded_font_and_takes_answer(self, page):
        question = page.locator("form.question")
        expect(question.locator(".asked mtable")).to_be_visible()
        assert "\\" not in question.text_content() and not page.locator("mjx-container").count()
        page.wait_for_function(
            "[...document.fonts].some((f) => f.family.includes('Course') && f.status == 'loaded')"
        )
        type_answer(question, question.locator(".right").get_attribute("data-low"))
        expect(question.locator(".reply.right")).to_be_visible()

    def test_upload_saves_file(self, page, work_directory, tmp_path):
        (tmp_path / "small.csv").write_text("a,b\n1,2\n")
        upload_file(page, tmp_path / "small.csv")
        expect_upload(page, "small.csv")
        assert (work_directory / "small.csv").read_text() == "a,b\n1,2\n"

    def test_demo_reports_unresponsive_kernel_then_catches_up(self, demo, kernel):
        reference = FitALine()
        with suspend_process(kernel):
            drag_first_slider(demo, reference, "high")
            expect_connection(demo, "waiting")
            drag_first_slider(demo, reference, "low")
        expect_picture(demo, reference)
        expect_connection(demo, "connected")

    @pytest.mark.slow
    def test_slider_works_after_its_update_is_lost(self, page, demo):
        reference = FitALine()
        with drop_socket(page):
            drag_first_slider(demo, reference, "high")
            expect_connection(demo, "waiting")
        expect_connection(demo, "connected")
        drag_first_slider(demo, reference, "low")
        expect_picture(demo, reference)
        demo.locator(".reset").click()
        expect_demo_to_respond(demo, FitALine())

    @pytest.mark.slow
    def test_preset_reports_unresponsive_kernel_then_applies(self, demo, kernel):
        with suspend_process(kernel):
            demo.get_by_role("button", name="Best fit").click()
            expect_connection(demo, "waiting")
        reference = FitALine()
        reference.press("Best fit")
        expect_picture(demo, reference)

    @pytest.mark.slow
    def test_grip_works_after_its_event_is_lost(self, page, demo):
        with drop_socket(page):
            demo.locator(".grip").last.click()
            page.keyboard.press("ArrowDown")
            expect_connection(demo, "waiting")
        expect_connection(demo, "connected")
        page.keyboard.press("ArrowUp")
        reference = FitALine()
        reference.point({"grip": 1, "key": "ArrowUp", "shift": False})
        expect_picture(demo, reference)

    @pytest.mark.slow
    def test_upload_of_many_pieces_survives_dropped_socket(self, page, work_directory, tmp_path):
        (path := tmp_path / "big table.csv").write_bytes(np.random.default_rng(0).bytes(13_000_000))
        output = page.locator(".jp-OutputArea-output").last
        with drop_socket(page):
            upload_file(page, path)
            expect_connection(output, "waiting")
        expect_upload(page, "big_table.csv")
        expect_connection(output, "connected")
        assert (work_directory / "big_table.csv").read_bytes() == path.read_bytes()

    @pytest.mark.slow
    def test_upload_rejects_file_above_size_limit(self, page, work_directory, tmp_path):
        with (tmp_path / "huge.csv").open("wb") as stream:
            stream.truncate(100_000_001)
        upload_file(page, tmp_path / "huge.csv")
        status = page.locator("[data-file-name]").get_by_role("status")
        expect(status).to_contain_text(re.compile(r"huge\.csv.*100 MB"))
        assert not (work_directory / "huge.csv").exists()

    @pytest.mark.slow
    def test_restart_is_reported_and_rerun_restores_widgets(
        self, page, demo, work_directory, tmp_path
    ):
        (tmp_path / "kept.csv").write_text("a\n1\n")
        upload_file(page, tmp_path / "kept.csv")
        expect_upload(page, "kept.csv")
        click_menu_item(page, "Kernel", "kernelmenu:restart")
        page.locator(".jp-Dialog .jp-mod-accept").click()
        expect_connection(demo, "closed")
        expect_connection(page.locator(".jp-OutputArea-output").last, "closed")
        page.wait_for_function(IS_READY)
        click_menu_item(page, "Run", "runmenu:run-all")
        expect(page.locator("[data-connection=connected]")).to_have_count(2, **TIMEOUT)
        expect_demo_to_respond(demo, FitALine())
        expect_upload(page, "kept.csv")
        page.get_by_role("button", name="Forget it").click()
        expect_upload(page, "")
        assert not (work_directory / MEMORY).exists()

    @pytest.mark.slow
    def test_demo_reports_killed_kernel(self, page, demo, kernel):
        kernel.kill()
        page.locator(".jp-Dialog .jp-mod-accept").click()
        drag_first_slider(demo, FitALine(), "high")
        expect_connection(demo, "closed")


@pytest.mark.slow
@pytest.mark.parametrize("slowdown", ["throttled", "blocked"])
def test_every_demo_and_question_of_slowly_loaded_lesson_responds(open_notebook, slowdown):
    demos = [demo for demo in all_demos().values() if demo.chapter == 1]
    cells = nbformat.read(notebooks(chapter=1)[0], 4).cells
    question_count = sum(cell.source.startswith("ask(") for cell in cells)
    with open_notebook(LESSON, 16_000, slowdown) as page:
        expect(page.locator("form.question")).to_have_count(question_count, **TIMEOUT)
        expect(page.locator(".demo")).to_have_count(len(demos), **TIMEOUT)
        for demo in demos:
            expect_demo_to_respond(find_demo(page, demo), demo())
        for question in page.locator("form.question").all():
            if question.locator("input").count():
                type_answer(question, "1")
            else:
                question.locator(".options button").first.click()
            expect(question.locator(".reply:visible")).to_have_count(1, **TIMEOUT)
        assert slowdown != "blocked" or page.evaluate("blockCount") == len(demos) + question_count
        assert page.locator("#course-math-style").count() == 1


@pytest.mark.slow
class TestLesson:
    @pytest.fixture(scope="class")
    @classmethod
    def page(cls, open_notebook):
        with open_notebook(LESSON, 16_000) as page:
            page.get_by_role("slider", name="houses m").wait_for()
            yield page

    def test_dragging_and_keys_in_picture_move_sliders(self, page):
        demo = find_demo(page, FitALine)
        slope, number = (demo.get_by_role(role, name="slope θ₁") for role in ("slider", "textbox"))
        slope.press("End")
        expect(number).to_have_value("3.5", **TIMEOUT)
        handle = slope.bounding_box()
        demo.locator(".handle[data-grip='1']").hover()
        page.mouse.down()
        page.mouse.move(handle["x"] + 300, handle["y"] + 900, steps=20)  # far below the map
        page.mouse.up()
        expect(number).to_have_value("0.5", **TIMEOUT)
        assert slope.bounding_box()["x"] < handle["x"]
        demo.locator(".grip").last.press("ArrowUp")
        expect(number).to_have_value(re.compile(r"0\.5\d"), **TIMEOUT)

    def test_prediction_is_explained_only_on_request(self, page):
        question = page.locator("form.prediction:has(.options)").first
        expect(question.locator(".reply:visible")).to_have_count(0)
        question.locator(".options button:not(.key)").first.click()
        for reply in ("noted", "wrong"):
            expect(question.locator(".reply:visible")).to_contain_class(reply)
            question.locator(".tell").click()
        expect(question.locator(".reply:visible")).to_contain_class("right")

    def test_typed_number_selects_matching_reply(self, page):
        question = page.locator("form.prediction:has(input)").last
        type_answer(question, "7")
        question.locator(".tell").click()
        for text, reply in [
            ("7", ".other"),
            ("20", ".wrong:not(.other)"),
            ("42", ".right:has(math)"),
        ]:
            type_answer(question, text)
            expect(question.locator(f".reply{reply}:visible")).to_have_count(1)

    def test_figures_follow_dark_theme(self, page):
        page.get_by_role("menuitem", name="Settings").click()
        page.locator(".lm-Menu").get_by_text("Theme", exact=True).click()
        page.get_by_text("JupyterLab Dark", exact=True).click()
        expect(page.locator(".demo").first).to_have_css("color-scheme", "dark", **TIMEOUT)
        image = page.locator(".jp-RenderedImage img").first
        expect(image).to_have_css("filter", re.compile("invert"))

    def test_saved_lesson_reopens_on_new_kernel_with_stills(self, page, work_directory):
        with page.expect_response(lambda r: r.request.method == "PUT" and LESSON in r.url):
            click_menu_item(page, "File", "docmanager:save")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        saved = (work_directory / LESSON).read_text("utf-8")
        assert saved != notebooks(chapter=1)[0].read_text("utf-8")
        assert "widgets" not in json.loads(saved)["metadata"] and "widget-view" not in saved
        page.reload()
        cell = page.locator(".jp-CodeCell", has_text="FitALine()")
        expect(cell.locator(".jp-RenderedImage img")).to_be_visible(**TIMEOUT)
        expect(page.locator(".jp-OutputArea details").first).to_be_visible()
        expect(page.locator(".jupyter-widgets")).to_have_count(0)


@pytest.mark.slow
def test_first_lesson_opens_and_responds_in_firefox(firefox, tmp_path):
    def wait_until(script):
        return WebDriverWait(firefox, 120).until(
            lambda _: firefox.execute_script(f"return {script}")
        )

    def find_element(selector):
        element = wait_until(f"document.querySelector({selector!r})")
        firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def expect_readout_change(action):
        before = find_element(".readout").text
        action()
        WebDriverWait(firefox, 120).until(lambda _: find_element(".readout").text != before)

    def drag_element(selector, x, y):
        ActionChains(firefox).drag_and_drop_by_offset(find_element(selector), x, y).perform()

    with running_lab(tmp_path / "work") as address:
        firefox.set_window_size(1300, 14_000)
        firefox.get(f"{address}/?token={TOKEN}")
        wait_until(IS_READY)
        wait_until("!document.getElementById('jupyterlab-splash')")
        firefox.find_element("xpath", "//*[@class='lm-MenuBar-itemLabel'][.='Run']").click()
        find_element("[data-command='runmenu:run-all'] .lm-Menu-itemLabel").click()
        expect_readout_change(lambda: drag_element(".demo .noUi-handle[aria-label]", 70, 0))
        expect_readout_change(lambda: drag_element(".handle", 200, -10))
        expect_readout_change(lambda: find_element(".demo .grip").send_keys(Keys.ARROW_UP))
        find_element("form.prediction .options button").click()
        assert find_element("form.prediction .noted").is_displayed()
