"""What the names that Canvas, Moodle or a plain folder give to files say of whose they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import PurePosixPath

from course_runtime.checker.registry import COURSE
from course_tools.exceptions import Ungradable
from course_tools.grading.archives import File, is_zip

MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_.*")
ANONYMOUS = re.compile(r"(?:LATE_)?anon_(?P<id>[0-9A-Za-z]+)_(?P<attachment>[1-9]\d*)_.+")
CANVAS_NUMBERS = re.compile(r"(?=_([1-9]\d*)_(?:([1-9]\d*)_.|(?:text|link)\.html$))")
WORK_FOLDERS = ("exercises", "fit-and-choose")
COURSE_COPIES = ("notebooks", "solutions", "docs", "exercises/checks")
COMPANIONS = (".py", ".csv", ".tsv", ".txt", ".json", ".npy", ".npz")
MAX_COMPANION_BYTES = 10_000_000


@dataclass(frozen=True)
class Identity:
    student: str
    system: str = ""  # "Canvas", "Moodle", or none
    id: str = ""
    late: bool = False
    attachment: int = 0  # Canvas numbers its uploads in the order of arrival
    part: str = ""  # the file or folder that the platform named


@dataclass(frozen=True)
class Submission:
    file: File
    is_canvas: bool
    companions: tuple[File, ...] = ()  # modules and data in the same folder of the same student

    def companion_files(self) -> dict[str, bytes]:
        files, room = {}, MAX_COMPANION_BYTES
        for file in self.companions:
            with suppress(Ungradable):
                if (room := room - len(content := file.read())) < 0:
                    break
                files[_own_name(file.path, self.is_canvas)] = content
        return files


def sort_out(files: list[File]) -> tuple[list[Submission], list[str]]:
    """The files that get a row, and the names of the rest.

    The rest are the other contents of a student's zip, and the course's own files in a work folder.
    """
    canvas = _from_canvas(files)
    works = {file.path.parents[1] for file in files if file.path.parent.name == "exercises"}
    copies = {work / name for work in works for name in COURSE_COPIES}
    own = [file for file in files if copies.isdisjoint(file.path.parents)]
    zips = {file: _own_zip(file.path, file in canvas) for file in own}
    listed = {zips[file] for file in own if file.is_work}
    beside = defaultdict(list)
    for file in own:
        if file.path.suffix in COMPANIONS and not file.is_work:
            beside[_place(file.path, file in canvas)].append(file)
    found, kept = [], set()
    for file in own:
        if file.is_work or not (packed := zips[file]):
            companions = beside.get(_place(file.path, file in canvas), [])
            found.append(Submission(file, file in canvas, tuple(companions)))
            kept.add(file)
        elif packed not in listed:
            found.append(Submission(replace(file, path=packed), file in canvas))
            listed.add(packed)
    return found, [str(file.path) for file in files if file not in kept]


def from_platform(
    path: PurePosixPath, is_canvas: bool, known_ids: Collection[str] = ()
) -> Identity | None:
    """`known_ids` settles a Canvas name with numbers of its own, such as team_1_4711_90001_x."""
    for part in path.parts:
        if match := MOODLE.fullmatch(part):
            return Identity(match["name"], "Moodle", match["id"] or "", part=part)
        if is_canvas and (readings := canvas_readings(part)):
            likely = [r for r in readings if r.id in known_ids] or readings
            return next((r for r in likely if _is_surely_canvas(r)), likely[0])
    return None


def canvas_readings(part: str) -> list[Identity]:
    if match := ANONYMOUS.fullmatch(part):
        late, attachment = part.startswith("LATE_"), int(match["attachment"])
        return [Identity(f"anon_{match['id']}", "Canvas", match["id"], late, attachment, part)]
    readings = []
    for match in CANVAS_NUMBERS.finditer(part):
        name = re.sub("_(LATE|late)$", "", before := part[: match.start()])
        if " " not in name:
            readings.append(
                Identity(name, "Canvas", match[1], name != before, int(match[2] or 0), part)
            )
    return readings


def plain_names(paths: list[PurePosixPath]) -> list[str]:
    """Each file is a student. Where two share a name, their folders tell them apart."""
    in_zips = Counter(_own_zip(path, False) for path in paths)
    names = []
    for path in paths:
        packed = _own_zip(path, False)
        alone = packed if packed and in_zips[packed] == 1 else None
        names.append(_without_ending((alone or named_part(path) or path).name))
    is_own = [not has_course_name(path) or not named_part(path) for path in paths]
    levels = zip(*(path.parent.parts for path in paths))
    shared = sum(1 for _ in takewhile(lambda level: len(set(level)) == 1, levels))
    places = [path if own else named_part(path) or path for path, own in zip(paths, is_own)]
    for longer in (_without_ending, str):
        uses = Counter(name for name, _ in set(zip(names, places)))
        names = [
            longer("/".join(place.parts[shared:])) if uses[name] > 1 else name
            for name, place in zip(names, places)
        ]
    return names


def has_course_name(path: PurePosixPath) -> bool:
    """Whether a file still has the name that it came with, which is the same for everybody."""
    stem = re.sub(r"(?i)( ?\(\d+\)|[- ]copy ?\d*|-\d+)+$", "", _without_ending(path.name))
    return stem in COURSE.chapters or bool(re.fullmatch(r"(?i)untitled\d*|assignment", stem))


def named_part(path: PurePosixPath) -> PurePosixPath | None:
    """The innermost file, folder or zip whose name could be a student's."""
    places = [path, *path.parents[:-1]][has_course_name(path) :]
    return next((p for p in places if _without_ending(p.name) not in WORK_FOLDERS), None)


