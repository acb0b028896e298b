"""The real data that ships with the course. docs/data.md gives its origins and terms.

Each file is read once. Every call gets arrays of its own, which it is free to change.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from course_lib.datasets.dataset import Dataset

_DATA = Path(__file__).parent / "data"

# Chapter 13's table: the Ames sales with their text columns and missing cells.
AMES_TABLE = _DATA / "ames_sales.csv"


@dataclass(frozen=True, eq=False)
class Ozone:
    """`readings` (72, 576) has a row a month and a column a grid point, in Dobson units.

    `readings[t].reshape(24, 24)` is a map: its rows follow `latitudes` from south to north, and
    its columns follow `longitudes` from west to east.
    """

    readings: np.ndarray
    months: np.ndarray
    latitudes: np.ndarray
    longitudes: np.ndarray


@dataclass(frozen=True, eq=False)
class Speeches:
    """`counts[i, j]` is how often address i, by `presidents[i]` in `years[i]`, uses `terms[j]`."""

    counts: np.ndarray
    terms: tuple[str, ...]
    years: np.ndarray
    presidents: tuple[str, ...]


def ames_columns() -> tuple[str, ...]:
    """The names that `ames` accepts."""
    return _as_strings(_load_npz("ames")["names"])


def ames(*names: str) -> Dataset:
    """2,930 house sales in Ames, Iowa, with the price in dollars as y.

    The features are the columns named, by default area (square feet) and age (years).
    """
    names = names or ("area", "age")
    known = ames_columns()
    for name in names:
        if name not in known:
            raise ValueError(f"The Ames sales have no column {name!r}, only {', '.join(known)}.")
    sales = _load_npz("ames")
    features = sales["features"].take([known.index(name) for name in names], axis=1)
    return _dataset(features, sales["y"], names)


def glucose_spectra() -> Dataset:
    """21 infrared spectra at 1,047 wavenumbers (the names), with glucose concentration as y."""
    return _dataset(**_load_npz("glucose"))


def meat_spectra(target: str = "fat") -> Dataset:
    """215 near-infrared spectra of 100 channels, with the percentage of fat, water or protein as y.

    Recorded on a Tecator Infratec Food and Feed Analyzer: see data/tecator-permission.txt.
    """
    if target not in ("fat", "water", "protein"):
        raise ValueError(f"target must be 'fat', 'water' or 'protein', not {target!r}.")
    meats = _load_npz("tecator")
    return _dataset(meats["features"], meats[target], tuple(f"channel {j}" for j in range(100)))


def breast_cancer() -> Dataset:
    """30 measurements of cell nuclei from 569 biopsies. y is 0 for malignant and 1 for benign."""
    return _dataset(*_from_scikit_learn("load_breast_cancer"))


def digits() -> Dataset:
    """1,797 handwritten digits of 8×8 pixels, each from 0 to 16, row by row. y is the digit."""
    return _dataset(*_from_scikit_learn("load_digits"))


def ozone() -> Ozone:
    """Monthly mean ozone on a 24×24 grid around Central America, from 1995 to 2000."""
    grid = _load_npz("ozone")
    return Ozone(
        readings=grid["maps"].reshape(72, -1).astype(float),
        months=np.arange("1995-01", "2001-01", dtype="datetime64[M]"),
        latitudes=grid["latitudes"].copy(),
        longitudes=grid["longitudes"].copy(),
    )


def speeches() -> Speeches:
    """Counts of the 1,500 commonest terms in 237 State of the Union addresses, oldest first."""
    corpus = _load_npz("speeches")
    return Speeches(
        counts=corpus["counts"].astype(float),
        terms=_as_strings(corpus["terms"]),
        years=corpus["years"].copy(),
        presidents=_as_strings(corpus["presidents"]),
    )


@cache
def _load_npz(name: str) -> dict[str, np.ndarray]:
    with np.load(_DATA / f"{name}.npz") as arrays:
        return dict(arrays)


@cache
def _from_scikit_learn(loader: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    import sklearn.datasets  # slow to import, and most chapters never need it

    bunch = getattr(sklearn.datasets, loader)()
    return bunch.data, bunch.target, bunch.feature_names


def _dataset(features: np.ndarray, y: np.ndarray, names: np.ndarray | tuple[str, ...]) -> Dataset:
    return Dataset(features.astype(float, order="C"), y.astype(float), _as_strings(names))


def _as_strings(names: np.ndarray | tuple[str, ...]) -> tuple[str, ...]:
    return tuple(np.asarray(names).tolist())
