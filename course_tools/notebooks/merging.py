"""Find where the cells that a student wrote belong in today's notebooks.

A cell's id is a hash of its source as distributed. It shows whether the student edited the cell,
and finds the cell again if the course has not changed it. Other cells are matched by their words
and by their neighbours'. This module also runs in Pyodide, where numpy is the only package.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from course_runtime.checker.source_scanning import find_check_statements, find_function_names
from course_tools.notebooks.sources import ANSWER_SPACE, cell_id

type Json = dict[str, Any]
type Pages = dict[str, list[Json]]  # each notebook's cells, by its name

MAX_OCCURRENCES = 30  # of one cell's source within a notebook
SUPPORT_PREFIX = "# Added by refresh:"  # begins a cell of definitions that the next cell needs
CANDIDATE_COUNT = 8  # the most similar cells, whose neighbours are then compared
NEIGHBOUR_COUNT = 3  # on each side
MAX_TITLE_COUNT = 3  # a title that more cells share, such as "Summary", identifies nothing
MIN_SIMILARITY, MIN_SCORE = 0.15, 0.42
MIN_CONTEXT = 0.12  # for a match on another page
MIN_VERSION_SIMILARITY = 0.45  # for a code cell to count as a version of another
MIN_RETYPED_SIMILARITY = 0.8
SAME_PAGE_BONUS, SAME_TITLE_BONUS = 0.15, 0.3


class Position(NamedTuple):
    page: str
    cell_index: int


@dataclass
class Slot:
    """One position in a merged notebook: a course cell, a student's cell, or versions of one."""

    course_cell: Json | None = None
    student_cell: Json | None = None
    origin: Position | None = None  # of `student_cell`, in the old notebooks
    is_exact: bool = False  # `student_cell` is an edit of this very cell, or fills this blank


def carry_over(old: Json, new: Json) -> None:
    """Put each cell that the student added or edited in notebook `old` into notebook `new`."""
    cells = []
    for slot in plan_merge({"": old["cells"]}, {"": new["cells"]})[""]:
        if slot.is_exact and slot.course_cell and slot.student_cell:
            cells.append(slot.student_cell | {"id": slot.course_cell["id"]})
        else:
            cells += [slot.course_cell] if slot.course_cell else []
            cells += [slot.student_cell | {"id": None}] if slot.student_cell else []
    new["cells"] = assign_unique_ids(cells)


def plan_merge(old_pages: Pages, new_pages: Pages) -> dict[str, list[Slot]]:
    """Give each cell that the student added or edited a position in one of `new_pages`.

    An edited cell shares a slot with today's version of itself, and an answer with its blank.
    Any other cell follows the cell that it followed.

    Parameters
    ----------
    old_pages, new_pages : dict
        Cells by notebook name. Each key of `old_pages` must be in `new_pages`.

    Returns
    -------
    dict
        The slots of each of `new_pages`, in order.
    """
    old_pages = {page: cells for page, cells in old_pages.items() if any(map(is_written, cells))}
    matches = _match_cells(old_pages, new_pages) if old_pages else {}
    slots = {position: Slot(cell) for position, cell in _enumerate_cells(new_pages)}
    followers = defaultdict[Position, list[Slot]](list)
    for page, cells in old_pages.items():
        anchor = Position(page, -1)
        for index, cell in enumerate(cells):
            origin, following = Position(page, index), Position(anchor.page, anchor.cell_index + 1)
            target, similarity = matches.get(origin, (None, 0.0))
            fills_blank = (
                target is None
                and following in slots
                and new_pages[following.page][following.cell_index]["source"] == ANSWER_SPACE
                and _is_written_answer(cells, index)
            )
            if fills_blank:
                target = following
            anchor = target or anchor
            if not is_written(cell):
                continue
            today = new_pages[anchor.page][anchor.cell_index] if target else {}
            if target and today["source"] == cell["source"] and not cell.get("attachments"):
                continue
            is_exact = bool(target) and (fills_blank or _is_same_cell(cell, today))
            is_version = cell["cell_type"] == "code" and similarity >= MIN_VERSION_SIMILARITY
            if (is_exact or is_version) and is_unedited(today) and not slots[anchor].student_cell:
                slots[anchor] = Slot(today, cell, origin, is_exact)
                continue
            previous = Position(page, index - 1)
            is_orphan = _is_answer_space(cell) and index > 0 and previous not in matches
            if is_orphan and is_unedited(cells[index - 1]):  # its question is gone, so keep that
                followers[anchor].append(Slot(None, cells[index - 1] | {"id": None}, previous))
            followers[anchor].append(Slot(None, cell, origin))
    plan = {page: followers[Position(page, -1)] for page in new_pages}
    for position, slot in slots.items():
        plan[position.page] += [slot, *followers[position]]
    return plan


