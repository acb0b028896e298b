"""Assertions on the names and numbers in a message, independent of its wording."""

import math
import re
from contextlib import contextmanager

import pytest

NUMBER = re.compile(
    r"(?<![\w.])([-−]?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:e[-+]?\d+)?)(?: (million|billion))?"
)
MULTIPLIERS = {None: 1, "million": 1e6, "billion": 1e9}


def extract_numbers(text):
    """Return the numbers in `text`, in order. "−1,250", "4e-7" and "3 million" are one each."""
    return [
        float(match[1].replace(",", "").replace("−", "-")) * MULTIPLIERS[match[2]]
        for match in NUMBER.finditer(text)
    ]


def mask_numbers(text):
    """Return `text` with "#" for each number, to compare which message template was used."""
    return NUMBER.sub("#", text)


def contains_value(text, value):
    """Return whether `text` has `value`: a string as a whole token, or a number in any format."""
    if isinstance(value, str):
        start = r"(?<!\w)" if re.match(r"\w", value) else ""
        end = r"(?!\w)" if re.search(r"\w$", value) else ""
        return re.search(start + re.escape(value) + end, text) is not None
    return any(math.isclose(number, value) for number in extract_numbers(text))


def assert_contains(text, *values):
    """Assert that `text` contains each of `values`, in any order."""
    __tracebackhide__ = True
    missing = [value for value in values if not contains_value(text, value)]
    assert not missing, f"{missing} not found in {text!r}"


@contextmanager
def assert_raises_with(exception_type, *values):
    """Assert that the block raises `exception_type` with each of `values` in its message."""
    __tracebackhide__ = True
    with pytest.raises(exception_type) as caught:
        yield caught
    assert_contains(str(caught.value), *values)


def get_error_message(exception_type, function, *args, **kwargs):
    """Return the message of the `exception_type` that `function(*args, **kwargs)` must raise."""
    with pytest.raises(exception_type) as caught:
        function(*args, **kwargs)
    return str(caught.value)
