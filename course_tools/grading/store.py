"""The output folder's record: an entry for each file handed in, and the settings.

Every other file in the folder is written afresh from it, and nothing in it is ever deleted: an
entry that is replaced moves to history/.
"""

import hashlib
import json
import re
import secrets
import shutil
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from course_tools.atomic import write_atomically
from course_tools.exceptions import CourseError
from course_tools.grading.submissions import from_platform, named_part

FORMAT = 2
RESERVED_BY_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")


class Result(NamedTuple):
    """What scoring needs to know of one answer. The words are in the entry's details."""

    status: str  # a verdict's, or "written"
    version: str = ""  # a digest of the code or the text
    mistake: str = ""
    share_right: float = 0.0
    review: str = ""
    diagnosis: str = ""
    share_earned: float | None = None  # fixed, for an entry from format 1


@dataclass(slots=True)
class Entry:
    path: str
    is_canvas: bool
    digest: str = ""
    status: str = ""  # why it has no score, if it has none
    note: str = ""
    chapter: str = ""
    results: dict[str, Result] = field(default_factory=dict)
    notices: list[list[str]] = field(default_factory=list)  # a heading and an item each
    seed: int = 0
    run: int = 0
    page: str = ""  # the name of its feedback file

    @property
    def file(self) -> PurePosixPath:
        return PurePosixPath(self.path)

    @property
    def slot(self) -> str:
        """Equal for two versions of one student's file, however the download was packed."""
        if found := from_platform(self.file, self.is_canvas):
            return "/".join(self.file.parts[self.file.parts.index(found.part) :])
        return self.path if named_part(self.file) else f"{self.path} {self.digest}"

    @property
    def key(self) -> str:
        return f"f{digest(f'{self.slot} {self.chapter}')}"


@dataclass
class Settings:
    """The contents of run.json."""

    seed: int
    finished: bool = True
    format: int = FORMAT
    run: int = 0  # how many runs have been begun
    points: dict[str, Any] | None = field(default_factory=dict)  # None if they must be given
    exercises: str | None = None  # the folder of the instructor's own
    gradebook: dict[str, Any] | None = None  # its column, chapters and date
    marks: dict[str, dict[str, Any]] = field(default_factory=dict)  # as last read from the sheet
    reported: dict[str, str] = field(default_factory=dict)  # by entry, its owner's last grade
    uploaded: dict[str, list[str]] = field(default_factory=dict)  # what was there, then ours
    written: dict[str, str] = field(default_factory=dict)  # digests, to notice edits by hand


def digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()[
        :12
    ]


def new_seed() -> int:
    """Not the notebooks' seed, whose inputs a student could memorise."""
    return 1000 + secrets.randbelow(999_000)


class Record:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder, self.settings = folder, settings
        self.gradebook = folder / "record" / "gradebook.csv"
        stored = sorted(folder.glob("record/f*.json"))
        self.entries = {path.stem: _entry(read_json(path)["entry"]) for path in stored}
        self._pages = {entry.page.casefold() for entry in self.entries.values()}

    def save_settings(self) -> None:
        with write_atomically(self.folder / "run.json") as draft:
            draft.write_text(json.dumps(vars(self.settings)) + "\n")

    def details(self, entry: Entry) -> dict[str, Any]:
        """By exercise its verdict and code, and by question its text."""
        return read_json(self._file(entry.key))["details"]

    def add(self, entry: Entry, details: dict[str, Any], student: str) -> None:
        """A file takes the place of its earlier version, unless only that one could be graded."""
        ungraded = Entry(entry.path, entry.is_canvas, entry.digest).key
        earlier = [self.entries[key] for key in (entry.key, ungraded) if key in self.entries]
        entry.page = entry.page or (earlier[0].page if earlier else self._new_page(student))
        for old in earlier:
            if (old.digest, old.results) != (entry.digest, entry.results):
                self.keep_copy(self._file(old.key))
        fields = {name: getattr(entry, name) for name in entry.__slots__}  # type: ignore[attr-defined]
        with write_atomically(self._file(entry.key)) as draft:
            draft.write_text(json.dumps({"entry": fields, "details": details}))
        self.entries[entry.key] = entry
        if ungraded != entry.key and ungraded in self.entries:
            del self.entries[ungraded]
            self._file(ungraded).unlink()

    def keep_copy(self, path: Path) -> Path:
        stamp = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{digest(path.read_bytes())[:4]}"
        with write_atomically(copy := self.folder / "history" / f"{stamp}-{path.name}") as draft:
            shutil.copyfile(path, draft)
        return copy

    def keep_if_edited(self, path: Path) -> Path | None:
        """Copy a table to history/ if somebody has changed it since it was written."""
        is_edited = path.exists() and digest(path.read_bytes()) != self.settings.written.get(
            path.name
        )
        return self.keep_copy(path) if is_edited else None

    def note_written(self, path: Path) -> None:
        self.settings.written[path.name] = digest(path.read_bytes())

    def _file(self, key: str) -> Path:
        return self.folder / "record" / f"{key}.json"

    def _new_page(self, student: str) -> str:
        """A file name that is legal everywhere, and that no other page has."""
        stem = re.sub(r"[^\w-]+", "_", student[:60]).strip("_-")
        if not stem or RESERVED_BY_WINDOWS.fullmatch(stem):
            stem = f"student_{stem}"
        name, copy = f"{stem}.html", 1
        while name.casefold() in self._pages or (self.folder / "feedback" / name).exists():
            name = f"{stem}-{(copy := copy + 1)}.html"
        self._pages.add(name.casefold())
        return name


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except ValueError, TypeError:
        raise CourseError(f"{path} is damaged. Restore it from a backup.") from None


def _entry(fields: dict[str, Any]) -> Entry:
    results = {sys.intern(name): Result(*result) for name, result in fields["results"].items()}
    fields["results"] = results
    return Entry(**fields)
