"""Every demo and exercise of the live site in Chromium, and a sample of them in Firefox."""

import nbformat
import pytest
from selenium.webdriver import ActionChains, Keys

from course_lib.demos import all_demos
from course_runtime.checker.registry import COURSE
from course_tools.paths import MATERIAL, notebooks

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::PendingDeprecationWarning:myst_parser.*"),
]

# Both browsers run the same WebAssembly. These chapters have every kind of control.
FIREFOX_CHAPTERS = ("01_loss", "05b_", "10_")
PRINTABLE_ASCII = "".join(map(chr, range(32, 127)))
WAIT_UNTIL_IDLE = """
const isIdle = () => document.body.dataset.live && !document.querySelector("[aria-busy=true]");
for (const start = Date.now(); !isIdle(); await new Promise((resolve) => setTimeout(resolve, 5))) {
  if (Date.now() - start > 120000) throw Error("The page is still busy after 120 seconds.");
}
"""
# Each chapter's demos are mounted in the same page, so that Python starts only once.
MOUNT_DEMOS = """
const html = new DOMParser().parseFromString(await (await fetch(argument)).text(), "text/html");
document.querySelector("article").replaceChildren(...html.querySelectorAll("[data-demo]"));
// From a script of the page's own: Selenium's would import a second copy, with a second Python.
await new Promise((resolve) => {
  window.onShown = resolve;
  const text = `import("../_static/live/demos.js").then((m) => m.showDemos(true)).then(onShown)`;
  document.head.append(Object.assign(document.createElement("script"), { type: "module", text }));
});
"""


class Driver:
    """Real pointer and key events in either browser. An element is a selector and an index."""

    def run_script(self, body, argument=None):
        """Wait until the page is idle, then run `body` as an async function's."""
        return self.evaluate(f"async (argument) => {{ {WAIT_UNTIL_IDLE} {body} }}", argument)

    def read_all(self, selector, expression):
        script = f"return [...document.querySelectorAll(argument)].map((element) => {expression})"
        return self.run_script(script, selector)


