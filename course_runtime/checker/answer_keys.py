"""Exercises kept as data, so that a student's copy can judge a task that it cannot solve.

checks/CHAPTER.json lists a chapter's exercises in order, with the words of those that are stored.
checks/keys/EXERCISE.json holds one's inputs and what the solution and the mistakes make of them.
"""

import json
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from course_runtime.checker.conversion import iterate_parts
from course_runtime.checker.exercise import Case, Exercise, Mistake
from course_runtime.checker.serialization import decode, decode_outcome, encode, encode_outcome
from course_runtime.exceptions import ExerciseError

FORMAT = 1
STORED_SEEDS = 3  # any other seed gets the inputs of one of these
# Version 0.2.0 stored a result that it could not serialize as "<dict>", "<Axes>" and so on.
_TYPE_NAME_ONLY = re.compile(r"<(dict|defaultdict|ndarray|complex|[A-Z]\w+)>")
_FIELDS = ("signature", "hints", "forbidden", "tolerance", "unordered", "practice", "transfer")


def store(exercises: list[Exercise], listing: Path) -> None:
    """Write a chapter's listing, and the keys of each exercise that the textbook does not solve."""
    (listing.parent / "keys").mkdir(parents=True, exist_ok=True)
    entries: dict[str, Any] = dict.fromkeys(exercise.name for exercise in exercises)
    for exercise in exercises:
        if exercise.textbook and not exercise.transfer:
            continue
        if exercise.verify and exercise.verify.__module__.startswith("solutions."):
            raise ExerciseError(
                f"Students get no code from solutions/, so move the `verify` of `{exercise.name}` "
                f"to exercises/checks/{listing.stem}.py, and call it `verify_{exercise.name}`."
            )
        keys = [list(map(_encoded, exercise.cases(seed))) for seed in range(STORED_SEEDS)]
        _keys_file(listing, exercise.name).write_text(json.dumps(keys))
        entries[exercise.name] = {name: getattr(exercise, name) for name in _FIELDS}
        entries[exercise.name]["mistakes"] = {m.name: m.message for m in exercise.mistakes}
    listing.write_text(json.dumps({"format": FORMAT, "exercises": entries}, indent=1))


def restore(listing: Path, declared: dict[str, Exercise]) -> dict[str, Exercise]:
    """The exercises in a listing. `declared` has those that the chapter's own code declares."""
    content = json.loads(listing.read_bytes())
    if content["format"] > FORMAT:
        raise ExerciseError(f"{listing} needs a newer version of the course.")
    restored = {}
    for name, fields in content["exercises"].items():
        if fields:
            fields["mistakes"] = [
                Mistake(m, words, None) for m, words in fields["mistakes"].items()
            ]
            fields["stored"] = partial(_cases, _keys_file(listing, name))
            base = declared.get(name) or Exercise(fields["signature"], inputs=lambda rng: ())
            restored[name] = replace(base, **fields)
        elif name in declared:
            restored[name] = declared[name]
    return restored


def _keys_file(listing: Path, name: str) -> Path:
    return listing.parent / "keys" / f"{name}.json"


def _encoded(case: Case) -> list[Any]:
    wrong = list(map(encode_outcome, case.wrong))
    return [encode((case.arguments, case.held_back, case.expected)), wrong]


def _cases(path: Path, seed: int) -> list[Case]:
    keys = json.loads(path.read_bytes())
    cases = []
    for values, wrong in keys[seed % len(keys)]:
        arguments, held_back, expected = decode(values, formulas=True)
        if any(
            isinstance(p, str) and _TYPE_NAME_ONLY.fullmatch(p) for p in iterate_parts(expected)
        ):
            raise ExerciseError(
                f"{path} holds only the type of the expected result, {expected}, so no answer can "
                "be checked. Ask your instructor to export this exercise again."
            )
        outcomes = tuple(map(decode_outcome, wrong))
        cases.append(Case(arguments, held_back, expected, outcomes))
    return cases
