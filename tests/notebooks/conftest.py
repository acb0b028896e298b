import numpy as np
import pytest

from course_runtime.paths import MATERIAL
from course_runtime.questions import read_questions


@pytest.fixture
def accepts(request):
    """`accepts(name, value)`: whether this chapter's question takes that number as right."""
    source = MATERIAL / "notebooks" / "src" / request.path.name.removeprefix("test_")

    def accepts(name, value):
        low, high = read_questions(source)[name].answer.span
        return low <= value <= high

    return accepts


@pytest.fixture(scope="session")
def drawn():
    def drawn(demo, preset=None, **values):
        """The readout after a preset, or Reset, and then these moves."""
        demo.press(preset or "Reset")
        demo.set(**values)
        return demo.text

    return drawn


@pytest.fixture
def drag():
    def drag(demo, start, end):
        """Press at one point of the data and move to another, as the page reports it."""
        demo.picture()
        for point, first in [(start, True), (end, False)]:
            [place] = demo.grips[0].box.place(*np.array(point, float)[:, None])
            demo.point({"grip": 0, "at": list(place), "first": first})

    return drag
