"""Comment out the statements of an old notebook that use what the course no longer has."""

import ast
from collections import defaultdict
from functools import cache
from importlib import import_module

from course_runtime.exceptions import ExerciseError
from course_runtime.module_paths import LIBRARY_PACKAGE
from course_tools.notebooks.merging import Json
from course_tools.workspace.refresh.statements import Statement, parse_statements


def disable_removed_api(cells: list[Json]) -> list[str]:
    """Return each cell's source, with the statements that can no longer run commented out.

    Those are imports from `course_lib` that fail, questions that no longer exist, and every
    statement that depends on one of them.
    """
    causes: dict[str, str] = {}  # the removed name on which each undefined name depends
    sources = []
    for cell in cells:
        statements = parse_statements(cell["source"]) if cell["cell_type"] == "code" else ()
        disabled: dict[Statement, str] = {}
        for statement in statements:
            undefined = sorted(causes.keys() & (statement.reads | statement.deferred_reads))
            cause = causes[undefined[0]] if undefined else _find_removed_name(statement.node)
            for name in statement.binds:
                causes.pop(name, None)
            if cause:
                disabled[statement] = cause
                causes |= dict.fromkeys(statement.binds - statement.reads, cause)
        sources.append(_comment_out(cell["source"], statements, disabled))
    return sources


def _comment_out(
    source: str, statements: tuple[Statement, ...], disabled: dict[Statement, str]
) -> str:
    lines, notes = source.split("\n"), defaultdict[int, str](str)
    disabled_lines = {index for statement in disabled for index in statement.lines}
    for statement, cause in disabled.items():
        notes[statement.lines[0]] += f"# Disabled by refresh: the course no longer has {cause}.\n"
    for index in disabled_lines:
        lines[index] = f"{notes[index]}# {lines[index]}"
    for statement in statements:  # such as the other names in a disabled import
        if statement not in disabled and disabled_lines.issuperset(statement.lines):
            lines[statement.lines[-1]] += f"\n{statement.source}"
    return "\n".join(lines)


def _find_removed_name(node: ast.stmt) -> str | None:
    match node:
        case ast.Import([ast.alias(module)]) if not _is_importable(module, "*"):
            return f"`{module}`"
        case ast.ImportFrom(str(module), [ast.alias(name)]) if not _is_importable(module, name):
            return f"`{module}.{name}`"
        case ast.Expr(
            ast.Call(ast.Name("ask"), [ast.Constant(str(lesson)), ast.Constant(str(name))])
        ) if not _has_question(lesson, name):
            return f"the question {name!r} in {lesson}"
    return None


@cache
def _is_importable(module: str, name: str) -> bool:
    """Only `course_lib` is imported here. Any other module is assumed to exist."""
    if module.partition(".")[0] != LIBRARY_PACKAGE:
        return True
    try:
        imported = import_module(module)
        if name != "*" and not hasattr(imported, name):
            import_module(f"{module}.{name}")
    except ImportError:
        return False
    return True


def _has_question(lesson: str, name: str) -> bool:
    from course_lib import ask

    try:
        ask(lesson, name)
    except ExerciseError:
        return False
    return True
