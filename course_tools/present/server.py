"""Voilà, set up to serve one lecture to this computer's own browser and to nobody else."""

import threading
import webbrowser
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from tornado.ioloop import PeriodicCallback
from tornado.web import RequestHandler
from traitlets import default
from traitlets.config import Config
from voila.app import Voila

from course_tools.server_extension import without_delay

PAGE = Path(__file__).parent / "page"


class _CurrentPythonOnly(KernelSpecManager):
    """Ignores the user's kernels: one called python3 may belong to another installation."""

    @default("kernel_dirs")
    def _kernel_dirs_default(self) -> list[str]:
        return []


class _LectureServer(Voila):
    def setup_template_dirs(self) -> None:
        super().setup_template_dirs()
        self.template_paths.insert(0, str(PAGE))

    def launch_browser(self) -> None:
        """Called once the port is known. Voilà's own version leaves out the token."""
        address = f"{self.connection_url}?token={self.identity_provider.token}"
        print(f"The lecture is at {address}\nPress Ctrl+C here to end it.", flush=True)
        if self.config.Lecture.browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _set_xsrf_cookie(handler: RequestHandler, **_: object) -> None:
    """Reading the token sets it. Without it, a page that closes cannot stop its kernel."""
    handler.xsrf_token  # noqa: B018


def serve(notebook: Path, port: int, browser: bool) -> None:
    """Run until interrupted. A page may move the widgets, but never send code to the kernel."""
    config = Config()
    config.Lecture.browser = browser
    config.KernelManager.transport_encryption = "auto"
    config.VoilaConfiguration.update(
        allow_template_override="NO",
        allow_theme_override="NO",
        show_tracebacks=True,
        prelaunch_hook=_set_xsrf_cookie,
        kernel_spec_manager_class=_CurrentPythonOnly,
        extension_allowlist=[
            "anywidget",
            "@jupyter-widgets/jupyterlab-manager",
            "@voila-dashboards/widgets-manager8",
        ],
    )
    server = _LectureServer(
        config=config,
        notebook_path=str(notebook),
        ip="127.0.0.1",
        port=port,
        auto_token=True,
        tornado_settings={
            "allow_remote_access": False,  # refuse other host names, even if they resolve to here
            "ws_ping_interval": 0,  # no proxy needs keep-alive pings, and a laptop may sleep
        },
        config_file_paths=[],  # or a voila.py in the working directory would be run
        kernel_websocket_connection_class=without_delay(ZMQChannelsWebsocketConnection),
        log_level="ERROR",
    )
    server.initialize([])
    # On Windows an idle event loop notices Ctrl+C only when something else wakes it.
    PeriodicCallback(lambda: None, 500).start()
    server.start()
