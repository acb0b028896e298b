"""Numbers as people say and type them."""

import math
import re

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN = {raised: plain for plain, raised in SUPERSCRIPTS.items()} | {ord("−"): "-"}
_WORDS = {"billion": 9, "million": 6, "thousand": 3}


def say(value: float) -> str:
    """The value, to 12 significant digits: "0.05", "2,000", "2.5 million", "9 × 10⁻⁷"."""
    for word in ("billion", "million"):
        size = 10 ** _WORDS[word]
        if abs(value) >= size and value % (size // 100) == 0:
            return f"{say(value / size)} {word}"
    if 0 < abs(value) < 1e-4:
        digits, _, power = f"{value:.12g}".partition("e")
        return f"{say(float(digits))} × 10{str(int(power)).translate(SUPERSCRIPTS)}"
    return f"{value:z,.12g}".replace("-", "−")


def understand(typed: str) -> float:
    """The number that was typed: as `say` writes it, as in code, or as 0,5 or 1/3."""
    text = re.sub(r"[\s'’]", "", typed.lower())
    text = re.sub(r"^10(?=\^|\*\*|[⁻⁰¹²³⁴-⁹])", "1×10", text).translate(_PLAIN)
    text = re.sub(r"[×x*]10(\^|\*\*)?", "e", text)
    for word, power in _WORDS.items():
        text = text.replace(word, f"e{power}")
    in_thousands = re.match(r"-?[1-9]\d{0,2}(,\d{3})+(?![\d,])", text)
    top, slash, bottom = text.replace(",", "" if in_thousands else ".").partition("/")
    try:
        value = float(top) / float(bottom if slash else 1)
    except ValueError, ZeroDivisionError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"“{typed[:40]}” is not a number.")
    return value
