"""Sphinx's settings for the web edition."""

from course_runtime.figures.widget_view import FOLDER as DEMOS
from course_runtime.questions.rendering import FOLDER as QUESTIONS

project = html_title = "Fit and Choose"
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.githubpages",
    "course_tools.site.extension",
]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
smartquotes = False  # an option such as --out or sep=" " must read as it is typed

default_role = "code"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
toc_object_entries_show_parents = "hide"

COLOURS = {  # light, dark
    "color-brand-primary": ("#00639c", "#6cc0f0"),
    "color-brand-content": ("#00639c", "#6cc0f0"),
    "color-brand-visited": ("#00639c", "#6cc0f0"),
    "color-foreground-primary": ("#22211f", "#dfddd8"),
    "color-foreground-secondary": ("#5c5953", "#aaa8a2"),
    "color-foreground-muted": ("#66635c", "#9d9b95"),
    "color-background-primary": ("#fffefb", "#16171a"),
    "color-background-secondary": ("#f6f4ef", "#1e2024"),
    "color-background-border": ("#e4e0d7", "#33363b"),
}
html_theme = "furo"
html_theme_options = {
    # No page-level shortcuts: Sphinx's handlers would take "/" and the arrows from the code editor.
    "enable_search_shortcuts": False,
    "navigation_with_keys": False,
    "top_of_page_buttons": [],
    "light_css_variables": {name: light for name, (light, _) in COLOURS.items()},
    "dark_css_variables": {name: dark for name, (_, dark) in COLOURS.items()},
}
templates_path = ["templates"]
pygments_style = "a11y-high-contrast-light"
pygments_dark_style = "github-dark"
html_math_renderer = "mathml"
html_static_path = ["static", str(DEMOS / "demo.css"), str(QUESTIONS / "question.css")]
html_css_files = ["demo.css", "question.css", "live.css", "course.css"]
html_js_files = [("scrolling.js", {"defer": "defer"})]
html_favicon = "static/icon.svg"
html_copy_source = html_show_copyright = html_scaled_image_link = False
html_use_index = html_domain_indices = False
