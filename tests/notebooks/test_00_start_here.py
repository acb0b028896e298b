"""The claims of chapter 0 that none of its cells prints."""

import numpy as np
import pytest

from course_lib.demos.welcome import DotProduct
from course_runtime.paths import MATERIAL
from course_runtime.questions import read_questions
from tests.message_data import extract_numbers, mask_numbers

SOURCE = MATERIAL / "notebooks" / "src" / "00_start_here.py"
PLACEMENT = {
    name.removeprefix("placement: "): question
    for name, question in read_questions(SOURCE).items()
    if name.startswith("placement: ")
}


def test_dot_product_demo_is_zero_only_at_right_angles():
    demo = DotProduct()
    assert demo.trace.y.min() > 0  # the opening picture keeps the answer back
    readouts = {angle: demo.draw(angle) for angle in range(0, 361, 2)}
    assert [angle for angle, text in readouts.items() if extract_numbers(text)[-1] == 0] == [
        90,
        270,
    ]
    templates = {angle: mask_numbers(text) for angle, text in readouts.items()}
    assert [angle for angle in templates if templates[angle] == templates[90]] == [90, 270]
    assert templates[0] != templates[180]


def test_the_dot_product_is_the_lengths_times_the_cosine():
    demo = DotProduct(angle=360)
    assert demo.trace.y == pytest.approx(2 * np.cos(np.radians(demo.trace.x)))
    assert demo.trace.x[demo.trace.y.argmin()] == 180


def test_the_slice(accepts):
    assert accepts("slice", len([10, 20, 30, 40, 50][1:4]))


def test_placement_reply_names_linked_section():
    assert len(PLACEMENT) == 10
    for name, question in PLACEMENT.items():
        section = name.capitalize()
        assert question.options[-1].is_a_pass
        for option in question.options:
            assert section in option.reason
            assert (option.reason == question.answer.reason) == option.is_right
        assert f".ipynb#{section.replace(' ', '-')})" in SOURCE.read_text("utf-8")


def numbers_in(text):
    for mark in "$(),":
        text = text.replace(mark, " ")
    return [float(word) for word in text.split() if word != "and"]


def test_the_placement_answers():
    x, rank = np.array([8, 0, 0, 0]), np.linalg.matrix_rank
    answers = {
        "matrix products": (np.array([[1, 2], [3, 4]]) @ [[0, 1], [1, 0]])[0],
        "length and right angles": [np.dot([5, 0], [0.6, 0.8])],
        "eigenvectors": (np.array([[3, 1], [1, 3]]) @ [1, -1])[:1],
        "the mean": [np.mean(3 * x + 1)],
        "variance": [np.var(3 * np.array([-2, 2]) + 1)],
        "independence": [np.random.default_rng(0).normal(0, 10, (25, 20_000)).mean(axis=0).std()],
        "correlation": [np.corrcoef(x, 10 - 0.5 * x)[0, 1]],
    }
    for name, answer in answers.items():
        assert numbers_in(PLACEMENT[name].answer.text) == pytest.approx(answer, rel=0.02), name
    for option in PLACEMENT["linear combinations"].options[:-1]:
        assert (rank([[1, 2], [2, 4], numbers_in(option.text)]) == 1) == option.is_right
    for option in PLACEMENT["the identity and the inverse"].options[:-1]:
        assert (rank(np.reshape(numbers_in(option.text), (2, 2))) == 1) == option.is_right
