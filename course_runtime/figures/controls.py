"""The controls that a demo can declare. Each knows which values it allows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Slider:
    """A linear slider. It gives integers when `step` is an int.

    Dragging stops at the notches. A preset, a keyword or a typed number may lie between them.
    """

    name: str
    label: str
    low: float
    high: float
    start: float
    step: float = 1

    @property
    def is_whole(self) -> bool:
        return isinstance(self.step, int)

    @cached_property
    def notches(self) -> list[float]:
        return list(dict.fromkeys(map(self.accept, [*self._positions(), self.high])))

    def _positions(self) -> list[float]:
        count = round((self.high - self.low) / self.step)
        return [round(self.low + index * self.step, 10) + 0.0 for index in range(count)]

    def accept(self, value: Any) -> float:
        """The value that is shown and used: within the slider's ends, and to six digits."""
        if not isinstance(value, Real) or math.isnan(value):
            raise ValueError(f"{self.name} must be a number, not {value!r}.")
        within = min(max(float(value), self.low), self.high)
        return round(within) if self.is_whole else float(f"{within:.6g}")

    def nearest(self, value: float) -> int:
        """The index of the notch that is nearest to the value."""
        return int(np.abs(np.subtract(self.notches, value)).argmin())

    def sweep(self, count: int) -> list[float]:
        """Up to `count` of its notches, evenly spread from one end to the other."""
        indices = np.unique(np.linspace(0, len(self.notches) - 1, count).round())
        return [self.notches[int(index)] for index in indices]


@dataclass(frozen=True)
class LogSlider(Slider):
    """A logarithmic slider, with round numbers for notches, about `step` decades apart."""

    step: float = 0.02
    whole: bool = False  # for a count: shown and passed on as an integer

    @property
    def is_whole(self) -> bool:
        return self.whole

    def _positions(self) -> list[float]:
        low, high = math.log10(self.low), math.log10(self.high)
        between = range(round(low / self.step) + 1, round(high / self.step))
        return [self.low, *(self._roundest(index * self.step) for index in between)]

    def _roundest(self, power: float) -> float:
        """The number with the fewest digits that is within half a step of 10 ** power."""
        for share in (1, 0.5, 0.1, 0.05, 0.01):
            unit = share * 10 ** math.floor(power)
            rounded = round(10**power / unit) * unit
            if abs(math.log10(rounded) - power) < self.step / 2:
                return rounded
        return 10**power


@dataclass(frozen=True)
class Choice:
    """One of a few named options. It starts on the first."""

    name: str
    label: str
    options: Sequence[str]

    @property
    def start(self) -> str:
        return self.options[0]

    def accept(self, value: Any) -> str:
        if value not in self.options:
            raise ValueError(f"{self.name} must be one of {list(self.options)}, not {value!r}.")
        return str(value)

    def sweep(self, count: int) -> list[str]:
        return list(self.options[:count])


@dataclass(frozen=True)
class Redraw:
    """A button for a fresh random draw. Its value counts the presses, and serves as the seed."""

    name: str = "seed"
    label: str = "New random draw"
    start: int = 0

    def accept(self, value: Any) -> int:
        return int(value)

    def sweep(self, count: int) -> list[int]:
        return list(range(count))


@dataclass(frozen=True)
class Held:
    """A value with no widget, which dragging or clicking sets. Give it tuples, not arrays."""

    name: str
    start: Any = None

    def accept(self, value: Any) -> Any:
        return value

    def sweep(self, count: int) -> list[Any]:
        return [self.start]


type Control = Slider | Choice | Redraw | Held
