"""The site's pages, read as files and driven in Chromium, without starting Python in them."""

import inspect
import io
import re
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

import course_lib
from course_lib import textbook
from course_runtime.checker.registry import COURSE

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning:myst_parser.*")

LIVE_SITE = pytest.param("live_site", marks=pytest.mark.slow)
on_sample_site = pytest.mark.parametrize("site", ["sample_site"], indirect=True)
on_live_site = pytest.mark.parametrize("site", [LIVE_SITE], indirect=True)
on_both_sites = pytest.mark.parametrize("site", ["sample_site", LIVE_SITE], indirect=True)

TIMEOUT = {"timeout": 60_000}
PHONE = {"width": 360, "height": 740}
WCAG_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}


def list_files(root):
    return [path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()]


def get_page_name(path):
    return f"{path.parent.name}/{path.stem}.html"


def read_cells(path):
    return nbformat.read(path, 4).cells


def read_prose(path):
    return "\n".join(cell.source for cell in read_cells(path) if cell.cell_type == "markdown")


def read_outputs(path):
    return [output for cell in read_cells(path) for output in cell.get("outputs", [])]


def run_search(page, base_url, query):
    """Type `query` in the search box, and return the results once all have their summaries."""
    page.goto(f"{base_url}docs/glossary.html")
    page.locator("input[name=q]").click()
    page.keyboard.type(f"{query}\n")
    expect(page.locator(".search-summary")).to_contain_text(re.compile(r"\d"), **TIMEOUT)
    summary_count = page.locator(".search > li:not(.kind-object)").count()
    expect(page.locator(".search .context")).to_have_count(summary_count, **TIMEOUT)
    return page.locator(".search > li")


def assert_no_axe_violations(page, url, color_scheme, width, selector="article"):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=color_scheme)
    page.goto(url)
    page.wait_for_selector("body[data-live]")
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    results = Axe().run(page, selector, WCAG_AA | {"resultTypes": ["violations"]})
    assert results.violations_count == 0, results.generate_report()


@on_both_sites
def test_build_prints_no_warning(site):
    assert site.stderr == ""


@on_both_sites
def test_menu_lists_every_notebook_and_doc(site):
    menu = {link["href"] for link in site.html["index.html"].select(".sidebar-tree a")}
    sources = site.list_notebooks("notebooks", "exercises")
    sources += [*site.material_directory.glob("docs/*.md"), *site.root.glob("assignments/*.ipynb")]
    assert menu == {*map(get_page_name, sources), "library.html", "textbook.html"}


@on_both_sites
def test_next_and_previous_links_follow_chapter_order(site):
    paths = site.list_notebooks("notebooks")
    for first, second in zip(paths, paths[1:]):
        next_link = site.html[get_page_name(first)].select_one(".next-page")
        previous_link = site.html[get_page_name(second)].select_one(".prev-page")
        assert next_link["href"] == f"{second.stem}.html"
        assert previous_link["href"] == f"{first.stem}.html"


@on_both_sites
def test_internal_links_resolve_to_files_and_anchors(site):
    ids = {site.root / name: {t["id"] for t in html(id=True)} for name, html in site.html.items()}
    broken_links = []
    for name, html in site.html.items():
        path = site.root / name
        for link in {tag[key] for key in ("href", "src") for tag in html(attrs={key: True})}:
            url = urlsplit(link)
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            exists = target.is_file() and (not url.fragment or unquote(url.fragment) in ids[target])
            if not url.scheme and not exists:
                broken_links.append((name, link))
    assert broken_links == []


@on_live_site
def test_links_between_notebooks_point_to_their_pages(site):
    for path in site.list_notebooks("notebooks", "exercises"):
        targets = re.findall(r"\]\(([\w./]+)\.(?:ipynb|md)[#)]", read_prose(path))
        links = site.html[get_page_name(path)].select("article a")
        actual = {link["href"].partition("#")[0] for link in links}
        assert {f"{target}.html" for target in targets} <= actual, path.name


@on_both_sites
def test_every_page_links_to_student_edition(site):
    link = site.html["index.html"].select_one("#get-the-full-course a[download]")["href"]
    assert "README.md" in ZipFile(site.root / link).namelist()
    for name, html in site.html.items():
        assert html.select("footer a[href$='#get-the-full-course']"), name


@on_both_sites
def test_every_formula_is_converted_to_mathml(site):
    for name, html in site.html.items():
        for text in html.select_one("[role=main]")(string=re.compile(r"\$|\\[a-zA-Z]{2}")):
            is_code = text.find_parent(["code", "pre", "script"])
            assert is_code or text.find_parent(class_="demo"), f"{name}: {text}"
        assert not html("merror"), name
    for path in site.list_notebooks("notebooks"):
        questions = [o for o in read_outputs(path) if "question" in o.get("metadata", {})]
        prose = "\n".join([read_prose(path), *(o.data["text/markdown"] for o in questions)])
        formulas = re.findall(r"\$\$.+?\$\$|\$.+?\$", re.sub("`.*?`", "", prose), re.DOTALL)
        assert len(site.html[get_page_name(path)].select("article math")) == len(formulas), path


