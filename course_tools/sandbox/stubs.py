"""Stand in for demos and plotting packages, so that drawing takes no time."""

import dis
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

PLOTTING = ("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "altair", "ipywidgets")
MOST_ITEMS = 64  # more panels than any figure has


class Placeholder:
    """Takes any call, attribute or index. Its uses are counted, as they may have cost a result."""

    uses = 0
    star_imports = 0

    def _absorb(self, *arguments: Any, **options: Any) -> Placeholder:
        Placeholder.uses += 1
        return self

    __call__ = __getitem__ = __setitem__ = __enter__ = _absorb
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = _absorb

    def __exit__(self, *error: object) -> None:
        pass

    def __getattr__(self, name: str) -> Placeholder:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._absorb()

    def __iter__(self) -> Iterator[Placeholder]:
        """As many as the caller unpacks, so that `figure, (left, right) = ...` works."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        is_unpacking = dis.opname[operation] == "UNPACK_SEQUENCE"
        return iter([self._absorb()] * (count if is_unpacking else MOST_ITEMS))


class _Module(ModuleType):
    def __getattr__(self, name: str) -> Placeholder:
        Placeholder.star_imports += name == "__all__"
        return getattr(Placeholder(), name)


class _Finder:
    def __init__(self, packages: tuple[str, ...]) -> None:
        self.prefixes = tuple(f"{package}." for package in packages)

    def find_spec(self, name: str, *context: Any) -> ModuleSpec | None:
        is_ours = f"{name}.".startswith(self.prefixes)
        return ModuleSpec(name, self, is_package=True) if is_ours else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Module(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def replace_packages(packages: tuple[str, ...]) -> None:
    sys.meta_path.insert(0, _Finder(packages))
