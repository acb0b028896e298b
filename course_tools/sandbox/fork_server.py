"""A process inside the sandbox that starts IPython once, then forks a child for each submission.

It never sees a submission. Each child gets Linux namespaces of its own, so it cannot name the
template or another child, and its files and processes end with it.
"""

import ctypes
import gc
import os
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from course_runtime.module_paths import LIBRARY_PACKAGE, REFERENCE_PACKAGES
from course_tools.sandbox import worker
from course_tools.sandbox.protocol import SLOW_IMPORTS
from course_tools.sandbox.shell import the_shell

NEW_USER, NEW_PID, NEW_IPC, NEW_MOUNTS = 0x10000000, 0x20000000, 0x08000000, 0x00020000
SET_DUMPABLE = 4
CAPABILITY_VERSION = 0x20080522
SCRATCH_OPTIONS = b"size=64m,nr_inodes=2048"


def main() -> None:
    megabytes, *flags = sys.argv[1:]
    for package in REFERENCE_PACKAGES:
        worker.import_all(import_module(package), leave_out=("estimator",))
    import_module("numpy.random")
    import_module(f"{LIBRARY_PACKAGE}.datasets")
    the_shell().run_cell("")
    if "leave-root" in flags:
        worker.leave_root()
    _system("prctl", SET_DUMPABLE, 0, 0, 0, 0)  # closes this process's entries under /proc
    control = socket.socket(fileno=0)
    while (request := socket.recv_fds(control, 100, 2))[1]:
        packages, pipes = request[0].decode().split()[1:], request[1]
        for package in packages:
            import_module(SLOW_IMPORTS[package])
        gc.freeze()  # or a collection in a child would copy every page
        supervisor = _fork(partial(_supervise, control, pipes, int(megabytes)))
        _close(pipes)
        if os.waitpid(supervisor, 0)[1]:
            break


def _supervise(control: socket.socket, pipes: list[int], megabytes: int) -> None:
    """Build the namespaces, start the child in them, and end them all when the grader says so."""
    _enter_namespaces()

    def be_init() -> None:
        _close([0, *pipes])
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.pause()

    def work() -> None:
        os.setsid()
        worker.confine(megabytes, count_processes=True)
        worker.serve(*pipes)

    first, worker_pid = _fork(be_init), _fork(work)
    _close(pipes)
    control.recv(1)
    os.kill(first, signal.SIGKILL)  # a namespace's processes all die with its first
    os.waitpid(worker_pid, 0)
    os.waitpid(first, 0)


def _enter_namespaces() -> None:
    user, group, scratch = os.getuid(), os.getgid(), Path.cwd()
    _system("prctl", SET_DUMPABLE, 1, 0, 0, 0)
    _system("unshare", NEW_USER | NEW_PID | NEW_IPC | NEW_MOUNTS)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{worker.NOBODY} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{worker.NOBODY} {group} 1")
    _system("mount", b"tmpfs", bytes(scratch), b"tmpfs", ctypes.c_ulong(0), SCRATCH_OPTIONS)
    os.chdir(scratch)
    _system("unshare", NEW_USER)  # a user with no number there can make no further namespaces
    _system("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())
    _system("prctl", SET_DUMPABLE, 0, 0, 0, 0)


def _fork(action: Callable[[], None]) -> int:
    if pid := os.fork():
        return pid
    try:
        action()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def _close(descriptors: list[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


def _system(name: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments):
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
