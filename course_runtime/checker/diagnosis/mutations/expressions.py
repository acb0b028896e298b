"""Small changes to one expression. A rule yields a kind of fault, and texts to try in its place."""

import ast
from collections.abc import Iterator
from typing import Any

from course_runtime.checker.diagnosis.instrumentation import ARRAYS, NUMERIC, Change, Listing
from course_runtime.checker.diagnosis.messages import STEPS, WORDS

SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@", ast.Pow: "**"}
SIGNS |= {ast.FloorDiv: "//", ast.Mod: "%", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|"}
RIVALS = {"+": "- *", "-": "+ /", "*": "@ / + -", "/": "* // -", "@": "*", "**": "*", "//": "/ %"}
RIVALS |= {"%": "//", "^": "**", "&": "|", "|": "&"}
AT_A_TIE = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}


def counts(at: Listing, node: Any) -> Iterator[Change]:
    where = at.parents[node]
    is_term = isinstance(where, ast.BinOp) and at.kind(where) == "count"
    if at.kind(node) == "count" and not isinstance(node, ast.Constant) and not is_term:
        yield Change("off by one", [f"{at.part(node)} + 1", f"{at.part(node)} - 1"])


def operators(at: Listing, node: Any) -> Iterator[Change]:
    for left, sign, right in _operands(at, node):
        kinds, by_constant = (at.kind(node.left), at.kind(node.right)), is_constant(node.right)
        if at.code(node.right) == "1":  # another operator would only make the 1 vanish
            if at.kind(node) != "count":
                yield Change("+ for -", [f"{left} {new} 1" for new in "+-" if sign in "+-"])
            return
        for new in RIVALS[sign].split() + ["**"] * (sign == "*" and by_constant):
            kind = f"{sign} for {new}" if f"{sign} for {new}" in WORDS else "wrong operator"
            yield Change(kind, [f"{left} {new} {right}"], sign)
        if sign in ("-", "/", "@"):
            yield Change("sides swapped", [f"{right} {sign} {left}"])
        if sign in ("*", "@") and kinds == ("vector", "vector"):
            yield Change("inner for outer", [f"_outer({left}, {right})"])
        if sign in ("/", "**") and "table" in kinds:
            yield Change(
                "no inverse",
                [
                    f"_np.linalg.solve({right}, {left})",
                    f"_np.linalg.inv({left})",
                    f"_np.linalg.inv({right})",
                ],
            )
        if sign == "+" and "list" in kinds:
            yield Change("+ on a list", [f"[*{left}, *{right}]", f"_np.add({left}, {right})"])


def conditions(at: Listing, node: Any) -> Iterator[Change]:
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        left, right = at.part(node.left), at.part(node.comparators[0])
        if near := AT_A_TIE.get(type(node.ops[0])):
            yield Change("wrong at a tie", [f"{left} {near} {right}"])
        if "nan" in right.lower():
            yield Change("== NaN", [f"_np.isnan({left})", f"~_np.isnan({left})"])
        is_membership = isinstance(node.ops[0], ast.In | ast.NotIn)
        signs = ["in", "not in", *["<", ">", "<=", ">=", "==", "!="] * (not is_membership)]
        yield Change("wrong comparison", [f"{left} {sign} {right}" for sign in signs])
    elif isinstance(node, ast.BoolOp):
        parts = list(map(at.part, node.values))
        yield Change("and for or", [" or ".join(parts), " and ".join(parts)])
        yield Change("and on arrays", [" & ".join(parts), " | ".join(parts)])
        yield Change("one too many", parts)


