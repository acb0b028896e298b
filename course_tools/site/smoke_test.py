"""Run a built site's Python in Pyodide under Node.js, before the site is published.

The build's Python and numpy write the pickles and the answer keys, and Pyodide's versions read
them, so every demo is moved once and every exercise page runs one check.
"""

import gzip
import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import nbformat

from course_tools.site.commands import MAX_OUTPUT_LENGTH, LiveBuildError, run_command
from course_tools.site.editable_cells import boxes_of
from course_tools.site.runtime import PACKED_WASM, PYODIDE

SCRIPT = Path(__file__).with_suffix(".mjs")


@dataclass(frozen=True)
class WorkerMessage:
    """What a page posts to its worker, with a `label` for the error message."""

    label: str
    needs: list[str]
    request: dict[str, Any]


def run_smoke_test(site_directory: Path, archives_by_page: dict[Path, list[str]]) -> None:
    """Send a request for each demo and each exercise page to the site's bundle.

    Parameters
    ----------
    site_directory : Path
        The built site, with its `python` and `demos` directories.
    archives_by_page : dict
        The archives that each exercise page unpacks, by its notebook's path in the site.

    Raises
    ------
    LiveBuildError
        If Pyodide cannot import the bundle, or a request fails.
    """
    messages = [
        *_generate_demo_moves(site_directory),
        *_generate_checks(site_directory, archives_by_page),
        *_generate_uploads(site_directory, [*archives_by_page][:1]),
    ]
    for message, reply in zip(messages, _send_messages(site_directory, messages)):
        if error := "No reply." if reply is None else reply.get("error"):
            raise LiveBuildError(
                f"{message.label} failed in Pyodide:\n{error[-MAX_OUTPUT_LENGTH:]}"
            )


def _generate_demo_moves(site_directory: Path) -> Iterator[WorkerMessage]:
    for path in sorted(site_directory.glob("demos/*.json")):
        preset = ["Reset", *json.loads(path.read_text("utf-8"))["presets"]][-1]
        request = {"call": "demos.move", "with": {"key": path.stem, "event": {"preset": preset}}}
        yield WorkerMessage(f"The demo {path.stem}", [f"demos/{path.stem}.zip"], request)


def _generate_checks(
    site_directory: Path, archives_by_page: dict[Path, list[str]]
) -> Iterator[WorkerMessage]:
    """Run each page's set-up, and check a wrong answer to its first exercise."""
    for path, archives in archives_by_page.items():
        cells: list[str] = []
        for box in filter(None, boxes_of(nbformat.read(site_directory / path, 4)).values()):
            if box["kind"] == "set-up":
                cells.append(box["given"])
            elif box["kind"] == "answer":
                cells += [f"def {box['key']}(*args, **kwargs):\n    return 0.5", box["check"]]
                # Only `check` has no wall-clock timeout, which a loaded machine could exceed.
                arguments = {"key": "", "earlier": [], "source": "", "check": "\n".join(cells)}
                request = {"call": "cells.run", "with": arguments}
                yield WorkerMessage(f"The first check in {path.as_posix()}", archives, request)
                break


def _generate_uploads(site_directory: Path, paths: list[Path]) -> Iterator[WorkerMessage]:
    """Load each page's own blank notebook, which imports the code that merges answers."""
    for path in paths:
        text = (site_directory / path).read_text("utf-8")
        arguments = {"text": text, "blank": json.loads(text), "boxes": []}
        request = {"call": "uploads.read", "with": arguments}
        yield WorkerMessage(f"Loading {path.as_posix()}", [], request)


def _send_messages(site_directory: Path, messages: list[WorkerMessage]) -> list[Any]:
    """Return the replies, which end at the first exception."""
    runtime_directory = site_directory / "python"
    with tempfile.TemporaryDirectory(prefix="course-smoke-test-") as name:
        directory = Path(name)
        for file_name in PYODIDE:
            shutil.copyfile(runtime_directory / file_name, directory / file_name)
        wasm = gzip.decompress((runtime_directory / PACKED_WASM).read_bytes())
        (directory / "pyodide.asm.wasm").write_bytes(wasm)
        (directory / "requests.json").write_text(json.dumps([*map(asdict, messages)]), "utf-8")
        run_command(directory, "node", str(SCRIPT), str(site_directory.resolve()))
        return json.loads((directory / "replies.json").read_text("utf-8"))
