"""Demos of collinearity and ridge regression (chapter 6)."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from course_lib.datasets import meat_spectra
from course_lib.demos.arrays import cost_ellipses
from course_lib.demos.drawing import CONTOURS, STAR, legend_below
from course_lib.demos.labels import format_number, log_ticks
from course_lib.textbook import Array
from course_runtime.figures import Demo, Held, LogSlider, Redraw, Slider
from course_runtime.figures.number_format import say
from course_runtime.figures.style import BLUE, GREY, INK, LIGHT, ORANGE, PURPLE, RED

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

DAYS = 25
TRUTH = np.array([3.0, 1.0])
_NOISE = Slider("noise", "noise", 0, 4, start=2.0, step=0.1)


def _collinearity(start: float) -> Slider:
    return Slider("nines", "nines in r", 0, 4, start=start, step=0.02)


class _ShopData:
    """Two standardised counts whose correlation can be set, and 200 draws of noise in the sales."""

    def __init__(self) -> None:
        rng = np.random.default_rng(6)
        first, second = rng.standard_normal((2, DAYS))
        self.door = (first - first.mean()) / first.std()
        unrelated = second - second.mean() - self.door * (self.door @ second) / DAYS
        self.unrelated = unrelated / unrelated.std()
        self.unit_noise = rng.standard_normal((200, DAYS))

    def counts(self, r: float) -> Array:
        return np.column_stack([self.door, r * self.door + np.sqrt(1 - r**2) * self.unrelated])

    def fits(self, r: float, noise: float, lam: float = 0.0) -> Array:
        """A row of two coefficients for each draw. All is centred, so there is no intercept."""
        X = self.counts(r)
        sales = X @ TRUTH + noise * self.unit_noise
        return np.linalg.solve(X.T @ X + lam * np.eye(2), (sales @ X).T).T


def _coefficient_plane(axes: Axes, title: str, radius: float) -> None:
    axes.set(xticks=range(-5, 11, 5), yticks=range(-5, 11, 5))
    axes.set(title=title, xlabel="door coefficient θ₁", ylabel="checkout coefficient θ₂")
    offsets = np.array([-radius, radius])
    axes.set(xlim=TRUTH[0] + offsets, ylim=TRUTH[1] + offsets, aspect="equal")


class BowlToTrough(Demo):
    chapter = 6
    title = "From bowl to trough"
    formula = r"\text{spread of } \theta_1 = \frac{\text{noise}}{\sqrt{m\,(1 - r^2)}}"
    alt = (
        "Left: 25 days of two counts, which close up into a line as their correlation rises. "
        "Right: the contours of the cost stretch from circles into a trough, and the coefficients "
        "fitted to 200 noisy samples spread out along its floor."
    )
    controls = (_collinearity(start=0.3), _NOISE)
    presets = {
        "r = 0": {"nines": 0.0},
        "r = 0.99": {"nines": 2.0},
        "r = 0.9999": {"nines": 4.0},
        "r = 0.9999, no noise": {"nines": 4.0, "noise": 0.0},
    }

    def setup(self, figure: Figure) -> None:
        self.data = _ShopData()
        data, plane = figure.subplots(1, 2)
        data.set(title=f"{DAYS} days in the shop", xlim=(-3.2, 3.2), ylim=(-3.2, 3.2))
        data.set(xlabel="door count (standardised)", ylabel="checkout count (standardised)")
        self.days = self.line(data, "o", color=BLUE)
        _coefficient_plane(plane, "The cost, and 200 fits", radius=9)
        self.contours = self.line(plane, **CONTOURS, label="cost without noise")
        self.all_fits = self.line(
            plane, ".", color=RED, alpha=0.6, label="fit to one draw of noise"
        )
        self.moving(plane.plot(*TRUTH, **STAR, label="truth")[0])
        legend_below(figure)

    def draw(self, nines: float, noise: float) -> str:
        r = 1 - 10**-nines
        X, fits = self.data.counts(r), self.data.fits(r, noise)
        self.days.set_data(*X.T)
        levels = np.arange(2, 9, 2) ** 2 / 2
        self.contours.set_segments(cost_ellipses(X.T @ X / DAYS, TRUTH, levels))
        self.all_fits.set_data(*fits.T)
        kappa = format_number((1 + r) / (1 - r))
        shape = f"Correlation r = {say(round(r, 2 + int(nines)))}, so κ = {kappa}."
        if noise == 0:
            return f"{shape} With no noise, every fit lands on the truth."
        return (
            f"{shape} From one draw to the next, θ₁ varies by about {fits[:, 0].std():.2f}, "
            f"and the sum θ₁ + θ₂ by {fits.sum(axis=1).std():.2f}."
        )


class _PenaltyDemo(Demo):
    def move_lam(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"lam": x}


class RidgePath(_PenaltyDemo):
    chapter = 6
    title = "The ridge path"
    formula = r"(X^\top X + \lambda D)\,\theta = X^\top y"
    alt = (
        "Left: a cloud of fits in the plane of the two coefficients, and the path that one of them "
        "has taken as the penalty grew. Right: the average error against the penalty, split into "
        "variance, which falls, and squared bias, which rises."
    )
    controls = (
        LogSlider("lam", "penalty λ", 1e-3, 1e3, start=0.003),
        _collinearity(start=2.0),
        _NOISE,
        Redraw(),
    )
    presets = {
        **{f"λ = {lam}": {"lam": lam} for lam in (0.1, 1.5, 100)},
        "λ = 1.5, no noise": {"lam": 1.5, "noise": 0.0},
    }

    def setup(self, figure: Figure) -> None:
        self.data, self.lams = _ShopData(), np.geomspace(1e-3, 1e3, 61)
        plane, errors = figure.subplots(1, 2)
        _coefficient_plane(plane, "200 ridge fits", radius=7)
        plane.axhline(0, color=GREY, linewidth=0.6)
        plane.axvline(0, color=GREY, linewidth=0.6)
        self.all_fits = self.line(plane, ".", color=GREY, alpha=0.45, label="fits to other draws")
        self.path = self.line(plane, color=RED, linewidth=1.5)
        self.moving(plane.plot(*TRUTH, **STAR, label="truth")[0])
        self.marker = self.line(plane, "o", color=RED, markersize=7, label="your fit")

        errors.set(title="Their average error", ylabel="squared distance from the truth")
        errors.set(xscale="log", xlim=(6e-4, 1.6e3), xlabel="penalty λ")
        errors.set(ylim=(0, 20), yticks=range(0, 21, 5))
        log_ticks(errors.xaxis, range(-2, 3, 2))
        self.variance = self.area(errors, color=PURPLE, alpha=0.35)
        self.bias = self.area(errors, color=ORANGE, alpha=0.35)
        self.total = self.line(errors, color=INK, linewidth=1.5)
        self.variance_name = self.label(errors, ha="center", va="center")
        self.moving(errors.text(200, 3, "bias²", ha="center", va="center"))
        self.knob = self.line(errors, "o", color=RED, markersize=7)
        self.draggable(self.knob, self.move_lam, "Drag λ along the curve", anywhere=True)
        legend_below(figure)

    def draw(self, lam: float, nines: float, noise: float, seed: int) -> str:
        r, sample = 1 - 10**-nines, seed % len(self.data.unit_noise)
        X, fits = self.data.counts(r), self.data.fits(r, noise, lam)
        eigenvalues, V = np.linalg.eigh(X.T @ X)
        lams = np.append(self.lams, lam)  # each array below ends with the reader's λ
        kept = eigenvalues / (eigenvalues + lams[:, None])
        path = (kept * (self.data.fits(r, noise)[sample] @ V)) @ V.T
        bias = np.sum(((1 - kept) * (TRUTH @ V)) ** 2, axis=1)
        total = bias + noise**2 * np.sum(kept**2 / eigenvalues, axis=1)

        self.all_fits.set_data(*fits.T)
        self.path.set_data(*path[lams <= lam].T)  # the rest is for the reader to predict
        self.marker.set_data(*path[-1])
        there_and_back = np.append(self.lams, self.lams[::-1])
        self.bias.set_data(there_and_back, np.append(bias[:-1], 0 * self.lams))
        self.variance.set_data(there_and_back, np.append(total[:-1], bias[-2::-1]))
        self.variance_name.set(0.008, 3, "variance" if total[10] - bias[10] > 4 else "")
        self.total.set_data(self.lams, total[:-1])
        self.knob.set_data(lam, total[-1])
        theta_1, theta_2 = path[-1].round(1)
        return (
            f"Your fit is θ₁ = {say(theta_1)}, θ₂ = {say(theta_2)}. "
            f"The average error is {total[-1]:,.1f}: no penalty gives "
            f"{noise**2 * np.sum(1 / eigenvalues):,.1f}, and the best λ gives {total.min():.1f}."
        )


class TameTheSpectra(_PenaltyDemo):
    chapter = 6
    title = "Choose λ for the meat spectra"
    formula = r"\text{share kept of direction } i = \frac{\sigma_i^2}{\sigma_i^2 + \lambda}"
    alt = (
        "Left: the coefficients of 100 channels, a wild zigzag for a small penalty and a smooth "
        "curve for a large one. Right: the error on the rows fitted and the cross-validated error, "
        "drawn as far down as you have taken the penalty."
    )
    controls = (
        LogSlider("lam", "penalty λ", 1e-10, 100, start=10, step=0.05),
        Held("lowest_tried", 100),  # the curves end here, so that the reader uncovers them
    )
    presets = {f"λ = {say(lam)}": {"lam": lam} for lam in (0.01, 2e-6, 1e-10)}

    def setup(self, figure: Figure) -> None:
        from course_lib.regression.shrinkage import ridge_path

        meats = meat_spectra()
        distinct = np.sort(np.unique(meats.features, axis=0, return_index=True)[1])
        train = np.delete(distinct, np.s_[::3])
        X, y = meats.X[train], meats.y[train]
        U, self.s, self.Vt = np.linalg.svd(X[:, 1:] - X[:, 1:].mean(axis=0), full_matrices=False)
        self.weights = (y - y.mean()) @ U / self.s
        self.lams = np.geomspace(1e-10, 100, 241)

        def misses(fitted: Array, judged: Array) -> Array:
            """A row for each λ, all from one factorisation."""
            return ridge_path(X[fitted], y[fitted], self.lams) @ X[judged].T - y[judged]

        rows = np.arange(len(y))
        held_out = np.hstack([misses(rows % 10 != fold, rows % 10 == fold) for fold in range(10)])
        self.scores = np.sqrt(np.mean(np.square([misses(rows, rows), held_out]), axis=2))

        slopes, errors = figure.subplots(1, 2)
        slopes.set(title="The coefficients", xlabel="channel", ylabel="coefficient / largest")
        slopes.set(xlim=(-1, 100), ylim=(-1.05, 1.3), yticks=[-1, 0, 1])
        slopes.axhline(0, color=LIGHT, linewidth=1)
        self.slopes = self.line(slopes, color=RED, linewidth=1.2)
        self.largest = self.label(slopes, color=RED)
        errors.set(title="The error", xlabel="penalty λ", ylabel="RMSE (% fat)")
        errors.set(xscale="log", xlim=(4e-11, 250), ylim=(0, 13))
        log_ticks(errors.xaxis, range(-10, 3, 4))
        self.curves = [
            self.line(errors, "--", color=BLUE, label="on the rows fitted"),
            self.line(errors, color=ORANGE, label="cross-validated"),
        ]
        self.marker = self.line(errors, "o", color=RED, markersize=7)
        self.draggable(self.marker, self.move_lam, "Drag λ to the left and back", anywhere=True)
        legend_below(figure)

    def settle(self, changed: Collection[str]) -> None:
        self.values["lowest_tried"] = min(self.values["lowest_tried"], self.values["lam"])

    def draw(self, lam: float, lowest_tried: float) -> str:
        kept = self.s**2 / (self.s**2 + lam)
        slopes = (kept * self.weights) @ self.Vt
        largest = np.abs(slopes).max()
        self.slopes.set_series(slopes / largest)
        self.largest.set(2, 1.13, f"largest size: {say(float(f'{largest:.2g}'))}")
        tried = np.append(lowest_tried, self.lams[self.lams > lowest_tried])
        for curve, scores in zip(self.curves, self.scores):
            curve.set_data(tried, np.interp(tried, self.lams, scores))
        fitted, validated = (np.interp(lam, self.lams, scores) for scores in self.scores)
        self.marker.set_data([lam, lam], [fitted, validated])
        return (
            f"The RMSE is {fitted:.1f} on the rows fitted, and {validated:.1f} cross-validated "
            f"(try to reach {self.scores[1].min():.1f}). "
            f"Ridge keeps about {kept.sum():.0f} of the {len(kept)} directions."
        )