def assign_unique_ids(cells: list[Json]) -> list[Json]:
    """Return `cells`, with a new id for each one whose id is missing, invalid or repeated."""
    used, seen, result = {str(cell.get("id")) for cell in cells}, set(), []
    unused = (new for number in count() if (new := f"yours-{number}") not in used)
    for cell in cells:
        name = cell.get("id")
        if not (isinstance(name, str) and re.fullmatch(r"[\w-]{1,64}", name)) or name in seen:
            name = next(unused)
        seen.add(name)
        result.append(cell | {"id": name})
    return result


def is_unedited(cell: Json) -> bool:
    """Return whether `cell` has the source from which its id was computed."""
    return not cell.get("attachments") and any(
        cell.get("id") == cell_id(cell["source"], occurrence)
        for occurrence in range(1, MAX_OCCURRENCES)
    )


def is_written(cell: Json) -> bool:
    """Return whether `cell` holds something that the student wrote."""
    return bool(cell["source"].strip() or cell.get("attachments")) and not is_unedited(cell)


def find_stub_names(cell: Json) -> set[str]:
    """Return the names of the functions in `cell`, if it is an exercise's starter code."""
    return _get_defined_functions(cell) if "raise NotImplementedError" in cell["source"] else set()


def find_checked_names(cells: list[Json]) -> set[str]:
    """Return the names that the course's own cells among `cells` pass to `check`."""
    code = "\n".join(cell["source"] for cell in _select_course_cells(cells))
    return set(find_check_statements(code))


def _get_defined_functions(cell: Json) -> set[str]:
    is_code = cell["cell_type"] == "code"
    return set(find_function_names(cell["source"])) if is_code else set()


def _is_same_cell(old: Json, new: Json) -> bool:
    stub_names = find_stub_names(new)
    return old.get("id") == new["id"] or bool(stub_names & _get_defined_functions(old))


def _has_course_id(cell: Json) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{12}", str(cell.get("id"))))


def _select_course_cells(cells: list[Json]) -> list[Json]:
    """Return the cells that came from the course, or all if an editor has dropped the ids."""
    return list(filter(_has_course_id, cells)) or cells


def _is_answer_space(cell: Json) -> bool:
    return cell.get("id") in {cell_id(ANSWER_SPACE, n) for n in range(1, MAX_OCCURRENCES)}


def _is_written_answer(cells: list[Json], index: int) -> bool:
    """Return whether `cells[index]` is a question's answer cell, or was typed in place of it."""
    cell = cells[index]
    if _has_course_id(cell) or cell["cell_type"] != "markdown":
        return _is_answer_space(cell)
    next_course_cell: Json = next(filter(_has_course_id, cells[index:]), {})
    return not _is_answer_space(next_course_cell)


def _enumerate_cells(pages: Pages) -> Iterator[tuple[Position, Json]]:
    for page, cells in pages.items():
        for index, cell in enumerate(cells):
            yield Position(page, index), cell


def _match_cells(old_pages: Pages, new_pages: Pages) -> dict[Position, tuple[Position, float]]:
    """Pair old cells with new ones, one to one and best first. Give each pair's similarity."""
    new_cells = {p: cell for p, cell in _enumerate_cells(new_pages) if _is_matchable(cell)}
    old_cells = {p: cell for p, cell in _enumerate_cells(old_pages) if _is_matchable(cell)}
    index = _SimilarityIndex(new_cells)
    similarities = {origin: index.compare(cell) for origin, cell in old_cells.items()}
    checked = {page: find_checked_names(cells) for page, cells in old_pages.items()}
    stubs = {p: names for p, cell in new_cells.items() if (names := find_stub_names(cell))}
    pages_without_ids = {p for p, cells in old_pages.items() if not any(map(_has_course_id, cells))}
    course_rows = {
        page: {
            index: similarities[Position(page, index)]
            for index, cell in enumerate(cells)
            if _is_matchable(cell) and (_has_course_id(cell) or page in pages_without_ids)
        }
        for page, cells in old_pages.items()
    }
    id_counts = Counter(cell["id"] for cell in new_cells.values())

    pairs = []
    for origin, cell in old_cells.items():
        row, function_names = similarities[origin], _get_defined_functions(cell)
        blanks = [
            target
            for target, names in stubs.items()
            if names & function_names
            and (target.page == origin.page or names & checked[origin.page])
        ]
        ranked = sorted(row, key=row.__getitem__, reverse=True)
        on_page = [target for target in ranked if target.page == origin.page]
        for target in {*ranked[:CANDIDATE_COUNT], *on_page[:CANDIDATE_COUNT], *blanks}:
            if (
                target in stubs
                and target not in blanks
                and cell.get("id") != new_cells[target]["id"]
            ):
                continue  # the starter code of two exercises is alike, but never a version
            similarity = 1.0 if target in blanks else row[target]
            context = _compare_neighbours(origin, target, course_rows[origin.page])
            is_on_page = target.page == origin.page
            is_certain = target in blanks or (
                cell.get("id") == new_cells[target]["id"] and id_counts[cell["id"]] == 1
            )
            score = similarity + context + (SAME_PAGE_BONUS if is_on_page else 0)
            if _has_course_id(cell) or origin.page in pages_without_ids:
                is_plausible = similarity >= MIN_SIMILARITY and score >= MIN_SCORE
                is_plausible = is_plausible and (is_on_page or context >= MIN_CONTEXT)
            else:
                is_plausible = is_on_page and similarity >= MIN_RETYPED_SIMILARITY
            if is_certain or is_plausible:
                pairs.append(
                    ((_has_course_id(cell), is_certain, score), origin, target, similarity)
                )

    matches: dict[Position, tuple[Position, float]] = {}
    claimed = set()
    for _, origin, target, similarity in sorted(pairs, reverse=True):
        if origin not in matches and target not in claimed:
            matches[origin] = target, similarity
            claimed.add(target)
    return matches


