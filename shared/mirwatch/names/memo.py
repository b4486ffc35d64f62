"""A cache for the look-ups that run for every word or mention."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

_MOST_ENTRIES = 50_000


class Memo(dict[K, V]):
    """`memo[key]` is `compute(key)`. Unlike `lru_cache`, a hit touches no other entry's memory."""

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        if len(self) >= _MOST_ENTRIES:
            self.clear()
        value = self[key] = self._compute(key)
        return value
