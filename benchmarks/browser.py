"""From slider move to new pixels, in Chromium through `course start`."""

import shutil
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Page, sync_playwright

from benchmarks.baselines import main_slider
from benchmarks.jupyterlab_harness import TOKEN, open_and_run, running_lab
from benchmarks.measurement import print_table
from course_lib.demos import all_demos
from course_tools.notebooks.sources import KERNEL

PER_KERNEL = 15  # demos: the rivals never free their figures
SET_UP = f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})"

# A picture has arrived when our marks change, an image loads, or ipympl draws on its canvas.
COUNT_PICTURES = """
window.pictures = 0;
const SHOWN = ".marks, .widget-html-content";
const arrived = () => { window.pictures++; window.onPicture?.(); };
document.addEventListener("load", e => e.target.tagName == "IMG" && arrived(), true);
new MutationObserver(changes => changes.some(c => c.target.matches?.(SHOWN)) && arrived())
  .observe(document, {childList: true, subtree: true});
const drawImage = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...given) {
  drawImage.apply(this, given);
  arrived();
};
"""
RUN = """async source => {
  jupyterapp.shell.currentWidget.content.widgets[0].model.sharedModel.setSource(source);
  await jupyterapp.commands.execute("notebook:run-all-cells");
}"""
MOVE = """share => new Promise(done => {
  const slider = document.querySelector(".jp-OutputArea .noUi-target").noUiSlider;
  const {min, max} = slider.options.range, start = performance.now();
  window.onPicture = () => requestAnimationFrame(() => done(performance.now() - start));
  setTimeout(() => done(null), 3000);  // the move did not change the picture
  slider.set(min + share * (max - min));
})"""

# Along the slider and back in one second, with an event a frame, as a browser passes on a mouse.
# Playwright's own moves each wait for a reply, which would be the thing measured.
DRAG = """async () => {
  const track = document.querySelector(".jp-OutputArea .noUi-base").getBoundingClientRect();
  const before = pictures, start = performance.now();
  for (let time = 0; time < 1000; time = performance.now() - start) {
    const clientX = track.x + track.width * Math.abs(1 - time / 500);
    const move = {clientX, clientY: track.y, buttons: 1, bubbles: true};
    document.body.dispatchEvent(new MouseEvent("mousemove", move));
    await new Promise(requestAnimationFrame);
  }
  return pictures - before;
}"""


@contextmanager
def notebook_page(cell: str, **page_options: Any) -> Iterator[Page]:
    """A Chromium page in which JupyterLab is running a notebook with this one cell."""
    with tempfile.TemporaryDirectory() as work, sync_playwright() as playwright:
        cells = [nbformat.v4.new_code_cell(cell)]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, Path(work, "demo.ipynb"))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with running_lab(Path(work)) as address, browser.new_page(**page_options) as page:
            page.add_init_script(COUNT_PICTURES)
            open_and_run(page, f"{address}/lab/tree/demo.ipynb?token={TOKEN}")
            yield page


def latency(page: Page, name: str, method: str) -> float:
    page.evaluate(RUN, f"from benchmarks.baselines import show; show({name!r}, {method!r})")
    page.wait_for_selector(".jp-OutputArea .noUi-target")
    page.wait_for_timeout(900)
    times = []
    for share in (0.15, 0.85, 0.3, 0.7, 0.05, 0.55):
        times.append(page.evaluate(MOVE, share))
        page.wait_for_timeout(120)
    return statistics.median(filter(None, times[1:]))


def pictures_in_a_drag(page: Page) -> int:
    page.locator(".jp-OutputArea .noUi-handle").first.hover()
    page.mouse.down()
    count = page.evaluate(DRAG)
    page.mouse.up()
    return count


def measure(page: Page, name: str, rivals: list[str]) -> list[float]:
    ours = latency(page, name, "course")
    drag, notches = pictures_in_a_drag(page), len(main_slider(all_demos()[name]()).notches)
    theirs = [latency(page, name, rival) for rival in rivals]
    print(f"{name}: {ours:.0f} ms against {theirs[0]:.0f}, and {drag} in 1 s", flush=True)
    return [ours, *theirs, *(time / ours for time in theirs), notches, drag]


def main(full: bool = False) -> None:
    names, rows = list(all_demos())[:: 1 if full else 4], {}
    rivals = ["interact"] if full else ["interact", "ipympl"]
    screen = {"viewport": {"width": 1400, "height": 900}, "device_scale_factor": 2}
    for first in range(0, len(names), PER_KERNEL):
        with notebook_page(SET_UP, **screen) as page:
            rows |= {name: measure(page, name, rivals) for name in names[first:][:PER_KERNEL]}
            bare = latency(page, "FitALine", "label"), pictures_in_a_drag(page)
            print("A slider that only sets a label: {:.1f} ms, and {} in 1 s".format(*bare))
    rows["median"] = [statistics.median(column) for column in zip(*rows.values())]
    header = ["demo", "ms", *(f"{r} ms" for r in rivals), *(f"vs {r}" for r in rivals)]
    table = [[name, *row] for name, row in rows.items()]
    print_table("Sliders in Chromium", [*header, "notches", "in 1 s"], table)


if __name__ == "__main__":
    main()
