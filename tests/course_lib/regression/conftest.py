import warnings

import pytest

from course_lib import add_intercept, standardize
from course_lib.datasets import toy_houses


@pytest.fixture(autouse=True)
def no_stray_warnings():
    with warnings.catch_warnings(action="error"):
        yield


@pytest.fixture
def raw():
    houses = toy_houses()
    return add_intercept(houses.features), houses.y


@pytest.fixture
def scaled(raw):
    return standardize(raw[0])[0], raw[1]