def _is_matchable(cell: Json) -> bool:
    """A written answer's blank is found through its question, since all blanks are alike."""
    is_support = cell["source"].startswith(SUPPORT_PREFIX) and is_unedited(cell)
    return not (is_support or cell["source"] == ANSWER_SPACE or _is_answer_space(cell))


def _compare_neighbours(
    origin: Position, target: Position, rows: dict[int, dict[Position, float]]
) -> float:
    """Return the mean similarity of the cells near `origin` to their best match near `target`.

    `rows` holds the similarities of each course cell on the page of `origin`, by its index.
    """
    preceding = [row for index, row in reversed(rows.items()) if index < origin.cell_index]
    following = [row for index, row in rows.items() if index > origin.cell_index]
    best = []
    for direction, neighbours in ((-1, preceding), (1, following)):
        for distance, row in enumerate(neighbours[:NEIGHBOUR_COUNT], 1):
            nearby = (target.cell_index + direction * step for step in range(1, distance + 4))
            best.append(max(row.get(Position(target.page, index), 0.0) for index in nearby))
    return sum(best) / len(best) if best else 0.0


class _SimilarityIndex:
    """Cosine similarity of tf-idf vectors, raised by a shared title, and 1 for a shared id."""

    def __init__(self, cells: dict[Position, Json]) -> None:
        frequencies = Counter(term for cell in cells.values() for term in _tokenize(cell))
        self._max_weight = math.log(1 + len(cells))
        self._weights = {term: math.log(1 + len(cells) / n) for term, n in frequencies.items()}
        self._postings = defaultdict[tuple[str, str], list[tuple[Position, float]]](list)
        self._by_title = defaultdict[str, list[Position]](list)
        self._by_id = defaultdict[str, list[Position]](list)
        for position, cell in cells.items():
            for term, weight in self._vectorize(cell).items():
                self._postings[term].append((position, weight))
            for title in _find_titles(cell):
                self._by_title[title].append(position)
            self._by_id[cell["id"]].append(position)

    def compare(self, cell: Json) -> dict[Position, float]:
        row = defaultdict[Position, float](float)
        for term, weight in self._vectorize(cell).items():
            for position, other_weight in self._postings.get(term, ()):
                row[position] += weight * other_weight
        groups = (self._by_title[title] for title in _find_titles(cell))
        for position in {p for group in groups if len(group) <= MAX_TITLE_COUNT for p in group}:
            row[position] = min(row[position] + SAME_TITLE_BONUS, 0.99)
        return {**row, **dict.fromkeys(self._by_id[str(cell.get("id"))], 1.0)}

    def _vectorize(self, cell: Json) -> dict[tuple[str, str], float]:
        vector = {term: self._weights.get(term, self._max_weight / 2) for term in _tokenize(cell)}
        norm = math.hypot(*vector.values())
        return {term: weight / norm for term, weight in vector.items()}


def _tokenize(cell: Json) -> list[tuple[str, str]]:
    """Return the distinct words of `cell`, each with the cell's type. Comments are left out."""
    is_code = cell["cell_type"] == "code"
    text = re.sub(r"#.*", "", cell["source"]) if is_code else cell["source"].lower()
    return [(cell["cell_type"], word) for word in dict.fromkeys(re.findall(r"\w+", text))]


def _find_titles(cell: Json) -> list[str]:
    """Return a text's first headings without numbers, or code's functions and constants."""
    if cell["cell_type"] == "code":
        constants = re.findall(r"(?m)^([A-Z][A-Z_]{2,}) *=", cell["source"])
        return [*_get_defined_functions(cell), *constants]
    titles = re.findall(r"(?m)^(?:#+ |\*\*[A-Z]\. )(?:\d\S* )?([^*★\n]+)", cell["source"])
    return [f"# {title.strip()}" for title in titles[:2]]
