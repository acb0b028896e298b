"""Run an answer on some inputs and record what it did, as plain data."""

import copy
import dis
import io
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pkgutil import resolve_name
from types import CodeType
from typing import Any

import numpy as np

from course_runtime.checker.comparison import numbers
from course_runtime.checker.conversion import convert_to_plain
from course_runtime.checker.monitoring import ExecutionTimeout
from course_runtime.checker.restrictions import METHODS, Usage
from course_runtime.checker.source_snapshot import Program, Unsupported, without_self_tests
from course_runtime.checker.tracing import Watcher, banned_compiled, is_library

CPU_SECONDS = 4.0  # for all the inputs of one exercise; a right answer needs a hundredth of it
MAX_PRINTED = 1_000
MAX_PRINTED_LINES = 10

type Function = Callable[..., Any]


@dataclass(frozen=True)
class Formula:
    """A function as an input, kept as text so that it can be shown, stored and sent."""

    source: str  # a lambda, which may use np

    def __repr__(self) -> str:
        return self.source


@dataclass(frozen=True)
class Job:
    """What to run: which answer, on which inputs, and under which rules."""

    name: str
    inputs: list[tuple[Any, ...]]
    forbidden: tuple[str, ...] = ()
    stand_ins: Mapping[str, str] = field(default_factory=dict)  # name -> "module:function"
    parameters: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Outcome:
    """What one call did."""

    value: Any = None
    error: str = ""
    line: str = ""  # the answer's line that raised the error
    changed: tuple[int, ...] = ()  # positions of the arguments that it wrote to


@dataclass
class Run:
    """What an answer did over a whole job."""

    outcomes: list[Outcome] = field(default_factory=list)
    stopped: str = ""  # why the run ended early: a key of evaluation.STOPS
    printed: str = ""
    banned_calls: list[str] = field(default_factory=list)  # what it called, and the ban
    stand_ins_used: list[str] = field(default_factory=list)  # stand-ins that it called
    unused: list[str] = field(default_factory=list)  # parameters that it never reads
    globals_read: list[str] = field(default_factory=list)  # notebook variables that it reads


def run_answer(function: Function, job: Job, cpu_seconds: float | None = None) -> Run:
    """Call `function` on each of the job's inputs. Nothing that it raises gets out."""
    with _isolated(function, job) as (printed, stand_ins):
        run = _watched(function, job, stand_ins, cpu_seconds or CPU_SECONDS)
        # Testing one's own result against a ready-made function is good practice.
        if run.banned_calls and not run.stopped and (stripped := without_self_tests(function)):
            second = _watched(stripped, job, stand_ins, cpu_seconds or CPU_SECONDS)
            if not second.banned_calls and not any(outcome.error for outcome in second.outcomes):
                run = second
    if hasattr(function, "__code__"):
        run.unused, run.globals_read = _unused_and_global_names(
            function.__code__, function.__globals__
        )
    lines = printed.getvalue().splitlines(keepends=True)
    run.printed = "".join(lines[:MAX_PRINTED_LINES])[: MAX_PRINTED - 1] + "…" * (
        len(lines) > MAX_PRINTED_LINES
    )
    return run


def program_of(function: Function, job: Job) -> Program | None:
    """The answer's source as it runs in this job, if a copy of it can be made."""
    with _isolated(function, job), suppress(Unsupported, RecursionError):
        return Program(function)
    return None


@contextmanager
def _isolated(function: Function, job: Job) -> Iterator[tuple[io.StringIO, dict[str, Function]]]:
    """Catch what an answer prints, and put the textbook in place of earlier answers."""
    namespace, printed = getattr(function, "__globals__", {}), _FirstLines()
    stand_ins = {name: resolve_name(path) for name, path in job.stand_ins.items()}
    with (
        redirect_stdout(printed),
        redirect_stderr(printed),
        _replaced(namespace, {} if is_library(namespace) else stand_ins),
    ):
        yield printed, stand_ins