@on_both_sites
def test_images_keep_their_alt_text(site):
    for path in site.list_notebooks("notebooks"):
        images = [output for output in read_outputs(path) if "image/png" in output.get("data", {})]
        actual = [image["alt"] for image in site.html[get_page_name(path)].select("article img")]
        assert actual == [image.metadata["image/png"].alt for image in images]


@on_sample_site
def test_reference_documents_library_and_textbook(site):
    for name in course_lib.__all__:
        assert site.html["library.html"].find(id=f"course_lib.{name}").find_next("dd").text.strip()
    assert inspect.getsource(textbook.loss).strip() in site.html["textbook.html"].text
    options = site.html["library.html"].find(id="course_lib.select_columns").find_next("ul")
    assert "restarts" in [item.code.text for item in options("li")]


@on_sample_site
def test_glossary_rows_have_chinese_translations(site):
    rows = site.html["docs/glossary.html"].select("article tbody tr")
    assert rows and [row.text for row in rows if not re.search("[\u4e00-\u9fff]", row.text)] == []


@on_both_sites
def test_site_contains_no_solution(site):
    assert not [
        name for name in list_files(site.root) if re.search(r"solution|_sources|\.py$", name)
    ]
    assert "solutions/" not in (site.root / "searchindex.js").read_text("utf-8")
    downloads = [cell.source for path in site.root.rglob("*.ipynb") for cell in read_cells(path)]
    for archive in map(ZipFile, site.root.rglob("*.zip")):
        assert not [name for name in archive.namelist() if name.startswith("solutions/")]
        texts = (name for name in archive.namelist() if name.endswith((".py", ".json", ".md")))
        downloads += [archive.read(name).decode() for name in texts]
    published = "\n".join([*(html.text for html in site.html.values()), *downloads])
    paths = site.list_notebooks("solutions")
    transfer_names = {e.name for path in paths for e in COURSE.exercises(path.stem) if e.transfer}
    secrets = [
        cell.source.strip()
        for path in paths
        for cell in read_cells(path)
        if {"solution", "answer"} & {*cell.metadata.get("tags", [])}
        or transfer_names & {*re.findall(r"def (\w+)", cell.source)}
    ]
    assert len(secrets) > len(transfer_names) > 0
    assert [secret for secret in secrets if secret in published] == []
    # Rendering changes a Markdown cell's text, so also search for its bold heading.
    headings = {match[1] for secret in secrets if (match := re.match(r"\*\*(.+?)\*\*", secret))}
    for name in map(get_page_name, site.list_notebooks("exercises")):
        assert not headings & {tag.text for tag in site.html[name].select("article strong")}, name


@on_live_site
def test_site_size_is_under_60_mb(site):
    assert sum((site.root / name).stat().st_size for name in list_files(site.root)) < 60e6


@on_both_sites
def test_page_opened_from_disk_shows_images_questions_and_notice(page, site):
    page.goto((site.root / "notebooks" / "01_loss.html").as_uri())
    expect(page.locator(".asleep code")).to_be_visible()
    image = page.locator("[data-demo=FitALine] img")
    image.scroll_into_view_if_needed()
    expect(image).to_have_js_property("naturalWidth", 1350, **TIMEOUT)
    question = page.locator("form.prediction:has(.options)").first
    question.locator(".options button").first.click()
    expect(question.locator(".noted")).to_be_visible()


@on_sample_site
def test_page_has_no_global_keyboard_shortcuts(page, base_url):
    page.goto(url := f"{base_url}exercises/01_loss.html")
    page.evaluate("""() => {
        window.consumedKeys = [];
        addEventListener("keydown", (e) => e.defaultPrevented && consumedKeys.push(e.key));
    }""")
    page.locator(".box.answer pre").first.click()  # like the editor, it is not a form control
    page.keyboard.type("".join(map(chr, range(33, 127))))
    for key in ("ArrowLeft", "ArrowRight", "Escape", "Enter"):
        page.keyboard.press(key)
    assert page.evaluate("consumedKeys") == [] and page.url == url
    expect(page.locator("input[name=q]")).to_have_value("")


@on_live_site
@pytest.mark.parametrize(
    ("query", "chapter"),
    [
        ("Givens rotation", "10b_"),
        ("regularization", "06c_"),
        ("SGD", "05b_"),
        ("SVD", "06b_"),
        ("standardizing", "04_"),
    ],
)
def test_search_ranks_chapter_first_for_term_or_synonym(page, base_url, query, chapter):
    first_link = run_search(page, base_url, query).first.locator("a")
    assert first_link.get_attribute("href").startswith(f"notebooks/{chapter}")


@on_live_site
def test_search_summaries_quote_prose_with_formulas(page, base_url, site):
    results = run_search(page, base_url, "gradient").filter(has=page.locator(".context"))
    assert results.locator("math").count() > 0
    for result in results.all():
        html = site.html[result.locator("a").get_attribute("href").partition("#")[0]]
        prose = {p.text for p in html.select("article p:not(.cell *, details *)")}
        assert result.locator(".context").text_content() in {*prose, ""}


