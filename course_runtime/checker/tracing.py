"""Watch an answer as it runs: for its time, and for what it calls."""

import sys
from collections.abc import Iterable, Mapping
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from course_runtime.arrays import Array
from course_runtime.checker.introspection import functions_reached, names_used
from course_runtime.checker.monitoring import Monitor, Stopwatch
from course_runtime.checker.restrictions import FACTORISATIONS, METHODS, Usage, tables_in
from course_runtime.module_paths import (
    CHECKER_PACKAGE,
    LIBRARY_PACKAGE,
    RUNTIME_PACKAGE,
    TEXTBOOK_PACKAGE,
    get_package_directory,
)

LIBRARIES = {LIBRARY_PACKAGE, RUNTIME_PACKAGE, "numpy", "scipy", "sklearn"}
TEXTBOOK = str(get_package_directory(TEXTBOOK_PACKAGE))
MAX_RECORDED_TABLES = 500  # bounds the memory that a long loop can hold


def is_library(namespace: Mapping[str, Any]) -> bool:
    return str(namespace.get("__name__")).partition(".")[0] in LIBRARIES


class Watcher(Monitor):
    """Notes forbidden calls and the use of stand-ins, and stops a loop that never ends."""

    def __init__(
        self, forbidden: tuple[str, ...], stand_ins: dict[str, Any], seconds: float
    ) -> None:
        self.forbidden, self.seconds = frozenset(forbidden), seconds
        self.stand_ins = {function.__code__: name for name, function in stand_ins.items()}
        self.watches_methods = not self.forbidden.isdisjoint(METHODS)
        self.banned: list[str] = []  # what the answer called, then the banned function within it
        self.stand_ins_used: list[str] = []
        self.usage = Usage()
        self.share = 1.0  # of the seconds, that may be gone by the end of this call
        self._stopwatch = Stopwatch()
        # Importing a package for the first time does not count against the time limit.
        self._import_seconds = 0.0
        self._import_frame: FrameType | None = None

    def is_over_limit(self) -> bool:
        own_seconds = self._stopwatch.elapsed - self._import_seconds
        return self._import_frame is None and own_seconds > self.share * self.seconds

    def on_call(self, frame: FrameType) -> bool:
        code = frame.f_code
        if self._import_frame is not None:
            return False
        if code.co_name == "_find_and_load":  # importlib's entry point
            self._import_frame, self._import_stopwatch = frame, Stopwatch()
            return True
        if not _is_library_frame(frame):
            return True
        if code in self.stand_ins and self.stand_ins[code] not in self.stand_ins_used:
            self.stand_ins_used.append(self.stand_ins[code])
        if not self.banned and (hit := self.forbidden.intersection(code.co_qualname.split("."))):
            self.banned = [_outermost_name(frame), min(hit)]
        if self.watches_methods and frame.f_back:
            tables = list(tables_in(list(frame.f_locals.values()), depth=1))
            if code.co_name in FACTORISATIONS and tables:
                self.usage.factorised[code.co_name].add(hash(tables[0].tobytes()))
            if not _is_library_frame(frame.f_back):
                self._record_tables(tables)
        return False

    def on_return(self, frame: FrameType) -> None:
        if frame is self._import_frame:
            self._import_seconds += self._import_stopwatch.elapsed
            self._import_frame = None
        elif self.watches_methods and self._import_frame is None:
            self._record_tables(tables_in(list(frame.f_locals.values()), depth=1))

    def _record_tables(self, tables: Iterable[Array]) -> None:
        self.usage.tables += tables
        del self.usage.tables[:-MAX_RECORDED_TABLES]


def banned_compiled(answer: Any, forbidden: tuple[str, ...]) -> list[str]:
    """A compiled function such as scipy's `huber` cannot be traced, so look for its name."""
    for function in functions_reached(answer, getattr(answer, "__globals__", {})):
        names = set(names_used(function.__code__))
        found = [function.__globals__.get(name, sys.modules.get(name)) for name in names]
        for _ in range(2):  # scipy, then special, then huber
            modules = [vars(value) for value in found if isinstance(value, ModuleType)]
            found += [module[name] for module in modules for name in names & module.keys()]
        for value in found:
            in_scipy = str(getattr(value, "__module__", "")).startswith("scipy.")
            name = getattr(value, "__name__", "") if in_scipy or type(value) is np.ufunc else ""
            if name in forbidden:
                return [name] * 2
    return []


def _is_library_frame(frame: FrameType) -> bool:
    return is_library(frame.f_globals) or frame.f_code.co_filename.startswith(TEXTBOOK)


def _outermost_name(frame: FrameType | None) -> str:
    """The public name through which the answer reached this frame."""
    name = ""
    while (
        frame
        and _is_library_frame(frame)
        and CHECKER_PACKAGE not in frame.f_globals.get("__name__", "")
    ):
        qualified = frame.f_code.co_qualname
        name = (
            name if qualified.startswith("_") or "<" in qualified else qualified.partition(".")[0]
        )
        frame = frame.f_back
    return name
