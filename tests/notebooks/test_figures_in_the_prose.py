"""Every figure in a chapter's prose is one that a cell computes or a test asserts."""

import ast
import math
import re
from pathlib import Path

import nbformat
import pytest

from course_runtime.questions import read_questions
from course_tools.paths import notebooks

NUMBER = re.compile(
    r"(?<![\w.])(\d+(?:(?:,|\{,\})\d{3}(?!\d))*(?:\.\d+)?)"
    r"(?:e([+-]?\d+)| *\\times *10\^\{?(-?\d+)|\$? (thousand|million|billion)|(\\?%))?"
)
WORDS = {"thousand": 3, "million": 6, "billion": 9}
every_chapter = pytest.mark.parametrize("path", notebooks(), ids=lambda path: f"ch{path.stem}")


def readings(found):
    """Each (value, last digit) that a number may stand for: 12% is 12 or 0.12, and no other."""
    plain = re.sub(r"[{},]", "", found[1])
    whole, _, decimals = plain.partition(".")
    last_digit = -len(decimals) or len(whole) - len(whole.rstrip("0"))
    if power := found[2] or found[3]:
        powers = [int(power)]
    else:  # prices are often counted in thousands, and shares in percent
        powers = {0, WORDS.get(found[4], 0), -2 * bool(found[5])}
    return [(float(plain) * 10.0**n, 10.0 ** (last_digit + n)) for n in powers]


def is_figure(found):
    """A small count or a year is not one, and nor is a number with one significant digit."""
    is_count = re.fullmatch(r"\d\d|(18|19|20)\d\d", found[1]) and found[0] == found[1]
    return len(re.sub(r"\D", "", found[1]).strip("0")) > 1 and not is_count


def chapter_tests(path):
    return Path(__file__).with_name(f"test_{path.stem}.py").read_text("utf-8")


def numbers_in(texts):
    return [value for found in NUMBER.finditer(" ".join(texts)) for value, _ in readings(found)]


def evidence(path):
    """Results, which the prose may round, and the code's inputs, which it must give exactly."""
    code = [ast.parse(chapter_tests(path))]
    statements = (ast.unparse(node) for node in ast.walk(code[0]) if isinstance(node, ast.stmt))
    results = [text for text in statements if re.match(r"[\w.]*assert", text)]
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "code":
            code.append(ast.parse(cell.source))
            if "nbval-ignore-output" not in cell.metadata.get("tags", []):
                results += (o.get("text") or o.data.get("text/plain", "") for o in cell.outputs)
    return numbers_in(results), numbers_in(map(ast.unparse, code))


def figures(path):
    texts = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown"]
    for question in read_questions(path.parent / "src" / f"{path.stem}.py").values():
        texts += [question.asked, question.answer.said, question.answer.reason]
    text = re.sub(
        r"## Credits and further reading.*?(?=\*\*(Practise|Next))",
        "",
        "\n".join(texts),
        flags=re.S,
    )
    text = re.sub(r"\]\([^)]*\)|\*\*Time:.*|(?i:exercises?) [\d.]+( (and|to) [\d.]+)?", "", text)
    return [found for found in NUMBER.finditer(text) if is_figure(found)]


def is_backed(found, known, times=1):
    """Whether the figure has evidence, after it is multiplied and written with as many digits."""
    results, inputs = known
    for value, unit in readings(found):
        unit *= 10.0 ** round(math.log10(times))
        written = round(times * value / unit) * unit
        if any(abs(result - written) <= 0.5001 * unit for result in results):
            return True
        if any(math.isclose(given, written) for given in inputs):
            return True
    return False


@every_chapter
def test_each_figure_is_computed_or_tested(path):
    known = evidence(path)
    assert [found[0] for found in figures(path) if not is_backed(found, known)] == []


@pytest.mark.slow
@pytest.mark.parametrize("times", [1000, 0.001, 1.3])
def test_wrong_figures_would_be_noticed(times):
    """Not all of them: a wrong figure may equal another number in its chapter."""
    passed = []
    for path in notebooks():
        known = evidence(path)
        passed += [is_backed(found, known, times) for found in figures(path)]
    assert len(passed) > 100 and sum(passed) < 0.2 * len(passed)


@every_chapter
def test_each_answer_that_is_a_number_is_tested(path):
    questions = read_questions(path.parent / "src" / f"{path.stem}.py").values()
    names = [question.name for question in questions if question.takes_a_number]
    assert [name for name in names if f'"{name}"' not in chapter_tests(path)] == []
