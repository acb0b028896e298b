"""An answer's source, with its helpers, as a copy that can be changed and run without harm."""

import ast
import copy
import linecache
import pickle
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from types import CodeType, FunctionType, ModuleType
from typing import Any

from course_runtime.checker.introspection import functions_reached, names_reached
from course_runtime.checker.tracing import TEXTBOOK
from course_runtime.module_paths import LIBRARY_PACKAGE, RUNTIME_PACKAGE

# Packages that only compute. An answer that uses any other is not copied.
HARMLESS = {"numpy", "scipy", "sklearn", "pandas", "builtins", "math", "random"}
HARMLESS |= {LIBRARY_PACKAGE, RUNTIME_PACKAGE}
HARMLESS |= {"itertools", "functools", "operator", "collections", "copy", "statistics", "typing"}
OUTSIDE = re.compile(
    r"open|input|exec|eval|globals|get_ipython|check|__import__|save\w*|to_(csv|excel|json|pickle)|tofile|dump"
)
PLOTTING = ("plt", "pyplot")
FILE_NAME = "<copy>"
MAX_DATA_BYTES = 1_000_000


class Unsupported(Exception):
    """The answer's source is not at hand, or a copy of it could do harm."""


class Program:
    """`functions` are syntax trees with the notebook's line numbers; the first is the answer.

    It holds nothing of the notebook's itself, so it can be sent to another process.
    """

    def __init__(self, function: Any) -> None:
        namespace = getattr(function, "__globals__", {})
        own = [each for each in functions_reached(function, namespace) if not each.__closure__]
        if own[:1] != [function]:
            raise Unsupported
        self.functions = [_definition(each) for each in own]
        self.lines = [linecache.getlines(each.__code__.co_filename) for each in own]
        self.titles = [each.__name__ for each in own]
        self.aliases: dict[str, str] = {}
        for number, (tree, each) in enumerate(zip(self.functions, own)):
            tree.name = f"_function_{number}"
            self.aliases |= {name: tree.name for name, value in namespace.items() if value is each}
        nodes = [node for tree in self.functions for node in ast.walk(tree)]
        _require_harmless(nodes)
        read = {node.id for node in nodes if isinstance(node, ast.Name)}
        read &= {*names_reached(function, namespace), *_in_defaults(self.functions)}
        values = {name: namespace[name] for name in (read & namespace.keys()) - self.aliases.keys()}
        self._modules = {n: v.__name__ for n, v in values.items() if isinstance(v, ModuleType)}
        self._data = _pickled({n: v for n, v in values.items() if n not in self._modules})
        if any(name.partition(".")[0] not in HARMLESS for name in self._modules.values()):
            raise Unsupported

    def load(self, code: CodeType, **extra: Any) -> FunctionType:
        """The answer that `code` defines, in a new namespace with its own copy of any data."""
        names = {name: import_module(module) for name, module in self._modules.items()}
        names |= pickle.loads(self._data) | extra
        exec(code, names)
        names.update({alias: names[name] for alias, name in self.aliases.items()})
        return names["_function_0"]  # type: ignore[return-value]


def compiled(source: str | ast.Module) -> CodeType:
    return compile(source, FILE_NAME, "exec", dont_inherit=True)


def without_self_tests(function: Any) -> FunctionType | None:
    """The answer without its assertions and printing, and whatever only they needed."""
    try:
        program = Program(function)
    except Unsupported:
        return None
    module = ast.Module(program.functions, [])  # type: ignore[arg-type]
    for _ in range(10):  # each round frees what the last round's statements read
        read = {
            n.id
            for n in ast.walk(module)
            if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)
        }
        _prune(module, lambda step, read=read: _is_output(step) or _is_unused(step, read))  # type: ignore[misc]
    return program.load(compiled(module))


def _is_output(step: ast.stmt) -> bool:
    """Whether a statement only shows or tests something."""
    match step:
        case ast.Assert():
            return True
        case ast.Expr(ast.Call(called)):
            first, *rest = ast.unparse(called).split(".")
            return first in ("print", "display", *PLOTTING) or "testing" in rest or rest == ["warn"]
        case ast.If(_, body, otherwise):
            return all(
                _is_output(s) or isinstance(s, ast.Raise | ast.Pass) for s in body + otherwise
            )
    return False


def _is_unused(step: ast.stmt, read: set[str]) -> bool:
    if not isinstance(step, ast.Assign):
        return False
    targets = [n for target in step.targets for n in ast.walk(target) if isinstance(n, ast.expr)]
    plain = all(isinstance(n, ast.Name | ast.Tuple | ast.Starred) for n in targets)
    return plain and read.isdisjoint(n.id for n in targets if isinstance(n, ast.Name))


def _prune(tree: ast.AST, is_dropped: Callable[[ast.stmt], bool]) -> None:
    for node in ast.walk(tree):
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list):
                block[:] = [ast.copy_location(ast.Pass(), s) if is_dropped(s) else s for s in block]


def _only_shows(step: ast.stmt) -> bool:
    """Printing, plotting and docstrings. An assertion is not among them: it may be what fails."""
    if isinstance(step, ast.Import | ast.ImportFrom):
        return "matplotlib" in ast.unparse(step)
    return isinstance(step, ast.Expr) and (_is_output(step) or isinstance(step.value, ast.Constant))


@lru_cache(maxsize=16)
def _parsed(source: str) -> ast.Module:
    return ast.parse(source)


def _definition(function: FunctionType) -> ast.FunctionDef:
    code = function.__code__
    if code.co_filename.startswith(TEXTBOOK):  # a copy would no longer be known as ready-made
        raise Unsupported
    try:
        tree = _parsed("".join(linecache.getlines(code.co_filename)))
    except SyntaxError, ValueError, RecursionError:
        raise Unsupported from None
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and node.lineno == code.co_firstlineno
        and getattr(node, "name", "<lambda>") == code.co_name
    ]
    if not found:
        raise Unsupported
    node = copy.deepcopy(found[0])
    definition = ast.copy_location(ast.parse("def _(): pass").body[0], node)
    assert isinstance(definition, ast.FunctionDef)
    is_def = isinstance(node, ast.FunctionDef)
    definition.args = node.args
    definition.body = node.body if is_def else [ast.copy_location(ast.Return(node.body), node.body)]  # type: ignore[assignment, arg-type]
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    _prune(definition, _only_shows)
    return definition


def _in_defaults(functions: list[ast.FunctionDef]) -> list[str]:
    return [n.id for tree in functions for n in ast.walk(tree.args) if isinstance(n, ast.Name)]


def _require_harmless(nodes: list[ast.AST]) -> None:
    """An answer that touches files, prompts or other programs must not be run a thousand times."""
    for node in nodes:
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if OUTSIDE.fullmatch(name):
                raise Unsupported
            case ast.Import(names) | ast.ImportFrom(_, names):
                modules = [getattr(node, "module", None) or alias.name for alias in names]
                if not HARMLESS.issuperset(module.partition(".")[0] for module in modules):
                    raise Unsupported


def _pickled(values: dict[str, Any]) -> bytes:
    homes = (getattr(v, "__module__", None) or type(v).__module__ for v in values.values())
    is_plain = HARMLESS.issuperset(home.lstrip("_").partition(".")[0] for home in homes)
    if (
        is_plain
        and sum(getattr(v, "nbytes", 0) for v in values.values() if not callable(v))
        < MAX_DATA_BYTES
    ):
        with suppress(Exception):
            if len(stored := pickle.dumps(values)) < MAX_DATA_BYTES:
                return stored
    raise Unsupported