@on_both_sites
def test_front_page_links_to_chapters_in_order(site):
    front_page = site.html["index.html"]
    expected = [*map(get_page_name, site.list_notebooks("notebooks"))]
    assert front_page.select_one(".invitation a")["href"] == expected[0]
    assert [link["href"] for link in front_page.select(".contents-list a")] == expected
    assert all(summary.text for summary in front_page.select(".contents-list p"))


@on_both_sites
def test_every_chapter_has_goals_block(site):
    for path in site.list_notebooks("notebooks"):
        assert site.html[get_page_name(path)].select_one(".goals strong"), path.name


@on_both_sites
def test_pages_omit_or_annotate_jupyter_instructions(site):
    jupyter = r"Run All|Shift \+ Enter|Ctrl \+ S|Line Numbers|new cell|run its cell|cells? again"
    for path in site.list_notebooks("notebooks", "exercises"):
        for paragraph in site.html[get_page_name(path)].select("article p"):
            assert paragraph.select(".web-note") or not re.search(jupyter, paragraph.text), path


@on_live_site
def test_short_square_root_aligns_with_baseline(page, base_url, site):
    name = next(name for name, html in site.html.items() if html.select("p msqrt > mi"))
    page.goto(base_url + name)
    offsets = page.evaluate("""async () => {
        await document.fonts.ready;
        const getBottom = (element) => element.getBoundingClientRect().bottom;
        const letters = [...document.querySelectorAll("p msqrt > mi")];
        return letters.map((letter) => getBottom(letter.parentNode) - getBottom(letter));
    }""")
    assert 0 < max(offsets) < 7


@on_live_site
def test_wide_output_wraps_or_shows_scroll_hint(page, base_url):
    page.set_viewport_size(PHONE)
    page.goto(f"{base_url}notebooks/13_your_own_data.html")
    page.wait_for_selector(".cell_output pre.scrolls")
    hints = page.locator(".cell_output pre").evaluate_all("""(outputs) => outputs
        .filter((output) => output.scrollWidth > output.clientWidth)
        .map((output) => getComputedStyle(output, "::after").content)""")
    assert hints and not {"none", '""'} & {*hints}
    expect(page.locator(".wraps").first).to_have_css("white-space", "pre-wrap")


@on_live_site
def test_figure_has_dark_background_in_dark_mode(page, base_url):
    page.emulate_media(color_scheme="dark")
    page.goto(f"{base_url}notebooks/02b_step_limit.html")
    screenshot = page.locator(".cell_output > img").first.screenshot()
    assert max(Image.open(io.BytesIO(screenshot)).convert("RGB").getpixel((3, 3))) < 40


@on_live_site
def test_pages_fit_phone_and_request_only_their_own_origin(page, base_url, site):
    bad_urls = []
    page.route(
        lambda url: not url.startswith(base_url),
        lambda route: bad_urls.append(route.request.url) or route.abort(),
    )
    page.on("response", lambda response: response.status >= 400 and bad_urls.append(response.url))
    page.set_viewport_size(PHONE)
    for name in site.html:
        page.goto(base_url + name)
        width = page.evaluate("""async () => {
            document.querySelectorAll("details").forEach((each) => (each.open = true));
            await document.fonts.ready;
            for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
            return document.documentElement.scrollWidth;
        }""")
        assert width <= PHONE["width"], name
    assert bad_urls == []


@on_both_sites
def test_chapter_on_phone_has_legible_text_and_stacked_panels(page, base_url):
    page.set_viewport_size(PHONE)
    page.goto(f"{base_url}notebooks/01_loss.html")
    page.wait_for_selector("body[data-live]")
    expect(page.locator(".asked p").first).to_have_css("font-size", "16px")
    fonts = page.evaluate("async () => [...(await document.fonts.ready)].map((f) => f.status)")
    assert fonts == ["loaded"]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    first, second = (p.bounding_box() for p in page.locator("[data-demo=FitALine] .panel").all())
    assert first["width"] > 300 and second["y"] > first["y"] + first["height"] - 1


@on_sample_site
def test_formula_sheet_prints_on_one_page(page, base_url):
    page.goto(f"{base_url}docs/formulas.html")
    page.evaluate("async () => void (await document.fonts.ready)")
    margin = dict.fromkeys(("top", "bottom", "left", "right"), "1cm")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper, margin=margin))) == 1


@on_sample_site
def test_axe_finds_no_violation_in_questions_and_collapsed_cells(page, base_url):
    url = f"{base_url}notebooks/01_loss.html"
    assert_no_axe_violations(page, url, "light", 360, "form.question, article summary")


@on_live_site
@pytest.mark.parametrize(
    ("name", "color_scheme", "width"),
    [
        ("index.html", "light", 1280),
        ("notebooks/00_start_here.html", "dark", 1280),
        ("notebooks/01_loss.html", "light", 360),
        ("exercises/01_loss.html", "dark", 360),
        ("docs/formulas.html", "light", 360),
        ("library.html", "light", 1280),
    ],
)
def test_axe_finds_no_violation_in_live_page(page, base_url, name, color_scheme, width):
    assert_no_axe_violations(page, base_url + name, color_scheme, width)
