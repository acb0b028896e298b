"""Cut a cell that has a syntax error into pieces, so that the error spoils only its own."""

import re
from collections.abc import Callable, Iterator

from course_runtime.checker.execution import error_text

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
CONTINUES = re.compile(r"$|[\s#)\]}]|(else|elif|except|finally)\b")
LONGEST_JOIN = 12  # pieces; a string or a bracket may hold lines that start at the margin


def pieces(cell: str, parse: Callable[[str], object]) -> Iterator[tuple[str, str]]:
    """Each piece, padded to keep its line numbers, with the words for its error if it has one."""
    lines = cell.split("\n")
    starts = [
        number
        for number, line in enumerate(lines)
        if number == 0 or not (CONTINUES.match(line) or lines[number - 1].startswith("@"))
    ] + [len(lines)]
    first = 0
    while first < len(starts) - 1:
        ends = range(first + 1, min(first + 1 + LONGEST_JOIN, len(starts)))
        texts = ["\n".join(lines[starts[first] : starts[last]]) for last in ends]
        joined = next((n for n, text in enumerate(texts) if not _fault(text, parse)), 0)
        yield "\n" * starts[first] + texts[joined], _fault(texts[joined], parse)
        first += joined + 1


def _fault(text: str, parse: Callable[[str], object]) -> str:
    try:
        parse(text)
    except SyntaxError as error:
        place = f"the line `{error.text.strip()[:200]}`" if error.text else "it"
        cause = re.sub(r" (on line \d+|\(detected at line \d+\))", "", error.msg)
        return f"Python cannot read {place}: `{type(error).__name__}: {cause[:200]}`."
    except UNPARSABLE as error:
        return f"Python cannot read it: `{error_text(error)}`."
    return ""
