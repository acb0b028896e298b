"""Small changes to a call: its arguments, or its function."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from course_runtime.checker.diagnosis.instrumentation import NUMERIC, Change, Listing
from course_runtime.checker.diagnosis.messages import FAMILIES, REDUCTIONS
from course_runtime.checker.diagnosis.mutations.expressions import one_fewer, swaps

# With other arguments, the first could fill the memory and the rest could pass by luck.
LEFT_ALONE = ("permutations", "default_rng", "RandomState", "seed")
OPTIONS = {"svd": ["full_matrices=False", "compute_uv=False"], "sorted": ["reverse=True"]}


class _Call:
    """A call's parts as text, to be put together again with one of them changed."""

    def __init__(self, at: Listing, node: ast.Call) -> None:
        self.name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        self.function, self.given = at.code(node.func), list(map(at.code, node.args))
        self.options = {str(keyword.arg): at.code(keyword) for keyword in node.keywords}

    def text(self, given: list[str] | None = None, function: str = "", /, **options: str) -> str:
        parts = [*(self.given if given is None else given), *(self.options | options).values()]
        return f"{function or self.function}({', '.join(filter(None, parts))})"


def arguments(at: Listing, node: Any) -> Iterator[Change]:
    if not isinstance(node, ast.Call) or (call := _Call(at, node)).name in LEFT_ALONE:
        return
    given = call.given
    if call.name == "range":
        others = [given[1:], given[:2], ["1", *given], ["1", f"{''.join(given[:1])} + 1"]]
        others += [["0", *given][-2:] + [step] for step in at.names("count")]
        yield Change("wrong range", list(map(call.text, [*others, *swaps(given)])))
        return
    if call.name in REDUCTIONS:
        function = f"_np.{call.name}" * (call.function == call.name)
        rest = [each for each in given if each not in ("0", "1")]
        has_axis = "axis" in call.options or rest != given
        axes = [call.text(rest, function, axis=axis) for axis in ("axis=0", "axis=1", "")]
        if call.name in ("insert", "delete") and "axis" not in call.options:
            yield Change("no axis", [call.text(axis=f"axis={axis}") for axis in (0, 1)])
        yield Change("wrong axis" if has_axis else "no axis", axes)
        yield Change("dimension dropped", [call.text(keepdims="keepdims=True")])
    yield Change("wrong order", list(map(call.text, swaps(given))))
    if len(given) > 1:
        packed = [[f"({', '.join(given)})"], [f"({given[0]}, {given[1]})", *given[2:]]]
        yield Change("arguments not packed", list(map(call.text, packed)))
    fewer = [*map(call.text, one_fewer(given)), *(call.text(**{n: ""}) for n in call.options)]
    yield Change("one too many", fewer)
    added = [call.text(added=option) for option in OPTIONS.get(call.name, [])]
    yield Change("wrong default", added, call.name)


def functions(at: Listing, node: Any) -> Iterator[Change]:
    is_method = isinstance(node, ast.Attribute) and callable(at.values.get(node))
    if is_method and getattr(at.parents[node], "func", None) is not node:
        yield Change("not called", [f"{at.code(node)}()"])
    if not isinstance(node, ast.Call):
        return
    name, function = (call := _Call(at, node)).name, call.function
    if at.kind(node.func) in (*NUMERIC, "list"):
        inside = ", ".join(call.given)
        yield Change(
            "round brackets", [f"({function})[{inside}]", f"({function}) * ({inside})", function]
        )
    if function == name or function.startswith("math."):
        yield Change(
            "not numpy's", [call.text(None, f) for f in _numpy(name) + _numpy(f"{name}imum")]
        )
    rivals = [rival for family in FAMILIES if name in family for rival in family if rival != name]
    others = [f for rival in rivals for f in [function.removesuffix(name) + rival, *_numpy(rival)]]
    others = [other for other in others if not other.endswith("np.outer")] + ["_outer"] * (
        "outer" in rivals
    )
    others += ["_product"] * (name == "zip")
    yield Change("wrong function", [call.text(None, other) for other in others], name)


def _numpy(name: str) -> list[str]:
    if hasattr(np, name):
        return [f"_np.{name}"]
    return [f"_np.linalg.{name}"] * hasattr(np.linalg, name)
