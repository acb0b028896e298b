"""Track which statement gave each name its value, without running anything (value numbering)."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from course_tools.workspace.refresh.statements import Statement

type Namespace = dict[str, Definition]
_sequence_numbers = count()


@dataclass(frozen=True, eq=False)
class Definition:
    """One execution of a statement. Two with equal `value_key` compute the same values."""

    statement: Statement
    inputs: Namespace
    value_key: int
    sequence_number: int = field(init=False, default_factory=lambda: next(_sequence_numbers))


def resolve_names(names: Iterable[str], namespace: Namespace) -> Namespace:
    """Return the definitions of `names`, and of the globals of the functions among them."""
    resolved: Namespace = {}
    pending = sorted(names)
    while pending:
        name = pending.pop()
        name = name if name in namespace else "*"  # a star import may have bound it
        if name in namespace and name not in resolved:
            resolved[name] = namespace[name]
            pending += sorted(namespace[name].statement.deferred_reads)
    return resolved


def execute_statements(statements: Iterable[Statement], namespace: Namespace) -> Namespace:
    """Record `statements` in `namespace`. Return the earlier definitions that they depend on."""
    initial = dict(namespace)
    required: Namespace = {}
    for statement in statements:
        is_function = isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
        inputs = resolve_names(statement.reads, namespace)
        used = resolve_names(statement.reads | statement.deferred_reads, namespace)
        required |= {name: found for name, found in used.items() if initial.get(name) is found}
        inputs = inputs if is_function else used
        input_keys = frozenset((name, found.value_key) for name, found in inputs.items())
        value_key = hash((ast.dump(statement.node), input_keys))
        definition = Definition(statement, inputs, value_key)
        for name in statement.binds:
            # `plt.rcParams[...] = ...` leaves `plt` the module that it was.
            if name not in statement.reads or not (
                name in inputs and inputs[name].statement.is_import
            ):
                namespace[name] = definition
    return required


def have_same_value(first: Definition | None, second: Definition | None) -> bool:
    """Return whether both definitions exist and compute the same values."""
    return first is not None and second is not None and first.value_key == second.value_key


def compute_slice(required: Namespace, namespace: Namespace) -> list[Definition]:
    """Return the definitions to execute again, in order, so that `namespace` has `required`."""
    selected = set[Definition]()
    while True:
        ordered = sorted(selected, key=lambda definition: definition.sequence_number)
        simulated, missing = dict(namespace), set[Definition]()
        for definition in ordered:
            missing |= _find_mismatches(definition.inputs, simulated)
            simulated |= dict.fromkeys(definition.statement.binds, definition)
        missing |= _find_mismatches(required, simulated)
        if missing <= selected:
            return ordered
        selected |= missing


def _find_mismatches(required: Namespace, namespace: Namespace) -> set[Definition]:
    return {d for name, d in required.items() if not have_same_value(d, namespace.get(name))}
