"""A workbench for any table, an upload button, and column names in plots (chapter 13)."""

import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib import datasets
from course_lib.demos.arrays import vertical_lines
from course_lib.demos.drawing import legend_below
from course_lib.textbook import Array
from course_lib.textbook.validation import split_rows
from course_runtime.figures import Choice, Demo, LogSlider, Slider
from course_runtime.figures.number_format import say
from course_runtime.figures.style import BLUE, GREEN, GREY, LIGHT, ORANGE, RED

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from course_lib.demos.upload import Upload

MAX_COLUMNS = 40
MAX_LISTED = 12
MAX_NAME = 34  # letters
AIMS = ("predict the target", "rebuild the table")

# matplotlib's own font has no Chinese, Japanese or Korean. These come with the usual systems.
_CJK_FONTS = ("Microsoft YaHei", "PingFang", "Hiragino Sans GB", "Arial Unicode", "Noto Sans CJK")


class TableWorkbench(Demo):
    """Pass a table and its target. Without them, it shows the Ames sales."""

    chapter = 13
    title = "A workbench for any table"
    formula = r"\min\; \|\theta_0 + Z_S\,\theta_S - y\|^2 + \lambda \|\theta_S\|^2, \quad |S| = k"
    alt = (
        "Left: the error on the training and validation rows as columns are added, with the chosen "
        "number marked. Right: the chosen columns by name, each with its coefficient and a bar."
    )

    def __init__(
        self, table: pd.DataFrame | None = None, target: str = "Price ($)", **options: Any
    ) -> None:
        from course_lib.datasets.preparation import Recipe, as_numbers, numeric_columns
        from course_lib.datasets.tables import read_table
        from course_lib.regression.scaling import standardize

        table = read_table(datasets.AMES_TABLE) if table is None else table
        numeric = numeric_columns(table)
        if target not in numeric:
            raise ValueError(f"The table has no column of numbers called {target!r}.")
        train, validation, _ = split_rows(len(table))
        recipe, m = Recipe(table.iloc[train]), len(train)
        rows = table.iloc[np.append(train, validation)]  # the test rows are not even kept
        features = recipe.apply(rows)
        _, mean, std = standardize(features.iloc[:m])
        self.units, self.is_training = np.array(std), np.arange(len(rows)) < m
        self.Z = (features.to_numpy() - np.array(mean)) / self.units
        self.names, self.origins = list(map(str, features)), np.array(recipe.origins)
        offered = {target, *recipe.origins}
        self.targets = {name: as_numbers(rows[name]) for name in numeric if name in offered}

        p = int(np.sum(self.origins != target))
        self.max_k = max(1, min(p, m - 1, MAX_COLUMNS))
        self.controls = (
            Slider("k", "columns k", 1, self.max_k, start=min(3, self.max_k)),
            LogSlider("lam", "penalty λ", 0.01, 10 ** np.ceil(np.log10(10 * m)), start=1.0),
            Choice("aim", "choose them to", AIMS),
            Choice("predicted", "target", sorted(self.targets, key=lambda name: name != target)),
        )
        self.presets = {
            "Ten columns": {"k": 10},
            "Blind to the target": {"k": 10, "aim": AIMS[1]},
            "Many columns": {"k": self.max_k},
            "Heavy penalty": {"k": self.max_k, "lam": float(f"{5 * m:.1g}")},
        }
        super().__init__(**options)

    def setup(self, figure: Figure) -> None:
        curves, model = figure.subplots(1, 2, width_ratios=[1, 1.3])
        curves.set(title="Error as columns are added", xlabel="columns k", ylim=(0, 1.25))
        curves.set(ylabel="RMSE ÷ deviation of the target", xlim=(0, 1.03 * self.max_k))
        curves.locator_params("x", integer=True, nbins=5)
        self.rival = self.line(curves, color=GREEN, linewidth=1.5)
        self.rival_name = self.label(curves, color=GREEN, size=9.5, ha="right", va="top")
        self.training = self.line(curves, "--", color=ORANGE, label="training rows")
        self.held_out = self.line(curves, color=BLUE, label="validation rows")
        self.marker = self.line(curves, "o", color=RED, markersize=8, label="your k")
        self.draggable(self.marker, self.move_k, "Drag the dot along the curve", anywhere=True)

        model.set(title="The chosen columns and their coefficients", xticks=[-1, 0, 1], yticks=[])
        model.set(xlim=(-1.1, 7), ylim=(MAX_LISTED + 0.6, -0.7))
        model.set_xlabel("bars: standardised; numbers: original units", loc="left")
        model.spines["left"].set(position="zero", color=LIGHT)
        model.spines["bottom"].set_bounds(-1, 1)
        self.bars = self.line(model, color=RED, linewidth=8, solid_capstyle="butt")
        text: dict[str, Any] = {"size": 9.5, "va": "center"}
        self.numbers = [self.label(model, ha="right", **text) for _ in range(MAX_LISTED)]
        self.listed = [self.label(model, **text) for _ in range(MAX_LISTED)]
        self.unlisted = self.label(model, color=GREY, **text)
        self.problem: _Problem | None = None
        legend_below(figure)

    def move_k(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"k": x}

    def settle(self, changed: Collection[str]) -> None:
        target = self.values["predicted"]
        if self.problem is None or self.problem.target != target:
            y, others = self.targets[target], np.flatnonzero(self.origins != target)
            train, validation = (~np.isnan(y) & (self.is_training == side) for side in (1, 0))
            is_enough = len(others) and validation.any() and len(np.unique(y[train])) > 1
            problem = target, self.Z, y, others, train, validation, self.max_k
            self.problem = _Problem(*problem) if is_enough else None
        self.limit("k", max(1, len(self.problem.order(self.values["aim"])) if self.problem else 1))

    def draw(self, k: int, lam: float, aim: str, predicted: str) -> str:
        for label in [*self.numbers, *self.listed, self.unlisted, self.rival_name]:
            label.text = ""
        for line in (self.rival, self.training, self.held_out, self.marker, self.bars):
            line.set_data([], [])
        if not (problem := self.problem) or not problem.order(aim):
            return f"There is too little in this table to predict {_short(predicted)}."

        slopes, training, held_out = problem.fits(aim, lam)
        self.training.set_series(training)
        self.held_out.set_series(held_out)
        self.marker.set_data(k, min(held_out[k], 1.22))
        if aim == AIMS[1]:
            self.rival.set_series(problem.fits(AIMS[0], lam)[2])
            below = min(self.rival.y[-1], training[-1], 1) - 0.06
            self.rival_name.set(self.max_k, max(below, 0.1), "validation, if chosen for the target")
        self._list(problem, problem.order(aim)[:k], slopes[k, :k])
        rmse, baseline = (_rounded(problem.std[-1] * held_out[j]) for j in (k, 0))
        return (
            f"On the validation rows, the typical error in {_short(predicted)} is {rmse}. "
            f"Guessing the mean gives {baseline}."
        )

    def _list(self, problem: _Problem, chosen: list[int], slopes: Array) -> None:
        """In the order of picking: the latest pick, and as many of the strongest as will fit."""
        strengths = np.append(np.abs(slopes[:-1]), np.inf)
        shown = np.sort(np.argsort(-strengths, kind="stable")[:MAX_LISTED])
        self.bars.set_data(
            *vertical_lines(np.arange(len(shown)), 0, slopes[shown].clip(-1, 1))[::-1]
        )
        coefficients = slopes * problem.std[-1] / (problem.std[chosen] * self.units[chosen])
        for row, pick in enumerate(shown):
            self.numbers[row].set(2.5, row, f"{_rounded(coefficients[pick])} ×")
            self.listed[row].set(2.6, row, _short(self.names[chosen[pick]]))
        if more := len(chosen) - len(shown):
            self.unlisted.set(2.6, MAX_LISTED, f"and {more} more")

    def png(self, dpi: float = 200) -> bytes:
        """A browser can show any name, but matplotlib needs a font for it."""
        typed = [label.text for label in self.listed]
        options = as_typed(typed)
        for label, text in zip(self.listed, options["labels"]):
            label.text = text
            label.artist.set_fontfamily(options["fontfamily"])
        picture = super().png(dpi)
        for label, text in zip(self.listed, typed):
            label.text = text
        return picture


