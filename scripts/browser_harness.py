"""A demo's live picture on a bare page, with this process in the place of a kernel."""

import json

from playwright.sync_api import Page

from course_lib.demos import Demo
from course_runtime.figures.widget_view import FOLDER

PAGE = """<!DOCTYPE html><meta charset="utf-8"><style>{css}</style>
<body style="margin:0;font:13px sans-serif;background:{paper}" data-jp-theme-light="{light}">
<div class="demo"><div id="root"></div></div>
<script type="module">{script}
window.events = [];
window.show = mount(document.getElementById("root"), {scene}, (event) => events.push(event));
show({picture});
</script>"""


def page_with(demo: Demo, dark: bool = False) -> str:
    css, script = ((FOLDER / name).read_text("utf-8") for name in ("demo.css", "picture.js"))
    theme = {"paper": "#111", "light": "false"} if dark else {"paper": "#fff", "light": "true"}
    scene, picture = json.dumps(demo.scene), json.dumps(demo.picture())
    return PAGE.format(css=css, script=script, scene=scene, picture=picture, **theme)


def open_demo(page: Page, demo: Demo, dark: bool = False) -> None:
    page.set_content(page_with(demo, dark))
    page.wait_for_selector(".marks *", state="attached")


def catch_up(page: Page, demo: Demo) -> None:
    """Give the demo what the page has reported, and the page the demo's picture."""
    for event in page.evaluate("events.splice(0)"):
        demo.point(event)
    page.evaluate("picture => show(picture)", demo.picture())
