"""Names for the types that every part of the package passes around."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

Progress = Callable[[float], None]
"""Called during long work with the share that is done, from 0 to 1."""

Codes = Mapping[str, Iterable[Any]]
"""Values, listed by column name."""

Batch = dict[str, Array]
"""Statistics and estimates by name, with a value for each sample."""