class _Problem:
    """One target, standardised on the rows that have it, and ready for any aim, k and λ."""

    def __init__(
        self,
        target: str,
        Z: Array,
        y: Array,
        others: Array,
        train: Array,
        validation: Array,
        k: int,
    ) -> None:
        self.target, self.others, self.max_k, self.rows = target, others, k, int(train.sum())
        parts = [np.column_stack([Z[rows], y[rows]]) for rows in (train, validation)]
        mean = parts[0].mean(axis=0)
        for part in parts:
            part -= mean
        self.std = np.sqrt(np.einsum("ij,ij->j", parts[0], parts[0]) / self.rows)
        self.std[:-1][self.std[:-1] < 1e-9] = np.inf  # constant on these rows, so it becomes 0
        for part in parts:
            part /= self.std * np.sqrt(len(part))
        self.train, self.validation = map(_condensed, parts)
        self.orders: dict[str, list[int]] = {}

    def order(self, aim: str) -> list[int]:
        if aim not in self.orders:
            Z = self.train[:, self.others]
            goal = self.train[:, -1:] if aim == AIMS[0] else _condensed(Z.T).T
            self.orders[aim] = self.others[_greedy_for(goal, Z, self.max_k)].tolist()
        return self.orders[aim]

    def fits(self, aim: str, lam: float) -> tuple[Array, Array, Array]:
        """For each k, ridge's slopes on the first k columns, and its two errors."""
        order = self.order(aim)
        Z, y, identity = self.train[:, order], self.train[:, -1], np.eye(len(order))
        # The Cholesky factor for the first k columns is a corner of the one for them all.
        inverse = np.linalg.inv(np.linalg.cholesky(Z.T @ Z + lam / self.rows * identity))
        additions = (inverse @ (y @ Z))[:, None] * inverse
        slopes = np.vstack([np.zeros(len(order)), np.cumsum(additions, axis=0)])
        training, held_out = (
            np.linalg.norm(part[:, order] @ slopes.T - part[:, -1:], axis=0)
            for part in (self.train, self.validation)
        )
        return slopes, training, held_out


