"""Fetch the pinned releases of Pyodide, numpy's wheel and the code editor, and cache them."""

import gzip
import hashlib
import re
import shutil
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from platformdirs import user_cache_path

from course_tools.site.commands import run_command

# These must match the Python version and the ABI of the Pyodide release in package.json.
WHEEL_TAGS = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide-lock.json", "python_stdlib.zip"]
PACKED_WASM = "pyodide.asm.wasm.packed"
BUILD_INPUTS = [
    Path(__file__).with_name(name)
    for name in (
        "package.json",
        "package-lock.json",
        "requirements.txt",
        "editor.js",
        "precompile.mjs",
    )
]
NEVER_RUN = re.compile(r"/(tests|f2py|include|_examples)/|\.(pyi|pxd|a)$")


def runtime_folder() -> Path:
    """A folder in the user's cache, with all that a page fetches to run Python."""
    recipe = b"".join(path.read_bytes() for path in (Path(__file__), *BUILD_INPUTS))
    folder = user_cache_path("fit-and-choose") / f"python-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            ready = _build_runtime(Path(scratch))
            if not folder.is_dir():  # another build may have got there first
                ready.rename(folder)
    return folder


def _build_runtime(scratch: Path) -> Path:
    (ready := scratch / "ready").mkdir()
    for path in BUILD_INPUTS:
        shutil.copyfile(path, scratch / path.name)
    run_command(scratch, "npm", "ci", "--engine-strict", "--ignore-scripts", "--no-audit")
    pyodide = scratch / "node_modules" / "pyodide"
    for name in PYODIDE:
        shutil.copyfile(pyodide / name, ready / name)
    # Many hosts compress nothing, so the worker unpacks it. Some would unpack a ".gz" themselves.
    (ready / PACKED_WASM).write_bytes(gzip.compress((pyodide / "pyodide.asm.wasm").read_bytes()))
    bundle = ["--bundle", "--minify", "--format=esm", "--outfile=ready/editor.js"]
    run_command(scratch, "npx", "--no", "--", "esbuild", "editor.js", *bundle)
    licences = sorted(scratch.glob("node_modules/**/LICENSE"))
    notices = {path.read_text("utf-8") for path in licences if "esbuild" not in str(path)}
    (ready / "licences.txt").write_text("\n\n".join(sorted(notices)), "utf-8")

    wheel = _download_numpy(scratch)
    with ZipFile(wheel) as whole, ZipFile(ready / "numpy.zip", "w", ZIP_DEFLATED) as needed:
        for name in whole.namelist():
            if not NEVER_RUN.search(name):
                needed.writestr(name, whole.read(name))
    run_command(ready, "node", "../precompile.mjs", "python_stdlib.zip", "numpy.zip")
    return ready


def _download_numpy(directory: Path) -> Path:
    """Download the wheel that requirements.txt pins into `directory`, and return its path."""
    python = sys.executable
    if find_spec("pip") is None:  # uv creates environments without pip
        run_command(directory, python, "-m", "venv", "venv")
        executable = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
        python = str(directory / "venv" / executable)
    options = ["--require-hashes", "--requirement=requirements.txt", "--only-binary=:all:"]
    run_command(directory, python, "-m", "pip", "download", *options, *WHEEL_TAGS)
    [wheel] = directory.glob("numpy-*.whl")
    return wheel
