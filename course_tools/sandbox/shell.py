"""IPython as a notebook's kernel has it, without output, shell commands or waiting."""

import ast
import sys
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

# They time, debug, install or start other programs, and give no name a value.
IDLE_MAGICS = (
    *("timeit", "debug", "pdb", "pip", "uv", "conda", "mamba", "micromamba", "edit", "pinfo"),
    *("pinfo2", "script", "bash", "sh", "cmd", "python", "python3", "perl", "ruby", "matplotlib"),
)

type Statement = Callable[[], Awaitable[Any]]


class Shell(InteractiveShell):
    """Hands each top-level statement to `around`, and carries on after one that fails."""

    around: Callable[[ast.stmt, Statement], Awaitable[None]]
    last_error: BaseException | None = None

    async def run_ast_nodes(  # type: ignore[override]
        self, nodes: list[ast.stmt], name: str, interactivity: str = "none", **options: Any
    ) -> bool:
        run = super().run_ast_nodes
        for node in nodes:
            shown = interactivity if node is nodes[-1] else "none"
            await self.around(node, lambda n=node, s=shown: run([n], name, s, **options))  # type: ignore[misc]
        return False

    def showtraceback(self, exc_tuple: Any = None, *arguments: Any, **options: Any) -> None:
        self.last_error = (exc_tuple or sys.exc_info())[1]

    def _nothing(self, *arguments: Any, **options: Any) -> None:
        pass

    showsyntaxerror = showindentationerror = system = enable_gui = ask_exit = _nothing

    def getoutput(self, *arguments: Any, **options: Any) -> SList:
        return SList()

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"

    def init_virtualenv(self) -> None:
        pass

    def init_ipython_dir(self, ipython_dir: Any) -> None:
        self.ipython_dir = ""

    def init_profile_dir(self, profile_dir: Any) -> None:
        self.profile_dir = None

    def init_db(self) -> None:
        pass


@cache
def the_shell() -> Shell:
    shell = Shell.instance(
        config=Config(HistoryManager={"enabled": False, "hist_file": ":memory:"})
    )
    vars(shell.display_formatter)["format"] = lambda *value, **options: ({}, {})
    for name in IDLE_MAGICS:
        shell.register_magic_function(lambda line, cell=None: None, "line_cell", name)
    return shell
