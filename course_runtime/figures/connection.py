"""An anywidget that stays live however slowly its page loads, and reports a lost connection.

anywidget 0.11 drops every kernel-to-page message for a model whose script took over two seconds to
load. So the anywidget holds only immutable state, and all that changes goes through a `Channel`.
"""

from pathlib import Path
from typing import Any

from anywidget import AnyWidget, WidgetTrait
from ipywidgets import Widget
from traitlets import Dict

SOURCE_DIRECTORY = Path(__file__).parent


def concatenate_sources(*paths: str | Path) -> str:
    """Join files, since anywidget takes one script and one style sheet.

    Parameters
    ----------
    *paths
        Absolute, or relative to this package's directory.
    """
    return "\n".join((SOURCE_DIRECTORY / path).read_text("utf-8") for path in paths)


class Channel(Widget):
    """A plain ipywidgets model with no view. connection.js is its other end."""

    state = Dict().tag(sync=True)


class ConnectedWidget(AnyWidget):
    """A subclass publishes to `channel.state`, and implements `receive`.

    Parameters
    ----------
    state
        The channel's initial state, which the page has before it first renders.
    **traits
        The subclass's own traits. They must not change afterwards.
    """

    channel = WidgetTrait().tag(sync=True)

    def __init__(self, state: dict[str, Any], **traits: Any) -> None:
        super().__init__(channel=Channel(state=state), **traits)
        self.channel.on_msg(self._dispatch_message)

    def receive(self, message: dict[str, Any]) -> None:
        """Handle a message from the page. Any binary buffers follow as further arguments."""
        raise NotImplementedError

    def reconcile(self, page_state: dict[str, Any]) -> None:
        """Repair any difference from `page_state`, which a page sends when a reply is overdue."""
        self.channel.send_state()

    def _dispatch_message(self, channel: Channel, message: dict[str, Any], buffers: Any) -> None:
        if "ping" not in message:
            return self.receive(message, *buffers)
        try:
            self.reconcile(message["page_state"])
        finally:
            channel.send({"pong": message["ping"]})

    def close(self) -> None:
        if self.channel is not None:
            self.channel.close()
        super().close()
