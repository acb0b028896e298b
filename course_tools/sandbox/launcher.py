"""Start children: forked in a sandbox, spawned in a sandbox, or spawned with none."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from course_tools.sandbox import bubblewrap
from course_tools.sandbox.limits import Limits, family
from course_tools.sandbox.protocol import SLOW_IMPORTS

SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}
SCRATCH_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")
NEEDED_TO_START = ("PATH", "SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


@dataclass(frozen=True)
class Child:
    requests: IO[bytes]
    replies: IO[bytes]
    root: psutil.Process  # it and its descendants are what the limits count


@dataclass
class Launcher:
    """Starts a new interpreter for each child. This needs nothing that Windows or macOS lacks."""

    staged: Path
    limits: Limits
    bwrap: str | None = None
    private: Iterable[Path] = ()
    closed: bool = False
    _running: set[subprocess.Popen[bytes]] = field(default_factory=set)

    def start(self, packages: Iterable[str] = ()) -> AbstractContextManager[Child]:
        """`packages` are names that the child may be about to import."""
        return self._spawned()

    def complaint(self) -> str:
        """What a child said as it failed to start. No answer can write there."""
        with suppress(OSError):
            said = (self.staged.parent / "log").read_text(errors="replace").strip()
            return said.rpartition("\n")[2][:300]
        return ""

    def close(self) -> None:
        self.closed = True
        for process in list(self._running):
            self._end(process)

    @contextmanager
    def _spawned(self) -> Iterator[Child]:
        with ExitStack() as stack:
            scratch = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            pipe = subprocess.PIPE
            process = self._popen("worker", scratch, stdin=pipe, stdout=pipe, bufsize=0)
            assert process.stdin and process.stdout
            stack.enter_context(process.stdin)
            stack.enter_context(process.stdout)
            stack.callback(self._end, process)  # first: Windows will not close a pipe in use
            yield Child(process.stdin, process.stdout, psutil.Process(process.pid))

    def _popen(self, module: str, scratch: str, **options: Any) -> subprocess.Popen[bytes]:
        if self.closed:
            raise OSError("grading has been stopped")
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        if self.bwrap:
            line = bubblewrap.command(
                self.bwrap, self.staged, self.private, module == "fork_server"
            )
            path, home = [bubblewrap.LIBRARY, *bubblewrap.package_folders()], bubblewrap.SCRATCH
            flags, kept = ["leave-root" if is_root else "own-user"], {}
        else:
            line, path, home = (
                [sys.executable],
                [str(self.staged), *filter(None, sys.path)],
                scratch,
            )
            kept = {name: os.environ[name] for name in NEEDED_TO_START if name in os.environ}
            flags = ["leave-root-if-possible"] if is_root else []
            if is_root:
                Path(scratch).chmod(0o777)
        program = f"from {__package__}.{module} import main; main()"
        settings = SETTINGS | dict.fromkeys(SCRATCH_VARIABLES, home)
        with (self.staged.parent / "log").open("ab") as log:
            process = subprocess.Popen(
                [*line, "-P", "-c", program, str(self.limits.megabytes), *flags],
                env=kept | settings | {"PYTHONPATH": os.pathsep.join(path)},
                cwd=scratch,
                stderr=log,
                start_new_session=True,  # Ctrl-C is for the grader, and is no fault of an answer
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                **options,
            )
        self._running.add(process)
        return process

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        if process.returncode is None:
            with suppress(psutil.Error):
                members = family(psutil.Process(process.pid))
                if hasattr(os, "killpg"):
                    with suppress(OSError):
                        os.killpg(process.pid, signal.SIGKILL)
                for member in members:
                    with suppress(psutil.Error):
                        member.kill()
        process.wait()
        self._running.discard(process)


@dataclass
class ForkingLauncher(Launcher):
    """Keeps sandboxed templates warm. Each serves one child at a time."""

    _idle: SimpleQueue[tuple[subprocess.Popen[bytes], socket.socket]] = field(
        default_factory=SimpleQueue
    )

    def start(self, packages: Iterable[str] = ()) -> AbstractContextManager[Child]:
        return self._forked(" ".join(["+", *(SLOW_IMPORTS.keys() & packages)]).encode())

    def close(self) -> None:
        super().close()
        while not self._idle.empty():
            self._idle.get()[1].close()

    @contextmanager
    def _forked(self, request: bytes) -> Iterator[Child]:
        template, control = self._template()
        try:
            (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
            with os.fdopen(requests, "wb", 0) as writer, os.fdopen(replies, "rb", 0) as reader:
                try:
                    socket.send_fds(control, [request], [their_input, their_output])
                finally:
                    os.close(their_input)
                    os.close(their_output)
                yield Child(writer, reader, psutil.Process(template.pid))
            control.sendall(b"-")
        except BaseException:
            control.close()
            self._end(template)
            raise
        self._idle.put((template, control))

    def _template(self) -> tuple[subprocess.Popen[bytes], socket.socket]:
        with suppress(Empty):
            return self._idle.get_nowait()
        ours, theirs = socket.socketpair()
        with theirs:
            return self._popen("fork_server", "/", stdin=theirs, stdout=subprocess.DEVNULL), ours


def find_bubblewrap() -> str | None:
    """On the path, or beside this Python, where conda puts it."""
    return shutil.which("bwrap") or shutil.which("bwrap", path=Path(sys.prefix, "bin"))
