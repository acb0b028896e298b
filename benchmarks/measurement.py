"""Timing, peak memory and tables, shared by every benchmark."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table


def best_time(action: Callable[[], object], repeats: int = 3) -> float:
    """The quickest of several runs, in seconds: other work on the machine only ever adds time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes(action: Callable[[], object]) -> float:
    """The most memory that `action` holds at once, in Python objects and numpy arrays."""
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, ready for docs/performance.md."""
    table = Table(*header, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row))
    console = Console(width=200, markup=False, highlight=False)
    console.print(f"\n{title}")
    console.print(table)
