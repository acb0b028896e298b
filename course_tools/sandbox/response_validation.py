"""Read a child's reply. An answer may have written any of it, so every part is checked."""

import math
from typing import Any

from course_runtime.checker.conversion import Labeled, Opaque
from course_runtime.checker.evaluation import STOPS
from course_runtime.checker.execution import MAX_PRINTED, Job, Outcome, Run
from course_runtime.checker.serialization import decode_outcome

DEEPEST = 40
MOST_TEXT = 20_000_000


def read_run(fields: Any, job: Job) -> Run:
    """Raises ValueError unless `fields` is a well-formed run of this job."""
    try:
        run = Run(**fields)
        _require(len(run.outcomes) <= len(job.inputs))
        run.outcomes = list(map(read_outcome, run.outcomes, job.inputs))
    except TypeError as error:
        raise ValueError("not a run") from error
    name_lists = [run.banned_calls, run.stand_ins_used, run.unused, run.globals_read]
    _require(all(isinstance(names, list) and len(names) <= 100 for names in name_lists))
    texts = [run.stopped, run.printed, *(name for names in name_lists for name in names)]
    _require(all(isinstance(text, str) and len(text) <= MAX_PRINTED for text in texts))
    _require(run.stopped in STOPS if run.stopped else len(run.outcomes) == len(job.inputs))
    return run


def read_outcome(data: Any, arguments: tuple[Any, ...]) -> Outcome:
    try:
        outcome = decode_outcome(data)
    except (TypeError, RecursionError) as error:
        raise ValueError("not an outcome") from error
    _require(max(len(outcome.error), len(outcome.line)) <= MAX_PRINTED)
    _require(all(0 <= position < len(arguments) for position in outcome.changed))
    # numpy would pad every entry of a list to the length of its longest text.
    _require(math.prod(_longest_text_and_count(outcome.value)) <= MOST_TEXT)
    return outcome


def _longest_text_and_count(value: Any, depth: int = 0) -> tuple[int, int]:
    _require(depth <= DEEPEST and not (isinstance(value, int) and value.bit_length() > 63))
    if isinstance(value, Labeled | Opaque):
        value = list(vars(value).values())
    elif isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple) and value:
        lengths, counts = zip(*(_longest_text_and_count(item, depth + 1) for item in value))
        return max(lengths), sum(counts)
    return len(value) if isinstance(value, str) else 0, getattr(value, "size", 1)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("not a run of this job")
