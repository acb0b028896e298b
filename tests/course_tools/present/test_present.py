import asyncio
import http.client
import json
import os
import re
import socket
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import nbformat
import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect
from typer.testing import CliRunner

from course_lib.demos import all_demos
from course_runtime.markdown import typeset
from course_tools import paths
from course_tools.cli import app
from course_tools.exceptions import CourseError
from course_tools.present.layout import DemoLayout
from course_tools.present.lecture_notebook import lecture
from course_tools.present.player import Player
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

CHAPTER = 5  # it has every kind of control, an animation, and the fullest screen
DEMOS = [all_demos()[cell.source.split("'")[1]] for cell in lecture(CHAPTER).cells]


@pytest.mark.parametrize("chapter", sorted({demo.chapter for demo in all_demos().values()}))
def test_every_demo_of_a_chapter_has_a_screen_with_its_question_and_answer(chapter):
    screens = lecture(chapter).cells
    names = [name for name, demo in all_demos().items() if demo.chapter == chapter]
    assert sorted(screen.source.split("'")[1] for screen in screens) == sorted(names)
    for screen in screens:
        assert screen.metadata.question.count('<form class="question prediction"') == 1
        assert screen.metadata.answer.startswith("<p><strong>")


def test_each_chapter_has_a_plan_that_names_only_real_presets():
    plans = (paths.MATERIAL / "docs/lectures.md").read_text(encoding="utf-8")
    lectures = re.findall(r"^### (\d+)[a-z]?\.([^#]*)", plans, re.MULTILINE)
    assert {int(number) for number, _ in lectures} == {d.chapter for d in all_demos().values()}
    for number, plan in lectures:
        demos = [demo for demo in all_demos().values() if demo.chapter == int(number)]
        # A demo that reads a table has no presets until it is made.
        presets = {p for demo in demos for p in getattr(demo, "presets", None) or demo().presets}
        assert set(re.findall(r"\*\*(.+?)\*\*", plan)) <= presets, number


def test_every_demo_formula_converts_to_mathml():
    for name, demo in all_demos().items():
        assert demo.formula.isprintable(), name  # no backslash was read as an escape
        assert "<math>" in typeset(f"${demo.formula}$"), name


def test_present_without_voila_names_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "voila", None)
    result = CliRunner().invoke(app, ["present", "1"])
    assert result.exit_code == 1 and ".[present]" in result.output


def test_present_rejects_port_above_range():
    result = CliRunner().invoke(app, ["present", "1", "--port", "70000"])
    assert result.exit_code == 1 and "70000" in result.output


def test_a_chapter_whose_outputs_were_cleared_says_how_to_fix_it(tmp_path, monkeypatch):
    [path] = paths.notebooks(chapter=1)
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    (tmp_path / "notebooks").mkdir()
    nbformat.write(notebook, tmp_path / "notebooks" / path.name)
    monkeypatch.setattr(paths, "MATERIAL", tmp_path)
    with pytest.raises(CourseError, match=r"ChaseTheOutlier.*course build"):
        lecture(1)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The command, with its port taken, among settings and a kernel that it has to ignore."""
    home = tmp_path_factory.mktemp("my 课程")
    (home / "voila.py").write_text("c.Voila.base_url = '/elsewhere/'")
    (home / "kernels/python3").mkdir(parents=True)
    broken = {"argv": ["no-such-python"], "display_name": "Another", "language": "python"}
    (home / "kernels/python3/kernel.json").write_text(json.dumps(broken))
    command = [Path(sysconfig.get_path("scripts"), "course"), "present", str(CHAPTER)]
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        subprocess.Popen(
            [*command, "--no-browser", f"--port={taken.getsockname()[1]}"],
            cwd=home,
            env=os.environ | {"JUPYTER_PATH": str(home), "JUPYTER_DATA_DIR": str(home)},
            stdout=subprocess.PIPE,
            text=True,
        ) as process,
    ):
        try:
            address = process.stdout.readline().split()[-1]
            yield SimpleNamespace(
                address=address, host=urlsplit(address).netloc, process=psutil.Process(process.pid)
            )
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def opened(browser, server):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    seen = SimpleNamespace(page=page, requests=[], errors=[], sockets=[])

    def offline(route):
        seen.requests.append(route.request.url)
        route.abort()

    page.add_init_script(UNRELIABLE_SOCKETS)
    page.route(lambda url: urlsplit(url).netloc != server.host, offline)
    # On a loaded machine anywidget reports its own timeout, which the demos are built to survive.
    page.on("pageerror", lambda e: e.message.startswith("[anywidget]") or seen.errors.append(e))
    page.on("response", lambda reply: reply.status >= 400 and seen.errors.append(reply.url))
    page.on("websocket", lambda connection: seen.sockets.append(connection.url))
    page.goto(server.address, **TIMEOUT)
    expect(page.locator("#lecture")).to_be_visible(**TIMEOUT)
    return seen


@pytest.fixture
def page(opened):
    """The third screen's figure, as it starts."""
    keys(opened.page, *["PageUp"] * 9, *["PageDown"] * 7, "r")
    shows(opened.page, "decay k", "0.1")
    shows(opened.page, "steps taken", "200")
    return opened.page


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


