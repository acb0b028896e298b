"""An exception in plain words, with its line and what the parts of that line held."""

import ast
import re
import traceback
from typing import Any

import numpy as np

from course_runtime.checker.diagnosis.instrumentation import Edit, Listing, is_value
from course_runtime.checker.diagnosis.messages import ERRORS
from course_runtime.checker.execution import error_text
from course_runtime.checker.monitoring import ExecutionTimeout
from course_runtime.checker.source_snapshot import FILE_NAME
from course_runtime.text import join_words


def explain(at: Listing) -> Edit | None:
    """The error that `at` observed, as an edit that changes nothing."""
    steps = traceback.extract_tb(at.error.__traceback__) if at.error else []
    frame = next((step for step in reversed(steps) if step.filename == FILE_NAME), None)
    on_line = [node for node in at.nodes if frame and node.lineno == frame.lineno]
    if not (at.error and frame and on_line):
        return None
    if isinstance(at.error, ExecutionTimeout):
        loops = [n for n in at.nodes if isinstance(n, ast.While) and on_line[0] in ast.walk(n)]
        return Edit("endless loop", loops[-1].test, ()) if loops else None
    exact = (
        n for n in on_line if (n.col_offset, n.end_col_offset) == (frame.colno, frame.end_colno)
    )
    node = [on_line[0], *exact][-1]
    node = node.test if isinstance(node, ast.If | ast.While) else node
    if isinstance(at.error, NameError) and (named := re.search(r"'(\w+)'", str(at.error))):
        kind = "no value yet" if isinstance(at.error, UnboundLocalError) else "undefined name"
        return Edit(kind, node, (), named[1])
    message = error_text(at.error)
    kinds = (kind for kind, entry in ERRORS.items() if re.search(entry["match"], message))
    return Edit(next(kinds, "other error"), node, (), _holdings(at, node))


def no_return(at: Listing) -> Edit | None:
    """For a run that gave None: whether it can only have run past the last line."""
    function = at.tree.body[0]
    results = [node.value for node in ast.walk(function) if isinstance(node, ast.Return)]
    if any(result is None or at.values.get(result, 0) is None for result in results):
        return None
    last = max((n for n in ast.walk(function) if isinstance(n, ast.stmt)), key=lambda n: n.lineno)
    return Edit("return missing", last, ())


def _holdings(at: Listing, node: Any) -> str:
    parts = list(ast.iter_child_nodes(node))
    for part in parts:  # look into a method's owner, a target's table, and a list of arguments
        if (
            not is_value(part)
            or isinstance(part, ast.List | ast.Tuple)
            or part is getattr(node, "func", 0)
        ):
            parts += ast.iter_child_nodes(part)
    held = {
        at.quote(part): at.values[part]
        if part in at.values
        else at.variables.get(at.code(part), "")
        for part in parts
        if part in at.origins and not isinstance(part, ast.Constant | ast.List | ast.Tuple)
        if part in at.values or isinstance(node, ast.AugAssign)
    }
    said = [f"{part} {words}" for part, value in held.items() if (words := _described(value))]
    return f". Here {join_words(said[:3])}" if said else ""


def _described(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return f"has shape {value.shape}"
    if isinstance(value, list | tuple):
        return f"is a {'list' if isinstance(value, list) else 'tuple'} of {len(value)}"
    if isinstance(value, int | float | np.number):
        return f"is {value}" if isinstance(value, int | np.integer) else "is one float"
    return "is None" if value is None else ""
