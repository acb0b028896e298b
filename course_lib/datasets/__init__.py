"""Toy problems, the real data that ships with the course, and a reader for your own tables."""

from course_lib.datasets.dataset import Dataset
from course_lib.datasets.loaders import (
    AMES_TABLE,
    ames,
    ames_columns,
    breast_cancer,
    digits,
    glucose_spectra,
    meat_spectra,
    ozone,
    speeches,
)
from course_lib.datasets.synthetic import TRUE_THETA, kahan, toy_houses, toy_matrix

__all__ = [
    "AMES_TABLE",
    "TRUE_THETA",
    "Dataset",
    "ames",
    "ames_columns",
    "breast_cancer",
    "digits",
    "glucose_spectra",
    "kahan",
    "meat_spectra",
    "ozone",
    "speeches",
    "toy_houses",
    "toy_matrix",
]
