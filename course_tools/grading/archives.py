"""List the files in a folder or a zip. Nothing is unpacked, so a zip cannot write anywhere."""

import io
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, NoReturn

from course_tools.exceptions import CourseError, Ungradable
from course_tools.notebooks.reader import MAX_BYTES, read_capped, too_large

MAX_FILES, MAX_UNPACKED = 50_000, 2 * 10**9  # for a zip on the disk
MAX_INNER_FILES, MAX_INNER_UNPACKED = 2_000, 200 * 10**6  # for a zip within a zip
DEEPEST = 3  # a download, in a zip of downloads, holds students' zips
MAX_LISTED = 500_000
LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True, eq=False)
class File:
    path: PurePosixPath  # a label that runs through zips, never a place to write to
    read: Callable[[], bytes]  # may raise Ungradable
    on_disk: Path | None = None
    is_damaged_zip: bool = False

    @property
    def is_work(self) -> bool:
        """A notebook, or a zip that might have held one."""
        return self.is_damaged_zip or is_notebook(self.path.name)


def list_files(source: Path, leave_out: tuple[Path, ...] = ()) -> list[File]:
    """Every file under `source`, with zips opened."""
    if source.is_dir():
        found = list(_in_folder(source, leave_out))
        if len(found) == 1 and is_zip(found[0].path.name):  # the download, in a folder of its own
            return list_files(source / found[0].path)
    elif not source.is_file():
        raise CourseError(f"There is no folder or file {source}.")
    elif is_zip(source.name) or (not is_notebook(source.name) and zipfile.is_zipfile(source)):
        try:
            found = _members(file_on_disk("", source.resolve()))
        except Ungradable as error:
            raise CourseError(f"Cannot grade {source.name}. {error}") from None
    else:
        found = [file_on_disk(source.name, source.resolve())]
    opened = list(islice((each for file in found for each in _opened(file)), MAX_LISTED + 1))
    if len(opened) > MAX_LISTED:
        raise CourseError(f"{source} holds over {MAX_LISTED:,} files.")
    return sorted(opened, key=lambda file: str(file.path).casefold())


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_notebook(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def _in_folder(folder: Path, leave_out: tuple[Path, ...]) -> Iterator[File]:
    def unlistable(error: OSError) -> NoReturn:
        raise CourseError(f"Cannot read {error.filename}: {error.strerror}.")

    for here, inner, names in os.walk(folder.resolve(), onerror=unlistable):
        for listed in (inner, names):
            listed[:] = [n for n in listed if not _is_litter(n) and Path(here, n) not in leave_out]
        for path in (Path(here, name) for name in names):
            yield file_on_disk(path.relative_to(folder.resolve()).as_posix(), path)


def file_on_disk(name: str, path: Path) -> File:
    return File(_label(name), partial(_read, partial(_open_regular, path)), path)


def _open_regular(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():  # a link could lead to somebody else's work
        raise Ungradable("unreadable", "This is a link or a device, not an ordinary file.")
    return path.open("rb")


def _opened(file: File, depth: int = 1) -> Iterator[File]:
    """The files in a zip, or else the file itself."""
    if not is_zip(file.path.name) or depth >= DEEPEST:
        yield file
        return
    try:
        members = _members(file)
    except Ungradable as error:
        yield replace(file, read=partial(_refuse, error.status, str(error)), is_damaged_zip=True)
        return
    yield from [each for member in members for each in _opened(member, depth + 1)] or [file]


@lru_cache(maxsize=DEEPEST + 1)
def _archive(file: File) -> zipfile.ZipFile:
    is_regular = file.on_disk and file.on_disk.is_file() and not file.on_disk.is_symlink()
    source = file.on_disk if file.on_disk and is_regular else io.BytesIO(file.read())
    try:
        try:
            archive = zipfile.ZipFile(source, metadata_encoding="utf-8")  # macOS does not say so
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(source)
    except DAMAGE as error:
        raise Ungradable("unreadable", f"It cannot be opened as a zip ({error}).") from None
    inner = MAX_INNER_FILES, MAX_INNER_UNPACKED
    most_files, most_bytes = (MAX_FILES, MAX_UNPACKED) if file.on_disk else inner
    members = archive.infolist()
    if len(members) > most_files or sum(member.file_size for member in members) > most_bytes:
        limit = f"{most_files:,} files and {most_bytes // 10**6:,} MB unpacked"
        raise Ungradable("too large", f"The zip is too large: the limit is {limit}.")
    return archive


def _members(file: File) -> list[File]:
    found = []
    for member in _archive(file).infolist():
        name = member.filename.replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if parts and not name.endswith("/") and not any(map(_is_litter, parts)):
            read = partial(_read, partial(_open_member, file, member))
            found.append(File(file.path / _label("/".join(parts)), read))
    return found


def _open_member(file: File, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.file_size > MAX_BYTES:
        raise too_large()
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # The other methods cannot be unpacked a block at a time, so their size cannot be capped.
        raise Ungradable("unreadable", "Its zip uses an unusual compression. Unpack it first.")
    return _archive(file).open(member)


def _label(name: str) -> PurePosixPath:
    composed = unicodedata.normalize("NFC", name)  # macOS stores é as e and an accent
    return PurePosixPath(composed.encode(errors="replace").decode())


def _read(open_it: Callable[[], IO[bytes]]) -> bytes:
    try:
        with open_it() as stream:
            return read_capped(stream)
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or str(error).rpartition(">")[2].strip()
        raise Ungradable("unreadable", f"The file cannot be read ({cause}).") from None


def _refuse(status: str, reason: str) -> NoReturn:
    raise Ungradable(status, reason)


def _is_litter(name: str) -> bool:
    """Moodle lists a student who has only one name with a full stop for the other."""
    is_hidden = name.startswith(".") and "_assignsubmission_" not in name
    return name in LITTER or is_hidden or name.startswith(("._", "~$"))
