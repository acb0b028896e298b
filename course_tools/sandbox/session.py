"""Run one notebook inside a child, and offer its answers to the grader."""

import ast
import builtins
import getpass
import importlib
import random
import sys
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

import course_lib.checks
from course_runtime.checker import api
from course_runtime.checker.diagnosis.repair_search import investigate
from course_runtime.checker.execution import (
    Function,
    Outcome,
    error_text,
    is_blank,
    program_of,
    run_answer,
)
from course_runtime.checker.introspection import names_for, names_reached
from course_runtime.checker.monitoring import Stopwatch
from course_runtime.checker.serialization import encode_outcome, encode_run
from course_runtime.checker.source_scanning import find_function_names
from course_runtime.checker.source_snapshot import Program
from course_runtime.checker.verdict import Verdict
from course_runtime.module_paths import DISPLAY_PACKAGES
from course_tools.sandbox.cell_splitting import pieces
from course_tools.sandbox.protocol import Investigate, Resume, Start, Try
from course_tools.sandbox.reference_blocking import withheld
from course_tools.sandbox.shell import Statement, the_shell
from course_tools.sandbox.stubs import PLOTTING, Placeholder, replace_packages

OFFERS_A_STATEMENT = 20
PROMPTS_A_CELL = 50


class Session:
    def __init__(
        self, start: Start, send: Callable[[Any], None], receive: Callable[[], Any]
    ) -> None:
        self.start, self.send, self.receive = start, send, receive
        self.shell = the_shell()
        self.names = self.shell.user_ns
        self.cell, self.step, self.printed, self.prompts = 0, "", "", 0
        self.steps: Counter[str] = Counter()
        self.offers: dict[str, Function] = {}
        self.programs: dict[str, Program | None] = {}
        self.offers_made: Counter[tuple[str, str]] = Counter()
        self.bound_at: dict[str, tuple[int, str]] = {}  # name -> cell and step
        self.last_written: dict[str, tuple[Function, tuple[int, str]]] = {}
        self.failed: dict[str, str] = {}  # functions whose `def` did not run, and why
        self.missing: list[str] = []  # modules that could not be imported
        self.shortcut_mattered = bool(start.skipped)

    def run(self) -> NoReturn:
        self._prepare()
        for number, (source, printed) in enumerate(self.start.cells):
            self.cell, self.printed, self.prompts = number, printed, 0
            if self.start.quick and self.cell in self.start.illustrations:
                self.names.update(dict.fromkeys(_assigned(ast.parse(source)), Placeholder()))
            else:
                self._run_cell(source)
        self.step = "end"
        for name in self.start.exercises:
            self._offer_at_the_end(name)
        doubt = self.shortcut_mattered or Placeholder.star_imports > 0
        self.send({"failed": self.failed, "missing": self.missing[:20], "doubt": doubt})
        while True:
            self._investigate(self.receive())

    def _investigate(self, request: Investigate) -> None:
        def rate(number: int, outcome: Outcome) -> int:
            self.send({"input": number, "outcome": encode_outcome(outcome)})
            return self.receive()

        if program := self.programs.get(request.offer):
            stopwatch = Stopwatch()
            for finding in investigate(
                program, request.job, rate, lambda: stopwatch.elapsed / request.seconds
            ):
                self.send({"finding": finding})
        self.send("done")

    def _prepare(self) -> None:
        for name, content in self.start.files.items():
            Path(name).write_bytes(content)
        sys.path.append("")  # last, so that a student's `random.py` cannot break the grader
        replace_packages(DISPLAY_PACKAGES + PLOTTING * self.start.quick)
        for home in (course_lib, course_lib.checks, api):
            vars(home).update(check=self._check, hint=lambda function: None)
        builtins.input = getpass.getpass = self._typed  # type: ignore[assignment]
        sys.breakpointhook = lambda *arguments, **options: None
        self.shell.around = self._around
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002

    def _run_cell(self, source: str) -> None:
        importlib.invalidate_caches()  # the cell above may have written a module
        sys.stdout, sys.stderr = sys.stdout or sys.__stdout__, sys.stderr or sys.__stderr__
        self._announce(f"{self.cell}", patient=False)
        if self.step in self.start.skipped:
            return
        if self.shell.run_cell(source, store_history=True).error_before_exec:
            for piece, fault in pieces(source, self._compiled):
                if fault:
                    names = find_function_names(piece, include_nested=True)
                    self.failed |= dict.fromkeys(names, fault)
                else:
                    self.shell.run_cell(piece)

    def _compiled(self, source: str) -> object:
        python = self.shell.transform_cell(source)
        return compile(python, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)

    async def _around(self, node: ast.stmt, run: Statement) -> None:
        """Run one statement, and note what it defined or why it failed."""
        place = f"{self.cell}.{node.lineno}.{node.col_offset}"
        self.steps[place] += 1  # a magic such as %%capture runs a cell within the cell
        imports = [n for n in ast.walk(node) if isinstance(n, ast.Import | ast.ImportFrom)]
        self._announce(f"{place}.{self.steps[place]}", patient=bool(imports))
        if self.step in self.start.skipped:
            return
        before, uses, self.shell.last_error = dict(self.names), Placeholder.uses, None
        with suppress(SyntaxError):  # a `return` outside a function shows only now
            await run()
        if isinstance(node, ast.FunctionDef):
            _import_ahead(imports)
        if error := self.shell.last_error:
            self._note_failure(node, error)
            self.shortcut_mattered |= Placeholder.uses > uses or "Placeholder" in str(error)
        for name, value in list(self.names.items()):
            if name not in before or before[name] is not value:
                self.bound_at[name] = self.cell, self.step
                if name in self.start.exercises and self._is_written_here(value):
                    self.last_written[name] = value, self.bound_at[name]

    def _announce(self, step: str, patient: bool) -> None:
        self.step = step
        self.send({"step": step, "patient": patient})

    def _note_failure(self, node: ast.stmt, error: BaseException) -> None:
        if isinstance(error, MemoryError):  # what it filled may still be held, so start afresh
            self.send("memory")
        if isinstance(error, ModuleNotFoundError) and error.name not in self.missing:
            self.missing.append(str(error.name)[:100])
        if isinstance(node, ast.FunctionDef):
            self.failed[node.name] = f"Its `def` stopped with `{error_text(error)}`."

    def _is_written_here(self, value: Any) -> bool:
        return getattr(value, "__globals__", None) is self.names and not is_blank(value)

    def _typed(self, prompt: object = "") -> str:
        """What the student typed at this prompt, if the saved output shows it."""
        self.prompts += 1
        if self.prompts > PROMPTS_A_CELL:
            raise EOFError("nobody is here to type")
        _, _, after = self.printed.partition(str(prompt)) if prompt else ("", "", self.printed)
        typed, _, self.printed = after.partition("\n")
        return typed.strip()

    def _check(self, function: Function, name: str | None = None, *, seed: int = 0) -> Verdict:
        names = [name] if name else names_for(function, self.names)
        name = next((each for each in names if each in self.start.exercises), "")
        if not name or not callable(function) or threading.current_thread().name != "MainThread":
            return Verdict("check", "not attempted", "")
        own = names_for(function, self.names)
        return self._offer(name, function, [self.bound_at[n] for n in own if n in self.bound_at])

    def _offer_at_the_end(self, name: str) -> None:
        """A blank copy or a scratch variable further down does not undo an answer."""
        function, place = self.last_written.get(name, (None, (0, "")))
        if function:
            self._offer(name, function, [place])
        if callable(self.names.get(name)) and self.names[name] is not function:
            self._offer(name, self.names[name], [self.bound_at.get(name, place)])

    def _offer(self, name: str, function: Function, places: list[tuple[int, str]]) -> Verdict:
        self.offers_made[self.step, name] += 1
        if (count := self.offers_made[self.step, name]) > OFFERS_A_STATEMENT:
            return Verdict(name, "not attempted", "")
        offer = f"{self.step} {name} {count}"
        self.offers[offer] = function
        reached = names_reached(function, self.names)
        own = [n for n, value in reached.items() if not isinstance(value, ModuleType)]
        places = sorted({*places, *(self.bound_at[n] for n in own if n in self.bound_at)})
        steps = [self.bound_at[n][1] for n in reached if n in self.bound_at]
        self.send(
            {
                "offer": offer,
                "name": name,
                "cells": sorted({cell for cell, _ in places}),
                "version": " ".join([*(step for _, step in places), *steps]),
                "reads_data": not hasattr(function, "__code__")
                or any(not callable(reached[n]) for n in own),
                "placeholder": any(
                    isinstance(v, Placeholder) for v in [function, *reached.values()]
                ),
            }
        )
        resume = self._serve()
        if resume.job:
            self.programs[offer] = program_of(function, resume.job)
        return Verdict(name, resume.status, "")  # type: ignore[arg-type]

    def _serve(self) -> Resume:
        """Run jobs until the grader says to carry on."""
        while isinstance(request := self.receive(), Try):
            uses, threads = Placeholder.uses, threading.active_count()
            with withheld(request.job.forbidden):
                run = run_answer(self.offers[request.offer], request.job, request.cpu_seconds)
            self.send(
                {
                    "ticket": request.ticket,
                    "run": encode_run(run),
                    "placeholder": Placeholder.uses > uses,
                    "spoilt": threading.active_count() > threads or run.stopped == "memory",
                }
            )
        return request


def _assigned(tree: ast.AST) -> list[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _import_ahead(imports: list[ast.Import | ast.ImportFrom]) -> None:
    """Do the imports inside a function now, so that they are not charged to its running time."""
    for node in imports:
        with suppress(Exception):
            exec(ast.unparse(node), {})
