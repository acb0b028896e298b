from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from course_lib.precision import precision
from course_lib.validation import (
    as_array,
    as_coefficients,
    as_count,
    as_number,
    as_problem,
    in_column_order,
    require_same_rows,
)
from tests.message_data import assert_raises_with, contains_value, get_error_message


@pytest.mark.parametrize(
    "values",
    [
        [[1, 0], [2, 1]],
        np.array([[1, 0], [2, 1]], dtype=np.uint8),
        np.array([[1, 0], [2, 1]], dtype=np.float32),
        np.ma.array([[1, 0], [2, 1]]),
        [[Decimal(1), 0], [2, True]],
        pd.DataFrame({"a": [1.0, 2.0], "b": [False, True]}),
        pd.DataFrame({"a": [1, 2], "b": [0, 1]}, dtype="Int64"),
    ],
)
def test_tables_of_numbers_become_float64(values):
    assert_array_equal(as_array(values, "X", 2), np.array([[1.0, 0], [2, 1]]), strict=True)


def test_a_column_and_a_vector_stand_for_each_other():
    assert as_array([[1], [2]], "y", 1).shape == (2,)
    assert as_array([1, 2], "X", 2).shape == (2, 1)


@pytest.mark.parametrize(
    ("values", "expected_data"),
    [
        ([[1, 2], [3, 4], [5, np.nan]], ["NaN", 2, 1]),
        ([[1, -np.inf]], [0, 1]),
        ([[1, "2"]], ["'2'", 0, 1]),
        ([[1, None]], ["None", 0, 1]),
        ([[1j]], ["1j", 0]),
        (np.ma.array([[1, 2]], mask=[[0, 1]]), ["NaN", 0, 1]),
        (pd.DataFrame({"age": [1, None]}, dtype="Int64"), ["NaN", 1, "'age'"]),
        (pd.DataFrame({"a": [1], "town": ["Ames"]}), ["'Ames'", 0, "'town'"]),
        (np.array([["2020-01-01"]], dtype="datetime64[ns]"), ["datetime64"]),
        (np.ones((2, 2, 2)), ["(2, 2, 2)"]),
        (sparse.csr_array(np.eye(2)), ["csr_array"]),
    ],
)
def test_as_array_rejects_invalid_value_and_names_its_location(values, expected_data):
    with assert_raises_with(ValueError, "X", *expected_data):
        as_array(values, "X", 2)


def test_as_array_gives_distinct_message_per_cause():
    inputs = [[[1, 2], [3]], [], [[]], [[np.nan]], [[np.inf]]]
    messages = {get_error_message(ValueError, as_array, values, "X", 2) for values in inputs}
    assert len(messages) == len(inputs)
    assert all(contains_value(message, "X") for message in messages)


def test_length_mismatch_error_gives_both_lengths():
    with assert_raises_with(ValueError, "X", 2, "y", 3):
        as_problem([[1], [2]], [1, 2, 3])
    with assert_raises_with(ValueError, "theta", 3, "X", 2):
        as_coefficients([1, 2, 3], "theta", np.eye(2))


def test_as_coefficients_adds_intercept_hint_for_one_extra_value():
    one_extra, two_extra = (
        get_error_message(ValueError, as_coefficients, np.ones(length), "theta", np.eye(2))
        for length in (3, 4)
    )
    assert len(one_extra) > len(two_extra)


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, "1", None, [1]])
def test_as_number_rejects_invalid_value_by_name(value):
    with assert_raises_with(ValueError, "lam", repr(value)):
        as_number(value, "lam")


@pytest.mark.parametrize("value", [0, 6, 1.5, True, "2", None, np.nan])
def test_as_count_rejects_invalid_value_and_gives_range(value):
    with assert_raises_with(ValueError, "n", 1, 5, repr(value)):
        as_count(value, "n", 1, 5)


def test_good_numbers_and_counts():
    assert as_number(np.float32(0.5), "lam") == 0.5
    assert as_count(1e4, "n", 0) == as_count(np.int32(10_000), "n", 0) == 10_000


TABLE = pd.DataFrame({"a": [3.0, 1, 2], "b": [4.0, 5, 6]})


def test_require_same_rows_rejects_different_index():
    with assert_raises_with(ValueError, "A", "np.asarray(target)", 0, 1):
        require_same_rows(TABLE.sort_values("a"), TABLE.b, "A", "target")
    repeated = TABLE.set_axis([7, 7, np.nan])
    for other in repeated.b, repeated.b.to_numpy(), [1, 2, 3]:
        assert require_same_rows(repeated, other, "A", "target") is None


def test_in_column_order_matches_by_name_and_rejects_other_names():
    assert in_column_order(TABLE[["b", "a"]], ["a", "b"], "A").equals(TABLE)
    theta = pd.Series({"b": 3, "const": 1, "a": 2})
    assert in_column_order(theta, [None, "a", "b"], "theta").tolist() == [1, 2, 3]
    for unnamed in TABLE.to_numpy(), pd.DataFrame(TABLE.to_numpy()):
        assert in_column_order(unnamed, ["b", "a"], "A") is unnamed
    with assert_raises_with(ValueError, "A", "'c'", "'b'"):
        in_column_order(TABLE, ["a", "c"], "A")
    with assert_raises_with(ValueError, "A"):
        in_column_order(TABLE[["a", "b", "a"]], ["a", "a", "b"], "A")


def test_precision_is_that_of_each_columns_type():
    half, single, double = 2.0**-10, 2.0**-23, 2.0**-52
    types = ["float16", "float32", "Float32", "float64", "int8", "bool"]
    mixed = pd.DataFrame({name: pd.Series([1], dtype=name) for name in types})
    assert precision(mixed).tolist() == [half, single, single, double, double, double]
    assert precision(sparse.csr_array(np.eye(2, dtype=np.float32))).tolist() == [single] * 2
    assert precision([1.0, 2]).tolist() == [double]