def value_of(page, label):
    return page.locator(".current .control", has_text=label).locator("input")


def shows(page, label, value):
    expect(value_of(page, label)).to_have_value(value, **TIMEOUT)


@pytest.mark.slow
def test_dragging_a_slider_moves_the_picture(page):
    picture = page.locator(".current .panels")
    before = picture.screenshot()
    page.get_by_role("slider", name="decay k").hover()
    page.mouse.down()
    page.mouse.move(1279, 630, steps=4)
    shows(page, "decay k", "10")  # before the button is let go
    page.mouse.up()
    assert picture.screenshot() != before
    expect(picture).to_have_accessible_name(all_demos()["DecayAndNoise"].alt)


@pytest.mark.slow
def test_presets_and_controls_work_from_the_keyboard(page):
    keys(page, "4")
    shows(page, "noise in the prices", "0")
    expect(page.locator(".current .preset.chosen")).to_have_text("No noise")
    page.get_by_role("slider", name="first step").focus()
    keys(page, "ArrowDown", "ArrowRight")
    shows(page, "noise in the prices", "1")
    keys(page, "Shift+ArrowRight")
    shows(page, "noise in the prices", "6")
    expect(page.locator(".current .preset.chosen")).to_have_count(0)

    keys(page, *["PageUp"] * 3)  # a clicker turns the page, though a slider has the focus
    expect(page.get_by_role("heading")).to_have_text(all_demos()["FalseConvergence"].title)
    before = value_of(page, "tolerance").input_value()
    keys(page, "g", "ArrowUp")
    expect(value_of(page, "tolerance")).not_to_have_value(before, **TIMEOUT)
    keys(page, "Escape", "r", "ArrowDown")
    reference = all_demos()["FalseConvergence"]()
    expect_picture(page.locator(".current"), reference)
    keys(page, "ArrowRight")
    menu = reference.controls[1]
    reference.set(**{menu.name: menu.options[1]})
    expect_picture(page.locator(".current"), reference)


@pytest.mark.slow
def test_after_a_typed_number_the_keys_work_again(page):
    value_of(page, "batch size").click()
    keys(page, "1", "5", "Enter")
    reference = all_demos()["DecayAndNoise"](batch_size=15)
    expect_picture(page.locator(".current"), reference)
    shows(page, "batch size", "15")
    keys(page, "5")
    shows(page, "batch size", "100")


@pytest.mark.slow
def test_player_steps_plays_and_pauses_on_screen_change(page):
    keys(page, "0", "s", "s", "s", "Shift+S")
    shows(page, "steps taken", "2")
    button = page.locator(".current .play")
    idle_label = button.inner_text()
    button.click()
    expect(value_of(page, "steps taken")).not_to_have_value("2", **TIMEOUT)
    expect(button).not_to_have_text(idle_label)
    keys(page, "PageUp", "PageUp", "PageDown", "PageDown")
    expect(button).to_have_text(idle_label, **TIMEOUT)
    assert 2 < int(value_of(page, "steps taken").input_value()) < 200


