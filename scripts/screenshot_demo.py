"""Save pictures to look at: `python -m scripts.screenshot_demo OUT.png WHAT`.

WHAT is a built notebook, for all its figures, or a demo's name. A demo is shown in Chromium at its
presets and both ends of each control, in the dark and on a phone, and as matplotlib's still.
"""

import base64
import io
import shutil
import sys
import textwrap
import time
from collections.abc import Iterator
from itertools import accumulate

import nbformat
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import sync_playwright

from course_lib.demos import Choice, Slider, all_demos
from scripts.browser_harness import catch_up, open_demo

type Captioned = tuple[Image.Image, str]


def notebook_pictures(path: str) -> Iterator[Captioned]:
    for cell in nbformat.read(path, 4).cells:
        for output in cell.get("outputs", []):
            if png := output.get("data", {}).get("image/png"):
                picture = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
                yield picture.reduce(2), output.metadata["image/png"].get("alt", "NO ALT TEXT")


def demo_pictures(name: str) -> Iterator[Captioned]:
    demo = all_demos()[name]()
    yield Image.open(io.BytesIO(demo.png(100))), "[the still]"
    sliders = [control for control in demo.controls if isinstance(control, Slider | Choice)]
    ends = {f"{c.name}={end}": {c.name: end} for c in sliders for end in c.sweep(2)}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 900, "height": 900})

        def screenshot() -> Image.Image:
            catch_up(page, demo)
            return Image.open(io.BytesIO(page.locator(".demo").screenshot()))

        open_demo(page, demo)
        for label, values in {"start": {}, **demo.presets, **ends}.items():
            demo.press("Reset")
            began = time.thread_time()
            demo.set(**values)
            size = sum(map(len, demo.picture()["marks"])) / 1000
            cost = f"{1000 * (time.thread_time() - began):.1f} ms, {size:.0f} kB"
            yield screenshot(), f"[{label}: {cost}]"
        demo.press(next(iter(demo.presets)))
        open_demo(page, demo, dark=True)
        yield screenshot(), "[dark]"
        page.set_viewport_size({"width": 360, "height": 900})
        yield screenshot(), "[dark, on a phone]"


def contact_sheet(pictures: list[Captioned]) -> Image.Image:
    rows = [pictures[start : start + 2] for start in range(0, len(pictures), 2)]
    heights = [max(picture.height for picture, _ in row) + 40 for row in rows]
    sheet = Image.new("RGB", (1840, sum(heights)), "white")
    font = ImageFont.truetype(str(findfont("DejaVu Sans")), 13)
    for row, top in zip(rows, accumulate(heights, initial=0)):
        for left, (picture, caption) in zip((0, 920), row):
            sheet.paste(picture, (left, top))
            place = left + 8, top + picture.height
            ImageDraw.Draw(sheet).text(place, textwrap.fill(caption, 125), "navy", font)
    return sheet


if __name__ == "__main__":
    out, what = sys.argv[1:]
    pictures = notebook_pictures(what) if what.endswith(".ipynb") else demo_pictures(what)
    contact_sheet(list(pictures)).save(out)
