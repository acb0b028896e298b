"""Each algorithm as it is taught: without input checks, and short enough to read whole.

Chapters display this source, checks use it as their reference, and tests compare the optimised
functions in `regression` and `selection` with it.
"""

from course_runtime.arrays import Array

__all__ = ["Array"]
