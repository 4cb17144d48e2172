from collections.abc import Hashable, Sequence

import numpy as np


class Tally:
    """Remembers what a file has held so far, in eight bytes for each key."""

    def __init__(self) -> None:
        self._hashes = np.empty(0, np.int64)

    def add(self, keys: Sequence[Hashable]) -> list[int]:
        """Returns how often each key had come before it."""
        if not keys:
            return []
        given = np.fromiter(map(hash, keys), np.int64, len(keys))
        order = given.argsort(kind="stable")
        ordered, before = given[order], np.empty_like(given)
        ends = self._hashes.searchsorted(ordered, "right")
        earlier = ends - self._hashes.searchsorted(ordered)
        before[order] = earlier + np.arange(len(keys)) - ordered.searchsorted(ordered)
        self._hashes = np.insert(self._hashes, ends, ordered)
        return list(before.tolist())
