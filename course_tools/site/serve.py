"""Serve a built site to this computer alone, as a static host would."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from course_tools.exceptions import CourseError
from course_tools.site.output_directory import MANIFEST


class _Handler(SimpleHTTPRequestHandler):
    # Some systems' own tables lack these, and a browser refuses a module of the wrong type.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript"}

    def log_message(self, *arguments: Any) -> None:
        pass


def server_for(folder: Path, port: int) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
    except (OSError, OverflowError) as error:
        raise CourseError(f"Cannot serve on port {port} ({error}). Try another --port.") from None


def serve_site(out: Path, port: int) -> None:
    """Always on the port asked for, since a browser keeps saved answers by address."""
    if not (out / MANIFEST).is_file():
        raise CourseError(f"There is no site in {out}. Build one with `course site`.")
    with server_for(out, port) as server:
        print(
            f"The site is at http://127.0.0.1:{server.server_port}/\nPress Ctrl+C to stop.",
            flush=True,
        )
        try:
            server.serve_forever()
        except KeyboardInterrupt:
            return
