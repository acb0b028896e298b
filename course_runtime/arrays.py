"""The array type that all annotations use."""

from typing import Any

from numpy.typing import NDArray

type Array = NDArray[Any]
