"""The MIME bundle through which Jupyter displays a widget."""

from typing import Any

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def build_widget_bundle(widget: Any) -> dict[str, Any]:
    """Return the display data for `widget`, in version 2 of the Jupyter widget protocol."""
    return {WIDGET_MIME_TYPE: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}}
