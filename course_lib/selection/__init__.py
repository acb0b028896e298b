"""Select the k columns that best reconstruct a matrix. The modules, in reading order:

matrix          one validated input, optionally centered, read in blocks of rows
problem         the matrix with its target, and their rounding thresholds
objective       the error of a set of columns, its lower bound, and brute force
backends        four ways to compute the residual of a set from scratch
swap_state      the gain of every swap, updated as columns are added and removed
initialization  the first k columns
local_search    the swap loop
select          `select_columns`: several starts, swaps from each, and the guarantee
estimator       the scikit-learn selector, imported on first use
"""

from course_lib.selection.objective import (
    brute_force,
    explained_energy,
    reconstruction_error,
    svd_floor,
)
from course_lib.selection.result import Selection, Swap
from course_lib.selection.select import select_columns

__all__ = [
    "Selection",
    "Swap",
    "brute_force",
    "explained_energy",
    "reconstruction_error",
    "select_columns",
    "svd_floor",
]
