"""How a function stands to the names in a notebook."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType
from typing import Any


def names_for(function: Any, namespace: Mapping[str, Any]) -> list[str]:
    """Its own name, then the variables that hold it: a lambda or a wrapper has only those."""
    variables = [name for name, value in namespace.items() if value is function]
    return list(dict.fromkeys([getattr(function, "__name__", ""), *variables]))


def names_reached(function: Any, namespace: Mapping[str, Any]) -> dict[str, Any]:
    """The notebook's variables that a function may read, itself or through its helpers."""
    names = (n for f in functions_reached(function, namespace) for n in names_used(f.__code__))
    return {name: namespace[name] for name in names if name in namespace}


def functions_reached(function: Any, namespace: Mapping[str, Any]) -> list[FunctionType]:
    """The notebook's own functions that a call may run, the outermost first."""
    found: list[FunctionType] = []
    pending, seen = [function], set()
    while pending:
        if id(item := pending.pop(0)) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, partial):
            pending.append(item.func)
        elif isinstance(item, FunctionType) and item.__globals__ is namespace:
            found.append(item)
            for cell in item.__closure__ or ():
                with suppress(ValueError):  # the variable has no value yet
                    pending.append(cell.cell_contents)
            pending += [namespace[name] for name in names_used(item.__code__) if name in namespace]
        elif callable(item) and "__wrapped__" in getattr(item, "__dict__", {}):
            pending.append(item.__wrapped__)
    return found


def names_used(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_used(constant)
