"""Run an exercise's cells. Each run starts afresh, so it depends only on what the page shows."""

import ast
import io
import linecache
import traceback
from contextlib import AbstractContextManager, nullcontext, redirect_stderr, redirect_stdout
from functools import partial
from itertools import count
from typing import Any

from course_lib import checks, datasets
from course_lib.demos import Demo
from course_runtime.checker.api import Hints
from course_runtime.checker.monitoring import ExecutionTimeout
from course_runtime.checker.tracing import Watcher
from course_runtime.checker.verdict import Verdict
from course_tools.site.pyodide import demos

# For the cell that is run, and for each one before it. A browser has only a wall clock, so these
# allow for a slow, busy computer.
SECONDS, EARLIER_SECONDS = 12, 6
MOST_PRINTED = 10_000
TOO_LONG = f"Stopped after {SECONDS} seconds. Is there a loop that never ends?"
NEEDS_MORE = "In this page Python has numpy alone. Other packages come with the full course."
_runs = count()


def run(
    key: str, earlier: list[str], source: str, check: str = "", search: bool = True
) -> dict[str, Any]:
    """Run the earlier cells quietly, then `source`, then its check. Returns what to show."""
    Demo._build = _build_from_prepared  # type: ignore[method-assign, assignment]
    for name in demos.FROM_SCIKIT_LEARN:
        setattr(datasets, name, partial(demos.prepared, name))
    namespace: dict[str, Any] = {"__name__": "__main__"}
    failures = [
        error for cell in earlier if (error := _run_cell(cell, namespace, EARLIER_SECONDS)[2])
    ]
    value, printed, error = _run_cell(source, namespace, SECONDS)
    if check and not error:
        with nullcontext() if search else _without_the_search():
            value, _, error = _run_cell(check, namespace, None)  # a check keeps its own time
    if failures and (error or (isinstance(value, Verdict) and value.status == "wrong")):
        error = f"{error}\n\nA box above this one fails too, which may be the cause:\n{failures[0]}"
    shown: dict[str, Any] = {"printed": printed, "error": error.strip()}
    if check:
        shown["status"] = value.status if isinstance(value, Verdict) else "wrong"
    if isinstance(value, Demo):
        shown["demo"] = demos.keep(key, value)
    elif isinstance(value, Verdict | Hints):
        shown["html"] = value._repr_html_()
    elif value is not None:
        shown["printed"] += repr(value)[:MOST_PRINTED]
    return shown


def hint(name: str) -> dict[str, Any]:
    return {"html": checks.hint(name)._repr_html_()}


def _without_the_search() -> AbstractContextManager[Any]:
    """For a second try, after the search for the faulty line has crashed Python."""
    from unittest.mock import patch

    return patch("course_runtime.checker.diagnosis.worker.investigate_apart", return_value=[])


def _build_from_prepared(demo: Demo) -> None:
    """There is no matplotlib here, so `FitALine(cost=cost)` starts from the build's figure."""
    vars(demo).update(vars(demos.prepared(type(demo).__name__)) | vars(demo))
    demo.press("Reset")


def _run_cell(source: str, namespace: dict[str, Any], seconds: int | None) -> tuple[Any, str, str]:
    """The value of its last line, what it printed, and its error."""
    name, printed = f"<cell {next(_runs)}>", _Capped()
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    value, error = None, ""
    try:
        execute = partial(_execute_source, source, name, namespace)
        with redirect_stdout(printed), redirect_stderr(printed):
            value = Watcher((), {}, seconds).run(execute) if seconds else execute()
    except ExecutionTimeout:
        error = TOO_LONG
    except (Exception, SystemExit) as raised:
        error = _explain(raised, name)
    return value, printed.getvalue(), error


def _execute_source(source: str, file_name: str, namespace: dict[str, Any]) -> Any:
    """Run `source` in `namespace`, and return the value of a final expression."""
    statements = ast.parse(source, file_name).body
    last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
    exec(compile(ast.Module(statements, []), file_name, "exec"), namespace)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), file_name, "eval"), namespace)
    return None


def _explain(error: BaseException, cell: str) -> str:
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith("<cell")
    ]
    places = [
        f"Line {frame.lineno}{' of an earlier cell' * (frame.filename != cell)}: {frame.line}\n"
        for frame in frames[-3:]
    ]
    if isinstance(error, NotImplementedError) and frames:
        return f"`{frames[-1].name}` is not written yet. Write it, then run this again."
    if isinstance(error, ModuleNotFoundError):
        return f"{''.join(places)}There is no module {error.name}. {NEEDS_MORE}"
    said = "".join(traceback.format_exception_only(error)).replace(f'  File "{cell}", line', "Line")
    return ("".join(places) + said)[:MOST_PRINTED]


class _Capped(io.StringIO):
    def write(self, text: str) -> int:
        if (room := MOST_PRINTED - self.tell()) > 0:
            super().write(text[:room] + "\n… and more, which is not shown.\n" * (len(text) >= room))
        return len(text)
