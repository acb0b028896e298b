"""The kernel's side of keeping a demo's picture and its controls in agreement."""

import pytest

from course_lib.demos.loss import FitALine
from course_lib.demos.upload import Upload
from course_runtime.figures.widget_view import View


@pytest.fixture(scope="module")
def shared_demo():
    demo = FitALine()
    yield demo
    demo.close()


def record_messages(monkeypatch, *widgets):
    messages = []
    for widget in widgets:
        monkeypatch.setattr(widget.comm, "send", lambda data, **_: messages.append(data))
    return messages


def test_initial_state_holds_first_picture(demo):
    view = View(demo)
    assert (view.revision, view.picture.channel.state["picture"]) == (0, demo.picture())
    view.close()


def test_move_sends_one_channel_update_and_nothing_to_anywidget(demo, monkeypatch):
    picture = demo.view.picture
    to_anywidget = record_messages(monkeypatch, picture)
    to_channel = record_messages(monkeypatch, picture.channel)
    demo.view.inputs["theta_1"].index = 0
    assert [message["state"]["state"]["picture"] for message in to_channel] == [demo.picture()]
    assert to_anywidget == []


def test_upload_sends_nothing_to_anywidget(tmp_path, monkeypatch):
    upload = Upload(tmp_path)
    to_anywidget = record_messages(monkeypatch, upload)
    upload.receive({"transfer": "t", "name": "a.csv", "size": 1, "start": 0}, b"x")
    assert upload.channel.state["file_name"] == "a.csv" and to_anywidget == []


def test_reconcile_replaces_input_whose_update_was_lost(demo):
    view = demo.view
    lost, untouched = view.inputs["theta_1"], view.inputs["theta_0"]
    view.picture.reconcile({"revision": view.revision, "inputs": {lost.model_id: 0}})
    assert demo.values["theta_1"] == demo.ranges["theta_1"].low == view.inputs["theta_1"].value
    assert lost.comm is None and view.inputs["theta_0"] is untouched


def test_reconcile_resends_state_and_ignores_inputs_of_outdated_page(demo, monkeypatch):
    view, slider = demo.view, demo.view.inputs["theta_1"]
    page_state = {"revision": view.revision, "inputs": {slider.model_id: 0}}
    demo.press("Best fit")
    expected_values, messages = demo.values, record_messages(monkeypatch, view.picture.channel)
    view.picture.reconcile(page_state)
    assert demo.values == expected_values and view.inputs["theta_1"] is slider
    assert messages[0]["state"]["state"]["picture"] == demo.picture()


@pytest.mark.parametrize("exception", [ZeroDivisionError, KeyboardInterrupt])
def test_failed_move_rolls_back_slider_and_picture(demo, monkeypatch, exception):
    slider, draw = demo.view.inputs["theta_1"], demo.draw
    expected = slider.index, demo.picture()

    def draw_or_raise(**values):
        readout = draw(**values)
        if values["theta_1"] == demo.ranges["theta_1"].low:
            raise exception
        return readout

    monkeypatch.setattr(demo, "draw", draw_or_raise)
    with pytest.raises(exception):
        slider.index = 0
    assert (slider.index, demo.view.picture.channel.state["picture"]) == expected
