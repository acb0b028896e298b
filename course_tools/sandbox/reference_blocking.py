"""Keep the library's own solution from an answer while it is tried."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any, NoReturn

from course_runtime.module_paths import REFERENCE_PACKAGES


@contextmanager
def withheld(names: tuple[str, ...]) -> Iterator[None]:
    """Disable the course's own solutions, so that no alias or detour gets a result from them."""

    def refuse(*arguments: Any, **options: Any) -> NoReturn:
        raise RuntimeError("the course's own function is not available in this exercise")

    homes = tuple(f"{package}." for package in REFERENCE_PACKAGES)
    modules = [module for name, module in list(sys.modules.items()) if name.startswith(homes)]
    originals = {
        function: function.__code__
        for function in (vars(module).get(name) for module in modules for name in names)
        if isinstance(function, FunctionType)
        and function.__module__.startswith(homes)
        and not function.__closure__
    }
    for function, code in originals.items():
        function.__code__ = refuse.__code__.replace(co_qualname=code.co_qualname)
    try:
        yield
    finally:
        for function, code in originals.items():
            function.__code__ = code
