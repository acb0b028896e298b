"""Run the external programs that a live site needs: npm, Node.js and pip."""

import shutil
import subprocess
from pathlib import Path

TIMEOUT_SECONDS = 600
MAX_OUTPUT_LENGTH = 2000


class LiveBuildError(Exception):
    """Python could not be made to run in the site's pages. The message names the cause."""


def run_command(working_directory: Path, program: str, *arguments: str) -> str:
    """Run `program` with `arguments`.

    Parameters
    ----------
    working_directory : Path
        The subprocess's current directory.
    program : str
        An executable's path, or its name on `PATH`.
    *arguments : str
        Its command-line arguments.

    Returns
    -------
    str
        Its standard output.

    Raises
    ------
    LiveBuildError
        If `program` is missing, exits with a non-zero status or exceeds `TIMEOUT_SECONDS`.
    """
    if (executable := shutil.which(program)) is None:
        raise LiveBuildError(f"{program} is not on PATH. Install Node.js 26 or newer, with npm.")
    command = " ".join([Path(program).name, *arguments[:3]])
    try:
        process = subprocess.run(
            [executable, *arguments],
            cwd=working_directory,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise LiveBuildError(f"`{command}` timed out after {TIMEOUT_SECONDS} seconds.") from None
    if process.returncode:
        output = (process.stderr or process.stdout).strip()[-MAX_OUTPUT_LENGTH:]
        raise LiveBuildError(f"`{command}` exited with status {process.returncode}:\n{output}")
    return process.stdout
