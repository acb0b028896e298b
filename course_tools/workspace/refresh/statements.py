"""Parse a code cell into top-level statements, with the global names that each reads and binds."""

import ast
import re
import symtable
import warnings
from dataclasses import dataclass
from functools import cache

MUTATING_METHODS = {
    *("add", "append", "clear", "discard", "extend", "fill", "fit", "insert", "pop", "remove"),
    *("reverse", "setdefault", "sort", "update"),
}
TIMING_MAGIC = re.compile(r"(?m)^([ \t]*)%time(?:it)? +(?:-\w+ *\d* +)*")
OTHER_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%%?[a-z]|![^=]|\?|[\w.]+\?+$).*")


@dataclass(frozen=True)
class Statement:
    """A top-level statement. An import of several names is one `Statement` for each."""

    node: ast.stmt
    source: str
    lines: range  # zero-based, in its cell
    reads: frozenset[str]  # when it runs, before it has bound them itself
    deferred_reads: frozenset[str]  # when a function that it defines is called
    binds: frozenset[str]  # assigned, imported, defined or mutated

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


@cache
def parse_statements(source: str) -> tuple[Statement, ...]:
    """Return the statements of a cell's `source`, or none if it has a syntax error."""
    without_magics = OTHER_MAGIC.sub(r"\1pass", TIMING_MAGIC.sub(r"\1", source))
    for code in (source, without_magics):
        try:
            with warnings.catch_warnings(action="ignore"):
                nodes = ast.parse(code).body
                return tuple(part for node in nodes for part in _analyze_node(node, code))
        except SyntaxError, ValueError, RecursionError:
            continue
    return ()


def _analyze_node(node: ast.stmt, code: str) -> list[Statement]:
    decorators = getattr(node, "decorator_list", [])
    lines = range(min(n.lineno for n in [node, *decorators]) - 1, node.end_lineno or node.lineno)
    parts: list[tuple[ast.stmt, str]]
    match node:
        case ast.Import(names):
            parts = [(part := ast.Import([name]), ast.unparse(part)) for name in names]
        case ast.ImportFrom(module, names, level):
            imports = [ast.ImportFrom(module, [name], level) for name in names]
            parts = [(single, ast.unparse(single)) for single in imports]
        case _ if decorators:
            parts = [(node, "\n".join(code.split("\n")[lines.start : lines.stop]))]
        case _:
            parts = [(node, ast.get_source_segment(code, node) or ast.unparse(node))]
    statements = []
    for statement, source in parts:
        visitor = _NameVisitor()
        visitor.visit(statement)
        reads, deferred_reads, binds = visitor.reads, visitor.deferred_reads, visitor.binds
        statements.append(
            Statement(statement, source, lines, *map(frozenset, (reads, deferred_reads, binds)))
        )
    return statements


def _find_global_reads(table: symtable.SymbolTable) -> set[str]:
    names = {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return names.union(*map(_find_global_reads, table.get_children()))


class _NameVisitor(ast.NodeVisitor):
    """Visits a statement in evaluation order. A loop's body is assumed to run."""

    def __init__(self) -> None:
        self.reads, self.deferred_reads, self.binds = set[str](), set[str](), set[str]()

    def visit(self, node: ast.AST) -> None:
        match node:
            case ast.Name(name, ast.Store()):
                self.binds.add(name)
            case ast.Name(_, ast.Del()):
                self._mutate(node)
            case ast.Name(name):
                self._read({name})
            case ast.alias(name, alias):
                self.binds.add(alias or name.partition(".")[0])
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Lambda():
                table = symtable.symtable(ast.unparse(node), "<cell>", "exec")
                self._read({s.get_name() for s in table.get_symbols() if s.is_referenced()})
                self.deferred_reads.update(*map(_find_global_reads, table.get_children()))
                self.binds.update([] if isinstance(node, ast.Lambda) else [node.name])
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                outer_binds = set(self.binds)
                self._visit_first(node, node.generators)
                self.binds = outer_binds
            case ast.For() | ast.comprehension():
                self._visit_first(node, [node.iter])
            case ast.Assign() | ast.NamedExpr() | ast.AnnAssign() if node.value:
                self._visit_first(node, [node.value])
            case ast.AugAssign(target, _, value):
                self.visit(value)
                self._mutate(target)
                self.visit(target)
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                self.generic_visit(node)
                self._mutate(node)
            case ast.Expr(ast.Call(ast.Attribute(owner, method), _, keywords)):
                self.generic_visit(node)
                if method in MUTATING_METHODS or any(k.arg == "inplace" for k in keywords):
                    self._mutate(owner)
            case _:
                self.generic_visit(node)

    def _visit_first(self, node: ast.AST, first: list[ast.expr] | list[ast.comprehension]) -> None:
        for child in [*first, *(c for c in ast.iter_child_nodes(node) if c not in first)]:
            self.visit(child)

    def _read(self, names: set[str]) -> None:
        self.reads |= names - self.binds

    def _mutate(self, target: ast.expr) -> None:
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name):
            self._read({target.id})
            self.binds.add(target.id)