def _from_canvas(files: list[File]) -> set[File]:
    """The name ada_2027_1_loss.ipynb looks like Canvas's by chance. A whole class does not."""
    votes: defaultdict[PurePosixPath, int] = defaultdict(int)
    folders = {}
    for file in files:
        if (found := from_platform(file.path, True)) and found.system == "Canvas":
            folder = PurePosixPath(*file.path.parts[: file.path.parts.index(found.part)])
            folders[file] = folder, _is_surely_canvas(found)
            votes[folder] += 1
        elif file.is_work:
            votes[file.path.parent] -= 1
    return {file for file, (folder, is_sure) in folders.items() if is_sure or votes[folder] > 0}


def _is_surely_canvas(reading: Identity) -> bool:
    return len(reading.id) > 2 and reading.attachment > 2100  # too large to be a year


def _own_zip(path: PurePosixPath, is_canvas: bool) -> PurePosixPath | None:
    """The student's zip that holds a file, as against a download that holds the class."""
    found = from_platform(path, is_canvas)
    inside = path.parents[: len(path.parts) - 1 - (path.parts.index(found.part) if found else 0)]
    return next((parent for parent in reversed(inside) if is_zip(parent.name)), None)


def _place(path: PurePosixPath, is_canvas: bool) -> tuple[object, ...]:
    """Equal for the files that one student handed in side by side."""
    if found := from_platform(path, is_canvas):
        return found.student, found.id, path.parent
    is_private = _own_zip(path, False) or path.parent.parts
    return (path.parent if is_private else path,)


def _own_name(path: PurePosixPath, is_canvas: bool) -> str:
    """Without what the platform put in front of it, and Canvas behind a second upload."""
    found = from_platform(path, is_canvas)
    if not found or found.part != path.name:
        return path.name
    name = re.split(f"_assignsubmission_[a-z]+_|_{found.attachment}_", path.name, maxsplit=1)[-1]
    return re.sub(r"-\d+(?=\.\w+$)", "", name)


def _without_ending(name: str) -> str:
    return re.sub(r"(?i)\.(ipynb(\.json|\.txt)?|zip|pdf|html|docx|py)$", "", name)
