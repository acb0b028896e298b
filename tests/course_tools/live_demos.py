"""Faults to inject into a page, and assertions on its demos, for JupyterLab and lecture mode."""

from contextlib import contextmanager

from playwright.sync_api import expect

from course_lib.demos import Choice, Slider

TIMEOUT = {"timeout": 300_000}

# anywidget gives each model 2 s to load its script.
BLOCK_PAST_ANYWIDGET_TIMEOUT = """(() => {
  window.blockCount = 0;
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (milliseconds) => {
    const signal = timeout(milliseconds);
    if (milliseconds === 2000) {
      blockCount++;
      for (const end = performance.now() + 2100; performance.now() < end; );
    }
    return signal;
  };
})()"""

# While `isOffline`, a socket looks open but loses what the page sends, as after a network failure.
UNRELIABLE_SOCKETS = """{
  Object.assign(window, { isOffline: false, kernelSockets: new Set(), sentMessageCount: 0 });
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    if (!this.url.includes("/channels")) return send.call(this, data);
    kernelSockets.add(this);
    sentMessageCount++;
    if (!isOffline) send.call(this, data);
  };
}"""


def slow_down(page, method):
    """Make the page, and any that it loads, "throttled" or "blocked"."""
    if method == "blocked":
        page.add_init_script(BLOCK_PAST_ANYWIDGET_TIMEOUT)
        page.evaluate(BLOCK_PAST_ANYWIDGET_TIMEOUT)
    else:
        session = page.context.new_cdp_session(page)
        session.send("Emulation.setCPUThrottlingRate", {"rate": 4})


@contextmanager
def drop_socket(page):
    """Lose all that the page sends, then close its socket. Needs UNRELIABLE_SOCKETS."""
    page.evaluate("isOffline = true")
    try:
        yield
    finally:
        page.evaluate("isOffline = false; kernelSockets.forEach((socket) => socket.close())")


@contextmanager
def suspend_process(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def expect_connection(container, status):
    widget = container.locator("[data-connection]")
    expect(widget).to_have_attribute("data-connection", status, **TIMEOUT)
    expect(widget.get_by_role("alert")).to_be_visible(visible=status != "connected")


def expect_picture(container, reference):
    """Wait until the marks, readout and controls in `container` are those of `reference`."""
    picture = reference.picture()
    expect(container.locator(".readout")).to_have_text(picture["text"], **TIMEOUT)
    container.page.wait_for_function(
        """([root, marks]) => [...root.querySelectorAll(".marks")].every((layer, index) => {
          const expected = layer.cloneNode();
          expected.innerHTML = marks[index];
          return expected.innerHTML === layer.innerHTML.replace("cursor shown", "cursor");
        })""",
        arg=[container.element_handle(), picture["marks"]],
        polling=100,
        **TIMEOUT,
    )
    inputs = [c for c in reference.ranges.values() if isinstance(c, Slider | Choice)]
    for index, control in enumerate(inputs):
        row, value = container.locator(".control").nth(index), reference.values[control.name]
        if isinstance(control, Choice):
            expect(row.locator("select")).to_have_value(value, **TIMEOUT)
        else:
            notch = f"{control.nearest(value):.1f}"
            expect(row.get_by_role("slider")).to_have_attribute("aria-valuenow", notch, **TIMEOUT)


def drag_first_slider(container, reference, end):
    """Drag the first slider to its "low" or "high" end, and set the same value in `reference`."""
    page, slider = container.page, next(c for c in reference.controls if isinstance(c, Slider))
    container.get_by_role("slider").first.hover()
    y = container.locator(".control").first.bounding_box()["y"]
    page.mouse.down()
    x = page.viewport_size["width"] - 1 if end == "high" else 1
    page.mouse.move(x, y)
    page.mouse.up()
    reference.set(**{slider.name: getattr(reference.ranges[slider.name], end)})


def expect_demo_to_respond(container, reference):
    """Check the first picture, then the pictures after a drag to each end and after a preset."""
    expect_picture(container, reference)
    for end in ("high", "low"):
        drag_first_slider(container, reference, end)
        expect_picture(container, reference)
    container.locator(".preset").last.click()
    reference.press(list(reference.presets)[-1])
    expect_picture(container, reference)
    expect_connection(container, "connected")