def brackets(at: Listing, node: Any) -> Iterator[Change]:
    """The same operators and calls, applied in another order."""
    texts = []
    for left, sign, right in _operands(at, node):
        for a, inner, b in _operands(at, node.left):
            texts += [f"{a} {inner} ({b} {sign} {right})", f"({a} {sign} {right}) {inner} {b}"]
        for a, inner, b in _operands(at, node.right):
            texts += [f"({left} {sign} {a}) {inner} {b}", f"{a} {inner} ({left} {sign} {b})"]
        texts += [
            around.replace("§", f"({a} {sign} {right})") for a, around in _wrapped(at, node.left)
        ]
        for a, cut, b in _cuts(at, node):
            texts.append(f"({a}) {cut} ({b})")
    for _, around in _wrapped(at, node):
        for a, sign, b in _operands(at, _subject(node)):
            first, second = around.replace("§", a), around.replace("§", b)
            texts += [f"{first} {sign} {b}", f"{a} {sign} {second}", f"{first} {sign} {second}"]
        for core, inner in _wrapped(at, _subject(node)):
            texts.append(inner.replace("§", f"({around.replace('§', core)})"))
    yield Change("wrong brackets", texts)


def indices(at: Listing, node: Any) -> Iterator[Change]:
    if isinstance(node, ast.Tuple | ast.List) and not isinstance(at.parents[node], ast.Subscript):
        items, form = (
            list(map(at.code, node.elts)),
            "({})" if isinstance(node, ast.Tuple) else "[{}]",
        )
        yield Change("wrong order", [form.format(", ".join(order)) for order in swaps(items)])
        yield Change("one too many", [form.format(", ".join(rest)) for rest in one_fewer(items)])
    if not isinstance(node, ast.Subscript):
        return
    table = at.part(node.value)
    parts = list(
        map(at.code, node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice])
    )
    if len(parts) == 1:
        yield Change("rows for columns", [f"{table}[:, {parts[0]}]"])
        if parts[0].startswith(("-", "~")) and not is_constant(node.slice):
            rest = f"_np.delete({table}, {parts[0][1:]}, 0)"
            yield Change("negative index", [rest], parts[0][0])
    elif parts:
        yield Change("rows for columns", [f"{table}[{parts[1]}, {parts[0]}]"])
        yield Change("index too many", [f"{table}[{part}]" for part in parts])
        yield Change("indices paired", [f"{table}[{parts[0]}][:, {parts[1]}]"])
    for number, part in enumerate(parts):
        start, colon, end = part.partition(":")
        slices = [f"{end}:{start}", f":{end}", f"{start}:", f"1:{end}", f"{start}:-1", start or end]
        others = slices if colon else [f":{part}", f"{part}:", ":", f"[{part}]"]
        changed = ([*parts[:number], other, *parts[number + 1 :]] for other in others)
        yield Change("wrong slice", [f"{table}[{', '.join(index)}]" for index in changed])


def copies(at: Listing, node: Any) -> Iterator[Change]:
    """Tried early, since nearly any edit of a second name for an array happens to copy it."""
    is_renamed = isinstance(node, ast.Name) and isinstance(at.parents[node], ast.Assign)
    if is_renamed and at.kind(node) in (*ARRAYS, "list"):
        yield Change("copy missing", [f"{node.id}.copy()"])
    if isinstance(at.parents[node], ast.Assign) and isinstance(at.values.get(node), Iterator):
        yield Change("used up", [f"list({at.code(node)})"])


def limits(at: Listing, node: Any) -> Iterator[Change]:
    """Tried early, since any edit that shrinks the values would also get them under the limit."""
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float) and node.value >= 100:
        yield Change("limit too low", ["_np.inf", repr(1e9 * node.value)])


