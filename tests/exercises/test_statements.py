"""What particular exercises promise about their inputs and examples."""

import numpy as np
import pytest

from course_runtime.checker.registry import COURSE


def test_standardize_is_never_given_a_constant_column():
    cases = [case for seed in range(20) for case in COURSE.find("standardize").cases(seed)]
    assert min(case.arguments[0].std(axis=0).min() for case in cases) > 0.1


def test_decorrelating_meets_both_conditions_of_its_statement():
    for case in COURSE.find("decorrelate").cases(0):
        X, Z = (np.insert(table, 0, 1, axis=1) for table in (*case.arguments, case.expected))
        recipe = np.linalg.lstsq(X, Z)[0]
        assert np.allclose(Z.T @ Z / len(Z), np.eye(Z.shape[1]))
        assert np.allclose(X @ np.triu(recipe), Z) and np.all(np.diag(recipe) > 0)


def test_the_examples_in_chapter_five():
    assert COURSE.find("patient_stop").cases(0)[0].expected == (6, 3)
    assert COURSE.find("batch_noise").cases(0)[0].expected == pytest.approx(13 / 6)


def test_the_curves_show_every_symptom():
    symptoms = {case.expected for case in COURSE.find("name_symptom").cases(0)}
    assert symptoms == {"grows", "healthy", "jagged", "plateaus", "crawls"}
