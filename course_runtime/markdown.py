"""Markdown with mathematics as HTML. Any HTML in it stays text."""

import html
import re
from contextlib import suppress
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_CONVERTER = LatexToMathML(fancy_error=False)
# Deep nesting overflows the converter's stack, which ends the process. A macro can nest unseen.
MOST_NESTING = 800
_NESTS = re.compile(r"[{\\^_]")
_MACRO = re.compile(r"\\(\w*command|\w?def|let|Declare)")
# A radical has a minimum size, so around a short letter it would hang below the baseline.
ROOT_WITH_STRUT = '<msqrt><mspace height="0.75em"></mspace>'


def _formula(latex: str, options: dict[str, Any]) -> str:
    if len(_NESTS.findall(latex)) <= MOST_NESTING and not _MACRO.search(latex):
        with suppress(LatexError, UnicodeError):
            is_block = options["display_mode"]
            mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=is_block)
            return mathml.replace("<msqrt>", ROOT_WITH_STRUT)
    return f"<code>{html.escape(latex)}</code>"


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Only pasted pictures. Any other would be fetched where a page is put in a notebook."""
        return url.startswith(("data:image/png;", "data:image/jpeg;"))


@cache
def _create_parser() -> MarkdownIt:
    return (
        _Markdown("js-default")
        .use(dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False)
        .use(amsmath_plugin, renderer=lambda latex: _formula(latex, {"display_mode": True}))
        .disable(["link", "autolink"])
    )


def typeset(markdown: str) -> str:
    """Return `markdown` as HTML, with its formulas as MathML."""
    return _create_parser().render(markdown)
