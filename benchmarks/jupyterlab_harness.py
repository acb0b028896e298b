"""Drive `course start` in a browser, for the slider benchmark and the browser test."""

import os
import socket
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

TOKEN = "test"
IS_READY = (
    "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
)


@contextmanager
def running_lab(work: Path) -> Iterator[str]:
    """Run `course start` on `work`, away from the user's Jupyter settings. Yields its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sysconfig.get_path("scripts"), "course"), "start", work, "--no-browser"]
    options = [f"--port={port}", f"--IdentityProvider.token={TOKEN}", "--allow-root"]
    with tempfile.TemporaryDirectory() as settings, tempfile.TemporaryFile() as log:
        server = subprocess.Popen(
            [*command, *options, "--LabApp.expose_app_in_browser=True"],
            env=os.environ | {"JUPYTER_CONFIG_DIR": settings, "JUPYTER_DATA_DIR": settings},
            stdout=log,
            stderr=log,
        )
        try:
            deadline = time.monotonic() + 90
            while not _is_listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"JupyterLab did not start:\n{log.read().decode()}")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            server.wait()


def open_notebook_page(page: Page, address: str) -> None:
    """Open the notebook at `address`, and wait until its kernel is idle."""
    page.set_default_timeout(300_000)
    page.goto(address)
    page.wait_for_function(IS_READY, polling=200)


def open_and_run(page: Page, address: str) -> None:
    """Open a notebook, wait for its kernel, and run every cell."""
    open_notebook_page(page, address)
    click_menu_item(page, "Run", "runmenu:run-all")


def click_menu_item(page: Page, menu: str, command: str) -> None:
    """Open the menu with the label `menu`, and click the item whose command id is `command`."""
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(f".lm-Menu-item[data-command='{command}']").click()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
