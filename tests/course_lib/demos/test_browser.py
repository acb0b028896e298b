"""Every demo's picture in a browser: like the still, readable on a phone, and held by hand."""

import io
from itertools import combinations

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image, ImageFilter

from scripts.browser_harness import catch_up, open_demo, page_with


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page(viewport={"width": 900, "height": 900}, has_touch=True)


@pytest.fixture
def shown(page, demo):
    page.set_viewport_size({"width": round(100 * demo.size[0]), "height": 900})
    page.mouse.move(0, 0)
    open_demo(page, demo)
    return page


def blurred(png, size=None):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture = picture.reduce(4).crop((0, 0, *size)) if size else picture
    return np.asarray(picture.filter(ImageFilter.GaussianBlur(1.5)), dtype=int)


def in_chromium(page, firefox, html, folder):
    page.set_content(html)
    return page.locator(".panels").screenshot()


def in_firefox(page, firefox, html, folder):
    (folder / "demo.html").write_text(html, "utf-8")
    firefox.get((folder / "demo.html").as_uri())
    return firefox.find_element("css selector", ".panels").screenshot_as_png


@pytest.mark.slow
def test_the_live_picture_is_the_still_in_chromium_and_firefox(shown, firefox, demo, tmp_path):
    """The page has its own font and legend, so those are left out of both."""
    bare = f"<style>text, .handle {{display: none}} .demo {{width: {100 * demo.size[0]}px}}</style>"
    labels = [mark.artist for mark in demo.marks if isinstance(mark.artist, Text)]
    for artist in [*demo.figure.findobj(Text), *demo.figure.legends]:
        artist.set_alpha(0) if artist in labels else artist.set_visible(False)
    for axes in demo.figure.axes:
        axes.tick_params(which="both", labelcolor="none")
    states = []
    for preset in list(demo.presets)[:2]:
        demo.press(preset)
        states.append((page_with(demo) + bare, demo.png(400)))  # finer, as Agg rounds to pixels
    demo.close()
    demo.view.refresh()  # a fresh figure, with its text, for the other tests

    def differing(html, still, browse):
        live = blurred(browse(shown, firefox, html, tmp_path))
        return np.sum(np.abs(live - blurred(still, live.shape[1::-1])).max(axis=2) > 60)

    (first, _), (_, second) = states
    found = [differing(*state, browse) for state, browse in zip(states, (in_chromium, in_firefox))]
    assert max(found) < 40
    assert differing(first, second, in_chromium) > found[0]  # the test can fail


TEXTS = """() => [...document.querySelectorAll(".panel text")].map(text => {
  const [box, panel] = [text, text.closest(".panel")].map(part => part.getBoundingClientRect());
  const {a, b} = text.getScreenCTM();
  return {
    text: text.textContent, box: box.toJSON(),
    size: parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b),
    inside: box.left > panel.left - 1 && box.right < panel.right + 1
      && box.top > panel.top - 2 && box.bottom < panel.bottom + 2,
  };
}).filter(found => found.text.trim())"""


def test_its_text_can_be_read_on_a_phone(shown, demo):
    shown.set_viewport_size({"width": 375, "height": 900})
    for preset in ["Reset", *demo.presets]:
        demo.press(preset)
        catch_up(shown, demo)
        texts = shown.evaluate(TEXTS)
        assert [t["text"] for t in texts if t["size"] < 9 or not t["inside"]] == [], preset
        for first, second in combinations(texts, 2):
            a, b = first["box"], second["box"]
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            assert min(across, down) < 3, (preset, first["text"], second["text"])
    assert shown.evaluate("document.documentElement.scrollWidth") <= 375


def by_mouse(page, start, moves):
    page.mouse.move(*start)
    page.mouse.down()
    for place in moves:
        page.mouse.move(*place)
    page.mouse.up()


def by_touch(page, start, moves):
    screen = page.context.new_cdp_session(page)
    for kind, places in [("Start", [start]), *(("Move", [m]) for m in moves), ("End", [])]:
        points = [{"x": x, "y": y} for x, y in places]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    page.wait_for_function("events.length")


def changes(page, demo, act):
    """Whether the act changes the demo's values, from its start."""
    demo.press("Reset")
    catch_up(page, demo)
    before = demo.values
    act()
    catch_up(page, demo)
    return demo.values != before


def test_each_grip_answers_to_mouse_touch_and_keyboard(shown, demo):
    assert shown.locator("button.grip").count() == len(demo.grips)
    for number in range(len(demo.grips)):
        places = shown.locator(f'.places[data-grip="{number}"] rect')
        handle = shown.locator(f'.handle[data-grip="{number}"]').first
        for hand in (by_mouse, by_touch):

            def act(hand=hand, places=places, handle=handle):
                box = (
                    places.nth(places.count() // 2 + 1) if places.count() else handle
                ).bounding_box()
                x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
                moves = [(x + 20, y + 12), (x + 40, y + 24)]
                hand(shown, (x, y), [] if places.count() else moves)

            assert changes(shown, demo, act), (number, hand.__name__)
        shown.locator("button.grip").nth(number).focus()
        results = [
            changes(shown, demo, lambda key=key: [shown.keyboard.press(k) for k in (key, "Space")])
            for key in ("ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp")
        ]
        assert any(results), number
        assert shown.locator(".cursor.shown").count() == 1
