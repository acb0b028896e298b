"""What a check says, as text and as HTML."""

import html
import re
from dataclasses import dataclass
from typing import Literal

type Status = Literal["right", "not attempted", "wrong"]

SYMBOLS = {"right": "✓", "not attempted": "○", "wrong": "✗"}
_COLOURS = {"right": "#009E73", "not attempted": "#888888", "wrong": "#D55E00"}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of `check`. It displays itself, and is true if the answer is right."""

    exercise: str
    status: Status
    summary: str
    mistake: str = ""  # a few words that the class report counts by
    example: str = ""  # a failing input, with the expected and the actual value
    printed: str = ""
    share_right: float = 0.0  # the share of the inputs on which the answer was right
    diagnosis: str = ""  # the kind of fault, where it is no known mistake and one was found
    lines: tuple[int, ...] = ()  # that the diagnosis points to, counted within their cell

    @property
    def passed(self) -> bool:
        return self.status == "right"

    @property
    def message(self) -> str:
        return f"{self.summary}\n\n{self.example}".strip()

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        text = f"{SYMBOLS[self.status]} {self.exercise}: {self.message}"
        return f"{text}\n\nIt printed:\n{self.printed}" if self.printed else text

    def _repr_html_(self) -> str:
        symbol, colour = SYMBOLS[self.status], _COLOURS[self.status]
        body = f"<b>{symbol} {html.escape(self.exercise)}</b>: {inline_html(self.summary)}"
        body = body.replace("\n", "<br>")
        for block in (self.example, self.printed and f"It printed:\n{self.printed}"):
            if block:
                body += (
                    f'<pre style="margin:.6em 0 0;white-space:pre-wrap">{html.escape(block)}</pre>'
                )
        return panel(body, colour)


def inline_html(text: str) -> str:
    """Escaped text in which `backticks` mark code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text))


def panel(body: str, colour: str) -> str:
    # The classes keep MathJax from reading a pair of dollar signs as a formula.
    style = f"border-left:4px solid {colour};background:{colour}14;padding:.6em .9em;max-width:52em"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'
