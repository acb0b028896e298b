import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from course_lib.checks import Formula
from course_runtime.checker.conversion import Labeled, Opaque
from course_runtime.checker.serialization import decode, encode

KINDS = st.sampled_from(["f8", "f4", ">f8", "i8", "u1", "?"])
ARRAYS = arrays.arrays(KINDS, arrays.array_shapes(min_dims=0, min_side=0, max_side=3))
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
LABELS = st.integers() | st.text(max_size=2) | st.tuples(st.integers(), st.none())
OBJECTS = [np.int64(3), Formula("lambda t: t"), Opaque("a plot"), Labeled([["a"]], [7], [("b", 1)])]
VALUES = st.recursive(
    LEAVES | ARRAYS.map(np.transpose) | st.sampled_from(OBJECTS),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(LABELS, inner, max_size=2)
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(VALUES)
def test_a_value_comes_back_exactly(value):
    back = decode(json.loads(json.dumps(encode(value))), formulas=True)
    with np.printoptions(floatmode="unique"):
        assert repr(back) == repr(value)
