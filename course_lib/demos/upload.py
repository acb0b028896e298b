"""A button that copies a table from the reader's computer to the notebook's folder (chapter 13)."""

import re
from functools import cache
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

from traitlets import Int

from course_lib.datasets.readers import MAX_BYTES
from course_runtime.figures.connection import ConnectedWidget, concatenate_sources
from course_runtime.mime import build_widget_bundle

MEMORY = ".uploaded_table"  # holds the name of the file in use
# Any other ending could make a file that Python or Jupyter would run, such as numpy.py.
ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".xlsx")


class Upload(ConnectedWidget):
    """`name` and `content` are those of the file in use, and empty if there is none."""

    _esm = concatenate_sources("connection.js", Path(__file__).with_suffix(".js"))
    _css = concatenate_sources("connection.css")
    max_bytes = Int(MAX_BYTES).tag(sync=True)

    def __init__(self, folder: Path) -> None:
        super().__init__({})
        self.folder, self._transfer, self._received = folder, None, bytearray()
        self._report()

    @property
    def status(self) -> str:
        return self.channel.state["status"]

    @property
    def name(self) -> str:
        name = self._remembered()
        return name if name and (self.folder / name).is_file() else ""

    @property
    def content(self) -> bytes:
        return (self.folder / self.name).read_bytes() if self.name else b""

    def instead_of(self, path: str | PathLike[str]) -> str | PathLike[str]:
        """The uploaded file if there is one, or else this path. It prints when PATH is not used."""
        if self.name:
            print(f"Reading your upload, {self.name}, and not PATH. To read PATH, press Forget it.")
            return self.folder / self.name
        if gone := self._remembered():
            print(f"Your upload, {gone}, is no longer beside this notebook. Reading PATH.")
        return path

    def receive(self, message: dict[str, Any], piece: bytes | memoryview = b"") -> None:
        """Act on "Forget it", or on the next piece of a file."""
        try:
            if message.get("forget"):
                self.forget()
            else:
                self._add(message, piece)
        except OSError as error:
            self._transfer = None
            self._report(f"Could not write in this notebook's folder: {error.strerror}.")
        # The page waits for this before it sends more.
        self.channel.send({"transfer": message.get("transfer"), "more": self._transfer is not None})

    def _add(self, message: dict[str, Any], piece: bytes | memoryview) -> None:
        if message["start"] == 0:
            self._transfer, self._received = message["transfer"], bytearray()
        if (message["transfer"], message["start"]) != (self._transfer, len(self._received)):
            self._transfer = None
            return self._report("The upload was interrupted. Please try again.")
        self._received += piece
        if len(self._received) >= message["size"]:
            content, self._transfer, self._received = self._received, None, bytearray()
            self.keep(message["name"], bytes(content))

    def keep(self, name: str, content: bytes) -> None:
        """Save a table, under another name if a different file has this one, and use it."""
        if not content:
            return self._report(f"{name} is empty.")
        stem, ending = _safe_name(name)
        for copy in count(1):
            file = self.folder / (f"{stem}{ending}" if copy == 1 else f"{stem}_{copy}{ending}")
            if _write_new(file, content) or (file.is_file() and file.read_bytes() == content):
                break
        (self.folder / MEMORY).write_text(file.name, "utf-8")
        self._report()

    def forget(self) -> None:
        """Go back to PATH. The file stays, since the reader may have edited it."""
        name, self._transfer = self.name, None
        (self.folder / MEMORY).unlink(missing_ok=True)
        self._report(f"{name} stays in the folder." if name else "")

    def _remembered(self) -> str:
        try:
            return Path((self.folder / MEMORY).read_text("utf-8").strip()).name
        except OSError, ValueError:
            return ""

    def _report(self, news: str = "") -> None:
        state = "No upload is in use, so PATH will be read."
        if self.name:
            state = (
                f"{self.name} is saved beside this notebook, and will be read instead of PATH. "
                "Set TARGET below, and run all the cells."
            )
        self.channel.state = {"status": f"{news} {state}".strip(), "file_name": self.name}

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        self._report()
        fallback = {"text/plain": "Run this cell to get a button that uploads a file."}
        return build_widget_bundle(self) | fallback, {"has_still": True}


upload_to = cache(Upload)  # one button for a folder, so that Run All does not break an upload


def _safe_name(name: str) -> tuple[str, str]:
    """A stem and an ending that every system allows, and that stay inside the folder."""
    name = re.split(r"[/\\]", name)[-1]
    ending = next((ending for ending in ENDINGS if name.lower().endswith(ending)), "")
    stem = re.sub(r"[^\w-]+", "_", name[: len(name) - len(ending)])[:50].strip("_-") or "table"
    is_reserved = re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\w", stem)  # by Windows
    return stem + "_table" * bool(is_reserved), ending or ".txt"


def _write_new(file: Path, content: bytes) -> bool:
    """Write the file unless the name is taken. A full disk leaves no half of a table behind."""
    if file.is_dir():
        return False
    try:
        stream = file.open("xb")
    except FileExistsError:
        return False
    try:
        with stream:
            stream.write(content)
    except OSError:
        file.unlink()
        raise
    return True
