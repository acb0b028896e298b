import pytest

from course_lib.demos import all_demos

# Between them, these have every kind of control. The others run with `-m slow`.
DEFAULT_DEMOS = {"DecayAndNoise", "ShrinkingResiduals"}
DEMO_PARAMETERS = [
    pytest.param(demo, id=name, marks=() if name in DEFAULT_DEMOS else pytest.mark.slow)
    for name, demo in all_demos().items()
]


@pytest.fixture(scope="module", params=DEMO_PARAMETERS)
def shared_demo(request):
    demo = request.param()
    yield demo
    demo.close()


@pytest.fixture
def demo(shared_demo):
    shared_demo.press("Reset")
    return shared_demo