def constants(at: Listing, node: Any) -> Iterator[Change]:
    if not isinstance(node, ast.Constant) or not isinstance(value := node.value, int | float):
        return
    where = at.parents[node]
    near = [value + 1, value - 1, 0, 1, 2, -1, 0.5, -value, value / 2, value * 2, value * 8]
    if type(value) is int and isinstance(where, ast.Call | ast.List):
        yield Change("whole-number start", [f"{value}.0"])
    if isinstance(where, ast.Assign | ast.Tuple | ast.UnaryOp) and not isinstance(value, bool):
        is_entry = isinstance(getattr(where, "targets", [None])[0], ast.Subscript)
        yield Change("wrong constant" if is_entry else "wrong start", ["_np.inf", "-_np.inf"])
    if isinstance(where, ast.Subscript) and at.code(where.value).endswith(".shape"):
        yield Change("rows for columns", [str(1 - value)], about=where)
    tried = [not value] if isinstance(value, bool) else [n for n in near if abs(n) < 10_000]
    yield Change("wrong constant", list(map(repr, tried)))


def variables(at: Listing, node: Any) -> Iterator[Change]:
    if isinstance(node, ast.Name) and (node.id in at.variables or at.kind(node) != "other"):
        alike = {"count": NUMERIC[:2], "number": NUMERIC[:3], "other": ["truth"]}
        yield Change("wrong variable", at.names(*alike.get(at.kind(node), [*NUMERIC, "list"])))


def extra_steps(at: Listing, node: Any) -> Iterator[Change]:
    if isinstance(node, ast.BinOp):
        yield Change("extra term", [at.code(node.left)], at.quote(node.right))
        yield Change("extra term", [at.code(node.right)], at.quote(node.left))
    yield Change("extra step", [inside for inside, _ in _wrapped(at, node)])


def sizes(at: Listing, node: Any) -> Iterator[Change]:
    lengths = [f"len({name})" for name in at.names(*ARRAYS, "list") if name in at.parameters]
    lengths += [f"{name}.shape[1]" for name in at.names("table") if name in at.parameters]
    if is_constant(node) and (kind := at.kind(node)) in NUMERIC:
        yield Change("fixed number", lengths * (kind == "count") + at.names("count", "number"))
    elif at.kind(node) == "count":
        others = [f"len({name})" for name in at.names("vector", "list")]
        others += [f"{length} - {at.part(node)}" for length in lengths]
        yield Change("wrong size", lengths + others + [f"sum({n})" for n in at.names("vector")])
    is_whole = isinstance(at.parents[node], ast.stmt | ast.Call)
    if is_whole and not is_constant(node) and at.kind(node) in NUMERIC:
        yield Change("size factor", [f"{at.part(node)} {s} {n}" for n in lengths for s in "/*"])


def missing_steps(at: Listing, node: Any) -> Iterator[Change]:
    kind = "constant" if is_constant(node) else at.kind(node)
    if kind == "number" and at.error:
        yield Change("not whole", [f"int({at.code(node)})"])
    for name, step in STEPS.items():
        if kind in step["on"].split():
            yield Change(name, [form.format(at.part(node)) for form in step["forms"]])


def stale_values(at: Listing, node: Any) -> Iterator[Change]:
    if not isinstance(node, ast.Name | ast.Constant) and at.kind(node) in (*NUMERIC, "list"):
        yield Change("wrong value used", at.names(at.kind(node)))
    if isinstance(node, ast.Name | ast.Constant) and at.kind(node) in NUMERIC:
        holders = at.names("table", "list") if at.kind(node) in ARRAYS else at.names("vector")
        places = [*at.names("count"), "0", "-1", *(f"{name} - 1" for name in at.names("count"))]
        yield Change("wrong constant", [f"{name}[{place}]" for name in holders for place in places])


def missing_items(at: Listing, node: Any) -> Iterator[Change]:
    if isinstance(node, ast.List):
        extras = [*at.variables, *(f"*{name}" for name in at.names("list"))]
        yield Change("item missing", [f"[{item}, *{at.code(node)}]" for item in extras])
    if isinstance(at.parents[node], ast.Return):
        items = "*" * isinstance(node, ast.Tuple) + at.part(node)
        yield Change("item missing", [f"{items}, {name}" for name in at.variables])
        yield Change("item missing", [f"{name}, {items}" for name in at.variables])


