"""What a student waits for: Run All, a check, an import and the command; and kernel memory."""

import subprocess
import sys
import sysconfig
from datetime import datetime
from functools import partial
from pathlib import Path

import nbformat
import psutil
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

from benchmarks.measurement import best_time, print_table
from course_tools.paths import notebooks


def run_all(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    return NotebookClient(notebook, timeout=120, extra_arguments=["--log-level=ERROR"]).execute()


def chapters() -> None:
    empty = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("import matplotlib.pyplot")])
    baseline = best_time(partial(run_all, empty))
    times = {
        path.stem: best_time(partial(run_all, nbformat.read(path, 4)), 1) for path in notebooks()
    }
    rows = [[name, seconds, seconds / baseline] for name, seconds in times.items()]
    title = f"Run All (an empty kernel importing matplotlib takes {baseline:.2f} s)"
    print_table(title, ["chapter", "seconds", "times the empty kernel"], rows)


def checks() -> None:
    """Each `check` cell of the solutions, first calls included, as the kernel timed it."""
    times = {}
    for path in notebooks("solutions"):
        for cell in run_all(nbformat.read(path, 4)).cells:
            if cell.cell_type == "code" and cell.source.startswith("check("):
                busy, idle = (
                    cell.metadata.execution[f"iopub.status.{s}"] for s in ("busy", "idle")
                )
                spent = datetime.fromisoformat(idle) - datetime.fromisoformat(busy)
                times[cell.source] = spent.total_seconds()
    slowest = sorted(times.items(), key=lambda item: -item[1])[:5]
    print_table(f"The slowest of {len(times)} checks", ["check", "seconds"], slowest)


def start_up() -> None:
    python = [sys.executable, "-c"]
    commands = {
        "import numpy, scipy.linalg": [*python, "import numpy, scipy.linalg"],
        "import course_lib": [*python, "import course_lib"],
        "with the solvers and the selector": [
            *python,
            "from course_lib import gradient_descent, least_squares, select_columns",
        ],
        "course --help": [Path(sysconfig.get_path("scripts"), "course"), "--help"],
    }
    run = partial(subprocess.run, check=True, capture_output=True)
    times = {label: best_time(partial(run, command), 7) for label, command in commands.items()}
    rows = [[label, t, t / times["import numpy, scipy.linalg"]] for label, t in times.items()]
    print_table("Start-up", ["command", "seconds", "times numpy and scipy"], rows)


def kernel_memory() -> None:
    manager, client = start_new_kernel(extra_arguments=["--log-level=ERROR"])

    def megabytes_after(code: str, times: int) -> float:
        for _ in range(times):  # as JupyterLab sends it, with the id of the cell
            content = {"code": code, "silent": False}
            request = client.session.msg("execute_request", content, metadata={"cellId": "demo"})
            client.shell_channel.send(request)
            assert client.get_shell_msg(timeout=120)["content"]["status"] == "ok"
            while client.iopub_channel.msg_ready():
                client.get_iopub_msg()
        return psutil.Process(manager.provisioner.pid).memory_info().rss / 1e6

    show = "from course_lib.demos.descent import DescentPath\ndemo = DescentPath()\ndemo"
    move = "for alpha in demo.controls[0].sweep(100): demo.set(alpha=alpha)"
    try:
        rows = [
            ["50 reruns of a demo cell", megabytes_after(show, 5), megabytes_after(show, 50)],
            ["2,000 slider moves", megabytes_after(move, 1), megabytes_after(move, 20)],
        ]
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
    print_table("Kernel memory", ["work", "MB before", "MB after"], rows)


def main(full: bool = False) -> None:
    chapters()
    checks()
    start_up()
    kernel_memory()


if __name__ == "__main__":
    main()
