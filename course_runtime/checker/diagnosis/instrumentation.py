"""An answer as tidy text with one statement a line, and what each part of it held when it ran."""

import ast
import itertools
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from course_runtime.checker.diagnosis.limits import Guard
from course_runtime.checker.execution import Outcome
from course_runtime.checker.monitoring import ExecutionTimeout
from course_runtime.checker.source_snapshot import Program, Unsupported, compiled

NUMERIC, ARRAYS = ("count", "number", "vector", "table"), ("vector", "table")
LARGE = 10_000  # a larger whole number is never moved to where it could become a size
UNSEEN = object()


class Change(NamedTuple):
    """Texts to try in a node's place."""

    kind: str  # a key of faults.WORDS
    texts: list[str]
    name: str = ""  # for its words
    about: Any = None  # the node to quote, if not the one that changes


class Edit(NamedTuple):
    kind: str
    node: Any
    splices: tuple[tuple[int, int, str], ...]  # the text between two offsets, replaced
    name: str = ""


class Listing:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.text = "".join(f"{ast.unparse(function)}\n" for function in program.functions)
        self.tree = ast.parse(self.text)
        self.parameters = [argument.arg for argument in program.functions[0].args.args]
        self.parents = {child: n for n in ast.walk(self.tree) for child in ast.iter_child_nodes(n)}
        self._lines = self.text.splitlines(keepends=True)
        self._starts = [0, *itertools.accumulate(map(len, self._lines))]
        self.origins: dict[Any, tuple[int, Any]] = {}  # node -> its function, and itself as typed
        for number, (tidy, typed) in enumerate(zip(self.tree.body, program.functions)):
            defaults = set(ast.walk(typed.args))
            for node, source in zip(ast.walk(tidy), ast.walk(typed)):
                if type(node) is not type(source):
                    raise Unsupported
                if isinstance(source, ast.expr | ast.stmt) and source not in defaults:
                    self.origins[node] = number, source
        self.nodes = sorted(self.origins, key=lambda node: (node.lineno, node.col_offset))
        self.twins: defaultdict[str, list[Any]] = defaultdict(list)  # values, by their text
        for node in filter(is_value, self.nodes):
            self.twins[self.code(node)].append(node)
        self.values: dict[Any, Any] = {}  # node -> the last value that it had
        self.variables: dict[str, Any] = {}
        self.error: BaseException | None = None

    def span(self, node: Any) -> tuple[int, int]:
        def offset(line: int, column: int) -> int:
            return self._starts[line - 1] + len(self._lines[line - 1].encode()[:column].decode())

        return offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)

    def line_span(self, step: Any) -> tuple[int, int]:
        return self._starts[step.lineno - 1], self._starts[step.end_lineno]

    def code(self, node: Any) -> str:
        return self.text[slice(*self.span(node))]

    def part(self, node: Any) -> str:
        return f"({self.code(node)})"

    def quote(self, node: Any) -> str:
        """A part of the answer as the student typed it."""
        number, source = self.origins[node]
        line = self.program.lines[number][source.lineno - 1].encode()
        end = source.end_col_offset if source.lineno == source.end_lineno else None
        text = line[source.col_offset : end].decode(errors="replace").strip()
        return f"`{text if len(text) < 70 else text[:60] + '…'}`"

    def place(self, node: Any) -> tuple[int, str]:
        """A line's number in its cell, and the words that name it."""
        number, source = self.origins[node]
        helper = f" of `{self.program.titles[number]}`" * bool(number)
        return source.lineno, f"line {source.lineno}{helper}"

    def kind(self, node: Any) -> str:
        return kind_of(self.values.get(node, UNSEEN))

    def names(self, *kinds: str) -> list[str]:
        return [name for name, value in self.variables.items() if kind_of(value) in kinds]

    def edited(self, *edits: Edit) -> Callable[..., Any]:
        """Raises SyntaxError if the edits overlap or make no sense."""
        text, reached = self.text, len(self.text)
        for start, end, new in sorted((s for edit in edits for s in edit.splices), reverse=True):
            if end > reached:
                raise SyntaxError("the edits overlap")
            text, reached = text[:start] + new + text[end:], start
        return self._load(text)

    def observe(self, arguments: tuple[Any, ...], guard: Guard) -> Outcome:
        """Run the answer as it is, noting the value of every expression and variable."""
        nodes, frames, tree = list(ast.walk(self.tree)), {}, ast.parse(self.text)

        def see(number: int, value: Any) -> Any:
            self.values[nodes[number]] = value
            frames[sys._getframe(1).f_code] = sys._getframe(1)
            return value

        def observed(*given: Any) -> Any:
            try:
                return answer(*given)
            except (Exception, ExecutionTimeout) as error:
                self.error = error
                raise

        answer = self._load(ast.fix_missing_locations(_Recorder(tree).visit(tree)), _see=see)
        outcome = guard.call(observed, arguments)
        for code, frame in frames.items():
            names = frame.f_locals if code.co_name != "<module>" else {}
            self.variables = {n: names[n] for n in names if n.isidentifier()} | self.variables
        return outcome

    def _load(self, source: str | ast.Module, **extra: Any) -> Callable[..., Any]:
        code, extra = (
            compiled(source),
            extra | {"_np": np, "_outer": _outer, "_product": itertools.product},
        )
        return lambda *arguments: self.program.load(code, **extra)(*arguments)


class _Recorder(ast.NodeTransformer):
    """Passes each value through `_see`, with its node's number."""

    def __init__(self, tree: ast.AST) -> None:
        self.numbers = {node: number for number, node in enumerate(ast.walk(tree))}

    def visit(self, node: Any) -> Any:
        if not isinstance(node, ast.JoinedStr | ast.pattern):
            self.generic_visit(node)
        if not is_value(node):
            return node
        seen = ast.Call(ast.Name("_see", ast.Load()), [ast.Constant(self.numbers[node]), node], [])
        return ast.copy_location(seen, node)


def is_value(node: Any) -> bool:
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return is_read and isinstance(node, ast.expr) and not isinstance(node, ast.Starred | ast.Slice)


def kind_of(value: Any) -> str:
    if value is UNSEEN:
        return "unseen"
    if isinstance(value, bool | np.bool_):
        return "truth"
    if isinstance(value, int | np.integer):
        return "count" if abs(int(value)) <= LARGE else "other"
    if isinstance(value, float | complex | np.number):
        return "number"
    if isinstance(value, np.ndarray):
        return ["number", "vector", "table"][min(value.ndim, 2)]
    return "list" if isinstance(value, list | tuple | set | range) else "other"


def _outer(a: Any, b: Any) -> Any:
    """For vectors only: in a loop, np.outer of tables would soon fill the memory."""
    if np.ndim(a) != 1 or np.ndim(b) != 1:
        raise ValueError("not two vectors")
    return np.outer(a, b)