def test_player_at_last_step_restarts_and_stops_at_end():
    demo = DemoLayout("OneParabola").demo
    player, steps = Player(demo, "step"), []
    player.interval = 0
    demo.view.inputs["step"].observe(lambda change: steps.append(change.new), "value")

    async def play():
        idle_label = player.buttons["play"].description
        player.buttons["play"].click()
        while player.buttons["play"].description != idle_label:
            await asyncio.sleep(0)

    in_own_loop(play())
    assert steps == list(range(16))


def in_own_loop(coroutine):
    """Playwright keeps a loop running in the main thread."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result(timeout=60)


MISPLACED = """() => {
  const parts = [...document.querySelectorAll(
    `nav, .current :is(h1, .formula, .panels, .legend, .readout, .control, button, .asked,
      .answer p)`
  )].filter(part => part.checkVisibility({visibilityProperty: true}));
  const box = part => part.getBoundingClientRect();
  const outside = b => b.left < 0 || b.top < 0 || b.right > innerWidth || b.bottom > innerHeight;
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const collides = a =>
    parts.some(b => !a.contains(b) && !b.contains(a) && overlap(box(a), box(b)));
  const {scrollWidth, scrollHeight} = document.documentElement;
  if (scrollWidth > innerWidth || scrollHeight > innerHeight) return ["the page scrolls"];
  return parts.filter(part => outside(box(part)) || collides(part)).map(part => part.textContent);
}"""


@pytest.mark.parametrize("size", [(1920, 1080), (1280, 720)])
@pytest.mark.slow
def test_a_clicker_goes_from_question_to_figure_to_answer_and_each_fits(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    keys(page, *["PageUp"] * 7)
    screen = page.locator(".current")
    for _ in lecture(CHAPTER).cells:
        for part in ("h1", ".formula", ".panels", ".readout", ".buttons", ".answer", ".replies"):
            expect(screen.locator(part)).to_be_hidden()
        for stage in (".asked", ".panels", ".answer"):
            expect(screen.locator(stage)).to_be_visible()
            assert page.evaluate(MISPLACED) == []
            assert not any(raw in screen.inner_text() for raw in ["$", "\\", "**", "import"])
            if stage == ".answer":
                assert screen.locator(".panels").bounding_box()["height"] > 0.6 * size[1]
                pixels = screen.locator(".answer").evaluate("e => getComputedStyle(e).fontSize")
                assert float(pixels[:-2]) > size[1] / 27  # 20 points on a slide 7.5 inches high
            keys(page, "PageDown")


@pytest.mark.slow
def test_f5_enters_fullscreen_without_reloading(page):
    page.evaluate("window.isSamePage = true")
    keys(page, "F5")
    page.wait_for_function("document.fullscreenElement && window.isSamePage")
    keys(page, "f")
    page.wait_for_function("!document.fullscreenElement")


@pytest.mark.slow
def test_axe_finds_no_serious_violation(page):
    for key in ["a", "h", "PageUp", "?"]:
        keys(page, key)
        found = Axe().run(page).response["violations"]
        assert [v for v in found if v["impact"] in ("serious", "critical")] == []
    keys(page, "Escape")


@pytest.mark.slow
def test_lecture_renders_mathml_without_external_requests(opened):
    page = opened.page
    assert page.locator(".formula math").count() == len(lecture(CHAPTER).cells)
    assert page.locator("mjx-container, merror").count() == 0
    loaded = page.evaluate(
        "[...document.fonts].filter(f => f.status == 'loaded').map(f => f.family)"
    )
    assert any("Course Math" in family for family in loaded)
    assert opened.requests == opened.errors == []


@pytest.mark.slow
def test_it_listens_on_the_loopback_address_only(server, opened):
    processes = [server.process, *server.process.children()]
    listening = [c for p in processes for c in p.net_connections() if c.status == "LISTEN"]
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}


def test_the_page_needs_the_token_and_a_local_host_name(server):
    def status(path, **headers):
        connection = http.client.HTTPConnection(server.host)
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    assert status("/") == 302  # to a form that asks for the token
    assert status(f"/?{urlsplit(server.address).query}", Host="another.invalid") == 403


@pytest.mark.slow
def test_another_local_page_cannot_reach_the_kernel_and_no_page_can_run_code(
    server, opened, tmp_path
):
    cookies = "; ".join(f"{c['name']}={c['value']}" for c in opened.page.context.cookies())
    channels = opened.sockets[0].partition("?")[0]
    marker_file = tmp_path / "ran"

    def message(kind, **content):
        header = {"msg_id": kind, "msg_type": kind, "session": "test", "version": "5.3"}
        parts = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        return json.dumps(parts | {"channel": "shell"})

    async def send_code(origin):
        request = HTTPRequest(channels, headers={"Cookie": cookies, "Origin": origin})
        connection = await websocket_connect(request)
        code = f"open({str(marker_file)!r}, 'w')"
        await connection.write_message(message("execute_request", code=code, silent=False))
        await connection.write_message(message("comm_info_request"))  # answered after the first
        while "comm_info_reply" not in str(await connection.read_message()):
            pass
        connection.close()

    with pytest.raises(HTTPClientError, match="403"):
        in_own_loop(send_code(origin="http://127.0.0.1:1"))
    in_own_loop(send_code(origin=f"http://{server.host}"))
    assert not marker_file.exists()


@pytest.mark.slow
def test_a_reload_keeps_the_figure_hidden_and_leaves_no_kernel_behind(server, page):
    [first] = server.process.children()
    keys(page, "h")
    page.reload(**TIMEOUT)
    expect(page.locator(".screen").nth(2)).to_contain_class("current", **TIMEOUT)
    expect(page.locator(".current .panels")).to_be_hidden()
    first.wait(timeout=30)
    assert len(server.process.children()) == 1


@pytest.mark.slow
def test_idle_demo_reports_unresponsive_kernel_then_catches_up(server, page):
    [kernel] = server.process.children()
    screen, reference = page.locator(".current"), DEMOS[2]()
    with suspend_process(kernel):
        expect_connection(screen, "waiting")
        drag_first_slider(screen, reference, "high")
    expect_picture(screen, reference)
    expect_connection(screen, "connected")


@pytest.mark.slow
def test_move_lost_with_socket_is_applied_and_keys_still_work(page):
    screen, reference = page.locator(".current"), DEMOS[2]()
    with drop_socket(page):
        drag_first_slider(screen, reference, "high")
        expect_connection(screen, "waiting")
    expect_connection(screen, "connected")
    drag_first_slider(screen, reference, "low")
    expect_picture(screen, reference)
    keys(page, "ArrowRight")
    slider = reference.controls[0]
    reference.set(**{slider.name: slider.notches[1]})
    expect_picture(screen, reference)


@pytest.mark.slow
def test_lecture_returns_to_same_screen_after_kernel_is_killed(server, page):
    [kernel] = server.process.children()
    with page.expect_event("load", **TIMEOUT):
        kernel.kill()
    expect(page.locator("#lecture")).to_be_visible(**TIMEOUT)
    expect_demo_to_respond(page.locator(".current"), DEMOS[2]())


@pytest.mark.parametrize("slowdown", ["throttled", "blocked"])
@pytest.mark.slow
def test_every_demo_of_slowly_loaded_lecture_responds(browser, server, slowdown):
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        slow_down(page, slowdown)
        page.goto(server.address, **TIMEOUT)
        expect(page.locator("#lecture")).to_be_visible(**TIMEOUT)
        assert slowdown != "blocked" or page.evaluate("blockCount") == len(DEMOS)
        for demo in DEMOS:
            keys(page, "PageDown")
            expect_demo_to_respond(page.locator(".current"), demo())
            keys(page, "PageDown", "PageDown")
