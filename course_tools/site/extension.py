"""A Sphinx extension: MathML, the menu's numbers, and repairs to links and docstrings."""

import re
from typing import Any

from docutils import nodes
from math_core import LatexError, LatexToMathML
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from course_runtime.markdown import ROOT_WITH_STRUT
from course_runtime.questions.rendering import FOLDER as QUESTIONS
from course_tools.exceptions import CourseError

CONVERTER = LatexToMathML(fancy_error=False)
ARGUMENT = re.compile(r"(\w+(?:, \w+)*)(?:: +|  +)(.*)")
CODE_OR_MARKUP = re.compile(r"(`[^`]*`)|([*|]|_\b)")
MENU_NUMBER = re.compile(r'(?<=">)(\d+[a-z]?|[A-Z]2?)\. ')
# myst-nb gives every collapsed cell one aria-label, which hides the summary's visible text.
SUMMARY_WITH_LABEL = re.compile(r'<summary aria-label="[^"]*">')


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_html_math_renderer("mathml", (write_formula, None), (write_formula, None))
    app.connect("doctree-read", keep_punctuation_with_formula)
    app.connect("doctree-read", unlink_absent_files)
    app.connect("autodoc-process-docstring", docstring_as_rst)
    app.connect("html-page-context", finish_page, priority=600)  # after furo makes the menu
    # In the page itself, since a browser loads no module from the disk.
    app.add_js_file(None, type="module", body=(QUESTIONS / "question.js").read_text("utf-8"))
    app.add_js_file("live/page.js", type="module")
    return {"parallel_read_safe": True}


def finish_page(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    menu = context["furo_navigation_tree"]
    context["furo_navigation_tree"] = MENU_NUMBER.sub(r'<span class="numeral">\1</span> ', menu)
    if "body" in context:
        context["body"] = SUMMARY_WITH_LABEL.sub("<summary>", context["body"])
    if name == "search":
        app.add_js_file("search.js", loading_method="defer")


def write_formula(writer: HTML5Translator, node: nodes.Element) -> None:
    """Browsers draw MathML themselves, so a page needs no script for its mathematics."""
    latex, block = node.astext(), isinstance(node, nodes.math_block)
    try:
        mathml = CONVERTER.convert_with_local_state(latex, displaystyle=block)
    except LatexError as error:
        page = writer.builder.current_docname
        raise CourseError(f"Cannot typeset ${latex}$ in {page}: {error}") from None
    mathml = mathml.replace("<msqrt>", ROOT_WITH_STRUT)
    writer.body.append(f'<div class="formula">{mathml}</div>\n' if block else mathml)
    raise nodes.SkipNode


def keep_punctuation_with_formula(app: Sphinx, doctree: nodes.document) -> None:
    """A browser would break the line between a formula and its comma."""
    for formula in list(doctree.findall(nodes.math)):
        after = formula.next_node(descend=False, siblings=True)
        if isinstance(after, nodes.Text) and (marks := re.match(r"[.,;:?!)’]+", after)):
            # By position: `replace` would take the first text that reads the same.
            formula.parent[formula.parent.index(formula) + 1] = nodes.Text(after[marks.end() :])
            both = formula.deepcopy(), nodes.Text(marks[0])
            formula.replace_self(nodes.inline("", "", *both, classes=["unbroken"]))


def unlink_absent_files(app: Sphinx, doctree: nodes.document) -> None:
    """A link to a file that this site leaves out, such as a solution, becomes its own text."""
    for link in list(doctree.findall(addnodes.pending_xref)):
        if link["reftype"] == "myst" and not link["refdomain"] and link["reftarget"][:1] != "#":
            link.replace_self(link[0].children)


def docstring_as_rst(
    app: Sphinx, kind: str, name: str, obj: Any, options: Any, lines: list[str]
) -> None:
    """Our docstrings are plain text, in which a paragraph may list `argument: meaning`."""
    listing = False
    for number, line in enumerate(lines):
        argument = ARGUMENT.fullmatch(line)
        if number == 0 or not lines[number - 1]:
            listing = number > 0 and argument is not None
        if listing and line:
            line = f"- `{argument[1]}`: {argument[2]}" if argument else f"  {line.strip()}"
        lines[number] = CODE_OR_MARKUP.sub(lambda found: found[1] or "\\" + found[2], line)
