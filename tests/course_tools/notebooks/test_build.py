import nbformat
import pytest
from typer.testing import CliRunner

from course_tools.cli import app
from course_tools.exceptions import CourseError
from course_tools.notebooks.build import targets

SOURCE = """\
# %% tags=["textbook"]
from course_lib.textbook.loss import predict

# %%
def double(x):
    # BEGIN SOLUTION
    return 2 * x
    # END SOLUTION

# %%
double(21)

# %% [markdown] tags=["solution"]
# Secret one.

# %% [markdown] tags=["answer"]
# Secret two.
"""


@pytest.fixture
def built(tmp_path):
    (tmp_path / "solutions/src").mkdir(parents=True)
    (tmp_path / "solutions/src/01_test.py").write_text(SOURCE)
    return targets(root=tmp_path)


def test_no_committed_notebook_has_drifted():
    result = CliRunner().invoke(app, ["build", "--check"])
    assert result.exit_code == 0, result.output


def test_one_source_gives_a_solution_and_a_blank_exercise(built):
    for target in built:
        target.build()
    solution, exercise = (nbformat.read(target.path, 4) for target in built)
    assert solution.cells[0].source.startswith("def predict(X, theta):\n")
    assert solution.cells[2].outputs[0].data["text/plain"] == "42"
    assert "raise NotImplementedError" in exercise.cells[1].source
    assert not any(word in str(exercise) for word in ["2 * x", "Secret", "'42'"])


def test_a_build_is_repeatable_and_a_changed_source_is_drift(built):
    exercise = built[1]
    exercise.build()
    first = exercise.path.read_bytes()
    exercise.build()
    assert exercise.path.read_bytes() == first and not exercise.has_drifted()
    exercise.source.write_text(SOURCE.replace("21", "22"))
    assert exercise.has_drifted()


def test_build_refuses_to_overwrite_edited_notebook(built):
    exercise = built[1]
    exercise.build()
    exercise.path.write_text(exercise.path.read_text().replace("raise Not", "my work "))
    assert exercise.has_drifted()
    with pytest.raises(CourseError, match="--force"):
        exercise.build()
    assert "my work" in exercise.path.read_text()
