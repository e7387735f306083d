"""Plain values that cannot change, so that a spec can be compared, hashed and written as JSON."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np


class FrozenMap(Mapping[Any, Any]):
    """A dict that cannot change. Its order makes no difference to equality."""

    def __init__(self, items: Any = ()) -> None:
        self._items = {freeze(key): freeze(value) for key, value in dict(items).items()}

    def __getitem__(self, key: Any) -> Any:
        return self._items[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(thaw(self))


EMPTY = FrozenMap()


def freeze(value: Any) -> Any:
    """Collections become tuples and FrozenMaps. Anything that is not a number, such as a date, becomes text."""
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, Mapping):
        return FrozenMap(value)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return tuple(map(freeze, value))
    return str(value)


def thaw(value: Any) -> Any:
    """Back to the dicts and lists that a person would type."""
    if isinstance(value, Mapping):
        return {key: thaw(item) for key, item in value.items()}
    return [thaw(item) for item in value] if isinstance(value, tuple) else value
