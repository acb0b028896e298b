"""A Jupyter server extension, which installing the course turns on.

It sends each picture at once, and saves a demo or a question as its still.
"""

from typing import Any

from course_runtime.mime import WIDGET_MIME_TYPE

SETTING = "kernel_websocket_connection_class"


def without_delay(connection: Any) -> type:
    """A class of kernel connection without Nagle's algorithm, which delays small messages."""

    class NoDelayConnection(connection):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    return NoDelayConnection


def keep_stills(model: dict[str, Any], **context: Any) -> None:
    """A saved widget points at a kernel that is gone, and would hide the still behind an error."""
    if model.get("type") != "notebook":
        return
    for cell in model.get("content", {}).get("cells", []):
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("has_still"):
                output["data"].pop(WIDGET_MIME_TYPE, None)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    settings = server.web_app.settings
    settings[SETTING] = without_delay(settings[SETTING])
    # Once all extensions have loaded, since jupytext's replaces the contents manager.
    server.io_loop.add_callback(lambda: server.contents_manager.register_pre_save_hook(keep_stills))
