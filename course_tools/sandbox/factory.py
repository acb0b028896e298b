"""Choose how answers will be run on this machine."""

import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from course_tools.exceptions import CourseError, Ungradable
from course_tools.sandbox.client import Runner
from course_tools.sandbox.launcher import ForkingLauncher, Launcher, find_bubblewrap
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.staging import stage_library

USUAL_LIMITS = Limits()
APPARMOR_CURE = """ On Ubuntu 24.04, load AppArmor's profile for it:
  sudo apt install bubblewrap apparmor-profiles
  sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict
"""


class NoSandbox(CourseError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"No sandbox is available: {cause} Without a sandbox, students' code can read and "
            "change your files and reach the network. To accept that, pass --no-sandbox."
        )


@contextmanager
def open_launcher(
    sandbox: bool, private: Iterable[Path] = (), limits: Limits = USUAL_LIMITS
) -> Iterator[Launcher]:
    with tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True) as folder:
        Path(folder).chmod(0o711)
        stage_library(staged := Path(folder, "library"))
        launcher = _sandboxed(staged, limits, private) if sandbox else Launcher(staged, limits)
        with closing(launcher):
            yield launcher


@contextmanager
def open_best_launcher(private: list[Path], limits: Limits = USUAL_LIMITS) -> Iterator[Launcher]:
    """Sandboxed where the system allows it, for code that may be run without."""
    with ExitStack() as stack:
        try:
            launcher = stack.enter_context(open_launcher(True, private, limits))
        except NoSandbox:
            launcher = stack.enter_context(open_launcher(False, limits=limits))
        yield launcher


def _sandboxed(staged: Path, limits: Limits, private: Iterable[Path]) -> Launcher:
    if sys.platform != "linux":
        raise NoSandbox("bubblewrap runs only on Linux.")
    if (bwrap := find_bubblewrap()) is None:
        raise NoSandbox(
            "bubblewrap is not installed (`sudo apt install bubblewrap`, or "
            "`conda install -c conda-forge bubblewrap`)."
        )
    # Some systems allow the sandbox but no namespaces within it, which forking needs.
    for kind in (ForkingLauncher, Launcher):
        launcher = kind(staged, limits, bwrap, private)
        try:
            with Runner(launcher):
                return launcher
        except Ungradable:
            launcher.close()
    complaint = launcher.complaint()
    cure = APPARMOR_CURE if re.search("RTM_NEWADDR|uid map", complaint) else ""
    raise NoSandbox(f"this system does not let bubblewrap run ({complaint}).{cure}")