def _watched(function: Function, job: Job, stand_ins: dict[str, Function], seconds: float) -> Run:
    run, watcher = Run(), Watcher(job.forbidden, stand_ins, seconds)
    methods = [name for name in job.forbidden if name in METHODS]
    try:
        for number, arguments in enumerate(job.inputs):
            # The first input is the smallest of several, so an endless loop shows early.
            watcher.share = 0.25 if number == 0 and len(job.inputs) >= 4 else 1
            watcher.usage = Usage()
            run.outcomes.append(outcome := call(partial(watcher.run, function), arguments))
            result = numbers(outcome.value) if methods else None
            methods = [m for m in methods if METHODS[m][1](watcher.usage, arguments, result)]
    except ExecutionTimeout:
        run.stopped = "time"
    except KeyboardInterrupt:
        run.stopped = "interrupt"
    except MemoryError:
        run.stopped = "memory"
    run.banned_calls = watcher.banned or methods[:1] * 2 or banned_compiled(function, job.forbidden)
    run.stand_ins_used = watcher.stand_ins_used
    return run


def call(function: Function, arguments: tuple[Any, ...], quick: bool = False) -> Outcome:
    """One call, on private copies of the arguments. If `quick`, the caller silences warnings."""
    copies = list(map(_copied, arguments))
    try:
        if quick:
            value = convert_to_plain(function(*copies))
        else:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                value = convert_to_plain(function(*copies))
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        return (
            Outcome(error="failed")
            if quick
            else Outcome(error=error_text(error), line=_own_line(error))
        )
    changed = [i for i, given in enumerate(arguments) if not _intact(given, copies[i])]
    return Outcome(value, changed=tuple(changed))


def _copied(given: Any) -> Any:
    if isinstance(given, Formula):
        return eval(_compiled(given.source), {"np": np})
    return given.copy(order="K") if isinstance(given, np.ndarray) else copy.deepcopy(given)


@lru_cache(maxsize=64)
def _compiled(formula: str) -> CodeType:
    return compile(formula, "<formula>", "eval")


def is_blank(function: Function) -> bool:
    """Whether a function still has the placeholder in it, or never reads an argument."""
    code = function.__code__
    unused, _ = _unused_and_global_names(code, {})
    return "NotImplementedError" in code.co_names or 0 < len(unused) == code.co_argcount


def error_text(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".strip(": ")[:300]


def _own_line(error: BaseException) -> str:
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame, number) for frame, number in frames if not is_library(frame.f_globals)]
    own = [step for step in own if step[0].f_globals is own[0][0].f_globals]  # not pandas's, say
    return (traceback.StackSummary.extract(iter(own[-1:]))[0].line or "")[:200] if own else ""


def _intact(before: Any, after: Any) -> bool:
    if isinstance(before, list | tuple):
        is_alike = type(after) is type(before) and len(before) == len(after)
        return is_alike and all(map(_intact, before, after))
    if isinstance(before, np.ndarray):
        return np.shape(after) == before.shape and before.tobytes() == np.asarray(after).tobytes()
    return before is after or isinstance(before, Formula) or np.array_equal(before, after)


@contextmanager
def _replaced(namespace: dict[str, Any], stand_ins: dict[str, Function]) -> Iterator[None]:
    own = {name: namespace[name] for name in stand_ins if name in namespace}
    namespace.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            namespace.pop(name, None)
        namespace.update(own)


def _unused_and_global_names(
    code: CodeType, namespace: dict[str, Any]
) -> tuple[list[str], list[str]]:
    """The parameters that `code` ignores, and the notebook's data that it reads instead."""
    local: set[Any] = set()
    outside = set()
    for step in _instructions(code):
        if step.opname == "LOAD_GLOBAL":
            if isinstance(namespace.get(step.argval), int | float | list | np.ndarray | np.generic):
                outside.add(step.argval)
        elif "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF":
            local.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    parameters = code.co_varnames[: code.co_argcount]
    return [name for name in parameters if name not in local], sorted(outside)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


class _FirstLines(io.StringIO):
    """Keeps the start of what is printed, so that endless printing costs nothing."""

    def write(self, text: str) -> int:
        super().write(text[: MAX_PRINTED - self.tell()])
        return len(text)