class ChromiumDriver(Driver):
    def __init__(self, page):
        self.page, self.open, self.evaluate = page, page.goto, page.evaluate

    def get_url(self):
        return self.page.url

    def click(self, selector, index=0):
        self.page.locator(selector).nth(index).click()

    def press(self, selector, index, key):
        self.page.locator(selector).nth(index).press(key)

    def type_text(self, text):
        self.page.keyboard.type(text)

    def upload_notebook(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.click(".load-notebook")
        chooser.value.set_files(path)


class FirefoxDriver(Driver):
    KEYS = {
        "Home": Keys.HOME,
        "End": Keys.END,
        "PageUp": Keys.PAGE_UP,
        "ArrowRight": Keys.RIGHT,
        "ArrowUp": Keys.UP,
        "Space": Keys.SPACE,
        "Enter": Keys.ENTER,
    }

    def __init__(self, webdriver):
        self.webdriver, self.open = webdriver, webdriver.get
        webdriver.set_script_timeout(300)

    def get_url(self):
        return self.webdriver.current_url

    def evaluate(self, function, argument):
        return self.webdriver.execute_script(f"return ({function})(arguments[0])", argument)

    def find_element(self, selector, index=0):
        return self.webdriver.find_elements("css selector", selector)[index]

    def click(self, selector, index=0):
        element = self.find_element(selector, index)
        self.evaluate("(e) => e.scrollIntoView({block: 'center', behavior: 'instant'})", element)
        element.click()

    def press(self, selector, index, key):
        self.find_element(selector, index).send_keys(self.KEYS[key])

    def type_text(self, text):
        ActionChains(self.webdriver).send_keys(text).perform()

    def upload_notebook(self, path):
        self.find_element("[type=file]").send_keys(str(path))  # WebDriver has no file dialog


@pytest.fixture(scope="module")
def driver(request, browser):
    if request.param == "Firefox":
        yield FirefoxDriver(request.getfixturevalue("firefox"))
        return
    page, errors = browser.new_page(reduced_motion="reduce"), []
    page.set_default_timeout(90_000)
    page.on("pageerror", lambda error: errors.append(error))
    yield ChromiumDriver(page)
    page.close()
    assert errors == []


def parametrize_chapters(chapters):
    cases = [("Chromium", chapter) for chapter in chapters]
    cases += [("Firefox", chapter) for chapter in chapters if chapter.startswith(FIREFOX_CHAPTERS)]
    return pytest.mark.parametrize(("driver", "chapter"), cases, indirect=["driver"])


def list_demo_names(chapter):
    cells = nbformat.read(MATERIAL / "notebooks" / f"{chapter}.ipynb", 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return [output.metadata.demo for output in outputs if "demo" in output.get("metadata", {})]


@parametrize_chapters([path.stem for path in notebooks() if list_demo_names(path.stem)])
def test_demo_presets_match_notebook_and_every_control_redraws(driver, base_url, chapter):
    if driver.get_url() != (url := f"{base_url}notebooks/00_start_here.html"):
        driver.open(url)
    driver.run_script(MOUNT_DEMOS, f"{chapter}.html")
    names = driver.read_all("[data-demo]", "element.dataset.demo")
    assert names == list_demo_names(chapter)
    for name in names:
        demo, figure = all_demos()[name](), f"[data-demo={name}]"
        buttons = f"{figure} .buttons button"
        for index, preset in enumerate(demo.presets):
            demo.press(preset)
            driver.click(buttons, index)
            texts = driver.read_all(f"{figure} :is(.readout, .sign)", "element.textContent")
            assert texts == [demo.text, ""], (name, preset)
        reset_index = len(demo.presets)
        for index in range(reset_index, len(driver.read_all(buttons, "null"))):
            driver.click(buttons, index)
            assert driver.read_all(f"{figure} .sign", "element.textContent") == [""], name
        for selector, keys in [
            (f"{figure} :is([type=range], select)", ["End", "Home", "PageUp"]),
            (f"{figure} .grip", ["ArrowRight", "ArrowUp", "Space"]),
        ]:
            for index, html in enumerate(driver.read_all(selector, "element.outerHTML")):
                for key in keys:
                    driver.press(buttons, reset_index, "Enter")
                    before = driver.read_all(f"{figure} .marks", "element.innerHTML")
                    driver.press(selector, index, key)
                    if driver.read_all(f"{figure} .marks", "element.innerHTML") != before:
                        break
                else:
                    pytest.fail(f"{html} does not change the picture of {name}.")
        demo.close()


def run_boxes(driver, kind):
    """Run each box of this kind, and return the (status, error text) of each."""
    for index in range(len(driver.read_all(f".box.{kind}", "null"))):
        driver.click(f".box.{kind} > .actions .primary", index)
        driver.run_script("")
    expression = "[element.dataset.status, element.querySelector('.error')?.textContent]"
    return [*map(tuple, driver.read_all(f".box.{kind}", expression))]


@parametrize_chapters(COURSE.chapters)
def test_starter_code_is_not_attempted_and_solutions_pass(driver, base_url, chapter, tmp_path):
    notebook = nbformat.read(MATERIAL / "solutions" / f"{chapter}.ipynb", 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
        if cell.source.startswith("def "):
            cell.source += "\n"  # as if a student had typed it
    nbformat.write(notebook, path := tmp_path / "solved.ipynb")
    names = [exercise.name for exercise in COURSE.exercises(chapter)]

    driver.open(f"{base_url}exercises/{chapter}.html")
    assert driver.read_all(".box.answer", "element.dataset.key") == names
    assert run_boxes(driver, "answer") == [("not attempted", None)] * len(names)
    driver.upload_notebook(path)
    assert driver.read_all(".transfer .sign", "element.dataset.outcome") == ["loaded"]
    assert run_boxes(driver, "answer") == [("right", None)] * len(names)
    assert [error for _, error in run_boxes(driver, "example") if error] == []


@pytest.mark.parametrize("driver", ["Chromium", "Firefox"], indirect=True)
def test_editor_and_text_area_receive_every_printable_character(driver, base_url):
    driver.open(f"{base_url}exercises/01_loss.html")
    driver.run_script("localStorage.clear()")
    driver.click("[data-key=cost] .scratch summary")
    editor = "[data-key=cost] .scratch .cm-content"
    for selector, expression in [(editor, "element.textContent"), ("textarea", "element.value")]:
        driver.click(selector)
        driver.type_text(text := f"x = 6 / 3{PRINTABLE_ASCII}")
        assert driver.read_all(selector, expression)[0] == text
    driver.run_script("localStorage.clear()")
