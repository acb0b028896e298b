import re
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipywidgets import Widget

from course_lib.demos import Demo, LogSlider, Slider, all_demos
from course_lib.demos.loss import FitALine, TruthAndEstimate
from course_runtime.figures.number_format import say, understand

quick = settings(derandomize=True, deadline=None, max_examples=200)


@pytest.mark.parametrize(
    ("value", "said"),
    [(1000, "1,000"), (0.1, "0.1"), (-0.0, "0"), (-2.5, "−2.5"), (9e-7, "9 × 10⁻⁷"),
     (2.5e6, "2.5 million"), (1e9, "1 billion"), (1_234_567, "1,234,567")],
)  # fmt: skip
def test_numbers_are_written_as_one_would_say_them(value, said):
    assert say(value) == said


@quick
@given(st.integers(-999_999, 999_999), st.integers(-16, 5))
def test_what_is_shown_can_be_typed_back(digits, power):
    value = float(f"{digits}e{power}")
    assert understand(say(value)) == value


@pytest.mark.parametrize(
    "typed",
    ["2,000", "2 000", " 2000 ", "2e3", "2E3", "2 x 10^3", "2*10**3", "2 thousand", "4000/2"],
)
def test_a_number_can_be_typed_in_many_ways(typed):
    assert understand(typed) == 2000


def test_a_decimal_comma_and_a_power_of_ten():
    assert [understand(t) for t in ("0,5", "0,125", "2,5", "10^-3")] == [0.5, 0.125, 2.5, 0.001]


def test_number_box_applies_valid_text_and_reports_invalid_text():
    demo = TruthAndEstimate()
    box = demo.view.numbers["m"]
    box.value = "283"
    assert (demo.values["m"], box.value) == (283, "283") and "283" in demo.text
    readout = demo.text
    for typed in ("many", "nan", "1/0", ""):
        box.value = typed
        assert box.value == "283" and demo.text.endswith(f" {readout}") and typed in demo.text
    box.value = "2,000"
    assert box.value == "400" and re.search(r"\b4\b.*400", demo.text)
    assert demo.text != TruthAndEstimate(m=400).text


def test_a_logarithmic_sliders_notches_are_round_and_evenly_spread():
    notches = LogSlider("a", "a", 1e-8, 3, 1).notches
    assert (notches[0], notches[-1]) == (1e-8, 3) and {0.8, 0.1, 0.001} <= set(notches)
    assert all(float(f"{notch:.3g}") == notch for notch in notches)
    assert 0 < np.diff(np.log10(notches)).min() < np.diff(np.log10(notches)).max() < 0.04


def test_the_picture_and_the_sliders_stay_in_step():
    demo = FitALine()
    demo.press("Best fit")
    assert "chosen" in demo.view.buttons["Best fit"].get_state()["_dom_classes"]
    [place] = demo.marker.box.place(np.array([-100.2]), np.array([3.001]))
    demo.view.picture.receive({"grip": 1, "at": list(place), "first": True})
    assert demo.values == {"theta_0": -100, "theta_1": 3}
    assert [demo.view.inputs["theta_0"].value, demo.view.numbers["theta_0"].value] == [-100, "−100"]
    assert "chosen" not in demo.view.buttons["Best fit"].get_state()["_dom_classes"]


def test_a_line_that_leaves_for_far_away_keeps_its_direction():
    demo = FitALine()
    demo.picture()
    demo.fit.set_data([0, 1e30, np.nan, 5], [0, 2e30, 0, np.inf])
    with np.errstate(all="ignore"):
        path = demo.fit.svg().split('"')[1]
    start, end = np.array(path[1:].split(), float).reshape(2, 2)
    inside = demo.fit.box.place(np.array([0.0, 100]), np.array([0.0, 200]))
    assert np.divide(*(end - start)) == pytest.approx(
        np.divide(*np.diff(inside, axis=0)[0]), rel=0.01
    )


def test_a_demo_of_ones_own_needs_only_set_up_and_draw(monkeypatch):
    monkeypatch.setattr(Demo, "registry", list(Demo.registry))

    class Own(Demo):
        title = alt = "A name"
        controls, presets = (Slider("a", "a", 0, 2, start=1),), {}

        def setup(self, figure):
            axes = figure.subplots()
            self.name = self.label(axes)
            with pytest.raises(TypeError):
                self.moving(axes.axvline(0))

        def draw(self, a):
            self.name.set(0, 0.5, f"<b>{a}")
            return "Drawn."

    assert "&lt;b&gt;2" in Own(a=2, zoom=1.2).picture()["marks"][0]
    assert "Own" not in all_demos()


def test_it_displays_as_a_widget_with_a_still_picture():
    data, metadata = FitALine()._repr_mimebundle_()
    assert {"application/vnd.jupyter.widget-view+json", "image/png"} <= data.keys()
    assert metadata["image/png"]["alt"] == FitALine.alt


def test_rerunning_cell_closes_previous_widgets(monkeypatch, request):
    widgets, counts = [], []
    Widget.on_widget_constructed(widgets.append)
    request.addfinalizer(lambda: Widget.on_widget_constructed(None))
    for run in range(2):
        header = {"metadata": {"cellId": "a"}, "header": {"msg_id": run}}
        monkeypatch.setattr(
            "IPython.get_ipython", lambda h=header: SimpleNamespace(parent_header=h)
        )
        FitALine()._repr_mimebundle_()
        counts.append(sum(widget.comm is not None for widget in widgets))
    assert counts[0] == counts[1] > 0


def test_readout_shows_result_of_student_function_or_distinct_failure(answer):
    bodies = ["return 7.0", "raise ValueError('<i>')", "raise NotImplementedError", "pass"]
    readouts = [
        FitALine(cost=answer(f"def my_cost(X, y, theta): {body}", "my_cost")).text
        for body in bodies
    ]
    assert "7.0" in readouts[0] and "<i>" in readouts[1]
    assert all("my_cost" in readout for readout in readouts[1:]) and len(set(readouts)) == 4


def test_starting_values_are_checked_and_reset_returns_to_them():
    with pytest.raises(TypeError, match="slope"):
        FitALine(slope=2)
    demo = FitALine(theta_1=2.0)
    demo.press("Best fit")
    demo.press("Reset")
    assert demo.values == {"theta_1": 2.0, "theta_0": 50.0}


def test_a_closed_demo_comes_back_when_shown_again():
    demo = FitALine(theta_1=2.0)
    text = demo.text
    demo.close()
    assert not hasattr(demo, "figure")
    assert text in demo._repr_mimebundle_()[0]["text/plain"]