def _condensed(A: Array) -> Array:
    """Columns with the same dot products as those of A, but no more rows than columns."""
    if len(A) <= A.shape[1]:
        return A
    squares, directions = np.linalg.eigh(A.T @ A)
    return np.sqrt(squares.clip(min=0))[:, None] * directions.T


def _greedy_for(goal: Array, Z: Array, k: int) -> list[int]:
    """Forward selection for several targets at once. Z's columns have length 1 or 0."""
    both, chosen = np.vstack([Z, goal.T @ Z]), []  # one update deflates both halves
    E, products = both[: len(Z)], both[len(Z) :]
    for _ in range(k):
        lengths = np.einsum("ij,ij->j", E, E)
        if not (fresh := lengths > 1e-10).any():
            break
        gains = np.where(fresh, np.einsum("ij,ij->j", products, products) / lengths.clip(1e-10), -1)
        chosen.append(j := int(np.argmax(gains >= gains.max() * (1 - 1e-9))))
        both -= both[:, j, None] * (E[:, j] @ E / lengths[j])
    return chosen


def _rounded(value: float) -> str:
    return say(float(f"{value:.3g}"))


def _short(name: str) -> str:
    """One line, without its middle if it is long: an indicator's label is at the end."""
    name = " ".join(name.split())
    room = MAX_NAME // (2 if "W" in map(unicodedata.east_asian_width, name) else 1)
    return name if len(name) <= room else f"{name[: room // 2]}…{name[1 - room // 2 :]}"


def upload_button() -> Upload:
    """The button for this folder. It remembers its file, even after a restart."""
    from course_lib.demos.upload import upload_to

    return upload_to(Path.cwd())


def as_typed(names: Sequence[str]) -> dict[str, Any]:
    """Options for `plt.yticks` that show names as typed, with no dollar sign starting a formula.

    A name that no installed font can draw is replaced by its place in the list, counted from 1.
    """
    from matplotlib import font_manager

    installed = sorted({font.name for font in font_manager.fontManager.ttflist})
    families = ["DejaVu Sans"]
    if not "".join(names).isascii():
        families += [family for family in installed if family.startswith(_CJK_FONTS)]
    drawable: set[int] = set()
    for family in families:
        path = font_manager.findfont(font_manager.FontProperties(family=[family]))
        drawable.update(font_manager.get_font(path).get_charmap())
    labels = [
        name if drawable.issuperset(map(ord, name)) else f"number {place} in the list"
        for place, name in enumerate(names, 1)
    ]
    return {"labels": labels, "fontfamily": families, "parse_math": False}
