"""The web edition from a local server, in Chromium: the first wait, and then each move."""

import shutil
import statistics
import tempfile
import threading
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measurement import print_table
from course_tools.site.build import build_site
from course_tools.site.serve import server_for

# From the act to the frame after the page shows its result.
TIMED = """(part, act, isDone) => new Promise(done => {
  const start = performance.now();
  const watcher = new MutationObserver(() => {
    if (!isDone()) return;
    watcher.disconnect();
    requestAnimationFrame(() => done(performance.now() - start));
  });
  watcher.observe(part, {attributes: true, childList: true, subtree: true});
  act();
})"""
MOVE = f"""(demo, share) => {{
  const [slider, body] = ["[type=range]", ".demo-body"].map(part => demo.querySelector(part));
  const move = () => {{ slider.value = share * slider.max; slider.oninput(); }};
  return ({TIMED})(body, move, () => body.getAttribute("aria-busy") == "false");
}}"""
CHECK = f"""box => ({TIMED})(box, () => box.querySelector(".primary").click(),
  () => box.dataset.status)"""


def first_visit(browser: Browser, address: str, root: Path) -> tuple[Page, Any]:
    """A page with an empty cache, and a function for the megabytes that it has fetched."""
    context = browser.new_context(viewport={"width": 1400, "height": 900}, device_scale_factor=2)
    fetched: list[str] = []
    context.on("request", lambda request: fetched.append(urlsplit(request.url).path[1:]))
    (page := context.new_page()).goto(address)
    page.wait_for_selector("body[data-live]")
    return (
        page,
        lambda: sum((root / f).stat().st_size for f in fetched if (root / f).is_file()) / 1e6,
    )


def main(full: bool = False) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        build_site(root := Path(folder, "site"))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        server = server_for(root, 0)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        waits, moves = [], []
        for path in [
            *sorted(root.glob("notebooks/*.html")),
            *sorted(root.glob("exercises/*.html")),
        ][:: 1 if full else 4]:
            name = path.relative_to(root).as_posix()
            page, megabytes = first_visit(browser, f"{address}/{name}", root)
            for box in page.locator(".box.answer").all()[:1]:
                waits.append([name, box.evaluate(CHECK) / 1000, megabytes()])
            for number, demo in enumerate(page.locator("[data-demo]").all()):
                demo.scroll_into_view_if_needed()
                first = demo.evaluate(MOVE, 0.5) / 1000
                waits += [] if number else [[name, first, megabytes()]]
                times = []
                for share in (0.15, 0.85, 0.3, 0.7, 0.05, 0.55):
                    page.wait_for_timeout(120)
                    times.append(demo.evaluate(MOVE, share))
                moves.append([demo.get_attribute("data-demo"), statistics.median(times)])
            page.context.close()
        server.shutdown()
        size = sum(path.stat().st_size for path in root.rglob("*") if path.is_file()) / 1e6
    print_table(
        f"The first move or verdict (the site has {size:.0f} MB)", ["page", "s", "MB"], waits
    )
    print_table(
        "From a slider's move to pixels", ["demo", "ms"], sorted(moves, key=lambda row: row[1])
    )


if __name__ == "__main__":
    main()
