"""The functions in a solution notebook's source, so that checks need no copy of them."""

import ast
import re
from functools import cache
from pathlib import Path
from typing import Any

from course_runtime.checker.execution import Function
from course_runtime.checker.source_scanning import find_check_statements
from course_runtime.module_paths import DEMOS_PACKAGE


class Solutions:
    """`Solutions(__file__).name` is the solution of `name` in the chapter that a file checks.

    The source is read at the first call, so the file still loads where there are no solutions.
    """

    def __init__(self, checks_file: str | Path) -> None:
        path = Path(checks_file)
        self._source = path.parents[2] / "solutions" / "src" / path.name

    def __getattr__(self, name: str) -> Function:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *arguments: _definitions(self._source)[name](*arguments)


def checked_names(source: Path) -> list[str]:
    """The exercises in a source, in order: one for each line `check(name)`."""
    names = find_check_statements(source.read_text("utf-8-sig"), allow_options=False)
    return list(dict.fromkeys(names))


@cache
def _definitions(source: Path) -> dict[str, Any]:
    """Run the cells that import or define something, without their checks and demos."""
    namespace: dict[str, Any] = {"__name__": source.stem}
    for cell in re.split(r"(?m)^# %%.*", source.read_text("utf-8-sig")):
        if re.search(r"(?m)^(import|from|def|class) ", cell):
            kept = [step for step in ast.parse(cell).body if not _is_display(step)]
            exec(compile(ast.Module(kept, []), source, "exec"), namespace)
    return namespace


def _is_display(step: ast.stmt) -> bool:
    if isinstance(step, ast.ImportFrom):
        return str(step.module).startswith(DEMOS_PACKAGE)
    return isinstance(step, ast.Expr) and ast.unparse(step).startswith(("check(", "hint("))
