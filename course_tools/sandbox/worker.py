"""The process in which one submission's notebook runs.

Requests come in as pickles, since the grader is trusted. Replies go out as lines of JSON.
"""

import json
import os
import pickle
import pkgutil
import site
import sys
import warnings
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from course_lib import textbook
from course_tools.sandbox.session import Session

NOBODY = 65534
FILE_BYTES = 32 * 2**20
THREADS_AND_PROCESSES = 32
ORPHAN_SECONDS = 300  # ends an endless loop whose grader has been killed


def serve(requests_fd: int, replies_fd: int) -> NoReturn:
    requests, replies = os.fdopen(os.dup(requests_fd), "rb"), os.fdopen(os.dup(replies_fd), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in {0, 1, 2, requests_fd, replies_fd}:
        os.dup2(nowhere, descriptor)
    site.setquit()
    warnings.simplefilter("ignore")
    own_pid = os.getpid()

    def reply(message: Any) -> None:
        if os.getpid() != own_pid:  # a fork that an answer made has run on into this loop
            os._exit(0)
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    try:
        reply("ready")
        Session(pickle.load(requests), reply, lambda: pickle.load(requests)).run()
    finally:
        os._exit(0)


def leave_root() -> None:
    """Become the user `nobody`, since resource limits do not apply to root."""
    if not _is_usable_without_root():
        sys.exit("only root may read this Python installation; grade as an ordinary user")
    with suppress(OSError):  # a rootless container maps no other user
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)


def _is_usable_without_root() -> bool:
    """Return whether `nobody` can read the libraries and the working directory.

    The kernel is asked, since it accounts for symbolic links, parent directories and ACLs.
    """
    paths = [Path.cwd(), *(Path(str(module.__file__)) for module in (os, np, textbook))]
    with ExitStack() as restore:
        with suppress(OSError):  # as in `leave_root`
            os.setgroups([])
            os.setegid(NOBODY)
            restore.callback(os.setegid, os.getgid())
            os.seteuid(NOBODY)
            restore.callback(os.seteuid, os.getuid())
        return all(os.access(path, os.R_OK, effective_ids=True) for path in paths)


def confine(megabytes: int, count_processes: bool) -> None:
    """Have the system enforce what limits it can. The parent's watch covers the rest."""
    try:
        import resource
    except ImportError:
        return
    limits = {
        resource.RLIMIT_AS: 2 * megabytes * 2**20,  # libraries map far more than they use
        resource.RLIMIT_FSIZE: FILE_BYTES,
        resource.RLIMIT_NOFILE: 256,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: ORPHAN_SECONDS,
    }
    if count_processes:
        limits[resource.RLIMIT_NPROC] = THREADS_AND_PROCESSES
    for kind, most in limits.items():
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))


def import_all(package: ModuleType, leave_out: tuple[str, ...] = ()) -> None:
    for module in pkgutil.iter_modules(package.__path__):
        if module.name not in leave_out:
            import_module(f"{package.__name__}.{module.name}")


def main() -> None:
    megabytes, *flags = sys.argv[1:]
    import_all(textbook)
    if "leave-root" in flags or ("leave-root-if-possible" in flags and _is_usable_without_root()):
        leave_root()
    # RLIMIT_NPROC counts all of a user's processes, so it needs a user that is the child's alone.
    has_own_user = bool(flags) and ("leave-root-if-possible" not in flags or os.getuid() != 0)
    confine(int(megabytes), count_processes=has_own_user)
    serve(0, 1)