def positions(at: Listing, node: Any) -> Iterator[Change]:
    """Tried early for a position that is stored or returned, where it is the likeliest fault."""
    where = at.parents[node]
    is_kept = isinstance(where, ast.Assign | ast.Return | ast.Tuple)
    is_passed = isinstance(where, ast.Call) and isinstance(node, ast.Call)
    if (is_kept or is_passed) and at.kind(node) == "count" and not is_constant(node):
        yield _item_at(at, node)


def _item_at(at: Listing, node: Any) -> Change:
    return Change("position for item", [f"{n}[{at.part(node)}]" for n in at.names("list", *ARRAYS)])


def missing_terms(at: Listing, node: Any) -> Iterator[Change]:
    kind, part = "constant" if is_constant(node) else at.kind(node), at.part(node)
    if kind in NUMERIC:
        yield Change(
            "term missing", [f"{part} {s} {name}" for name in at.names(*NUMERIC) for s in "-+"]
        )
        yield Change(
            "factor missing", [f"{part} {s} {name}" for name in at.names(*NUMERIC) for s in "*/"]
        )
        yield Change("term missing", [f"{name} - {part}" for name in at.names(kind)])
    if kind in ("count", "list", "vector"):
        yield _item_at(at, node)
    if kind in ("list", *ARRAYS):
        forms = ["{}[{}]", "{}[:{}]", *["{}[:, {}]", "{}[:, :{}]"] * (kind == "table")]
        places = at.names("count", "list", "vector")
        yield Change("part missing", [form.format(part, name) for name in places for form in forms])
    if kind in ARRAYS:
        forms = ["{1} @ {0}", "{0} @ {1}", "{1}.T @ {0}"]
        yield Change(
            "product missing", [f.format(part, n) for n in at.names(*ARRAYS) for f in forms]
        )


def is_constant(node: Any) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def swaps(items: list[str]) -> Iterator[list[str]]:
    for j in range(len(items[:6])):
        for i in range(j):
            yield [*items[:i], items[j], *items[i + 1 : j], items[i], *items[j + 1 :]]


def one_fewer(items: list[str]) -> Iterator[list[str]]:
    return (items[:i] + items[i + 1 :] for i in range(len(items)))


def _operands(at: Listing, node: Any) -> Iterator[tuple[str, str, str]]:
    if isinstance(node, ast.BinOp) and type(node.op) in SIGNS:
        yield at.part(node.left), SIGNS[type(node.op)], at.part(node.right)


def _cuts(at: Listing, node: Any) -> Iterator[tuple[str, str, str]]:
    """A chain such as a / b * c * d, cut at each operator in turn."""
    link = node.left
    while isinstance(link, ast.BinOp) and at.span(link)[0] == at.span(node)[0]:
        rest = at.text[at.span(link.left)[1] : at.span(node)[1]].lstrip(") ")
        sign, _, after = rest.partition(" ")
        yield at.code(link.left), sign, after
        link = link.left


def _subject(node: Any) -> Any:
    """What a function, a method, an index, a power or a minus sign is applied to."""
    match node:
        case ast.Call(ast.Attribute(owner), given):
            is_function = given and ast.unparse(owner).startswith(("np", "numpy", "math"))
            return given[0] if is_function else owner
        case ast.Call(_, [first, *_]) | ast.Subscript(first) | ast.Attribute(first):
            return first
        case ast.UnaryOp(_, first) | ast.BinOp(first, ast.Pow()):
            return first
    return None


def _wrapped(at: Listing, node: Any) -> Iterator[tuple[str, str]]:
    """The subject's text, and the node's with § in its place."""
    if (subject := _subject(node)) is not None and at.kind(subject) != "other":
        (start, end), (first, last) = at.span(node), at.span(subject)
        yield at.part(subject), f"{at.text[start:first]}§{at.text[last:end]}"
