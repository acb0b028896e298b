"""Numbers as people type them: 1,234.5 and 1.234,5, (12) for −12, $5 and 5 kg."""

import re
from collections.abc import Iterable

MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"})
# These stand for a missing number, but among text they may mean something.
_WORDS = "- -- – — . .. na n.a. n/a nan none null #n/a #div/0! #value! #ref! #num! #name? #null!"
NO_NUMBER = frozenset(f"{_WORDS} {_WORDS.upper()} {_WORDS.title()} N/a".split())

_PLAIN_SIGNS = str.maketrans("−–－．’\u202f\u2009", "---.'  ")
_DIGITS = {
    ".": re.compile(r"[1-9]\d{0,2}(,\d\d)*([,' ]\d{3})+(\.\d*)?|\d+\.?\d*|\.\d+"),
    ",": re.compile(r"[1-9]\d{0,2}([.' ]\d{3})+(,\d+)?|\d+(,\d+)?|,\d+"),
}
_NUMBER = re.compile(
    r"""(?P<sign>[-+(]?) (?P<currency>[A-Z]{0,2}[$€£¥￥₹₩]|) \ ? (?P<inner_sign>[-(]?)
    (?P<digits>[\d.,][\d.,' ]*?) (?P<exponent>[eE][-+]?\d+|)
    (?P<last_sign>-$|) \ ? (?P<unit>(?:[^\W\d_]|[%$€£¥°℃℉㎡])[^\d()]{0,9}|) \)?""",
    re.VERBOSE,
)


def parse(cell: str | float) -> tuple[str | None, dict[str, float]]:
    """A cell's unit, and its value under each decimal mark that fits. Text gives None and {}."""
    if not isinstance(cell, str) or re.fullmatch(r"(?ai)[-+]?(\d+|inf|infinity)", cell):
        return "", dict.fromkeys(".,", float(cell))
    match = _NUMBER.fullmatch(cell.translate(_PLAIN_SIGNS))
    if not match or cell.count("(") != cell.count(")"):
        return None, {}
    sign = "-" if match["sign"] in ("-", "(") or match["inner_sign"] or match["last_sign"] else ""
    values = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(match["digits"]):
            digits = re.sub(rf"[^\d{mark}]", "", match["digits"]).replace(mark, ".")
            values[mark] = float(sign + digits + match["exponent"])
    return (match["currency"] + match["unit"] if values else None), values


def is_number(cell: str) -> bool:
    """Whether the cell is a number, a sum of money or a percentage. "1st floor" is not."""
    unit, _ = parse(cell)
    return unit is not None and not any(map(str.isalpha, unit))


def find_decimal_mark(rows: Iterable[list[str]], sep: str, notes: list[str]) -> str | None:
    """The decimal mark, if the rows agree on one. 0,5 and 1,234.5 leave no choice."""
    ones = str.maketrans("23456789", "1" * 8)  # one cell of each shape is enough
    cells = {c.translate(ones): c for row in rows for c in row[:1000] if "." in c or "," in c}
    numbers = {cell: values for cell in cells.values() if (values := parse(cell)[1])}
    if proven := {mark for values in numbers.values() if len(values) == 1 for mark in values}:
        if proven == {","}:
            notes.append("Read the comma as the decimal mark.")
        return proven.pop() if len(proven) == 1 else None
    # Only where semicolons or tabs separate the cells is 1.234 at all likely to mean 1234.
    if sep == ";" or "," in "".join(numbers):
        return None
    if sep == "\t" and numbers:
        notes.append(f"Read the point in {min(numbers)} as a decimal. If not, pass decimal=','.")
    return "."
