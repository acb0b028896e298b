"""The style and font for MathML in a notebook or a lecture. Many computers have no math font."""

import base64
from pathlib import Path

MATH_FONT = Path(__file__).with_name("course-math.woff2")  # made by scripts/subset_math_font.py


def build_math_stylesheet() -> str:
    """Return math.css with its font embedded, so that it needs no server."""
    font = base64.b64encode(MATH_FONT.read_bytes()).decode()
    stylesheet = MATH_FONT.with_name("math.css").read_text("utf-8")
    return stylesheet.replace(MATH_FONT.name, f"data:font/woff2;base64,{font}")
