"""Every control of every demo in the kernel, beside rebuilding a two-panel figure."""

import io
import statistics
from functools import partial

from benchmarks.baselines import fresh_figure
from benchmarks.measurement import best_time, print_table
from course_lib.demos import Demo, all_demos
from course_lib.demos.loss import FitALine

time_once = partial(best_time, repeats=1)


def rebuild(demo: Demo) -> None:
    """What `interact` does on each move: a new figure, laid out and saved as a PNG."""
    fresh_figure(demo).savefig(io.BytesIO(), format="png")


def redraw_times(factory: type[Demo]) -> dict[str, list[float]]:
    """For each control, the time at each position: the least over three copies of the demo."""
    times = {}
    copies = [factory() for _ in range(3)]
    for demo in copies:
        demo.view.refresh()  # from now on each move also makes its SVG
    for control in copies[0].controls:
        times[control.name] = [
            min(time_once(partial(demo.set, **{control.name: value})) for demo in copies)
            for value in control.sweep(9)
        ]
        for demo in copies:
            demo.press("Reset")
    for demo in copies:
        demo.close()
    return times


def main(full: bool = False) -> None:
    plain = FitALine()
    baseline = statistics.median(time_once(partial(rebuild, plain)) for _ in range(9))
    rows = []
    for name, factory in all_demos().items():
        times = redraw_times(factory)
        slowest = max(times, key=lambda control: max(times[control]))
        typical, worst = statistics.median(sum(times.values(), [])), max(times[slowest])
        rows.append([name, len(times), 1e3 * typical, slowest, 1e3 * worst, baseline / worst])
    header = ["demo", "controls", "median ms", "slowest control", "worst ms", "rebuild / worst"]
    title = f"Sliders in the kernel (a two-panel rebuild takes {1e3 * baseline:.0f} ms)"
    print_table(title, header, sorted(rows, key=lambda row: row[-1]))


if __name__ == "__main__":
    main()
