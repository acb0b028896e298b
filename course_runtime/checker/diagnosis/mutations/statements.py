"""Small changes to a statement: its kind of assignment, its place, or its being there at all."""

import ast
import textwrap
from collections.abc import Iterator
from itertools import permutations
from typing import Any

from course_runtime.checker.diagnosis.instrumentation import Change, Edit, Listing, kind_of
from course_runtime.checker.diagnosis.mutations.expressions import RIVALS, SIGNS

LOOPS = (ast.For, ast.While)
BLOCKS = (*LOOPS, ast.If)


def assignments(at: Listing, step: Any) -> Iterator[Change]:
    match step:
        case ast.Assign([target], value):
            name, new = at.code(target), at.part(value)
            if any(isinstance(outer, LOOPS) for outer in _enclosing(at, step)):
                kept = [
                    f"{name} = {name} + {new}",
                    f"{name} = {name} - {new}",
                    f"{name}.append({new})",
                ]
                yield Change("overwritten in a loop", kept, at.quote(target))
            if at.values.get(value, 0) is None:
                yield Change("None stored", [new], at.quote(value))
        case ast.AugAssign(target, operator, value) if sign := SIGNS.get(type(operator)):
            name, new = at.code(target), at.part(value)
            yield Change("changed in place", [f"{name} = {name} {sign} {new}"])
            yield Change(
                "wrong update", [f"{name} {s}= {new}" for s in ["", *RIVALS[sign].split()]]
            )
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield Change("== for =", [f"{at.code(left)} = {at.code(right)}"])
        case ast.Expr(value) if at.values.get(value) is not None:
            stores = ["return", *(f"{name} =" for name in at.variables)]
            yield Change("result not kept", [f"{store} {at.code(value)}" for store in stores])
        case ast.Break() | ast.Continue():
            yield Change("wrong exit", ["break", "continue"])
        case ast.If() if at.code(step).startswith("elif"):
            yield Change("elif for if", [at.code(step).removeprefix("el")])


def targets(at: Listing, step: Any) -> Iterator[Change]:
    match step:
        case ast.Assign([ast.Name() as target], value):
            stored = [f"{name} = {at.code(value)}" for name in at.variables]
            yield Change("wrong target", stored, at.quote(target))
        case ast.Assign([ast.Tuple(names) as target], value):
            given = at.code(target).strip("()")
            others = [f"{given}, *_", f"_, {given}", *map(at.code, names)]
            yield Change("wrong unpacking", [f"{other} = {at.code(value)}" for other in others])


def deletions(at: Listing, step: Any) -> Iterator[Change]:
    if _block(at, step):
        yield Change("extra line", ["pass"])


def returns(at: Listing, step: Any) -> Iterator[Edit]:
    if isinstance(step, ast.Return):
        yield from (edit for edit in moves(at, step) if edit.kind == "early return")


def moves(at: Listing, step: Any) -> Iterator[Edit]:
    block = _block(at, step)
    if not block or isinstance(step, ast.Pass):
        return
    place = block.index(step)

    def moved(kind: str, steps: list[Any], to: int, indent: int, name: str = "") -> Edit:
        start, end = at.line_span(steps[0])[0], at.line_span(steps[-1])[1]
        text = textwrap.indent(textwrap.dedent(at.text[start:end]), " " * indent)
        gap = [(start, end, " " * step.col_offset + "pass\n")] * (kind != "only once")
        return Edit(kind, step, (*gap, (to, to, text)), name)

    for outer in _enclosing(at, step):
        (start, end), is_loop = at.line_span(outer), isinstance(outer, LOOPS)
        kind = "early return" if is_loop and isinstance(step, ast.Return) else "indented too far"
        for steps in ([step], block[place:]):
            yield moved(kind, steps, end, outer.col_offset, _called(outer))
        yield moved(
            "reset in a loop" if is_loop else "only sometimes", [step], start, outer.col_offset
        )
    for number, other in enumerate(block):
        if isinstance(other, BLOCKS) and other is not step:
            start, end = at.line_span(other.body[0])[0], at.line_span(other.body[-1])[1]
            indent = other.col_offset + 4
            if number > place and isinstance(other, LOOPS):
                for steps, to in (([step], start), ([step], end), (block[place:number], start)):
                    yield moved("only once", steps, to, indent)
            for last in range(place, min(place + 3, len(block))) if number == place - 1 else ():
                yield moved("not indented", block[place : last + 1], end, indent, _called(other))
        if other is not step and not isinstance(other, ast.Pass):
            to = at.line_span(other)[number > place]
            yield moved("lines swapped", [step], to, step.col_offset, at.place(other)[1])


def insertions(at: Listing, step: Any) -> Iterator[Edit]:
    """A forgotten line, at the start or the end of a block."""
    if isinstance(step, ast.FunctionDef):
        yield from _around_function(at, step)
    for block in filter(None, [step.body, step.orelse] if isinstance(step, BLOCKS) else []):
        yield _added(at, "stop missing", step, block, "break")
        for name in at.names("count", "number", "vector", "table", "list"):
            kind = kind_of(at.variables[name])
            fresh = "[]" if kind == "list" else f"0 * {name}"
            for first in (True, False):
                yield _added(at, "reset missing", step, block, f"{name} = {fresh}", name, first)
            alike = ["count", "number"] if kind in ("count", "number") else [kind]
            lines = [f"{name} = {other}" for other in at.names(*alike) if other != name]
            lines += [f"{name} += 1"] * (kind == "count")
            for other in at.variables if kind == "list" else ():
                lines += [f"{name}.append({other})", f"{name}.remove({other})"] * (other != name)
            yield from (_added(at, "update missing", step, block, line, name) for line in lines)


def _around_function(at: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    body = function.body
    for name in (argument.arg for argument in function.args.args):
        yield _added(at, "argument changed", function, body, f"{name} = {name}.copy()", name, True)
        yield _added(
            at, "whole-number argument", function, body, f"{name} = 1.0 * {name}", name, True
        )
    if not isinstance(body[-1], ast.Return):
        for value in [*at.variables, *map(", ".join, permutations(at.variables, 2))]:
            yield _added(at, "return missing", body[-1], body, f"return {value}")


def _block(at: Listing, step: Any) -> list[Any]:
    blocks = (getattr(at.parents.get(step), field, None) for field in ("body", "orelse"))
    return next((block for block in blocks if isinstance(block, list) and step in block), [])


def _enclosing(at: Listing, step: Any) -> Iterator[Any]:
    while isinstance(step := at.parents.get(step), BLOCKS):
        yield step


def _called(block: Any) -> str:
    return "loop" if isinstance(block, LOOPS) else "`if`"


def _added(
    at: Listing, kind: str, about: Any, block: Any, line: str, name: str = "", first: bool = False
) -> Edit:
    to = at.line_span(block[0])[0] if first else at.line_span(block[-1])[1]
    return Edit(kind, about, ((to, to, f"{' ' * block[0].col_offset}{line}\n"),), name)
