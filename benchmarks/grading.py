"""`course grade` with its sandbox, against running each notebook in a kernel of its own.

python -m benchmarks.grading [--full]
"""

import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from benchmarks.measurement import print_table
from course_runtime.paths import MATERIAL
from course_tools.notebooks.sources import (
    PLACEHOLDER,
    SOLUTION,
    SourceCell,
    as_notebook,
    split_source,
)
from course_tools.paths import notebooks, sources_in
from course_tools.sandbox.limits import family

BLANK, WRONG = 0.1, 0.2  # the shares of the answers; the rest are right
PLOT = "import matplotlib.pyplot as plt\nplt.plot(np.arange(9) ** 2)\nplt.show()"
SLIPS = [(" - ", " + "), (" @ ", " * "), (" / ", " * "), ("return ", "")]


def write_class(folder: Path, size: int) -> list[Path]:
    """Notebooks of every chapter in turn, with written answers, and a plot in every third."""
    rng = random.Random(size)
    chapters = [split_source(source) for source in sources_in(MATERIAL / "solutions")[1:]]
    folder.mkdir()
    for number in range(size):
        cells = [cell for cell in chapters[number % len(chapters)] if "solution" not in cell.tags]
        # The comment keeps any two students' answers from being the same text.
        attempt = partial(_attempt, rng=rng, comment=f"  # student {number}")
        cells = [replace(cell, text=SOLUTION.sub(attempt, cell.text)) for cell in cells]
        cells.insert(2, SourceCell(PLOT if number % 3 == 0 else "!echo hello", is_code=True))
        nbformat.write(as_notebook(cells, blank=False), folder / f"student{number:04}.ipynb")
    return sorted(folder.iterdir())


def _attempt(answer: re.Match[str], rng: random.Random, comment: str) -> str:
    draw, body = rng.random(), re.sub(r'(?s) *""".*?"""\n', "", answer[2]) + comment
    if draw < BLANK:
        return answer.expand(PLACEHOLDER)
    slips = [slip for slip in SLIPS if slip[0] in body]
    return body.replace(*rng.choice(slips), 1) if draw < BLANK + WRONG and slips else body


def grade(folder: Path, jobs: int) -> tuple[float, float, float]:
    """The whole command's seconds, processor seconds and peak megabytes, over all its processes."""
    out = folder.with_name(f"{folder.name}-graded-{jobs}")
    line = ["grade", str(folder), "--out", str(out), "--seed", "1", "--jobs", str(jobs)]
    program = [sys.executable, "-c", "from course_tools.cli import app; app()", *line]
    start, peak, spent = time.perf_counter(), 0, 0.0
    process = psutil.Popen(program, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            members = family(process)
            spent = max(spent, sum(sum(member.cpu_times()[:4]) for member in members))
            peak = max(peak, sum(member.memory_full_info().pss for member in members))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.5)
    seconds = time.perf_counter() - start
    if (out / "grades.csv").read_text("utf-8").count(",graded,") != len(list(folder.iterdir())):
        raise RuntimeError("Some submissions were not graded.")
    return seconds, spent, peak / 1e6


def kernel_seconds(sample: list[Path]) -> tuple[float, float]:
    """The mean seconds and processor seconds to run one of these notebooks with nbclient."""
    start, spent = time.perf_counter(), sum(os.times()[:4])
    for path in sample:
        quiet = ["--log-level=ERROR"]
        notebook = nbformat.read(path, 4)
        NotebookClient(notebook, timeout=120, allow_errors=True, extra_arguments=quiet).execute()
    return (time.perf_counter() - start) / len(sample), (sum(os.times()[:4]) - spent) / len(sample)


def main(full: bool = False) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for size in (300, 3000) if full else (300,):
            paths = write_class(folder := Path(scratch, str(size)), size)
            if size == 300:
                each, each_cpu = kernel_seconds(paths[: len(notebooks("solutions")) - 1])
            for jobs in (1, 2) if size == 300 else (2,):
                seconds, spent, megabytes = grade(folder, jobs)
                timing = [seconds, 1000 * seconds / size, 1000 * each, each * size / seconds]
                rows.append([size, jobs, *timing, each_cpu * size / spent, megabytes])
    print_table(
        "Grading, sandbox on (nbclient runs one notebook of each chapter, one at a time)",
        [
            "notebooks",
            "jobs",
            "seconds",
            "ms each",
            "nbclient, ms each",
            "ratio",
            "by CPU",
            "peak MB",
        ],
        rows,
    )


if __name__ == "__main__":
    main(full="--full" in sys.argv)
