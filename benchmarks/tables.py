"""`read_table` beside `pandas.read_csv`, which is told the separator and the decimal mark.

Run `python -m benchmarks.tables`, with `--full` for files of twice the usual size.
"""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measurement import best_time, print_table
from course_lib import read_table


def files(rows: int) -> Iterator[tuple[str, pd.DataFrame, dict, dict]]:
    """A name, a table, how it is written, and what pandas is told."""
    rng = np.random.default_rng(0)

    def numbers(m: int, n: int) -> pd.DataFrame:
        return pd.DataFrame(rng.normal(50, 20, (m, n)).round(4)).add_prefix("x")

    plain = numbers(rows, 20)
    towns = ["Ames", "São Paulo", "New York", "Boone", "Oslo"]
    text = plain.assign(
        **{f"x{j}": rng.choice(towns, rows) for j in range(1, 6)},
        x0=[f"customer {i}" for i in range(rows)],
    )
    start = pd.Timestamp("2015-01-01")
    days = plain.assign(x0=start + pd.to_timedelta(rng.integers(0, 3650, rows), "D"))
    times = days.assign(x1=start + pd.to_timedelta(np.arange(rows), "min"))
    european = {"sep": ";", "decimal": ","}

    yield "numbers", plain, {}, {}
    yield "whole numbers, semicolons", (100 * plain).astype(int), {"sep": ";"}, {"sep": ";"}
    yield "6 text columns", text, {}, {}
    yield "the same, quoted, Windows line ends", text, {"quoting": 2, "lineterminator": "\r\n"}, {}
    yield "dates and times", times, {}, {}
    yield "dates like 31/01/2024", days, {"date_format": "%d/%m/%Y"}, {}
    yield "a tenth of the cells missing", plain.mask(rng.random(plain.shape) < 0.1), {}, {}
    yield "semicolons, decimal commas", plain, european, european
    yield "spaces", plain, {"sep": " "}, {"sep": r"\s+"}
    yield "wide", numbers(rows // 100, 2_000), {}, {}
    yield "very wide", numbers(rows // 1000, 20_000), {}, {}


def timings(rows: int) -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, table, written, told in files(rows):
            table.to_csv(path, index=False, **written)
            ours = partial(read_table, path, quiet=True)
            assert ours().shape == table.shape
            mine, theirs = best_time(ours, 5), best_time(partial(pd.read_csv, path, **told), 5)
            yield [name, "{:,}×{:,}".format(*table.shape), 1e3 * mine, 1e3 * theirs, mine / theirs]


def main(full: bool = False) -> None:
    print_table(
        "read_table",
        ["file", "shape", "ms", "pandas, ms", "times pandas"],
        timings(400_000 if full else 200_000),
    )


if __name__ == "__main__":
    main(full="--full" in sys.argv)
