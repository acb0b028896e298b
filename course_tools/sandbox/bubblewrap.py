"""The command line that gives a child Python, the staged library, and nothing else."""

import os
import site
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from course_tools.paths import MATERIAL, PACKAGES

LIBRARY, SCRATCH = "/run/library", "/run/scratch"
SYSTEM = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"]
SCRATCH_BYTES = 64 * 2**20


def package_folders() -> list[str]:
    """Where packages are installed. A checkout that is merely on the path is not among them."""
    known = [*site.getsitepackages(), site.getusersitepackages(), str(Path(np.__file__).parents[1])]
    return [folder for folder in sys.path if folder in known and Path(folder).is_dir()]


def command(bwrap: str, staged: Path, private: Iterable[Path], forks: bool) -> list[str]:
    """Up to and including Python. `private` stays hidden even inside a folder that is shown."""
    python = Path(sys.executable).resolve()
    # Of an installation only its libraries are shown: its prefix may be a home or a checkout.
    prefixes = {Path(sys.base_prefix), python.parents[1]}
    libraries = [prefix / name for prefix in prefixes for name in {"lib", sys.platlibdir}]
    wanted = {*map(Path, SYSTEM), *libraries, *map(Path, package_folders()), python}
    shown = sorted(path for path in wanted if path.exists())
    shown = [path for path in shown if not any(outer in path.parents for outer in shown)]

    line = [bwrap, "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    line += ["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"]
    if os.geteuid() == 0:  # so that the child can stop being root
        line += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    for path in shown:
        line += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
    for path in _hidden(shown, private):
        line += ["--tmpfs", str(path), "--remount-ro", str(path)]
    line += [
        "--dir",
        SCRATCH,
        "--ro-bind",
        str(staged),
        LIBRARY,
        "--proc",
        "/proc",
        "--dev",
        "/dev",
    ]
    if not forks:  # the template mounts a new one for each child
        line += ["--perms", "1777", "--size", str(SCRATCH_BYTES), "--tmpfs", SCRATCH]
    line += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", SCRATCH]
    return [*line, str(python), "-S"]


def _hidden(shown: list[Path], private: Iterable[Path]) -> list[Path]:
    """Each place inside the sandbox at which a private folder would otherwise appear."""
    names = ["course_material", *(package.name for package in PACKAGES)]
    patterns = [f"{place}{name}" for name in names for place in ("", "python3*/*-packages/")]
    installed = [copy for path in shown for pattern in patterns for copy in path.glob(pattern)]
    secrets = {path.resolve() for path in [*PACKAGES, MATERIAL, Path.home(), *installed, *private]}
    places = {
        path / secret.relative_to(path.resolve())
        for path in shown
        for secret in secrets
        if path.resolve() in secret.parents and secret.is_dir()
    }
    return [place for place in sorted(places) if not places.intersection(place.parents)]
