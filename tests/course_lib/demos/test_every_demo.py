"""Move every control of every demo, and press every preset."""

import pickle
import random
import re
import subprocess
import sys

import ipywidgets
import pytest

from course_lib.demos import Held, Slider, all_demos
from course_runtime.figures.artists import to_svg
from course_runtime.figures.number_format import say, understand

pytestmark = pytest.mark.filterwarnings("error")


def marks(demo):
    return "".join(demo.picture()["marks"])


def assert_readable(demo):
    assert 0 < len(demo.text) <= 240, demo.values
    assert not re.search(r"\b(nan|inf)\b|\de[+-]\d", demo.text), (demo.values, demo.text)
    for name, box in demo.view.numbers.items():
        assert understand(box.value) == demo.values[name], name
        slider, control = demo.view.inputs[name], demo.ranges[name]
        assert slider.value == control.notches[control.nearest(demo.values[name])], name


def test_it_is_fully_declared(demo):
    assert isinstance(demo.widget, ipywidgets.Widget)
    assert len(demo.alt) > 60 and demo.formula and 2 <= len(demo.presets) <= 9
    if demo.play:
        assert isinstance(demo.ranges[demo.play], Slider)


def test_it_has_at_most_two_panels_and_each_fits_a_phone(demo):
    widths = [panel["pixels"] for panel in demo.scene["panels"]]
    assert len(widths) <= 2 and max(widths) <= 545, widths


def test_each_control_changes_the_picture(demo):
    for control in demo.controls:
        demo.press("Reset")
        pictures = set()
        for value in demo.ranges[control.name].sweep(5):
            if control.name in demo.view.inputs:
                demo.view.inputs[control.name].value = value
            else:
                demo.set(**{control.name: value})
            pictures.add(marks(demo))
            assert_readable(demo)
        assert len(pictures) > 1 or isinstance(control, Held), control.name


def test_each_preset_gives_a_picture_of_its_own_from_short_numbers(demo):
    pictures = set()
    for label in demo.presets:
        demo.view.buttons[label].click()
        pictures.add(marks(demo))
        assert_readable(demo)
        for name in demo.view.numbers:
            assert len(re.sub(r"[^0-9]", "", say(demo.values[name]).split()[0]).strip("0")) <= 4
    assert len(pictures) == len(demo.presets)


def test_any_order_of_moves_draws_and_reset_restores_the_picture(demo):
    before = to_svg(demo.marks, len(demo.scene["panels"])), demo.text
    for pattern in ([0, 0], [-1, -1], [0, -1], [-1, 0]):
        demo.set(**{c.name: c.sweep(2)[pattern[i % 2]] for i, c in enumerate(demo.controls)})
        assert_readable(demo)
    rng = random.Random(0)
    for _ in range(40):
        control = rng.choice(demo.controls)
        if demo.grips and rng.random() < 0.6:
            grip = rng.randrange(len(demo.grips))
            place = [rng.uniform(a - 200, b + 200) for a, b in zip(*demo.grips[grip].box.corners)]
            demo.point({"grip": grip, "at": place, "first": True})
        elif isinstance(control, Slider):
            demo.view.numbers[control.name].value = str(rng.uniform(control.low, control.high))
        else:
            demo.set(**{control.name: rng.choice(control.sweep(9))})
        assert_readable(demo)
    demo.press("Reset")
    assert (to_svg(demo.marks, len(demo.scene["panels"])), demo.text) == before


WITH_NUMPY_ALONE = """
import pickle, sys

class Only:
    def find_spec(self, name, *context):
        allowed = {*sys.stdlib_module_names, "numpy", "course_lib", "course_runtime"}
        if name.partition(".")[0] not in allowed:
            raise ModuleNotFoundError(name)

def no_data_files(event, arguments):
    if event == "open" and str(arguments[0]).endswith((".npz", ".csv")):
        raise OSError("draw read a data file")

sys.meta_path.insert(0, Only())
sys.addaudithook(no_data_files)
demo, moves = pickle.load(sys.stdin.buffer)
pictures = []
for method, argument in moves:
    demo.set(**argument) if method == "set" else getattr(demo, method)(argument)
    pictures.append(demo.picture())
pickle.dump(pictures, sys.stdout.buffer)
"""


def test_it_draws_the_same_with_numpy_alone(demo):
    moves = [("press", preset) for preset in demo.presets]
    moves += [("set", {c.name: value}) for c in demo.controls for value in c.sweep(4)]
    keys = ["ArrowRight", "ArrowUp", " "]
    moves += [("point", {"grip": n, "key": key}) for n in range(len(demo.grips)) for key in keys]
    sent = pickle.dumps((demo, moves))
    assert len(sent) < 2e6  # the site fetches it
    run = subprocess.run([sys.executable, "-c", WITH_NUMPY_ALONE], input=sent, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    for (method, argument), picture in zip(moves, pickle.loads(run.stdout), strict=True):
        demo.set(**argument) if method == "set" else getattr(demo, method)(argument)
        assert demo.picture() == picture


@pytest.mark.slow
def test_a_dozen_demos_can_be_taken_hold_of():
    assert sum(bool(demo().grips) for demo in all_demos().values()) >= 12
